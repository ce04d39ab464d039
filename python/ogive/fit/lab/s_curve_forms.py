"""The forms for a function that is made from an S-curve, as erf and GELU are."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..curves import Fit
from ..portable import Array, grid, power
from .expression import Expression
from .functions import FAR, Shape
from .ladder import Ladder, Size, Ways
from .problem import Problem
from .tail_fit import TailModel, fit_tail
from .targets import Op, Style
from .tied_cubic import fit_tied_cubic

_X = Expression()


def _odd(problem: Problem, degrees: tuple[int, int]) -> Ways:
    half = problem.s_curve.height / 2
    model = TailModel(degrees, True, lambda a, p: half - a * p, lambda a, tail: (half - tail) / a)
    fit, reach = fit_tail(problem, model)
    if not math.isfinite(fit.error):
        return
    floored = _X.at_least(-reach)
    clamped = floored.at_most(reach)
    square = clamped * clamped
    ratio, words = square.polynomial(fit.numerator), f"c*P{degrees[0]}(c^2)"
    if degrees[1]:
        ratio, words = ratio / square.polynomial(fit.denominator), f"{words}/Q{degrees[1]}(c^2)"
    where = f", c = clamp(x, {reach:.3g})"
    if problem.s_curve.shape is Shape.ODD:
        yield words + where, ratio * clamped
    elif problem.s_curve.shape is Shape.STEP:
        yield f"1/2 + {words}{where}", ratio.multiply_add(clamped, 0.5)
    else:
        gate = ratio.multiply_add(clamped, 0.5)
        yield f"max(x, -{reach:.3g})*(1/2 + {words}){where}", gate * floored


def _logistic(problem: Problem, degree: int) -> Ways:
    height = problem.s_curve.height
    gated = problem.s_curve.shape is Shape.GATED
    is_odd = problem.s_curve.shape is Shape.ODD
    sign = 1 if is_odd else -1  # Folded into the coefficients.
    model = TailModel(
        (degree, 0),
        True,
        lambda a, p: height / (1 + np.exp(sign * a * p)),
        lambda a, tail: sign * np.log(height / tail - 1) / a,
        frozen_beyond_range=False,
    )
    fit, reach = fit_tail(problem, model)
    # Without the floor, -inf would give inf / inf.
    x = _X.at_least(-FAR) if gated else _X
    for bound in (None, problem.rounded(reach * reach)) if degree else (None,):
        if degree:
            exponent = (x * x).at_most(bound).polynomial(fit.coefficients) * x
            words = f"x*P{degree}({'x^2' if bound is None else f'min(x^2, {bound:.3g})'})"
        else:
            exponent, words = x * fit.coefficients[0], f"{fit.coefficients[0]:.6g}*x"
        if gated:
            yield f"x/(1 + exp({words}))", x / (exponent.exp() + 1)
        elif not is_odd:
            yield f"1/(1 + exp({words}))", 1.0 / (exponent.exp() + 1)
        else:
            grown = exponent.at_most(10.0 if problem.dtype == "f16" else 20.0).exp()
            yield f"tanh({words}/2)", (grown - 1) / (grown + 1)
            yield f"1 - 2/(1 + exp({words}))", -2.0 / (exponent.exp() + 1) + 1


def _from_tail(
    problem: Problem, a: Expression, part: Expression, scale: float, words: str
) -> tuple[str, Expression]:
    """The function whose tail is `scale * part`, times (root - a) if it has a root."""
    root = problem.s_curve.root
    if root is not None:
        inner = (a - root).multiply_add(part * scale, 0.5)
        return f"1/2 + sign(x)*(1/2 + (a - {root:.4f})*{words})", inner.with_sign_of(_X) + 0.5
    if problem.s_curve.shape is Shape.STEP:
        return f"1/2 + sign(x)*(1/2 - {words})", part.multiply_add(-scale, 0.5).with_sign_of(
            _X
        ) + 0.5
    if problem.s_curve.shape is Shape.ODD:
        return f"sign(x)*(1 - {words})", part.multiply_add(-scale, 1.0).with_sign_of(_X)
    if scale == 1:
        return f"relu(x) - a*{words}", _X.at_least(0.0) - part * a
    return f"relu(x) - a*{words}", (part * a).multiply_add(-scale, _X.at_least(0.0))


def _fit_smooth_tail(
    problem: Problem,
    degree: int,
    outer: Callable[[Array], Array],
    inverse: Callable[[Array], Array],
) -> tuple[Fit, float]:
    root = problem.s_curve.root

    def factor(a: Array) -> Array:
        return np.ones_like(a) if root is None else root - a

    exact_zero = problem.s_curve.shape is Shape.ODD
    model = TailModel(
        (degree, 0),
        False,
        lambda a, p: factor(a) * outer(p),
        lambda a, tail: inverse(tail / factor(a)),
        fixed={0: float(inverse(np.array(1.0)))} if exact_zero else {},
    )
    return fit_tail(problem, model)


def _magnitude(bound: float | None) -> tuple[Expression, str]:
    words = "|x|" if bound is None else f"min(|x|, {bound:.3g})"
    return abs(_X).at_most(bound), f", a = {words}"


def _exponential(problem: Problem, degree: int) -> Ways:
    fit, reach = _fit_smooth_tail(problem, degree, np.exp, np.log)
    constant, *rest = fit.coefficients
    for bound in (None, FAR, reach):
        a, where = _magnitude(bound)
        # The constant term can also ride on the last instruction, as a factor.
        for first, scale in ((constant, 1.0), (0.0, math.exp(constant))):
            part = a.polynomial([first, *rest]).exp()
            words, result = _from_tail(problem, a, part, scale, f"exp(P{degree}(a))")
            yield words + where, result


def _tied_exponential(problem: Problem) -> Ways:
    points = grid(0, 6)
    weight = points / problem.error_scale(problem.s_curve(-points))
    fit = fit_tied_cubic(points, problem.s_curve.tail(points), weight, problem.float_type)
    a, where = _magnitude(FAR)
    t = a + fit.p
    part = (a * t * t).multiply_add(fit.k, t).exp()
    words, result = _from_tail(problem, a, part, fit.scale, "s*exp(t + k*a*t^2)")
    yield f"{words}, t = a + p{where}", result


def _power(problem: Problem, degree: int, squarings: int) -> Ways:
    exponent = 2**squarings
    fit, reach = _fit_smooth_tail(
        problem, degree, lambda p: power(p, exponent), lambda tail: tail ** (1 / exponent)
    )
    a, where = _magnitude(reach)
    for leading in (1.0, fit.coefficients[-1] or 1.0):  # Likewise for the leading coefficient.
        part = a.polynomial([coefficient / leading for coefficient in fit.coefficients])
        for _ in range(squarings):
            part = part * part
        words, result = _from_tail(problem, a, part, leading**exponent, f"P{degree}(a)^{exponent}")
        yield words + where, result


def _abramowitz_stegun(problem: Problem, normal_scale: float) -> Ways:
    """Formula 7.1.26 of Abramowitz and Stegun's Handbook, with its six constants as published."""
    p, series = 0.3275911, (0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429)
    k = normal_scale / math.sqrt(2)
    a, _ = _magnitude(FAR if problem.s_curve.shape is Shape.GATED else None)
    t = 1.0 / a.multiply_add(p * k, 1.0)
    factor = t.polynomial([0.0, *(c * problem.s_curve.height / 2 for c in series)])
    part = factor * (a * a * -round(k * k, 12)).exp()
    words, result = _from_tail(problem, a, part, 1.0, "P5(t)*exp(-ka^2)")
    yield words + ", t = 1/(1 + pa), a = |x|", result


