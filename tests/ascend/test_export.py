"""`ogive export`, with what it writes built and run on the model."""

import itertools
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.special import erf

OPERATORS = [
    *(curve + way for curve in ("erf", "gelu", "gelu-tanh") for way in ("", "-backward")),
    "bias-gelu",
    "geglu",
]
# The judge rejects a source that holds one of these anywhere, even inside a word in a comment.
BANNED = re.compile("print|cout|cerr|puts|write|syscall|dlopen|dlsym|asm|freopen|dump|VECOUT", re.I)


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_no_submitted_source_holds_a_banned_word_or_an_unfilled_field(ogive):
    choices = itertools.product(OPERATORS, ("910b", "950"), ("fast", "standard"))
    for number, (op, chip, accuracy) in enumerate(choices):
        for form in ("direct", "project"):
            folder = Path(f"{form}{number}")
            flags = ["--form", form, "--chip", chip, "--accuracy", accuracy, "-o", folder]
            for name in ogive.json("export", op, *flags)["files"]:
                text = (folder / name).read_text()
                assert "@" not in text.replace("[@]", ""), name
                if name == "kernel.asc" or name.endswith((".cpp", ".h")):
                    # The vendor's GetInputShape and GetOutputShape cannot be avoided.
                    assert BANNED.findall(text.replace("putShape", "")) == [], (op, name)
                if name in ("kernel.asc", "README.md"):
                    assert ("not relative error" in text) == (accuracy == "fast")


def test_kernel_holds_only_what_was_asked_for(ogive):
    ogive("export", "erf", "--form", "direct", "--accuracy", "fast", "--dtype", "f32", "-o", ".")
    text = Path("kernel.asc").read_text()
    assert "struct FastErfFit" in text
    for absent in ("Gelu", "HalfErfFit", "StandardErfFit", "RegTensor", "#pragma once", "ascsim"):
        assert absent not in text
    assert [line for line in text.splitlines() if line.startswith('#include "')] == [
        '#include "kernel_operator.h"'
    ]


@pytest.mark.parametrize(
    ("op", "flags", "types"),
    [
        ("gelu", ["--accuracy", "fast"], ["f32", "f16", "bf16"]),
        (
            "bias-gelu",
            ["--chip", "Ascend950PR_957b", "--approximate", "tanh", "--dtype", "bf16"],
            ["bf16"],
        ),
    ],
)
def test_direct_form_runs_by_itself_and_can_fail(ogive, op, flags, types):
    folder = Path("it's a folder")
    ogive("export", op, "--form", "direct", *flags, "-o", folder)
    # Neither ogive nor ascsim is on this path.
    shown = run(folder / "run.sh", env={"PATH": os.defpath})
    assert [line.split(":")[0] for line in shown.splitlines()] == [f"PASS {t}" for t in types]

    result = folder / "output/y.bin"
    result.write_bytes(b"\x40\x42" + result.read_bytes()[2:])
    shown = run("python3", "scripts/verify_result.py", "bf16", cwd=folder, status=1)
    assert "1 of 10263 elements are off; at index 0" in shown


def test_direct_form_builds_with_its_cmake_file(ogive):
    ogive("export", "erf-backward", "--form", "direct", "--dtype", "f32", "-o", ".")
    prefix = Path(shutil.which("ascsim")).parents[1]
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    run("python3", "scripts/gen_data.py", "f32", "100")
    run("ascsim", "run", "build/erf_backward", "f32", "100")
    assert run("python3", "scripts/verify_result.py", "f32").startswith("PASS")


def test_project_form_runs_each_path(ogive):
    ogive("export", "erf", "--form", "project", "--dtype", "f32", "-o", "erf")
    for count in (77, 250_001, 2_000_003):
        x = np.linspace(-5, 5, count, dtype=np.float32)
        np.save("x.npy", x)
        run("ascsim", "op", "erf", "--input", "x.npy", "--output", "y.npy")
        np.testing.assert_allclose(np.load("y.npy"), erf(x.astype(float)), rtol=0, atol=5e-7)


def test_project_form_takes_two_operands_and_refuses_a_misfit(ogive):
    ogive("export", "bias-gelu", "--form", "project", "--chip", "950", "--dtype", "f16", "-o", "op")
    x = np.linspace(-4, 4, 15 * 33).reshape(15, 33).astype(np.float16)
    np.save("x.npy", x)
    np.save("bias.npy", x[7])
    np.save("short.npy", x[7, 1:])
    command = ["ascsim", "op", "op", "--chip", "950", "--output", "y.npy", "--input", "x.npy"]
    run(*command, "bias.npy")
    ogive("verify", "bias-gelu", "x.npy", "bias.npy", "y.npy")
    assert "tiling" in run(*command, "short.npy", status=1).lower()


def test_an_edited_file_is_never_replaced(ogive):
    command = ["export", "gelu", "--form", "direct", "-o", "out"]
    ogive(*command)
    ogive(*command)
    Path("out/main.asc").write_text("mine")
    Path("out/kernel.asc").unlink()
    assert "out/main.asc exists and differs" in ogive.refusal(*command)
    assert Path("out/main.asc").read_text() == "mine"
    assert not Path("out/kernel.asc").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["gelu", "--accuracy", "precise"], 3, "precise"),
        (["gelu", "--dtype", "f64"], 3, "f64"),
        (["geglu-backward"], 3, "geglu-backward"),
        (["gelu", "--chip", "Ascend951"], 2, "Ascend910B3"),
        (["gelu", "--chip", "910b; rm x"], 2, "unknown chip"),
        (["erf", "--approximate", "tanh"], 2, "GELU operators"),
        (["relu"], 2, "relu"),
    ],
)
def test_refusals_name_the_cause_and_make_nothing(ogive, arguments, status, cause):
    assert cause in ogive.refusal(
        "export", *arguments, "--form", "direct", "-o", "out", status=status
    )
    assert not Path("out").exists()


def test_a_file_is_no_folder(ogive):
    Path("out").write_text("mine")
    assert "cannot make out" in ogive.refusal("export", "gelu", "--form", "direct", "-o", "out")


def test_host_tiling_keeps_to_cpp11_as_cann_builds_it():
    plan = Path(__file__).parents[2] / "src/ascend/kernel/plan.h"
    run("g++", "-std=c++11", "-fsyntax-only", "-x", "c++", "-include", plan, os.devnull)
