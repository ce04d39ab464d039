"""What a call on 32 float32 elements costs from Python, beside the C++ call in the same process.

Usage: PYTHONPATH=build/python python bench/python/call_overhead.py
"""

import ctypes
import importlib.util
import os
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measure import interleaved

import ogive

CALLS = 1000
ROUNDS = 200
CPP_LOOP = """
#include <ogive/ogive.hpp>
extern "C" void Loop(int calls) {
  float x[32], y[32];
  for (int i = 0; i < 32; ++i) x[i] = i / 4.0f - 4;
  while (calls-- > 0) ogive::Gelu(x, y);
}
"""


def cpp_loop() -> Callable[[], object]:
    """Compile a loop against the very library that the extension has loaded."""
    ogive.gelu(0.0)
    maps = Path("/proc/self/maps").read_text().splitlines()
    library = next(line.split(maxsplit=5)[-1] for line in maps if "libogive.so" in line)
    include = Path(__file__).parents[2] / "include"
    with tempfile.TemporaryDirectory() as folder:
        module = f"{folder}/loop.so"
        flags = ["-std=c++20", "-O2", "-shared", "-fPIC", f"-I{include}", "-o", module, library]
        command = [os.environ.get("CXX", "c++"), "-x", "c++", "-", "-x", "none", *flags]
        subprocess.run(command, input=CPP_LOOP, text=True, check=True)
        return partial(ctypes.CDLL(module).Loop, CALLS)


def main() -> None:
    x = np.arange(32, dtype=np.float32) / 4 - 4
    names: dict[str, Any] = {"ogive": ogive, "np": np, "x": x, "y": np.empty_like(x)}
    statements = ["ogive.gelu(x, out=y)", "ogive.gelu(x)", "np.tanh(x)"]
    if importlib.util.find_spec("torch"):
        import torch

        tensor = torch.from_numpy(x)
        names |= {"F": torch.nn.functional, "t": tensor, "leaf": tensor.clone().requires_grad_()}
        statements += [
            "ogive.torch.gelu(t)",
            "ogive.torch.gelu(leaf)",
            "F.gelu(t)",
            "F.gelu(t, approximate='tanh')",
        ]
    work = {"C++": cpp_loop()}
    for statement in statements:
        work[statement] = partial(timeit.Timer(statement, globals=names).timeit, CALLS)
    medians = {
        name: float(np.median(times)) / CALLS * 1e9
        for name, times in interleaved(work, ROUNDS).items()
    }
    print(f"{'median ns a call':<32}{'total':>8}{'over C++':>10}")
    for name, median in medians.items():
        print(f"{name:<32}{median:8.0f}{median - medians['C++']:10.0f}")


if __name__ == "__main__":
    main()
