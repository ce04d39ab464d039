"""What `ascsim run` and `ascsim prof` say of whole runs: scripts, forks, early ends and limits."""

import csv
import json
import os
import resource
import subprocess

import pytest

PROGRAM = "ascsim_scenarios"


def report_of(ascsim, *arguments, status=0, **options):
    done = ascsim("run", "--report", "r.json", *arguments, status=status, **options)
    return json.loads((ascsim.folder / "r.json").read_text()), done.stderr


def ids(report):
    return [finding["id"] for finding in report["findings"]]


def profiled(ascsim):
    rows = csv.DictReader((ascsim.folder / "p/OpBasicInfo.csv").read_text().splitlines())
    return [row["Op Name"] for row in rows]


def limited(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


def test_a_clean_run_says_what_was_checked(ascsim):
    assert report_of(ascsim, PROGRAM, "clean", "other") == (
        {"findings": [], "launches": 2, "checked": True, "values": True, "error": None},
        "",
    )


def test_a_run_with_no_launch_says_that_nothing_was_checked(ascsim):
    report, said = report_of(ascsim, "true")
    assert (report["launches"], report["checked"]) == (0, False)
    assert "nothing was checked" in said


@pytest.mark.parametrize(
    ("variable", "key", "note"),
    [("ASCSIM_CHECK", "checked", "search for races"), ("ASCSIM_VALUES", "values", "no values")],
)
def test_a_setting_that_turns_something_off_is_named(ascsim, variable, key, note):
    report, said = report_of(ascsim, PROGRAM, "clean", env=os.environ | {variable: "0"})
    assert report[key] is False
    assert note in said


def test_prof_without_values_says_so(ascsim):
    said = ascsim("prof", "--no-values", "-o", "p", PROGRAM, "clean").stderr
    assert "no output holds a result" in said
    assert "search for races" in said


@pytest.mark.parametrize(
    ("command", "status", "error"),
    [
        (["./none"], 2, "./none"),
        (["false"], 1, "exited with status 1"),
        ([PROGRAM, "clean", "abort"], 134, "signal 6"),
    ],
)
def test_the_report_shows_a_run_that_failed(ascsim, command, status, error):
    report_of(ascsim, PROGRAM, "clean")
    assert error in report_of(ascsim, *command, status=status)[0]["error"]


@pytest.mark.parametrize(
    "command",
    [
        ["sh", "-c", f"{PROGRAM} faulty; {PROGRAM} clean"],
        ["sh", "-c", f"{PROGRAM} faulty & {PROGRAM} faulty & {PROGRAM} clean; wait"],
        ["sh", "-c", f"ascsim run {PROGRAM} faulty; true"],
        [PROGRAM, "clean", "fork", "faulty"],
        [PROGRAM, "faulty", "abort"],
    ],
)
def test_every_process_keeps_its_findings(ascsim, command):
    assert ids(report_of(ascsim, *command, status=1)[0]) == ["out-of-bounds"]


@pytest.mark.parametrize("step", ["exit", "_exit"])
def test_a_kernel_that_ends_the_process_has_crashed(ascsim, step):
    report, said = report_of(ascsim, PROGRAM, step, status=1)
    assert ids(report) == ["crash"]
    assert "kernel leaver" in said


def test_a_kernel_that_exits_fails_a_program_that_runs_alone():
    done = subprocess.run([PROGRAM, "exit"], capture_output=True, text=True)
    assert (done.returncode, "[crash]" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["sh", "-c", f"{PROGRAM} clean; {PROGRAM} other"], 0),
        ([PROGRAM, "clean", "fork", "other"], 0),
        ([PROGRAM, "clean", "other", "abort"], 134),
    ],
)
def test_a_profile_has_every_launch(ascsim, command, status):
    printed = ascsim("prof", "-o", "p", *command, status=status).stdout
    assert profiled(ascsim) == ["clean", "other"]
    assert "clean (launch 1)" in printed
    assert "other (launch 2)" in printed


def test_no_old_profile_outlives_a_run_without_one(ascsim):
    ascsim("prof", "-o", "p", PROGRAM, "clean")
    (ascsim.folder / "p/notes.txt").write_text("mine")
    assert "no profile" in ascsim("prof", "-o", "p", "true").stderr
    assert os.listdir(ascsim.folder / "p") == ["notes.txt"]


@pytest.mark.parametrize("most_bytes", [300, 3072], ids=["the record", "the page"])
def test_a_profile_is_whole_or_absent(ascsim, most_bytes):
    ascsim("prof", "-o", "p", PROGRAM, "clean")
    limit = limited(resource.RLIMIT_FSIZE, most_bytes)
    assert "File too large" in ascsim("prof", "-o", "p", PROGRAM, "other", status=3, **limit).stderr
    assert os.listdir(ascsim.folder / "p") == []


def test_a_folder_that_cannot_be_made_is_named(ascsim):
    assert "/dev/null/p" in ascsim("prof", "-o", "/dev/null/p", PROGRAM, "clean", status=2).stderr


def test_a_child_can_launch_while_its_parent_was_launching():
    assert subprocess.run([PROGRAM, "fork-beside-launches"], timeout=120).returncode == 0


def test_small_allocations_take_little_address_space():
    limit = limited(resource.RLIMIT_AS, 1 << 30)
    assert subprocess.run([PROGRAM, "allocate-many", "clean"], **limit).returncode == 0
