"""ogive-fit keeps the user's files, reports lost output, and ends quietly on a signal."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ogive.fit import cli, files

QUICK = ["erf", "--dtype", "f16", "--tolerance", "0.05", "--form", "logistic"]
COMMAND = [sys.executable, "-m", "ogive.fit"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fit_into(name):
    return cli.run([*QUICK, "-o", name])


def shell(line, *arguments):
    command = ["sh", "-c", line, "sh", *COMMAND, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("name", ["kernel.asc", "link.asc"])
def test_a_file_that_differs_is_kept(capsys, name):
    Path("kernel.asc").write_text("edited")
    Path("link.asc").symlink_to("kernel.asc")
    assert fit_into(name) == 2
    assert f"{name} exists and differs" in capsys.readouterr().err
    assert Path("kernel.asc").read_text() == "edited"
    assert Path("link.asc").is_symlink()


def test_a_link_is_written_through_and_the_same_text_is_left_as_it_is():
    Path("link.asc").symlink_to("kernel.asc")
    assert fit_into("link.asc") == 0
    assert "run_kernel" in Path("kernel.asc").read_text()
    Path("kernel.asc").chmod(0o600)
    assert fit_into("link.asc") == 0
    assert Path("link.asc").is_symlink()
    assert Path("kernel.asc").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_refused(capsys):
    os.mkfifo("pipe")
    assert fit_into("pipe") == 2
    assert "not a regular file" in capsys.readouterr().err
    assert Path("pipe").is_fifo()


def test_a_generated_header_keeps_its_mode_and_its_link():
    Path("header.h").write_text("old")
    Path("header.h").chmod(0o600)
    Path("link.h").symlink_to("header.h")
    files.replace(Path("link.h"), "new")
    assert Path("header.h").read_text() == "new"
    assert Path("header.h").stat().st_mode & 0o777 == 0o600
    assert Path("link.h").is_symlink()
    assert sorted(os.listdir()) == ["header.h", "link.h"]


def test_a_file_that_cannot_be_finished_is_removed():
    done = shell('ulimit -f 1; "$@"', *QUICK, "-o", "kernel.asc")
    assert (done.returncode, os.listdir()) == (3, [])
    assert "File too large" in done.stderr


@pytest.mark.parametrize(("stream", "cause"), [(">&-", "closed"), (">/dev/full", "No space")])
def test_lost_output_is_an_error(stream, cause):
    done = shell(f'"$@" {stream}', "--help")
    assert done.returncode == 3
    assert cause in done.stderr


@pytest.mark.parametrize("stream", ["2>&-", "2>/dev/full"])
def test_a_lost_message_changes_nothing_else(stream):
    done = shell(f'"$@" {stream}', "erf", "--tolerance", "tight")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly(number):
    with subprocess.Popen(
        [*COMMAND, "gelu", "-o", "kernel.asc"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        while (
            process.poll() is None and "numpy" not in Path(f"/proc/{process.pid}/maps").read_text()
        ):
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.stderr.read(), process.wait(), os.listdir()) == (b"", -number, [])


def test_a_signal_waits_until_the_file_is_whole():
    seen = []

    class Interrupting(str):
        def encode(self):
            signal.raise_signal(signal.SIGTERM)
            return super().encode()

    previous = signal.signal(signal.SIGTERM, lambda *_: seen.append(Path("a.h").read_text()))
    try:
        files.create(Path("a.h"), Interrupting("whole"))
    finally:
        signal.signal(signal.SIGTERM, previous)
    assert seen == ["whole"]
