"""The CPU back end's float64 coefficients. They have the names of their float32 counterparts."""

from typing import Any

import mpmath as mp

from ..curves import Fit
from ..extended import Function, fit_extended
from ..header import Header


def _write(h: Header, name: str, about: str, fit: Fit) -> None:
    h.comment(f"{about} Relative error of the fit: {fit.error:.1e}.")
    if len(fit.denominator) == 1:
        h.array(name, fit.numerator, "double")
    else:
        h.array(f"{name}Above", fit.numerator, "double")
        h.array(f"{name}Below", fit.denominator, "double")


def _split(h: Header, name: str, value: Any, bits: int) -> None:
    high = mp.nint(mp.ldexp(value, bits)) / (1 << bits)
    h.constant(f"{name}High", float(high), "double")
    h.constant(f"{name}Low", float(value - high), "double")


def _hazard(h: Header, name: str, about: str, hazard: Function, slope: Any, end: float) -> None:
    asymptote, start = float(slope), hazard(mp.mpf(0))
    fit = fit_extended(
        lambda a: asymptote - (hazard(a) - start) / a,
        0,
        end,
        (8, 9),
        weight=lambda a: a / hazard(a),
        rounds=16,
    )
    _write(h, name, f"{about} = {float(start):.0f} + a * (asymptote - above(a) / below(a)).", fit)
    h.constant(f"{name}Asymptote", asymptote, "double")


def _erfc_hazard(a: Any) -> Any:
    return mp.exp(-a * a) / mp.erfc(a)


def _erf(h: Header) -> None:
    near = fit_extended(lambda s: mp.erf(mp.sqrt(s)) / mp.sqrt(s) - 1, 0, 1, (11, 0))
    _write(h, "kErfNear", "erf(a) / a - 1 in powers of a^2.", near)
    far = fit_extended(
        lambda a: 1 / _erfc_hazard(a), 1, 6, (5, 6), weight=lambda a: mp.exp(-a * a), rounds=24
    )
    _write(h, "kErfFar", "erfc(a) * exp(a^2), as a part of erf(a).", far)
    h.constant("kErfFarStart", 1, "double")
    h.constant("kErfFarEnd", 6, "double")


def header() -> Header:
    h = Header(
        "src/formulas/cpu_float64_coefficients.h",
        "ogive::cpu::float64",
        "The CPU back end's float64 fits. Polynomials start at the lowest power.",
    )
    with mp.workprec(200):
        rest = fit_extended(
            lambda r: (mp.exp(r) - 1 - r) / (r * r),
            -0.3466,
            0.3466,
            (9, 0),
            weight=lambda r: r * r / mp.exp(r),
        )
        _write(h, "kExpRest", "(exp(r) - 1 - r) / r^2.", rest)
        _erf(h)
        _hazard(
            h,
            "kHazard",
            "exp(-a^2 / 2) / Phi(-a)",
            lambda a: 2 * _erfc_hazard(a / mp.sqrt(2)),
            mp.sqrt(2 * mp.pi),
            38.7,
        )
        _hazard(h, "kErfcHazard", "exp(-a^2) / erfc(a)", _erfc_hazard, mp.sqrt(mp.pi), 27.4)

        h.comment("Constants in two parts. The high parts are short, so that their use is exact.")
        _split(h, "kLn2", +mp.ln2, 40)
        _split(h, "kTanhLinear", mp.sqrt(8 / mp.pi), 46)
        _split(h, "kTanhCubic", mp.sqrt(8 / mp.pi) * mp.mpf("0.044715"), 56)
        _split(h, "kQuickScale", mp.mpf("1.702"), 52)
    return h
