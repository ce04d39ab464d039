"""Shows a ranking as text or as JSON."""

import math
import textwrap
from typing import Any

from .codegen import function_code
from .lower_bound import LowerBound, impossible_polynomials
from .problem import MEASURES
from .search import Candidate, Ranking


def _row(candidate: Candidate, mark: str) -> list[str]:
    accuracy = candidate.accuracy
    return [
        mark,
        candidate.form,
        candidate.size,
        f"{candidate.program.cost:.1f}",
        str(len(candidate.program.instructions)),
        f"{accuracy.error:.1e}",
        f"{accuracy.worst_input:.4g}",
        "exact" if accuracy.exact_limits else "inexact",
    ]


def _table(rows: list[list[str]]) -> list[str]:
    rows = [["", "form", "size", "cost", "steps", "error", "at x", "limits"], *rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{align}{width}}"
            for cell, align, width in zip(row, "<<<>>>><", widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def _nearest_misses(ranking: Ranking) -> list[Candidate]:
    """Each form's most accurate failure: what one size less would cost."""
    misses = [c for c in ranking.candidates if not c.passes]
    best = {c.form: c for c in sorted(misses, key=lambda c: -c.accuracy.error)}
    return [c for c in misses if best[c.form] is c]


def _impossibility(bounds: list[LowerBound], tolerance: float) -> list[str]:
    if not bounds:
        return []
    each = ", ".join(f"{_round_down(bound.error)} at degree {bound.degree}" for bound in bounds)
    text = (
        f"No polynomial of degree {bounds[-1].degree} or less can give erf to {tolerance:g}, "
        "whatever its coefficients and clamps. Even in exact arithmetic, the worst error is at "
        f"least {each}."
    )
    return ["", *textwrap.wrap(text, 100)]


def _round_down(value: float) -> str:
    unit = 10.0 ** (math.floor(math.log10(value)) - 2)
    return f"{math.floor(value / unit) * unit:.2e}"


def as_text(ranking: Ranking, *, every_size: bool) -> str:
    """The ranking for people to read, without the winner's code."""
    problem, winner = ranking.problem, ranking.winner
    passing = [c for c in ranking.candidates if c.passes]
    failing = ranking.candidates[len(passing) :] if every_size else _nearest_misses(ranking)
    rows = [_row(c, "best" if c is winner else "ok") for c in passing]
    lines = [
        f"{problem.function.name} in {problem.dtype} on the {problem.target.name.upper()}: "
        f"{MEASURES[problem.measure]} <= {problem.tolerance:g} for {problem.where}",
        f"Cost is estimated, in {problem.target.cost_unit}.",
        "",
        *_table(rows + [_row(c, "fails") for c in failing]),
    ]
    if any(c.for_comparison for c in passing):
        lines += ["", "The table is for comparison: its cost omits loading it and bank conflicts."]
    lines += _impossibility(impossible_polynomials(problem), problem.tolerance)
    return "\n".join(lines) + "\n"


def _number(value: float) -> float | str:
    """JSON has no infinity."""
    return value if math.isfinite(value) else str(value)


def _describe(candidate: Candidate) -> dict[str, Any]:
    return {
        "form": candidate.form,
        "size": candidate.size,
        "formula": candidate.formula,
        "cost": candidate.program.cost,
        "instructions": len(candidate.program.instructions),
        "error": _number(candidate.accuracy.error),
        "worst_input": _number(candidate.accuracy.worst_input),
        "exact_limits": candidate.accuracy.exact_limits,
        "passes": candidate.passes,
    }


def as_json(ranking: Ranking) -> dict[str, Any]:
    """Everything that was tried, and the winner with its code."""
    problem, winner = ranking.problem, ranking.winner
    return {
        "function": problem.function.name,
        "range": [_number(end) for end in problem.function.domain],
        "tolerance": problem.tolerance,
        "target": problem.target.name,
        "dtype": problem.dtype,
        "measure": problem.measure,
        "cost_unit": problem.target.cost_unit,
        "winner": winner and _describe(winner) | {"code": function_code(winner)},
        "candidates": [_describe(candidate) for candidate in ranking.candidates],
        "impossible_polynomials": [
            {"degree": bound.degree, "error_at_least": bound.error}
            for bound in impossible_polynomials(problem)
        ],
    }
