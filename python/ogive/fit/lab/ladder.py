"""A form is a ladder of sizes, from the cheapest up.

A size yields one or more ways to write the same fit, such as with and without a clamp.
Measurement decides between them, so a way that overflows or goes astray simply loses.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .expression import Expression

Ways = Iterator[tuple[str, Expression]]  # The formula in words, and as a graph.


@dataclass(frozen=True)
class Size:
    """One rung of a ladder. Nothing is fitted until `ways` is called."""

    label: str
    ways: Callable[[], Ways]


@dataclass(frozen=True)
class Ladder:
    """The sizes of one form."""

    form: str
    sizes: list[Size]
