"""How many times as fast a patched module is, by size, with no limit on where it uses our kernel.

The calls are in a loop, so all code is in the caches. --never shows what handing a call on costs.

Usage: PYTHONPATH=build/python python bench/python/break_even.py [--dtype T] [--train] [--never]
"""

import argparse
import copy
from functools import partial

import torch
from measure import interleaved
from torch import Tensor, nn

import ogive.torch
from ogive.torch import _substitute

SIZES = [4**k for k in range(3, 10)]


def repeat(module: nn.Module, x: Tensor, calls: int) -> None:
    with torch.set_grad_enabled(x.requires_grad):
        for _ in range(calls):
            y = module(x)
            if x.requires_grad:
                torch.autograd.grad(y, x, x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--train", action="store_true", help="add the backward pass")
    parser.add_argument("--never", action="store_true", help="hand every call on to PyTorch")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    _substitute._LEAST = _substitute._LEAST_TO_RECORD = 1 << 60 if arguments.never else 0

    modules = {"gelu": nn.GELU(), "gelu-tanh": nn.GELU("tanh"), "silu": nn.SiLU()}
    print(f"{'elements':<10}", *(f"{size:7}" for size in SIZES))
    for name, original in modules.items():
        ogive.torch.patch(patched := copy.deepcopy(original))
        ratios = []
        for size in SIZES:
            x = (
                torch.randn(size)
                .to(getattr(torch, arguments.dtype))
                .requires_grad_(arguments.train)
            )
            calls = max(1, min(20, (1 << 15) // size))
            work = {"theirs": original, "ours": patched}
            times = interleaved({key: partial(repeat, m, x, calls) for key, m in work.items()}, 15)
            ratios.append(min(times["theirs"]) / min(times["ours"]))
        print(f"{name:<10}", *(f"{ratio:7.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()
