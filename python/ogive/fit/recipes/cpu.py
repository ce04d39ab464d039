"""The coefficients of the CPU back end; src/cpu/curves/ shows how each set is used.

Most are a ladder: a value v that starts as a constant and takes one multiply-add per step.

    a: v = v * a + c        v: v = v * v + c        r: v = v * (c - v)

Squarings suit a Gaussian tail, and an `a` step between two of them often saves two more. Such
fits have many local minima. Each order of steps below is the shortest that kept its bound when
all orders were fitted from random starts, and its start lies near the best minimum of that search.
"""

from collections.abc import Callable, Sequence
from typing import Any

import mpmath as mp
import numpy as np

from ..curves import fit_polynomial, fit_rational
from ..header import Header
from ..minimax import ErrorModel, minimize, round_parameters, worst_error
from ..portable import Array, grid, inverse, product, sample

_POINTS = 240
Curve = Callable[[Any], Any]
Target = tuple[Array, Array, Array]  # Points, the values there, and the error that each allows.


def normal_tail(a: Any) -> Any:
    return mp.ncdf(-a)


def _tanh_constants() -> tuple[Any, Any]:
    """c1 and c3 such that (1 + tanh(..)) / 2 is the logistic function of c1 x + c3 x^3."""
    linear = mp.sqrt(8 / mp.pi)
    return linear, linear * mp.mpf("0.044715")


def tanh_tail(a: Any) -> Any:
    linear, cubic = _tanh_constants()
    return 1 / (1 + mp.exp(a * (linear + cubic * a * a)))


def _settle(model: ErrorModel, start: Array, free: list[int]) -> Array:
    """Damped, reweighted least squares. It follows curved valleys in which `minimize` stalls."""
    parameters, emphasis, damping = start, np.ones_like(model(start)[0]), 1e-9
    for step in range(60):
        errors, slopes = model(parameters)
        if step >= 20 and step % 5 == 0:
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


def _climb(steps: str, constants: Array, a: Array) -> tuple[Array, Array, Array]:
    """A ladder's value, its derivative by each constant, and its worst float32 rounding error."""
    v, noise = np.full_like(a, constants[0]), np.zeros_like(a)
    slopes = np.zeros((len(constants), len(a)))
    slopes[0] = 1
    for index, (step, c) in enumerate(zip(steps, constants[1:], strict=True), 1):
        gain = {"a": a, "v": 2 * v, "r": c - 2 * v}[step]
        slopes *= gain
        slopes[index] = v if step == "r" else 1
        v = v * (c - v) if step == "r" else v * (a if step == "a" else v) + c
        noise = noise * np.abs(gain) + np.ldexp(1.0, np.frexp(v)[1] - 25)
    return v, slopes, noise


def _in_float32(steps: str, constants: Array, a: Array) -> Array:
    """A ladder of `a` and `v` steps, as fused multiply-adds give it."""
    v = np.full_like(a, constants[0])
    for step, c in zip(steps, constants[1:], strict=True):
        v = (v * (a if step == "a" else v) + c).astype(np.float32).astype(np.float64)
    return v


def _exact_root(steps: str, constants: Array, near: float) -> float:
    """Moves the last constant so that the ladder is exactly 0 at a float32 close to `near`."""
    candidates = np.float32(near).view(np.int32) + np.arange(-30000, 30000, dtype=np.int32)
    a = candidates.view(np.float32).astype(np.float64)
    v = _in_float32(steps[:-1], constants[:-1], a)
    # The last step is v * v + c, fused, so the square must itself be a float32.
    is_exact = (v * v).astype(np.float32) == v * v
    best = int(np.argmin(np.where(is_exact, np.abs(v * v + constants[-1]), np.inf)))
    constants[-1] = -v[best] * v[best]
    return float(a[best])


