"""A source is built for the device and for the host, and the parts are joined."""

import os

import pytest

MAIN = """#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
DECLARATIONS
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  void* memory;
  aclrtMalloc(&memory, 512, ACL_MEM_MALLOC_HUGE_FIRST);
  GM_ADDR y = (GM_ADDR)memory;
  const auto show = [&] {
    int value;
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(&value, 4, y, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%d ", value);
  };
  BODY
}
"""
STORES = "__global__ __vector__ void Store(GM_ADDR y) {{ *(__gm__ int*)y = {}; }}\n"
LAUNCH = "Store<<<1, nullptr, nullptr>>>(y); show();"


def run(ascsim, declarations, body, *flags):
    text = MAIN.replace("DECLARATIONS", declarations).replace("BODY", body)
    (ascsim.folder / "main.asc").write_text(text)
    return ascsim("run", ascsim.build("main.asc", *flags)).stdout.split()


ARCHITECTURE = """inline __host__ __aicore__ int Architecture() {
#ifdef __NPU_ARCH__
  return __NPU_ARCH__;
#else
  return 0;
#endif
}
"""


@pytest.mark.parametrize(("flag", "on_host"), [("-O0", "0"), ("--run-mode=cpu", "2201")])
def test_only_the_device_sees_its_architecture(ascsim, flag, on_host):
    declarations = ARCHITECTURE + STORES.format("Architecture()")
    printed = run(ascsim, declarations, LAUNCH + 'std::printf("%d", Architecture());', flag)
    assert printed == ["2201", on_host]


def test_the_host_pass_skips_device_bodies_and_runs_its_initialisers_once(ascsim):
    declarations = """#ifdef __NPU_ARCH__
constexpr int kOnlyOnDevice = 5;
#endif
static const int kAtStart = std::printf("start ");
""" + STORES.format("kOnlyOnDevice")
    assert run(ascsim, declarations, LAUNCH) == ["start", "5"]


def test_static_kernels_of_one_name_stay_apart_across_objects(ascsim):
    (ascsim.folder / "other.asc").write_text(
        '#include "kernel_operator.h"\n__aicore__ int Shared() { return 30; }\n'
        + f"static {STORES.format(2)}void Other(GM_ADDR y) {{ Store<<<1>>>(y); }}\n"
    )
    ascsim("cc", "-c", "other.asc", "--npu-arch=dav-2201")
    declarations = "__aicore__ int Shared();\nvoid Other(GM_ADDR);\n"
    declarations += "static " + STORES.format("Shared() + 1")
    assert run(ascsim, declarations, LAUNCH + "Other(y); show();", "other.o") == ["31", "2"]


def test_a_kernel_that_a_macro_defines_gets_its_launch_stub(ascsim):
    declarations = '#include "aclrtlaunch_Store.h"\n#define DEFINE(value) ' + STORES.format("value")
    body = "ACLRT_LAUNCH_KERNEL(Store)(1, nullptr, y); show();"
    assert run(ascsim, declarations + "DEFINE(9)", body) == ["9"]


def test_a_kernel_template_gets_its_launch_stub_in_another_source(ascsim):
    (ascsim.folder / "kernel.asc").write_text("""#include "kernel_operator.h"
struct Tiling { int step; };
template <class T, int kBase>
__global__ __vector__ void Store(GM_ADDR y, T factor, Tiling tiling) {
  *(__gm__ int*)y = kBase + factor * tiling.step;
}
template __global__ __vector__ void Store<int, 100>(GM_ADDR, int, Tiling);
""")
    declarations = '#include "aclrtlaunch_Store.h"\nstruct Tiling { int step; };'
    body = "Tiling t{7}; ACLRT_LAUNCH_KERNEL(Store)<int, 100>(1, nullptr, y, 3, t); show();"
    assert run(ascsim, declarations, body, "kernel.asc") == ["121"]


def test_a_launch_of_a_template_converts_its_arguments_as_a_call_does(ascsim):
    declarations = """struct Line { int slope, offset; };
template <class T> [aicore] T At(Line line, T x) { return line.slope * x + line.offset; }
static_assert(sizeof(__bf16) == 2 && std::is_same_v<__bf16, bfloat16_t>);
template <class T>
__global__ __vector__ void Store(__gm__ T* y, GM_ADDR none, GM_ADDR zero, Line line, T x) {
  *y = none == zero ? At(line, x) + ASC_UB_SIZE : 0;
}"""
    body = "int x = 4; Store<<<1>>>((int*)y, NULL, 0, {2, 1}, x++); show();"
    assert run(ascsim, declarations, body) == [str(9 + 192 * 1024 - 256)]


EACH_KIND = """template <int kCore> struct Part { static constexpr int kValue = 1; };
template <> struct Part<AscendC::AIC> { static constexpr int kValue = 20; };
__aicore__ int Elsewhere();
__global__ __mix__(1, 1) void Store(GM_ADDR y) {
#ifdef __DAV_C220_CUBE__
  *(__gm__ int*)(y + 256) = Part<g_coreType>::kValue + Elsewhere();
#endif
  if ASCEND_IS_AIV { *(__gm__ int*)y = Part<g_coreType>::kValue + Elsewhere(); }
}
"""


