"""The trial log, which users keep. trials_v1.jsonl is as version 1 wrote it, and never changes."""

import json
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "trials_v1.jsonl"
LOG = Path("ogive-trials.jsonl")


@pytest.fixture
def attempt(ogive):
    """Logs a trial quickly, since the source fails in the preprocessor."""
    Path("kernel.asc").write_text('#include "run_kernel.h"\n')
    return lambda note: ogive("judge", ".", "--op", "erf", "--note", note, status=1)


def notes(ogive):
    return [trial["note"] for trial in ogive.json("log")["trials"]]


def test_a_version_1_log_opens_whole(ogive):
    stored = [json.loads(line) for line in STORED.read_text().splitlines()]
    shown = ogive.json("log", "--log", STORED)["trials"]
    assert len(shown) == len(stored) == 3
    assert all(after.items() >= before.items() for after, before in zip(shown, stored, strict=True))
    assert [trial["tried_before"] for trial in shown] == [None, None, 1]


def test_the_hash_is_fnv_1a_of_the_text_and_a_zero_byte(ogive, attempt):
    attempt("")
    expected = 0xCBF29CE484222325
    for byte in Path("kernel.asc").read_bytes() + b"\0":
        expected = (expected ^ byte) * 0x100000001B3 % 2**64
    assert ogive.json("log")["trials"][0]["source_hash"] == f"{expected:016x}"


def test_a_source_that_was_tried_before_is_recognised(attempt):
    assert "tried before" not in attempt("first").stdout
    assert "tried before, as trial 1" in attempt("second").stdout


def test_concurrent_runs_lose_nothing(ogive, attempt):
    sent = [str(number) * 20000 for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(attempt, sent))
    assert sorted(notes(ogive)) == sent


def test_a_line_cut_by_a_kill_costs_only_itself(ogive, attempt):
    shutil.copy(STORED, LOG)
    before = notes(ogive)
    LOG.write_bytes(LOG.read_bytes() + STORED.read_bytes()[:100])
    attempt("after")
    assert notes(ogive) == [*before, "after"]
    assert "first line 4" in ogive("log").stderr


def test_a_log_that_an_editor_saved_still_opens(ogive):
    LOG.write_bytes(b"\xef\xbb\xbf" + STORED.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert len(notes(ogive)) == 3


def test_a_note_stays_text(ogive, attempt):
    note = '双缓冲 "quoted"\n\x1b[2J{}'
    attempt(note)
    assert notes(ogive) == [note]
    table = ogive("log").stdout
    assert len(table.splitlines()) == 2
    assert "\x1b" not in table


def test_damaged_lines_are_skipped_and_the_rest_read_as_python_reads_them(ogive):
    draw = random.Random(1)
    stored = STORED.read_text().splitlines()
    lines = list(stored)
    for _ in range(3000):
        line = draw.choice(stored)
        at = draw.randrange(len(line))
        lines.append(line[:at] + draw.choice('{}[]",:1x') + line[at + draw.randrange(3) :])
    LOG.write_text("\n".join(lines))
    result = ogive.json("log")
    shown = {trial.pop("trial"): trial for trial in result["trials"]}
    assert sorted([*shown, *result["unreadable_lines"]]) == list(range(1, len(lines) + 1))
    assert 100 < len(shown) < 2900
    for number, trial in shown.items():
        assert trial.items() >= json.loads(lines[number - 1]).items()
    assert len(ogive("log").stdout.splitlines()) == len(shown) + 1


@pytest.mark.parametrize("flags", ["--json", ""])
@pytest.mark.usefixtures("ogive")
def test_a_long_log_takes_little_memory(flags):
    LOG.write_bytes(STORED.read_bytes() * 30_000)
    subprocess.run(["sh", "-c", f"ulimit -d 30000; ogive log {flags} >/dev/null"], check=True)


def test_a_trials_source_can_be_compared_and_restored(ogive, attempt):
    first = b'#include "a/b.h"\r\n#include "run_kernel.h" // \xba\xcb\r'
    Path("a").mkdir()
    Path("a/b.h").write_text("// old\n")
    Path("kernel.asc").write_bytes(first)
    attempt("")
    attempt("the same")
    Path("a/b.h").write_text("// new\n")
    attempt("")
    assert LOG.read_text().count("// old") == 1
    for flags in [["--diff", 2, "--diff", 3], [".", "--diff", 1]]:
        assert "-// old\n+// new\n" in ogive("log", *flags).stdout
    ogive("log", "--restore", 2, "-o", "old")
    assert (Path("old/kernel.asc").read_bytes(), Path("old/a/b.h").read_text()) == (
        first,
        "// old\n",
    )
    assert "differs" in ogive.refusal("log", "--restore", 2, "-o", ".")
    assert Path("a/b.h").read_text() == "// new\n"
    LOG.write_text(LOG.read_text().replace('"a/b.h"', '"../b.h"'))
    assert "outside the folder" in ogive.refusal("log", "--restore", 1, "-o", "other")


def test_a_version_1_log_takes_new_trials_and_real_results_and_stays_whole(ogive, attempt):
    shutil.copy(STORED, LOG)
    before = ogive.json("log")["trials"]
    ogive("log", "--trial", 1, "--result", "Wrong Answer")
    ogive("log", "--trial", 1, "--result", "Accepted", "--us", "2.96,4", "--score", 84.5)
    attempt("")
    shown = ogive.json("log")
    real = {"status": "Accepted", "task_us": [2.96, 4], "score": 84.5}
    assert shown["trials"][:3] == [{**before[0], "real_result": real}, *before[1:]]
    assert (shown["trials"][3]["cache"], shown["unreadable_lines"]) == ("replay", [])
    assert "Accepted, 2.96 4 us, score 84.5" in ogive("log").stdout
    assert "no trial 4" in ogive.refusal("log", "--trial", 4, "--result", "Accepted")
    assert "older release" in ogive.refusal("log", "--restore", 1, "-o", "old")
