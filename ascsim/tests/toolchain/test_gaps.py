"""What ascsim lacks exits 3 under its own name. The author's mistakes beside it exit 1."""

import pytest

SIMT = """#include "simt_api/asc_simt.h"
#include "simt_api/math_functions.h"
__simt_vf__ LAUNCH_BOUND(256) inline void Each(__gm__ float* y) {
  const int at = threadIdx.x;
  y[at] = erff(y[at]);
}
__global__ __vector__ void Kernel(GM_ADDR y) {
  asc_vf_call<Each>(dim3{256}, (__gm__ float*)y);
  MORE
}"""
COMMUNICATION = """using Link = AscendC::Hccl<AscendC::HCCL_SERVER_TYPE_AICPU>;
__global__ __vector__ void Kernel(GM_ADDR y) {
  Link link;
  link.Finalize();
  MORE
}"""
TEMPLATES = """#include "atvoss/util/dag.h"
using Copied = Ops::Base::Bind<Ops::Base::Vec::CopyIn<float>, Ops::Base::Placeholder::In0<float>>;
__global__ __vector__ void Kernel(GM_ADDR y) {
  Copied graph;
  MORE
}"""
OPENED = """#include "atvoss/util/dag.h"
using namespace AscendC;
using namespace Ops::Base;
using Copied = Bind<Vec::CopyIn<float>, Placeholder::In0<float>>;
__global__ __vector__ void Kernel(GM_ADDR y) {
  MORE
}"""
OVERLOADS = """__aicore__ inline float First(__gm__ float* x) { return x[0]; }
__aicore__ inline float First(__ubuf__ float* x) { return x[0]; }
__global__ __vector__ void Kernel(GM_ADDR y) { First((__gm__ float*)y); }"""


def build(ascsim, text, status, more=""):
    source = ascsim.folder / "k.asc"
    source.write_text('#include "kernel_operator.h"\n' + text.replace("MORE", more) + "\n")
    flags = ["--npu-arch=dav-3510", "--cce-aicore-only", "-fsyntax-only"]
    return ascsim("cc", source.name, *flags, status=status).stderr


@pytest.mark.parametrize(
    ("text", "gap"),
    [
        (SIMT, "k.asc:2: error: simt_api/asc_simt.h"),
        (COMMUNICATION, "k.asc:2: error: Hccl"),
        (TEMPLATES, "k.asc:2: error: atvoss/util/dag.h"),
        (OPENED, "k.asc:2: error: atvoss/util/dag.h"),
        (OVERLOADS, "k.asc:3: error: overloading First by address space"),
    ],
    ids=["SIMT", "communication", "expression templates", "an open namespace", "overloads"],
)
def test_a_gap_is_named_and_is_no_compilers_error(ascsim, text, gap):
    printed = build(ascsim, text, 3)
    assert gap in printed
    assert all("[not-modelled]" in line for line in printed.splitlines() if "error:" in line)


@pytest.mark.parametrize(
    ("text", "mistake", "words"),
    [
        (SIMT, "AscendC::NoSuchCall();", "k.asc:10: error: no member named 'NoSuchCall'"),
        (COMMUNICATION, "int count = 1", "k.asc:6: error: expected ';'"),
        (TEMPLATES, "y[cuont] = 0;", "k.asc:6: error: use of undeclared identifier 'cuont'"),
        (TEMPLATES, "AscendC::NoSuchCall();", "k.asc:6: error: no member named 'NoSuchCall'"),
        (TEMPLATES, "NoSuchType value;", "k.asc:6: error: unknown type name 'NoSuchType'"),
        (OPENED, "TPiep pipe;", "k.asc:7: error: unknown type name 'TPiep'"),
        ('#include "lib/math/no_such_call.h"', "", "no_such_call.h' file not found"),
        (OVERLOADS.replace("__ubuf__", "__gm__"), "", "redefinition of 'First'"),
    ],
    ids=[
        "a call",
        "syntax",
        "a variable",
        "a call beside a library",
        "a type beside a library",
        "a slip in an open namespace",
        "a header",
        "a true redefinition",
    ],
)
def test_a_mistake_beside_a_gap_is_the_authors(ascsim, text, mistake, words):
    assert words in build(ascsim, text, 1, mistake)


def test_a_dash_as_output_prints(ascsim):
    (ascsim.folder / "a.c").write_text("#define N 42\nint n = N;\n")
    assert "int n = 42;" in ascsim("cc", "-E", "a.c", "-o", "-").stdout
    assert "./-" in ascsim("cc", "-c", "a.c", "-o", "-", status=2).stderr
    assert not (ascsim.folder / "-").exists()
