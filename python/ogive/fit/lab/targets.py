"""What each target can do, how it rounds, and what its instructions cost."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass


class Op(enum.Enum):
    """An operation on whole vectors. Those that Ascend C has carry its name for them."""

    ABS = "Abs"
    ADD = "Add"
    SUB = "Sub"
    MUL = "Mul"
    DIV = "Div"
    MIN = "Min"
    MAX = "Max"
    EXP = "Exp"
    FMA = "Fma"  # a * b + c
    POLYNOMIAL = "Polynomial"
    DUPLICATE = "Duplicate"
    COPY_SIGN = "CopySign"
    INDEX = "Index"  # Rounds down to a whole number.
    GATHER = "Gather"


class Style(enum.Enum):
    """Where a target keeps its intermediate values."""

    MEMBASE = "MemBase"
    REGBASE = "RegBase"
    CPU = "C++"


@dataclass(frozen=True)
class Target:
    """`costs` is keyed by element type; an operation that is not listed costs `plain_cost`."""

    name: str
    style: Style
    cost_unit: str
    plain_cost: float
    costs: Mapping[str, Mapping[Op, float]]
    call_overhead: float = 0.0

    def cost(self, op: Op, dtype: str) -> float:
        """The cost of one instruction, in `cost_unit`."""
        return self.costs[dtype].get(op, self.plain_cost)


# The Ascend figures follow ascsim's timing parameters, where their sources are given.
TARGETS = {
    target.name: target
    for target in (
        Target(
            "910b",
            Style.MEMBASE,
            "vector cycles per 256 bytes",
            plain_cost=1,
            costs={
                "f32": {Op.EXP: 2, Op.DIV: 4, Op.INDEX: 2, Op.GATHER: 64 / 5},
                "f16": {Op.EXP: 4, Op.DIV: 4, Op.INDEX: 4, Op.GATHER: 128 / 5},
            },
            call_overhead=22 / 128,  # 22 cycles a call, over a tile of 32 KB.
        ),
        Target(
            "950",
            Style.REGBASE,
            "cycles per register",
            plain_cost=0.5,
            costs={
                "f32": {Op.EXP: 2, Op.DIV: 2, Op.GATHER: 8},
                "f16": {Op.EXP: 4, Op.DIV: 4, Op.GATHER: 8},
            },
        ),
        Target(
            "cpu",
            Style.CPU,
            "simple AVX2 operations",
            plain_cost=1,
            costs={"f32": {Op.EXP: 14, Op.DIV: 6, Op.COPY_SIGN: 2, Op.GATHER: 16}},
        ),
    )
}
