"""PyTorch's own operators under Ogive's signatures. TorchScript compiles these in place of ours."""

import torch
from torch import Tensor
from torch.nn import functional


def erf(x: Tensor, accuracy: str = "standard") -> Tensor:
    return torch.erf(x)


def gelu(x: Tensor, approximate: str = "none", accuracy: str = "standard") -> Tensor:
    return functional.gelu(x, approximate=approximate)


def gelu_quick(x: Tensor, accuracy: str = "standard") -> Tensor:
    return x * torch.sigmoid(1.702 * x)


def silu(x: Tensor, accuracy: str = "standard") -> Tensor:
    return functional.silu(x)


def bias_gelu(
    x: Tensor, bias: Tensor, approximate: str = "none", accuracy: str = "standard"
) -> Tensor:
    return gelu(x + bias, approximate)


def geglu(
    gate: Tensor, up: Tensor, approximate: str = "none", accuracy: str = "standard"
) -> Tensor:
    return gelu(gate, approximate) * up


def swiglu(gate: Tensor, up: Tensor, accuracy: str = "standard") -> Tensor:
    return functional.silu(gate) * up


def linear_gelu(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    approximate: str = "none",
    accuracy: str = "standard",
) -> Tensor:
    if x.dtype == weight.dtype and x.dtype in [torch.float16, torch.bfloat16]:
        wide_bias = None if bias is None else bias.float()
        return gelu(functional.linear(x.float(), weight.float(), wide_bias), approximate).to(
            x.dtype
        )
    return gelu(functional.linear(x, weight, bias), approximate)
