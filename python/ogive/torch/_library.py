"""Defines torch.ops.ogive.* from the operator table: kernels, fake kernels and vmap rules."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.symbolic_shapes import statically_known_true

from ogive import _core
from ogive.torch._kernels import compute, unpacked
from ogive.torch._table import TABLE

LIBRARY = torch.library.Library("ogive", "DEF")
OVERLOADS: dict[str, Any] = {}


def split_arguments(
    op: _core.Operator, args: tuple[Any, ...]
) -> tuple[tuple[Tensor, ...], tuple[str, str]]:
    """Separate tensors from options. The dispatcher drops trailing options that are defaults."""
    count = len(op.inputs)
    given = len(args) - count
    return args[:count], (args[count] if given else "none", args[-1] if given == 2 else "standard")


def _kernel(name: str, *args: Any) -> Any:
    inputs, options = split_arguments(TABLE[name], args)
    return compute(name, inputs, *options)


def _fake_kernel(op: _core.Operator, *args: Any) -> Any:
    """Sizes that are not yet known are left for the real kernel to check."""
    first = args[0]
    for name, tensor in zip(op.inputs[1:], args[1:], strict=False):
        wanted = first.shape[-1:] if name in op.rows else first.shape
        if tensor.dim() != len(wanted) or any(
            statically_known_true(a != b) for a, b in zip(tensor.shape, wanted, strict=True)
        ):
            raise ValueError(f"{op.name}: {name} does not match {op.inputs[0]} in shape")
    return unpacked(tuple(torch.empty_like(args[position]) for position in op.outputs_like))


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
        result = unpacked(tuple(map(torch.stack, columns)))
    return result, unpacked((0,) * len(op.outputs))


def _define(name: str, op: _core.Operator) -> None:
    tensors = ", ".join(f"Tensor {operand}" for operand in op.inputs)
    results = ", ".join(["Tensor"] * len(op.outputs))
    LIBRARY.define(
        f"{name}({tensors}, str approximate='none', str accuracy='standard') -> ({results})",
        tags=[torch.Tag.pt2_compliant_tag],
    )
    OVERLOADS[name] = getattr(torch.ops.ogive, name).default
    for key in ("CPU", "CUDA"):
        LIBRARY.impl(name, partial(_kernel, name), key)
    torch.library.register_fake(OVERLOADS[name], partial(_fake_kernel, op), lib=LIBRARY)
    torch.library.register_vmap(OVERLOADS[name], partial(_batched, name), lib=LIBRARY)


for _name, _op in TABLE.items():
    _define(_name, _op)
