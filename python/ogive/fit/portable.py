"""Array functions that give the same bits on every machine.

A fit amplifies last-bit differences until they change a float32 coefficient, and NumPy's `exp`,
`**`, `@` and `linalg` differ between CPUs and BLAS builds. So everything that leads to a
checked-in coefficient uses mpmath or the correctly rounded operations: + - * / and sqrt.
"""

from collections.abc import Callable, Sequence
from typing import Any

import mpmath
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_LN2_HIGH = 0.693145751953125  # Short enough that its product with an exponent is exact.
_LN2_LOW = 1.4286068203094173e-06


def grid(low: float, high: float, count: int = 600) -> Array:
    """Points strictly inside (low, high), denser towards the ends, where a fit's error peaks."""
    u = (np.arange(count, dtype=np.float64) + 0.5) / count
    return low + (high - low) * (u * u * (3 - 2 * u))


def sample(function: Callable[[Any], Any], x: Array) -> Array:
    """Evaluates a function written with mpmath at each point, to 100 bits."""
    with mpmath.workprec(100):
        return np.array([float(function(mpmath.mpf(point))) for point in x.tolist()])


def horner(coefficients: Sequence[float] | Array, x: Array) -> Array:
    """The polynomial with these coefficients, lowest power first."""
    total = np.zeros_like(x)
    for coefficient in coefficients[::-1]:
        total = total * x + coefficient
    return total


def power(x: Array, exponent: int) -> Array:
    """x to a whole, non-negative power."""
    product = np.ones_like(x)
    for _ in range(exponent):
        product = product * x
    return product


def exp(x: Array) -> Array:
    """e^x to about 2 ULP; x is held within +-700, so the result is finite and not zero."""
    x = np.clip(np.nan_to_num(x), -700.0, 700.0)
    twos = np.rint(x / (_LN2_HIGH + _LN2_LOW))
    rest = x - twos * _LN2_HIGH - twos * _LN2_LOW
    series = np.ones_like(x)
    for order in range(14, 0, -1):
        series = 1 + series * rest / order
    return np.ldexp(series, twos.astype(np.int32))


def product(matrix: Array, vector: Array) -> Array:
    """vector @ matrix, without BLAS."""
    result: Array = (matrix * vector[:, None]).sum(axis=0)
    return result


def inverse(matrix: Array) -> Array:
    """Gauss-Jordan elimination with partial pivoting, without LAPACK."""
    size = len(matrix)
    work = np.hstack([matrix, np.eye(size)])
    for column in range(size):
        best = column + int(np.argmax(np.abs(work[column:, column])))
        work[[column, best]] = work[[best, column]]
        pivot_row = work[column] / work[column, column]
        work -= np.outer(work[:, column], pivot_row)
        work[column] = pivot_row
    return work[:, size:]
