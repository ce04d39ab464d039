import sys
from pathlib import Path

import numpy as np
import reference

OUTPUTS = [
    ("y.bin", [8, 16], np.dtype("float32"), 512, 1e-4, 1e-4, 1e-4),
    ("scale.bin", [8, 1], np.dtype("float32"), 32, 1e-4, 1e-4, 1e-4),
]

if __name__ == "__main__":
    draw = np.random.default_rng(42)
    x = draw.uniform(-2, 2, [8, 16]).astype(np.float32)
    gamma = draw.uniform(0.5, 1.5, [16]).astype(np.float32)
    for (name, *_), value in zip(OUTPUTS, reference.impl(x, gamma, epsilon=1e-5), strict=True):
        value.tofile(Path(sys.argv[3], name))
