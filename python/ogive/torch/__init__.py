"""Ogive's operators for PyTorch, on CPU and CUDA tensors.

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

from ogive.torch._functions import bias_gelu, erf, geglu, gelu, linear_gelu
from ogive.torch._modules import GELU, patch

if torch.distributed.is_available():
    from ogive.torch import _sharding  # noqa: F401

__all__ = ["GELU", "bias_gelu", "erf", "geglu", "gelu", "linear_gelu", "patch"]
