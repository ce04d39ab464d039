"""Defines torch.ops.ogive.* from the operator table: kernels, fake kernels and vmap rules.

Every operator takes its tensors, then `approximate` and `accuracy`.
"""

from __future__ import annotations

import ctypes
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.utils.dlpack import to_dlpack

from ogive import _core
from ogive._arrays import LINEAR

# The tanh rows are reached through `approximate`, and linear-gelu is composed of others.
TABLE = {
    name.replace("-", "_"): op
    for name, op in _core.operators().items()
    if "tanh" not in name and name != LINEAR
}

LIBRARY = torch.library.Library("ogive", "DEF")
OVERLOADS: dict[str, Any] = {}


def _find_gomp_parallel() -> int:
    """Look among PyTorch's own libraries, so as to find the very OpenMP run-time that it uses."""
    function = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)
    if function is None or not torch.backends.openmp.is_available():
        return 0
    return ctypes.cast(function, ctypes.c_void_p).value or 0


_GOMP_PARALLEL = _find_gomp_parallel()


def run(
    op: _core.Operator,
    tensors: tuple[Tensor, ...],
    approximate: str,
    accuracy: str,
    device: str | None = None,
) -> None:
    """Run op on inputs and outputs, on PyTorch's threads or on its current stream."""
    first = tensors[0]
    stream = torch._C._cuda_getCurrentRawStream(first.get_device()) if first.is_cuda else 0
    operands = tuple(map(to_dlpack, tensors))
    op.run(operands, approximate, accuracy, device, stream, _GOMP_PARALLEL, torch.get_num_threads())


def new_outputs(op: _core.Operator, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    outputs: tuple[Tensor, ...] = ()
    for position in op.outputs_like:
        like = inputs[position]
        # On an empty tensor, only a fake empty_like disregards the strides; the two must agree.
        outputs += (torch.empty_like(like) if like.numel() else like.new_empty(like.shape),)
    return outputs


def _unpacked(outputs: tuple[Any, ...]) -> Any:
    return outputs[0] if len(outputs) == 1 else outputs


def split_arguments(
    op: _core.Operator, args: tuple[Any, ...]
) -> tuple[tuple[Tensor, ...], tuple[str, str]]:
    """Separate tensors from options. The dispatcher drops trailing options that are defaults."""
    count = len(op.inputs)
    given = len(args) - count
    return args[:count], (args[count] if given else "none", args[-1] if given == 2 else "standard")


def compute(op: _core.Operator, inputs: tuple[Tensor, ...], approximate: str, accuracy: str) -> Any:
    outputs = new_outputs(op, inputs)
    run(op, inputs + outputs, approximate, accuracy)
    return _unpacked(outputs)


def _kernel(op: _core.Operator, *args: Any) -> Any:
    inputs, options = split_arguments(op, args)
    return compute(op, inputs, *options)


def _fake_kernel(op: _core.Operator, *args: Any) -> Any:
    first = args[0]
    for name, tensor in zip(op.inputs[1:], args[1:], strict=False):
        wanted = first.shape[-1:] if name in op.rows else first.shape
        fault = f"{op.name}: {name} does not match {op.inputs[0]} in shape"
        torch._check_value(tensor.dim() == len(wanted), fault.__str__)
        for extent, wanted_extent in zip(tensor.shape, wanted, strict=True):
            torch._check_value(extent == wanted_extent, fault.__str__)
    return _unpacked(tuple(torch.empty_like(args[position]) for position in op.outputs_like))


def _batched(name: str, info: Any, in_dims: tuple[int | None, ...], *args: Any) -> Any:
    op = TABLE[name]
    inputs, options = split_arguments(op, args)
    stacks = [
        tensor.expand(info.batch_size, *tensor.shape) if dim is None else tensor.movedim(dim, 0)
        for tensor, dim in zip(inputs, in_dims, strict=False)
    ]
    if not op.rows:
        result = OVERLOADS[name](*stacks, *options)
    elif name == "bias_gelu" and in_dims[1] is None:
        result = OVERLOADS[name](stacks[0], inputs[1], *options)
    else:
        # Each sample has its own bias or dbias, and a kernel knows only one.
        samples = [OVERLOADS[name](*sample, *options) for sample in zip(*stacks, strict=True)]
        columns = [samples] if len(op.outputs) == 1 else zip(*samples, strict=True)
        result = _unpacked(tuple(map(torch.stack, columns)))
    return result, _unpacked((0,) * len(op.outputs))


def _define(name: str, op: _core.Operator) -> None:
    tensors = ", ".join(f"Tensor {operand}" for operand in op.inputs)
    results = ", ".join(["Tensor"] * len(op.outputs))
    LIBRARY.define(
        f"{name}({tensors}, str approximate='none', str accuracy='standard') -> ({results})",
        tags=[torch.Tag.pt2_compliant_tag],
    )
    OVERLOADS[name] = getattr(torch.ops.ogive, name).default
    for key in ("CPU", "CUDA"):
        LIBRARY.impl(name, partial(_kernel, op), key)
    torch.library.register_fake(OVERLOADS[name], partial(_fake_kernel, op), lib=LIBRARY)
    torch.library.register_vmap(OVERLOADS[name], partial(_batched, name), lib=LIBRARY)


for _name, _op in TABLE.items():
    _define(_name, _op)
