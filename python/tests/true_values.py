"""Expected values from the C library in double precision."""

import math

import numpy as np

_erfc = np.vectorize(math.erfc, otypes=[float])
_LINEAR = math.sqrt(2 / math.pi)


def erf(x):
    return np.vectorize(math.erf, otypes=[float])(np.asarray(x, float))


def erf_slope(x):
    return 2 / math.sqrt(math.pi) * np.exp(-(np.asarray(x, float) ** 2))


def gelu(x, approximate="none"):
    x = np.asarray(x, float)
    if approximate == "tanh":
        return x / 2 * (1 + np.tanh(_LINEAR * (x + 0.044715 * x**3)))
    return x / 2 * _erfc(-x / math.sqrt(2))


def gelu_slope(x, approximate="none"):
    x = np.asarray(x, float)
    if approximate == "tanh":
        t = np.tanh(_LINEAR * (x + 0.044715 * x**3))
        return (1 + t) / 2 + x / 2 * (1 - t * t) * _LINEAR * (1 + 3 * 0.044715 * x * x)
    return _erfc(-x / math.sqrt(2)) / 2 + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


def swish(x, gain=1):
    x = np.asarray(x, float)
    return x / (1 + np.exp(-gain * x))


def swish_slope(x, gain=1):
    v = gain * np.asarray(x, float)
    return (1 + v / (1 + np.exp(v))) / (1 + np.exp(-v))
