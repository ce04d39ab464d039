"""The fits behind ascsim's library calls. Erf, Erfc and Tanh have the vendor's forms."""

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
_SINE_LIMIT = 1.59  # Past pi/2, since the nearest multiple of pi is found in float32.
_PI_PART_BITS = 8  # Leaves 16 for a multiple of 1/2 below 65504/pi.
_LOG_GAMMA_SPLIT = 3.0
_DIGAMMA_SHIFT = 3.0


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


def _add_trigonometry(out: Header) -> None:
    parts = []
    with mp.workprec(200):
        rest = +mp.pi
        for bits in (_PI_PART_BITS,) * 4 + (24,):
            with mp.workprec(bits):
                part = +rest
            parts.append(float(part))
            rest -= part
    out.comment(f"pi as a sum. Each part but the last has {_PI_PART_BITS} significant bits.")
    out.array("kPiParts", parts)

    x = grid(0, _SINE_LIMIT)
    y = sample(mp.sinc, x)
    fit = fit_polynomial(x * x, y, 4, weight=1 / y, fixed={0: 1.0})
    out.comment(f"sin(x) = x P(x^2) up to {_SINE_LIMIT}. Relative error {fit.error:.1e}.")
    out.array("kSine", fit.coefficients)

    for name, function, limit, degree, array in (
        ("asin", mp.asin, 0.5, 4, "kArcsine"),
        ("atan", mp.atan, 1.0, 7, "kArctangent"),
    ):
        x = grid(0, limit)
        y = sample(lambda v, f=function: (f(v) - v) / v**3, x)  # type: ignore[misc]
        fit = fit_polynomial(x * x, y, degree, weight=x * x * x / sample(function, x))
        out.comment(f"{name}(x) = x + x^3 P(x^2) up to {limit}. Relative error {fit.error:.1e}.")
        out.array(array, fit.coefficients)


def _stirling_rest(v: Any) -> Any:
    return (mp.loggamma(1 / v) + (1 / v - 0.5) * mp.log(v) + 1 / v - mp.log(2 * mp.pi) / 2) / v


def _add_gammas(out: Header) -> None:
    t = grid(-1, _LOG_GAMMA_SPLIT - 2)
    y = sample(lambda v: mp.loggamma(v + 2) / (v * (v + 1)), t)
    fit = fit_polynomial(t, y, 11, weight=1 / y)
    out.comment(
        f"lgamma(x) = (x - 1) (x - 2) P(x - 2) from 1 to the split. Relative error {fit.error:.1e}."
    )
    out.constant("kLogGammaSplit", _LOG_GAMMA_SPLIT)
    out.array("kLogGammaNear", fit.coefficients)

    u = grid(0, 1 / _LOG_GAMMA_SPLIT)
    fit = fit_polynomial(u * u, sample(_stirling_rest, u), 2, weight=u)
    out.comment(
        "lgamma(x) = (x - 1/2) ln(x) - x + ln(2 pi)/2 + P(1/x^2)/x above it. "
        f"Error {fit.error:.1e}."
    )
    out.array("kStirling", fit.coefficients)

    u = grid(0, 1 / _DIGAMMA_SHIFT)
    y = sample(lambda v: -(mp.digamma(1 / v) + mp.log(v) + v / 2) / v**2, u)
    fit = fit_polynomial(u * u, y, 2, weight=u * u)
    out.comment(
        f"digamma(x) = ln(x) - 1/(2x) - P(1/x^2)/x^2 above the shift. Error {fit.error:.1e}."
    )
    out.constant("kDigammaShift", _DIGAMMA_SHIFT)
    out.array("kDigammaFar", fit.coefficients)


def header() -> Header:
    """ascsim/src/library/coefficients.h"""
    out = Header(
        "ascsim/src/library/coefficients.h",
        "ascsim::library",
        "Minimax fits for the library calls. Coefficients run from the lowest power up.",
    )
    _add_rationals(out)
    _add_pieces(out)
    _add_trigonometry(out)
    _add_gammas(out)
    return out
