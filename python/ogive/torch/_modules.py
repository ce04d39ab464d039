"""The GELU module, and its substitution into existing models."""

from __future__ import annotations

from typing import get_args

from torch import Tensor, nn

from ogive._api import Accuracy, Approximate
from ogive.torch._functions import gelu

# QuickGELUActivation and ClippedGELUActivation are absent: they are different functions.
_TRANSFORMERS_FORMS: dict[str, Approximate] = {
    "GELUActivation": "none",
    "AccurateGELUActivation": "tanh",
    "FastGELUActivation": "tanh",
    "GELUTanh": "tanh",
    "NewGELUActivation": "tanh",
    "PytorchGELUTanh": "tanh",
}


def _require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")


class GELU(nn.Module):
    """A replacement for torch.nn.GELU."""

    def __init__(
        self, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
    ) -> None:
        super().__init__()
        _require_choice("approximation", approximate, get_args(Approximate))
        _require_choice("accuracy", accuracy, get_args(Accuracy))
        self.approximate = approximate
        self.accuracy = accuracy

    def forward(self, input: Tensor) -> Tensor:
        return gelu(input, self.approximate, accuracy=self.accuracy)

    def extra_repr(self) -> str:
        return f"approximate={self.approximate!r}, accuracy={self.accuracy!r}"


def _form_of(module: nn.Module | None) -> Approximate | None:
    """Exact classes only, since a subclass may compute anything."""
    kind = type(module)
    if kind is nn.GELU:
        form: Approximate = vars(module)["approximate"]
        return form
    if kind.__module__ == "transformers.activations":
        return _TRANSFORMERS_FORMS.get(kind.__name__)
    return None


def patch(model: nn.Module, *, accuracy: Accuracy = "standard") -> int:
    """Replace the GELU modules inside model with Ogive's of the same form, and return how many.

    Hooks and the training flag carry over. A module that is used in several places stays one
    module and counts once. Calls to torch.nn.functional.gelu are not modules and stay as they are.
    """
    if not isinstance(model, nn.Module):
        raise TypeError(f"model must be a torch.nn.Module, not {type(model).__name__}")
    _require_choice("accuracy", accuracy, get_args(Accuracy))
    module_state = vars(nn.Module()).keys()
    replacements: dict[nn.Module, GELU] = {}
    for parent in list(model.modules()):
        # named_children() would skip a module's second use.
        for name, child in list(parent._modules.items()):
            form = _form_of(child)
            if form is None:
                continue
            if child not in replacements:
                replacements[child] = GELU(form, accuracy=accuracy)
                for key in module_state:
                    object.__setattr__(replacements[child], key, vars(child)[key])
            setattr(parent, name, replacements[child])
    return len(replacements)
