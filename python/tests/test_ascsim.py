"""ogive.ascsim: a user's operator, called from Python."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ogive import ascsim

ROOT = Path(__file__).parents[2]
BLEND = ROOT / "ascsim/tests/package/blend"
X = np.arange(16, dtype=np.float32).reshape(4, 4)
GAINS = np.array([1, 2])

# sum = x + k * y and difference = x - y, for 8 floats. Some values of k do harm.
ENTRY = """
#include "kernel_operator.h"
using namespace AscendC;

__global__ __vector__ void Both(GM_ADDR x, GM_ADDR y, GM_ADDR sum, GM_ADDR difference, float k) {
  GlobalTensor<float> global[4];
  GM_ADDR addresses[] = {x, y, sum, difference};
  for (int i = 0; i < 4; ++i) global[i].SetGlobalBuffer((__gm__ float*)addresses[i]);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 32);
  DataCopy(tile, global[0], 8);
  DataCopy(tile[8], global[1], 8);
  if (k != -1) PipeBarrier<PIPE_ALL>();
  Sub(tile[16], tile, tile[8], 8);
  Axpy(tile, tile[8], k, 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(global[2], tile, 8);
  DataCopy(global[3], tile[16], 8);
}

extern "C" void run_kernel(GM_ADDR x, const TensorGroupInfo&, GM_ADDR y, const TensorGroupInfo&,
                           GM_ADDR sum, const TensorGroupInfo&, GM_ADDR difference,
                           const TensorGroupInfo&, int64_t, aclrtStream stream, float k) {
  if (k == -2) abort();
  if (k == -3) printf("x starts with %d\\n", *x);
  Both<<<1, nullptr, stream>>>(x, y, sum, difference, k);
}
"""


@pytest.fixture(scope="module")
def blend():
    with ascsim.load(BLEND, cann="9.0") as operator:
        yield operator


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("an entry")
    (folder / "kernel.asc").write_text(ENTRY)
    with ascsim.load(folder, chip="950") as operator:
        yield operator


def test_a_project_takes_each_kind_of_operand(blend):
    shift = np.float32(0.5)
    result = blend(X.T, GAINS, shift, [X, X.astype(">f4")], scale_factor=2, sign="minus")
    np.testing.assert_array_equal(result.output, -6 * X.T + 0.5 + 2 * X, strict=True)
    assert (result.findings, result.launches, result.blocks) == ((), 1, 1)
    assert 0 < result.time.vec_us < result.time.task_us
    with_bias = blend(X, GAINS, shift, [X], X + 1, outputs=[ascsim.Output(shape=(16,))])
    np.testing.assert_array_equal(with_bias.output, (5 * X + 1.5).ravel(), strict=True)
    assert (blend.name, blend.chip) == ("Blend", "Ascend910B2")


def test_a_call_that_does_not_fit_says_why_and_the_next_one_works(blend):
    fitting = (X, GAINS, np.float32(0), [X])
    for inputs, keywords, error, words in [
        (fitting[:2], {}, TypeError, "shift of Blend is missing"),
        ((*fitting, X, X), {}, TypeError, "is given 6"),
        ((*fitting[:3], X), {}, TypeError, "must be a list"),
        ((X, GAINS, 0.5, [X]), {}, TypeError, "not float"),
        (fitting, {"factor": 1}, TypeError, "it has scale_factor, sign"),
        (fitting, {"scale_factor": "big"}, ValueError, "should be a float32"),
        ((X.astype(np.int32), *fitting[1:]), {}, ValueError, "not declared for int32"),
        ((X.astype(complex), *fitting[1:]), {}, ValueError, "cannot take complex"),
        ((np.zeros(65, np.float32), *fitting[1:]), {}, ascsim.KernelError, "tiling function"),
    ]:
        with pytest.raises(error, match=words):
            blend(*inputs, **keywords)
    np.testing.assert_array_equal(blend(*fitting).output, 4 * X)


def test_an_entry_has_outputs_like_its_first_input(both):
    x, y = X[:2], X[2:]
    total, difference = both(x, y, k=3).outputs
    np.testing.assert_array_equal(total, x + 3 * y, strict=True)
    np.testing.assert_array_equal(difference, x - y, strict=True)
    assert both(x, y, outputs=[x.ravel(), ascsim.Output((8, 1))]).outputs[1].shape == (8, 1)
    with pytest.raises(TypeError, match="takes 4 tensors"):
        both(x, y, outputs=[x])


@pytest.mark.parametrize(
    ("k", "wanted", "text"),
    [(-1, "race", "Sub(tile"), (-2, "crash", None), (-3, "wrong-memory", "x starts with")],
)
def test_an_error_raises_and_the_operator_stays_usable(both, k, wanted, text):
    with pytest.raises(ascsim.KernelError, match=wanted) as raised:
        both(X[:2], X[2:], k=k)
    finding = raised.value.findings[0]
    assert (finding.id, Path(finding.file).name) == (wanted, "kernel.asc")
    assert text is None or text in ENTRY.splitlines()[finding.line - 1]
    np.testing.assert_array_equal(both(X[:2], X[2:], k=0).outputs[0], X[:2])


def test_it_starts_again_after_close(both):
    both.close()
    np.testing.assert_array_equal(both(X[:2], X[2:], k=1).outputs[0], X[:2] + X[2:])


def test_what_cannot_be_loaded(tmp_path):
    with pytest.raises(FileNotFoundError):
        ascsim.load(tmp_path / "absent")
    (tmp_path / "kernel.asc").write_text('extern "C" void run_kernel() {\n  mistake;\n}\n')
    with pytest.raises(ValueError, match="nonesuch"):
        ascsim.load(tmp_path, chip="nonesuch")
    with pytest.raises(ascsim.BuildError, match=r"kernel\.asc:2: error"):
        ascsim.load(tmp_path)


@pytest.mark.torch
def test_the_example_passes_against_pytorch(tmp_path):
    pytest.importorskip("torch")
    example = ROOT / "examples/test_against_pytorch.py"
    command = [sys.executable, "-m", "pytest", "-q", "-c", os.devnull, "--rootdir=.", example]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "7 passed" in done.stdout, done.stdout + done.stderr
