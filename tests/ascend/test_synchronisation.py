"""Takes each flag and barrier out of our kernels in turn. The checker must miss no needed one."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from switches import NOTHING, PRELUDE, add_switches

CALL = re.compile(r"AscendC::(?:SetFlag|WaitFlag|PipeBarrier)<[\w:]+>\(\w*\)")


def run(*command, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment)


@pytest.mark.parametrize(
    ("op", "dtype", "chip", "arch", "unneeded"),
    [
        # Nothing in a kernel follows its last barrier, and the 950 orders vector work by itself.
        ("erf", "f32", "910b", 2201, ["PIPE_ALL"]),
        ("bias-gelu", "bf16", "910b", 2201, ["PIPE_ALL"]),
        ("erf", "f32", "950", 3510, ["PIPE_ALL"]),
        ("bias-gelu", "bf16", "950", 3510, ["PIPE_V", "PIPE_ALL"]),
    ],
)
def test_no_synchronisation_can_go_unnoticed(ogive, op, dtype, chip, arch, unneeded):
    ogive("export", op, "--form", "direct", "--chip", chip, "--dtype", dtype, "-o", ".")
    source = Path("kernel.asc")
    sites = []
    source.write_text(PRELUDE + add_switches(source.read_text(), CALL, sites))
    flags = [f"--npu-arch=dav-{arch}", "--cce-auto-sync=off", "-O0"]
    built = run("ascsim", "cc", "main.asc", *flags, "-o", "kernel")
    assert built.returncode == 0, built.stderr
    shape = ["4001", "50"]
    assert run("python3", "scripts/gen_data.py", dtype, *shape).returncode == 0

    def findings(skipped):
        command = ["ascsim", "run", "--cores", "1", "./kernel", dtype, *shape]
        shown = run(*command, SKIPPED=str(skipped)).stderr
        return re.findall(r"\[(race|deadlock|flag-misuse)\]", shown)

    assert findings(NOTHING) == []
    missed = [call for site, call in enumerate(sites) if not findings(site)]
    assert missed == [f"AscendC::PipeBarrier<{pipe}>()" for pipe in unneeded]