def _make_half_at_zero(model: ErrorModel, steps: str, start: Array) -> Array:
    """Sets the last two constants so that, in float32, the ladder is exactly 1/2 at 0.

    Otherwise a result at the smallest normal number could fall short of it, and be flushed.
    """
    constants, others = start.copy(), list(range(len(start) - 1))
    last_but_one = float(np.float32(np.sqrt(0.5 - constants[-1])))
    exact = 0.5 - last_but_one * last_but_one
    constants[-1] = np.float32(np.clip(constants[-1], exact - 1e-8, exact + 2.5e-8))
    constants = minimize(model, _settle(model, constants, others), others)
    constants = round_parameters(model, constants, others, np.float32)
    v = _in_float32(steps[:-2], constants[:-2], np.zeros(1))[0]
    aim = np.clip(v * v + constants[-2], last_but_one - 2.5e-8, last_but_one + 2.5e-8)
    constants[-2] = np.float32(aim - v * v)
    return constants


def _ladder(
    h: Header,
    name: str,
    target: Target,
    steps: str,
    start: Sequence[float],
    *,
    pinned: Sequence[int] = (),
    writes_last_step: bool = True,
    is_half_at_zero: bool = False,
    root_near: float | None = None,
) -> None:
    """Fits a ladder's constants, but for those whose index is `pinned`."""
    a, y, tolerance = _to_limit(target, 0.0, 0.5, 2e-7) if is_half_at_zero else target
    constants = np.array(start, dtype=np.float64)
    free = [k for k in range(len(start)) if k not in pinned]
    # The fit gets what rounding leaves of the tolerance.
    room = np.maximum(tolerance - _climb(steps, constants, a)[2], tolerance / 8)

    def model(parameters: Array) -> tuple[Array, Array]:
        v, slopes, _ = _climb(steps, parameters, a)
        return (v - y) / room, slopes / room

    constants = minimize(model, _settle(model, constants, free), free)
    constants = round_parameters(model, constants, free, np.float32)
    if is_half_at_zero:
        constants = _make_half_at_zero(model, steps, constants)
    root = None if root_near is None else _exact_root(steps, constants, root_near)
    h.comment(f"The fit takes {worst_error(model, constants):.0%} of what rounding leaves to it.")
    written = len(steps) - (not writes_last_step)
    h.string(f"{name}Steps", steps[:written])
    h.array(name, constants[: written + 1].tolist())
    if root is not None:
        h.constant(f"{name}End", root)


def _to_limit(target: Target, end: float, limit: float, tolerance: float) -> Target:
    """Adds a point that draws the curve to its limit at the clamp, so that it rounds to it."""
    return np.append(target[0], end), np.append(target[1], limit), np.append(target[2], tolerance)


def _ramp_target(tail: Curve, bound: float, end: float) -> Target:
    a = grid(0, end, _POINTS)
    # The result's own rounding takes its share, and near zero the bound is relative.
    tolerance = (bound - np.where(a < 1.2, 3e-8, 8e-9)) / np.maximum(a, 0.15)
    return a, sample(tail, a), tolerance


def _ramp(h: Header, name: str, tail: Curve, bound: float, end: float, *ladder: Any) -> None:
    _ladder(h, name, _ramp_target(tail, bound, end), *ladder, is_half_at_zero=bound < 1e-4)
    h.constant(f"{name}End", end)


def _gelu_slope(h: Header, name: str, tail: Curve, bound: float, end: float, *ladder: Any) -> None:
    def slope(a: Any) -> Any:
        return mp.diff(lambda t: t * tail(t), a)

    with mp.workprec(100):
        root = mp.findroot(slope, 0.75)
    a = grid(0, end, _POINTS)
    y = sample(lambda t: slope(t) / (root - t), a)
    target = (a, y, (bound - 1.5e-7) / np.abs(float(root) - a))
    _ladder(h, name, _to_limit(target, end, 0.0, 2e-9), *ladder)
    h.constant(f"{name}End", end)
    h.constant(f"{name}Root", float(root))


