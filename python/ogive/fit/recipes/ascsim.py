"""The fits behind ascsim's Erf, Erfc and Tanh: the vendor's forms, with our own coefficients."""

from typing import Any

import mpmath as mp

from ..curves import fit_polynomial, fit_rational
from ..header import Header
from ..portable import exp, grid, sample

_ERF_CLAMP = 3.92
_ERFC_CLAMP = 10.0
_ERF_SPLIT = 1.0
_ERF_FAR_CLAMP = 4.0
_TANH_SPLIT = 0.55


def _erf_over_x(x: Any) -> Any:
    return mp.erf(x) / x


def _add_rationals(out: Header) -> None:
    x = grid(0, _ERF_CLAMP)
    y = sample(_erf_over_x, x)
    fit = fit_rational(x * x, y, (5, 5), weight=1 / y, fixed_denominator={5: 1.0})
    out.comment(f"erf(x) = x P(x^2) / Q(x^2) up to the clamp. Relative error {fit.error:.1e}.")
    out.constant("kErfClamp", _ERF_CLAMP)
    out.array("kErfP", fit.numerator)
    out.array("kErfQ", fit.denominator)

    x = grid(0, _ERFC_CLAMP)
    y = sample(lambda v: mp.erfc(v) * mp.exp(v * v), x)
    fit = fit_rational(x, y, (8, 5), weight=1 / y, fixed_denominator={5: 1.0})
    out.comment(f"erfc(x) = exp(-x^2) P(x) / Q(x) up to the clamp. Relative error {fit.error:.1e}.")
    out.constant("kErfcClamp", _ERFC_CLAMP)
    out.array("kErfcP", fit.numerator)
    out.array("kErfcQ", fit.denominator)


def _add_pieces(out: Header) -> None:
    x = grid(0, _ERF_SPLIT)
    y = sample(_erf_over_x, x)
    fit = fit_polynomial(x * x, y - 1, 6, weight=1 / y)
    out.comment(f"erf(x) = x + x P(x^2) below the split. Relative error {fit.error:.1e}.")
    out.constant("kErfSplit", _ERF_SPLIT)
    out.array("kErfNear", fit.coefficients)

    x = grid(_ERF_SPLIT, _ERF_FAR_CLAMP)
    tail = sample(mp.erfc, x)
    fit = fit_polynomial(
        x,
        sample(lambda v: -mp.log(mp.erfc(v)) / v - 1, x),
        6,
        weight=x * tail,
        final_error=lambda p: exp(-x - x * p) - tail,
    )
    out.comment(f"erf(x) = 1 - exp(-x - x P(x)) from there to the clamp. Error {fit.error:.1e}.")
    out.constant("kErfFarClamp", _ERF_FAR_CLAMP)
    out.array("kErfFar", fit.coefficients)

    x = grid(0, _TANH_SPLIT)
    y = sample(lambda v: (mp.tanh(v) - v) / v**3, x)
    fit = fit_polynomial(x * x, y, 3, weight=x * x * x / sample(mp.tanh, x))
    out.comment(f"tanh(x) = x + x^3 P(x^2) below the split. Relative error {fit.error:.1e}.")
    out.constant("kTanhSplit", _TANH_SPLIT)
    out.array("kTanhNear", fit.coefficients)


def header() -> Header:
    """ascsim/src/library/coefficients.h"""
    out = Header(
        "ascsim/src/library/coefficients.h",
        "ascsim::library",
        "Minimax fits for the library calls. Coefficients run from the lowest power up.",
    )
    _add_rationals(out)
    _add_pieces(out)
    return out
