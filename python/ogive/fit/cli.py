"""The `ogive-fit` command."""

import argparse
import errno
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from . import files
from .errors import BAD_USAGE, FAILED, NOT_AVAILABLE, OK, UsageError
from .lab import codegen, report
from .lab.forms import FORMS, ladders
from .lab.functions import FUNCTIONS, WHOLE_LINE
from .lab.problem import FLOAT_TYPES, MEASURES, Problem
from .lab.search import Ranking, rank
from .lab.targets import TARGETS
from .lab.user_function import UserFunction, read_function, read_range
from .regenerate import find_checkout, regenerate

_MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EMFILE)
_TIGHTEST, _LOOSEST = 1e-8, 0.1
_DEFAULT_TOLERANCE = {"f32": 1e-4, "f16": 1e-3}
_EXAMPLES = """examples:
  ogive-fit erf --tolerance 1e-4 --target 910b
  ogive-fit gelu --tolerance 5e-7 --target 950 -o kernel.asc
  ogive-fit gelu --dtype f16 --measure contest
  ogive-fit 'x*tanh(softplus(x))' --target cpu
  ogive-fit 'sin(x)' --range -pi,pi --tolerance 1e-6

exit status: 0 done; 1 no form meets the tolerance, or a header is out of date; 2 bad usage;
3 the output could not be written, or a package is missing"""


def _tolerance(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number") from None
    if not _TIGHTEST <= value <= _LOOSEST:
        raise argparse.ArgumentTypeError(f"{text} is not between {_TIGHTEST:g} and {_LOOSEST:g}")
    return value


def _target(text: str) -> str:
    """Also takes a SoC name, such as Ascend910B3."""
    name = text.lower().removeprefix("ascend")
    return next((chip for chip in ("910b", "950") if name.startswith(chip)), text.lower())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ogive-fit",
        description="Finds the cheapest formula that meets a tolerance at every input, and prints "
        "it as code for the target.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "function",
        nargs="?",
        metavar="FUNCTION",
        help=f"an expression in x, or one of {', '.join(FUNCTIONS)}",
    )
    add("--range", metavar="LO,HI", help="the inputs to fit; default: -inf,inf")
    add("--tolerance", type=_tolerance, metavar="T", help="default: 1e-4, or 1e-3 for f16")
    add("--target", type=_target, choices=TARGETS, default="910b", help="default: 910b")
    add("--dtype", choices=FLOAT_TYPES, default="f32", help="type of the arithmetic; default: f32")
    measures = "; ".join(f"{name}: {meaning}" for name, meaning in MEASURES.items())
    add("--measure", choices=MEASURES, default="mixed", help=f"{measures}; default: mixed")
    add(
        "--form",
        action="append",
        choices=FORMS,
        metavar="FORM",
        help=f"try only this form (may be repeated): {', '.join(FORMS)}",
    )
    add("--all", action="store_true", help="list every size that was tried")
    add("-o", "--output", type=Path, metavar="FILE", help="write a complete kernel.asc or header")
    add("--json", action="store_true", help="print JSON instead of text")
    headers = parser.add_argument_group("Ogive's own coefficient headers (in a checkout)")
    mode = headers.add_mutually_exclusive_group()
    mode.add_argument("--regenerate", nargs="*", metavar="RECIPE", help="refit and rewrite them")
    mode.add_argument("--check", nargs="*", metavar="RECIPE", help="refit and compare")
    return parser


def _run_recipes(options: argparse.Namespace) -> int:
    write = options.check is None
    names = options.regenerate if write else options.check
    states = {
        path: ("written" if write else "out of date") if stale else "up to date"
        for path, stale in regenerate(find_checkout(), names, write=write)
    }
    if options.json:
        print(json.dumps({"headers": [{"path": p, "state": s} for p, s in states.items()]}))
    else:
        for path, state in states.items():
            print(f"{path}: {state}")
    return FAILED if "out of date" in states.values() else OK


