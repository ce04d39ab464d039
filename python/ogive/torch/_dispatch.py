"""How a call reaches its kernel, and how autograd records it on the way.

A kernel written in Python makes a trip through PyTorch's dispatcher cost more than the GELU of a
small tensor. So a call that nothing but autograd could observe goes straight to the kernel.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import torch
from torch import _C, Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad

from ogive.torch._derivatives import RULES, Curve
from ogive.torch._library import LIBRARY, OVERLOADS, TABLE, compute, split_arguments

# Subclasses, modes, tracers, transforms, other layouts and other devices each add a key to these.
_ORDINARY_KEYS = (
    "CPU CUDA AutogradCPU AutogradCUDA AutocastCPU AutocastCUDA ADInplaceOrView BackendSelect"
)
_OTHER_KEYS = ~reduce(
    int.__or__,
    (_C.DispatchKeySet(_C._dispatch_key_parse(key)).raw_repr() for key in _ORDINARY_KEYS.split()),
)


def call(name: str, inputs: tuple[Tensor, ...], approximate: str, accuracy: str) -> Any:
    """Do what torch.ops.ogive.<name> does."""
    if not torch.compiler.is_compiling() and _is_unobserved(inputs):
        return _call_directly(name, inputs, approximate, accuracy)
    for option, value in (("approximate", approximate), ("accuracy", accuracy)):
        if not isinstance(value, str):
            raise TypeError(f"{option} must be a str, not {type(value).__name__}")
    return OVERLOADS[name](*inputs, approximate, accuracy)


def _is_unobserved(inputs: tuple[Tensor, ...]) -> bool:
    if _C._has_torch_function(inputs) or _C._autograd._profiler_enabled():
        return False
    keys = _C._dispatch_tls_local_include_set().raw_repr()
    for tensor in inputs:
        keys |= _C._dispatch_keys(tensor).raw_repr()
    return not keys & _OTHER_KEYS


def _call_directly(name: str, inputs: tuple[Tensor, ...], approximate: str, accuracy: str) -> Any:
    if (_C.is_grad_enabled() and _C._any_requires_grad(*inputs)) or forward_ad._current_level >= 0:
        result = partial(compute, TABLE[name], inputs, approximate, accuracy)
        return _RECORDERS[name].apply(result, (approximate, accuracy), *inputs)
    return compute(TABLE[name], inputs, approximate, accuracy)


def _autograd_kernel(name: str, keys: Any, *args: Any) -> Any:
    """Work as the Autograd kernels of PyTorch's own operators do.

    torch.library.register_autograd knows reverse mode only: forward mode would silently get zeros
    from it, and torch.func cannot use it at all.
    """
    inputs, options = split_arguments(TABLE[name], args)
    if _is_unobserved(inputs):  # As when compiled code runs.
        return _call_directly(name, inputs, *options)
    reverse_mode, forward_mode = _C.is_grad_enabled(), _C._is_fwd_grad_enabled()

    def result() -> Any:
        # `apply` turns both modes off, but an outer torch.func transform still needs them.
        with (
            torch.set_grad_enabled(reverse_mode),
            forward_ad._set_fwd_grad_enabled(forward_mode),
            _C._AutoDispatchBelowAutograd(),
        ):
            return OVERLOADS[name].redispatch(keys & _C._after_autograd_keyset, *args)

    with enable_single_level_autograd_function():
        return _RECORDERS[name].apply(result, options, *inputs)


def _make_recorder(name: str) -> Any:
    """Return the class whose `apply` gives a result its place in autograd's graph."""
    pull, push = RULES[name]
    curve = partial(Curve, call, "erf" if name.startswith("erf") else "gelu")

    def forward(
        ctx: Any, result: Callable[[], Any], options: tuple[str, str], *inputs: Tensor
    ) -> Any:
        ctx.options = options
        ctx.save_for_backward(*inputs)
        ctx.save_for_forward(*inputs)
        return result()

    def backward(ctx: Any, *gradients: Tensor) -> Any:
        return (None, None, *pull(curve(*ctx.options), *ctx.saved_tensors, *gradients))

    def jvp(ctx: Any, *tangents: Tensor) -> Any:
        return push(curve(*ctx.options), *ctx.saved_tensors, *tangents[2:])

    return type(
        "Ogive" + name.title().replace("_", ""),  # It shows in each result's grad_fn.
        (torch.autograd.function._SingleLevelFunction,),
        {method.__name__: staticmethod(method) for method in (forward, backward, jvp)},
    )


_RECORDERS = {name: _make_recorder(name) for name in TABLE}
for _name in TABLE:
    LIBRARY.impl(_name, partial(_autograd_kernel, _name), "Autograd", with_keyset=True)
