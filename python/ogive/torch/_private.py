"""Every private name of PyTorch's that Ogive reads.

Each has a stand-in for a release that lacks it. A stand-in gives the cautious answer, which leads
to PyTorch's own operators or its dispatcher: slower, and still right.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import torch
from torch import nn
from torch.autograd import forward_ad

# The names that this PyTorch lacks.
MISSING: list[str] = []


def _find(path: str, stand_in: Any) -> Any:
    try:
        return attrgetter(path)(torch)
    except AttributeError:
        MISSING.append(path)
        return stand_in


def _yes() -> bool:
    return True


in_dispatch_mode: Callable[[], object] = _find("_C._len_torch_dispatch_stack", _yes)
in_transform: Callable[[], object] = _find("_C._are_functorch_transforms_active", _yes)
is_profiling: Callable[[], object] = _find("autograd._profiler_enabled", _yes)

# PyTorch's extension module, through which the libraries that it has loaded can be searched.
EXTENSION_PATH: str | None = _find("_C.__file__", None)

in_forward_mode: Callable[[], object] = _yes
if _find("autograd.forward_ad._current_level", None) is not None:

    def in_forward_mode() -> bool:
        return forward_ad._current_level >= 0


# Where a module keeps its children. One that has no such attribute runs its original code.
CHILDREN = "_modules"

_HOOKS = ("_forward_pre_hooks", "_forward_hooks", "_backward_pre_hooks", "_backward_hooks")
_GLOBAL_HOOKS = [_find(f"nn.modules.module._global{name}", True) for name in _HOOKS]
_GLOBAL_HOOKS += [True for name in _HOOKS if not hasattr(nn.Module(), name)]  # The stand-in.
_own_hooks = attrgetter(*_HOOKS)


def has_hooks(module: nn.Module) -> bool:
    """Whether a hook would run if the module were called."""
    return any(_GLOBAL_HOOKS) or any(_own_hooks(module))
