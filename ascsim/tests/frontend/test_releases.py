"""A kernel is held to the headers of the release that it is built for."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1] / "toolchain" / "scale"
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void Kernel(GM_ADDR x) {
  LocalTensor<float> t;
  BODY;
}
"""


def check(ascsim, path, *flags, status):
    return json.loads(ascsim("check", path, "--json", *flags, status=status).stdout)


def write(ascsim, body):
    (ascsim.folder / "k.asc").write_text(SOURCE.replace("BODY", body))
    return "k.asc"


@pytest.mark.parametrize(
    ("body", "chip", "lacks", "has"),
    [
        ("SetCtrlSpr<48, 48>(1)", "910b", "9.0", "9.1"),
        ("MulAddRelu(t, t, t, 8)", "910b", "8.5", "9.0"),
        ("ReduceDataBlock<ReduceType::SUM>(t, t, 64, 1, 1, 1, 8)", "950", "9.0", "9.1"),
    ],
)
def test_a_call_that_is_too_new_says_from_which_release_it_exists(ascsim, body, chip, lacks, has):
    source = write(ascsim, body)
    first = check(ascsim, source, "--chip", chip, "--cann", lacks, status=1)["findings"][0]
    assert (first["id"], first["line"]) == ("not-in-release", 5)
    assert f"from CANN {has}" in first["message"]
    check(ascsim, source, "--chip", chip, "--cann", has, status=0)


def test_a_call_that_the_model_lacks_is_the_authors_fault_only_where_the_vendor_lacks_it(ascsim):
    source = write(ascsim, "SetSaturationFlag<SaturationMode::FLOAT>(true)")
    assert "from CANN 9.1" in ascsim("check", source, "--cann", "9.0", status=1).stderr
    assert {each["id"] for each in check(ascsim, source, status=3)["findings"]} == {"not-modelled"}


@pytest.mark.parametrize("name", ["FLT_MAX", "INFINITY", "sqrtf(2)", "std::max(1, 2)"])
def test_the_headers_bring_in_no_more_of_the_standard_library_than_the_vendors(ascsim, name):
    (first, *_) = check(ascsim, write(ascsim, f"t.SetValue(0, {name})"), status=1)["findings"]
    assert (first["id"], first["line"]) == ("compile-error", 5)


def test_numeric_limits_is_refused_by_the_oldest_release(ascsim):
    source = write(ascsim, "t.SetValue(0, std::numeric_limits<float>::max())")
    (found,) = check(ascsim, source, "--cann", "8.5", "--cc=-includelimits", status=1)["findings"]
    assert (found["id"], found["line"]) == ("illegal-device-code", 5)


def test_a_key_header_needs_the_registry_before_it(ascsim):
    keys = '#include "ascendc/host_api/tiling/template_argument.h"\nint code = C_DT_FLOAT;\n'
    for first, status in [("", 1), ('#include "register/op_def_registry.h"\n', 0)]:
        (ascsim.folder / "host.cpp").write_text(first + keys)
        ascsim("cc", "-x", "c++", "host.cpp", "-fsyntax-only", status=status)


def test_the_newest_release_is_the_default_and_an_unknown_one_is_refused(ascsim):
    source = write(ascsim, "static_assert(ASC_DEVKIT_MAJOR == 9 && ASC_DEVKIT_MINOR == 2)")
    assert "accepted for CANN 9.2 on dav-2201" in ascsim("check", source).stdout
    assert "8.5, 9.0, 9.1, 9.2" in ascsim("check", source, "--cann", "7", status=2).stderr
    assert "9.0" in ascsim("check", source, "--cann", "8.5", "--chip", "950", status=2).stderr


def test_the_cmake_package_takes_a_release(ascsim):
    write(ascsim, "SetCtrlSpr<48, 48>(1)")
    (ascsim.folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nfind_package(ASC REQUIRED)\n"
        "project(p LANGUAGES ASC)\nadd_library(k STATIC k.asc)\n"
    )
    prefix = Path(shutil.which("ascsim")).parents[1]
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_ASC_ARCHITECTURES=dav-2201"]
    configure = ["cmake", "-B", "build", *options, "-DASCSIM_CANN=9.0"]
    subprocess.run(configure, cwd=ascsim.folder, check=True, capture_output=True)
    built = subprocess.run(["cmake", "--build", "build"], cwd=ascsim.folder, capture_output=True)
    assert built.returncode != 0
    assert b"from CANN 9.1" in built.stderr


def test_a_project_is_checked_in_each_type_that_it_declares(ascsim):
    project = Path(shutil.copytree(PROJECT, ascsim.folder / "scale"))
    host = project / "op_host" / "scale.cpp"
    host.write_text(host.read_text().replace("ascend310b", "ascend910b"))
    assert check(ascsim, project, status=0)["findings"] == []
    kernel = project / "op_kernel" / "scale.cpp"
    lines = len(kernel.read_text().splitlines())
    with kernel.open("a") as file:
        file.write("__aicore__ DTYPE_X Square(DTYPE_X x) { return x * x; }\n")
    (found,) = check(ascsim, kernel, status=1)["findings"]
    assert (found["file"], found["line"]) == (str(kernel), lines + 1)
    assert "half" in found["message"]


def test_a_chip_that_is_not_modelled_is_only_warned_by_the_910bs_rules(ascsim):
    source = write(ascsim, "t.SetValue(0, static_cast<float>(t.GetSize()))")
    assert "warning: " in ascsim("cc", "-c", source, "--npu-soc=Ascend310B4").stderr
    assert "--chip" in ascsim("check", PROJECT, status=3).stderr


def test_an_entry_is_checked_with_what_the_judges_main_declares(ascsim):
    (ascsim.folder / "entry").mkdir()
    assert "kernel.asc" in ascsim("check", "entry", status=2).stderr
    (ascsim.folder / "entry" / "kernel.asc").write_text(
        SOURCE.replace("BODY", "")
        + 'extern "C" void run_kernel(GM_ADDR x, const TensorGroupInfo&, aclrtStream stream) {\n'
        + "  Kernel<<<1, nullptr, stream>>>(x);\n}\n"
    )
    assert check(ascsim, "entry", status=0)["architectures"] == ["dav-2201"]
