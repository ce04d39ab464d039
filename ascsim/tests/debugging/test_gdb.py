"""`ascsim debug`, driven as a user would drive it."""

import re
from pathlib import Path

import numpy as np
import pytest

SOURCE = Path(__file__).with_name("ramp.asc")
LINE = {
    word: number
    for number, text in enumerate(SOURCE.read_text().splitlines(), 1)
    for word in re.findall(r"// ([A-Z]+)$", text)
}


def debug(ascsim, program, fault, *commands):
    flags = [word for command in commands for word in ("--ex", command)]
    done = ascsim("debug", "--batch", *flags, program, fault, status=None)
    assert "Python Exception" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def test_a_source_is_built_and_its_tensors_are_printed_and_saved(ascsim):
    (ascsim.folder / "notes.npy").write_text("mine")
    printed = debug(
        ascsim,
        SOURCE,
        0,
        f"break ramp.asc:{LINE['LAST']} if block_idx == 2",
        "continue",
        "print block_idx",
        "print wide",
        "print narrow",
        "print $slice(out, 62, 2)",
        "save-tensor wide wide.npy",
        "save-tensor out out.npy 3",
        "save-tensor out notes.npy",
        "save-tensor fault fault.npy",
    )
    assert "$1 = 2" in printed
    assert "LocalTensor<float> in VECCALC at 0 of 64 = {200.5, 201.5, " in printed
    assert "LocalTensor<half> in VECCALC at 256 of 64 = {200.5, 201.5, " in printed
    assert "$4 = {262.5, 263.5}" in printed
    want = np.arange(64, dtype=np.float32) + 200.5
    np.testing.assert_array_equal(np.load(ascsim.folder / "wide.npy"), want, strict=True)
    saved = np.load(ascsim.folder / "out.npy")
    np.testing.assert_array_equal(saved, want[:3].astype(np.float16), strict=True)
    assert (ascsim.folder / "notes.npy").read_text() == "mine"
    assert "a file of another kind" in printed
    assert "not a tensor" in printed


def test_step_stays_in_the_users_code(ascsim, built):
    commands = [f"tbreak ramp.asc:{LINE['ADDS']}", "continue", *["step"] * 8]
    printed = debug(ascsim, built(SOURCE, "-g"), 0, *commands)
    assert "// INNER" in printed
    assert set(re.findall(r"([\w.]+):\d+$", printed, re.M)) == {"ramp.asc"}


@pytest.mark.parametrize(("fault", "word"), [(1, "MISALIGNED"), (2, "CRASH"), (3, "STORE")])
def test_a_finding_stops_the_program_once_at_its_line(ascsim, built, fault, word):
    printed = debug(ascsim, built(SOURCE, "-g"), fault, "continue", "print fault", "bt", "continue")
    stop, rest = printed.split(f"$1 = {fault}")
    assert re.search(rf"^{LINE[word]}\t.*// {word}$", stop, re.M), printed
    assert "finished" in rest
    assert "in Ramp" in rest
    assert "ascsim::RunKernel" not in rest


def test_a_missing_program_is_named(ascsim):
    assert "no program absent" in ascsim("debug", "absent", status=2).stderr
