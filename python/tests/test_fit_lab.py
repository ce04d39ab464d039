"""The ogive-fit command, and the code that it prints."""

import ctypes
import json
import math
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ogive.fit import cli
from ogive.fit.lab import codegen, measure
from ogive.fit.lab.expression import Expression
from ogive.fit.lab.functions import FUNCTIONS, WHOLE_LINE
from ogive.fit.lab.lowering import lower
from ogive.fit.lab.problem import Problem
from ogive.fit.lab.search import rank
from ogive.fit.lab.targets import TARGETS
from ogive.fit.lab.user_function import read_function

RUNNER = Path(__file__).resolve().parents[2] / "examples" / "main.asc"
ARCHITECTURES = {"910b": "dav-2201", "950": "dav-3510"}


def tanh_form(x):
    return x / 2 * (1 + math.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def gelu(x):
    return x / 2 * math.erfc(-x / math.sqrt(2))


def slope_of(function):
    return lambda x: (function(x + 1e-5) - function(x - 1e-5)) / 2e-5


def swish(gain):
    return lambda x: x / (1 + math.exp(-gain * x))


TRUTH = {
    "erf": math.erf,
    "gelu": gelu,
    "gelu-tanh": tanh_form,
    "gelu-backward": slope_of(gelu),
    "gelu-tanh-backward": slope_of(tanh_form),
    "gelu-quick": swish(1.702),
    "gelu-quick-backward": slope_of(swish(1.702)),
    "silu": swish(1),
    "silu-backward": slope_of(swish(1)),
    "-atan(x)": lambda x: -math.atan(x),
    "max(x, 0) + expm1(min(x, 0))": lambda x: x if x > 0 else math.expm1(x),
}


def command(capsys, *arguments):
    return cli.run([str(argument) for argument in arguments]), *capsys.readouterr()


def winner(function, tolerance, target, form, dtype="f32"):
    rule = "contest" if dtype == "f16" else "mixed"
    best = rank(
        Problem(read_function(function, WHOLE_LINE), tolerance, TARGETS[target], dtype, rule),
        [form],
    ).winner
    assert best
    return best


def worst_error(problem, x, got):
    want = np.array([TRUTH[problem.function.name](value) for value in x.tolist()])
    scale = np.maximum(1, np.abs(want)) if problem.measure == "mixed" else 1 + np.abs(want)
    return (np.abs(got - want) / scale).max()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_true_values_match_the_definitions(name):
    x = np.linspace(-12, 12, 97)
    np.testing.assert_allclose(FUNCTIONS[name](x), [TRUTH[name](v) for v in x], atol=1e-9)


def test_erf_ranks_every_form_and_rules_out_degree_nine(capsys):
    status, out, _ = command(capsys, "erf", "--tolerance", "1e-4", "--target", "910B", "--json")
    report = json.loads(out)
    assert status == 0
    passing = [c for c in report["candidates"] if c["passes"]]
    assert {c["form"] for c in passing} == {
        *("polynomial", "rational", "logistic", "exponential", "power"),
        *("abramowitz-stegun", "table"),
    }
    assert report["candidates"][: len(passing)] == sorted(passing, key=lambda c: c["cost"])
    assert report["winner"]["instructions"] <= 12
    assert "AscendC::" in report["winner"]["code"]

    fitted = {c["size"]: c["error"] for c in report["candidates"] if c["form"] == "polynomial"}
    bounds = {b["degree"]: b["error_at_least"] for b in report["impossible_polynomials"]}
    assert bounds[9] > 7e-4
    for degree, bound in bounds.items():  # A true bound is never beaten, and a good one is close.
        assert bound <= fitted[f"degree {degree}"] < 1.3 * bound


def test_the_text_has_the_ranking_the_proof_and_the_code(capsys):
    status, out, _ = command(capsys, "erf", "--target", "Ascend950PR_9589", "--form", "polynomial")
    assert status == 0
    for expected in ("best   polynomial  degree 15", "at degree 9", "__simd_vf__"):
        assert expected in " ".join(out.split("\n"))


def test_a_tolerance_out_of_reach_fails_and_keeps_the_old_file(capsys, tmp_path):
    output = tmp_path / "kernel.asc"
    output.write_text("mine")
    arguments = ["--dtype", "f16", "--tolerance", "1e-5", "--form", "logistic", "-o", output]
    status, out, err = command(capsys, "gelu", "--json", *arguments)
    assert (status, json.loads(out)["winner"], output.read_text()) == (1, None, "mine")
    assert "the closest is logistic" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a function"),
        (["swosh"], "gelu-tanh"),
        (["erf", "--tolerance", "tight"], "not a number"),
        (["erf", "--tolerance", "nan"], "not between"),
        (["erf", "--tolerance", "0"], "not between"),
        (["erf", "--target", "310b"], "950"),
        (["erf", "--target", "cpu", "--dtype", "f16"], "no f16 arithmetic"),
        (["gelu-backward", "--form", "logistic"], "does not apply"),
        (["erf", "--form", "table", "-o", "kernel.asc"], "only ranked"),
        (["erf", "-o", "no such folder/kernel.asc"], "there is no folder"),
        (["erf", "-o", "."], "it is a folder"),
        (["--check", "nothing"], "there is no recipe"),
    ],
)
def test_bad_usage_names_its_cause(capsys, arguments, message):
    status, _, err = command(capsys, *arguments)
    assert status == 2
    assert message in err


