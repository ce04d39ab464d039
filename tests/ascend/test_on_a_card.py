"""bench/card/measure.py, with stand-ins for a card and for the vendor's tools."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "bench/card/measure.py"
CARD = '{"devices": [{"name": "ascend", "available": true, "detail": "Ascend910B3"}]}'
TOOLS = {
    "ogive": f"[ $1 = devices ] && echo '{CARD}' || exec {shutil.which('ogive')} \"$@\"",
    "msprof": "mkdir ${2#*=}/OPPROF_1\nprintf 'Task Duration(us),Current Freq\\n12.5,1800\\n'"
    " >${2#*=}/OPPROF_1/OpBasicInfo.csv",
}


def measure(folder, tools):
    for name, text in tools.items():
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)
    only = ["--only", "gelu f16 fast 8192", "--only", "built_in_erf"]
    return subprocess.run(
        [sys.executable, SCRIPT, "--build", Path(os.environ["OGIVE_BUILD_DIR"]).resolve(), *only],
        cwd=folder,
        env={**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("compiles", [True, False])
def test_measured_times_stand_beside_modelled_ones(tmp_path, compiles):
    done = measure(tmp_path, TOOLS | {"bisheng": "" if compiles else "echo no good >&2; exit 1"})
    assert done.returncode == (not compiles), done.stdout + done.stderr
    text = (tmp_path / "card-times.csv").read_text()
    ours, *others = csv.DictReader(text.splitlines())
    assert others
    for row in [ours, *others] if compiles else [ours]:
        assert (row["modelled_as"], row["mhz"], row["measured_us"]) == (
            "Ascend910B3",
            "1800",
            "12.5",
        )
        assert float(row["modelled_us"]) > 1
    assert compiles or all("no good" in row["failure"] for row in others)
    assert measure(tmp_path, {}).returncode == 2
    assert (tmp_path / "card-times.csv").read_text() == text


def test_without_a_card_nothing_is_written(tmp_path):
    done = measure(tmp_path, {"ogive": f"echo '{CARD.replace('true', 'false')}'"})
    assert (done.returncode, "no card" in done.stderr) == (3, True)
    assert not (tmp_path / "card-times.csv").exists()
