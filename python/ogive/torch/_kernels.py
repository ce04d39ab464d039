"""Runs Ogive's kernels on tensors, below autograd and the dispatcher."""

from __future__ import annotations

import ctypes
from typing import Any

import torch
from torch import Tensor
from torch.utils.dlpack import to_dlpack

from ogive import _core
from ogive.torch import _private
from ogive.torch._formulas import compose
from ogive.torch._table import TABLE


def _find_gomp_parallel() -> int:
    """Look among PyTorch's own libraries, so as to find the very OpenMP run-time that it uses."""
    if _private.EXTENSION_PATH is None or not torch.backends.openmp.is_available():
        return 0
    function = getattr(ctypes.CDLL(_private.EXTENSION_PATH), "GOMP_parallel", 0)
    return ctypes.cast(function, ctypes.c_void_p).value or 0


_GOMP_PARALLEL = _find_gomp_parallel()
_RUNNER = _core.TensorRunner(
    torch,
    (
        _private.in_dispatch_mode,
        _private.in_transform,
        _private.in_forward_mode,
        _private.is_profiling,
        torch.jit.is_tracing,
    ),
    _GOMP_PARALLEL,
)
accepts, try_run = _RUNNER.accepts, _RUNNER.try_run


def run(
    op: _core.Operator,
    tensors: tuple[Tensor, ...],
    approximate: str,
    accuracy: str,
    device: str | None = None,
) -> None:
    """Run op on inputs and outputs, on PyTorch's threads or on its current stream."""
    first = tensors[0]
    stream = torch.cuda.current_stream(first.get_device()).cuda_stream if first.is_cuda else 0
    operands = tuple(map(to_dlpack, tensors))
    op.run(operands, approximate, accuracy, device, stream, _GOMP_PARALLEL, torch.get_num_threads())


def new_outputs(op: _core.Operator, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    outputs: tuple[Tensor, ...] = ()
    for position in op.outputs_like:
        like = inputs[position]
        # On an empty tensor, only a fake empty_like disregards the strides; the two must agree.
        outputs += (torch.empty_like(like) if like.numel() else like.new_empty(like.shape),)
    return outputs


def unpacked(outputs: tuple[Any, ...]) -> Any:
    return outputs[0] if len(outputs) == 1 else outputs


def compute(name: str, inputs: tuple[Tensor, ...], approximate: str, accuracy: str) -> Any:
    """Return the operator's result for CPU or CUDA tensors."""
    outputs = new_outputs(TABLE[name], inputs)
    try:
        run(TABLE[name], inputs + outputs, approximate, accuracy)
    except _core.UnavailableError:  # A build without CUDA, an old GPU, or float64 on a GPU.
        results = compose(name, inputs, approximate, accuracy)
        for output, result in zip(outputs, results if len(outputs) > 1 else [results], strict=True):
            output.copy_(result)
    return unpacked(outputs)
