"""Weighted minimax polynomials and rationals with coefficients that a machine can hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from .minimax import (
    ErrorModel,
    FloatType,
    minimize,
    round_parameters,
    solve_linear,
    worst_error,
)
from .portable import Array, horner, power, product

# The curve's value at each point -> the signed error there of the whole formula built on it.
FinalError = Callable[[Array], Array]


@dataclass(frozen=True)
class Fit:
    """A fitted curve. Coefficients run from the lowest power up.

    `error` is the worst on the grid, with the rounded coefficients and exact arithmetic.
    """

    numerator: tuple[float, ...]
    denominator: tuple[float, ...]
    error: float

    @property
    def coefficients(self) -> tuple[float, ...]:
        """A polynomial's coefficients."""
        return self.numerator

    def __call__(self, x: Array) -> Array:
        return horner(self.numerator, x) / horner(self.denominator, x)


def _error_model(powers: Array, split: int, final_error: FinalError) -> ErrorModel:
    """`powers` holds the numerator's powers of x, then from row `split` the denominator's."""

    def model(parameters: Array) -> tuple[Array, Array]:
        below = product(powers[split:], parameters[split:])
        if below.min() <= 0 <= below.max():
            return np.full_like(below, np.inf), powers  # A pole inside the range.
        curve = product(powers[:split], parameters[:split]) / below
        nudge = 1e-6 * np.abs(curve) + 1e-9
        slope = (final_error(curve + nudge) - final_error(curve - nudge)) / (2 * nudge * below)
        rows = np.vstack([powers[:split] * slope, powers[split:] * (-curve * slope)])
        return final_error(curve), rows

    return model


def _first_guess(
    powers: Array, split: int, y: Array, weight: Array, start: Array, free: list[int]
) -> list[Array]:
    """Loeb's iteration: minimise |P - yQ| over the previous Q. Its rounds are all candidates."""
    guesses, below = [], np.ones_like(y)
    for _ in range(1 if max(free) < split else 5):
        rows = np.vstack([powers[:split], powers[split:] * -y]) * (weight / below)
        guess = start.copy()
        guess[free] = solve_linear(rows[free], -product(rows, start))
        guesses.append(guess)
        below = np.abs(product(powers[split:], guess[split:]))
        below = np.maximum(below, 1e-12 * below.max())
    # Every round may have a pole. The simplest Q that the fixed terms allow has none.
    plain, above = start.copy(), [k for k in free if k < split]
    if split in free:
        plain[split] = 1.0
    below = product(powers[split:], plain[split:])
    if above and len(powers) > split + 1 and (below > 0).all():
        rows = powers[:split] * (weight / below)
        plain[above] = solve_linear(rows[above], weight * y - product(rows, plain[:split]))
        guesses.append(plain)
    return guesses


def fit_rational(
    x: Array,
    y: Array,
    degrees: tuple[int, int],
    *,
    weight: Array | None = None,
    fixed: Mapping[int, float] | None = None,
    fixed_denominator: Mapping[int, float] | None = None,
    final_error: FinalError | None = None,
    dtype: FloatType = np.float32,
) -> Fit:
    """The P/Q of these degrees that minimises max |weight * (P(x)/Q(x) - y)|.

    `fixed` and `fixed_denominator` pin coefficients by power. Unless the latter is given Q(0) is
    1; pass {degree: 1} for a monic Q. With `final_error`, `y` and `weight` only give the first
    guess, and the largest |final_error(P(x)/Q(x))| is minimised. The error is infinite if no
    fit without a pole was found.
    """
    scale = np.ones_like(y) if weight is None else np.abs(weight)
    if not all(np.isfinite(values).all() for values in (x, y, scale)):
        raise ValueError("the points, values and weights of a fit must all be finite")
    split = degrees[0] + 1
    powers = np.array([power(x, k) for degree in degrees for k in range(degree + 1)])
    if len(x) <= len(powers):
        raise ValueError(f"{len(x)} points are too few for {len(powers)} coefficients")
    pinned = dict(fixed or {})
    pinned_below = {0: 1.0} if fixed_denominator is None else fixed_denominator
    for pins, degree in zip((pinned, pinned_below), degrees, strict=True):
        if any(not 0 <= k <= degree for k in pins):
            raise ValueError(f"a fixed power is outside 0..{degree}")
    pinned.update({split + k: value for k, value in pinned_below.items()})

    start = np.array([float(dtype(pinned.get(k, 0.0))) for k in range(len(powers))])
    free = [k for k in range(len(powers)) if k not in pinned]
    model = _error_model(powers, split, final_error or (lambda curve: scale * (curve - y)))
    guesses = _first_guess(powers, split, y, scale, start, free) if free else [start]
    best = min(guesses, key=lambda guess: worst_error(model, guess))
    best = round_parameters(model, minimize(model, best, free), free, dtype)
    return Fit(tuple(best[:split].tolist()), tuple(best[split:].tolist()), worst_error(model, best))


def fit_polynomial(
    x: Array,
    y: Array,
    degree: int,
    *,
    weight: Array | None = None,
    fixed: Mapping[int, float] | None = None,
    final_error: FinalError | None = None,
    dtype: FloatType = np.float32,
) -> Fit:
    """`fit_rational` with a denominator of 1."""
    return fit_rational(
        x, y, (degree, 0), weight=weight, fixed=fixed, final_error=final_error, dtype=dtype
    )
