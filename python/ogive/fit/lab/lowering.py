"""Turns an expression into the instructions that a target really has, and prices them."""

import itertools
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from .expression import Expression
from .problem import Problem
from .targets import Op, Style

INPUT, OUTPUT = "x", "y"
Operand = str | float  # The name of a tensor or register, or a constant.

# Ascend has no copysign, so sign(x) is clamp(kx, -1, 1). That is wrong only below 1/k, where the
# value that it multiplies is as small.
_SIGN_GAIN = {"f32": 2.0**30, "f16": 2.0**15}


@dataclass(frozen=True)
class Instruction:
    """On Ascend, the destination of an Fma is always one of its operands."""

    op: Op
    destination: str
    operands: tuple[Operand, ...]
    table: tuple[float, ...] = ()


@dataclass(frozen=True)
class Program:
    """Reads INPUT, which it leaves intact, and writes OUTPUT."""

    problem: Problem
    instructions: tuple[Instruction, ...]

    @cached_property
    def temporaries(self) -> list[str]:
        """The other tensors or registers that it needs."""
        return sorted({step.destination for step in self.instructions} - {OUTPUT})

    @cached_property
    def skewed(self) -> frozenset[str]:
        """The tensors to put 256 bytes out of step with the input, modulo 512, on the 910B."""
        names = [OUTPUT, *self.temporaries]
        choices = (itertools.combinations(names, size) for size in range(len(names) + 1))
        return min(map(frozenset, itertools.chain(*choices)), key=self._clash_cost)

    @cached_property
    def cost(self) -> float:
        """The estimate that forms are ranked by, in the target's unit."""
        target = self.problem.target
        total = sum(target.cost(step.op, self.problem.dtype) for step in self.instructions)
        if target.style is Style.MEMBASE:
            total += self._clash_cost(self.skewed)
        return round(total + target.call_overhead * len(self.instructions), 2)

    def _clash_cost(self, skewed: frozenset[str]) -> float:
        """Two sources in the same bank groups take two cycles to read, which a Div has to spare."""
        total = 0.0
        for step in self.instructions:
            sources = {operand for operand in step.operands if isinstance(operand, str)}
            if len(sources) == 2 and len(sources & skewed) != 1:
                total += max(0, 2 - self.problem.target.cost(step.op, self.problem.dtype))
        return total


def _count_uses(result: Expression) -> Counter[Expression | float]:
    return Counter(operand for value in result.in_order() for operand in value.operands)


def _overwritten_operand(fma: Expression, spent: list[bool], style: Style) -> int | None:
    """Which operand Ascend's two-address multiply-add can overwrite, if any."""
    if style is Style.REGBASE:
        return spent.index(True) if any(spent) else None
    # Of the 910B's forms only Axpy is worth having: the others take no scalar and are slow.
    return 2 if spent[2] and not isinstance(fma.operands[1], Expression) else None


def _horner(x: Expression, coefficients: tuple[float, ...]) -> Expression:
    """A leading 1 or a final 0 saves an instruction."""
    total = x.multiply_add(coefficients[-1], coefficients[-2])
    for coefficient in coefficients[-3::-1]:
        total = total.multiply_add(x, coefficient)
    return total


def _horner_in_pairs(x: Expression, square: Expression, c: tuple[float, ...]) -> Expression:
    """Horner's rule in x^2. On the 910B two terms take Mul, Axpy and Adds, not four calls."""
    top = len(c) - 1
    total: Expression | float = x.multiply_add(c[top], c[top - 1]) if top % 2 else c[top]
    for power in range(top - top % 2 - 2, -1, -2):
        total = x.multiply_add(c[power + 1], square * total) + c[power]
    assert isinstance(total, Expression)
    return total


def _expand_polynomials(result: Expression, in_pairs: bool) -> Expression:
    squares: dict[Expression, Expression] = {}

    def expand(_: Expression, value: Expression) -> Expression:
        if value.op is not Op.POLYNOMIAL:
            return value
        x = value.operands[0]
        assert isinstance(x, Expression)
        if in_pairs and len(value.table) > 3:
            return _horner_in_pairs(x, squares.setdefault(x, x * x), value.table)
        return _horner(x, value.table)

    return result.rewritten(expand)


def _for_ascend(result: Expression, problem: Problem) -> Expression:
    """Rewrites the operations that the chip lacks."""
    style, uses = problem.target.style, _count_uses(result)

    def replace(old: Expression, value: Expression) -> Expression:
        operands = value.operands
        uses.subtract(old.operands)
        spent = [
            isinstance(o, Expression) and o.op is not None and uses[o] == 0 for o in old.operands
        ]
        if value.op is Op.FMA and _overwritten_operand(value, spent, style) is None:
            return Expression(Op.MUL, operands[:2]) + operands[2]
        if value.op is Op.COPY_SIGN:
            scaled = Expression(Op.MUL, (operands[1], _SIGN_GAIN[problem.dtype]))
            sign = scaled.at_most(1.0).at_least(-1.0)
            return sign if operands[0] == 1 else Expression(Op.MUL, (operands[0], sign))
        if value.op is Op.DIV and style is Style.MEMBASE and isinstance(operands[0], float):
            return Expression(Op.DIV, (Expression(Op.DUPLICATE, operands[:1]), operands[1]))
        return value

    return result.rewritten(replace)


def lowerings(result: Expression, problem: Problem) -> list[Program]:
    """The different programs for an expression that are worth measuring."""
    plain = lower(result, problem)
    if problem.target.style is not Style.MEMBASE:
        return [plain]
    paired = lower(result, problem, in_pairs=True)
    return [plain, paired] if paired.cost < plain.cost else [plain]


def lower(result: Expression, problem: Problem, *, in_pairs: bool = False) -> Program:
    """Chooses instructions, and gives each value a place, reusing those that are done with."""
    style = problem.target.style
    result = _expand_polynomials(result, in_pairs)
    if style is not Style.CPU:
        result = _for_ascend(result, problem)
    uses = _count_uses(result)
    places: dict[Expression, int] = {}  # The input is place -1.
    free: list[int] = []
    for value in result.in_order():
        if value.op is None:
            places[value] = -1
            continue
        uses.subtract(value.operands)
        held = [places[o] if isinstance(o, Expression) else -1 for o in value.operands]
        spent = [place >= 0 and uses[o] == 0 for o, place in zip(value.operands, held, strict=True)]
        index = _overwritten_operand(value, spent, style) if value.op is Op.FMA else None
        if index is None and any(spent):
            index = spent.index(True)
        fresh = max(places.values(), default=-1) + 1
        places[value] = held[index] if index is not None else free.pop() if free else fresh
        free += sorted(set(itertools.compress(held, spent)) - {places[value]})

    others = [place for place in range(max(places.values()) + 1) if place != places[result]]
    names = {-1: INPUT, places[result]: OUTPUT} | {p: f"t{n}" for n, p in enumerate(others)}

    def operand(value: Expression | float) -> Operand:
        return names[places[value]] if isinstance(value, Expression) else problem.rounded(value)

    return Program(
        problem,
        tuple(
            Instruction(value.op, names[place], tuple(map(operand, value.operands)), value.table)
            for value, place in places.items()
            if value.op is not None
        ),
    )
