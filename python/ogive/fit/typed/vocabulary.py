"""What an expression may use: each operation for NumPy arrays, and for one mpmath number."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import mpmath
import numpy as np
from scipy import special


class Operation(NamedTuple):
    """`quick` works in float64, and `exact` at mpmath's precision."""

    quick: Callable[..., Any]
    exact: Callable[..., Any]
    arguments: int = 1


def _held(x: Any) -> Any:
    """mpmath would spend all memory on exp(exp(1e38)), so a vast argument becomes infinite."""
    return x * mpmath.inf if abs(x) > 1e120 else x


def _guarded(name: str) -> Callable[[Any], Any]:
    return lambda x: getattr(mpmath, name)(_held(x))


def _sigmoid(x: Any) -> Any:
    return 1 / (1 + mpmath.exp(_held(-x)))


def _power(base: Any, exponent: Any) -> Any:
    return base ** _held(exponent)


_GUARDED = ("exp", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh")
FUNCTIONS = {
    **{name: Operation(getattr(np, name), _guarded(name)) for name in _GUARDED},
    **{
        f"a{name}": Operation(getattr(np, f"arc{name}"), getattr(mpmath, f"a{name}"))
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    **{
        name: Operation(getattr(special, name), _guarded(name))
        for name in ("erf", "erfc", "erfinv", "gamma")
    },
    **{
        name: Operation(getattr(np, name), getattr(mpmath, name))
        for name in ("log", "log1p", "log10", "sqrt", "sign")
    },
    "log2": Operation(np.log2, lambda x: mpmath.log(x, 2)),
    "abs": Operation(np.abs, abs),
    "min": Operation(np.minimum, min, 2),
    "max": Operation(np.maximum, max, 2),
    "pow": Operation(np.power, _power, 2),
    "ndtr": Operation(special.ndtr, _guarded("ncdf")),
    "sigmoid": Operation(special.expit, _sigmoid),
    "softplus": Operation(
        lambda x: np.logaddexp(x, 0),
        lambda x: max(x, 0) + mpmath.log1p(mpmath.exp(_held(-abs(x)))),
    ),
    "relu": Operation(lambda x: np.maximum(x, 0), lambda x: max(x, mpmath.mpf(0))),
    "gelu": Operation(lambda x: x * special.ndtr(x), lambda x: x * mpmath.ncdf(_held(x))),
    "silu": Operation(lambda x: x * special.expit(x), lambda x: x * _sigmoid(x)),
}
# Other libraries' spellings.
SYNONYMS = {
    "ln": "log",
    "expit": "sigmoid",
    "fabs": "abs",
    "maximum": "max",
    "minimum": "min",
    "power": "pow",
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
CONSTANTS = {"pi": mpmath.pi, "e": mpmath.e, "inf": mpmath.inf}

# By the name of the node in Python's syntax tree.
OPERATORS = {
    "Add": Operation(np.add, operator.add, 2),
    "Sub": Operation(np.subtract, operator.sub, 2),
    "Mult": Operation(np.multiply, operator.mul, 2),
    "Div": Operation(np.divide, operator.truediv, 2),
    "Pow": FUNCTIONS["pow"],
    "USub": Operation(np.negative, operator.neg),
    "UAdd": Operation(np.positive, operator.pos),
}
COMPARISONS = {"Lt": operator.lt, "LtE": operator.le, "Gt": operator.gt, "GtE": operator.ge}
