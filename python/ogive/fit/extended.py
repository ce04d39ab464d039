"""Near-minimax fits in mpmath's arithmetic, for errors too small for float64 to see."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import mpmath as mp

from .curves import Fit

Function = Callable[[Any], Any]

_BITS = 200


def _interpolate(f: Function, nodes: Sequence[Any], degrees: tuple[int, int]) -> list[list[Any]]:
    """The numerator and denominator, with Q(0) = 1, of the P/Q that meets f at the nodes."""
    values = [f(x) for x in nodes]
    rows = [
        [x**k for k in range(degrees[0] + 1)] + [-y * x**k for k in range(1, degrees[1] + 1)]
        for x, y in zip(nodes, values, strict=True)
    ]
    solution = list(mp.lu_solve(mp.matrix(rows), mp.matrix(values)))
    return [solution[: degrees[0] + 1], [mp.mpf(1), *solution[degrees[0] + 1 :]]]


def _horner(coefficients: Sequence[Any], x: Any) -> Any:
    total = mp.mpf(0)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def fit_extended(
    f: Function,
    low: float,
    high: float,
    degrees: tuple[int, int],
    *,
    weight: Function = lambda _: 1,
    rounds: int = 0,
) -> Fit:
    """The P/Q of these degrees that nearly minimises max |weight * (P/Q - f)|.

    It interpolates at Chebyshev's nodes. Each round then narrows the gaps between nodes in which
    the error is large. The error reported is that before the coefficients are rounded to float64.
    """
    with mp.workprec(_BITS):
        count = sum(degrees) + 1
        edges = [0, *((1 - mp.cospi(mp.mpf(2 * k + 1) / (2 * count))) / 2 for k in range(count)), 1]
        gaps = [right - left for left, right in pairwise(edges)]
        for _ in range(rounds + 1):
            edges = [low + (high - low) * edge / sum(gaps) for edge in (0, *accumulate(gaps))]
            above, below = _interpolate(f, edges[1:-1], degrees)
            # An error peaks midway between two nodes, but anywhere between a node and an end.
            peaks = [[left + (right - left) * 0.499] for left, right in pairwise(edges)]
            for outer, node, end in ((0, edges[1], edges[0]), (-1, edges[-2], edges[-1])):
                peaks[outer] = [node + (end - node) * 0.999 / 2**k for k in range(6)]
            errors = [
                max(abs(weight(x) * (_horner(above, x) / _horner(below, x) - f(x))) for x in points)
                for points in peaks
            ]
            gaps = [gap / mp.root(error, count) for gap, error in zip(gaps, errors, strict=True)]
        return Fit(tuple(map(float, above)), tuple(map(float, below)), float(max(errors)))
