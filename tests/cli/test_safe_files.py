"""No flag costs the user a file: not an input, a file of another kind, or a checkpoint's rest."""

import os
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

ROOT = Path(__file__).parents[2]
X = np.linspace(-1, 1, 64, dtype=np.float32).reshape(8, 8)


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("ascsim op project --input x.npy --output z.npy --report x.npy", "also an input"),
        ("ascsim op project --input x.npy --output z.npy --report ./z.npy", "another output"),
        ("ascsim op project --input x.npy --output z.npy --report k.asc", "not a report"),
        ("ascsim op project --input x.npy --output link.npy", "not a tensor"),
        ("ascsim run --report program ./program", "also an input"),
        ("ascsim run --report trials.jsonl ./program", "not a report"),
        ("ascsim cc link.asc --npu-arch=dav-2201 -o k.asc", "also an input"),
        ("ascsim cc k.asc --npu-arch=dav-2201 -o k.h", "not a program"),
        ("ascsim cc k.asc --npu-arch=dav-2201 -E -o k.h", "not a compiler's output"),
        ("ascsim cc k.asc --npu-arch=dav-2201 -c -MD -MF k.h", "not a compiler's output"),
        ("ogive sweep erf --kernel k.asc --plot k.asc", "also an input"),
        ("ogive sweep erf --plot x.npy", "not an SVG"),
        ("ogive judge k.asc --op erf --log x.npy", "not a trial log"),
        ("ogive tune k.asc --op erf -D TILE=64 --log k.h", "not a trial log"),
        ("ogive run gelu x.npy -o model.safetensors", "holds 2 tensors"),
        ("ogive gen --shape 4 -o model.safetensors", "holds 2 tensors"),
        ("ogive run gelu x.npy -o pytorch_model.bin", "not a tensor"),
        ("ogive run gelu x.npy -o link.bin", "not a tensor"),
        ("ogive run linear-gelu x.npy w.npy -o w.npy", "would replace 'weight'"),
        ("ogive run bias-gelu x.npy b.npy -o b.npy", "would replace 'bias'"),
    ],
)
@pytest.mark.usefixtures("ogive")
def test_a_slip_in_an_output_is_refused_and_changes_nothing(command, cause):
    for name, values in {"x": X, "w": X, "b": X[0]}.items():
        np.save(name, values)
    save_file({"a": X, "b": X}, "model.safetensors")
    with zipfile.ZipFile("pytorch_model.bin", "w") as archive:
        archive.writestr("archive/data.pkl", "")
    Path("k.asc").write_text((ROOT / "tests/judge/kernel.asc").read_text())
    Path("k.h").write_text("#pragma once\n")
    Path("trials.jsonl").write_text((ROOT / "tests/judge/trials_v1.jsonl").read_text())
    Path("program").write_text("#!/bin/sh\n")
    os.chmod("program", 0o755)
    for link in ["link.asc", "link.npy", "link.bin"]:
        os.symlink("k.asc", link)
    os.symlink(ROOT / "ascsim/tests/toolchain/scale", "project")
    before = contents()
    done = subprocess.run(command.split(), capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert contents() == before


@pytest.mark.usefixtures("ogive")
def test_commands_that_write_one_checkpoint_at_once_lose_no_tensor():
    names = "abcdefgh"
    save_file({name: np.full(1 << 18, 20, np.float32) for name in names}, "m.safetensors")
    command = ["ogive", "run", "erf", "m.safetensors", "-o", "m.safetensors", "--tensor"]
    runs = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in names]
    assert [run.wait() for run in runs] == [0] * len(names)
    after = load_file("m.safetensors")
    assert {name: round(float(after[name].max()), 3) for name in after} == dict.fromkeys(names, 1)


def test_an_output_replaces_its_own_kind(ogive):
    for _ in range(2):
        ogive("gen", "--shape", 4, "-o", "x.bin")
        ogive("run", "erf", "x.bin", "--dtype", "f32", "-o", "y.safetensors")
        ogive("gen", "--shape", 4, "-o", "y.safetensors")
        ogive("sweep", "erf", "--dtype", "f16", "--plot", "p.svg")
    assert list(load_file("y.safetensors")) == ["x"]
