"""Ogive's activations as modules. TorchScript gets PyTorch's own operators from them."""

from torch import Tensor, nn

from ogive._operators import Accuracy, Approximate, check_options
from ogive.torch._functions import gelu, gelu_quick, silu


class GELU(nn.GELU):
    """A replacement for torch.nn.GELU."""

    def __init__(
        self, approximate: Approximate = "none", *, accuracy: Accuracy = "standard"
    ) -> None:
        check_options(approximate, accuracy)
        super().__init__(approximate)
        self.accuracy = accuracy

    def forward(self, input: Tensor) -> Tensor:
        return gelu(input, self.approximate, accuracy=self.accuracy)

    def extra_repr(self) -> str:
        return f"approximate={self.approximate!r}, accuracy={self.accuracy!r}"


class _Activation(nn.Module):
    def __init__(self, *, accuracy: Accuracy = "standard") -> None:
        check_options("none", accuracy)
        super().__init__()
        self.accuracy = accuracy

    def extra_repr(self) -> str:
        return f"accuracy={self.accuracy!r}"


class QuickGELU(_Activation):
    """x * sigmoid(1.702 x), as CLIP has it."""

    def forward(self, input: Tensor) -> Tensor:
        return gelu_quick(input, accuracy=self.accuracy)


class SiLU(_Activation):
    """A replacement for torch.nn.SiLU, which leaves its input as it is."""

    def forward(self, input: Tensor) -> Tensor:
        return silu(input, accuracy=self.accuracy)
