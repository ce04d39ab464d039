"""How a call finds its way, and how autograd records it. There are three ways:

- Straight to the kernel, if nothing but reverse-mode autograd could see the call. A trip through
  PyTorch's dispatcher to a kernel written in Python costs more than the GELU of a small tensor.
- Through torch.ops.ogive, for compilers, tracers, modes, transforms and DTensor.
- To PyTorch's own operator, for every other kind of tensor, and for ONNX.

The kernels give first derivatives in reverse mode. Every other derivative is PyTorch's, of a
formula: it does not differentiate a forward-mode rule written in Python, but takes it for constant.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual
from torch.compiler import is_dynamo_compiling

from ogive._operators import check_options
from ogive.torch import _native, _private
from ogive.torch._formulas import compose
from ogive.torch._kernels import accepts, compute, try_run
from ogive.torch._library import LIBRARY, OVERLOADS, split_arguments
from ogive.torch._table import BACKWARD, CURVES, TABLE

FLOATS = (torch.float32, torch.bfloat16, torch.float16, torch.float64)
_SHARDED: tuple[type, ...] = ()
if torch.distributed.is_available():
    from torch.distributed.tensor import DTensor

    _SHARDED = (DTensor,)
_SERVED_TYPES = (Tensor, torch.nn.Parameter, *_SHARDED)


def call(name: str, inputs: tuple[Tensor, ...], approximate: str, accuracy: str) -> Any:
    """Return the operator's result, for floating-point tensors of any kind."""
    if not is_dynamo_compiling():
        result = try_run(TABLE[name], inputs, approximate, accuracy)
        if result is not None:
            return result
        if accepts(inputs):
            return call_directly(name, inputs, approximate, accuracy)
    check_options(approximate, accuracy)
    if all(map(_is_served, inputs)) and not torch.onnx.is_in_onnx_export():
        return OVERLOADS[name](*inputs, approximate, accuracy)
    if name not in CURVES:
        return compose(name, inputs, approximate, accuracy)
    options = (approximate,) if CURVES[name] == "gelu" else ()
    return getattr(_native, name)(*inputs, *options)


def _is_served(x: Tensor) -> bool:
    if isinstance(x, torch.fx.Proxy):
        return True
    return (
        # An export runs on subclasses that stand for plain tensors.
        (type(x) in _SERVED_TYPES or torch.compiler.is_exporting())
        and x.layout is torch.strided
        and not x.is_nested
        and x.dtype in FLOATS
        and x.device.type in ("cpu", "cuda", "meta")
    )


def needs_gradient(inputs: tuple[Tensor, ...]) -> bool:
    return torch.is_grad_enabled() and any(x.requires_grad for x in inputs)


def call_directly(name: str, inputs: tuple[Tensor, ...], approximate: str, accuracy: str) -> Any:
    """Return the operator's result, for inputs that `accepts` has passed."""
    result = partial(compute, name, inputs, approximate, accuracy)
    return _record(name, result, inputs, (approximate, accuracy))


def _record(
    name: str, result: Callable[[], Any], inputs: tuple[Tensor, ...], options: tuple[str, str]
) -> Any:
    if not needs_gradient(inputs):
        return result()
    if name in CURVES:
        return _RECORDERS[name].apply(result, options, *inputs)
    return compose(name, inputs, *options)


def _has_tangent(x: Tensor) -> bool:
    """A compiled graph enters forward mode unknown to Python. There is only one level."""
    # DTensor has no rule for the view that asking makes, so it is asked only if Python knows.
    return unpack_dual(x, level=None if isinstance(x, _SHARDED) else 0).tangent is not None


def _autograd_kernel(name: str, keys: Any, *args: Any) -> Any:
    """torch.library.register_autograd would not do: it gives forward mode zeros, silently."""
    inputs, options = split_arguments(TABLE[name], args)
    if _private.in_transform() or any(map(_has_tangent, inputs)):
        return compose(name, inputs, *options)
    if accepts(inputs):  # As when compiled code runs.
        return call_directly(name, inputs, *options)
    below = keys.remove(keys.highestPriorityTypeId())
    return _record(name, partial(OVERLOADS[name].redispatch, below, *args), inputs, options)


def _make_recorder(name: str) -> Any:
    """Return the class whose `apply` gives a result its place in autograd's graph."""

    def forward(
        ctx: Any, result: Callable[[], Any], options: tuple[str, str], *inputs: Tensor
    ) -> Any:
        ctx.options = options
        ctx.save_for_backward(*inputs)
        return result()

    def backward(ctx: Any, dy: Tensor) -> Any:
        gradients = call(name + BACKWARD, (*ctx.saved_tensors, dy), *ctx.options)
        return (None, None, *(gradients if isinstance(gradients, tuple) else [gradients]))

    return type(
        "Ogive" + name.title().replace("_", ""),  # It shows in each result's grad_fn.
        (torch.autograd.Function,),
        {"forward": staticmethod(forward), "backward": staticmethod(backward)},
    )


_RECORDERS = {name: _make_recorder(name) for name in CURVES}
for _name in TABLE:
    LIBRARY.impl(_name, partial(_autograd_kernel, _name), "Autograd", with_keyset=True)
