"""Formulas as graphs, written with Python's operators and independent of any target."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .targets import Op


@dataclass(frozen=True, eq=False)
class Expression:
    """One vector value. The input has no operation."""

    op: Op | None = None
    operands: tuple[Expression | float, ...] = ()
    table: tuple[float, ...] = ()  # What a Gather reads, or a polynomial's coefficients.

    def __add__(self, other: Expression | float) -> Expression:
        return self if other == 0 else Expression(Op.ADD, (self, other))

    def __sub__(self, other: Expression | float) -> Expression:
        return Expression(Op.SUB, (self, other)) if isinstance(other, Expression) else self + -other

    def __mul__(self, other: Expression | float) -> Expression:
        return self if other == 1 else Expression(Op.MUL, (self, other))

    def __truediv__(self, other: Expression) -> Expression:
        return Expression(Op.DIV, (self, other))

    def __rtruediv__(self, other: float) -> Expression:
        return Expression(Op.DIV, (other, self))

    def __abs__(self) -> Expression:
        return Expression(Op.ABS, (self,))

    def at_most(self, bound: float | None) -> Expression:
        """min(self, bound); no bound gives self."""
        return self if bound is None else Expression(Op.MIN, (self, bound))

    def at_least(self, bound: float) -> Expression:
        """max(self, bound)."""
        return Expression(Op.MAX, (self, bound))

    def exp(self) -> Expression:
        """e^self."""
        return Expression(Op.EXP, (self,))

    def multiply_add(self, factor: Expression | float, addend: Expression | float) -> Expression:
        """self * factor + addend, fused where the target can."""
        if factor == 1 or addend == 0:
            return self * factor + addend
        return Expression(Op.FMA, (self, factor, addend))

    def with_sign_of(self, other: Expression) -> Expression:
        """self * sign(other), for a self that is not negative, and about zero where other is."""
        return Expression(Op.COPY_SIGN, (self, other))

    def sign(self) -> Expression:
        """-1 or 1, as a factor for a value that is about zero where self is."""
        return Expression(Op.COPY_SIGN, (1.0, self))

    def polynomial(self, coefficients: Sequence[float]) -> Expression:
        """The polynomial of self, lowest power first. `lowering` decides how to evaluate it."""
        return Expression(Op.POLYNOMIAL, (self,), tuple(coefficients))

    def in_order(self) -> list[Expression]:
        """Every value that this one needs, operands first, ending with itself."""
        ordered: dict[Expression, None] = {}

        def visit(value: Expression | float) -> None:
            if isinstance(value, Expression) and value not in ordered:
                for operand in value.operands:
                    visit(operand)
                ordered[value] = None

        visit(self)
        return list(ordered)

    def rewritten(self, rule: Callable[[Expression, Expression], Expression]) -> Expression:
        """Replaces each value, in order, by rule(value, the same on the replaced operands)."""
        new: dict[Expression, Expression] = {}
        for value in self.in_order():
            operands = tuple(new[o] if isinstance(o, Expression) else o for o in value.operands)
            new[value] = rule(value, Expression(value.op, operands, value.table))
        return new[self]
