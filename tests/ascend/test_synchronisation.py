"""Takes each flag and barrier out of our kernels in turn. The checker must miss no needed one."""

import os
import re
import subprocess
from pathlib import Path

import pytest

SYNCHRONISATION = re.compile(r"AscendC::(?:SetFlag|WaitFlag|PipeBarrier)<[\w:]+>\(\w*\);")
SWITCH = """#include <cstdlib>
static bool Keeps(int site) {
  static const int skipped = std::atoi(std::getenv("SKIPPED"));
  return site != skipped;
}
"""


def run(*command, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment)


def sites_caught(ogive, op, dtype, chip, arch):
    folder = f"{op}-{dtype}"
    ogive("export", op, "--form", "direct", "--chip", chip, "--dtype", dtype, "-o", folder)
    source = Path(folder, "kernel.asc")
    text = source.read_text()
    sites = [match[0] for match in SYNCHRONISATION.finditer(text)]
    numbers = iter(range(len(sites)))
    source.write_text(
        SWITCH + SYNCHRONISATION.sub(lambda call: f"if (Keeps({next(numbers)})) {call[0]}", text)
    )
    flags = [f"--npu-arch=dav-{arch}", "--cce-auto-sync=off", "-O0"]
    assert run("ascsim", "cc", f"{folder}/main.asc", *flags, "-o", "kernel").returncode == 0
    shape = ["4001", "50"]
    assert run("python3", f"{folder}/scripts/gen_data.py", dtype, *shape).returncode == 0

    def findings(skipped):
        command = ["ascsim", "run", "--cores", "1", "./kernel", dtype, *shape]
        return re.findall(r"\[(race|deadlock|flag-misuse)\]", run(*command, SKIPPED=skipped).stderr)

    assert findings("-1") == []
    return sites, {site for site in range(len(sites)) if findings(str(site))}


@pytest.mark.parametrize(("chip", "arch"), [("910b", 2201), ("950", 3510)])
def test_no_synchronisation_can_go_unnoticed(ogive, chip, arch):
    # Between them, these three need every site.
    kernels = [("erf", "f32"), ("erf", "bf16"), ("bias-gelu", "bf16")]
    (sites, *others), caught = zip(
        *(sites_caught(ogive, *k, chip, arch) for k in kernels), strict=True
    )
    assert others == [sites, sites]
    missed = [call for site, call in enumerate(sites) if site not in set().union(*caught)]
    # Nothing in the kernel follows its last barrier, and the 950 orders vector work by itself.
    unneeded = ["PIPE_V", "PIPE_ALL"] if arch == 3510 else ["PIPE_ALL"]
    assert missed == [f"AscendC::PipeBarrier<{pipe}>();" for pipe in unneeded]
