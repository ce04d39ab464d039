"""The functions of the top-level package."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple, TypeVar, overload

from numpy.typing import NDArray

from ogive import _core
from ogive._arrays import apply
from ogive._core import UnavailableError as UnavailableError
from ogive._operators import OPERATORS, Accuracy, Approximate

__version__ = _core.version()

_Array = TypeVar("_Array")
_Out = TypeVar("_Out")
_Nested = list[Any] | tuple[Any, ...]

_ERF = OPERATORS["erf"]
_GELU = OPERATORS["gelu"]


@overload
def erf(x: object, *, out: _Out, accuracy: Accuracy = ..., device: str | None = ...) -> _Out: ...
@overload
def erf(x: _Nested, *, accuracy: Accuracy = ..., device: str | None = ...) -> NDArray[Any]: ...
@overload
def erf(x: _Array, *, accuracy: Accuracy = ..., device: str | None = ...) -> _Array: ...
def erf(
    x: object, *, out: object = None, accuracy: Accuracy = "standard", device: str | None = None
) -> Any:
    """Return the error function of each element of x.

    Args:
        x: A NumPy array, any DLPack or buffer object, a number or a list. Integers are promoted
            to float32.
        out: Where to put the result; it has x's shape and type, and may be x itself.
        accuracy: "standard" is within 5e-7, "precise" within 2 ULP and "fast" within 1e-4. "fast"
            bounds absolute error near zero, not relative error.
        device: "cpu", "cuda", "ascend", "sim:910b" or "sim:950". By default, where x is.

    Returns:
        out, or a new array of x's kind.

    Raises:
        TypeError, ValueError: An argument is wrong.
        UnavailableError: The device is absent, or lacks this type or tier.
    """
    return apply(_ERF, (x,), out, "none", accuracy, device)


@overload
def gelu(
    x: object,
    approximate: Approximate = ...,
    *,
    out: _Out,
    accuracy: Accuracy = ...,
    device: str | None = ...,
) -> _Out: ...
@overload
def gelu(
    x: _Nested,
    approximate: Approximate = ...,
    *,
    accuracy: Accuracy = ...,
    device: str | None = ...,
) -> NDArray[Any]: ...
@overload
def gelu(
    x: _Array, approximate: Approximate = ..., *, accuracy: Accuracy = ..., device: str | None = ...
) -> _Array: ...
def gelu(
    x: object,
    approximate: Approximate = "none",
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return x * Phi(x), or with approximate="tanh" the tanh form. The rest is as for `erf`."""
    return apply(_GELU, (x,), out, approximate, accuracy, device)


@overload
def gelu_quick(
    x: object, *, out: _Out, accuracy: Accuracy = ..., device: str | None = ...
) -> _Out: ...
@overload
def gelu_quick(
    x: _Nested, *, accuracy: Accuracy = ..., device: str | None = ...
) -> NDArray[Any]: ...
@overload
def gelu_quick(x: _Array, *, accuracy: Accuracy = ..., device: str | None = ...) -> _Array: ...
def gelu_quick(
    x: object, *, out: object = None, accuracy: Accuracy = "standard", device: str | None = None
) -> Any:
    """Return x * sigmoid(1.702 x). The rest is as for `erf`."""
    return apply(OPERATORS["gelu-quick"], (x,), out, "none", accuracy, device)


@overload
def silu(x: object, *, out: _Out, accuracy: Accuracy = ..., device: str | None = ...) -> _Out: ...
@overload
def silu(x: _Nested, *, accuracy: Accuracy = ..., device: str | None = ...) -> NDArray[Any]: ...
@overload
def silu(x: _Array, *, accuracy: Accuracy = ..., device: str | None = ...) -> _Array: ...
def silu(
    x: object, *, out: object = None, accuracy: Accuracy = "standard", device: str | None = None
) -> Any:
    """Return x * sigmoid(x). The rest is as for `erf`."""
    return apply(OPERATORS["silu"], (x,), out, "none", accuracy, device)


def bias_gelu(
    x: object,
    bias: object,
    approximate: Approximate = "none",
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return gelu(x + bias) in one pass, with bias along the last axis."""
    return apply(OPERATORS["bias-gelu"], (x, bias), out, approximate, accuracy, device)


def geglu(
    gate: object,
    up: object,
    approximate: Approximate = "none",
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return gelu(gate) * up in one pass."""
    return apply(OPERATORS["geglu"], (gate, up), out, approximate, accuracy, device)


def swiglu(
    gate: object,
    up: object,
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return silu(gate) * up in one pass."""
    return apply(OPERATORS["swiglu"], (gate, up), out, "none", accuracy, device)


def linear_gelu(
    x: object,
    weight: object,
    bias: object = None,
    approximate: Approximate = "none",
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return gelu(x @ weight.T + bias), for x of shape (..., K) and weight of shape (N, K)."""
    inputs = (x, weight) if bias is None else (x, weight, bias)
    return apply(OPERATORS["linear-gelu"], inputs, out, approximate, accuracy, device)


def erf_backward(
    x: object,
    dy: object,
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return erf'(x) * dy."""
    return apply(OPERATORS["erf-backward"], (x, dy), out, "none", accuracy, device)


def gelu_backward(
    x: object,
    dy: object,
    approximate: Approximate = "none",
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return gelu'(x) * dy."""
    return apply(OPERATORS["gelu-backward"], (x, dy), out, approximate, accuracy, device)


def gelu_quick_backward(
    x: object,
    dy: object,
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return gelu_quick'(x) * dy."""
    return apply(OPERATORS["gelu-quick-backward"], (x, dy), out, "none", accuracy, device)


def silu_backward(
    x: object,
    dy: object,
    *,
    out: object = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return silu'(x) * dy."""
    return apply(OPERATORS["silu-backward"], (x, dy), out, "none", accuracy, device)


def bias_gelu_backward(
    x: object,
    bias: object,
    dy: object,
    approximate: Approximate = "none",
    *,
    out: tuple[object, object] | None = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return (dx, dbias) for `bias_gelu`. dbias is summed in a fixed order."""
    return apply(OPERATORS["bias-gelu-backward"], (x, bias, dy), out, approximate, accuracy, device)


def geglu_backward(
    gate: object,
    up: object,
    dy: object,
    approximate: Approximate = "none",
    *,
    out: tuple[object, object] | None = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return (dgate, dup) for `geglu`."""
    return apply(OPERATORS["geglu-backward"], (gate, up, dy), out, approximate, accuracy, device)


def swiglu_backward(
    gate: object,
    up: object,
    dy: object,
    *,
    out: tuple[object, object] | None = None,
    accuracy: Accuracy = "standard",
    device: str | None = None,
) -> Any:
    """Return (dgate, dup) for `swiglu`."""
    return apply(OPERATORS["swiglu-backward"], (gate, up, dy), out, "none", accuracy, device)


class Device(NamedTuple):
    """A place to run. `detail` says what it is, or why it is not available."""

    name: str
    built: bool
    available: bool
    detail: str


def devices() -> list[Device]:
    """Return every device that Ogive knows, available here or not."""
    return [Device(*fields) for fields in _core.devices()]


def set_num_threads(n: int) -> None:
    """Use at most n CPU threads a call; 0, the default, is one for each CPU that may be used.

    Calls on tensors follow torch.set_num_threads instead.
    """
    if not 0 <= operator.index(n) <= 1024:
        raise ValueError(f"the thread count must be from 1 to 1024, or 0 for the default, not {n}")
    _core.set_num_threads(operator.index(n))


def get_num_threads() -> int:
    """Return the most CPU threads that a call may use."""
    return _core.get_num_threads()
