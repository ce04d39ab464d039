"""Minimises the largest of many errors, and rounds the parameters that do so."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .portable import Array, inverse, product

# Parameters -> the error at each point, and its derivative by each parameter (one row each).
ErrorModel = Callable[[Array], tuple[Array, Array]]
FloatType = type[np.floating[Any]]

_MAX_EXCHANGES = 400
_MAX_NEWTON_STEPS = 40
_CONVERGED = 1e-5  # Relative gain below which another step is not worth taking.


def _orthonormalize(rows: Array) -> tuple[Array, Array]:
    """Returns Q with orthonormal rows and T with Q = T rows. Dependent rows are dropped."""
    basis: list[Array] = []
    transform: list[Array] = []
    for row, recipe in zip(rows, np.eye(len(rows)), strict=True):
        length = np.sqrt((row * row).sum())
        # One pass of Gram-Schmidt is not enough for monomials.
        for unit, unit_recipe in 2 * list(zip(basis, transform, strict=True)):
            overlap = (unit * row).sum()
            row, recipe = row - overlap * unit, recipe - overlap * unit_recipe
        remaining = np.sqrt((row * row).sum())
        if remaining > 1e-14 * length:
            basis.append(row / remaining)
            transform.append(recipe / remaining)
    return np.array(basis), np.array(transform)


def _first_reference(basis: Array, target: Array) -> Array:
    """A feasible simplex basis: one row (sign * basis values, 1, sign * target) per point."""
    work, points = basis.copy(), []
    for row in range(len(basis)):
        point = int(np.argmax(np.abs(work[row])))
        points.append(point)
        work -= np.outer(work[:, point], work[row] / work[row, point])
    to_parameters = inverse(basis[:, points])
    misses = np.abs(target - product(basis, product(to_parameters, target[points])))
    misses[points] = -1
    extra = int(np.argmax(misses))
    null_vector = np.append(-product(to_parameters.T, basis[:, extra]), 1.0)
    signs = np.where(null_vector < 0, -1.0, 1.0)
    points.append(extra)
    return np.column_stack([(basis[:, points] * signs).T, signs * signs, signs * target[points]])


def solve_linear(rows: Array, target: Array) -> Array:
    """The c that minimises max |c @ rows - target|.

    This is the simplex method on the dual problem. Unlike the Remez exchange it needs no
    alternating signs, so it copes with weights that vanish and with powers that are left out.
    """
    basis, transform = _orthonormalize(rows)
    if len(basis) == 0:
        return np.zeros(len(rows))
    reference = _first_reference(basis, target)
    values, tableau = reference[:, -1], inverse(reference[:, :-1])
    best, best_error = np.zeros(len(basis)), np.abs(target).max()
    for _ in range(_MAX_EXCHANGES):
        solution = product(tableau.T, values)
        misses = target - product(basis, solution[:-1])
        worst = int(np.argmax(np.abs(misses)))
        if abs(misses[worst]) < best_error:
            best, best_error = solution[:-1], abs(misses[worst])
        if best_error <= solution[-1] * (1 + 1e-7) + 1e-15 * abs(target[worst]):
            break
        sign = np.sign(misses[worst])
        direction = product(tableau, np.append(sign * basis[:, worst], 1.0))
        usable = direction > 1e-11
        ratios = np.maximum(tableau[-1], 0) / np.where(usable, direction, 1)
        leaving = int(np.argmin(np.where(usable, ratios, np.inf)))
        pivot = tableau[:, leaving] / direction[leaving]
        tableau = tableau - np.outer(pivot, direction)
        tableau[:, leaving] = pivot
        values[leaving] = sign * target[worst]
    return product(transform, best)


def worst_error(model: ErrorModel, parameters: Array) -> float:
    """The largest absolute error; infinite where the model breaks down."""
    with np.errstate(all="ignore"):
        worst = float(np.abs(model(parameters)[0]).max())
    return worst if np.isfinite(worst) else float("inf")


def minimize(model: ErrorModel, start: Array, free: Sequence[int]) -> Array:
    """Improves the parameters listed in `free` by Gauss-Newton steps in the maximum norm."""
    parameters, error = start, worst_error(model, start)
    if not free or not np.isfinite(error):
        return parameters
    for _ in range(_MAX_NEWTON_STEPS):
        errors, slopes = model(parameters)
        step = np.zeros_like(parameters)
        step[list(free)] = solve_linear(slopes[list(free)], -errors)
        promised = np.abs(errors + product(slopes, step)).max()
        if promised >= error * (1 - _CONVERGED):
            break
        for _ in range(14):
            shortened = worst_error(model, parameters + step)
            if shortened < error:
                break
            step = step / 2
        else:
            break
        parameters, error = parameters + step, shortened
        if error <= promised * (1 + _CONVERGED):
            break
    return parameters


def round_parameters(
    model: ErrorModel, start: Array, free: Sequence[int], dtype: FloatType
) -> Array:
    """Rounds the parameters to `dtype` one by one, letting the rest make up for each."""
    if dtype is np.float64 or not np.isfinite(worst_error(model, start)):
        return start
    parameters, remaining = start.copy(), list(free)
    while remaining:
        # The parameter whose last bit matters most goes first, while most help is left.
        with np.errstate(over="ignore", invalid="ignore"):
            last_bit = np.abs(np.spacing(parameters.astype(dtype))).astype(np.float64)
            effect = last_bit * np.abs(model(parameters)[1]).max(axis=1)
            index = max(remaining, key=lambda candidate: effect[candidate])
            parameters[index] = dtype(parameters[index])
        remaining.remove(index)
        if effect[index] > 1e-3 * worst_error(model, parameters):
            parameters = minimize(model, parameters, remaining)
    return parameters
