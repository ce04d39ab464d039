"""The forms that are tried."""

from collections.abc import Iterator

from .general_forms import general_ladders
from .ladder import Ladder
from .problem import Problem
from .s_curve_forms import s_curve_ladders
from .user_function import UserFunction

FORMS = (
    "polynomial",
    "rational",
    "logistic",
    "exponential",
    "reciprocal",
    "power",
    "abramowitz-stegun",
    "table",
)


def ladders(problem: Problem) -> Iterator[Ladder]:
    """The forms that suit the problem's function."""
    if isinstance(problem.function, UserFunction):
        return general_ladders(problem, problem.function)
    return s_curve_ladders(problem)
