"""`ascsim prof --json` and `--against`; callers and the names of buffers."""

import json
from pathlib import Path

import pytest

TEXT = Path(__file__).with_name("ramp.asc").read_text()
EXTRA = "Exp(wide, wide, 64);"


def test_two_versions_are_matched_by_the_text_of_their_lines(ascsim):
    source = ascsim.folder / "k.asc"
    source.write_text(TEXT)
    first = ascsim("prof", "--json", "-o", "first", ascsim.build(source), 0)
    assert "finished" in first.stderr
    assert first.stdout == (ascsim.folder / "first/profile.json").read_text()
    (launch,) = json.loads(first.stdout)["launches"]
    vector = sum(line["busy_us"] for line in launch["lines"] if line["pipe"] == "VECTOR")
    assert (launch["blocks"], vector) == (4, pytest.approx(launch["vec_us"]))

    outer = 1 + TEXT[: TEXT.index("// OUTER")].count("\n")
    callers = {line["call"]: line["callers"] for line in launch["lines"]}
    assert (callers["Cast"], callers["Adds"]) == ([f"k.asc:{outer}"], [])
    buffers = [(each["name"], each["offset"], each["bytes"]) for each in launch["unified_buffer"]]
    assert buffers == [("wide", 0, 256), ("narrow", 256, 128)]

    source.write_text("\n\n" + TEXT.replace("  Adds(", f"  {EXTRA}\n  Adds("))
    program = ascsim.build(source)
    later = ["prof", "--against", "first", "-o", "second"]
    (pair,) = json.loads(ascsim(*later, "--json", program, 0).stdout)["against"]
    assert pair["after_us"] > pair["before_us"] == launch["task_us"]
    rows = [row for row in pair["lines"] if row["pipe"] == "VECTOR" and row["after_us"] > 0]
    assert [row["source"] for row in rows if row["before_us"] == 0] == [EXTRA]
    assert EXTRA in ascsim(*later, program, 0).stdout

    for flags, words in [
        ([*later, "--cache", "cold"], 'its cache is "warm"'),
        (["prof", "--against", "first/", "-o", "first"], "would replace"),
        (["prof", "--against", "absent", "-o", "third"], "absent/profile.json"),
    ]:
        assert words in ascsim(*flags, program, 0, status=2).stderr
    (ascsim.folder / "first/profile.json").write_text('{"launches": [{}]}')
    assert "not a profile" in ascsim(*later, program, 0, status=2).stderr
