"""Each finding on the host's side has a wrong program and a right twin.

A comment `// SEVERITY ID: WORDS` gives what the next line of code must raise. It belongs to the
twins that it stands in, or to those that `ID in NAME` names.
"""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "host_twins.asc"
LINES = SOURCE.read_text().splitlines()


def expectations():
    name = None
    for index, line in enumerate(LINES):
        if start := re.match(r"TWINS\((\w+)", line):
            name = start[1]
        if mark := re.search(r"// (error|warning) ([a-z-]+)(?: in (\w+))?: (.*)", line):
            code = next(i for i in range(index, len(LINES)) if "//" not in LINES[i])
            wanted = {"severity": mark[1], "id": mark[2], "line": code + 1}
            yield pytest.param(mark[3] or name, wanted, mark[4], id=mark[3] or name)


CASES = list(expectations())


def line_of(twins, text):
    start = LINES.index(f"TWINS({twins}) {{")
    return 1 + next(i for i in range(start, len(LINES)) if text in LINES[i])


def test_all_twins_have_a_case():
    assert len(CASES) == sum(line.startswith("TWINS(") for line in LINES)


@pytest.mark.parametrize(("name", "wanted", "words"), CASES)
def test_the_wrong_twin_is_caught_and_the_right_one_is_not(ascsim, built, name, wanted, words):
    found, done = ascsim.findings(built(SOURCE), name, "wrong")
    assert [{key: each[key] for key in wanted} for each in found] == [wanted], done.stderr
    assert words in found[0]["message"]
    assert found[0]["file"].endswith(SOURCE.name)
    assert found[0]["fix"]
    assert done.returncode == (wanted["severity"] == "error")

    found, done = ascsim.findings(built(SOURCE), name, "right")
    assert (found, done.returncode) == ([], 0), done.stderr


@pytest.mark.parametrize(
    ("name", "other_side"),
    [
        ("CopiesBackTooSoon", "Double<<<"),
        ("ReadsPinnedMemoryTooSoon", "aclrtMemcpyAsync("),
        ("KernelGetsFreedMemory", "aclrtFree("),
    ],
)
def test_a_finding_names_the_other_side(ascsim, built, name, other_side):
    (finding,), _ = ascsim.findings(built(SOURCE), name, "wrong")
    assert f"{SOURCE.name}:{line_of(name, other_side)}" in "\n".join(finding["notes"])


def test_without_checks_nothing_is_protected_or_reported(ascsim, built):
    for name in ("CopiesBackTooSoon", "ReadsPinnedMemoryTooSoon", "HostWritesDeviceMemory"):
        assert ascsim.findings("--no-check", built(SOURCE), name, "wrong", status=0)[0] == []
