"""A function that the user has typed: its range, its asymptotes, and whether it is an S-curve."""

import ast
import math
from dataclasses import dataclass, field
from functools import cached_property

import mpmath
import numpy as np

from ..errors import UsageError
from ..portable import Array
from ..typed import syntax, values, vocabulary
from .functions import FUNCTIONS, LONGEST_REACH, WHOLE_LINE, Function, Shape

_EXACT_POINTS = 1500  # The most that mpmath is asked for in one sample.
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Line:
    """slope * x + intercept"""

    slope: float
    intercept: float


@dataclass(frozen=True)
class UserFunction:
    """Any function on `domain`. Towards an end that is infinite, it nears a straight line."""

    name: str
    tree: syntax.Node
    domain: tuple[float, float] = WHOLE_LINE
    _exact: dict[float, float] = field(default_factory=dict, compare=False, repr=False)

    def __call__(self, x: Array) -> Array:
        """The true values, with their limits at the infinities."""
        flat = np.ravel(x)
        y, doubtful = values.quick_values(self.tree, flat)
        redone = np.flatnonzero(doubtful | ~np.isfinite(flat))
        y[redone] = [self._exactly(point) for point in flat[redone].tolist()]
        return y.reshape(np.shape(x))

    def _exactly(self, x: float) -> float:
        if math.isnan(x):
            return x
        if math.isinf(x):
            line = self.asymptotes[1 if x > 0 else -1]
            return line.slope * x if line.slope else line.intercept
        if x not in self._exact:
            self._exact[x] = float(values.exact_value(self.tree, x))
        return self._exact[x]

    def affordable(self, x: Array) -> Array:
        """The points, with those that need mpmath thinned out."""
        doubtful = np.flatnonzero(values.quick_values(self.tree, x)[1] & np.isfinite(x) & (x != 0))
        step = len(doubtful) // _EXACT_POINTS + 1
        return np.delete(x, np.delete(doubtful, slice(None, None, step)))

    @cached_property
    def asymptotes(self) -> dict[int, Line]:
        """For each infinite end, -1 or 1."""
        ends = zip((-1, 1), self.domain, strict=True)
        return {side: self._asymptote(side) for side, end in ends if math.isinf(end)}

    def _asymptote(self, side: int) -> Line:
        with mpmath.workprec(values.PRECISION):
            lines = []
            for x in (side * 1e30, side * 1e37):
                near, far = (values.exact_value(self.tree, point) for point in (x, 2 * x))
                lines.append(Line(float((far - near) / x), float(2 * near - far)))
        first, last = lines
        if not abs(first.intercept - last.intercept) < 1e-9 or not abs(last.slope) < _LARGEST:
            raise UsageError(
                f"{self.name} nears no straight line as x goes to {side * math.inf}, so no formula "
                "here holds for every x; give a finite range, such as --range 1,2"
            )
        return Line(
            last.slope if abs(last.slope) > 1e-40 else 0.0,
            last.intercept if abs(last.intercept) > 1e-12 else 0.0,
        )


def _require_finite(function: UserFunction) -> None:
    """Looks at a sample of the range, from the middle outwards."""
    low, high = function.domain
    sizes = 2.0 ** np.array(sorted(range(-126, 127, 3), key=abs))
    x = np.concatenate([[0], np.outer(sizes, [1, -1]).ravel(), np.arange(-64, 65) / 8])
    if math.isfinite(high - low):
        x = np.concatenate([np.linspace(low, high, 257), x])
    x = np.concatenate([[end for end in (low, high) if math.isfinite(end)], x])
    for point in x[(low <= x) & (x <= high)].tolist():
        if not mpmath.isfinite(values.exact_value(function.tree, point)):
            raise UsageError(
                f"{function.name} has no finite real value at x = {point:g}; "
                "give a range without that, such as --range 1,2"
            )


def _as_s_curve(function: UserFunction) -> Function | None:
    """If it is made of an S-curve as erf, GELU or their derivatives are, their forms suit it."""
    # Only the negative side will be looked at again, so the symmetry is checked closely.
    near = np.linspace(1e-3, LONGEST_REACH, 40001)
    a = function.affordable(-function.affordable(-np.append(near, np.geomspace(1e-6, 1e38, 4000))))
    left, right = function(-a), function(a)

    def gate(a: Array) -> Array:
        a = np.maximum(a, 1e-9)
        return function(-a) / -a

    for shape, mismatch, tail in (
        (Shape.ODD, right + left, lambda a: (1 + function(-a)) / 2),
        (Shape.STEP, right + left - 1, lambda a: function(-a)),
        (Shape.GATED, (right - left - a) / np.maximum(a, 1), gate),
    ):
        if not np.abs(mismatch).max() < 1e-12 or abs(tail(near[:1])[0] - 0.5) > 0.01:
            continue
        t, far = tail(near[::40]), tail(LONGEST_REACH * 1.1 ** np.arange(100))
        crossings = np.count_nonzero(np.diff(np.sign(t[np.abs(t) > 1e-12])))
        ends_in_a_corner = ((np.abs(t[:-1]) > 1e-9) & (np.abs(t[1:]) < 1e-14)).any()
        if (
            np.abs(far).max() < 1e-12
            and crossings <= (shape is Shape.STEP)
            and not ends_in_a_corner
        ):
            return Function(function.name, shape, tail)
    return None


def read_range(text: str) -> tuple[float, float]:
    """LO,HI, each an expression without x."""
    tree = syntax.read(text)
    if not isinstance(tree, ast.Tuple | ast.List) or len(tree.elts) != 2 or syntax.mentions_x(tree):
        raise UsageError(f"--range takes two numbers, such as -1,1 or 0,inf, not '{text}'")
    low, high = (float(values.exact_value(syntax.checked(end), 0)) for end in tree.elts)
    if not low < high:
        raise UsageError(f"--range goes from a lower number to a higher, not {low:g} to {high:g}")
    return low, high


def read_function(text: str, domain: tuple[float, float]) -> Function | UserFunction:
    """One of ours by its name, or an expression in x."""
    if text in FUNCTIONS and domain == WHOLE_LINE:
        return FUNCTIONS[text]
    if vocabulary.SYNONYMS.get(text, text) in vocabulary.FUNCTIONS:
        text += "(x)"
    elif text in FUNCTIONS:
        raise UsageError(f"{text} is fitted for every x; for a range, give it as an expression")
    tree = syntax.read(text)
    if not syntax.mentions_x(tree):
        raise UsageError(
            f"'{text}' has no x; give an expression such as 'x*tanh(x)', or choose from "
            + ", ".join(FUNCTIONS)
        )
    try:
        function = UserFunction(ast.unparse(tree), syntax.checked(tree), domain)
        _require_finite(function)
    except RecursionError:
        raise UsageError("the expression is nested too deeply") from None
    s_curve = _as_s_curve(function) if len(function.asymptotes) == 2 else None
    return s_curve or function
