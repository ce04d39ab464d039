"""ogive-fit on functions that the user types."""

import ctypes
import math
import random
import subprocess

import mpmath
import numpy as np
import pytest

from ogive.fit import cli
from ogive.fit.errors import UsageError
from ogive.fit.lab.functions import WHOLE_LINE, Shape
from ogive.fit.lab.user_function import UserFunction, read_function
from ogive.fit.typed import syntax, values, vocabulary


def typed(text):
    return UserFunction(text, syntax.checked(syntax.read(text)))


def softplus(x):
    return max(x, 0) + math.log1p(math.exp(-abs(x)))


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("-x^2 + 2^-1*x^3", 4.5),
        ("2²·x − x³ ÷ 9", 9),
        ("f(x) = np.maximum(x, 1)\r\n * torch.nn.functional.relu(x)", 9),
        ("y＝（ｘ＋１）×２", 8),
        ("ln(e)*π*x", 3 * math.pi),
        ("1 if x <= 3 else 2", 1),
        ("where(x < 3, 1, 2)", 2),
    ],
)
def test_the_ways_that_people_write(text, want):
    assert typed(text)(np.array(3.0)) == pytest.approx(want, rel=1e-15)


@pytest.mark.parametrize("name", vocabulary.FUNCTIONS)
def test_float64_and_mpmath_mean_the_same_function(name):
    operation = vocabulary.FUNCTIONS[name]
    arguments = [1.3 if name == "acosh" else 0.3, 0.7][: operation.arguments]
    want = float(operation.exact(*map(mpmath.mpf, arguments)))
    assert operation.quick(*arguments) == pytest.approx(want, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "x", "want"),
    [
        ("log(1 + exp(x))", 1e30, 1e30),
        ("exp(x)/(1 + exp(x))", 800, 1),
        ("(exp(x) - 1)/x", 1e-30, 1),
        ("(x - sin(x))/x^3", 1e-40, 1 / 6),
        ("sin(x)/x", 0, 1),
        ("sqrt(x*x + 1)*x - x*x", 1e12, 0.5),
        ("exp(-exp(exp(x)))", 1e38, 0),
        ("atan(x)", -math.inf, -math.pi / 2),
        ("2*x + tanh(x)", math.inf, math.inf),
    ],
)
def test_overflow_and_cancellation_do_not_reach_the_true_value(text, x, want):
    assert typed(text)(np.array(float(x))) == pytest.approx(want, rel=1e-11, abs=1e-11)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("tanh", Shape.ODD),
        ("1/(1 + exp(-x))", Shape.STEP),
        ("x*sigmoid(2*x)", Shape.GATED),
        ("min(gelu(x), 5000)", None),
        ("softplus", None),
        ("atan(x)*2/pi", None),
        ("min(max(x, -1), 1)", None),
    ],
)
def test_only_a_true_s_curve_is_taken_for_one(text, shape):
    assert getattr(read_function(text, WHOLE_LINE), "shape", None) is shape


