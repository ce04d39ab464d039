"""The true values of an expression, however it is written.

float64 is quick, but overflows in log(1 + exp(x)) and cancels in (exp(x) - 1)/x. So it carries an
estimate of its own error, and mpmath redoes the points at which that is too large.
"""

from typing import Any

import mpmath
import numpy as np
from numpy.typing import NDArray

from ..portable import Array
from .syntax import Call, Choice, Node, Number, Variable

PRECISION = 640  # Bits enough to cancel the fourth power of the least float32.
_TRUSTED = 1e-11  # A thousandth of the tightest tolerance.
_EPSILON = float(np.finfo(np.float64).eps)
_TINY = float(np.finfo(np.float64).tiny)


def _estimate(node: Node, x: Array) -> tuple[Any, Any]:
    """The value, and how far off it may be: its rounding, and what each operand's error moves."""
    match node:
        case Variable():
            return x, 0.0
        case Number(text):
            value = float(text)
            return value, 0.0 if (value * 1024).is_integer() else _EPSILON * abs(value)
        case Choice(test, left, right, then, otherwise):
            (p, p_error), (q, q_error) = _estimate(left, x), _estimate(right, x)
            (a, a_error), (b, b_error) = _estimate(then, x), _estimate(otherwise, x)
            holds, is_clear = test(p, q), np.abs(p - q) >= p_error + q_error
            error = np.where(is_clear, np.where(holds, a_error, b_error), np.inf)
            return np.where(holds, a, b), error
        case Call(operation, arguments):
            values, errors = zip(*(_estimate(a, x) for a in arguments), strict=True)
            result = operation.quick(*values)
            error = _EPSILON * np.abs(result) + _TINY
            for k in (k for k, slack in enumerate(errors) if np.any(slack)):
                moved = operation.quick(*values[:k], values[k] + errors[k], *values[k + 1 :])
                error = error + np.abs(moved - result)
            return result, error


def _exact(node: Node, x: Any) -> Any:
    match node:
        case Variable():
            return x
        case Number(text):
            return mpmath.mpf(text)
        case Choice(test, left, right, then, otherwise):
            return _exact(then if test(_exact(left, x), _exact(right, x)) else otherwise, x)
        case Call(operation, arguments):
            result = operation.exact(*(_exact(argument, x) for argument in arguments))
            if isinstance(result, mpmath.mpc) or mpmath.isnan(result):
                raise ValueError("not a real number")
            return result


def _or_nan(node: Node, x: Any) -> Any:
    try:
        return _exact(node, x)
    except (ArithmeticError, ValueError):
        return mpmath.nan


def exact_value(node: Node, point: float) -> Any:
    """An mpmath number, or its NaN. A hole, such as sin(x)/x has at 0, is filled with its limit."""
    with mpmath.workprec(PRECISION):
        x = mpmath.mpf(point)
        value = _or_nan(node, x)
        if not mpmath.isnan(value):
            return value
        sides = [_or_nan(node, x + step) for step in (2.0**-120, -(2.0**-120))]
        near = [y for y in sides if abs(y) < 1e9]
        fits = near and len(near) == sum(not mpmath.isnan(y) for y in sides)
        return near[0] if fits and abs(near[0] - near[-1]) < _TRUSTED else mpmath.nan


def quick_values(node: Node, x: Array) -> tuple[Array, NDArray[np.bool_]]:
    """The float64 values, and which of them are in doubt."""
    with np.errstate(all="ignore"):
        value, error = _estimate(node, x)
        y = np.array(np.broadcast_to(value, x.shape), np.float64)
        return y, ~(np.isfinite(y) & (error <= _TRUSTED * np.maximum(np.abs(y), 1)))
