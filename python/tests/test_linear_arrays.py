"""ogive.linear_gelu on NumPy arrays."""

import ml_dtypes
import numpy as np
import pytest
import true_values as true

import ogive

# Half a unit of the type, plus the sum's own error.
TOLERANCES = {np.float64: 1e-13, np.float32: 1e-5, np.float16: 5e-4, ml_dtypes.bfloat16: 4e-3}


def layer(dtype):
    draw = np.random.default_rng(0).standard_normal
    return (
        draw((2, 9, 70)).astype(dtype),
        (draw((33, 70)) / 8).astype(dtype),
        draw(33).astype(dtype),
    )


@pytest.mark.parametrize("approximate", ["none", "tanh"])
@pytest.mark.parametrize(
    ("dtype", "device"),
    [*((dtype, None) for dtype in TOLERANCES), (np.float16, "sim:910b"), (np.float16, "sim:950")],
)
def test_values(dtype, device, approximate):
    x, weight, bias = layer(dtype)
    product = x.astype(float) @ weight.astype(float).T
    for given, sums in [(bias, product + bias.astype(float)), (None, product)]:
        y = ogive.linear_gelu(x, weight, given, approximate, device=device)
        assert y.dtype == dtype
        want = true.gelu(sums, approximate)
        assert np.all(
            np.abs(y.astype(float) - want) <= TOLERANCES[dtype] * np.maximum(1, abs(want))
        )


def test_views_lists_and_out():
    x, weight, bias = layer(np.float32)
    out = np.zeros((33, 9), np.float32).T
    assert ogive.linear_gelu(x[0, ::-1], np.asfortranarray(weight), bias, out=out) is out
    np.testing.assert_allclose(
        out, true.gelu(x[0, ::-1].astype(float) @ weight.T + bias), atol=1e-5
    )
    np.testing.assert_allclose(
        ogive.linear_gelu([1, 2], [[1, 0], [0, -1]]), true.gelu([1, -2]), 1e-5
    )


def test_wrong_input_is_named():
    x, weight, bias = layer(np.float32)
    with pytest.raises(ValueError, match=r"\(2, 9, 70\) and weight has shape \(70, 33\)"):
        ogive.linear_gelu(x, weight.T)
    with pytest.raises(ValueError, match=r"bias has shape \(32,\) and weight has shape \(33, 70\)"):
        ogive.linear_gelu(x, weight, bias[1:])
    with pytest.raises(TypeError, match="weight is f64 but x is f32"):
        ogive.linear_gelu(x, weight.astype(float))
    with pytest.raises(ValueError, match="masked"):
        ogive.linear_gelu(np.ma.masked_greater(x, 0), weight)
