#!/usr/bin/env python3
"""Runs every row of measured.csv under `ascsim prof`, and compares the model with the cards.

Exits with 1 if a required error is exceeded.
"""

from __future__ import annotations

import argparse
import csv
import itertools
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PIPES = ("vec", "scalar", "mte2", "mte3")
MEDIAN_TASK_ERROR = 0.07
WORST_TASK_ERROR = 0.20
WORST_MATMUL_ERROR = 0.15
TASK_SLACK_US = 0.5
WORST_VECTOR_ERROR = {"2201": 0.10, "3510": 0.20}
CLEAR_DIFFERENCE = 1.15
ROLES = {
    "required": "Rows that must meet every limit",
    "fitted": "Further rows that parameters come from",
    "held-out": "Rows that no parameter comes from",
}

Row = dict[str, str]


def architecture(row: Row) -> str:
    return "3510" if row["chip"].startswith("Ascend950") else "2201"


def read_csv(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@dataclass
class Result:
    row: Row
    modelled: dict[str, float]
    error_bar_us: float

    def measured(self, figure: str) -> float | None:
        text = self.row[f"{figure}_us"]
        return float(text) if text else None

    def error(self, figure: str) -> float:
        return self.modelled[figure] / float(self.row[f"{figure}_us"]) - 1

    @property
    def is_within_error_bar(self) -> bool:
        return abs(self.modelled["task"] - float(self.row["task_us"])) <= self.error_bar_us

    @property
    def name(self) -> str:
        return self.row["id"]


@dataclass
class Model:
    ascsim: Path
    programs: Path

    def run(self, row: Row) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            command = [str(self.ascsim), "prof", "--no-values", "-o", folder]
            command += [f"--{option}={row[option]}" for option in ("chip", "mhz", "cache")]
            command.append(str(self.programs / f"launch_row_{architecture(row)}"))
            command += [row[key] or "0" for key in ("kernel", "dtype", "elements", "cores", "tile")]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            if run.returncode != 0:
                sys.exit(f"row {row['id']} ended with {run.returncode}:\n{run.stdout}{run.stderr}")
            (launch,) = read_csv(Path(folder, "OpBasicInfo.csv"))
            cores = read_csv(Path(folder, "PipeUtilization.csv"))
        cores = [core for core in cores if core["sub_block_id"].startswith("vector")]
        times = {p: statistics.mean(float(c[f"aiv_{p}_time(us)"]) for c in cores) for p in PIPES}
        bar = re.search(r"\+/- ([\d.]+) us", run.stdout)
        if bar is None:
            sys.exit(f"row {row['id']} was given no error bar:\n{run.stdout}")
        return Result(row, times | {"task": float(launch["Task Duration(us)"])}, float(bar[1]))


def with_figure(results: list[Result], figure: str) -> list[Result]:
    return [result for result in results if result.measured(figure) is not None]


def clear_pairs(results: list[Result], figure: str) -> Iterator[tuple[Result, Result]]:
    """Rows of one chip, the first of which is clearly faster on the card."""
    for a, b in itertools.permutations(with_figure(results, figure), 2):
        fast, slow = a.measured(figure) or 0, b.measured(figure) or 0
        if a.row["chip"] == b.row["chip"] and slow > CLEAR_DIFFERENCE * fast:
            yield a, b


def print_table(title: str, results: list[Result]) -> None:
    print(f"\n{title}\n{'':52}{'task time, us':^29}{'vector time, us':^27}{'other pipes':^21}")
    print(
        f"{'row':4}{'arch':5}{'kernel':24}{'dtype':9}{'elements':>10}"
        + f"{'card':>10}{'modelled':>10}{'error':>8}" * 2
        + "".join(f"{pipe:>7}" for pipe in PIPES[1:])
    )
    for result in results:
        row = result.row
        line = f"{row['id']:4}{architecture(row):5}{row['kernel']:24}{row['dtype']:9}"
        line += f"{row['elements']:>10}"
        for figure in ("task", "vec"):
            card, modelled = result.measured(figure), result.modelled[figure]
            line += (
                f"{card:10.2f}{modelled:10.2f}{result.error(figure):+8.1%}" if card else " " * 28
            )
        for pipe in PIPES[1:]:
            line += f"{result.error(pipe):+7.0%}" if result.measured(pipe) else " " * 7
        print(line.rstrip())


def error_summary(results: list[Result], figure: str) -> str:
    rows = with_figure(results, figure)
    median = statistics.median(abs(result.error(figure)) for result in rows)
    worst = max(rows, key=lambda result: abs(result.error(figure)))
    return f"{len(rows)} rows, median {median:.1%}, worst {worst.error(figure):+.1%} ({worst.name})"


def print_summary(title: str, results: list[Result]) -> None:
    print(f"\n{title}\n  Task time:", error_summary(results, "task"))
    timed = with_figure(results, "task")
    print(f"  Within the error bar: {sum(r.is_within_error_bar for r in timed)} of {len(timed)}")
    for name in WORST_VECTOR_ERROR:
        family = [result for result in results if architecture(result.row) == name]
        if with_figure(family, "vec"):
            print(f"  Vector time on {name}:", error_summary(family, "vec"))
    in_order = [
        fast.modelled[figure] < slow.modelled[figure]
        for figure in ("task", "vec")
        for fast, slow in clear_pairs(results, figure)
    ]
    print(f"  Clearly different pairs in order: {sum(in_order)} of {len(in_order)}")


def median_misses(results: list[Result]) -> Iterator[str]:
    errors = [abs(result.error("task")) for result in with_figure(results, "task")]
    if statistics.median(errors) > MEDIAN_TASK_ERROR:
        role = results[0].row["role"]
        yield f"the median task error of the {role} rows is over {MEDIAN_TASK_ERROR:.0%}"


def misses(results: list[Result]) -> Iterator[str]:
    yield from median_misses(results)
    timed = with_figure(results, "task")
    for result in timed:
        card = result.measured("task") or 0
        worst = WORST_MATMUL_ERROR if result.row["source"] == "matmul" else WORST_TASK_ERROR
        if abs(result.modelled["task"] - card) > max(worst * card, TASK_SLACK_US):
            yield f"{result.name}: task time is off by {result.error('task'):+.1%}"
    for result in with_figure(results, "vec"):
        if abs(result.error("vec")) > WORST_VECTOR_ERROR[architecture(result.row)]:
            yield f"{result.name}: vector time is off by {result.error('vec'):+.1%}"
    for figure in ("task", "vec"):
        for fast, slow in clear_pairs(results, figure):
            if fast.modelled[figure] >= slow.modelled[figure]:
                yield f"{fast.name} should have less {figure} time than {slow.name}"


def parser(description: str | None) -> argparse.ArgumentParser:
    build = Path(__file__).resolve().parents[2] / "build"
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--ascsim", type=Path, default=build / "bin/ascsim")
    arguments.add_argument("--programs", type=Path, default=build / "ascsim/calibration")
    return arguments


def run_all(options: argparse.Namespace) -> list[Result]:
    if not (options.programs / "launch_row_2201").exists() or not options.ascsim.exists():
        sys.exit("the programs are not built; run: cmake --build build --target calibrate")
    rows = read_csv(Path(__file__).with_name("measured.csv"))
    with ThreadPoolExecutor(min(4, len(os.sched_getaffinity(0)))) as pool:
        return list(pool.map(Model(options.ascsim, options.programs).run, rows))


def main() -> int:
    results = run_all(parser(__doc__).parse_args())
    groups = {role: [r for r in results if r.row["role"] == role] for role in ROLES}
    for role, title in ROLES.items():
        print_table(title, groups[role])
    for role, title in ROLES.items():
        print_summary(title, groups[role])

    # A limit on the held-out rows would make them rows that parameters are tuned to.
    failures = [*misses(groups["required"]), *median_misses(groups["fitted"])]
    for failure in failures:
        print("MISS", failure)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