def _table(problem: Problem, intervals: int) -> Ways:
    function = problem.s_curve
    reach = problem.rounded(function.reach(problem.tolerance / 2))
    knots = np.arange(intervals + 2, dtype=np.float64) * (reach / intervals)
    values = function(-knots) if function.shape is Shape.GATED else function(knots)
    values = values - (0.5 if function.shape is Shape.STEP else 0)
    slopes = np.diff(values) / np.diff(knots)
    a, where = _magnitude(reach)
    index = Expression(Op.INDEX, (a * (intervals / reach),))
    slope, intercept = (
        Expression(Op.GATHER, (index,), tuple(column.tolist()))
        for column in (slopes, values[:-1] - slopes * knots[:-1])
    )
    line, words = slope.multiply_add(a, intercept), "(u[i] + v[i]*a)"
    if function.shape is Shape.GATED:
        yield f"relu(x) + {words}{where}", line + _X.at_least(0.0)
    elif function.shape is Shape.ODD:
        yield f"sign(x)*{words}{where}", line.with_sign_of(_X)
    else:
        yield f"1/2 + sign(x)*{words}{where}", line.with_sign_of(_X) + 0.5


def s_curve_ladders(problem: Problem) -> Iterator[Ladder]:
    """The forms that suit the problem's function."""

    def size(label: str, form: Callable[..., Ways], *parameters: object) -> Size:
        return Size(label, partial(form, problem, *parameters))

    function = problem.s_curve
    yield Ladder("polynomial", [size(f"degree {2 * n + 1}", _odd, (n, 0)) for n in range(2, 13)])
    pairs = [(n, m) for n in range(1, 7) for m in (n - 1, n, n + 1) if m > 0]
    yield Ladder("rational", [size(f"{2 * n + 1} over {2 * m}", _odd, (n, m)) for n, m in pairs])
    if function.root is None:  # A logistic curve cannot overshoot.
        yield Ladder("logistic", [size(f"degree {2 * n + 1}", _logistic, n) for n in range(8)])
    exponentials = [size(f"degree {n}", _exponential, n) for n in range(2, 10)]
    if function.name in ("gelu", "gelu-tanh") and problem.target.style is Style.MEMBASE:
        exponentials.insert(1, size("degree 3, tied", _tied_exponential))
    yield Ladder("exponential", exponentials)
    for k in (2, 3, 4):
        yield Ladder("power", [size(f"degree {n}, ^{2**k}", _power, n, k) for n in range(2, 10)])
    if function.is_normal_cdf_at is not None:
        published = size("7.1.26", _abramowitz_stegun, function.is_normal_cdf_at)
        yield Ladder("abramowitz-stegun", [published])
    yield Ladder("table", [size(f"{2**k} pieces", _table, 2**k) for k in range(4, 13)])
