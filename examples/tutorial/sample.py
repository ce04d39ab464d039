"""The one case that the template spells out."""

import numpy as np
import reference

if __name__ == "__main__":
    x = np.random.default_rng(1).uniform(-4, 4, 8192).astype(np.float32)
    reference.impl(x).tofile("y.bin")
