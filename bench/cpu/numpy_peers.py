"""Times erfc and ndtr against SciPy, and linear_gelu against NumPy's product and bias_gelu.

Run it with one BLAS thread, in each environment of interest:

    OMP_NUM_THREADS=1 python3 bench/cpu/numpy_peers.py
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.special

import ogive
import ogive.special


def compare(
    title: str, ours: Callable[[], object], peer: Callable[[], object], repeats: int
) -> None:
    """Prints the ratio of minima, and the quartiles of the ratios within interleaved repeats."""
    times = np.empty((repeats, 2))
    for repeat in range(repeats):
        for side in (repeat % 2, 1 - repeat % 2):
            start = time.perf_counter()
            (ours, peer)[side]()
            times[repeat, side] = time.perf_counter() - start
    least = times.min(axis=0)
    low, high = np.quantile(times[:, 1] / times[:, 0], [0.25, 0.75])
    print(f"{title}: {least[0] * 1e6:.0f} us, {least[1] / least[0]:.2f} [{low:.2f}, {high:.2f}]")


def main() -> None:
    ogive.set_num_threads(1)
    print(ogive.devices()[0].detail)
    random = np.random.default_rng(1)
    x = random.normal(0, 2, 65536)
    y = np.empty_like(x)
    for name in ("erfc", "ndtr"):
        ours, peer = (partial(getattr(m, name), x, out=y) for m in (ogive.special, scipy.special))
        compare(f"float64 {name} against SciPy", ours, peer, 300)

    rows = random.standard_normal((512, 768), np.float32)
    weight = random.standard_normal((3072, 768), np.float32) / 14
    bias = random.standard_normal(3072, np.float32)
    compare(
        "linear_gelu against NumPy's product, then bias_gelu",
        lambda: ogive.linear_gelu(rows, weight, bias),
        lambda: ogive.bias_gelu(rows @ weight.T, bias),
        30,
    )


if __name__ == "__main__":
    main()
