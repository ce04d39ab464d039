"""Puts Ogive's kernels into an existing model, takes them out, and says where they are."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field

from torch import jit, nn

from ogive._operators import Accuracy, check_options
from ogive.torch._modules import GELU, QuickGELU, SiLU
from ogive.torch._patched import ACTIVATIONS, GATED, ORIGINS, can_be_fused, patched_class
from ogive.torch._recognize import Activation, activation_of, gated_mlp_of, keeps_its_function

_SOUNDS_LIKE_OURS = re.compile("gelu|silu|swish|swiglu|geglu", re.IGNORECASE)
_FUNCTIONS = {"gelu": nn.functional.gelu, "silu": nn.functional.silu}


def _require_module(model: object) -> None:
    if not isinstance(model, nn.Module):
        raise TypeError(f"model must be a torch.nn.Module, not {type(model).__name__}")


def _original_class(module: nn.Module) -> type:
    return ORIGINS[type(module)][0] if type(module) in ORIGINS else type(module)


def _obstacle(module: nn.Module) -> str | None:
    """Why a module of a class that is recognized has to stay as it is."""
    kind = _original_class(module)
    if "forward" in vars(module):
        return "its forward has been replaced"
    if activation := activation_of(kind):
        return None if keeps_its_function(module, activation) else "its function has been replaced"
    hooks = {"__new__", "__init_subclass__", "__reduce__", "__reduce_ex__"}
    if type(kind) is not type or any(hooks & vars(base).keys() for base in kind.__mro__[:-1]):
        return "its class has its own way to make or copy instances"
    mlp = gated_mlp_of(kind)
    if mlp and isinstance(mlp.activation, str):
        if any(hasattr(kind, str(name)) for name in mlp) or not vars(module).keys().isdisjoint(mlp):
            return "its parts are not all child modules"
        fits = can_be_fused(getattr(module, mlp.activation, None))
        return None if fits else "its activation has no gated operator"
    return None


def patch(model: nn.Module, *, accuracy: Accuracy = "standard", verbose: bool = False) -> int:
    """Give model's GELUs, SiLUs and gated MLPs Ogive's kernels, and return how many activations.

    Each module stays the same object and gets a subclass of its class, which runs the original
    code wherever the kernels would not serve or not gain. A module that is used in several places
    counts once, and so does a gated MLP with its activation. `verbose` prints `report(model)`.
    """
    _require_module(model)
    check_options("none", accuracy)
    count = 0
    for recognize in (activation_of, gated_mlp_of):  # An MLP is fused if its activation is ours.
        for module in model.modules():
            original = _original_class(module)
            if recognize(original) and not _obstacle(module):
                kind = patched_class(original, accuracy)
                count += kind is not type(module) and _holds_activation(module)
                module.__class__ = kind
    if verbose:
        print(report(model))
    return count


def _holds_activation(module: nn.Module) -> bool:
    """False for a gated MLP whose activation is a module, which is counted by itself."""
    mlp = gated_mlp_of(_original_class(module))
    return mlp is None or isinstance(mlp.activation, Activation)


def unpatch(model: nn.Module) -> int:
    """Give every patched module in model its own class back, and return how many activations."""
    _require_module(model)
    patched = [module for module in model.modules() if type(module) in ORIGINS]
    for module in patched:
        module.__class__ = _original_class(module)
    return sum(map(_holds_activation, patched))


@dataclass(frozen=True)
class Report:
    """By module name: the operator that `changed` modules use, and why others were `left`."""

    changed: dict[str, str] = field(default_factory=dict)
    left: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        lines = []
        for verb, modules in (("changed", self.changed), ("left", self.left)):
            groups = defaultdict(list)
            for name, note in modules.items():
                groups[re.sub(r"\b\d+\b", "*", name), note].append(name)
            for (pattern, note), names in groups.items():
                place = f"{pattern} ({len(names)})" if names[1:] else names[0] or "the model"
                lines.append(f"{verb} {place}: {note}")
        return "\n".join(lines) or "no GELU or SiLU was found"


def report(model: nn.Module) -> Report:
    """Return which of model's modules are patched, and which activations are not."""
    _require_module(model)
    found = Report()
    for name, module in model.named_modules():
        if type(module) in ORIGINS and not _obstacle(module):
            found.changed[name] = _operator(module)
        elif reason := _why_left(module):
            found.left[name] = reason
    return found


def _operator(module: nn.Module) -> str:
    if type(module) in ACTIVATIONS:
        return ACTIVATIONS[type(module)].name + _form(module)
    mlp = gated_mlp_of(_original_class(module))
    assert mlp
    if isinstance(mlp.activation, Activation):
        return GATED[mlp.activation.name]
    activation = getattr(module, mlp.activation)
    return GATED[ACTIVATIONS[type(activation)].name] + _form(activation)


def _form(activation: nn.Module) -> str:
    return " (tanh)" if getattr(activation, "approximate", None) == "tanh" else ""


def _why_left(module: nn.Module) -> str | None:
    kind = _original_class(module)
    if isinstance(module, jit.ScriptModule):
        return "it is TorchScript" if _SOUNDS_LIKE_OURS.search(module.original_name) else None
    if activation_of(kind) or gated_mlp_of(kind):
        return _obstacle(module) or "it has not been patched"
    if isinstance(module, (GELU, QuickGELU, SiLU)):
        return None
    code = getattr(module.forward, "__code__", None)
    names = code.co_names if code else ()
    for name, function in _FUNCTIONS.items():
        is_called = name in names and not isinstance(getattr(module, name, None), nn.Module)
        if is_called or any(value is function for value in vars(module).values()):
            return f"it calls the function {name}, which patch_functions() reaches"
    if _SOUNDS_LIKE_OURS.search(kind.__name__):
        return f"{kind.__name__} is not a class that is known to be safe to patch"
    return None
