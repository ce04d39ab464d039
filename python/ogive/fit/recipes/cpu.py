"""The coefficients of the CPU back end; src/cpu/*-inl.h shows how each set is used.

Most are a ladder: a polynomial that is then squared a few times. Squaring alone suits a
Gaussian tail, and an offset added after each squaring is free on a machine with FMA. Those
offsets save one or two instructions at equal error. The fits have many local minima, so each
starts from offsets that are near a good one.
"""

from collections.abc import Callable, Sequence
from typing import Any

import mpmath as mp
import numpy as np

from ..curves import fit_polynomial, fit_rational
from ..header import Header
from ..minimax import ErrorModel, minimize, round_parameters, solve_linear, worst_error
from ..portable import Array, grid, inverse, power, product, sample

_POINTS = 240
Curve = Callable[[Any], Any]


def _normal_tail(a: Any) -> Any:
    return mp.ncdf(-a)


def _tanh_constants() -> tuple[Any, Any]:
    """c1 and c3 such that (1 + tanh(..)) / 2 is the logistic function of c1 x + c3 x^3."""
    linear = mp.sqrt(8 / mp.pi)
    return linear, linear * mp.mpf("0.044715")


def _tanh_tail(a: Any) -> Any:
    linear, cubic = _tanh_constants()
    return 1 / (1 + mp.exp(a * (linear + cubic * a * a)))


def _settle(model: ErrorModel, start: Array, free: list[int]) -> Array:
    """Damped, reweighted least squares. It follows curved valleys in which `minimize` stalls."""
    parameters, emphasis, damping = start, np.ones_like(model(start)[0]), 1e-9
    for step in range(400):
        errors, slopes = model(parameters)
        if step >= 100 and step % 20 == 0:
            emphasis = emphasis * (np.abs(errors) / np.abs(errors).max() + 0.01)
        rows = slopes[free] / np.sqrt((slopes[free] * slopes[free]).sum(axis=1))[:, None]
        lengths = (slopes[free] * rows).sum(axis=1)
        normal = (rows[:, None, :] * (rows * emphasis)[None, :, :]).sum(axis=2)
        solver = inverse(normal + damping * np.diag(np.diag(normal)))
        trial, residual = parameters.copy(), errors
        for _ in range(3):  # Further steps with the same slopes bend back into the valley.
            trial[free] -= product(solver, (rows * emphasis * residual).sum(axis=1)) / lengths
            with np.errstate(all="ignore"):
                residual = np.nan_to_num(np.clip(model(trial)[0], -1e3, 1e3), nan=1e3)
        if (emphasis * residual * residual).sum() < (emphasis * errors * errors).sum():
            parameters, damping = trial, max(damping / 3, 1e-15)
        else:
            damping = min(damping * 4, 1e3)
    return parameters


def _ladder(
    h: Header,
    name: str,
    points: tuple[Array, Array, Array],
    degree: int,
    offsets: Sequence[float | None],
    *,
    rising: bool = False,
    at_zero: float | None = None,
) -> None:
    """Fits v = P(x), then v = v * v + offset for each offset, to the points (x, y, weight).

    A `rising` ladder steps by v = v * (2 + offset - v) instead. An offset of None stays 0.
    """
    x, y, weight = points
    powers = np.array([power(x, k) for k in range(degree + 1)])

    def model(parameters: Array) -> tuple[Array, Array]:
        v = product(powers, parameters[: degree + 1])
        slopes = np.vstack([powers, np.zeros((len(offsets), len(x)))])
        for index in range(degree + 1, len(parameters)):
            c = parameters[index]
            slopes = slopes * (c - 2 * v if rising else 2 * v)
            slopes[index] = v if rising else 1
            v = v * (c - v) if rising else v * v + c
        return (v - y) * weight, slopes * weight

    steps = [(offset or 0.0) + (2 if rising else 0) for offset in offsets]
    inner, gain = y, weight
    for c in reversed(steps):
        root = np.sqrt(np.maximum(c * c / 4 - inner if rising else inner - c, 1e-12))
        inner, gain = c / 2 - root if rising else root, gain * root
    first = 0 if at_zero is None else 1
    guess = solve_linear(powers[first:] * gain, (inner - (at_zero or 0.0)) * gain)
    start = np.array([*([] if at_zero is None else [at_zero]), *guess, *steps])
    free = [*range(first, degree + 1)]
    free += [degree + 1 + k for k, offset in enumerate(offsets) if offset is not None]
    best = minimize(model, _settle(model, start, free), free)
    best = round_parameters(model, best, free, np.float32)
    h.comment(f"Weighted error of the fit: {worst_error(model, best):.1e}.")
    h.array(f"{name}Polynomial", best[first if rising else 0 : degree + 1].tolist())
    if fitted_steps := [best[k] for k in free if k > degree]:
        h.array(f"{name}Steps", fitted_steps)


def _gelu(
    h: Header, name: str, tail: Curve, end: float, degree: int, offsets: Sequence[float | None]
) -> None:
    a = grid(0, end, _POINTS)
    y = sample(tail, a)
    # The floor keeps relative accuracy near zero; the factor leaves room where rounding is worst.
    weight = np.maximum(a, 0.1) * (1 + 2 * a * y * (end > 4.5))
    _ladder(h, name, (a, y, weight), degree, offsets)
    h.constant(f"{name}End", end)


