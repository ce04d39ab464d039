"""Climbs each form's ladder until the tolerance is met, and ranks what was found."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

from .forms import FORMS, ladders
from .ladder import Ladder
from .lowering import Program, lowerings
from .measure import Accuracy, Inputs
from .problem import Problem

_PATIENCE = 3  # Sizes in a row that gain nothing, after which rounding is taken to be the limit.
_SHAPE_IS_CAUGHT = 0.1  # A wave gains nothing either, until the degree is enough for its turns.


@dataclass(frozen=True)
class Candidate:
    """One size of one form, written in its best way."""

    form: str
    size: str
    formula: str
    program: Program
    accuracy: Accuracy

    @property
    def passes(self) -> bool:
        """Whether it meets the tolerance."""
        return self.accuracy.error <= self.program.problem.tolerance

    @property
    def for_comparison(self) -> bool:
        """A table never wins: its cost leaves out loading it and Gather's bank conflicts."""
        return self.form == "table"


@dataclass(frozen=True)
class Ranking:
    """Candidates that pass, cheapest first, and then the rest, cheapest first."""

    problem: Problem
    candidates: list[Candidate]

    @property
    def winner(self) -> Candidate | None:
        """The cheapest formula that meets the tolerance."""
        return next((c for c in self.candidates if c.passes and not c.for_comparison), None)


def _merit(candidate: Candidate) -> tuple[float, ...]:
    """Orders the ways to write one fit. Of two that fail alike, the cheaper is the fairer."""
    accuracy, cost = candidate.accuracy, candidate.program.cost
    if candidate.passes:
        return (0, cost, not accuracy.exact_limits, accuracy.error)
    return (1, float(f"{accuracy.error:.1e}"), cost)


def _climb(problem: Problem, ladder: Ladder, quick: Inputs, thorough: Inputs) -> list[Candidate]:
    climbed: list[Candidate] = []
    for size in ladder.sizes:
        ways = [
            Candidate(ladder.form, size.label, formula, program, quick.measure(program))
            for formula, expression in size.ways()
            for program in lowerings(expression, problem)
        ]
        ways.sort(key=_merit)
        # The quick inputs can convict a formula, but only the thorough ones can acquit it.
        for index, way in enumerate(ways):
            if way.passes:
                ways[index] = way = replace(way, accuracy=thorough.measure(way.program))
                if way.passes:
                    return [*climbed, way]
        if ways:
            climbed.append(min(ways, key=_merit))
        errors = [candidate.accuracy.error for candidate in climbed]
        earlier = min(errors[:-_PATIENCE], default=math.inf)
        if earlier < _SHAPE_IS_CAUGHT and min(errors[-_PATIENCE:]) > 0.9 * earlier:
            break
    return climbed


def rank(problem: Problem, forms: Collection[str] = FORMS) -> Ranking:
    """Fits and measures the given forms."""
    quick, thorough = Inputs(problem, thorough=False), Inputs(problem, thorough=True)
    candidates = [
        candidate
        for ladder in ladders(problem)
        if ladder.form in forms
        for candidate in _climb(problem, ladder, quick, thorough)
    ]
    candidates.sort(key=lambda c: (not c.passes, c.program.cost, c.accuracy.error))
    return Ranking(problem, candidates)
