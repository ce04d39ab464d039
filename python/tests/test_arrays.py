"""The top-level functions on NumPy arrays and on every other kind of input."""

import array
import ctypes
import math
import os
import re
import subprocess
import sys
import threading
import tracemalloc

import ml_dtypes
import numpy as np
import pytest
import true_values as true

import ogive

TOLERANCES = {np.float32: 1e-6, np.float64: 1e-14, np.float16: 1e-3, ml_dtypes.bfloat16: 8e-3}


def normal(shape, dtype=np.float32, seed=0):
    return (2 * np.random.default_rng(seed).standard_normal(shape)).astype(dtype)


def assert_close(got, want, tolerance=5e-7):
    assert np.shape(got) == np.shape(want)
    error = np.abs(np.asarray(got, float) - want)
    assert np.all(error <= tolerance * np.maximum(1, np.abs(want)))


class Foreign:
    """An array of some other library, which speaks DLPack and nothing else."""

    def __init__(self, source):
        self.source = source

    def __dlpack__(self, **options):
        return self.source.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.source.__dlpack_device__()

    def __array_namespace__(self):
        return type("Namespace", (), {"from_dlpack": Foreign})


@pytest.mark.parametrize("approximate", ["none", "tanh"])
@pytest.mark.parametrize("dtype", TOLERANCES)
def test_every_operator_in_every_type(dtype, approximate):
    x, bias = normal((5, 7), dtype), normal(7, dtype, 1)
    up, dy = (np.tanh(normal((5, 7), seed=seed)).astype(dtype) for seed in (2, 3))
    wide = np.float64 if dtype is np.float64 else np.float32
    total = x.astype(wide) + bias.astype(wide)
    u, d = up.astype(float), dy.astype(float)
    dx, dbias = ogive.bias_gelu_backward(x, bias, dy, approximate)
    dgate, dup = ogive.geglu_backward(x, up, dy, approximate)
    for got, want in [
        (ogive.erf(x), true.erf(x)),
        (ogive.erf_backward(x, dy), true.erf_slope(x) * d),
        (ogive.gelu(x, approximate), true.gelu(x, approximate)),
        (ogive.gelu_backward(x, dy, approximate), true.gelu_slope(x, approximate) * d),
        (ogive.bias_gelu(x, bias, approximate), true.gelu(total, approximate)),
        (ogive.geglu(x, up, approximate), true.gelu(x, approximate) * u),
        (dx, true.gelu_slope(total, approximate) * d),
        (dgate, true.gelu_slope(x, approximate) * u * d),
        (dup, true.gelu(x, approximate) * d),
    ]:
        assert type(got) is np.ndarray
        assert got.dtype == dtype
        assert_close(got, want, TOLERANCES[dtype])
    assert_close(dbias, (true.gelu_slope(total, approximate) * d).sum(0), 5 * TOLERANCES[dtype])


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_the_sigmoid_operators_in_every_type(dtype):
    x = normal((5, 7), dtype)
    up, dy = (np.tanh(normal((5, 7), seed=seed)).astype(dtype) for seed in (2, 3))
    u, d = up.astype(float), dy.astype(float)
    dgate, dup = ogive.swiglu_backward(x, up, dy)
    for got, want in [
        (ogive.silu(x), true.swish(x)),
        (ogive.silu_backward(x, dy), true.swish_slope(x) * d),
        (ogive.gelu_quick(x), true.swish(x, 1.702)),
        (ogive.gelu_quick_backward(x, dy), true.swish_slope(x, 1.702) * d),
        (ogive.swiglu(x, up), true.swish(x) * u),
        (dgate, true.swish_slope(x) * u * d),
        (dup, true.swish(x) * d),
    ]:
        assert got.dtype == dtype
        assert_close(got, want, TOLERANCES[dtype])


def test_accuracy_reaches_the_kernel():
    tail = ogive.gelu(np.float32([-10]), accuracy="precise")
    assert tail[0] == pytest.approx(-7.61985302e-23, rel=5e-7, abs=0)


