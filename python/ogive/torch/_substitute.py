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

# From how many elements a kernel beats handing the call on to PyTorch's one operator; and from how
# many it makes up for recording the call from Python as well. `precise` is asked for its results,
# so it has no such limit. bench/python/break_even.py measures these.
_LEAST = 512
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


def substitute(
    name: str,
    inputs: tuple[Any, ...],
    approximate: str,
    accuracy: str,
    in_place: bool = False,
    is_composite: bool = False,
) -> Tensor | None:
    """Return the operator's result, or None to leave the call to PyTorch. Not for compilers.

    `is_composite` says that PyTorch would take several operators, which is slower at any size.
    """
    least = 0 if accuracy == "precise" else 1 if is_composite else _LEAST
    y = try_run(TABLE[name], inputs, approximate, accuracy, in_place, least)
    if y is False:
        return None
    if y is not None:
        if in_place:
            increment_version(y)
        return y
    if has_torch_function(inputs):
        return _beneath_our_mode(name, inputs, approximate, accuracy, in_place, is_composite)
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
