"""Runs a program in its target's rounding, and finds its worst error over the function's range."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import UsageError
from ..portable import Array
from .functions import Shape
from .lowering import INPUT, OUTPUT, Instruction, Program
from .problem import Problem
from .targets import Op, Style
from .user_function import UserFunction

Values = NDArray[np.floating[Any]]

_CHUNK = 1 << 14  # Small enough for a program's values to stay in cache.
_DENSE_STRIDE = 127
_PEAKS = 4096  # Rounding scatters the error, so the very worst input lies between the samples.
_EXACT: dict[Op, Callable[..., Values]] = {
    Op.ABS: np.abs,
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.MUL: np.multiply,
    Op.MIN: np.minimum,
    Op.MAX: np.maximum,
    Op.COPY_SIGN: np.copysign,
    Op.INDEX: np.floor,
    Op.DUPLICATE: np.asarray,
}


@dataclass(frozen=True)
class Accuracy:
    """`exact_limits`: 0 and the infinities give the exact values, and |erf| never exceeds 1."""

    error: float
    worst_input: float
    exact_limits: bool
    inputs: int


def _round_towards(exact: Array, direction: int, problem: Problem) -> Values:
    """Rounds down (-1), to nearest (0) or up (+1). Overflow and underflow go as to nearest."""
    nearest = exact.astype(problem.float_type)
    if direction:
        passed = ((exact - nearest) * direction > 0) & np.isfinite(nearest) & (nearest != 0)
        beyond = np.nextafter(nearest, problem.float_type(direction * np.inf))
        nearest = np.where(passed & np.isfinite(beyond), beyond, nearest)
    if problem.target.style is Style.REGBASE:  # The 950's Exp and Div flush subnormal results.
        nearest = np.where(np.abs(nearest) < np.finfo(nearest.dtype).tiny, nearest * 0, nearest)
    return nearest


def _execute(step: Instruction, values: list[Values], problem: Problem, direction: int) -> Values:
    if step.op in _EXACT:
        return _EXACT[step.op](*values)
    if step.op is Op.GATHER:
        index = np.nan_to_num(values[0]).astype(np.intp)
        return np.array(step.table, problem.float_type).take(index, mode="clip")
    if step.op is Op.FMA and problem.target.style is Style.MEMBASE:
        return np.asarray(values[0] * values[1] + values[2])
    wide = [value.astype(np.float64) for value in values]
    if step.op is Op.FMA:
        return np.asarray(wide[0] * wide[1] + wide[2], problem.float_type)
    if problem.target.style is Style.REGBASE:
        tiny = np.finfo(problem.float_type).tiny
        wide = [np.where(np.abs(value) < tiny, value * 0, value) for value in wide]
    exact = np.exp(wide[0]) if step.op is Op.EXP else wide[0] / wide[1]
    return _round_towards(exact, direction, problem)


def run(program: Program, x: Values, directions: dict[Op, int] | None = None) -> Values:
    """The program's output. `directions` says which way Exp and Div round; nearest by default."""
    problem, places = program.problem, {INPUT: x}
    with np.errstate(all="ignore"):
        for step in program.instructions:
            values = [
                places[operand] if isinstance(operand, str) else np.array(operand, x.dtype)
                for operand in step.operands
            ]
            direction = (directions or {}).get(step.op, 0)
            places[step.destination] = _execute(step, values, problem, direction)
    return places[OUTPUT]


def _worst_case_directions(program: Program) -> list[dict[Op, int]]:
    """Exp, and Ascend's Div, are only promised to 1 ULP, so each is tried rounded both ways."""
    loose = [Op.EXP] if program.problem.target.style is Style.CPU else [Op.EXP, Op.DIV]
    used = [op for op in loose if any(step.op is op for step in program.instructions)]
    ways = itertools.product((-1, 1), repeat=len(used))
    return [dict(zip(used, way, strict=True)) for way in ways]