@pytest.mark.parametrize("flag", ["-O0", "--run-mode=cpu"])
def test_each_kind_of_core_has_a_build_of_its_own(ascsim, flag):
    (ascsim.folder / "other.asc").write_text(
        '#include "kernel_operator.h"\n'
        "__aicore__ int Elsewhere() { if ASCEND_IS_AIC { return 300; } else { return 4000; } }\n"
    )
    body = LAUNCH + "y += 256; show();"
    assert run(ascsim, EACH_KIND, body, flag, "other.asc") == ["4001", "320"]


def test_a_kernel_with_work_for_a_cube_core_gets_one(ascsim):
    declarations = """__global__ __aicore__ void Store(__kfc_workspace__ GM_ADDR y, bool never) {
  if ASCEND_IS_AIV { return; }
  AscendC::LocalTensor<float> sums;
  AscendC::LocalTensor<half> factors;
  if (never) AscendC::Mmad(sums, factors, factors, AscendC::MmadParams());
  *(__gm__ int*)y = GetSysWorkSpacePtr() == y ? 7 : 1;
}"""
    assert run(ascsim, declarations, "Store<<<1>>>(y, false); show();") == ["7"]


def test_code_for_vector_cores_need_not_build_for_a_cube_core(ascsim):
    declarations = "#ifdef __DAV_VEC__\nconstexpr int kValue = 8;\n#endif\n"
    declarations += STORES.format("kValue")
    assert run(ascsim, declarations, LAUNCH) == ["8"]
    mixed = '#include "kernel_operator.h"\n' + declarations.replace("__vector__", "__mix__(1, 2)")
    (ascsim.folder / "mixed.asc").write_text(mixed)
    assert "kValue" in ascsim("cc", "-c", "mixed.asc", "--npu-arch=dav-2201", status=1).stderr


def test_unroll_takes_a_macro(ascsim):
    declarations = """#define FACTOR 2
__aicore__ int Sum() {
  int sum = 0;
#pragma unroll FACTOR
  for (int i = 0; i < 4; ++i) sum += i;
  return sum;
}
""" + STORES.format("Sum()")
    assert run(ascsim, declarations, LAUNCH) == ["6"]


def test_the_dependency_file_has_the_headers_of_both_passes(ascsim):
    for name in ("device.h", "host.h"):
        (ascsim.folder / name).touch()
    (ascsim.folder / "k.asc").write_text(
        '#ifdef __NPU_ARCH__\n#include "device.h"\n#else\n#include "host.h"\n#endif\n'
    )
    ascsim("cc", "-c", "-MD", "k.asc", "--npu-arch=dav-2201")
    assert {"./k.o:", "device.h", "host.h"} <= set((ascsim.folder / "k.d").read_text().split())


@pytest.mark.parametrize("compiler", ["none", "g++"])
def test_without_clang_nothing_is_built_and_the_message_installs_it(ascsim, compiler):
    (ascsim.folder / "k.asc").write_text("int main() {}\n")
    environment = {**os.environ, "ASCSIM_CXX": compiler}
    done = ascsim("cc", "k.asc", "--npu-arch=dav-2201", status=3, env=environment)
    assert "apt-get install clang-" in done.stderr
    assert not (ascsim.folder / "a.out").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-c", "kernel.acs"], "'kernel.acs': no such file"),
        (["-c", "K.ASC"], "K.ASC would not be compiled"),
        (["-fsyntax-only", "k.h"], "k.h would not be compiled"),
        (["-c", "k.asc", "--cce-autosync=off"], "did you mean --cce-auto-sync"),
        (["-c", "k.asc", "--cce-auto-sync", "off"], "write --cce-auto-sync=off"),
        (["-c", "k.asc", "-fno-such-flag"], "-fno-such-flag"),
        (["k.asc", "-o", ""], "-o needs a value"),
        (["k.asc", "-o", "nowhere/k"], "nowhere"),
    ],
)
def test_a_slip_on_the_command_line_is_named(ascsim, arguments, words):
    for name in ("k.asc", "K.ASC", "k.h"):
        (ascsim.folder / name).write_text("int main() {}\n")
    assert words in ascsim("cc", "--npu-arch=dav-2201", *arguments, status=2).stderr


def test_a_name_that_starts_with_an_at_sign_stays_a_name(ascsim):
    for name in ("k.asc", "@k.asc"):
        (ascsim.folder / name).write_text("int main() { return 7; }\n")
    ascsim("cc", "@k.asc", "--npu-arch=dav-2201", "-o", "@k")
    ascsim("run", "./@k", status=7)


def test_a_source_in_utf_16_is_named_as_that(ascsim):
    (ascsim.folder / "k.asc").write_text("int main() {}\n", encoding="utf-16")
    assert "UTF-16" in ascsim("cc", "k.asc", "--npu-arch=dav-2201", status=2).stderr
