"""The problem: GELU, as a contest's template states it."""

import math

import numpy as np
from numpy.typing import NDArray


def impl(x: NDArray[np.float32]) -> NDArray[np.float32]:
    tail = np.vectorize(math.erfc, otypes=[np.float64])(x / -np.sqrt(2))
    return (0.5 * tail * x).astype(x.dtype)
