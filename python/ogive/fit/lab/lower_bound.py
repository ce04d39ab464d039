"""Shows that no polynomial of a given degree can meet a tolerance for erf, however it is fitted.

Suppose that a clamped polynomial is within e of erf everywhere. A clamp, on the input or on the
output, makes the result constant, so it can only act where erf is within 2e of its limit. Short of
there the polynomial itself has to be within e. And if the error of one polynomial of degree n
alternates in sign at n + 2 points, no other of that degree can do better than the least of those
errors (de la Vallee Poussin's theorem). When that least error exceeds e, e is out of reach.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..curves import fit_polynomial
from ..portable import grid
from .functions import FUNCTIONS
from .problem import Problem

_LARGEST_ERROR = 0.03  # Beyond this the range would shrink to where `Function.reach` stops.


@dataclass(frozen=True)
class LowerBound:
    """Every clamped polynomial of this degree errs by at least `error` somewhere."""

    degree: int
    error: float


def _is_out_of_reach(problem: Problem, degree: int, error: float) -> bool:
    x = grid(0, problem.s_curve.reach(2 * error * float(problem.error_scale(np.array(1.0)))))
    y = problem.s_curve(x)
    scale = problem.error_scale(y)
    fit = fit_polynomial(x * x, y / x, degree // 2, weight=x / scale, dtype=np.float64)
    errors = (x * fit(x * x) - y) / scale
    runs = np.split(errors, np.flatnonzero(np.diff(np.sign(errors))) + 1)
    # The error is odd, so each peak has a mirror image, and the signs alternate across zero too.
    return 2 * len(runs) >= degree + 2 and all(np.abs(run).max() > error for run in runs)


def impossible_polynomials(problem: Problem) -> list[LowerBound]:
    """The odd degrees from 5 up that cannot meet the tolerance. Only erf is covered."""
    bounds: list[LowerBound] = []
    if problem.function is not FUNCTIONS["erf"] or problem.tolerance >= _LARGEST_ERROR:
        return bounds
    high = _LARGEST_ERROR
    for degree in range(5, 27, 2):
        low = problem.tolerance
        if not _is_out_of_reach(problem, degree, low):
            break
        while high > 1.01 * low:
            middle = math.sqrt(low * high)
            low, high = (
                (middle, high) if _is_out_of_reach(problem, degree, middle) else (low, middle)
            )
        bounds.append(LowerBound(degree, low))
    return bounds
