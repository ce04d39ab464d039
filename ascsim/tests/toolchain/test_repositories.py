"""`ascsim op` on an operator that lies in a repository like the vendor's ops-math."""

from pathlib import Path

import numpy as np
import pytest

OPERATOR = Path(__file__).parent / "repository/math/shift_each"
A = np.arange(16, dtype=np.float32).reshape(2, 8)
B = np.arange(40, dtype=np.float32).reshape(5, 8)


def run(ascsim, inputs, *flags, status=0):
    for name, values in {"a": A, "b": B, "s": np.array([3], np.int32)}.items():
        np.save(ascsim.folder / f"{name}.npy", values)
    words = f"--input {inputs} --output [ p.npy q.npy ] --attr steps=[[1,2],[3,4,5]] --cc=-O0"
    return ascsim("op", OPERATOR, *words.split(), *flags, status=status)


def test_it_gets_its_chips_sources_its_neighbours_code_lists_and_constants(ascsim):
    assert "tiling key 2, 2 blocks" in run(ascsim, "[ a.npy b.npy ] s.npy").stdout
    np.testing.assert_array_equal(np.load(ascsim.folder / "p.npy"), A + 111)
    np.testing.assert_array_equal(np.load(ascsim.folder / "q.npy"), B + 111)


def test_the_other_chip_has_other_sources(ascsim):
    text = run(ascsim, "[ a.npy b.npy ] s.npy", "--chip", "950", status=3).stderr
    assert "arch35/shift_each_tiling.cpp:1: error: atvoss/elewise/elewise_tiling.h" in text


@pytest.mark.parametrize("inputs", ["[ a.npy b.npy s.npy", "a.npy ] s.npy", "[ [ a.npy ] ]"])
def test_a_list_needs_one_pair_of_brackets(ascsim, inputs):
    assert "write a list as" in run(ascsim, inputs, status=2).stderr
