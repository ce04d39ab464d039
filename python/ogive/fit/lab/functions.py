"""The functions that can be fitted. Each is made from an S-curve with S(x) + S(-x) = 1."""

import enum
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize, special

from ..portable import Array

FAR = 64.0  # Beyond this every tail is zero, even in float64.
_SQRT_8_OVER_PI = math.sqrt(8 / math.pi)
_CUBIC = 0.044715


class Shape(enum.Enum):
    """How a function is made from its S-curve."""

    ODD = "2 S(x) - 1"
    GATED = "x S(x)"
    STEP = "S(x)"


@dataclass(frozen=True)
class Function:
    """`tail(a)` is S(-a) for a >= 0: the distance from the limit, free of cancellation."""

    name: str
    shape: Shape
    tail: Callable[[Array], Array]
    is_normal_cdf_at: float | None = None  # k, if S(x) = Phi(k x).

    @property
    def height(self) -> float:
        """The rise of the curve that a formula computes: 2 for erf, else 1."""
        return 2.0 if self.shape is Shape.ODD else 1.0

    @cached_property
    def root(self) -> float | None:
        """Where the tail crosses zero. A derivative of GELU overshoots its limits."""
        if self.shape is not Shape.STEP:
            return None
        return float(optimize.brentq(lambda a: self.tail(np.array(a)), 0.5, 1.0, xtol=1e-15))

    def __call__(self, x: Array) -> Array:
        """The true values, to about 1e-16 absolute, with their limits at the infinities."""
        a = np.minimum(np.abs(x), FAR)
        tail = self.tail(a)
        if self.shape is Shape.GATED:
            return np.maximum(x, 0) - a * tail
        if self.shape is Shape.ODD:
            return np.copysign(1 - 2 * tail, x)
        return np.where(x < 0, tail, 1 - tail)

    def reach(self, level: float) -> float:
        """The |x| beyond which the function stays within `level` of its asymptote."""
        a = np.linspace(0, 10, 10001)
        outside = np.flatnonzero(np.abs(self(-a) - self(np.array(-np.inf))) > level)
        return max(float(a[outside[-1]]) if len(outside) else 0.0, 1.0)


def _normal_tail(a: Array) -> Array:
    return np.asarray(special.ndtr(-a))


def _tanh_form_tail(a: Array) -> Array:
    return np.asarray(special.expit(-_SQRT_8_OVER_PI * a * (1 + _CUBIC * a * a)))


def _gelu_slope(a: Array) -> Array:
    return _normal_tail(a) - a * np.exp(-a * a / 2) / math.sqrt(2 * math.pi)


def _tanh_form_slope(a: Array) -> Array:
    tail = _tanh_form_tail(a)
    return tail - a * tail * (1 - tail) * _SQRT_8_OVER_PI * (1 + 3 * _CUBIC * a * a)


FUNCTIONS = {
    function.name: function
    for function in (
        Function("erf", Shape.ODD, lambda a: _normal_tail(a * math.sqrt(2)), math.sqrt(2)),
        Function("gelu", Shape.GATED, _normal_tail, 1.0),
        Function("gelu-tanh", Shape.GATED, _tanh_form_tail),
        Function("gelu-backward", Shape.STEP, _gelu_slope),
        Function("gelu-tanh-backward", Shape.STEP, _tanh_form_slope),
    )
}
