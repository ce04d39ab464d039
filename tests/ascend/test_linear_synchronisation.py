"""Takes each flag and barrier out of the linear-gelu kernel in turn, as for the other kernels."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from switches import NOTHING, PRELUDE, add_switches

SOURCES = Path(__file__).parents[2] / "src"
CALL = re.compile(r"AscendC::(?:CrossCore)?(?:SetFlag|WaitFlag|PipeBarrier)<[^>]+>\([^;]*\)(?=;)")
# The calls that only the other chip's branches reach, and the one that nothing follows.
OTHER_CHIPS = {
    2201: ["WaitFlag<HardEvent::MTE3_V>(0)", "CrossCoreSetFlag<2, PIPE_V>(kFree + slot)"],
    3510: [
        "PipeBarrier<PIPE_V>()",
        "WaitFlag<HardEvent::MTE3_V>(0)",
        "CrossCoreSetFlag<2, PIPE_MTE2>(kFree + slot)",
    ],
}
LAST_BARRIER = "PipeBarrier<PIPE_ALL>()"
PROGRAM = """#include "acl/acl.h"
#include "ascend/catalog.h"
#include "ascend/linear/kernel.h"
using namespace ogive::ascend;

GM_ADDR Zeros(size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  if (bytes > 0) aclrtMemset(memory, bytes, 0, bytes);
  return (GM_ADDR)memory;
}

int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  for (const uint32_t k : {0, 300, 1100}) {
    const uint32_t m = 130, n = 700;
    const linear::Tiling tiling = linear::MakeTiling(kArchitecture, 1, m, n, k);
    using Op = Operator<GeluTanh, SecondOperand::kBias, Element::kFloat16>;
    linear::LinearGelu<Op><<<tiling.blocks, nullptr, nullptr>>>(
        Zeros(2 * m * k), Zeros(2 * n * k), k == 300 ? nullptr : Zeros(2 * n), Zeros(2 * m * n),
        Zeros(WorkspaceBytes(kArchitecture, tiling)), tiling);
  }
}
"""


@pytest.mark.parametrize("arch", [2201, 3510])
def test_no_synchronisation_can_go_unnoticed(tmp_path, arch):
    sites = []
    shutil.copytree(SOURCES / "ascend", tmp_path / "ascend")
    for header in sorted(tmp_path.glob("ascend/linear/*.h")):
        header.write_text(add_switches(header.read_text(), CALL, sites))
    (tmp_path / "main.asc").write_text(PRELUDE + add_switches(PROGRAM, CALL, sites))
    flags = [f"--npu-arch=dav-{arch}", f"-DOGIVE_ASCEND_ARCH={arch}", "--cce-auto-sync=off", "-O0"]
    subprocess.run(["ascsim", "cc", "main.asc", "-I.", *flags, "-o", "k"], cwd=tmp_path, check=True)

    def findings(skipped):
        environment = {**os.environ, "SKIPPED": str(skipped)}
        done = subprocess.run(
            ["ascsim", "run", tmp_path / "k"], capture_output=True, text=True, env=environment
        )
        return re.findall(r"\[([a-z-]+)\]$", done.stderr, re.M)

    assert findings(NOTHING) == []
    missed = [call for site, call in enumerate(sites) if not findings(site)]
    assert missed == [f"AscendC::{call}" for call in [*OTHER_CHIPS[arch], LAST_BARRIER]]
