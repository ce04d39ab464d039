"""The functional interface: type promotion and autocast in front of the operators."""

from __future__ import annotations

from functools import partial

import torch
from torch import Tensor
from torch.compiler import is_dynamo_compiling

from ogive._operators import Accuracy, Approximate, linear_shape
from ogive.torch import _native
from ogive.torch._dispatch import FLOATS, call
from ogive.torch._kernels import try_run
from ogive.torch._table import TABLE

_HALVES = (torch.bfloat16, torch.float16)


def as_float(name: str, x: Tensor, may_be_complex: bool = False) -> Tensor:
    """Return x, promoted to float32 if it holds integers. PyTorch has a complex sigmoid only."""
    if not isinstance(x, Tensor):
        if isinstance(x, torch.fx.Proxy):
            return x
        raise TypeError(f"{name} must be a Tensor, not {type(x).__name__}")
    if x.dtype in FLOATS or x.is_quantized or (may_be_complex and x.is_complex()):
        return x
    if x.is_floating_point() or x.is_complex():
        raise TypeError(
            f"{name} must hold integers or float16, bfloat16, float32, float64, not {x.dtype}"
        )
    return x.float()


def _promoted(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    if a.dtype is b.dtype:
        return a, b
    dtype = torch.promote_types(a.dtype, b.dtype)
    return a.to(dtype), b.to(dtype)


def _is_autocast(x: Tensor) -> bool:
    if not isinstance(x, Tensor) or x.is_meta:
        return False
    return torch.is_autocast_enabled(x.device.type)


def _unary(name: str, x: Tensor, approximate: str, accuracy: str) -> Tensor:
    # `call` tries this too, but the way there would take a tenth of a small call.
    if not is_dynamo_compiling():
        y = try_run(TABLE[name], (x,), approximate, accuracy)
        if y is not None:
            return y
    return call(name, (as_float("x", x, name in ("gelu_quick", "silu")),), approximate, accuracy)


def erf(x: Tensor, *, accuracy: Accuracy = "standard") -> Tensor:
    """Return the error function of each element, like torch.erf."""
    return _unary("erf", x, "none", accuracy)


def gelu(
    x: Tensor, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
) -> Tensor:
    """Return the GELU of each element, like torch.nn.functional.gelu."""
    return _unary("gelu", x, approximate, accuracy)


def gelu_quick(x: Tensor, *, accuracy: Accuracy = "standard") -> Tensor:
    """Return x * sigmoid(1.702 x)."""
    return _unary("gelu_quick", x, "none", accuracy)


def silu(x: Tensor, *, accuracy: Accuracy = "standard") -> Tensor:
    """Return x * sigmoid(x), like torch.nn.functional.silu."""
    return _unary("silu", x, "none", accuracy)


def bias_gelu(
    x: Tensor, bias: Tensor, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
) -> Tensor:
    """Return gelu(x + bias) in one pass, with bias along the last axis.

    Under autocast the bias takes x's type, as it would inside the linear layer.
    """
    x, bias = as_float("x", x), as_float("bias", bias)
    if _is_autocast(x):
        bias = bias.to(x.dtype)
    return call("bias_gelu", _promoted(x, bias), approximate, accuracy)


def geglu(
    gate: Tensor, up: Tensor, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
) -> Tensor:
    """Return gelu(gate) * up in one pass. The two have one shape, and may be halves of a tensor."""
    gate, up = _promoted(as_float("gate", gate), as_float("up", up))
    return call("geglu", (gate, up), approximate, accuracy)


def swiglu(gate: Tensor, up: Tensor, *, accuracy: Accuracy = "standard") -> Tensor:
    """Return silu(gate) * up in one pass. The two have one shape, and may be halves of a tensor."""
    gate, up = _promoted(as_float("gate", gate, True), as_float("up", up, True))
    return call("swiglu", (gate, up), "none", accuracy)


def linear_gelu(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    approximate: Approximate = "none",
    *,
    accuracy: Accuracy = "standard",
) -> Tensor:
    """Return gelu(linear(x, weight, bias)).

    The product is PyTorch's, which the backward pass needs to keep anyway. Bias and GELU follow in
    one pass. For 16-bit x and weight all of that is done in float32, so that only the result is
    rounded.
    """
    x, weight = as_float("x", x), as_float("weight", weight)
    if isinstance(x, Tensor) and isinstance(weight, Tensor):
        fits = x.dim() > 0 and weight.dim() == 2 and x.shape[-1] == weight.shape[1]
        if not fits or (isinstance(bias, Tensor) and bias.shape != weight.shape[:1]):
            linear_shape((x, weight) if bias is None else (x, weight, bias))  # It says why.
        if x.dtype is weight.dtype and x.dtype in _HALVES:
            return _in_float32(x, weight, bias, approximate, accuracy)
    product = torch.nn.functional.linear(x, weight)
    if bias is None:
        return gelu(product, approximate, accuracy=accuracy)
    return bias_gelu(product, bias, approximate, accuracy=accuracy)


def _in_float32(
    x: Tensor, weight: Tensor, bias: Tensor | None, approximate: Approximate, accuracy: Accuracy
) -> Tensor:
    if _is_autocast(x):  # It would narrow the operands again.
        with torch.autocast(x.device.type, enabled=False):
            y = _in_float32(x, weight, bias, approximate, accuracy)
        return y.to(torch.get_autocast_dtype(x.device.type))
    y = linear_gelu(x.float(), weight.float(), bias, approximate, accuracy=accuracy)
    return y.to(x.dtype if bias is None else torch.promote_types(x.dtype, bias.dtype))


for _function in (erf, gelu, gelu_quick, silu, bias_gelu, geglu, swiglu, linear_gelu):
    vars(_function)["__prepare_scriptable__"] = partial(getattr, _native, _function.__name__)