class _Points:
    """Inputs, with the true values there."""

    def __init__(self, problem: Problem, x: Values) -> None:
        function, wide = problem.function, x.astype(np.float64)
        wide = wide[(function.domain[0] <= wide) & (wide <= function.domain[1])]
        if isinstance(function, UserFunction):
            wide = function.affordable(wide)
        self.x, self._y = wide.astype(x.dtype), function(wide)
        # A result too large for the type, as 2x has far along the line, is left out.
        fits = ~(np.abs(self._y) > 0.999 * np.finfo(x.dtype).max) | (
            np.abs(self._y) <= np.abs(wide)
        )
        if not fits.all() and math.isfinite(function.domain[1] - function.domain[0]):
            raise UsageError(
                f"{function.name} is too large for {problem.dtype} at x = {wide[~fits][0]:g}"
            )
        self.x, self._y = self.x[fits], self._y[fits]
        self._scale = problem.error_scale(np.where(np.isfinite(self._y), self._y, 0))

    def errors(self, program: Program) -> tuple[Array, float]:
        """The error at each, and the largest |output|. A NaN is an infinite error."""
        worst, largest = np.zeros(len(self.x)), 0.0
        starts = range(0, len(self.x), _CHUNK)
        for directions, start in itertools.product(_worst_case_directions(program), starts):
            part = slice(start, start + _CHUNK)
            got = run(program, self.x[part], directions).astype(np.float64)
            with np.errstate(invalid="ignore"):
                errors = np.where(got == self._y[part], 0, np.abs(got - self._y[part]))
            worst[part] = np.maximum(worst[part], errors / self._scale[part])
            largest = max(largest, float(np.abs(got).max()))
        return np.where(np.isnan(worst), np.inf, worst), largest


def _neighbours(x: Values) -> Values:
    """The float32 values on both sides of these, half way to the next of the dense inputs."""
    steps = np.arange(-(_DENSE_STRIDE // 2), _DENSE_STRIDE // 2 + 1, dtype=np.int32)
    around = (x[np.isfinite(x) & (x != 0)].view(np.int32)[:, None] + steps).view(np.float32)
    finite: Values = around[np.isfinite(around)]
    return finite


class Inputs:
    """Points over the function's range. In float16 the thorough ones are all that there are."""

    def __init__(self, problem: Problem, *, thorough: bool) -> None:
        if problem.dtype == "f16":
            patterns = np.arange(0, 0x7C00, 1 if thorough else 7, dtype=np.uint16)
            positive: Values = patterns.view(np.float16)
        else:
            # Prime strides, so that the low bits vary. Errors peak between 1/16 and 16.
            wide, dense = (32749, _DENSE_STRIDE) if thorough else (1048573, 16381)
            bits = [np.arange(0, 0x7F800000, wide), np.arange(0x3D800000, 0x41800000, dense)]
            positive = np.concatenate(bits).astype(np.uint32).view(np.float32)
        ends = np.array([np.finfo(positive.dtype).max, np.inf], positive.dtype)
        x = np.concatenate([positive, ends, -positive, -ends])
        low, high = problem.function.domain
        if math.isfinite(high - low):
            x = np.append(x, np.linspace(low, high, 1 << (18 if thorough else 11)).astype(x.dtype))
        self._points = _Points(problem, np.append(x, np.array([low, high], x.dtype)))
        self._looks_closer = thorough and problem.dtype == "f32"

    def measure(self, program: Program) -> Accuracy:
        """The program's worst error here, and at every value next to the worst of these points."""
        x = self._points.x
        errors, largest = self._points.errors(program)
        if self._looks_closer:
            peaks = x[np.argpartition(errors, -min(_PEAKS, len(x)))[-_PEAKS:]]
            closer = _Points(program.problem, _neighbours(peaks))
            x, errors = np.append(x, closer.x), np.append(errors, closer.errors(program)[0])
        worst = int(np.argmax(errors))

        function = program.problem.function
        limits = np.array([0, np.inf, -np.inf, np.nan])
        limits = limits[~((limits < function.domain[0]) | (limits > function.domain[1]))]
        got = run(program, limits.astype(x.dtype)).astype(np.float64)
        exact = np.array_equal(got, function(limits), equal_nan=True)
        bounded = (
            isinstance(function, UserFunction) or function.shape is not Shape.ODD or largest <= 1
        )
        return Accuracy(float(errors[worst]), float(x[worst]), exact and bounded, len(x))
