"""Functions that are made from an S-curve with S(x) + S(-x) = 1, and ours among them."""

import enum
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

import numpy as np
from scipy import optimize, special

from ..portable import Array

WHOLE_LINE = (-math.inf, math.inf)
LONGEST_REACH = 40  # Beyond this every tail is below any tolerance.
FAR = 64.0  # And beyond this it is taken for zero.
_DISTANCES = np.linspace(0, LONGEST_REACH, 1000 * LONGEST_REACH + 1)
_QUICK = 1.702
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
    domain: ClassVar[tuple[float, float]] = WHOLE_LINE

    @property
    def height(self) -> float:
        """The rise of the curve that a formula computes: 2 for erf, else 1."""
        return 2.0 if self.shape is Shape.ODD else 1.0

    @cached_property
    def root(self) -> float | None:
        """Where the tail crosses zero. A derivative of GELU overshoots its limits."""
        overshoots = np.flatnonzero(self.tail(_DISTANCES) < -1e-12)
        if not len(overshoots):
            return None
        end = _DISTANCES[overshoots[0]]
        return float(optimize.brentq(lambda a: self.tail(np.array(a)), 0, end, xtol=1e-15))

    def __call__(self, x: Array) -> Array:
        """The true values, to about 1e-16 absolute, with their limits at the infinities."""
        a = np.minimum(np.abs(x), FAR)
        tail: Array = np.where(a == FAR, 0, self.tail(a))
        if self.shape is Shape.GATED:
            return np.maximum(x, 0) - a * tail
        if self.shape is Shape.ODD:
            return np.copysign(1 - 2 * tail, x)
        return np.where(x < 0, tail, 1 - tail)

    @cached_property
    def _gaps(self) -> Array:
        return np.abs(self(-_DISTANCES) - self(np.array(-np.inf)))

    def reach(self, level: float) -> float:
        """The |x| beyond which the function stays within `level` of its asymptote."""
        outside = np.flatnonzero(self._gaps > level)
        return max(float(_DISTANCES[outside[-1]]) if len(outside) else 0.0, 1.0)


def _normal_tail(a: Array) -> Array:
    return np.asarray(special.ndtr(-a))


def _tanh_form_tail(a: Array) -> Array:
    return np.asarray(special.expit(-_SQRT_8_OVER_PI * a * (1 + _CUBIC * a * a)))


def _gelu_slope(a: Array) -> Array:
    return _normal_tail(a) - a * np.exp(-a * a / 2) / math.sqrt(2 * math.pi)


def _tanh_form_slope(a: Array) -> Array:
    tail = _tanh_form_tail(a)
    return tail - a * tail * (1 - tail) * _SQRT_8_OVER_PI * (1 + 3 * _CUBIC * a * a)


def _logistic_tail(gain: float, a: Array) -> Array:
    return np.asarray(special.expit(-gain * a))


def _logistic_slope(gain: float, a: Array) -> Array:
    tail = _logistic_tail(gain, a)
    return tail - gain * a * tail * (1 - tail)


FUNCTIONS = {
    function.name: function
    for function in (
        Function("erf", Shape.ODD, lambda a: _normal_tail(a * math.sqrt(2)), math.sqrt(2)),
        Function("gelu", Shape.GATED, _normal_tail, 1.0),
        Function("gelu-tanh", Shape.GATED, _tanh_form_tail),
        Function("gelu-quick", Shape.GATED, partial(_logistic_tail, _QUICK)),
        Function("silu", Shape.GATED, partial(_logistic_tail, 1)),
        Function("gelu-backward", Shape.STEP, _gelu_slope),
        Function("gelu-tanh-backward", Shape.STEP, _tanh_form_slope),
        Function("gelu-quick-backward", Shape.STEP, partial(_logistic_slope, _QUICK)),
        Function("silu-backward", Shape.STEP, partial(_logistic_slope, 1)),
    )
}