def test_a_formula_that_goes_wrong_only_at_infinity_is_caught():
    problem = Problem(FUNCTIONS["gelu-tanh"], 1e-4, TARGETS["910b"])
    inputs = measure.Inputs(problem, thorough=False)

    def accuracy(x):
        exponent = (x * x).polynomial([-1.5957691, -0.0713548]) * x
        return inputs.measure(lower(x / (exponent.exp() + 1), problem))

    plain = accuracy(Expression())
    assert (plain.error, plain.worst_input) == (math.inf, -math.inf)
    assert accuracy(Expression().at_least(-20.0)).error < 1e-6


@pytest.mark.parametrize(("target", "want"), [("910b", 0), ("950", 2.0**-24), ("cpu", 2.0**-24)])
def test_only_the_910b_rounds_a_product_before_adding(target, want):
    factor = Expression() + 1.0
    formula = factor.multiply_add(1 + 2.0**-12, -(1 + 2.0**-11))
    program = lower(formula, Problem(FUNCTIONS["erf"], 1e-4, TARGETS[target]))
    assert measure.run(program, np.array([2.0**-12], np.float32))[0] == want


@pytest.mark.parametrize("form", ["power", "logistic"])
def test_the_cpu_code_compiles_and_keeps_the_tolerance(tmp_path, form):
    best = winner("erf", 2e-6, "cpu", form)
    (tmp_path / "erf.h").write_text(codegen.file_code(best))
    (tmp_path / "a.cpp").write_text(
        '#include "erf.h"\nextern "C" float Call(float x) { return FittedErf(x); }'
    )
    flags = ["-Wall", "-Werror", "-ffp-contract=off", "-shared", "-fPIC"]
    subprocess.run(["c++", *flags, "a.cpp", "-o", "a.so"], cwd=tmp_path, check=True)
    call = ctypes.CFUNCTYPE(ctypes.c_float, ctypes.c_float)(
        ("Call", ctypes.CDLL(tmp_path / "a.so"))
    )
    x = np.linspace(-9, 9, 4001, dtype=np.float32)
    assert worst_error(best.program.problem, x, np.array([call(v) for v in x.tolist()])) <= 2e-6
    assert math.isnan(call(math.nan))


@pytest.mark.skipif(not shutil.which("ascsim"), reason="needs build/bin on PATH")
@pytest.mark.parametrize(
    ("function", "tolerance", "target", "form", "dtype"),
    [
        pytest.param("gelu", 1e-4, "910b", "exponential", "f32", id="Axpy"),
        pytest.param("erf", 5e-3, "910b", "abramowitz-stegun", "f16", id="half, Duplicate, a sign"),
        pytest.param("gelu-backward", 1e-4, "910b", "rational", "f32", id="a second input"),
        pytest.param("erf", 1e-4, "950", "logistic", "f32", id="constants in registers"),
        pytest.param("gelu", 1e-3, "950", "exponential", "f16", id="half registers"),
        pytest.param("-atan(x)", 1e-4, "910b", "reciprocal", "f32", id="typed, odd"),
        pytest.param("max(x, 0) + expm1(min(x, 0))", 1e-4, "950", "rational", "f32", id="typed"),
    ],
)
def test_the_ascend_code_runs_on_the_model_as_it_was_measured(
    tmp_path, function, tolerance, target, form, dtype
):
    best = winner(function, tolerance, target, form, dtype)
    problem, code = best.program.problem, codegen.file_code(best)
    stated_error, stated_input = map(
        float, re.search(r"is (\S+),\n// at x = (\S+),", code).groups()
    )
    (tmp_path / "kernel.asc").write_text(code)
    build = ["ascsim", "cc", RUNNER, "-I.", f"--npu-arch={ARCHITECTURES[target]}", "-o", "kernel"]
    subprocess.run([*build, "-O0", "--cce-auto-sync=off"], cwd=tmp_path, check=True)

    def on_the_model(x, numerics):
        x.tofile(tmp_path / "x.bin")
        np.full_like(x, 2).tofile(tmp_path / "dy.bin")
        backward = function.endswith("backward")
        tensors = ["x.bin", *["dy.bin"] * backward, "y.bin"]
        run = ["ascsim", "run", "--cores", "2", "--numerics", numerics, "--report", "report.json"]
        subprocess.run([*run, "./kernel", f"f{x.itemsize * 8}", *tensors], cwd=tmp_path, check=True)
        assert json.loads((tmp_path / "report.json").read_text())["findings"] == []
        return np.fromfile(tmp_path / "y.bin", x.dtype) / (2 if backward else 1)

    # Over three tiles on each core, and a ragged tail.
    x = np.linspace(-9, 9, 140_001).astype(problem.float_type)
    x[:4] = np.inf, -np.inf, np.nan, stated_input
    nominal, worst_case = on_the_model(x, "nominal"), on_the_model(x, "worst-case")
    errors = [worst_error(problem, x[3::5], got[3::5]) for got in (nominal, worst_case)]
    assert 0.9 * stated_error <= max(errors) <= 1.005 * stated_error <= 1.005 * tolerance
    # The lab's exp may round the other way from the model's.
    last_bits = 4 * float(np.finfo(x.dtype).eps)
    np.testing.assert_allclose(nominal, measure.run(best.program, x), last_bits, last_bits)
    if dtype == "f32":
        narrow = x[::97].astype(np.float16)
        want = measure.run(best.program, narrow.astype(np.float32))
        np.testing.assert_allclose(on_the_model(narrow, "nominal"), want, rtol=1e-3, atol=1e-6)
