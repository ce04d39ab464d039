"""Fast GELU, SiLU and erf that are right at every input.

>>> import ogive
>>> round(ogive.gelu(1.0), 6)
0.841345

`ogive.torch` has the same operators for PyTorch, with autograd, and `ogive.special` has ufuncs.
`ogive.ascsim` runs your own Ascend C operator on a model of the AI Core.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "Device",
    "UnavailableError",
    "bias_gelu",
    "bias_gelu_backward",
    "devices",
    "erf",
    "erf_backward",
    "geglu",
    "geglu_backward",
    "gelu",
    "gelu_backward",
    "gelu_quick",
    "gelu_quick_backward",
    "get_num_threads",
    "linear_gelu",
    "set_num_threads",
    "silu",
    "silu_backward",
    "swiglu",
    "swiglu_backward",
]

if TYPE_CHECKING:
    from ogive import special as special
    from ogive._api import (
        Device,
        UnavailableError,
        bias_gelu,
        bias_gelu_backward,
        devices,
        erf,
        erf_backward,
        geglu,
        geglu_backward,
        gelu,
        gelu_backward,
        gelu_quick,
        gelu_quick_backward,
        get_num_threads,
        linear_gelu,
        set_num_threads,
        silu,
        silu_backward,
        swiglu,
        swiglu_backward,
    )

    __version__: str
else:
    # The names load on first use, so that the commands start without importing NumPy and
    # ogive.fit works without the compiled extension.
    def __getattr__(name):
        if name in ("ascsim", "special", "torch"):
            return importlib.import_module(f"ogive.{name}")
        if name not in __all__ and name != "__version__":
            raise AttributeError(f"module 'ogive' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module("ogive._api"), name)
        return value

    def __dir__():
        return [*__all__, "__version__"]
