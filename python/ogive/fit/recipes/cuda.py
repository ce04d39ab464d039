"""The CUDA back end's tails. A GPU has a fast 2^x, so each tail is 2 to a polynomial."""

import math

import mpmath as mp
import numpy as np

from ..curves import Fit, fit_polynomial
from ..header import Header
from ..portable import Array, exp, grid, sample

_LN2 = 0.6931471805599453
_GELU_CLAMP = 16.0
_ERF_CLAMP = 4.2
_ERF_SERIES_END = 1 / 16


def _fit_log2(a: Array, tail: Array, weight: Array, degree: int, at_zero: float) -> Fit:
    return fit_polynomial(
        a,
        sample(lambda value: mp.log(value, 2), tail),
        degree,
        weight=weight * tail,
        fixed={0: at_zero},
        final_error=lambda power: weight * (exp(power * _LN2) - tail),
    )


def header() -> Header:
    out = Header("src/cuda/coefficients.h", "ogive::cuda", "Fits for the standard tier on CUDA.")

    # GELU multiplies the tail by a, and its derivative uses the tail as it is.
    a = grid(0, 6)
    gelu = _fit_log2(a, sample(lambda v: mp.ncdf(-v), a), np.maximum(a, 0.6), 6, -1.0)
    at_clamp = gelu(np.array([_GELU_CLAMP]))[0]
    if gelu(grid(6, _GELU_CLAMP)).max() > -28 or at_clamp > -127:
        raise ValueError("the GELU tail does not vanish between the fitted range and the clamp")
    out.comment(
        f"Phi(-a) ~ 2^P(a) for 0 <= a <= 6, minimising max(a, 0.6) * error: {gelu.error:.1e}. P "
        f"stays low beyond, and is {math.ceil(at_clamp)} at the clamp, where 2^P is flushed to "
        "zero."
    )
    out.constant("kGeluClamp", _GELU_CLAMP)
    out.constants("kGeluTail", gelu.coefficients)

    # Where erf is small its bound is relative.
    a = grid(_ERF_SERIES_END, _ERF_CLAMP)
    tail = sample(mp.erfc, a)
    erf = _fit_log2(a, tail, np.maximum(1, 0.05 / (1 - tail)), 7, 0.0)
    out.comment(f"erfc(a) ~ 2^P(a) from the series' end to the clamp. Error: {erf.error:.1e}.")
    out.constant("kErfSeriesEnd", _ERF_SERIES_END)
    out.constant("kErfClamp", _ERF_CLAMP)
    out.constants("kErfTail", erf.coefficients)
    return out
