"""Ogive's operators for PyTorch. Where their kernels do not serve, PyTorch's own take over.

They work with autograd, autocast, torch.func, torch.compile, torch.export and DTensor.

>>> count = ogive.torch.patch(model)  # doctest: +SKIP
"""

try:
    import torch
except ModuleNotFoundError as error:
    if error.name != "torch":
        raise
    raise ModuleNotFoundError(
        "ogive.torch needs PyTorch: pip install 'ogive[torch]'", name="torch"
    ) from error

from ogive.torch._function_mode import patch_functions
from ogive.torch._functions import (
    bias_gelu,
    erf,
    geglu,
    gelu,
    gelu_quick,
    linear_gelu,
    silu,
    swiglu,
)
from ogive.torch._modules import GELU, QuickGELU, SiLU
from ogive.torch._patch import Report, patch, report, unpatch

if torch.distributed.is_available():
    from ogive.torch import _sharding  # noqa: F401

__all__ = [
    "GELU",
    "QuickGELU",
    "Report",
    "SiLU",
    "bias_gelu",
    "erf",
    "geglu",
    "gelu",
    "gelu_quick",
    "linear_gelu",
    "patch",
    "patch_functions",
    "report",
    "silu",
    "swiglu",
    "unpatch",
]
