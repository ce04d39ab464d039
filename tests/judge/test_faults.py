"""Faults injected around the user's kernel: in the machine, the streams and the worker."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
KERNEL = Path(__file__).parent / "kernel.asc"
JUDGE = f"ogive judge {KERNEL} --op erf --dtype f32 --shape 8"
OP = "ascsim op project --input x.npy --output y.npy"

pytestmark = pytest.mark.usefixtures("ogive")


def shell(command):
    return subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=300)


def kernel_with(statement):
    head, body = KERNEL.read_text().split("  uint32_t length = 1;")
    head = "#include <signal.h>\n#include <unistd.h>\n" + head
    Path("kernel.asc").write_text(f"{head}{statement}\n  uint32_t length = 1;{body}")


def project_with(statement):
    """The statement comes first in the tiling function."""
    shutil.copytree(ROOT / "ascsim/tests/toolchain/scale", "project")
    host = Path("project/op_host/scale.cpp")
    text = host.read_text().replace("context) {", "context) {" + statement, 1)
    host.write_text("#include <stdlib.h>\n#include <unistd.h>\n" + text)
    np.save("x.npy", np.ones(8, np.float32))


@pytest.mark.parametrize(
    "command",
    [
        "ogive devices --json >/dev/full",
        "ogive log >&-",
        "ogive sweep erf --dtype f16 >/dev/full",
        "ascsim --version >/dev/full",
        "ascsim cc --help >&-",
        "ascsim run ./none 2>&-",
        "ogive log --last x 2>/dev/full",
        "ogive log --last x <&- >&- 2>&-",
    ],
)
def test_a_lost_stream_is_an_ordinary_error(command):
    assert shell(command).returncode == 2


@pytest.mark.parametrize(
    "setting", ["ulimit -f 100;", "ulimit -v 70000;", "ulimit -n 6;", "ASCSIM_CXX=no", "TMPDIR=no"]
)
def test_what_the_machine_lacks_is_no_failed_trial(setting):
    done = shell(f"export ASCSIM_BUILD_CACHE=off; {setting} {JUDGE}")
    assert done.returncode == 3, done.stdout + done.stderr
    assert not Path("ogive-trials.jsonl").exists()


def test_a_worker_that_is_killed_is_no_failed_trial(ogive):
    kernel_with("raise(SIGKILL);")
    assert "signal 9" in ogive.refusal("judge", ".", "--op", "erf", "--shape", 8, status=3)
    assert not Path("ogive-trials.jsonl").exists()


FAULTS = [
    ("abort();", "crash", "crashed (Aborted)"),
    ("pause();", "deadlock", "did not return"),
    ('(void)!write(3, "\\2\\0\\0\\0\\0\\0\\0\\0{]", 10);', "crash", "broke the connection"),
    ("_exit(0);", "crash", "ended the process with status 0"),
]


def test_the_judge_outlives_each_fault_of_the_host_code(ogive):
    # A hang ends the run, so it comes last.
    faults = sorted(FAULTS, key=lambda fault: fault[1])
    kernel_with(
        "".join(
            f"if (info.tensors[0].shape[0] == {length}) {{ {code} }}"
            for length, (code, _, _) in enumerate(faults, 2)
        )
    )
    shapes = [word for length in [2, 3, 4, 1, 5] for word in ("--shape", length)]
    flags = ["--op", "erf", "--dtype", "f32", "--time-limit", 0.5]
    result = ogive.json("judge", ".", *flags, *shapes, status=1)
    assert [case["passes_judge"] for case in result["cases"]] == [False] * 3 + [True, False]
    assert {finding["id"] for finding in result["findings"]} >= {"crash", "deadlock"}


@pytest.mark.parametrize(("statement", "finding", "words"), FAULTS)
def test_op_reports_each_fault_of_the_host_code(statement, finding, words):
    project_with(statement)
    limit = "--time-limit 0.2" if finding == "deadlock" else ""
    done = shell(f"{OP} --report r.json {limit}")
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr
    assert [entry["id"] for entry in json.loads(Path("r.json").read_text())["findings"]] == [
        finding
    ]
    assert not Path("y.npy").exists()


@pytest.mark.parametrize("flag", ["", "--attr factor"])
def test_a_report_shows_that_op_never_ran(flag):
    project_with("not C++")
    Path("r.json").write_text('{"findings": []}')
    assert shell(f"{OP} --report r.json {flag}").returncode == (2 if flag else 1)
    assert json.loads(Path("r.json").read_text())["error"]


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rsplit(")")[-1].split()[0] != "Z"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", [JUDGE, OP, "ascsim run ./slow"])
def test_an_interrupt_leaves_no_child_and_no_file(command, number, tmp_path):
    project_with("")
    Path("slow").write_text(f"#!/bin/sh\nsleep 100 &\necho $! >{tmp_path}/p\nmv p pid\nwait\n")
    os.chmod("slow", 0o755)
    os.mkdir("scratch")
    environment = {**os.environ, "TMPDIR": str(tmp_path / "scratch")}
    process = subprocess.Popen(
        command.split(),
        env={**environment, "ASCSIM_CXX": str(tmp_path / "slow")},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not Path("pid").exists():
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(number)
    assert (process.communicate(timeout=30)[1], process.returncode) == (b"", -number)
    assert not is_running(Path("pid").read_text().strip())
    assert os.listdir("scratch") == []
    assert not Path("ogive-trials.jsonl").exists()


def test_time_spent_suspended_is_no_hang():
    kernel_with('static int once = (system("echo $PPID >$MARK~; mv $MARK~ $MARK"), sleep(1));')
    command = "ogive judge . --op erf --dtype f32 --shape 8 --time-limit 0.75"
    environment = {**os.environ, "MARK": str(Path("mark").absolute())}
    process = subprocess.Popen(command.split(), env=environment, stdout=subprocess.DEVNULL)
    while not Path("mark").exists():
        assert process.poll() is None
        time.sleep(0.01)
    worker = int(Path("mark").read_text())
    for number, pause in [(signal.SIGSTOP, 3.5), (signal.SIGCONT, 0)]:
        for pid in [process.pid, worker]:
            os.kill(pid, number)
        time.sleep(pause)
    assert process.wait() == 0
