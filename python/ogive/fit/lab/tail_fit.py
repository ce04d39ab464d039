"""Fits a form's polynomial or rational, together with the range that it is clamped to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..curves import Fit, fit_rational
from ..minimax import FloatType
from ..portable import Array, grid
from .functions import Shape
from .problem import Problem

_POINTS = 240
_RANGE_STEPS = 6


@dataclass(frozen=True)
class TailModel:
    """How a form gets the tail, height * S(-a), from the value p of its fitted curve, and back."""

    degrees: tuple[int, int]
    in_square: bool  # The curve is a function of a^2, not of a.
    tail_of: Callable[[Array, Array], Array]  # (a, p)
    curve_of: Callable[[Array, Array], Array]  # (a, tail)
    # A clamp on the input freezes the output, so that value has to do for the limit too.
    frozen_beyond_range: bool = True
    fixed: Mapping[int, float] = field(default_factory=dict)


def _fit_on(problem: Problem, model: TailModel, reach: float, dtype: FloatType) -> Fit:
    function = problem.s_curve
    a = np.append(grid(0, reach, _POINTS), reach)
    tail = function.height * function.tail(a)
    curve = model.curve_of(a, tail)
    # The negative side decides: it has the same error, and |y| is no larger there.
    weight = (a if function.shape is Shape.GATED else 1) / problem.error_scale(function(-a))
    if model.frozen_beyond_range:
        tail[-1] = 0
    slope = (model.tail_of(a, curve + 1e-7) - model.tail_of(a, curve - 1e-7)) / 2e-7
    return fit_rational(
        a * a if model.in_square else a,
        curve,
        model.degrees,
        weight=weight * slope,
        fixed=model.fixed,
        fixed_denominator={model.degrees[1]: 1.0},  # A leading 1 saves an instruction.
        final_error=lambda p: weight * (model.tail_of(a, p) - tail),
        dtype=dtype,
    )


def fit_tail(problem: Problem, model: TailModel) -> tuple[Fit, float]:
    """The best fit, and the |x| up to which it holds.

    A wider range is harder to fit, and a narrower one leaves more of the tail out. They balance
    about where the tail left out is as large as the error, so that point is found by bisection
    and then its neighbours are tried.
    """
    errors: dict[float, float] = {}

    def error_at(log_level: float) -> float:
        reach = problem.rounded(round(problem.s_curve.reach(10**log_level), 2))
        if reach not in errors:
            errors[reach] = _fit_on(problem, model, reach, np.float64).error
        return errors[reach]

    with np.errstate(all="ignore"):
        low, high = -9.0, -1.0
        for _ in range(_RANGE_STEPS):
            middle = (low + high) / 2
            low, high = (middle, high) if error_at(middle) > 10**middle else (low, middle)
        for offset in (0.2, -0.3, -1.0):
            error_at(high + offset)
        reach = min(errors, key=lambda candidate: errors[candidate])
        return _fit_on(problem, model, reach, problem.float_type), reach
