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
        """An instruction runs at half speed when its two sources are in the same bank groups."""
        total = 0.0
        for step in self.instructions:
            sources = {operand for operand in step.operands if isinstance(operand, str)}
            if len(sources) == 2 and len(sources & skewed) != 1:
                total += self.problem.target.cost(step.op, self.problem.dtype)
        return total


def _count_uses(result: Expression) -> Counter[Expression | float]:
    return Counter(operand for value in result.in_order() for operand in value.operands)


def _overwritten_operand(fma: Expression, spent: list[bool], style: Style) -> int | None:
    """Which operand Ascend's two-address multiply-add can overwrite, if any."""
    if style is Style.REGBASE:
        return spent.index(True) if any(spent) else None
    # Of the 910B's forms only Axpy is worth having: the others take no scalar and are slow.
    return 2 if spent[2] and not isinstance(fma.operands[1], Expression) else None


def _for_ascend(result: Expression, problem: Problem) -> Expression:
    """Rewrites the operations that the chip lacks."""
    style, uses = problem.target.style, _count_uses(result)
    rewritten: dict[Expression, Expression] = {}
    for value in result.in_order():
        operands = tuple(rewritten[o] if isinstance(o, Expression) else o for o in value.operands)
        new = Expression(value.op, operands, value.table)
        uses.subtract(value.operands)
        spent = [
            isinstance(o, Expression) and o.op is not None and uses[o] == 0 for o in value.operands
        ]
        if value.op is Op.FMA and _overwritten_operand(value, spent, style) is None:
            new = Expression(Op.MUL, operands[:2]) + operands[2]
        elif value.op is Op.COPY_SIGN:
            scaled = Expression(Op.MUL, (operands[1], _SIGN_GAIN[problem.dtype]))
            new = Expression(Op.MUL, (operands[0], scaled.at_most(1.0).at_least(-1.0)))
        elif value.op is Op.DIV and style is Style.MEMBASE and isinstance(operands[0], float):
            new = Expression(Op.DIV, (Expression(Op.DUPLICATE, operands[:1]), operands[1]))
        rewritten[value] = new
    return rewritten[result]


def lower(result: Expression, problem: Problem) -> Program:
    """Chooses instructions, and gives each value a place, reusing those that are done with."""
    style = problem.target.style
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
