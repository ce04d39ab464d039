"""Whether a call that was written for PyTorch's operator gains from Ogive's kernel."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor
from torch.autograd.graph import disable_saved_tensors_hooks, increment_version
from torch.overrides import handle_torch_function, has_torch_function

from ogive.torch._dispatch import call_directly
from ogive.torch._kernels import accepts, try_run
from ogive.torch._table import TABLE

# From how many elements a kernel beats PyTorch's operator inside a model. There a layer's weights
# have pushed our code out of the caches, while PyTorch's shares most of its own with the operators
# around it. In a loop, as bench/python/break_even.py has it, 512 would do.
_LEAST = 8192
LEAST_MLP_INPUT = _LEAST // 3  # A gated MLP's gate is about three times as wide as its input.
# And from how many it makes up for recording the call from Python as well.
_LEAST_TO_RECORD = 48 * 1024

IN_OUR_MODE = ContextVar("IN_OUR_MODE", default=False)


def saves_through_hooks() -> bool:
    """Whether autograd's saved tensors pass through hooks, as under activation checkpointing.

    A checkpoint runs twice and must save the same tensors, though a mode or a hook that rules out
    our kernel may be there only once.
    """
    if not torch.is_grad_enabled():
        return False
    try:
        with disable_saved_tensors_hooks("There are none."):
            return False
    except RuntimeError:
        return True


def is_small(x: Any, name: str, approximate: str, accuracy: str) -> bool:
    """Whether PyTorch's one operator is the quicker. `precise` is asked for its results."""
    if type(x) is not Tensor or accuracy == "precise":
        return False
    count = x.numel()  # To a tracer this is a tensor.
    if type(count) is not int or count >= _LEAST:
        return False
    # PyTorch hands this one to oneDNN, which is slower to start than we are.
    return not (name == "gelu" and approximate == "none" and x.dtype is torch.float32 and count > 1)


def substitute(
    name: str, inputs: tuple[Any, ...], approximate: str, accuracy: str, in_place: bool = False
) -> Tensor | None:
    """Return the operator's result, or None to leave the call to PyTorch. Not for compilers."""
    y = try_run(TABLE[name], inputs, approximate, accuracy, in_place, accuracy != "precise")
    if y is False:
        return None
    if y is not None:
        if in_place:
            increment_version(y)
        return y
    if has_torch_function(inputs):
        return _beneath_our_mode(name, inputs, approximate, accuracy, in_place)
    if in_place or not torch.is_grad_enabled() or not accepts(inputs):
        return None
    first = inputs[0]
    if approximate not in ("none", "tanh"):  # PyTorch says what is wrong.
        return None
    if first.numel() < _LEAST_TO_RECORD and accuracy != "precise":
        return None
    if all(x.is_cpu and x.shape == first.shape and x.dtype is first.dtype for x in inputs):
        return None if saves_through_hooks() else call_directly(name, inputs, approximate, accuracy)
    return None


def _beneath_our_mode(name: str, inputs: tuple[Any, ...], *options: Any) -> Tensor | None:
    """Modules are patched inside `patch_functions` too. A mode is off while it handles a call."""
    if not IN_OUR_MODE.get() or any(type(x) is not Tensor for x in inputs):
        return None
    token = IN_OUR_MODE.set(False)
    try:
        return handle_torch_function(substitute, inputs, name, inputs, *options)
    finally:
        IN_OUR_MODE.reset(token)
