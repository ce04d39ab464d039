"""`ogive export`, with what it writes built and run on the model."""

import itertools
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.special import erf, expit

CURVES = ("erf", "gelu", "gelu-tanh", "gelu-quick", "silu")
OPERATORS = [
    *(curve + way for curve in CURVES for way in ("", "-backward")),
    "bias-gelu",
    "geglu",
    "swiglu",
    "swiglu-backward",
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
                    assert max(map(len, text.splitlines())) <= 100, (op, name)
                if name in ("kernel.asc", "README.md"):
                    assert ("not relative error" in text) == (accuracy == "fast")


def test_the_contests_gelu_is_at_most_400_lines(ogive):
    flags = ["--accuracy", "fast", "--dtype", "f32", "--dtype", "f16"]
    ogive("export", "gelu", "--form", "direct", *flags, "-o", ".")
    lines = Path("kernel.asc").read_text().splitlines()
    assert len(lines) <= 400
    assert sum("//" in line for line in lines) >= len(lines) / 5
    assert [line for line in lines if line.startswith('#include "')] == [
        '#include "kernel_operator.h"'
    ]


# Each word, and the exports that have a use for it.
FEATURES = {
    "columns": lambda op, chip, dtype: op == "bias-gelu",
    "second_": lambda op, chip, dtype: op not in CURVES,
    "third": lambda op, chip, dtype: op == "swiglu-backward",
    "sign_mask": lambda op, chip, dtype: op in ("erf", "gelu-backward"),
    "RegTensor": lambda op, chip, dtype: chip == "950",
    "hbm_rate": lambda op, chip, dtype: chip == "950",
    "SetOverflow": lambda op, chip, dtype: dtype != "f32",
    "CAST_RINT": lambda op, chip, dtype: dtype != "f32",
    "bfloat16_t": lambda op, chip, dtype: dtype == "bf16",
}


@pytest.mark.parametrize("form", ["direct", "project"])
def test_an_export_holds_only_what_it_uses(ogive, form):
    for number, case in enumerate(itertools.product(OPERATORS, ("910b", "950"), ("f32", "bf16"))):
        op, chip, dtype = case
        ogive("export", op, "--form", form, "--chip", chip, "--dtype", dtype, "-o", number)
        sources = Path(str(number)).glob("kernel.asc" if form == "direct" else "op_*/*.[ch]*")
        code = re.sub("//.*", "", "".join(path.read_text() for path in sources))
        assert {word: word in code for word in FEATURES} == {
            word: is_used(*case) for word, is_used in FEATURES.items()
        }, case


@pytest.mark.parametrize(("chip", "arch"), [("910b", 2201), ("950", 3510)])
def test_each_formula_is_exported_with_the_librarys_bits_and_time(ogive, chip, arch):
    # Only the first five curves' tiers differ; geglu and bias-gelu use the formulas of gelu.
    cases = [(op, "standard") for op in OPERATORS if op != "swiglu-backward"]
    cases += [(op, "fast") for op in (*CURVES, "gelu-backward")]
    program = '#include <algorithm>\n#include <cmath>\n#include "kernel_operator.h"\n'
    for number, (op, accuracy) in enumerate(cases):
        flags = ["--chip", chip, "--accuracy", accuracy, "--dtype", "f32", "--dtype", "f16"]
        ogive("export", op, "--form", "direct", *flags, "-o", number)
        main = Path(f"{number}/main.asc").read_text()
        program += "".join(re.findall(r"^#include (?:<|\"acl).*\n", main, re.M))
        program += f"#define run_kernel run_{number}\nnamespace case{number} {{\n"
        program += f'#include "{number}/main.asc"\n}}\n#undef run_kernel\n#undef ON_REGISTER\n'
    mains = ", ".join(f"case{number}::main" for number in range(len(cases)))
    program += f"""int main(int argc, char** argv) {{
      int (*mains[])(int, char**) = {{{mains}}};
      return mains[std::atoi(argv[1])](argc - 1, argv + 1);
    }}"""
    Path("all.asc").write_text(program)
    run("ascsim", "cc", "all.asc", f"--npu-arch=dav-{arch}", "-O0", "-o", "all")

    Path("input").mkdir()
    Path("output").mkdir()
    x = np.resize([*np.linspace(-20, 20, 997), np.inf, -np.inf, np.nan, 1e-4], (9, 1001))
    for (number, (op, accuracy)), dtype in itertools.product(enumerate(cases), ("f32", "f16")):
        names = {}
        exec(next(Path(f"{number}/scripts").glob(op.replace("-", "_") + ".py")).read_text(), names)
        for name in names["INPUTS"]:
            values = x if name == names["INPUTS"][0] else np.cos(np.arange(x.size)).reshape(x.shape)
            values = (values[0] if name == "bias" else values).astype(f"float{dtype[1:]}")
            values.tofile(f"input/{name}.bin")
            np.save(f"{name}.npy", values)
        files = [f"{name}.npy" for name in names["INPUTS"]]
        flags = ["--device", f"sim:{chip}", "--accuracy", accuracy]
        modelled = ogive.json("run", op, *files, *flags, "-o", "want.bin")["modelled"]
        shape = map(str, x.shape)
        shown = run("ascsim", "prof", "-o", "p", "./all", str(number), dtype, *shape)
        got = Path(f"output/{names['OUTPUTS'][0]}.bin").read_bytes()
        assert got == Path("want.bin").read_bytes(), (op, accuracy, dtype)
        task_us = float(re.search(r"Task time +([\d.]+) us", shown)[1])
        assert task_us == pytest.approx(modelled["task_us"], rel=1e-3), (op, accuracy, dtype)


@pytest.mark.parametrize(
    ("op", "flags", "types"),
    [
        ("gelu", ["--accuracy", "fast"], ["f32", "f16", "bf16"]),
        (
            "bias-gelu",
            ["--chip", "Ascend950PR_957b", "--approximate", "tanh", "--dtype", "bf16"],
            ["bf16"],
        ),
        ("swiglu-backward", ["--dtype", "f32", "--dtype", "bf16"], ["f32", "bf16"]),
    ],
)
def test_direct_form_runs_by_itself_and_can_fail(ogive, op, flags, types):
    folder = Path("it's a folder")
    ogive("export", op, "--form", "direct", *flags, "-o", folder)
    # Neither ogive nor ascsim is on this path.
    shown = run(folder / "run.sh", env={"PATH": os.defpath})
    assert [line.split(":")[0] for line in shown.splitlines()] == [f"PASS {t}" for t in types]

    result = folder / "output" / ("dup.bin" if op == "swiglu-backward" else "y.bin")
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


def test_project_form_gives_two_results(ogive):
    flags = ["--form", "project", "--chip", "950", "--dtype", "f32"]
    ogive("export", "swiglu-backward", *flags, "-o", "op")
    gate, up, dy = np.random.default_rng(1).uniform(-4, 4, (3, 1001)).astype(np.float32)
    for name, values in (("gate", gate), ("up", up), ("dy", dy)):
        np.save(f"{name}.npy", values)
    files = ["--input", "gate.npy", "up.npy", "dy.npy", "--output", "dgate.npy", "dup.npy"]
    run("ascsim", "op", "op", "--chip", "950", *files)
    s = expit(gate.astype(float))
    np.testing.assert_allclose(np.load("dgate.npy"), s * (1 + gate * (1 - s)) * up * dy, atol=2e-5)
    np.testing.assert_allclose(np.load("dup.npy"), gate * s * dy, atol=1e-5)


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
        (["erfc"], 3, "erfc"),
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
