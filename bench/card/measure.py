#!/usr/bin/env python3
"""Times our kernels and the calibration kernels on a card, and writes modelled times beside them.

`./run.sh card` builds what this needs, and runs it. See docs/on-a-card.md.
"""

from __future__ import annotations

import argparse
import csv
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

CALIBRATION = Path(__file__).resolve().parents[2] / "ascsim/calibration"
ROW_ARGUMENTS = ("kernel", "dtype", "elements", "cores", "tile")
COLUMNS = ("card", "modelled_as", "kernel", "mhz", "measured_us", "modelled_us", "failure")
TIME_LIMIT_S = 1200

Result = dict[str, str | float]


class StepError(Exception):
    pass


def run(*command: str | Path, **variables: str) -> str:
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise StepError(f"{name}: {error}") from error
    if done.returncode != 0:
        words = " ".join((done.stderr or done.stdout).split())
        raise StepError(f"{name} ended with {done.returncode}: {words[:1000]}")
    return done.stdout


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@dataclass
class Card:
    name: str
    build: Path
    scratch: Path

    @property
    def architecture(self) -> str:
        return "3510" if self.name.startswith("Ascend950") else "2201"

    @cached_property
    def chip(self) -> str:
        """The card's own bin if the model lists it, and else the usual one."""
        try:
            run("ascsim", "run", "--chip", self.name, "true")
        except StepError:
            return "950" if self.architecture == "3510" else "910b"
        return self.name

    def profile(self, *command: str | Path) -> Result:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        run("msprof", "op", f"--output={folder}", "--warm-up=5", *command)
        for path in folder.rglob("OpBasicInfo*.csv"):
            for row in read_csv(path):
                return {"measured_us": row["Task Duration(us)"], "mhz": row["Current Freq"]}
        raise StepError("msprof wrote no OpBasicInfo.csv")

    def time_ours(self, op: str, dtype: str, accuracy: str, count: str) -> Result:
        x, y = self.scratch / "x.npy", self.scratch / "y.npy"
        run("ogive", "gen", "-o", x, "--shape", count, "--dtype", dtype)
        call = ["run", op, str(x), "-o", str(y), "--accuracy", accuracy, "--device"]
        result = self.profile(str(shutil.which("ogive")), *call, "ascend")
        settings = {"ASCSIM_CACHE": "replay", "ASCSIM_MHZ": str(result["mhz"])}
        modelled = json.loads(run("ogive", *call, f"sim:{self.chip}", "--json", **settings))
        return result | {"modelled_us": modelled["modelled"]["task_us"]}

    @cached_property
    def calibration_program(self) -> Path | StepError:
        program = self.scratch / "launch_row"
        flags = [f"--npu-arch=dav-{self.architecture}", f"-DCALIBRATED_ARCH={self.architecture}"]
        if self.architecture == "3510":
            flags += ["--cce-simd-vf-fusion=false", "--cce-disable-asc-reserved-ubuf"]
            flags += ["--cce-disable-vf-stack-reserved-ubuf"]
        try:
            run(
                "bisheng", "-O3", *flags, "-o", program, "-x", "asc", CALIBRATION / "launch_row.asc"
            )
        except StepError as error:
            return error
        return program

    def time_calibration(self, *row: str) -> Result:
        if isinstance(self.calibration_program, StepError):
            raise self.calibration_program
        result = self.profile(self.calibration_program, *row)
        flags = ["--json", "--no-values", "--cache=replay", f"--chip={self.chip}"]
        flags += [f"--mhz={result['mhz']}", f"--output={self.scratch / 'modelled'}"]
        program = self.build / f"ascsim/calibration/launch_row_{self.architecture}"
        profile = json.loads(run("ascsim", "prof", *flags, program, *row))
        return result | {"modelled_us": profile["launches"][0]["task_us"]}

    def kernels(self) -> Iterator[tuple[str, Callable[[], Result]]]:
        for case in itertools.product(
            ("erf", "gelu", "gelu-tanh", "silu"),
            ("f32", "f16"),
            ("fast", "standard"),
            ("256", "8192", "262144", "4194304"),
        ):
            yield " ".join(case), partial(self.time_ours, *case)
        rows = dict.fromkeys(
            tuple(row[key] or "0" for key in ROW_ARGUMENTS)
            for row in read_csv(CALIBRATION / "measured.csv")
            if row["chip"].startswith("Ascend950") == (self.architecture == "3510")
        )
        for row in rows:
            yield " ".join(row), partial(self.time_calibration, *row)


def find_card() -> str:
    devices = json.loads(run("ogive", "devices", "--json"))["devices"]
    (card,) = (device for device in devices if device["name"] == "ascend")
    if not card["available"]:
        raise StepError(f"there is no card to use: {card['detail']}")
    if not shutil.which("msprof"):
        raise StepError("msprof is missing; source CANN's set_env.sh")
    return str(card["detail"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("-o", "--output", type=Path, default=Path("card-times.csv"))
    parser.add_argument("--only", action="append", help="keep the kernels that start with this")
    parser.add_argument("--probe", action="store_true", help="only see that the run can start")
    arguments = parser.parse_args()
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists; move it away")
    try:
        name = find_card()
    except StepError as error:
        print(error, file=sys.stderr)
        return 3
    if arguments.probe:
        return 0

    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        card = Card(name, arguments.build, Path(scratch))
        wanted = tuple(arguments.only or [""])
        kernels = [kernel for kernel in card.kernels() if kernel[0].startswith(wanted)]
        if not kernels:
            parser.error("--only leaves no kernel")
        with arguments.output.open("x", newline="", encoding="utf-8", buffering=1) as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            for title, time in kernels:
                try:
                    result = time()
                except StepError as error:
                    result = {"failure": str(error)}
                    failures += 1
                writer.writerow({"card": name, "modelled_as": card.chip, "kernel": title} | result)
                print(title, *(f"{key}={value}" for key, value in result.items()), flush=True)
    print(f"{len(kernels)} rows are in {arguments.output}; {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
