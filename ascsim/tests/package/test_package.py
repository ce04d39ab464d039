"""`ascsim package`, and programs that call what it writes."""

import shutil
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
PROJECT = HERE / "blend"
CALLER = HERE / "caller.cpp"
X = np.arange(16.0)
REST = 0.5 + (X + 10) + (X + 100)  # The shift and the two terms.
TWICE_PLUS = 2 * X.reshape(4, 4) + np.arange(100, 104)


@pytest.fixture(scope="module")
def caller(module_ascsim):
    """Built against the package, and run with a copy of its library alone."""
    ascsim, folder = module_ascsim, module_ascsim.folder
    stale = folder / "made/op_api/include/aclnn_gone.h"
    stale.parent.mkdir(parents=True)
    stale.write_text("// Written by `ascsim package`.\n")
    stale.with_name("mine.h").write_text("")
    ascsim("package", PROJECT, "-o", "made", "--cann", "9.0", "--cc=-O0", "--jobs", 1)
    assert not stale.exists()
    assert stale.with_name("mine.h").exists()
    flags = ["-Imade/op_api/include", "-Lmade/op_api/lib", "-lcust_opapi", "-lnnopbase"]
    ascsim("cc", CALLER, "-O0", *flags, f"-Wl,-rpath,{folder}", "-o", "caller")
    shutil.move(folder / "made/op_api/lib/libcust_opapi.so", folder)
    return folder / "caller"


@pytest.mark.parametrize(
    ("way", "wanted"),
    [
        ("float", 6 * X + REST),
        ("half", 6 * X + REST),
        ("minus", -6 * X + REST),
        ("bias", 6 * X + REST + X + 7),
        ("transposed", 6 * (X.reshape(4, 4).T.ravel() + 2) + REST),
        ("repeated", 6 * (X + 1) + REST),
        ("written-float", TWICE_PLUS.ravel()),
        ("written-integers", TWICE_PLUS.ravel()),
        ("written-transposed", TWICE_PLUS.T.ravel()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_call_gives_its_values(ascsim, caller, way, wanted):
    found, done = ascsim.findings(caller, way, status=0)
    assert found == []
    assert [float(word) for word in done.stdout.split()] == list(wanted)


@pytest.mark.parametrize(
    ("way", "code", "words"),
    [
        ("null", 161001, "x of Blend is null"),
        ("integers", 161002, "Blend is not declared for DT_INT32"),
        ("strided-bias", 161002, "bias of Blend is not contiguous"),
        ("too-long", 561002, "tiling function"),
        ("no-workspace", 161002, "needs a workspace of 4096 bytes"),
        ("used-up", 161001, "has been used up"),
        ("written-misfit", 161002, "self has the shape [4, 4], and must have [16]"),
    ],
)
def test_a_call_that_a_card_refuses_returns_its_code(ascsim, caller, way, code, words):
    (finding,), done = ascsim.findings(caller, way, status=0)
    assert (finding["id"], int(done.stdout)) == ("call-refused", code)
    assert words in finding["message"]
    assert Path(finding["file"]).name in ("caller.cpp", "aclnn_twice_plus.cpp")


@pytest.mark.parametrize(
    ("way", "wanted", "status"),
    [
        ("unsynchronised", "race", 1),
        ("early-free", "race", 0),
        ("host-memory", "wrong-memory", 1),
        ("past-the-end", "out-of-bounds", 1),
        ("written-bool", "not-modelled", 3),
    ],
)
def test_a_callers_mistake_is_found_at_its_call(ascsim, caller, way, wanted, status):
    (finding,), done = ascsim.findings(caller, way, status=status)
    assert finding["id"] == wanted
    lines = CALLER.read_text().splitlines()
    call = 1 + next(index for index, line in enumerate(lines) if "// The second call." in line)
    assert ("l0op::LogicalOr" if status == 3 else f"caller.cpp:{call}") in done.stderr


def test_a_call_is_timed(ascsim, caller):
    assert "blend" in ascsim("prof", "-o", "profile", caller, "float").stdout
    assert "blend" in (ascsim.folder / "profile/OpBasicInfo.csv").read_text()


def test_the_header_has_the_toolkits_names_and_is_c(ascsim, caller):
    include = caller.parent / "made/op_api/include"
    text = (include / "aclnn_blend.h").read_text()
    for name in ("biasOptional", "scaleFactor", "signOptional", "aclnnBlendTensorGetWorkspaceSize"):
        assert name in text
    (ascsim.folder / "user.c").write_text('#include "aclnn_blend.h"\n')
    ascsim("cc", "-fsyntax-only", "user.c", f"-I{include}")


def test_a_failed_build_writes_nothing(ascsim):
    done = ascsim("package", PROJECT, "-o", "made", "--dtype", "i8", status=2)
    assert "never int8" in done.stderr
    assert "no operator project" in ascsim("package", HERE, "-o", "made", status=2).stderr
    assert not (ascsim.folder / "made").exists()
    (ascsim.folder / "file").write_text("kept")
    assert "is a file" in ascsim("package", PROJECT, "-o", "file", status=2).stderr
