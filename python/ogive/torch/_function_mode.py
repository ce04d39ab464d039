"""Reaches the activations that a model calls as functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from ogive._operators import Accuracy, check_options
from ogive.torch._substitute import IN_OUR_MODE, is_small, substitute

# Each function's operator, and the one keyword that it may be given.
_FUNCTIONS = {
    functional.gelu: ("gelu", "approximate"),
    functional.silu: ("silu", "inplace"),
    torch.erf: ("erf", None),
    torch.special.erf: ("erf", None),
    torch.Tensor.erf: ("erf", None),
}


class _Substitution(TorchFunctionMode):
    def __init__(self, accuracy: Accuracy) -> None:
        super().__init__()
        self._accuracy = accuracy

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if not torch.compiler.is_dynamo_compiling() and func in _FUNCTIONS:
            name, keyword = _FUNCTIONS[func]
            if len(args) == 1 and kwargs.keys() <= {keyword}:
                approximate, in_place = kwargs.get("approximate", "none"), kwargs.get("inplace")
                if not is_small(args[0], name, approximate, self._accuracy):
                    y = substitute(name, args, approximate, self._accuracy, bool(in_place))
                    if y is not None:
                        return y
        return func(*args, **kwargs)


@contextmanager
def patch_functions(*, accuracy: Accuracy = "standard") -> Iterator[None]:
    """Within this context, this thread's gelu, silu and erf functions use Ogive's kernels.

    Every other call to PyTorch inside it passes through Python, so keep it to the part that gains.
    """
    check_options("none", accuracy)
    token = IN_OUR_MODE.set(True)
    try:
        with _Substitution(accuracy):
            yield
    finally:
        IN_OUR_MODE.reset(token)