def _gelu_slope(
    h: Header, name: str, tail: Curve, end: float, degree: int, offsets: Sequence[float | None]
) -> None:
    def slope(a: Any) -> Any:
        return mp.diff(lambda t: t * tail(t), a)

    with mp.workprec(100):
        root = mp.findroot(slope, 0.75)
    a = grid(0, end, _POINTS)
    y = sample(lambda t: slope(t) / (root - t), a)
    _ladder(h, name, (a, y, np.abs(float(root) - a)), degree, offsets)
    h.constant(f"{name}End", end)
    h.constant(f"{name}Root", float(root))


def _to_limit(a: Array, y: Array, end: float, limit: float, pull: float) -> tuple[Array, ...]:
    """Adds a point that draws the curve to its limit at the clamp, so that it rounds to it."""
    return np.append(a, end), np.append(y, limit), np.append(np.ones_like(a), pull)


def _erf(h: Header) -> None:
    a = grid(0, 3.4, _POINTS)
    a, y, weight = _to_limit(a, sample(mp.erfc, a), 3.4, 0.0, 5e3)
    _ladder(h, "kErfFast", (a, y, weight), 5, [None, None], at_zero=1.0)
    h.constant("kErfFastEnd", 3.4)

    a = grid(0, 4, _POINTS)
    a, y, weight = _to_limit(a, sample(mp.erf, a), 4.0, 1.0, 3.0)
    weight = weight / np.maximum(y, 0.2)
    _ladder(h, "kErfStandard", (a, y, weight), 7, [0.0, 0.0, None], rising=True, at_zero=0.0)
    h.constant("kErfStandardEnd", 4.0)

    split = 1.0
    a = grid(split, 4, _POINTS)
    a, y, weight = _to_limit(a, sample(mp.erfc, a), 4.0, 0.0, 1.5)
    _ladder(h, "kErfFar", (a, y, weight), 7, [0.0, None])
    h.constant("kErfFarStart", split)
    h.constant("kErfFarEnd", 4.0)
    a = grid(0, split, _POINTS)
    ratio = sample(mp.erf, a) / a
    near = fit_polynomial(a * a, ratio - 1, 6, weight=1 / ratio)
    h.comment(f"erf(a) / a - 1 in powers of a^2. Relative error of the fit: {near.error:.1e}.")
    h.array("kErfNear", near.coefficients)

    a = grid(0, 3.3, _POINTS)
    y = sample(lambda t: 2 / mp.sqrt(mp.pi) * mp.exp(-t * t), a)
    _ladder(h, "kErfSlopeFast", (a * a, y, np.ones_like(a)), 3, [0.0, 0.0, None])
    h.constant("kErfSlopeFastEnd", 3.3)


def _split(h: Header, name: str, value: Any, bits: int) -> None:
    """A constant as a part with only `bits` bits after the point, and the rest."""
    high = mp.nint(mp.ldexp(value, bits)) / (1 << bits)
    h.constant(f"{name}High", float(high))
    h.constant(f"{name}Low", float(value - high))


def _precise(h: Header) -> None:
    r = grid(-0.3468, 0.3468, _POINTS)
    rest = sample(lambda t: (mp.exp(t) - 1 - t) / (t * t), r)
    fit = fit_polynomial(r, rest, 4, weight=r * r / sample(mp.exp, r))
    h.comment(f"(exp(r) - 1 - r) / r^2. Relative error of the fit: {fit.error:.1e}.")
    h.array("kExpRest", fit.coefficients)

    end, asymptote = 14.5, float(np.float32(np.sqrt(2 * np.pi)))
    a = grid(0, end, _POINTS)
    hazard = sample(lambda t: mp.exp(-t * t / 2) / _normal_tail(t), a)
    fit = fit_rational(a, (asymptote * a + 2 - hazard) / a, (3, 4), weight=a / hazard)
    h.comment(
        "exp(-a^2 / 2) / Phi(-a) = 2 + a * (kHazardAsymptote - kHazardAbove(a) / kHazardBelow(a))."
        f" Relative error of the fit: {fit.error:.1e}."
    )
    h.constant("kHazardAsymptote", asymptote)
    h.array("kHazardAbove", fit.numerator)
    h.array("kHazardBelow", fit.denominator)

    h.comment("Constants in two parts. The high parts are short, so that their use is exact.")
    with mp.workprec(100):
        _split(h, "kLn2", mp.ln2, 16)
        linear, cubic = _tanh_constants()
        _split(h, "kTanhLinear", linear, 19)
        _split(h, "kTanhCubic", cubic, 27)


def header() -> Header:
    h = Header(
        "src/formulas/cpu_coefficients.h",
        "ogive::cpu",
        "The CPU back end's fits, lowest power first. src/cpu/erf-inl.h and src/cpu/gelu-inl.h"
        " give each one's formula and measured error.",
    )
    _erf(h)
    _gelu(h, "kGeluFast", _normal_tail, 4.1, 3, [0.035, -0.0012])
    _gelu(h, "kGeluStandard", _normal_tail, 5.3, 5, [0.0125, -0.05, -0.0002, 0.0])
    _gelu(h, "kTanhFast", _tanh_tail, 4.05, 3, [0.035, -0.0012])
    _gelu(h, "kTanhStandard", _tanh_tail, 5.0, 8, [0.011, 0.0, 0.0])
    _gelu_slope(h, "kGeluSlopeFast", _normal_tail, 4.6, 5, [0.004, 0.0])
    _gelu_slope(h, "kGeluSlopeStandard", _normal_tail, 5.9, 7, [0.0, 0.0, 0.0])
    _gelu_slope(h, "kTanhSlopeFast", _tanh_tail, 4.5, 5, [0.004, 0.0])
    _gelu_slope(h, "kTanhSlopeStandard", _tanh_tail, 5.4, 9, [0.0, 0.0, 0.0])
    _precise(h)
    return h
