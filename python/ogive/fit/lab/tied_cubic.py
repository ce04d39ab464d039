"""GELU's tail as scale * exp(t + k * a * t^2), with t = a + p.

That exponent is a cubic with one parameter less than usual. The normal tail happens to lie close to
such a cubic, and the 910B makes it in four instructions rather than five: Adds, Mul, Mul and Axpy.
"""

from dataclasses import dataclass

import numpy as np

from ..minimax import FloatType, minimize, round_parameters, worst_error
from ..portable import Array, exp

_START = (10.26, -0.01693, 1.75e-5)


@dataclass(frozen=True)
class TiedCubic:
    """`error` is the worst on the grid, in exact arithmetic."""

    p: float
    k: float
    scale: float
    error: float


def fit_tied_cubic(a: Array, tail: Array, weight: Array, dtype: FloatType) -> TiedCubic:
    """The parameters that minimise max |weight * (the form - tail)|."""

    def model(parameters: Array) -> tuple[Array, Array]:
        p, k, scale = parameters
        t = a + p
        part = weight * exp(t + k * a * t * t)
        slopes = [scale * part * (1 + 2 * k * a * t), scale * part * a * t * t, part]
        return scale * part - weight * tail, np.array(slopes)

    free = range(len(_START))
    best = round_parameters(model, minimize(model, np.array(_START), free), free, dtype)
    p, k, scale = best.tolist()
    return TiedCubic(p, k, scale, worst_error(model, best))
