"""A template's own scripts, after one `source`; and the editor."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

TEMPLATES = Path(__file__).parent / "templates"
ENVIRONMENT = Path(os.environ["OGIVE_BUILD_DIR"]).resolve() / "lib/ascsim/set_env.sh"

pytestmark = pytest.mark.usefixtures("ogive")


def sourced(commands):
    done = subprocess.run(
        ["bash", "-euc", f'source "{ENVIRONMENT}"; {commands}'], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_run_sh_builds_runs_and_verifies():
    shutil.copytree(TEMPLATES / "leaky", ".", dirs_exist_ok=True)
    sourced("bash run.sh")
    assert Path("build/output/z.bin").stat().st_size == 4 * 64 * 4


def test_an_operator_project_leaves_a_package_that_installs_and_links():
    shutil.copytree(TEMPLATES / "shift", ".", dirs_exist_ok=True)
    Path("main.cpp").write_text(
        '#include "acl/acl.h"\n#include "aclnn_shift.h"\n'
        "int main() { return aclInit(nullptr) != ACL_SUCCESS ||\n"
        "  aclnnShiftGetWorkspaceSize(nullptr, 3, nullptr, nullptr, nullptr) == 0; }\n"
    )
    sourced(
        "cmake -B build; for t in all binary package install; do make -C build $t; done;"
        "build/custom_opp_*.run --install-path=opp; source opp/vendors/*/bin/set_env.bash;"
        "api=opp/vendors/shift_custom/op_api; home=$ASCEND_HOME_PATH;"
        "c++ main.cpp -I$api/include -I$home/include -L$api/lib -lcust_opapi"
        " $home/lib64/libascendcl.so; ./a.out"
    )
    assert list(Path("build/op_kernel/ascendc_kernels/binary/ascend910b").glob("*.o"))


@pytest.mark.parametrize(
    ("template", "source"), [("leaky", "kernel.asc"), ("shift", "op_kernel/shift.cpp")]
)
def test_an_editors_clang_finds_the_one_mistake(ogive, template, source):
    """clangd is Clang with these commands."""
    shutil.copytree(TEMPLATES / template, ".", dirs_exist_ok=True)
    Path(source).write_text(Path(source).read_text().replace("InitBuffer", "InitBufer", 1))
    ogive("judge", ".", "--compile-commands")
    entries = json.loads(Path("compile_commands.json").read_text())
    (command,) = [entry["arguments"] for entry in entries if entry["file"].endswith(source)]
    said = subprocess.run([*command, "-fsyntax-only"], capture_output=True, text=True).stderr
    assert (said.count("error:"), "no member named 'InitBufer'" in said) == (1, True), said

    Path("compile_commands.json").write_text("[]")
    assert "not replaced" in ogive.refusal("judge", ".", "--compile-commands")
