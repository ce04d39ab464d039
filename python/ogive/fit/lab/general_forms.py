"""The forms for any function: a polynomial or a rational, over the whole range or on each side.

Fitting the sides of zero apart suits a corner there, as ELU has, and lets each tail have its own
variable. Where the range is infinite, straight lines carry the function on.
"""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce

import numpy as np

from ..curves import Fit, fit_rational
from ..portable import Array, grid
from .expression import Expression
from .ladder import Ladder, Size, Ways
from .problem import Problem
from .targets import Op
from .user_function import UserFunction

_X = Expression()
_POINTS = 300
_Degrees = tuple[int, int]
_Term = tuple[str, Expression]


def _fit(problem: Problem, v: Array, y: Array, weight: Array, degrees: _Degrees) -> Fit:
    with np.errstate(all="ignore"):
        try:
            return fit_rational(v, y, degrees, weight=weight, dtype=problem.float_type)
        except ValueError:  # A power overflows, or the function has a pole.
            return Fit((), (), math.inf)


def _curve(fit: Fit, v: Expression, name: str, plus: float = 0.0) -> _Term:
    """The fit of v, and a constant, which a polynomial takes in at no cost."""
    above, below = len(fit.numerator) - 1, len(fit.denominator) - 1
    if below:
        ratio = v.polynomial(fit.numerator) / v.polynomial(fit.denominator)
        return f"P{above}({name})/Q{below}({name})" + _signed(plus), ratio + plus
    return f"P{above}({name})", v.polynomial([fit.numerator[0] + plus, *fit.numerator[1:]])


def _signed(value: float) -> str:
    return f" {'-' if value < 0 else '+'} {abs(value):.6g}" if value else ""


def _times(factor: float) -> str:
    return "" if factor == 1 else f"{factor:.6g}*"


def _sum(terms: list[_Term]) -> _Term:
    total = reduce(operator.add, (graph for _, graph in terms))
    if total.op is None:  # A program needs an instruction, even for y = x.
        total = Expression(Op.MUL, (total, 1.0))
    return " + ".join(words for words, _ in terms), total


def _scale(problem: Problem, size: float) -> float:
    """A power of two that keeps the powers of a variable of this size from overflowing."""
    limit = 32 if problem.dtype == "f32" else 2
    return 1.0 if 1 / limit <= size <= limit else 2.0 ** -round(math.log2(size))


