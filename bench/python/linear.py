"""linear-gelu on the CPU, beside the same BLAS followed by bias-gelu, and beside PyTorch.

Usage: PYTHONPATH=build/python python bench/python/linear.py [THREADS]
"""

import ctypes
import importlib.util
import os
import statistics
import sys
from collections.abc import Callable

from measure import interleaved

M, K, N = 512, 768, 3072
ROUNDS = 100


def main() -> None:
    threads = sys.argv[1] if len(sys.argv) > 1 else "1"
    # A BLAS reads these as it loads.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ[name] = threads
    blas = ctypes.CDLL(os.environ.setdefault("OGIVE_BLAS", "libopenblas.so.0"))
    import numpy as np

    import ogive

    ogive.set_num_threads(int(threads))
    draw = np.random.default_rng(0).standard_normal
    x, bias = draw((M, K), np.float32), draw(N, np.float32)
    weight = draw((N, K), np.float32) / np.float32(K**0.5)
    y = np.empty((M, N), np.float32)
    scale, keep = ctypes.c_float(1), ctypes.c_float(0)
    row_major, as_it_is, transposed = 101, 111, 112

    def separately() -> None:
        a, b, c = (array.ctypes for array in (x, weight, y))
        blas.cblas_sgemm(row_major, as_it_is, transposed, M, N, K, scale, a, K, b, K, keep, c, N)
        ogive.bias_gelu(y, bias, out=y)

    work: dict[str, Callable[[], object]] = {
        "linear-gelu": lambda: ogive.linear_gelu(x, weight, bias, out=y),
        "BLAS, bias-gelu": separately,
    }
    if importlib.util.find_spec("torch"):
        import torch
        from torch.nn import functional

        tensors = [torch.from_numpy(array) for array in (x, weight, bias)]
        work["PyTorch"] = lambda: functional.gelu(functional.linear(*tensors))
        work["ogive.torch"] = lambda: ogive.torch.linear_gelu(*tensors)

    # A BLAS's threads spin for a while after a call, on the cores that the next contender needs.
    times = interleaved(work, ROUNDS, pause=0 if threads == "1" else 0.25)
    print(f"{M} x {K} x {N}, float32, {threads} thread(s), {ROUNDS} rounds")
    for name, seconds in times.items():
        ratios = [a / b for a, b in zip(seconds, times["linear-gelu"], strict=True)]
        low, middle, high = statistics.quantiles(ratios)
        best = min(seconds)
        print(
            f"{name:16}{best * 1e3:7.2f} ms   {best / min(times['linear-gelu']):.3f}"
            f" of linear-gelu's; by round {middle:.3f} ({low:.3f} to {high:.3f})"
        )


if __name__ == "__main__":
    main()
