"""Coefficients of the baselines in examples/: the published forms, each at its best fit."""

import mpmath as mp
import numpy as np

from ..curves import fit_polynomial, fit_rational
from ..header import Header
from ..portable import exp, grid, sample


def _add_erf(out: Header, name: str, degrees: tuple[int, int], clamp: float) -> None:
    x = np.append(grid(0, clamp), clamp)
    erf = sample(mp.erf, x)
    # The value at the clamp stands for everything beyond it, so it also has to be close to 1.
    x, erf = np.append(x, clamp), np.append(erf, 1.0)
    fit = fit_rational(x * x, erf / x, degrees, weight=x, fixed_denominator={degrees[1]: 1.0})
    form = f"x * P{degrees[0]}(x^2)" + (f" / Q{degrees[1]}(x^2)" if degrees[1] else "")
    out.comment(f"erf(x) ~ {form}. Absolute error {fit.error:.1e} in exact arithmetic.")
    out.constant(f"k{name}Clamp", clamp)
    out.constants(f"k{name}P", fit.numerator)
    out.constants(f"k{name}Q", fit.denominator[:-1])


def _add_logistic(out: Header, clamp: float) -> None:
    a = grid(0, clamp)
    tail = sample(lambda v: mp.ncdf(-v), a)
    exponent = sample(lambda v: mp.log(mp.ncdf(-v) / mp.ncdf(v)) / v, a)
    fit = fit_polynomial(
        a * a,
        exponent,
        2,
        weight=a * a * tail * (1 - tail),
        final_error=lambda p: a * (1 / (1 + exp(-a * p)) - tail),
    )
    out.comment(f"gelu(x) ~ x / (1 + exp(x * P2(x^2))). Absolute error {fit.error:.1e} likewise.")
    out.constant("kLogisticSquareClamp", clamp * clamp)
    out.constants("kLogisticP", fit.coefficients)


def header() -> Header:
    """Every fitted coefficient of the examples."""
    out = Header(
        "examples/common/coefficients.h",
        "examples",
        "Minimax fits for the examples. A digit is a power of x^2, and each Q has a leading 1.",
    )
    _add_erf(out, "FineErf", (5, 5), 3.92)
    _add_erf(out, "CoarseErf", (2, 1), 2.26)
    _add_erf(out, "Degree9Erf", (4, 0), 2.24)
    _add_logistic(out, 6.0)
    return out
