"""Every operator as a formula in PyTorch's own, which it can differentiate to any order.

Unlike torch.nn.functional.gelu, these keep their limits at the infinities and their tails.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ogive.torch._table import BACKWARD, CURVES, TABLE

_LINEAR = math.sqrt(8 / math.pi)
_CUBIC = 0.044715 * _LINEAR
_QUICK = 1.702


class _Gate(NamedTuple):
    """The S-curve of a function x * S(x)."""

    value: Callable[[Tensor], Tensor]
    slope: Callable[[Tensor], Tensor]
    reach: float  # Past this, S is 0 or 1 even in float64.


def _sigmoid(v: Tensor) -> Tensor:
    """PyTorch's derivative, s * (1 - s), cancels for a positive v."""
    return torch.where(v > 0, 1 - torch.sigmoid(-v), torch.sigmoid(v))


def _logistic(
    inner: Callable[[Tensor], Tensor], inner_slope: Callable[[Tensor], Any], reach: float
) -> _Gate:
    def slope(x: Tensor) -> Tensor:
        v = inner(x)
        return _sigmoid(v) * _sigmoid(-v) * inner_slope(x)

    return _Gate(lambda x: _sigmoid(inner(x)), slope, reach)


_GATES = {
    "gelu": _Gate(
        lambda x: torch.erfc(x * -math.sqrt(0.5)) / 2,
        lambda x: torch.exp(x * x / -2) / math.sqrt(2 * math.pi),
        40,
    ),
    "gelu_tanh": _logistic(
        lambda x: x * (_LINEAR + _CUBIC * x * x), lambda x: _LINEAR + 3 * _CUBIC * x * x, 30
    ),
    "gelu_quick": _logistic(lambda x: _QUICK * x, lambda _: _QUICK, 500),
    "silu": _logistic(lambda x: x, lambda _: 1, 800),
}
_ERF_REACH = 30


def _within(reach: float, x: Tensor) -> Tensor:
    """This keeps inf * 0 away. A plain clamp would give NaN a derivative of zero."""
    return torch.where(x.abs() > reach, x.detach().clamp(-reach, reach), x)


def _value(curve: str, x: Tensor) -> Tensor:
    if curve == "erf":
        return torch.erf(_within(_ERF_REACH, x))
    gate = _GATES[curve]
    near = _within(gate.reach, x)
    return torch.where(x > gate.reach, x, near * gate.value(near))


def _slope(curve: str, x: Tensor) -> Tensor:
    if curve == "erf":
        return 2 / math.sqrt(math.pi) * torch.exp(-_within(_ERF_REACH, x).square())
    gate = _GATES[curve]
    near = _within(gate.reach, x)
    return gate.value(near) + near * gate.slope(near)


def compose(name: str, inputs: tuple[Tensor, ...], approximate: str, accuracy: str) -> Any:
    """Return what the operator does."""
    curve = CURVES[name.removesuffix(BACKWARD)] + ("_tanh" if approximate == "tanh" else "")
    dtype = inputs[0].dtype
    wide = torch.promote_types(dtype, torch.float32)
    given = {key: tensor.to(wide) for key, tensor in zip(TABLE[name].inputs, inputs, strict=True)}
    x = given[TABLE[name].inputs[0]]
    if "bias" in given:
        x = x + given["bias"]
    if accuracy == "precise" and x.device.type in ("cpu", "cuda"):
        x = x.double()
    if "dy" not in given:
        y = _value(curve, x)
        return (y * given["up"] if "up" in given else y).to(dtype)
    dx = _slope(curve, x) * given["dy"]
    if "bias" in given:
        return dx.to(dtype), dx.unsqueeze(0).sum(tuple(range(dx.dim()))).to(dtype)
    if "up" in given:
        return (dx * given["up"]).to(dtype), (_value(curve, x) * given["dy"]).to(dtype)
    return dx.to(dtype)
