import numpy as np


def impl(x, y, slope):
    wide = x.astype(np.float32)
    return (np.where(wide < 0, wide * np.float32(slope), wide) + y).astype(x.dtype)
