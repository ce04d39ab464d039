"""The fits behind src/ascend/kernel/formulas/. Each is a polynomial P under an exponential."""

from collections.abc import Callable
from typing import Any

import mpmath as mp
import numpy as np

from ..curves import Fit, fit_polynomial
from ..header import Header, literal
from ..lab.tied_cubic import fit_tied_cubic
from ..minimax import FloatType
from ..portable import Array, exp, grid, horner, sample

Curve = Callable[[Any], Any]

# At the limit, exp(P) must be so small that the formula gives its limiting value exactly.
_UNDERFLOW = -120.0  # exp gives 0 in float32.
_ABSORBED = -20.0  # exp is lost when it is added to 1/2.


class _FitHeader(Header):
    """One struct a fit, so that a formula can take it as a template argument."""

    def fit(
        self, name: str, about: str, fit: Fit, floor: float, dtype: FloatType, **constants: float
    ) -> None:
        constants["kLimit"] = _limit(fit.coefficients, floor)
        in_half = f"  static constexpr bool kInHalf = {str(dtype is np.float16).lower()};"
        self.struct(name, about, fit.error, constants, [in_half, *_terms(fit.coefficients, "a")])

    def struct(
        self, name: str, about: str, error: float, constants: dict[str, float], members: list[str]
    ) -> None:
        self.comment(f"{about} Fitted error {error:.1e}.")
        self._body += [
            f"struct {name} {{",
            *(f"  static constexpr float {k} = {literal(v)};" for k, v in constants.items()),
            *members,
            "};",
        ]


def _terms(coefficients: tuple[float, ...], variable: str) -> list[str]:
    items = [literal(value) + "," for value in coefficients]
    width = max(map(len, items))
    return [
        f"  static constexpr int kDegree = {len(items) - 1};",
        "  static constexpr float kP[] = {",
        *(f"      {item:<{width}}  // {variable}^{power}" for power, item in enumerate(items)),
        "  };",
    ]


def _limit(coefficients: tuple[float, ...], floor: float) -> float:
    """The first whole number at which P is under `floor`, having fallen all the way there."""
    a = np.arange(1, 64 * 16, dtype=np.float64) / 16
    p = horner(coefficients, a)
    for index in range(15, len(a), 16):
        if p[index] < floor and (np.diff(p[: index + 1]) < 0).all():
            return float(a[index])
    raise ValueError(f"the polynomial turns upwards before it reaches {floor}")


def _fit_exponent(
    a: Array, curve: Curve, factor: Array, degree: int, fixed: dict[int, float], dtype: FloatType
) -> Fit:
    """The P that minimises max |factor * (exp(P) - curve)|."""
    target = sample(curve, a)
    return fit_polynomial(
        a,
        sample(lambda v: mp.log(curve(v)), a),
        degree,
        weight=factor * target,
        fixed=fixed,
        final_error=lambda p: factor * (exp(p) - target),
        dtype=dtype,
    )


def _normal_tail(a: Any) -> Any:
    return mp.ncdf(-a)


def _tanh_tail(a: Any) -> Any:
    return 1 / (1 + mp.exp(2 * mp.sqrt(2 / mp.pi) * (a + mp.mpf("0.044715") * a * a * a)))


def _add_gelu(
    h: _FitHeader, name: str, tail: Curve, degree: int, dtype: FloatType, pins: dict[int, float]
) -> None:
    # P's constant term becomes a factor, which the last instruction applies for nothing.
    a = grid(0, 6)
    free = _fit_exponent(a, tail, a, degree, pins, np.float64)
    scale = float(dtype(exp(np.array(free.coefficients[:1]))[0]))
    fit = _fit_exponent(a, lambda v: tail(v) / scale, a * scale, degree, {0: 0, **pins}, dtype)
    curve = "gelu" if tail is _normal_tail else "gelu-tanh"
    h.fit(name, f"{curve}(-a) ~ kScale * a * exp(P(a)).", fit, _UNDERFLOW, dtype, kScale=-scale)


def _add_tied_gelu(h: _FitHeader, name: str) -> None:
    a = grid(0, 6)
    fit = fit_tied_cubic(a, sample(_normal_tail, a), a, np.float32)
    p, k = fit.p, fit.k
    limit = _limit((p, 1 + k * p * p, 2 * k * p, k), _UNDERFLOW)
    about = "gelu(-a) ~ kScale * a * exp(t + kCubic * a * t^2), t = a + kShift."
    constants = {"kScale": -fit.scale, "kShift": p, "kCubic": k, "kLimit": limit}
    # The same curve as b * exp(P(b)), where b = stretch * a makes P's leading coefficient 1.
    stretch = float(np.float32(-float(mp.cbrt(-k))))
    constant = p + float(mp.log(-fit.scale / stretch))
    terms = (constant, (1 + k * p * p) / stretch, 2 * k * p / stretch**2, 1.0)
    members = [
        "  // The same as b * exp(P(b)), b = kStretch * a.",
        f"  static constexpr float kStretch = {literal(stretch)};",
        *_terms(tuple(float(np.float32(term)) for term in terms), "b"),
    ]
    h.struct(name, about, fit.error, constants, members)


def _add_erf(h: _FitHeader, name: str, degree: int, dtype: FloatType, at_zero: float = 0) -> None:
    # A fit that is lifted at zero serves from 0.02 up, where its relative error counts too.
    a = grid(0.02 if at_zero else 0, 4.2)
    factor = np.maximum(1, 0.06 / a) if at_zero else np.ones_like(a)
    fit = _fit_exponent(a, mp.erfc, factor, degree, {0: at_zero}, dtype)
    h.fit(name, "erf(a) ~ 1 - exp(P(a)).", fit, _ABSORBED, dtype)


def _add_slope(h: _FitHeader, name: str, degree: int) -> None:
    def slope(v: Any) -> Any:
        return mp.ncdf(-v) - v * mp.npdf(v)

    with mp.workprec(100):
        root = mp.findroot(slope, 0.75)
        tilt = -1 / (2 * root)
    a = grid(0, 6.5)
    line = 0.5 + float(tilt) * a
    fit = _fit_exponent(a, lambda v: slope(v) / (0.5 + tilt * v), line, degree, {0: 0}, np.float32)
    about = "gelu'(-a) ~ (1/2 + kTilt * a) * exp(P(a))."
    h.fit(name, about, fit, _ABSORBED - 2, np.float32, kTilt=float(tilt))


def header() -> Header:
    """Every coefficient of the Ascend kernels."""
    h = _FitHeader(
        "src/ascend/kernel/coefficients.h",
        "ogive::ascend",
        "Minimax fits in a = min(|x|, kLimit). At kLimit each formula gives its limit exactly.",
    )
    _add_gelu(h, "HalfGeluFit", _normal_tail, 2, np.float16, {})
    _add_gelu(h, "HalfGeluTanhFit", _tanh_tail, 2, np.float16, {})
    _add_tied_gelu(h, "FastGeluFit")
    # The best leading coefficient, 2.3e-5, turns P upwards before exp(P) underflows.
    _add_gelu(h, "StandardGeluFit", _normal_tail, 6, np.float32, {6: 1.4e-5})
    _add_erf(h, "HalfErfFit", 3, np.float16)
    _add_erf(h, "FastErfFit", 4, np.float32)
    _add_erf(h, "StandardErfFit", 6, np.float32, at_zero=2e-7)
    _add_slope(h, "FastGeluSlopeFit", 4)
    _add_slope(h, "StandardGeluSlopeFit", 7)
    return h