def _erf(h: Header) -> None:
    start: tuple[float, ...]
    a = grid(0, 3.4, _POINTS)
    target = _to_limit((a, sample(mp.erfc, a), np.full_like(a, 1e-4)), 3.4, 0.0, 2e-8)
    start = (-0.00371, 0.0167, 0.0208, -0.122, -0.282, 1, 0, 0)
    _ladder(h, "kErfFast", target, "aaaaavv", start, pinned=(5, 6, 7), writes_last_step=False)
    h.constant("kErfFastEnd", 3.4)

    a = grid(0, 4, _POINTS)
    y = sample(mp.erf, a)
    target = _to_limit((a, y, 5e-7 * np.minimum(4 * y, 1)), 4.0, 1.0, 6e-8)
    start = (0.000871, -0.00461, -0.02, 0.105, 0.283, 0.0439, 0, 2.274, 2.0017, 2)
    _ladder(h, "kErfStandard", target, "aaaavarrr", start, pinned=(6, 9), writes_last_step=False)
    h.constant("kErfStandardEnd", 4.0)

    split = 1.0
    a = grid(split, 4, _POINTS)
    target = _to_limit((a, sample(mp.erfc, a), np.full_like(a, 9e-8)), 4.0, 0.0, 3e-8)
    start = (-0.000167, 0.003046, -0.02106, 0.06234, -0.04323, -0.07151, -0.3039, 1.0043, 7e-6, 0)
    _ladder(h, "kErfFar", target, "aaaaaaavv", start, pinned=(9,), writes_last_step=False)
    h.constant("kErfFarStart", split)
    h.constant("kErfFarEnd", 4.0)
    a = grid(0, split, _POINTS)
    ratio = sample(mp.erf, a) / a
    near = fit_polynomial(a * a, ratio - 1, 6, weight=1 / ratio)
    h.comment(f"erf(a) / a - 1 in powers of a^2. Relative error of the fit: {near.error:.1e}.")
    h.array("kErfNear", near.coefficients)

    a = grid(0, 3.3, _POINTS)
    y = sample(lambda t: 2 / mp.sqrt(mp.pi) * mp.exp(-t * t), a)
    start = (-0.000302, 0.00756, -0.131, 0.988, 0.0521, 0.00332, 0)
    target = (a * a, y, np.full_like(a, 1e-4))
    _ladder(h, "kErfSlopeFast", target, "aaavvv", start, pinned=(6,), writes_last_step=False)
    h.constant("kErfSlopeFastEnd", 3.3)


def _gelus(h: Header) -> None:
    start: tuple[float, ...] = (0.0133, -0.0606, -0.169, 0.821, 0.0342, -0.00118)
    _ramp(h, "kGeluFast", normal_tail, 1e-4, 4.15, "aaavv", start)
    _ramp(h, "kTanhFast", tanh_tail, 1e-4, 4.05, "aaavv", start)
    start = (-0.0116, -0.0623, 0.426, 0.133, -0.194, 0.884, 0.0621, -0.00327, -6e-7)
    _ramp(h, "kGeluStandard", normal_tail, 5e-7, 5.35, "aavvavvv", start)
    target = _to_limit(_ramp_target(normal_tail, 5e-7, 5.4), 5.4, 0.0, 1e-8)
    _ladder(h, "kGeluRooted", target, "aavvavvv", start, is_half_at_zero=True, root_near=5.4)
    start = (-0.000296, 0.00502, -0.0381, 0.166, 0.108, 0.0561, -0.0545, -0.167, 0.843, -0.0043, 0)
    _ramp(h, "kTanhStandard", tanh_tail, 5e-7, 5.05, "aaaavvaavv", start)

    start = (0.00149, -0.00133, -0.0526, -0.0347, 0.823, 0.26, -0.0624, -8e-5)
    _gelu_slope(h, "kGeluSlopeFast", normal_tail, 1e-4, 4.7, "aaaavvv", start)
    start = (-0.0294, -0.0184, 0.906, 0.0466, 0.168, -0.0301, -3e-7)
    _gelu_slope(h, "kTanhSlopeFast", tanh_tail, 1e-4, 4.6, "aavvvv", start)
    start = (0.00157, -0.0111, -0.0666, 0.31, -0.125, 1.047, -0.193, 4e-5, 0)
    _gelu_slope(h, "kGeluSlopeStandard", normal_tail, 1e-6, 5.8, "aaavavvv", start)
    start = (-0.00687, -0.0422, 0.784, -0.0175, -0.286, -0.095, 0.475, -0.286, 0.908, -0.0086, 0)
    _gelu_slope(h, "kTanhSlopeStandard", tanh_tail, 1e-6, 5.4, "aavvvavavv", start)


