"""Says what a module computes, if that is certain. It runs none of the module's code."""

from __future__ import annotations

import dis
from functools import lru_cache, partial
from inspect import CO_VARARGS, CO_VARKEYWORDS, getattr_static
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from torch import nn
from torch.nn import functional

from ogive._operators import Approximate


class Activation(NamedTuple):
    """An operator's name, and its form. A form of None is the module's own `approximate`."""

    name: str
    approximate: Approximate | None = "none"
    is_composite: bool = False  # The module takes several of PyTorch's operators.


class GatedMlp(NamedTuple):
    """down(activation(gate(x)) * up(x)), by the names of those children.

    The activation may be a function of torch.nn.functional instead.
    """

    down: str
    activation: str | Activation
    gate: str
    up: str


# Exact classes only, since a subclass may compute anything.
_ACTIVATIONS = {
    "torch.nn.modules.activation.GELU": Activation("gelu", None),
    "torch.nn.modules.activation.SiLU": Activation("silu"),
    "transformers.activations.AccurateGELUActivation": Activation("gelu", "tanh", True),
    "transformers.activations.FastGELUActivation": Activation("gelu", "tanh", True),
    "transformers.activations.GELUActivation": Activation("gelu"),
    "transformers.activations.GELUTanh": Activation("gelu", "tanh"),
    "transformers.activations.NewGELUActivation": Activation("gelu", "tanh", True),
    "transformers.activations.PytorchGELUTanh": Activation("gelu", "tanh"),
    "transformers.activations.QuickGELUActivation": Activation("gelu_quick", "none", True),
    "transformers.activations.SiLUActivation": Activation("silu"),
}


def _plain_forward(kind: type) -> FunctionType | None:
    """The class's forward, if it is a function of self and one input, and nothing else."""
    forward = getattr_static(kind, "forward", None)
    if not isinstance(forward, FunctionType):
        return None
    code = forward.__code__
    has_more = code.co_kwonlyargcount or code.co_flags & (CO_VARARGS | CO_VARKEYWORDS)
    return forward if code.co_argcount == 2 and not has_more else None


def activation_of(kind: type) -> Activation | None:
    activation = _ACTIVATIONS.get(f"{kind.__module__}.{kind.__qualname__}")
    forward = _plain_forward(kind) if activation else None
    # Another library may have put its own forward in the class.
    return activation if forward and forward.__module__ == kind.__module__ else None


def keeps_its_function(module: nn.Module, activation: Activation) -> bool:
    """Two of transformers' modules call their attribute `act`, which anybody may have replaced."""
    act = getattr(module, "act", None)
    if act is None or getattr(act, "__self__", None) is module:
        return True
    call = partial(act)  # This flattens a partial.
    form = call.keywords.get("approximate", "none")
    return call.func is functional.gelu and form == activation.approximate


# A forward is a gated MLP's if it compiles to the same instructions as one of these. Only the names
# may differ, and the compiler lists those in the order of their first use.


def _returned(self: Any, x: Any) -> Any:
    return self.down(self.activation(self.gate(x)) * self.up(x))


def _assigned(self: Any, x: Any) -> Any:
    y = self.down(self.activation(self.gate(x)) * self.up(x))
    return y


def _reassigned(self: Any, x: Any) -> Any:
    x = self.down(self.activation(self.gate(x)) * self.up(x))
    return x


def _with_function(self: Any, x: Any) -> Any:
    return self.down(functional.silu(self.gate(x)) * self.up(x))


@lru_cache(256)
def _instructions(code: CodeType) -> list[tuple[str, object]]:
    """Names become positions, and a method's call reads like any other."""
    return [
        (
            step.opname.replace("LOAD_METHOD", "LOAD_ATTR"),
            code.co_names.index(step.argval) if step.opcode in dis.hasname else step.arg,
        )
        for step in dis.get_instructions(code)
        if step.opname not in ("NOP", "PUSH_NULL")
    ]


_WITH_MODULE = [_instructions(form.__code__) for form in (_returned, _assigned, _reassigned)]
_WITH_FUNCTION = _instructions(_with_function.__code__)


def gated_mlp_of(kind: type) -> GatedMlp | None:
    forward = _plain_forward(kind)
    if forward is None:
        return None
    instructions, names = _instructions(forward.__code__), forward.__code__.co_names
    if instructions in _WITH_MODULE:
        return GatedMlp(*names)
    if instructions == _WITH_FUNCTION:
        down, library, function, gate, up = names
        if forward.__globals__.get(library) is functional and function in ("gelu", "silu"):
            return GatedMlp(down, Activation(function), gate, up)
    return None
