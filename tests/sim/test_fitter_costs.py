"""Holds ogive-fit's table of instruction costs to the timing model, within 10%."""

import subprocess
from pathlib import Path

import pytest

from ogive.fit.lab.targets import TARGETS, Op


@pytest.mark.parametrize(("target", "arch"), [("910b", 2201), ("950", 3510)])
def test_the_fitter_prices_instructions_as_the_model_does(tmp_path, target, arch):
    source, program = Path(__file__).with_name("vector_costs.asc"), tmp_path / "costs"
    build = ["ascsim", "cc", "-O0", f"--npu-arch=dav-{arch}", source, "-o", program]
    subprocess.run(build, check=True)
    rows = [line.split() for line in subprocess.check_output(program, text=True).splitlines()]
    modelled = {(op, dtype): float(cycles) for op, dtype, cycles in rows}
    assert len(modelled) == 6
    priced = {(op, dtype): TARGETS[target].cost(Op[op], dtype) for op, dtype in modelled}
    assert priced == pytest.approx(modelled, rel=0.1)
