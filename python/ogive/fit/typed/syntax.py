"""Reads an expression with Python's parser, and keeps only arithmetic on x."""

from __future__ import annotations

import ast
import difflib
import re
import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath

from ..errors import UsageError
from .vocabulary import COMPARISONS, CONSTANTS, FUNCTIONS, OPERATORS, SYNONYMS, Operation

MAX_LENGTH = 500
_SIGNS = str.maketrans({"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "π": "pi"})
_LIBRARY = re.compile(r"\b(?:(?:math|np|numpy|scipy|special|torch|nn|functional|F)\.)+")
_LEFT_SIDE = re.compile(r"^\w+ ?(\( ?x ?\))? ?=(?!=)")


@dataclass(frozen=True)
class Variable:
    """x"""


@dataclass(frozen=True)
class Number:
    """`value` is decimal text or an mpmath constant, so that it is exact at any precision."""

    value: Any


@dataclass(frozen=True)
class Call:
    operation: Operation
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Choice:
    """`then if test(left, right) else otherwise`"""

    test: Callable[[Any, Any], Any]
    left: Node
    right: Node
    then: Node
    otherwise: Node


Node = Variable | Number | Call | Choice


def _plain(text: str) -> str:
    """Text from a paper, from other code or from a Chinese keyboard, as Python writes it."""
    text = re.sub("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"**\g<0>", text)  # NFKC alone would make 22 of 2².
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).split())
    return _LIBRARY.sub("", _LEFT_SIDE.sub("", text)).strip()


def read(text: str) -> ast.expr:
    """Python's syntax tree of the text, not yet checked."""
    if len(text) > MAX_LENGTH:
        raise UsageError(f"the expression has {len(text)} characters; the limit is {MAX_LENGTH}")
    plain = _plain(text)
    if not plain:
        raise UsageError("the expression is empty")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(plain, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        cause = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
        hint = "; a product needs its *, as in 2*x" if re.search(r"[\d)x] ?[a-z]", plain) else ""
        hint = "; write |x| as abs(x)" if "|" in plain else hint
        raise UsageError(f"cannot read {plain!r}: {cause}{hint}") from None


def _unknown(kind: str, name: str, known: list[str]) -> UsageError:
    close = difflib.get_close_matches(name.lower(), known, 1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
    return UsageError(f"unknown {kind} '{name}'; {advice}")


def _choice(test: ast.expr, then: ast.expr, otherwise: ast.expr) -> Choice:
    match test:
        case ast.Compare(left, [op], [right]) if type(op).__name__ in COMPARISONS:
            return Choice(
                COMPARISONS[type(op).__name__], *map(checked, (left, right, then, otherwise))
            )
    raise UsageError(f"'{ast.unparse(test)}' is not one comparison with <, <=, > or >=")


def _call(name: str, arguments: list[ast.expr]) -> Node:
    if name == "where" and len(arguments) == 3:
        return _choice(*arguments)
    if name == "x" or name in CONSTANTS:
        raise UsageError(f"{name} is not a function; a product needs its *, as in {name}*(1 + x)")
    operation = FUNCTIONS.get(SYNONYMS.get(name, name))
    if operation is None and name != "where":
        raise _unknown("function", name, sorted([*FUNCTIONS, "where"]))
    wanted = operation.arguments if operation else 3
    if operation is None or len(arguments) != wanted:
        raise UsageError(
            f"{name} takes {wanted} argument{'s' * (wanted > 1)}, not {len(arguments)}"
        )
    return Call(operation, tuple(map(checked, arguments)))


def checked(tree: ast.expr) -> Node:
    """The same tree in our own nodes. Whatever is not listed here is refused."""
    match tree:
        case ast.Name("x"):
            return Variable()
        case ast.Name(name) if name in CONSTANTS:
            return Number(CONSTANTS[name])
        case ast.Name(name) if name in FUNCTIONS:
            raise UsageError(f"{name} needs an argument, as in {name}(x)")
        case ast.Name(name):
            raise _unknown("name", name, ["x", "pi", "e"])
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            return Number(repr(value) if abs(value) < 1e308 else mpmath.inf)
        case ast.BinOp(left, op, right) if type(op).__name__ in OPERATORS:
            return Call(OPERATORS[type(op).__name__], (checked(left), checked(right)))
        case ast.UnaryOp(sign, operand) if type(sign).__name__ in OPERATORS:
            return Call(OPERATORS[type(sign).__name__], (checked(operand),))
        case ast.Call(ast.Name(name), arguments, []):
            return _call(name, arguments)
        case ast.IfExp(test, then, otherwise):
            return _choice(test, then, otherwise)
        case ast.Call(ast.Constant() | ast.BinOp() | ast.Call()):
            raise UsageError(f"'{ast.unparse(tree)}' lacks a *: a product needs one")
        case ast.Tuple():
            raise UsageError("a comma only separates arguments; write a decimal as 1.5")
    raise UsageError(
        f"cannot use '{ast.unparse(tree)}'; an expression has x, numbers, + - * / ^, "
        "functions such as exp(x), and `a if x < 0 else b`"
    )


def mentions_x(tree: ast.expr) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "x" for node in ast.walk(tree))
