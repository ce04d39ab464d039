"""linear-gelu from the command line, against NumPy's float64 product."""

import math
import os

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file


def make(m, k, n, dtype):
    draw = np.random.default_rng(0).standard_normal
    arrays = {"x": draw((*m, k)), "weight": draw((n, k)) / math.sqrt(k), "bias": draw(n)}
    arrays = {name: values.astype(dtype) for name, values in arrays.items()}
    for name, values in arrays.items():
        np.save(name, values)
    x, weight, bias = (values.astype(float) for values in arrays.values())
    return arrays, x @ weight.T, bias


def gelu(z):
    return z / 2 * np.vectorize(math.erfc)(-z / math.sqrt(2))


@pytest.mark.parametrize(
    ("device", "dtype", "tolerance"),
    [("cpu", np.float32, 1e-5), ("sim:910b", np.float16, 6e-4), ("sim:950", np.float16, 6e-4)],
)
def test_run_and_verify(ogive, device, dtype, tolerance):
    _, product, bias = make((3, 45), 300, 131, dtype)
    for inputs, sums in [(["bias.npy"], product + bias), ([], product)]:
        files = ["x.npy", "weight.npy", *inputs]
        run = ogive.json("run", "linear-gelu", *files, "-o", "y.npy", "--device", device)
        assert (run["shape"], run["findings"]) == ([3, 45, 131], [])
        assert ("modelled" in run) == (device != "cpu")
        np.testing.assert_allclose(np.load("y.npy"), gelu(sums), rtol=tolerance, atol=1e-5)
        assert ogive.json("verify", "linear-gelu", *files, "y.npy")["elements"] == 3 * 45 * 131


def test_verify_finds_one_wrong_element_past_the_first_piece(ogive):
    make((1500,), 4, 2100, np.float32)
    files = ["x.npy", "weight.npy", "bias.npy"]
    ogive("run", "linear-gelu", *files, "-o", "y.npy", "--approximate", "tanh")
    ogive("verify", "linear-gelu", *files, "y.npy", status=1)
    y = np.load("y.npy")
    y[1400, 7] += 1e-4
    np.save("y.npy", y)
    result = ogive.json("verify", "linear-gelu", *files, "y.npy", "--approximate", "tanh", status=1)
    assert (result["outside"], result["first_outside"]["position"]) == (1, [1400, 7])


def test_raw_files_take_their_shapes_from_x(ogive):
    arrays, product, bias = make((5,), 6, 7, np.float32)
    for name, values in arrays.items():
        values.tofile(f"{name}.bin")
    files = ["x.bin", "weight.bin", "bias.bin"]
    flags = ["--dtype", "f32", "--shape", "5,6"]
    ogive("run", "linear-gelu", *files, "-o", "y.bin", *flags)
    np.testing.assert_allclose(np.fromfile("y.bin", "f4"), gelu(product + bias).ravel(), atol=1e-5)
    ogive("verify", "linear-gelu", *files, "y.bin", *flags)


def test_a_checkpoint_gives_the_layer_and_is_not_overwritten(ogive):
    arrays, product, bias = make((6,), 6, 6, np.float32)
    save_file(arrays, "model.safetensors")
    command = ["run", "linear-gelu", "x.npy", "model.safetensors", "model.safetensors"]
    command += ["--tensor", "weight", "--tensor", "bias", "-o"]
    ogive(*command, "y.npy")
    np.testing.assert_allclose(np.load("y.npy"), gelu(product + bias), atol=1e-5)
    assert "would replace 'weight'" in ogive.refusal(*command, "model.safetensors")
    assert np.array_equal(load_file("model.safetensors")["weight"], arrays["weight"])


def test_refusals_name_the_cause(ogive):
    make((5,), 6, 7, np.float32)
    np.save("turned", np.load("weight.npy").T)
    run = ["run", "linear-gelu", "-o", "y.npy", "x.npy"]
    assert "(5, 6) and weight has shape (6, 7)" in ogive.refusal(*run, "turned.npy")
    assert "bias has shape (5, 6)" in ogive.refusal(*run, "weight.npy", "x.npy")
    assert "x, weight, optional bias" in ogive.refusal(*run)
    assert "not f32" in ogive.refusal(*run, "weight.npy", "--device", "sim:950", status=3)
    assert "not elementwise" in ogive.refusal("sweep", "linear-gelu")
    without = {**os.environ, "OGIVE_BLAS": "absent.so"}
    assert "absent.so" in ogive(*run, "weight.npy", status=3, env=without).stderr
    assert not os.path.exists("y.npy")
