import os

import numpy as np
from Leaky import impl

os.makedirs("input", exist_ok=True)
os.makedirs("output", exist_ok=True)
np.random.seed(42)
x = np.random.uniform(low=-3, high=3, size=(4, 64)).astype(np.float32)
y = np.random.uniform(low=1, high=2, size=(4, 64)).astype(np.float32)
x.tofile("input/x.bin")
y.tofile("input/y.bin")
impl(x, y, slope=0.25).tofile("output/golden_z.bin")
print("made one case")
