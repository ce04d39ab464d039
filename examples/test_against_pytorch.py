"""Tests an Ascend C kernel against PyTorch, with no card: pytest examples/test_against_pytorch.py

To test your own, give `ascsim.load` its project or its entry's folder.
"""

from pathlib import Path

import pytest
import torch

from ogive import ascsim


@pytest.fixture(scope="module")
def gelu():
    with ascsim.load(Path(__file__).parent / "gelu_abramowitz_stegun", chip="910b") as operator:
        yield operator


@pytest.mark.parametrize("shape", [(1,), (7, 33), (64, 1024)])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.float16, 1e-3)])
def test_values(gelu, shape, dtype, tolerance):
    x = (3 * torch.randn(shape, generator=torch.Generator().manual_seed(0))).to(dtype)
    result = gelu(x)  # A race, an overrun or any other error raises ascsim.KernelError.
    wanted = torch.nn.functional.gelu(x.double()).to(dtype)
    torch.testing.assert_close(result.output, wanted, rtol=tolerance, atol=tolerance)
    assert result.findings == ()  # No warning either.


def test_modelled_time(gelu):
    assert gelu(torch.zeros(1 << 16)).time.task_us < 10
