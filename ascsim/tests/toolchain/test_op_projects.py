"""`ascsim op` on a project with a tiling class. The exports' tests cover key templates."""

from pathlib import Path

import numpy as np
import pytest

PROJECT = Path(__file__).parent / "scale"


def run(ascsim, x, *flags, status=0):
    np.save(ascsim.folder / "x.npy", x)
    return ascsim("op", PROJECT, "--input", "x.npy", "--output", "y.npy", *flags, status=status)


def test_the_projects_own_tiling_picks_the_key_and_passes_the_attribute(ascsim):
    x = np.arange(64, dtype=np.float16).reshape(4, 16)
    done = run(ascsim, x, "--attr", "factor=0.5")
    y = np.load(ascsim.folder / "y.npy")
    assert y.dtype == np.float16
    np.testing.assert_array_equal(y, x / 2 + 1)
    assert "310B" in done.stdout + done.stderr


def test_an_attribute_has_its_default(ascsim):
    x = np.arange(64, dtype=np.float32)
    run(ascsim, x)
    np.testing.assert_array_equal(np.load(ascsim.folder / "y.npy"), 2 * x)


def test_a_fault_is_at_the_kernels_line(ascsim):
    text = run(ascsim, np.ones(10, np.float32), status=1).stderr
    # Both copies drop the tail. Only the second one's loss shows in the output.
    assert "scale.cpp:19: warning: DataCopy of 10 elements moves only the first 8" in text
    assert "scale.cpp:32: error: DataCopy of 10 elements moves only the first 8" in text


def test_a_type_that_is_not_declared_is_named(ascsim):
    assert "int32" in run(ascsim, np.ones(8, np.int32), status=2).stderr.lower()
    assert not (ascsim.folder / "y.npy").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--dtype", "f16"], "changes no other file"),
        (["--shape", "(2，4)"], "changes no other file"),
        (["--report", ""], "empty"),
        (["--cores", "010"], "octal"),
    ],
)
def test_a_flag_without_effect_is_refused(ascsim, flags, cause):
    assert cause in run(ascsim, np.ones(8, np.float32), *flags, status=2).stderr


def test_no_output_is_written_without_values(ascsim, monkeypatch):
    monkeypatch.setenv("ASCSIM_VALUES", "0")
    assert "no result" in run(ascsim, np.ones(8, np.float32), status=2).stderr


def test_a_folder_that_is_no_project_is_refused(ascsim):
    assert "op_kernel" in ascsim("op", ".", "--output", "y.npy", status=2).stderr


def run_on_two(ascsim, name, *outputs, status=0):
    np.save(ascsim.folder / "a.npy", np.arange(64, dtype=np.float32))
    np.save(ascsim.folder / "b.npy", np.full(64, 100, np.float32))
    words = ["--op", name, "--cc=-O0", "--input", "a.npy", "b.npy", "--output", *outputs]
    return ascsim("op", PROJECT.parent / "in_place", *words, status=status)


def test_an_operator_with_no_output_gives_its_changed_inputs(ascsim):
    run_on_two(ascsim, "Accumulate", "y.npy", "none")
    np.testing.assert_array_equal(np.load(ascsim.folder / "y.npy"), np.arange(100, 164))
    np.testing.assert_array_equal(np.load(ascsim.folder / "a.npy"), np.arange(64))
    text = run_on_two(ascsim, "Accumulate", "[", "p.npy", "q.npy", "]", "none", status=2).stderr
    assert "for each of --input" in text


def test_a_complex_output_has_its_parts_on_a_last_axis(ascsim):
    run_on_two(ascsim, "Pair", "y.npy")
    y = np.load(ascsim.folder / "y.npy").view(np.complex64)
    np.testing.assert_array_equal(y, np.arange(64).reshape(64, 1) + 100j)