def _split(h: Header, name: str, value: Any, bits: int) -> None:
    """A constant as a part with only `bits` bits after the point, and the rest."""
    high = mp.nint(mp.ldexp(value, bits)) / (1 << bits)
    h.constant(f"{name}High", float(high))
    h.constant(f"{name}Low", float(value - high))


def _logistic(h: Header) -> None:
    f = grid(0, 0.5, _POINTS)
    y = sample(lambda t: mp.tanh(t * mp.ln2 / 2) / t, f)
    fit = fit_rational(f * f, y, (0, 1), weight=2 * f, fixed_denominator={1: 1.0})
    h.comment(
        "2^f = (even + f^2 + odd * f) / (even + f^2 - odd * f) for abs(f) <= 1/2."
        f" Relative error of the fit: {fit.error:.1e}."
    )
    h.constant("kExp2Even", fit.denominator[0])
    h.constant("kExp2Odd", fit.numerator[0])


def _hazard(h: Header, name: str, about: str, hazard: Curve, slope: float, end: float) -> None:
    asymptote, start = float(np.float32(slope)), round(float(hazard(mp.mpf(0))))
    a = grid(0, end, _POINTS)
    y = sample(hazard, a)
    fit = fit_rational(a, (asymptote * a + start - y) / a, (3, 4), weight=a / y)
    h.comment(
        f"{about} = {start} + a * (asymptote - above(a) / below(a))."
        f" Relative error of the fit: {fit.error:.1e}."
    )
    h.constant(f"{name}Asymptote", asymptote)
    h.array(f"{name}Above", fit.numerator)
    h.array(f"{name}Below", fit.denominator)


def _precise(h: Header) -> None:
    r = grid(-0.3468, 0.3468, _POINTS)
    rest = sample(lambda t: (mp.exp(t) - 1 - t) / (t * t), r)
    fit = fit_polynomial(r, rest, 4, weight=r * r / sample(mp.exp, r))
    h.comment(f"(exp(r) - 1 - r) / r^2. Relative error of the fit: {fit.error:.1e}.")
    h.array("kExpRest", fit.coefficients)

    def normal(a: Any) -> Any:
        return mp.exp(-a * a / 2) / normal_tail(a)

    def complementary(a: Any) -> Any:
        return mp.exp(-a * a) / mp.erfc(a)

    _hazard(h, "kHazard", "exp(-a^2 / 2) / Phi(-a)", normal, np.sqrt(2 * np.pi), 14.5)
    _hazard(h, "kErfcHazard", "exp(-a^2) / erfc(a)", complementary, np.sqrt(np.pi), 10.25)

    h.comment("Constants in two parts. The high parts are short, so that their use is exact.")
    with mp.workprec(100):
        _split(h, "kLn2", mp.ln2, 16)
        linear, cubic = _tanh_constants()
        _split(h, "kTanhLinear", linear, 19)
        _split(h, "kTanhCubic", cubic, 27)
        _split(h, "kQuickScale", mp.mpf("1.702"), 23)


def header() -> Header:
    h = Header(
        "src/formulas/cpu_coefficients.h",
        "ogive::cpu",
        "The CPU back end's fits. A ladder's constants are in the order of its steps, and a"
        " polynomial's start at the lowest power. src/cpu/curves/ has the formulas.",
    )
    _erf(h)
    _gelus(h)
    _logistic(h)
    _precise(h)
    return h
