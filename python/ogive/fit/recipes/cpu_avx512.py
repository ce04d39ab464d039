"""Piecewise polynomials for AVX-512, where one permute picks a coefficient from two registers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import mpmath as mp
import numpy as np

from ..curves import Fit, fit_polynomial
from ..extended import Function, fit_extended
from ..header import Header
from ..portable import grid, sample
from .cpu import normal_tail, tanh_tail


def _piece(f: Function, low: float, high: float, centre: Any, degree: int) -> Fit:
    """f in powers of a - centre, and exact at the centre."""
    at_centre = f(mp.mpf(centre))
    rest = fit_extended(
        lambda t: (f(centre + t) - at_centre) / t,
        float(low - centre),
        float(high - centre),
        (degree - 1, 0),
        weight=lambda t: t,
    )
    return Fit((float(at_centre), *rest.numerator), (1.0,), rest.error)


def _write(h: Header, name: str, about: str, pieces: Sequence[Fit], ctype: str = "float") -> None:
    h.comment(
        f"{about} The {len(pieces)} pieces' constant terms come first, then their linear terms, and"
        f" so on. Error of the fit: {max(piece.error for piece in pieces):.1e}."
    )
    by_power = zip(*(piece.coefficients for piece in pieces), strict=True)
    h.array(name, [coefficient for power in by_power for coefficient in power], ctype)


def _precise_gelu(h: Header) -> None:
    # The Gaussian is taken as 2^(-a^2 / period). The period is 2 ln 2 cut short, so that its
    # multiples are exact, and the pieces make up the difference.
    period = float(mp.nint(mp.ldexp(2 * mp.ln2, 14))) / 2**14
    r = grid(-0.5002 * period, 0.5002 * period, 240)
    y = sample(lambda t: mp.power(2, -t / period), r)
    power = fit_polynomial(r, (y - 1) / r, 5, weight=r / y)
    h.comment(f"(2^(-r / period) - 1) / r. Relative error of the fit: {power.error:.1e}.")
    h.array("kGeluPower", power.coefficients)
    h.constant("kGeluPeriod", period)

    def scaled_tail(a: Any) -> Any:
        return a * normal_tail(a) * mp.power(2, 32 + a * a / period)

    pieces = []
    for low, high in pairwise(2 ** (k // 8) * (1 + k % 8 / 8) - 1 for k in range(33)):
        a = grid(low, high, 40)
        y = sample(scaled_tail, a)
        # Far from 0 the terms cancel, and the highest adds more rounding error than it removes.
        fixed = {0: 0.0} if low == 0 else {5: 0.0} if low >= 1 else None
        pieces.append(fit_polynomial(a, y, 5, weight=1 / y, fixed=fixed))
    about = "a * Phi(-a) * 2^(32 + a^2 / period), in 8 pieces to each binade of a + 1."
    _write(h, "kGeluPieces", about, pieces)


def _float64_erf(h: Header) -> None:
    width = 0.4  # So that two pieces meet at 1.
    pieces = [
        _piece(
            (lambda a: mp.erf(a) - a) if k < 1 / width else (lambda a: -mp.erfc(a)),
            max(k - 0.5, 0) * width,
            (k + 0.5) * width,
            k * mp.mpf(width),
            12,
        )
        for k in range(16)
    ]
    about = "erf(a) - min(a, 1) in powers of a - k * width, for piece k."
    _write(h, "kErfPieces", about, pieces, "double")
    h.constant("kErfPieceWidth", width, "double")


def _float16_ramp(h: Header, name: str, tail: Function, per_unit: float) -> None:
    pieces = []
    for k in range(31):
        a = grid(max(k - 0.5, 0) / per_unit, (k + 0.5) / per_unit, 24)
        through_zero = {0: 0.0} if k == 0 else None
        pieces.append(
            fit_polynomial(a, a * sample(tail, a), 1, fixed=through_zero, dtype=np.float16)
        )
    last = mp.mpf(30.5) / per_unit
    pieces.append(Fit((0.0, 0.0), (1.0,), float(last * tail(last))))
    _write(h, name, "a * Q(a) in float16, as lines in a. The last piece is zero.", pieces)


def header() -> Header:
    h = Header(
        "src/formulas/cpu_avx512_coefficients.h",
        "ogive::cpu::avx512",
        "The CPU back end's piecewise fits for AVX-512.",
    )
    with mp.workprec(200):
        _precise_gelu(h)
        _float64_erf(h)
        per_unit = 8.5
        _float16_ramp(h, "kGeluLines", normal_tail, per_unit)
        _float16_ramp(h, "kGeluTanhLines", tanh_tail, per_unit)
    h.comment("Line k serves where a times this rounds to k.")
    h.constant("kLinesPerUnit", per_unit)
    return h
