"""What the vendor's compiler refuses is refused at its line, and nothing else is.

A comment `// SEVERITY: WORDS` gives what the next line of code must raise.
"""

import functools
import json
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CHIPS = {"refused.asc": "910b", "refused_950.asc": "950", "refused_on_host.asc": "910b"}


@functools.cache
def check(source, chip, *flags):
    command = ["ascsim", "check", HERE / source, "--chip", chip, "--json"]
    done = subprocess.run([*command, *flags], capture_output=True, text=True, timeout=300)
    return done.returncode, json.loads(done.stdout)


def marks(source):
    lines = (HERE / source).read_text().splitlines()
    found = (re.match(r" *// (error|warning): (.*)", line) for line in lines)
    return [(index + 2, mark[1], mark[2]) for index, mark in enumerate(found) if mark]


@pytest.mark.parametrize(
    ("source", "line", "severity", "words"),
    [
        pytest.param(source, *mark, id=f"{source}:{mark[0]}")
        for source in CHIPS
        for mark in marks(source)
    ],
)
def test_each_marked_line_is_told_why_and_what_to_write(source, line, severity, words):
    findings = check(source, CHIPS[source])[1]["findings"]
    here = [each for each in findings if each["line"] == line and words in each["message"]]
    assert [each["severity"] for each in here] == [severity], findings
    assert here[0]["file"].endswith(source)
    assert here[0]["fix"] or here[0]["id"] == "compile-error"  # Clang's own have none.


@pytest.mark.parametrize("source", CHIPS)
def test_no_other_line_is(source):
    status, report = check(source, CHIPS[source])
    assert (status, report["accepted"]) == (1, False)
    marked = {line for line, _, _ in marks(source)}
    assert [each for each in report["findings"] if each["line"] not in marked] == []


@pytest.mark.parametrize(("chip", "release"), [("910b", "8.5"), ("910b", "9.2"), ("950", "9.0")])
def test_what_the_vendors_own_code_does_is_accepted(chip, release):
    status, report = check("accepted.asc", chip, "--cann", release)
    assert report["findings"] == []
    assert (status, report["accepted"], report["cann"]) == (0, True, release)


def test_a_build_for_the_cpu_only_warns():
    status, report = check("refused_950.asc", "950", "--cc=--run-mode=cpu")
    assert status == 0
    assert {each["severity"] for each in report["findings"]} == {"warning"}
    assert {each["line"] for each in report["findings"]} == {m[0] for m in marks("refused_950.asc")}


def test_a_refusal_in_a_header_stops_the_build_and_names_the_templates_user(ascsim):
    (ascsim.folder / "mean.h").write_text(
        "template <class N>\n__aicore__ float Mean(float sum, N n) { return sum / (float)n; }\n"
    )
    (ascsim.folder / "k.asc").write_text(
        '#include "mean.h"\n__global__ __vector__ void K(__gm__ float* x, unsigned n) {\n'
        "  *x = Mean(*x, n);\n}\nint main() {}\n"
    )
    text = ascsim("cc", "k.asc", "--npu-arch=dav-2201", "-o", "k", status=1).stderr
    assert re.search(r"mean\.h:2:\d+: error: .*unsigned.*\n(.*\n)*note: fix: .*int32_t", text)
    assert re.search(r"k\.asc:3:\d+: note: .*Mean<unsigned int>", text)
    assert not (ascsim.folder / "k").exists()
    ascsim("cc", "k.asc", "--npu-arch=dav-3510", "-o", "k")
