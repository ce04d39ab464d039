"""What is built is what the project's CMake files name, and a failed run replaces nothing."""

import shutil
from pathlib import Path

import numpy as np
import pytest

X = np.arange(64, dtype=np.float32)
ROOT = """cmake_minimum_required(VERSION 3.16)
project(scale LANGUAGES CXX)
find_package(ASC REQUIRED)
npu_op_package(scale TYPE RUN)
set(FLAGS -DFROM_ROOT)
add_subdirectory(framework)
add_subdirectory(op_host)
add_subdirectory(op_kernel)
"""
HOST = """npu_op_code_gen(SRC scale.cpp PACKAGE scale OUT_DIR ${ASCEND_AUTOGEN_PATH})
npu_op_library(cust_optiling TILING scale.cpp)
target_compile_definitions(cust_optiling PRIVATE FOR_HOST)
"""


@pytest.fixture
def project(ascsim):
    np.save(ascsim.folder / "x.npy", X)
    return Path(shutil.copytree(Path(__file__).parent / "scale", ascsim.folder / "scale"))


def run(ascsim, *flags, output="y.npy", status=0):
    return ascsim("op", "scale", "--input", "x.npy", "--output", output, *flags, status=status)


def prepend(path, text):
    path.write_text(text + "\n" + path.read_text())


def test_a_backup_is_never_built_in_place_of_a_kernel_that_fails(ascsim, project):
    for part in ["op_host", "op_kernel"]:
        shutil.copytree(Path(__file__).parent / "scale" / part, project / part / "backup")
    kernel = project / "op_kernel/scale.cpp"
    head, entry = kernel.read_text().split("__global__")
    kernel.write_text(head + "__global__" + entry.replace("{", "{ return;", 1))
    assert "[unwritten-output]" in run(ascsim, output="x.npy", status=1).stderr
    np.testing.assert_array_equal(np.load(ascsim.folder / "x.npy"), X)

    kernel.rename(kernel.with_name("mine.cpp"))
    refusal = run(ascsim, status=2).stderr
    assert "op_kernel/mine.cpp" in refusal
    assert "op_kernel/backup/scale.cpp" in refusal


def test_sources_and_flags_are_those_that_cmake_works_out(ascsim, project):
    (project / "CMakeLists.txt").write_text(ROOT)
    (project / "op_host/CMakeLists.txt").write_text(HOST)
    (project / "op_host/unlisted.cpp").write_text("#error unlisted")
    prepend(project / "op_host/scale.cpp", "#ifndef FOR_HOST\n#error no flag\n#endif")
    (project / "op_kernel/CMakeLists.txt").write_text(
        """\ufeffnpu_op_kernel_options(kernels ALL OPTIONS -DREPLACED)
        if(CMAKE_BUILD_TYPE STREQUAL Release)
          npu_op_kernel_options(kernels ALL OPTIONS ${FLAGS} --oom)
        endif()
        npu_op_kernel_options(kernels Scale OPTIONS -DFOR_SCALE)
        npu_op_kernel_options(kernels Other OPTIONS -DOTHER)
        npu_op_kernel_options(kernels Scale COMPUTE_UNIT Ascend950 OPTIONS -DOTHER)
        npu_op_kernel_sources(kernels OP_TYPE Scale KERNEL_DIR v2 KERNEL_FILE new.cpp)
        npu_op_kernel_library(kernels SRC_BASE ${CMAKE_SOURCE_DIR}/op_kernel TILING_LIBRARY x)
        """
    )
    (project / "op_kernel/v2").mkdir()
    kernel = (project / "op_kernel/scale.cpp").rename(project / "op_kernel/v2/new.cpp")
    prepend(kernel, "#if !FROM_ROOT || !FOR_SCALE || OTHER || REPLACED\n#error flags\n#endif")
    (project / "op_kernel/scale.cpp").write_text("#error the old one")
    notes = run(ascsim, "--cann", "9.0").stderr
    assert "may be missed" not in notes
    assert "without --oom" in notes
    assert "without -DREPLACED" in notes
    np.testing.assert_array_equal(np.load(ascsim.folder / "y.npy"), 2 * X)


@pytest.mark.parametrize("needs_more", [False, True])
def test_an_msopgen_project_needs_no_toolkit(ascsim, project, needs_more):
    (project / "CMakeLists.txt").write_text(
        "project(opp)\ninclude(cmake/config.cmake)\ninclude(cmake/func.cmake)\n"
        + "find_package(NoSuchThing REQUIRED)\n" * needs_more
        + "add_subdirectory(op_kernel)\ninclude(CPack)\n"
    )
    (project / "CMakePresets.json").write_text(
        '{"configurePresets": [{"cacheVariables": {"N": {"type": "STRING", "value": "7"}}}]}'
    )
    (project / "op_kernel/CMakeLists.txt").write_text(
        "add_ops_compile_options(ALL OPTIONS -DN=${N})\nadd_kernels_compile()\n"
    )
    prepend(project / "op_kernel/scale.cpp", "#if N == 7\n#error reached\n#endif")
    printed = run(ascsim, status=1).stderr
    assert "error: #error reached" in printed or "error: reached" in printed
    assert ("NoSuchThing" in printed) == needs_more


def test_a_cmake_file_that_does_not_parse_is_refused(ascsim, project):
    (project / "op_kernel/CMakeLists.txt").write_text("add_ops_compile_options(ALL OPTIONS -DX\n")
    assert "op_kernel/CMakeLists.txt:1" in run(ascsim, status=2).stderr


def test_reading_a_project_runs_and_writes_nothing(ascsim, project):
    kept = ascsim.folder / "kept.txt"
    kept.write_text("-DREAD")
    (project / "CMakeLists.txt").write_text(
        f"""file(DOWNLOAD {kept.as_uri()} ${{CMAKE_SOURCE_DIR}}/downloaded)
        execute_process(COMMAND ${{CMAKE_COMMAND}} -E touch ${{CMAKE_SOURCE_DIR}}/ran)
        file(WRITE written text)
        configure_file({kept} ${{CMAKE_SOURCE_DIR}}/configured)
        file(REMOVE {kept})
        file(READ {kept} flag)
        file(WRITE ${{CMAKE_CURRENT_BINARY_DIR}}/own.cmake "set(flags \\"${{flag}};-DOWN\\")")
        include(${{CMAKE_CURRENT_BINARY_DIR}}/own.cmake)
        npu_op_code_gen(SRC op_host/scale.cpp COMPILE_OPTIONS ${{flags}})
        """
    )
    (project / "op_host/scale.cpp").write_text("#if READ && OWN\n#error both flags\n#endif\n")
    before = sorted(ascsim.folder.rglob("*"))
    assert "both flags" in run(ascsim, status=1).stderr
    assert sorted(ascsim.folder.rglob("*")) == before


def test_a_tiling_function_that_hangs_is_stopped(ascsim, project):
    host = project / "op_host/scale.cpp"
    host.write_text(host.read_text().replace("uint64_t room = 0;", "uint64_t room = pause();"))
    prepend(host, "#include <unistd.h>")
    assert "did not return within 10 s" in run(ascsim, "--cc=-O0", status=1).stderr
