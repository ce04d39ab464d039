import numpy as np


def impl(x, gamma, epsilon=1e-6):
    scale = 1 / np.sqrt(np.mean(x * x, axis=-1, keepdims=True) + np.float32(epsilon))
    return x * scale * gamma, scale
