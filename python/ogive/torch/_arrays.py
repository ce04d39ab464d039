"""What ogive.erf, ogive.gelu and the others do when they are given tensors."""

from __future__ import annotations

from typing import Any

import torch

from ogive import _core
from ogive._operators import LINEAR, linear_shape
from ogive.torch._dispatch import call
from ogive.torch._functions import as_float, linear_gelu
from ogive.torch._kernels import new_outputs, run


def apply(
    op: _core.Operator,
    inputs: tuple[Any, ...],
    given: tuple[Any, ...],
    approximate: str,
    accuracy: str,
    device: str | None,
) -> tuple[Any, ...]:
    inputs = tuple(map(as_float, op.inputs, inputs))
    if not given and device in (None, inputs[0].device.type):
        if op.name == LINEAR:
            options: Any = {"approximate": approximate, "accuracy": accuracy}
            return (linear_gelu(*inputs, **options),)
        result = call(op.name.replace("-", "_"), inputs, approximate, accuracy)
        return result if isinstance(result, tuple) else (result,)

    for tensor in inputs + given:
        if type(tensor) not in (torch.Tensor, torch.nn.Parameter):
            raise TypeError(f"out= and device= need plain tensors, not {type(tensor).__name__}")
        if tensor.requires_grad and torch.is_grad_enabled():
            raise ValueError("out= and device= record no gradient; detach the tensors first")
    if any(tensor.is_neg() for tensor in given):
        raise ValueError("out is a negated view; call resolve_neg() on it first")
    if not given and op.name == LINEAR:
        outputs: tuple[Any, ...] = (inputs[0].new_empty(linear_shape(inputs)),)
    else:
        outputs = given or new_outputs(op, inputs)
    run(op, tuple(t.resolve_neg() for t in inputs) + outputs, approximate, accuracy, device)
    # Autograd must notice if a tensor that it has saved is overwritten.
    torch.autograd.graph.increment_version(given)
    return outputs
