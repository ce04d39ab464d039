"""Derivatives of every operator, in reverse and forward mode.

First derivatives run on Ogive's kernels. Second derivatives are composed from PyTorch's operators.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor


class Curve(NamedTuple):
    """The function f that an operator applies."""

    call: Callable[[str, tuple[Tensor, ...], str, str], Any]
    name: str
    approximate: str
    accuracy: str

    def run(self, operator: str, *tensors: Tensor) -> Any:
        return self.call(operator, tensors, self.approximate, self.accuracy)

    def slope(self, x: Tensor, factor: Tensor) -> Tensor:
        """f'(x) * factor"""
        return self.run(f"{self.name}_backward", x, factor)

    def curvature(self, x: Tensor, factor: Tensor) -> Tensor:
        """f''(x) * factor"""
        # Past 30 every form is zero even in float64; the clamp keeps inf * 0 away.
        z = _widened(x).clamp(-30, 30)
        square = z * z
        if self.name == "erf":
            second = -4 / math.sqrt(math.pi) * z * torch.exp(-square)
        elif self.approximate == "none":
            second = (2 - square) * torch.exp(-square / 2) / math.sqrt(2 * math.pi)
        else:
            # f = z * sigmoid(v), with v = linear * z + cubic * z^3.
            linear = math.sqrt(8 / math.pi)
            cubic = 0.044715 * linear
            v, dv = z * (linear + cubic * square), linear + 3 * cubic * square
            up, down = torch.sigmoid(v), torch.sigmoid(-v)
            second = up * down * (2 * dv + 6 * cubic * square + z * dv * dv * (down - up))
        return (second * factor).to(x.dtype)


def _widened(x: Tensor) -> Tensor:
    return x if x.dtype == torch.float64 else x.float()


def _row_sum(x: Tensor) -> Tensor:
    return x.unsqueeze(0).sum(tuple(range(x.dim())))


# A pull rule takes the curve, the inputs and the outputs' gradients, and returns the inputs'
# gradients. A push rule takes the curve, the inputs and their tangents, and returns the outputs'.


def _pull_forward(f: Curve, x: Tensor, g: Tensor) -> tuple[Tensor, ...]:
    return (f.slope(x, g),)


def _push_forward(f: Curve, x: Tensor, tx: Tensor) -> Tensor:
    return f.slope(x, tx)


def _pull_backward(f: Curve, x: Tensor, dy: Tensor, g: Tensor) -> tuple[Tensor, ...]:
    return f.curvature(x, dy * g), f.slope(x, g)


def _push_backward(f: Curve, x: Tensor, dy: Tensor, tx: Tensor, tdy: Tensor) -> Tensor:
    return f.curvature(x, dy * tx) + f.slope(x, tdy)


def _pull_bias(f: Curve, *tensors: Tensor) -> Any:
    return f.run("bias_gelu_backward", *tensors)


def _push_bias(f: Curve, x: Tensor, bias: Tensor, tx: Tensor, tbias: Tensor) -> Tensor:
    return f.slope(x + bias, tx + tbias)


def _pull_gate(f: Curve, *tensors: Tensor) -> Any:
    return f.run("geglu_backward", *tensors)


def _push_gate(f: Curve, gate: Tensor, up: Tensor, tgate: Tensor, tup: Tensor) -> Tensor:
    return f.slope(gate, up * tgate) + f.run("geglu", gate, tup)


def _pull_bias_backward(f: Curve, *tensors: Tensor) -> tuple[Tensor, ...]:
    x, bias, dy, gdx, gdbias = tensors
    gx, gdy = _pull_backward(f, x + bias, dy, gdx + gdbias)
    return gx, _row_sum(gx), gdy


def _push_bias_backward(f: Curve, *tensors: Tensor) -> tuple[Tensor, ...]:
    x, bias, dy, tx, tbias, tdy = tensors
    tdx = _push_backward(f, x + bias, dy, tx + tbias, tdy)
    return tdx, _row_sum(tdx)


def _pull_gate_backward(f: Curve, *tensors: Tensor) -> tuple[Tensor, ...]:
    gate, up, dy, gdgate, gdup = tensors
    return (
        _push_backward(f, gate, up * dy, gdgate, dy * gdup),
        f.slope(gate, dy * gdgate),
        _push_gate(f, gate, up, gdgate, gdup),
    )


def _push_gate_backward(f: Curve, *tensors: Tensor) -> tuple[Tensor, ...]:
    gate, up, dy, tgate, tup, tdy = tensors
    return (
        _push_backward(f, gate, up * dy, tgate, tup * dy + up * tdy),
        _push_gate(f, gate, dy, tgate, tdy),
    )


_Rule = Callable[..., Any]
RULES: dict[str, tuple[_Rule, _Rule]] = {
    "erf": (_pull_forward, _push_forward),
    "gelu": (_pull_forward, _push_forward),
    "erf_backward": (_pull_backward, _push_backward),
    "gelu_backward": (_pull_backward, _push_backward),
    "bias_gelu": (_pull_bias, _push_bias),
    "geglu": (_pull_gate, _push_gate),
    "bias_gelu_backward": (_pull_bias_backward, _push_bias_backward),
    "geglu_backward": (_pull_gate_backward, _push_gate_backward),
}
