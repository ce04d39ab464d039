"""Every way to build, start and debug a kernel."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PREFIX = Path(shutil.which("ascsim")).parents[1]

# The kernel is named like the C library's function.
KERNEL = """#include "kernel_operator.h"
extern "C" __global__ __aicore__ void erf(GM_ADDR y, int32_t base) {
  AscendC::GlobalTensor<int32_t> out;
  out.SetGlobalBuffer((__gm__ int32_t*)y);
  out.SetValue(16 * AscendC::GetBlockIdx(), base + block_idx + block_num - 2);
  BODY
}
"""
MAIN = """#include <cstdio>
#include "acl/acl.h"
int main() {
  void* y;
  aclrtStream stream;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc(&y, 128, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(y, 128, 0, 128);
  LAUNCH;
  aclrtSynchronizeStream(stream);
  int32_t result[32];
  aclrtMemcpy(result, 128, y, 128, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%d %d\\n", result[0], result[16]);
  return STATUS;
}
"""


def main(launch="erf<<<2, nullptr, stream>>>((GM_ADDR)y, 7)", status=0):
    return MAIN.replace("LAUNCH", launch).replace("STATUS", str(status))


def write(ascsim, body="", **options):
    (ascsim.folder / "k.asc").write_text(KERNEL.replace("BODY", body) + main(**options))
    return "k.asc"


def shell(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def cmake_project(folder, text, *options):
    (folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.16)\n" + text)
    shell(folder, "cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={PREFIX}", *options)
    shell(folder, "cmake", "--build", "build")
    return shell(folder, "build/demo")


def test_the_programs_own_status_is_passed_on(ascsim):
    program = ascsim.build(write(ascsim, status=42))
    assert ascsim("run", program, status=42).stdout == "7 8\n"
    ascsim("prof", "-o", "profile", program, status=42)


def test_a_template_is_launched_from_a_macro_in_an_included_file(ascsim):
    (ascsim.folder / "launch.h").write_text(
        KERNEL.replace('extern "C"', "template <int kA, class T>").replace("BODY", "")
        + "#define START erf<(1 > 0), int><<<(8 >> 2), 0, stream>>>((GM_ADDR)y, 7)\n"
    )
    (ascsim.folder / "k.asc").write_text('#include "launch.h"\n' + main("START"))
    assert ascsim("run", ascsim.build("k.asc", arch=3510)).stdout == "7 8\n"


def test_a_cmake_project_needs_only_a_prefix_path(ascsim):
    write(ascsim, "static_assert(__NPU_ARCH__ == 3510 && ASCENDC_CPU_DEBUG);")
    text = "find_package(ASC REQUIRED)\nproject(p LANGUAGES ASC CXX)\nadd_executable(demo k.asc)\n"
    options = ["-DCMAKE_ASC_ARCHITECTURES=dav-3510", "-DCMAKE_ASC_RUN_MODE=cpu"]
    assert cmake_project(ascsim.folder, text, *options) == "7 8\n"


def test_aclrt_launch_kernel(ascsim):
    (ascsim.folder / "k.cpp").write_text(KERNEL.replace("BODY", "").replace("erf", "fill"))
    launch = "ACLRT_LAUNCH_KERNEL(fill)(2, stream, y, 7)"
    (ascsim.folder / "main.cpp").write_text('#include "aclrtlaunch_fill.h"\n' + main(launch))
    text = f"""project(p)
set(SOC_VERSION Ascend910B3)
include({PREFIX}/lib/ascsim/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels STATIC k.cpp)
add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE kernels host_intf_pub ascendcl)
"""
    assert cmake_project(ascsim.folder, text) == "7 8\n"


def test_icpu_run_kf(ascsim):
    (ascsim.folder / "k.cpp").write_text(
        '#include <cstdio>\n#include "tikicpulib.h"\n'
        + KERNEL.replace("BODY", "").replace("erf", "fill")
        + """int main() {
  auto* y = (int32_t*)AscendC::GmAlloc(128);
  for (int i = 0; i < 32; ++i) y[i] = 0;
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(fill, 2, (uint8_t*)y, 7);
  std::printf("%d %d\\n", y[0], y[16]);
  AscendC::GmFree(y);
}"""
    )
    text = """project(p)
find_package(tikicpulib REQUIRED)
add_executable(demo k.cpp)
target_link_libraries(demo PRIVATE tikicpulib::Ascend910B1)
"""
    assert cmake_project(ascsim.folder, text) == "7 8\n"


@pytest.mark.parametrize("is_on", [True, False])
def test_printf_and_dump_tensor_unless_switched_off(ascsim, is_on):
    body = """AscendC::printf("base %d, %f\\n", base, 0.5f);
  if (AscendC::GetBlockIdx() == 0) AscendC::DumpTensor(out, 5, 2);
  asc_dump_gm<int32_t>((__gm__ int32_t*)y, 6, 1);"""
    flags = ["-include", "utils/debug/asc_dump.h", *([] if is_on else ["-DASCENDC_DUMP=0"])]
    program = ascsim.build(write(ascsim, body), *flags)
    printed = ascsim("run", program).stdout
    for expected in ("[AIV Block 1/2] base 7, 0.500000", "DumpTensor: desc=5", "[7, 0]", "[7]"):
        assert (expected in printed) == is_on, printed


def test_address_sanitizer_sees_a_kernels_array(ascsim):
    body = "volatile int local[4] = {}; local[base - 3] = 1;"
    program = ascsim.build(write(ascsim, body), "-g", "-fsanitize=address")
    text = ascsim("run", program, status=1).stderr
    assert "stack-buffer-overflow" in text
    assert "k.asc:6" in text


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("AscendC::Reg::RegTensor<float> r;", 1, "3510"),
        ("AscendC::LocalTensor<bfloat16_t> t; AscendC::Add(t, t, t, 16);", 1, "bfloat16"),
        ("AscendC::LocalTensor<float> t; AscendC::VecExp(t, t, 16);", 1, "VecExp"),
        ("AscendC::Hccl<> link;", 3, "not-modelled"),
        ("TRACE_START(1);", 3, "TRACE_START"),
    ],
    ids=["registers", "bfloat16", "the author's slip", "the model's gap", "a macro's gap"],
)
def test_what_the_910b_refuses_is_told_from_what_the_model_lacks(ascsim, body, status, words):
    text = ascsim("cc", write(ascsim, body), "--npu-arch=dav-2201", status=status).stderr
    assert f"k.asc:{5 + len(body.splitlines())}" in text
    assert words in text


def test_a_gap_is_never_the_authors_fault_whatever_its_name(ascsim):
    body = "set_fmatrix(0);"  # One of the cube's intrinsics.
    build_and_run = 'ascsim cc "$0" --npu-arch=dav-2201 -o k && ascsim run ./k'
    result = subprocess.run(
        ["sh", "-c", build_and_run, write(ascsim, body)],
        cwd=ascsim.folder,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 3
    assert re.search(r"k\.asc:6: error: .*\[not-modelled\]", result.stderr)


@pytest.mark.parametrize("opening", ["", "using namespace std;"])
def test_the_compilers_scalar_functions_need_no_namespace(ascsim, opening):
    sums = "max(base, 7000) + min(100u, 200) + int(abs(-2.5f) * 4)"
    body = f"{opening} out.SetValue(16 * block_idx, {sums});"
    assert ascsim("run", ascsim.build(write(ascsim, body))).stdout == "7110 7110\n"


def test_a_program_for_the_other_chip_is_refused(ascsim):
    found, _ = ascsim.findings("--chip", "950", ascsim.build(write(ascsim)), status=1)
    assert [finding["id"] for finding in found] == ["unsupported-on-chip"]


def test_prof_writes_its_files_by_default_under_opprof(ascsim):
    printed = ascsim("prof", ascsim.build(write(ascsim))).stdout
    assert "modelled" in printed.lower()
    (folder,) = ascsim.folder.glob("OPPROF_*_*")
    (launch,) = csv.DictReader((folder / "OpBasicInfo.csv").read_text().splitlines())
    assert (launch["Op Name"], launch["Block Dim"]) == ("erf", "2")
    assert json.loads((folder / "trace.json").read_text())["traceEvents"]
    for name in ("PipeUtilization", "Memory", "MemoryUB", "L2Cache", "ResourceConflictRatio"):
        assert len((folder / f"{name}.csv").read_text().splitlines()) == 3


def test_no_values_refuses_a_kernel_that_reads_them(ascsim):
    program = ascsim.build(write(ascsim, "if (out.GetValue(16 * AscendC::GetBlockIdx())) return;"))
    text = ascsim("prof", "--no-values", "-o", "profile", program, status=3).stderr
    assert "k.asc:6: error: GetValue reads tensor values" in text