def _held_range(text: str, dtype: str) -> tuple[float, float]:
    """The range, with each end rounded to the type."""
    wanted = read_range(text)
    with np.errstate(over="ignore"):
        low, high = (float(FLOAT_TYPES[dtype](end)) for end in wanted)
    if not low < high or list(np.isinf([low, high])) != list(np.isinf(wanted)):
        raise UsageError(f"{dtype} cannot hold the range {wanted[0]:.9g} to {wanted[1]:.9g}")
    return low, high


def _problem(options: argparse.Namespace) -> Problem:
    target = TARGETS[options.target]
    if options.dtype not in target.costs:
        raise UsageError(f"the {target.name} target has no {options.dtype} arithmetic; use f32")
    tolerance = options.tolerance or _DEFAULT_TOLERANCE[options.dtype]
    domain = WHOLE_LINE if options.range is None else _held_range(options.range, options.dtype)
    function = read_function(options.function.strip(), domain)
    problem = Problem(function, tolerance, target, options.dtype, options.measure)
    suitable = {ladder.form for ladder in ladders(problem)}
    for form in options.form or ():
        if form not in suitable:
            raise UsageError(f"the {form} form does not apply to {options.function}")
    if options.form and set(options.form) == {"table"} and options.output:
        raise UsageError("the table is only ranked; no code is written for it")
    return problem


def _why_no_winner(ranking: Ranking) -> str:
    formulas = [candidate for candidate in ranking.candidates if not candidate.for_comparison]
    if not ranking.candidates:
        return "no form could be fitted; try a narrower --range"
    if not formulas:
        return "the table is only ranked; add another --form to get code"
    best = min(formulas, key=lambda candidate: candidate.accuracy.error)
    advice = "; try --dtype f32" if ranking.problem.dtype == "f16" else ""
    if isinstance(ranking.problem.function, UserFunction):
        advice = advice or "; try a narrower --range"
    return (
        f"no formula meets {ranking.problem.tolerance:g}; the closest is {best.form}, "
        f"{best.size}, at {best.accuracy.error:.2e}{advice}"
    )


def _run_lab(options: argparse.Namespace) -> int:
    problem, output = _problem(options), options.output
    if output:
        files.require_place_for_file(output)
    ranking = rank(problem, options.form or FORMS)
    winner = ranking.winner
    if winner and output:
        files.create(output, codegen.file_code(winner))
    if options.json:
        print(json.dumps(report.as_json(ranking), indent=2))
    else:
        print(report.as_text(ranking, every_size=options.all))
        if winner:
            print(f"Wrote {output}\n" if output else codegen.function_code(winner), end="")
    if not winner:
        print(f"ogive-fit: {_why_no_winner(ranking)}", file=sys.stderr)
    return OK if winner else FAILED


def _options(argv: Sequence[str]) -> argparse.Namespace:
    parser = _parser()
    # argparse would take -1,1 or -x*exp(x) for a flag, unless it has a space.
    options = parser.parse_args(
        [f" {a}" if re.match(r"-(?![-oh])(.*\W|x$)", a) else a for a in argv]
    )
    recipes = options.regenerate is not None or options.check is not None
    if recipes and (options.function, options.range) != (None, None):
        parser.error("--regenerate and --check take recipes, not a FUNCTION or a range")
    if not recipes and not options.function:
        parser.error(f"name a function to fit: an expression in x, or {', '.join(FUNCTIONS)}")
    return options


def run(argv: Sequence[str]) -> int:
    """Runs the command and returns its exit status."""
    try:
        options = _options(argv)
        return _run_lab(options) if options.function else _run_recipes(options)
    except SystemExit as stop:  # argparse has printed the help, or what is wrong.
        return BAD_USAGE if stop.code else OK
    except MemoryError:
        print("ogive-fit: out of memory", file=sys.stderr)
        return NOT_AVAILABLE
    except (UsageError, OSError) as error:
        print(f"ogive-fit: {error}", file=sys.stderr)
        return NOT_AVAILABLE if getattr(error, "errno", 0) in _MACHINE_FAULTS else BAD_USAGE
