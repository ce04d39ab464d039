"""Files as NumPy and the safetensors library really write and read them."""

import contextlib
import gzip
import json
import math
import os
import pickle
import pty
import resource
import signal
import struct
import subprocess
import time
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

X = np.linspace(-3, 3, 24).reshape(2, 3, 4)


def erf(x):
    return np.vectorize(math.erf, otypes=[float])(np.asarray(x, dtype=float))


def gelu(x):
    return x * (1 + erf(x / math.sqrt(2))) / 2


def assert_erf(y, x, dtype):
    assert (y.dtype, y.shape) == (dtype, x.shape)
    bound = max(float(ml_dtypes.finfo(dtype).eps) / 2, 5e-7 if dtype == np.float32 else 1e-15)
    np.testing.assert_allclose(y.astype(float), erf(x), rtol=0, atol=bound)


ARRAYS = {
    "float16": (X.astype("f2"), "f2"),
    "float32": (X.astype("f4"), "f4"),
    "float64": (X, "f8"),
    "long double": (X.astype(np.longdouble), "f8"),
    "big-endian": (X.astype(">f4"), "f4"),
    "Fortran order": (np.asfortranarray(X.astype("f4")), "f4"),
    "Fortran order, big-endian integers": (np.asfortranarray(X.astype(">i4")), "f4"),
    "0-d": (np.array(0.5, "f4"), "f4"),
    "empty": (np.zeros((0, 8), "f4"), "f4"),
    "32 axes": (np.ones((1,) * 31 + (2,), "f4"), "f4"),
    "bool": (X > 0, "f4"),
    **{code: (X.astype(code), "f4") for code in ["i1", "i2", "i4", "i8"]},
    **{code: (abs(X).astype(code), "f4") for code in ["u1", "u2", "u4", "u8"]},
}


@pytest.mark.parametrize("name", ARRAYS)
def test_what_numpy_saves_comes_back_in_each_format(ogive, name):
    x, dtype = ARRAYS[name]
    np.save("x.npy", x)
    for output in ["y.npy", "y.safetensors", "y.bin"]:
        ogive("run", "erf", "x.npy", "-o", output)
        ogive("verify", "erf", "x.npy", output, status=0 if x.size else 2)
    assert_erf(np.load("y.npy"), x, np.dtype(dtype))
    assert_erf(load_file("y.safetensors")["y"], x, np.dtype(dtype))
    assert_erf(np.fromfile("y.bin", dtype).reshape(x.shape), x, np.dtype(dtype))


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_later_npy_versions(ogive, version):
    with open("x.npy", "wb") as file:
        np.lib.format.write_array(file, X, version)
    ogive("run", "erf", "x.npy", "-o", "y.npy")
    assert_erf(np.load("y.npy"), X, np.float64)


@pytest.mark.parametrize("view", [ml_dtypes.bfloat16, np.uint16, np.int16])
def test_bfloat16_in_npy(ogive, view):
    x = X.astype(ml_dtypes.bfloat16)
    np.save("x.npy", x.view(view))
    ogive("run", "erf", "x.npy", "-o", "y.npy", "--dtype", "bf16")
    assert_erf(np.load("y.npy").view(ml_dtypes.bfloat16), x, ml_dtypes.bfloat16)
    ogive("verify", "erf", "x.npy", "y.npy", "--dtype", "bf16")