@dataclass(frozen=True)
class _Side:
    """The function from `origin` to one end of its range, by the distance a from the origin."""

    problem: Problem
    function: UserFunction
    origin: float
    sign: int

    @cached_property
    def length(self) -> float:
        return abs(self.function.domain[self.sign > 0] - self.origin)

    @cached_property
    def slope(self) -> float:
        """Of the asymptote, by x."""
        return self.function.asymptotes[self.sign].slope if math.isinf(self.length) else 0.0

    def values(self, a: Array) -> Array:
        return self.function(self.origin + self.sign * a)

    def rest(self, a: Array) -> Array:
        """What is left to fit, without the value at the origin and the asymptote's slope."""
        return self.values(a) - self.values(np.array(0.0)) - self.slope * self.sign * a

    def weight(self, a: Array) -> Array:
        return 1 / self.problem.error_scale(self.values(a))

    def gap(self, a: Array) -> Array:
        """The distance from the asymptote, as an error."""
        line = self.function.asymptotes[self.sign]
        on_line = line.slope * (self.origin + self.sign * a) + line.intercept
        return np.abs(self.values(a) - on_line) * self.weight(a)

    @cached_property
    def _gaps(self) -> tuple[Array, Array]:
        a = np.geomspace(1e-6, 1e12, 1200)
        return a, self.gap(a)

    def within(self, level: float) -> float:
        """The distance, rounded up to three digits, past which the gap stays below `level`."""
        a, gaps = self._gaps
        outside = np.flatnonzero(gaps[:-1] > level)
        if not len(outside):
            return 0.0
        fine = np.linspace(a[outside[-1]], a[outside[-1] + 1], 2000)
        last = fine[np.flatnonzero(self.gap(fine) > level)[-1]]
        unit = 10.0 ** (math.floor(math.log10(last)) - 2)
        return float(np.ceil(last / unit) * unit)

    @cached_property
    def reach(self) -> float:
        """How far a formula has to follow the function."""
        if math.isfinite(self.length):
            return self.length
        largest = float(np.finfo(self.problem.float_type).max)
        return self.problem.rounded(min(self.within(self.problem.tolerance / 2), largest))

    @cached_property
    def width(self) -> float:
        """The scale of the function's features."""
        return self.length if math.isfinite(self.length) else self.within(self._gaps[1].max() / 2)

    @cached_property
    def decay(self) -> float:
        """k, if the gap falls as exp(-k a)."""
        near, far = (self.within(self._gaps[1].max() * level) for level in (1e-3, 1e-6))
        with np.errstate(all="ignore"):
            k = np.log(self.gap(np.array(near)) / self.gap(np.array(far))) / np.float64(far - near)
        return float(f"{k:.3g}") if 0 < k < math.inf else 1 / self.width

    @cached_property
    def points(self) -> Array:
        """Distances to fit at. On an infinite side, some lie past the reach."""
        if not self.reach:
            return np.zeros(1)
        end = self.length if math.isfinite(self.length) else max(100 * self.reach, self.width)
        spread = np.geomspace(min(self.width, self.reach) / 1000, end, _POINTS // 2)
        return np.concatenate([[0, self.reach], grid(0, self.reach, _POINTS), spread])


# Each gives the variables to try on a side: one's values at the distances a, and how to compute it.
_Variables = Callable[[_Side, Array, Expression], Iterator[tuple[Array, _Term]]]


def _distance(side: _Side, a: Array, graph: Expression) -> Iterator[tuple[Array, _Term]]:
    scale, bound = (
        _scale(side.problem, side.reach),
        side.reach if side.length > side.reach else None,
    )
    words = _times(scale) + ("{a}" if bound is None else f"min({{a}}, {bound:.4g})")
    yield np.minimum(a, side.reach) * scale, (words, graph.at_most(bound) * scale)


def _exponential(side: _Side, a: Array, graph: Expression) -> Iterator[tuple[Array, _Term]]:
    for k in (side.problem.rounded(side.decay / part) for part in (1, 2, 4)):
        yield np.exp(-k * a), (f"exp(-{_times(k)}{{a}})", (graph * -k).exp())


def _reciprocal(side: _Side, a: Array, graph: Expression) -> Iterator[tuple[Array, _Term]]:
    for factor in (0.5, 1, 2, 4):
        s = side.problem.rounded(float(f"{side.width * factor:.2g}"))
        yield s / (s + a), (f"{s:.4g}/({s:.4g} + {{a}})", s / (graph + s))


def _shifted(origin: float) -> _Term:
    return "x" + _signed(-origin), _X - origin


def _straight_parts(sides: list[_Side], starts: list[float]) -> list[_Term]:
    """The asymptotes' slopes, each from its start outwards."""
    terms = []
    for side, start in zip(sides, starts, strict=True):
        if side.slope:
            words, x = _shifted(start)
            part = x.at_least(0.0) if side.sign > 0 else x.at_most(0.0)
            name = "max" if side.sign > 0 else "min"
            terms.append((f"{_times(side.slope)}{name}({words}, 0)", part * side.slope))
    return terms


def _mirror(sides: list[_Side], values: Callable[[_Side, Array], Array]) -> int:
    """1 if two sides have the same values, -1 if opposite ones, else 0."""
    if len(sides) == 2 and sides[0].length == sides[1].length:
        a = np.concatenate([side.points for side in sides])
        left, right = (values(side, a) for side in sides)
        weight = np.minimum(*(side.weight(a) for side in sides))
        for sign in (1, -1):
            if (np.abs(left - sign * right) * weight).max() < 1e-10:
                return sign
    return 0


def _by_side(sides: list[_Side], variables: _Variables, degrees: _Degrees) -> Ways:
    problem, origin = sides[0].problem, sides[0].origin
    constant = float(sides[0].values(np.array(0.0)))
    mirror = _mirror(sides, _Side.rest)
    curved = [side for side in (sides[1:] if mirror else sides) if side.reach]
    terms = _straight_parts(sides, [origin] * len(sides))
    for side in curved:
        words, x = _shifted(origin)
        if mirror:
            words, x = f"|{words}|", abs(x)
        else:
            words, x = (
                (words, x) if side.sign > 0 else (f"-({words})" if origin else "-x", x * -1.0)
            )
            words, x = (f"max({words}, 0)", x.at_least(0.0)) if len(sides) == 2 else (words, x)
        a = side.points
        weight = np.maximum(*(s.weight(a) for s in sides)) if mirror else side.weight(a)
        if len(sides) == 2 and mirror != 1:
            weight[0] *= 100  # The error at the origin stays in the result on the other side.
        tried = [
            (_fit(problem, v, side.rest(a), weight, degrees), variable)
            for v, variable in variables(side, a, x)
        ]
        fit, (name, v) = min(tried, key=lambda pair: pair[0].error)
        if not math.isfinite(fit.error):
            return
        if mirror == -1:
            text, graph = _curve(fit, v, name.format(a=words))
            signed = graph.with_sign_of(_X) if side.rest(a).min() >= 0 else graph * _X.sign()
            terms.append((f"sign(x)*({text})", signed))
        else:
            terms.append(_curve(fit, v, name.format(a=words), constant))
            constant = 0.0
    if terms:
        words, graph = _sum(terms)
        yield words + _signed(constant), graph + constant


def _whole(sides: list[_Side], degrees: _Degrees) -> Ways:
    problem, function, origin = sides[0].problem, sides[0].function, sides[0].origin
    ends = [problem.rounded(origin + side.sign * side.reach) for side in sides]
    low, high = min(origin, *ends), max(origin, *ends)
    if low == high:
        return
    clamped = _X
    for side, end in zip(sides, ends, strict=True):
        if math.isinf(side.length):
            clamped = clamped.at_most(end) if side.sign > 0 else clamped.at_least(end)
    c, where = ("x", "") if clamped is _X else ("c", f", c = clamp(x, {low:.4g}, {high:.4g})")
    straight = _straight_parts(sides, ends)

    x = np.concatenate([grid(low, high, _POINTS), *(origin + s.sign * s.points for s in sides)])
    held, y = np.clip(x, low, high), function(x)
    weight = 1 / problem.error_scale(y)
    for side in sides:
        y = y - side.slope * np.where(side.sign * (x - held) > 0, x - held, 0)

    at_zero = float(function(np.array(origin)))
    parity = _mirror(sides, lambda side, a: side.values(a) - at_zero)
    middle = problem.rounded(float(f"{(low + high) / 2:.6g}"))
    for centre in dict.fromkeys([0.0] if parity else [origin, middle]):
        scale = _scale(problem, max(high - centre, centre - low))
        t, graph = (held - centre) * scale, (clamped - centre) * scale
        name = _times(scale) + (
            f"({c}{_signed(-centre)})" if centre and scale != 1 else c + _signed(-centre)
        )
        squared = f"{name}^2" if scale == 1 else f"({name})^2"
        if parity == -1:
            keep = t > 0
            u, odd = t[keep], (y - at_zero)[keep]
            fit = _fit(problem, u * u, odd / u, weight[keep] * u, degrees)
        else:
            fit = _fit(problem, t * t if parity else t, y, weight, degrees)
        if math.isfinite(fit.error):
            words, curve = (
                _curve(fit, graph * graph, squared) if parity else _curve(fit, graph, name)
            )
            if parity == -1:
                words, curve = (
                    f"{name}*{words}{_signed(at_zero)}",
                    curve.multiply_add(graph, at_zero),
                )
            words, curve = _sum([*straight, (words, curve)])
            yield words + where, curve


def general_ladders(problem: Problem, function: UserFunction) -> Iterator[Ladder]:
    """The forms that suit the function's range."""
    low, high = function.domain
    origin = problem.rounded(min(max(0.0, low), high))
    sides = [_Side(problem, function, origin, sign) for sign in (-1, 1)]
    sides = [side for side in sides if side.sign * (function.domain[side.sign > 0] - origin) > 0]
    shapes = {
        "polynomial": {f"P{n}": (n, 0) for n in range(1, 17)},
        "rational": {f"P{n}/Q{m}": (n, m) for m in range(1, 8) for n in (m, m + 1)},
    }

    def ladder(form: str, shape: str, note: str, ways: Callable[[_Degrees], Ways]) -> Ladder:
        return Ladder(
            form, [Size(name + note, partial(ways, d)) for name, d in shapes[shape].items()]
        )

    note = ", by side" if len(sides) == 2 else ""
    for shape in shapes:
        yield ladder(shape, shape, "", partial(_whole, sides))
        if len(sides) == 2:
            yield ladder(shape, shape, note, partial(_by_side, sides, _distance))
    if all(math.isinf(side.length) for side in sides):
        for form, variables in (("exponential", _exponential), ("reciprocal", _reciprocal)):
            yield ladder(form, "polynomial", note, partial(_by_side, sides, variables))
