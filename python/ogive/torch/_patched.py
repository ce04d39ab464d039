"""The subclasses that `patch` gives to modules.

A module only changes its class, so its state, its hooks and every reference to it stay as they are.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, update_wrapper
from types import FunctionType
from typing import Any

import torch
from torch import nn

from ogive.torch._modules import GELU, QuickGELU, SiLU
from ogive.torch._private import has_hooks
from ogive.torch._recognize import Activation, GatedMlp, activation_of, gated_mlp_of
from ogive.torch._substitute import saves_through_hooks, substitute

# Takes a module and its input. Returns the output, or None to leave it to the original forward.
_Attempt = Callable[[Any, Any], Any]

_MODULES = {"gelu": GELU, "gelu_quick": QuickGELU, "silu": SiLU}
GATED = {"gelu": "geglu", "silu": "swiglu"}

# Each subclass's original class and accuracy.
ORIGINS: dict[type, tuple[type, str]] = {}
# What each patched activation computes.
ACTIVATIONS: dict[type, Activation] = {}


def _forward(original: Any, attempt: _Attempt) -> Any:
    is_compiling = torch.compiler.is_dynamo_compiling

    def forward(self: Any, x: Any) -> Any:
        if not is_compiling():
            y = attempt(self, x)
            if y is not None:
                return y
        return original(self, x)

    # The argument keeps its name, for callers that use it. TorchScript follows __wrapped__ to the
    # original's source, but looks its names up in this function's globals.
    code = forward.__code__.replace(co_varnames=(*original.__code__.co_varnames[:2], "_output"))
    wrapper = FunctionType(
        code, original.__globals__, None, original.__defaults__, forward.__closure__
    )
    return update_wrapper(wrapper, original)


def _activation_attempt(activation: Activation, has_inplace: bool) -> _Attempt:
    name, approximate, is_composite = activation

    def attempt(module: Any, x: Any) -> Any:
        form = approximate or module.approximate
        in_place = has_inplace and bool(module.inplace)
        return substitute(name, (x,), form, module.accuracy, in_place, is_composite)

    return attempt


def _gated_attempt(mlp: GatedMlp, accuracy: str) -> _Attempt:
    down_name, activation, gate_name, up_name = mlp

    def attempt(module: Any, x: Any) -> Any:
        if isinstance(activation, str):
            function = getattr(module, activation)
            if not can_be_fused(function) or has_hooks(function):
                return None
            name, form, _ = ACTIVATIONS[type(function)]
            tier = function.accuracy
        else:
            name, form, _ = activation
            function, tier = getattr(nn.functional, name), accuracy
        if saves_through_hooks():
            return None
        gate, up = getattr(module, gate_name)(x), getattr(module, up_name)(x)
        y = substitute(GATED[name], (gate, up), form or function.approximate, tier, False, True)
        return getattr(module, down_name)(function(gate) * up if y is None else y)

    return attempt


def can_be_fused(module: object) -> bool:
    """Whether this is a patched activation that a gated operator can stand for."""
    activation = ACTIVATIONS.get(type(module))
    if activation is None or activation.name not in GATED:
        return False
    state = vars(module)
    return "forward" not in state and not state.get("inplace")


def new_module(original: type, accuracy: str) -> Any:
    """Pickles name this function."""
    return object.__new__(patched_class(original, accuracy))


@cache
def patched_class(original: Any, accuracy: str) -> type:
    """Return the subclass of a class that `_recognize` knows. Any other is its own."""

    def reduce(self: Any, protocol: int) -> Any:
        """pickle could not find this class by its name."""
        recipe = original.__reduce_ex__(self, max(protocol, 2))
        return (new_module, (original, accuracy), *recipe[2:]) if type(self) is kind else recipe

    members = {"__module__": __name__, "__init__": original.__init__, "__reduce_ex__": reduce}
    bases: tuple[type, ...] = (original,)
    if activation := activation_of(original):
        ours = _MODULES[activation.name]
        bases = (ours,) if issubclass(ours, original) else (ours, original)
        attempt = _activation_attempt(activation, original is nn.SiLU)
        members["accuracy"] = accuracy
        if activation.approximate and ours is GELU:
            members["approximate"] = activation.approximate
    elif mlp := gated_mlp_of(original):
        attempt = _gated_attempt(mlp, accuracy)
    else:  # A pickle has outlived the code that was recognized.
        return original
    members["forward"] = _forward(original.forward, attempt)
    # Tools that shard and wrap models pick modules by the name of their class.
    kind = type(original.__name__, bases, members)
    ORIGINS[kind] = original, accuracy
    if activation:
        ACTIVATIONS[kind] = activation
    return kind