def packed_field(x):
    records = np.zeros(x.shape, [("pad", "u1"), ("value", x.dtype)])
    records["value"] = x
    return records["value"]


def misaligned(x):
    return np.frombuffer(bytearray(b"\0" + x.tobytes()), x.dtype, offset=1).reshape(x.shape)


LAYOUTS = {
    "transposed": lambda x: x.T,
    "reversed": lambda x: x[::-1, ::-1],
    "every other column": lambda x: x[:, ::2],
    "left half": lambda x: x[:, :20],
    "0-d": lambda x: x[0, 0, ...],
    "no rows": lambda x: x[:0],
    "no columns": lambda x: x[:, :0],
    "big-endian": lambda x: x.astype(">f4"),
    "strides that split an element": packed_field,
    "misaligned": misaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_layout_does_not_change_a_bit(layout):
    x = layout(normal((6, 40)))
    want = ogive.gelu(np.array(x, np.float32, order="C"))
    assert_close(want, true.gelu(x))
    np.testing.assert_array_equal(ogive.gelu(x), want, strict=True)
    out = layout(np.zeros((6, 40), np.float32))
    assert ogive.gelu(x, out=out) is out
    np.testing.assert_array_equal(out, want)
    ogive.gelu(x, out=x)
    np.testing.assert_array_equal(x, want)


def test_read_only_and_broadcast_input():
    x = np.broadcast_to(normal(9), (4, 9))
    assert not x.flags.writeable
    assert_close(ogive.erf(x), true.erf(x))
    assert_close(np.from_dlpack(ogive.erf(Foreign(x))), true.erf(x))


def test_out_leaves_its_neighbours_alone():
    x, memory = normal(10), np.full(21, 7, np.float32)
    ogive.erf(x, out=memory[1::2])
    assert_close(memory[1::2], true.erf(x))
    assert np.all(memory[::2] == 7)


def test_two_outputs():
    x, bias, dy = normal((3, 4)), normal(4), np.ones((3, 4), np.float32)
    dx, dbias = out = np.empty_like(x), np.empty_like(bias)
    assert ogive.bias_gelu_backward(x, bias, dy, out=out) is out
    assert_close(dx, true.gelu_slope(x + bias), 1e-6)
    assert_close(dbias, true.gelu_slope(x + bias).sum(0), 3e-6)


@pytest.mark.parametrize(
    "wrap", [lambda x: x, Foreign, memoryview], ids=["numpy", "dlpack", "buffer"]
)
def test_nothing_is_copied(wrap):
    x, y = normal(1 << 18)[::-2], np.empty(1 << 17, np.float32)
    ogive.gelu(wrap(x), out=wrap(y))
    tracemalloc.start()
    ogive.gelu(wrap(x), out=wrap(y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < y.nbytes / 10
    assert_close(y[:50], true.gelu(x[:50]))


@pytest.mark.parametrize(
    ("x", "kind", "dtype"),
    [
        (1.0, float, np.float64),
        (1, float, np.float64),
        (np.float32(1), np.float32, np.float32),
        (np.int64(1), np.float32, np.float32),
        ([1.0, 1.0], np.ndarray, np.float64),
        ([[1], [1]], np.ndarray, np.float32),
        ((1.0,), np.ndarray, np.float64),
        (np.ones(2, np.int8), np.ndarray, np.float32),
        (np.ones(2, bool), np.ndarray, np.float32),
        (np.ones(2, np.float32).view(np.recarray), np.recarray, np.float32),
        (array.array("f", [1]), array.array, np.float32),
        (array.array("d", [1]), array.array, np.float64),
        (array.array("i", [1]), array.array, np.float32),
        (memoryview(array.array("f", [1])), memoryview, np.float32),
        ((ctypes.c_float * 2)(1, 1), np.ndarray, np.float32),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_result_is_of_the_callers_kind(x, kind, dtype):
    y = ogive.erf(x)
    assert type(y) is kind
    assert np.asarray(y).dtype == dtype
    assert_close(y, np.full(np.shape(x), math.erf(1)), TOLERANCES[dtype] / 2)


def test_a_dlpack_array_comes_back_through_its_namespace():
    x = normal((3, 5))[:, ::-1]
    y = ogive.gelu(Foreign(x))
    assert type(y) is Foreign
    assert_close(np.from_dlpack(y), true.gelu(x))


def test_a_mask_is_kept():
    gate = np.ma.array([1.0, 2.0, 3.0], mask=[True, False, False])
    up = np.ma.array([1.0, 1.0, 1.0], mask=[False, False, True])
    assert ogive.geglu(gate, up).tolist() == [None, pytest.approx(true.gelu(2.0)), None]


@pytest.mark.parametrize("position", range(3))
@pytest.mark.parametrize("has_out", [False, True])
def test_every_operands_mask_is_kept(position, has_out):
    inputs = [np.ones((2, 3)), np.ones(3), np.ones((2, 3))]
    inputs[position] = np.ma.array(inputs[position], fill_value=7)
    inputs[position][(0, 1) if position != 1 else 1] = np.ma.masked
    out = (np.ma.masked_all((2, 3)), np.ma.masked_all(3)) if has_out else None
    dx, dbias = ogive.bias_gelu_backward(*inputs, out=out)
    assert dx.mask.tolist() == [[False, True, False], [False, position == 1, False]]
    assert dbias.tolist() == pytest.approx([2 * true.gelu_slope(2), None, 2 * true.gelu_slope(2)])
    assert has_out or dx.fill_value == 7


def test_masks_of_scalars_and_of_out():
    assert np.ma.is_masked(ogive.swiglu(1.0, np.ma.masked))
    out = np.ma.masked_all(2)
    assert ogive.erf([0.0, 0.0], out=out).tolist() == [0, 0]


def test_a_list_takes_the_type_of_the_first_input():
    y = ogive.bias_gelu(np.zeros((1, 2), np.float16), [1.0, 2.0])
    assert y.dtype == np.float16
    assert_close(y, true.gelu([[1, 2]]), 1e-3)


X = np.ones((2, 3), np.float32)
LONG = np.ones(8, np.float32)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: ogive.erf("1.0"), TypeError, "not str"),
        (lambda: ogive.erf(b"1.0"), TypeError, "not bytes"),
        (lambda: ogive.erf(None), TypeError, "not NoneType"),
        (lambda: ogive.erf(X.astype(complex)), TypeError, "not complex128"),
        (lambda: ogive.erf(X.astype(object)), TypeError, "not object"),
        (lambda: ogive.erf(X.astype(ml_dtypes.float8_e5m2)), TypeError, "not float8_e5m2"),
        (lambda: ogive.erf([[1.0], []]), ValueError, "inhomogeneous"),
        (lambda: ogive.erf(10**400), ValueError, "too large"),
        (lambda: ogive.erf(X, accuracy="best"), ValueError, "choose from fast, standard, precise"),
        (lambda: ogive.erf(X, accuracy=None), TypeError, "accuracy must be a str, not NoneType"),
        (lambda: ogive.gelu(X, True), TypeError, "approximate must be a str, not bool"),
        (lambda: ogive.gelu(X, "sigmoid"), ValueError, "choose from none, tanh"),
        (lambda: ogive.erf(X, device="tpu"), ValueError, "unknown device 'tpu'"),
        (lambda: ogive.erf(X, out=X.T.copy()), ValueError, "shape (3, 2) but must have (2, 3)"),
        (lambda: ogive.erf(X, out=X.astype(float)), TypeError, "out is f64 but x is f32"),
        (lambda: ogive.erf(X, out=X.astype(int)), TypeError, "not int64"),
        (lambda: ogive.erf(X, out=np.broadcast_to(X, (2, 3))), ValueError, "out is read-only"),
        (lambda: ogive.erf(X, out=[0.0]), TypeError, "out (list) is not a writable"),
        (lambda: ogive.erf(X, out=X.data.toreadonly()), TypeError, "is not a writable"),
        (lambda: ogive.erf(LONG[1:], out=LONG[:-1]), ValueError, "overlaps x in part"),
        (lambda: ogive.geglu(X, X.astype(float)), TypeError, "up is f64 but gate is f32"),
        (lambda: ogive.bias_gelu(X, LONG), ValueError, "bias has shape (8,) but must have (3,)"),
        (lambda: ogive.geglu_backward(X, X, X, out=X), TypeError, "out must hold dgate and dup"),
        (lambda: ogive.set_num_threads(-1), ValueError, "not -1"),
        (lambda: ogive.set_num_threads(1.5), TypeError, "float"),
    ],
)
def test_wrong_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=re.escape(cause)):
        call()


def test_an_absent_device_says_why():
    absent = [device for device in ogive.devices() if not device.available]
    assert absent, "no machine has both an Ascend card and a CUDA GPU"
    for device in absent:
        with pytest.raises(ogive.UnavailableError, match=re.escape(device.detail)):
            ogive.erf(X, device=device.name)


@pytest.mark.parametrize("device", ["sim:910b", "sim:950"])
def test_the_ascend_model_runs_from_numpy(device):
    x = normal((30, 33)).T
    assert_close(ogive.gelu(x, device=device), true.gelu(x))
    with pytest.raises(ogive.UnavailableError, match="precise"):
        ogive.gelu(x, device=device, accuracy="precise")


def test_the_thread_count_does_not_change_a_bit():
    x, before = normal(1 << 20), ogive.get_num_threads()
    results = []
    for threads in (1, 3, before):
        ogive.set_num_threads(threads)
        assert ogive.get_num_threads() == threads
        results.append(ogive.gelu(x))
    np.testing.assert_array_equal(results[0], results[1])


def test_the_gil_is_released():
    x, ticks, done = normal(1 << 20, np.float64), [], threading.Event()

    def tick():
        while not done.wait(0.0005):
            ticks.append(None)

    ticker, interval = threading.Thread(target=tick), sys.getswitchinterval()
    # With so long an interval, the ticker runs only if the call itself lets go.
    sys.setswitchinterval(1000)
    try:
        ticker.start()
        before = len(ticks)
        for _ in range(200):
            ogive.gelu(x, out=x)
            if len(ticks) > before:
                break
        during = len(ticks) - before
    finally:
        done.set()
        sys.setswitchinterval(interval)
        ticker.join()
    assert during > 0


def test_references_are_not_leaked():
    x, y = normal(4), normal(4)
    before = sys.getrefcount(x), sys.getrefcount(y)
    for _ in range(10):
        ogive.erf(x, out=y)
        ogive.erf(Foreign(x), out=Foreign(y))
    assert (sys.getrefcount(x), sys.getrefcount(y)) == before
    result = ogive.erf(x)
    assert sys.getrefcount(result) == before[0]


def run_python(source, **environment):
    command = [sys.executable, "-c", source]
    subprocess.run(command, check=True, timeout=60, env=os.environ | environment)


def test_a_forked_child_has_working_threads():
    run_python("""
import os, numpy, ogive
ogive.set_num_threads(2)
x = numpy.linspace(-5, 5, 1 << 21, dtype="f4")
y = ogive.gelu(x)
if os.fork() == 0:
    os._exit(0 if (ogive.gelu(x) == y).all() else 1)
assert os.wait()[1] == 0
""")


def test_the_package_imports_nothing_until_it_is_used():
    run_python("""
import sys, ogive
assert not {"numpy", "ogive._core"} & set(sys.modules)
ogive.erf(1.0)
assert "torch" not in sys.modules
""")


def test_every_row_of_the_table_has_a_function():
    from ogive import _core

    names = {name.replace("-tanh", "").replace("-", "_") for name in _core.operators()}
    names -= set(ogive.special.__all__)
    assert names <= {name for name in ogive.__all__ if callable(getattr(ogive, name))}
