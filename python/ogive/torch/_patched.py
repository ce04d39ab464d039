"""The subclasses that `patch` gives to modules.

A module only changes its class, so its state, its hooks and every reference to it stay as they are.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial, update_wrapper
from operator import itemgetter
from types import FunctionType
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ogive.torch._modules import GELU, QuickGELU, SiLU
from ogive.torch._private import CHILDREN, has_hooks
from ogive.torch._recognize import Activation, GatedMlp, activation_of, gated_mlp_of
from ogive.torch._substitute import LEAST_MLP_INPUT, is_small, saves_through_hooks, substitute

# Takes a module and its input. Returns the output, or None to leave it to the original forward.
_Attempt = Callable[[Any, Any], Any]

_MODULES = {"gelu": GELU, "gelu_quick": QuickGELU, "silu": SiLU}
GATED = {"gelu": "geglu", "silu": "swiglu"}

# Each subclass's original class and accuracy.
ORIGINS: dict[type, tuple[type, str]] = {}
# What each patched activation computes.
ACTIVATIONS: dict[type, Activation] = {}
# Those that have a gated operator, each with the one function of PyTorch's that it stands for.
_FUSIBLE: dict[type, Callable[[Tensor], Tensor] | None] = {}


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
        if not is_composite and is_small(x, name, form, module.accuracy):
            return None
        return substitute(name, (x,), form, module.accuracy, has_inplace and bool(module.inplace))

    return attempt


def _gated_attempt(mlp: GatedMlp, accuracy: str) -> _Attempt:
    down, activation, gate, up = mlp
    least = 0 if accuracy == "precise" else LEAST_MLP_INPUT

    def fused(module: Any, x: Any, function: Any, name: str, form: str, tier: str) -> Any:
        if saves_through_hooks():
            return None
        project = getattr(module, gate)
        # If nobody else can have seen the gate, its memory takes the result.
        is_seen = type(project) is not nn.Linear or has_hooks(project) or "forward" in vars(project)
        inputs = project(x), getattr(module, up)(x)
        y = substitute(GATED[name], inputs, form, tier, not (is_seen or torch.is_grad_enabled()))
        y = function(inputs[0]) * inputs[1] if y is None else y
        del inputs
        return getattr(module, down)(y)

    if isinstance(activation, Activation):
        name = activation.name

        def with_function(module: Any, x: Any) -> Any:
            if type(x) is Tensor and type(count := x.numel()) is int and count < least:
                return None
            return fused(module, x, getattr(functional, name), name, "none", accuracy)

        return with_function

    children = itemgetter(*mlp)

    def with_module(module: Any, x: Any) -> Any:
        state = vars(module)
        try:
            project_down, function, project_gate, project_up = children(state[CHILDREN])
        except KeyError:
            return None
        if not (can_be_fused(function) and state.keys().isdisjoint(mlp)) or has_hooks(function):
            return None
        is_short = type(x) is Tensor and type(count := x.numel()) is int and count < least
        if is_short and (native := _FUSIBLE[type(function)]):
            # Sparing the activation's call and Module.__getattr__ makes up for the questions above.
            return project_down(native(project_gate(x)) * project_up(x))
        name, form, _ = ACTIVATIONS[type(function)]
        return fused(module, x, function, name, form or function.approximate, function.accuracy)

    return with_module


def _one_operator(activation: Activation) -> Callable[[Tensor], Tensor] | None:
    if activation.name == "silu":
        return functional.silu
    if activation.is_composite or activation.approximate is None:
        return None
    return partial(functional.gelu, approximate=activation.approximate)


def can_be_fused(module: object) -> bool:
    """Whether this is a patched activation that a gated operator can stand for."""
    return type(module) in _FUSIBLE and not (
        "forward" in vars(module) or vars(module).get("inplace")
    )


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
        if activation.name in GATED:
            _FUSIBLE[kind] = _one_operator(activation)
    return kind