@pytest.mark.parametrize(
    ("text", "span", "form", "truth"),
    [
        ("x*tanh(softplus(x))", None, "rational", lambda x: x * math.tanh(softplus(x))),
        ("log(1 + exp(x))", None, "exponential", softplus),
        ("x*min(max(x + 3, 0), 6)/6", None, "polynomial", lambda x: x * min(max(x + 3, 0), 6) / 6),
        ("-atan(x)+1", None, "reciprocal", lambda x: 1 - math.atan(x)),
        ("sigmoid", None, "exponential", lambda x: (1 + math.tanh(x / 2)) / 2),
        ("sin(x)", (-7, 7), "polynomial", math.sin),
        ("log(x)", (100, 900), "rational", math.log),
        ("1/x", (-math.inf, -2), "reciprocal", lambda x: 1 / x),
    ],
)
def test_the_code_keeps_the_tolerance(tmp_path, text, span, form, truth):
    limits = ["--range", "{},{}".format(*span)] if span else []
    assert cli.run([text, *limits, "--form", form, "--target", "cpu", "-o", f"{tmp_path}/f.h"]) == 0
    source = '#include "f.h"\nextern "C" float Call(float x) { return FittedFunction(x); }'
    build = ["c++", "-x", "c++", "-", "-Wall", "-Werror", "-ffp-contract=off", "-shared", "-fPIC"]
    subprocess.run([*build, "-o", "f.so"], input=source, text=True, cwd=tmp_path, check=True)
    signature = ctypes.CFUNCTYPE(ctypes.c_float, ctypes.c_float)
    call = signature(("Call", ctypes.CDLL(tmp_path / "f.so")))

    low, high = span or WHOLE_LINE
    draw = np.random.default_rng(0).uniform
    far = 10 ** draw(-30, 37, 2000)
    x = np.concatenate([draw(max(low, -30), min(high, max(low, 30) * 9), 8000), far, -far])
    for point in np.clip(x, low, high).astype(np.float32).tolist():
        assert abs(call(point) - truth(point)) <= 1e-4 * max(1, abs(truth(point))), point


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2x"], "a product needs its *"),
        (["x(1 + x)"], "a product needs its *"),
        (["(x + 1)(x - 1)"], "a product needs one"),
        (["|x|"], "abs(x)"),
        (["tanh(x"], "never closed"),
        (["tnah(x)"], "did you mean tanh?"),
        (["x*y"], "unknown name 'y'"),
        (["x*exp"], "as in exp(x)"),
        (["max(x)"], "max takes 2 arguments, not 1"),
        (["1,5*x"], "write a decimal as 1.5"),
        (["1 if 0 < x < 1 else x"], "not one comparison"),
        (["x + open('made', 'w')"], "unknown function 'open'"),
        (["x.__class__"], "cannot use"),
        (["[x for x in ()]"], "cannot use"),
        (["x*'1'"], "cannot use"),
        (["x*1j"], "cannot use"),
        (["x" + "+x" * 300], "the limit is 500"),
        (["9^9^9^9*x"], "no finite real value"),
        (["sqrt(x)"], "no finite real value at x = -1"),
        (["1/x", "--range", "-1,1"], "no finite real value at x = 0"),
        (["exp(x)"], "give a finite range"),
        (["exp(x)", "--range", "0,100"], "too large for f32"),
        (["exp(x)", "--range", "1"], "takes two numbers"),
        (["exp(x)", "--range", ""], "empty"),
        (["exp(x)", "--range", "2,1"], "not 2 to 1"),
        (["exp(x)", "--range", "0,1e5", "--dtype", "f16"], "f16 cannot hold"),
        (["gelu-tanh", "--range", "0,1"], "as an expression"),
        (["softplus", "--form", "logistic"], "does not apply"),
    ],
)
def test_a_wrong_expression_or_range_names_its_cause(capsys, arguments, message):
    assert cli.run(arguments) == 2
    assert message in capsys.readouterr().err


def test_a_pole_inside_the_range_is_a_failure(capsys):
    assert cli.run(["tan(x)", "--range", "0,2", "--form", "polynomial"]) == 1
    assert "no formula meets" in capsys.readouterr().err


def random_expression(draw, depth):
    if depth == 0:
        return draw.choice(["x", "x", "x", "0", "1", "-2.5", "1e300", "pi", "inf"])
    a, b = (random_expression(draw, draw.randrange(depth)) for _ in "ab")
    name = draw.choice(list(vocabulary.FUNCTIONS))
    call = f"{name}({', '.join([a, b][: vocabulary.FUNCTIONS[name].arguments])})"
    return draw.choice([call, call, f"({a}){draw.choice('+-*/^')}({b})", f"where({a}<{b},{b},x)"])


def test_any_text_is_read_or_refused_and_any_expression_has_a_value_or_nan():
    draw, read = random.Random(0), 0
    for _ in range(400):
        text = random_expression(draw, 3)
        if draw.random() < 0.5:
            at = draw.randrange(len(text))
            text = text[:at] + draw.choice("(),.'\\\0²=[:@ \n") + text[at + 1 :]
        try:
            function = typed(text)
        except UsageError:
            continue
        read += 1
        x = np.array([-3e38, -1.5, 0, 1e-40, 0.25, 3e38])
        quick, doubtful = values.quick_values(function.tree, x)
        exact = np.array([float(values.exact_value(function.tree, point)) for point in x])
        trusted = ~doubtful & np.isfinite(exact)
        np.testing.assert_allclose(quick[trusted], exact[trusted], 1e-9, 1e-9, err_msg=text)
    assert 200 < read < 400
