"""The CUDA kernels beside a device-to-device copy and PyTorch, eager and compiled.

Usage: PYTHONPATH=build/python python bench/cuda/speed.py

Each contender is a CUDA graph of calls that rotate through buffers several times the L2's size, so
these are the GPU's times, without the host's. The status is 1 if a goal is missed, 3 without a GPU.
"""

import argparse
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import gelu

import ogive.torch

Function = Callable[..., Tensor]
COLUMNS = 1024
LARGE = 28  # The size, as a power of two, at which memory is the limit.
MOST_CALLS = 256
ROUNDS = 9


class Case(NamedTuple):
    ours: Function
    theirs: Function
    inputs: Callable[[Tensor, Tensor], tuple[Tensor, ...]]
    least_of_copy: float = 0  # The goals at the large size.
    least_over_eager: float = 1


CASES = {
    "erf": Case(ogive.torch.erf, lambda x: torch.erf(x), lambda a, b: (a,), least_of_copy=0.92),
    "gelu": Case(ogive.torch.gelu, lambda x: gelu(x), lambda a, b: (a,), least_of_copy=0.92),
    "gelu-tanh": Case(
        lambda x: ogive.torch.gelu(x, "tanh"),
        lambda x: gelu(x, approximate="tanh"),
        lambda a, b: (a,),
    ),
    "bias-gelu": Case(
        ogive.torch.bias_gelu,
        lambda x, bias: gelu(x + bias),
        lambda a, b: (a, b[0]),
        least_over_eager=1.5,
    ),
    "geglu": Case(
        ogive.torch.geglu,
        lambda gate, up: gelu(gate) * up,
        lambda a, b: (a, b),
        least_over_eager=1.5,
    ),
}


def rotation(count: int, dtype: torch.dtype, device: str) -> list[tuple[Tensor, Tensor]]:
    """Return a pair of inputs for each call. Together they are past the L2, if calls allow."""
    calls = max(2, min(MOST_CALLS, 4 * cache_bytes(device) // (count * dtype.itemsize)))
    both = torch.randn(calls, 2, count // COLUMNS, COLUMNS, dtype=dtype, device=device).mul_(2)
    return [(pair[0].clone(), pair[1].clone()) for pair in both]


def cache_bytes(device: str) -> int:
    return int(torch.cuda.get_device_properties().L2_cache_size) if device == "cuda" else 1 << 16


def timer(function: Function, calls: list[tuple[Tensor, ...]]) -> Callable[[], float]:
    """Return a function that makes all the calls and gives the microseconds for one."""

    def make_calls() -> list[Tensor]:
        return [function(*inputs) for inputs in calls]  # Kept, so that outputs rotate too.

    def on_host() -> float:
        start = time.perf_counter()
        make_calls()
        return (time.perf_counter() - start) * 1e6 / len(calls)

    function(*calls[0])  # Compiling and loading cannot be captured.
    if not calls[0][0].is_cuda:
        return on_host
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        make_calls()
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    sweeper = torch.empty(4 * cache_bytes("cuda"), dtype=torch.uint8, device="cuda")

    def on_gpu() -> float:
        # Evicts what the last round left, and keeps the GPU busy while the graph is launched.
        sweeper.max()
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1e3 / len(calls)

    return on_gpu


def measure(case: Case, pairs: list[tuple[Tensor, Tensor]], backend: str) -> dict[str, float]:
    calls = [case.inputs(*pair) for pair in pairs]
    torch.compiler.reset()  # Each shape gets code of its own, with no limit on recompiling.
    contenders: dict[str, Any] = {
        "ogive": case.ours,
        "copy": lambda x, *_: x.clone(),
        "eager": case.theirs,
        "compiled": torch.compile(case.theirs, dynamic=False, fullgraph=True, backend=backend),
    }
    sample = [tensor[-8:] if tensor.dim() == 2 else tensor for tensor in calls[0]]
    want = case.theirs(*(tensor.double() for tensor in sample)).to(sample[0].dtype)
    torch.testing.assert_close(case.ours(*calls[0])[-8:], want, rtol=1e-2, atol=1e-4)
    timers = {name: timer(function, calls) for name, function in contenders.items()}
    rounds = [{name: run() for name, run in timers.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(times[name] for times in rounds) for name in timers}


def missed_goals(case: Case, power: int, speed: dict[str, float]) -> Iterator[str]:
    is_large = power == LARGE
    goals = {
        "copy": case.least_of_copy if is_large else 0,
        "eager": case.least_over_eager if is_large else 1,
        "compiled": 1,
    }
    return (f"{goal:g}x {peer}" for peer, goal in goals.items() if speed[peer] < goal)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--powers", nargs="+", type=int, default=[10, 16, 22, LARGE])
    parser.add_argument("--rehearse", action="store_true", help="try the script out on the CPU")
    arguments = parser.parse_args()
    if not all(10 <= power <= 30 for power in arguments.powers):
        parser.error("each power must be from 10 to 30")
    device, backend = ("cpu", "eager") if arguments.rehearse else ("cuda", "inductor")
    if device == "cuda" and not torch.cuda.is_available():
        print("PyTorch sees no CUDA GPU", file=sys.stderr)
        return 3

    machine = "A rehearsal on the CPU" if arguments.rehearse else torch.cuda.get_device_name()
    print(f"{machine}, PyTorch {torch.__version__}. A ratio above 1 means that Ogive is faster.\n")
    print("| Operator | Type | Elements | us | copy | eager | compiled | Missed |")
    print("|---" * 8 + "|")
    status = 0
    dtypes = (torch.float32, torch.float16, torch.bfloat16)
    for dtype, power in itertools.product(dtypes, arguments.powers):
        pairs = rotation(1 << power, dtype, device)
        for name, case in CASES.items():
            times = measure(case, pairs, backend)
            ours = times.pop("ogive")
            speed = {peer: theirs / ours for peer, theirs in times.items()}
            missed = "" if arguments.rehearse else ", ".join(missed_goals(case, power, speed))
            status |= bool(missed)
            figures = " | ".join(f"{value:.3f}" for value in (ours, *speed.values()))
            print(f"| {name} | {dtype} | 2^{power} | {figures} | {missed} |", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