def save_by_hand(path, header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    Path(path).write_bytes(struct.pack("<Q", len(text)) + text + data)


@pytest.mark.parametrize(
    ("code", "dtype"),
    [
        ("F8_E4M3", ml_dtypes.float8_e4m3fn),
        ("F8_E5M2", ml_dtypes.float8_e5m2),
        ("F8_E4M3FNUZ", ml_dtypes.float8_e4m3fnuz),
        ("F8_E5M2FNUZ", ml_dtypes.float8_e5m2fnuz),
        ("F8_E8M0", ml_dtypes.float8_e8m0fnu),
    ],
)
def test_every_float8_value_is_promoted_exactly(ogive, code, dtype):
    bits = np.arange(256, dtype="u1")
    entry = {"dtype": code, "shape": [256], "data_offsets": [0, 256]}
    save_by_hand("x.safetensors", {"x": entry}, bits.tobytes())
    np.save("x.npy", bits.view(dtype).astype("f4"))
    ogive("run", "gelu", "x.safetensors", "-o", "got.npy")
    ogive("run", "gelu", "x.npy", "-o", "want.npy")
    np.testing.assert_array_equal(np.load("got.npy"), np.load("want.npy"))


def test_one_tensor_of_a_checkpoint_changes_in_place_and_the_rest_stay(ogive):
    name = '层 "0".weight'
    tensors = {"a": X, name: X.astype("i2"), "z": X.astype(ml_dtypes.bfloat16), "zz": X > 0}
    save_file(tensors, "m.safetensors", metadata={"format": "pt"})
    ogive("run", "erf", "m.safetensors", "--tensor", name, "-o", "m.safetensors")
    with safe_open("m.safetensors", "np") as file:
        assert file.metadata() == {"format": "pt"}
    after = load_file("m.safetensors")
    assert_erf(after.pop(name), tensors.pop(name), np.float32)
    np.testing.assert_equal(after, tensors)


def test_two_inputs_from_one_file(ogive):
    save_file({"gate": X, "up": X + 1}, "m.safetensors")
    tensors = ["--tensor", "gate", "--tensor", "up"]
    ogive("run", "geglu", *tensors, "m.safetensors", "m.safetensors", "-o", "y.npy")
    np.testing.assert_allclose(np.load("y.npy"), gelu(X) * (X + 1), atol=1e-14)


@pytest.mark.parametrize("shape", [(700, 3001), (2, 2**20 + 5)])
def test_bias_stays_in_step_across_pieces(ogive, shape):
    bias = np.arange(shape[1], dtype="f4") + 10  # GELU is the identity up here.
    np.zeros(shape, "f4").tofile("x.bin")
    bias.tofile("b.bin")
    raw = ["--dtype", "f32", "--shape", f"{shape[0]},{shape[1]}"]
    ogive("run", "bias-gelu", "x.bin", "b.bin", "-o", "y.npy", *raw)
    np.testing.assert_allclose(np.load("y.npy"), np.broadcast_to(bias, shape), rtol=5e-7)
    ogive("verify", "bias-gelu", "x.bin", "b.bin", "y.npy", *raw)


def write_bad_files():
    np.save("good.npy", X)
    good = Path("good.npy").read_bytes()
    np.save("bf16.npy", X.astype(ml_dtypes.bfloat16))
    np.save("complex.npy", X * 1j)
    np.save("objects.npy", np.array([None]), allow_pickle=True)
    np.save("records.npy", np.zeros(2, [("a", "f4")]))
    np.savez("x.npz", X)
    np.savetxt("x.csv", X[0])
    np.savetxt("chinese.csv", X[0], header="输入", encoding="utf-8")
    save_file({"a": X, "b": X}, "two.safetensors")
    save_file({"a": X}, "one.safetensors")
    entry = {"dtype": "F32", "shape": [1000, 1000], "data_offsets": [0, 4]}
    save_by_hand("lies.safetensors", {"w": entry}, bytes(4))
    save_by_hand("vast.safetensors", {"w": {**entry, "shape": [2**62, 4]}}, bytes(4))
    save_by_hand("deep.safetensors", b'{"w":' + b"[" * 10**6)
    os.mkfifo("pipe.npy")
    for name, content in {
        "x.bin": bytes(6),
        "x.raw": bytes(6),
        "text.bin": b"1.0\n2.0\n3.0\n",
        "gzip.bin": gzip.compress(good),
        "empty.npy": b"",
        "short.npy": good[:-1],
        "twice.npy": good + good,
        "v9.npy": good[:6] + b"\x09" + good[7:],
        "header.npy": good[:6] + b"\x02\x00\xff\xff\xff\xff",
        "x.npy.gz": gzip.compress(good),
        "x.pkl": pickle.dumps(X),
        "header.safetensors": struct.pack("<Q", 2**60) + b"{}",
        "lfs.safetensors": b"version https://git-lfs.github.com/spec/v1\n",
    }.items():
        Path(name).write_bytes(content)


def test_each_bad_file_is_refused_by_its_cause_and_nothing_is_lost(ogive):
    write_bad_files()
    Path("y.npy").write_text("precious")
    before = sorted(os.listdir())
    for arguments, cause in [
        ("missing.npy", "No such file"),
        (".", "folder"),
        ("pipe.npy", "pipe"),
        ("x.bin", "pass --dtype"),
        ("x.bin --dtype f32", "6 bytes are not a whole number"),
        ("x.bin --dtype f16 --shape 2,2", "needs 8 bytes, but the file has 6"),
        ("x.raw", "rename it to .bin"),
        ("bf16.npy", "--dtype bf16"),
        ("good.npy --dtype f16", "holds float64, not f16"),
        ("good.npy --shape 5", "cannot be read as --shape"),
        ("complex.npy", "complex"),
        ("objects.npy", "pickled"),
        ("records.npy", "structured"),
        ("x.npz", ".npz archive"),
        ("x.csv", "is text"),
        ("chinese.csv", "is text"),
        ("text.bin --dtype f32", "is text"),
        ("gzip.bin --dtype f16", "gzip"),
        ("x.npy.gz", "gzip"),
        ("x.pkl", "pickle"),
        ("empty.npy", "is empty"),
        ("short.npy", "needs 192 bytes, but 191"),
        ("twice.npy", "several arrays"),
        ("v9.npy", "version 9.0"),
        ("header.npy", "limit is 1 MiB"),
        ("two.safetensors", "--tensor from 'a', 'b'"),
        ("two.safetensors --tensor c", "none named 'c'"),
        ("one.safetensors --tensor c", "holds 'a'"),
        (
            "lies.safetensors",
            "'w' is damaged: F32 [1000, 1000] needs 4000000 bytes, but its offsets span 4",
        ),
        ("vast.safetensors", "over 2^63 bytes"),
        ("deep.safetensors", "damaged"),
        ("header.safetensors", "limit is 16 MiB"),
        ("lfs.safetensors", "git lfs pull"),
    ]:
        assert cause in ogive.refusal("run", "erf", *arguments.split(), "-o", "y.npy"), arguments
    assert ".npy, .safetensors or .bin" in ogive.refusal("run", "erf", "good.npy", "-o", "y.txt")
    assert "No such file" in ogive.refusal("run", "erf", "good.npy", "-o", "nowhere/y.npy")
    assert Path("y.npy").read_text() == "precious"
    assert sorted(os.listdir()) == before


def test_the_output_keeps_its_link_and_permissions(ogive):
    np.save("x.npy", X)
    os.chmod("x.npy", 0o600)
    os.symlink("x.npy", "link.npy")
    ogive("run", "erf", "x.npy", "-o", "link.npy")
    assert Path("link.npy").is_symlink()
    assert os.stat("x.npy").st_mode & 0o777 == 0o600
    assert_erf(np.load("x.npy"), X, np.float64)


def test_a_write_that_fails_midway_loses_nothing(ogive):
    np.save("x.npy", np.ones(100_000, "f4"))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert (
        "cannot write"
        in ogive("run", "erf", "x.npy", "-o", "x.npy", status=2, preexec_fn=limit).stderr
    )
    assert np.all(np.load("x.npy") == 1)


def start_on_a_terminal(gibibytes):
    with open("x.bin", "wb") as file:
        file.seek((gibibytes << 30) - 4)
        file.write(np.float32(1).tobytes())
    terminal, far_end = pty.openpty()
    command = ["ogive", "run", "gelu", "x.bin", "--dtype", "f32", "-o", "y.bin"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=far_end)
    os.close(far_end)
    return process, terminal


@pytest.mark.usefixtures("ogive")
def test_a_killed_run_leaves_the_old_output():
    Path("y.bin").write_text("precious")
    process, terminal = start_on_a_terminal(4)
    assert b"gelu [" in os.read(terminal, 100)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert Path("y.bin").read_text() == "precious"


@pytest.mark.usefixtures("ogive")
def test_four_gibibytes_run_in_little_memory():
    process, terminal = start_on_a_terminal(4)
    os.set_blocking(terminal, False)
    peak_kib = 0
    while process.poll() is None:
        # The child's own high-water mark: rusage would count this process's, from before exec.
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                peak_kib = int(line.split()[1])
        with contextlib.suppress(OSError):
            os.read(terminal, 4096)
        time.sleep(0.05)
    last = np.fromfile("y.bin", "f4", offset=(4 << 30) - 8)
    os.remove("y.bin")
    assert process.returncode == 0
    assert 0 < peak_kib < 256 << 10
    np.testing.assert_allclose(last, [0, 0.841344746], atol=5e-7)
