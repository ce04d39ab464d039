"""The operator table and its options, for arrays and tensors alike."""

from __future__ import annotations

from typing import Any, Literal, get_args

from ogive import _core

Accuracy = Literal["fast", "standard", "precise"]
Approximate = Literal["none", "tanh"]

OPERATORS = _core.operators()
LINEAR = "linear-gelu"
_ACCURACIES, _APPROXIMATIONS = get_args(Accuracy), get_args(Approximate)


def check_options(approximate: str, accuracy: str) -> None:
    """Raise what a kernel would, for a call that may never reach one."""
    for argument, noun, value, choices in (
        ("approximate", "approximation", approximate, _APPROXIMATIONS),
        ("accuracy", "accuracy", accuracy, _ACCURACIES),
    ):
        if not isinstance(value, str):
            raise TypeError(f"{argument} must be a str, not {type(value).__name__}")
        if value not in choices:
            raise ValueError(f"unknown {noun} {value!r}; choose from {', '.join(choices)}")


def linear_shape(inputs: tuple[Any, ...]) -> list[int]:
    """Return the shape of linear-gelu's result, or raise ValueError."""
    x, weight, *bias = (tuple(value.shape) for value in inputs)
    return _core.linear_output_shape(x, weight, bias[0] if bias else None)
