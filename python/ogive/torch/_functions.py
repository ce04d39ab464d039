"""The functional interface: type promotion and autocast in front of the operators."""

from __future__ import annotations

import torch
from torch import Tensor

from ogive._api import Accuracy, Approximate
from ogive._arrays import linear_shape
from ogive.torch._dispatch import call

_FLOATS = (torch.float32, torch.bfloat16, torch.float16, torch.float64)


def as_float(name: str, x: Tensor) -> Tensor:
    """Return x, promoted to float32 if it holds integers."""
    if not isinstance(x, Tensor):
        if isinstance(x, torch.fx.Proxy):
            return x
        raise TypeError(f"{name} must be a Tensor, not {type(x).__name__}")
    if x.dtype in _FLOATS:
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


def erf(x: Tensor, *, accuracy: Accuracy = "standard") -> Tensor:
    """Return the error function of each element, like torch.erf."""
    return call("erf", (as_float("x", x),), "none", accuracy)


def gelu(
    x: Tensor, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
) -> Tensor:
    """Return the GELU of each element, like torch.nn.functional.gelu."""
    return call("gelu", (as_float("x", x),), approximate, accuracy)


def bias_gelu(
    x: Tensor, bias: Tensor, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
) -> Tensor:
    """Return gelu(x + bias) in one pass, with bias along the last axis.

    Under autocast the bias takes x's type, as it would inside the linear layer.
    """
    x, bias = as_float("x", x), as_float("bias", bias)
    if isinstance(x, Tensor) and not x.is_meta and torch.is_autocast_enabled(x.device.type):
        bias = bias.to(x.dtype)
    return call("bias_gelu", _promoted(x, bias), approximate, accuracy)


def geglu(
    gate: Tensor, up: Tensor, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
) -> Tensor:
    """Return gelu(gate) * up in one pass. The two have one shape, and may be halves of a tensor."""
    gate, up = _promoted(as_float("gate", gate), as_float("up", up))
    return call("geglu", (gate, up), approximate, accuracy)


def linear_gelu(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    approximate: Approximate = "none",
    *,
    accuracy: Accuracy = "standard",
) -> Tensor:
    """Return gelu(linear(x, weight, bias)).

    The product is PyTorch's, which the backward pass needs to keep anyway, and so is rounded to
    x's type. Bias and GELU follow in one pass.
    """
    x, weight = as_float("x", x), as_float("weight", weight)
    if isinstance(x, Tensor) and isinstance(weight, Tensor):
        fits = x.dim() > 0 and weight.dim() == 2 and x.shape[-1] == weight.shape[1]
        if not fits or (isinstance(bias, Tensor) and bias.shape != weight.shape[:1]):
            linear_shape((x, weight) if bias is None else (x, weight, bias))  # It says why.
    product = torch.nn.functional.linear(x, weight)
    if bias is None:
        return gelu(product, approximate, accuracy=accuracy)
    return bias_gelu(product, bias, approximate, accuracy=accuracy)
