"""A verdict belongs to the sources and settings that it names, and to no others."""

import json
import os
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

KERNEL = Path(__file__).parent / "kernel.asc"
FLAGS = ["--op", "erf", "--dtype", "f32"]


def test_settings_reach_both_sides_and_the_log(ogive, monkeypatch):
    flags = [KERNEL, *FLAGS, "--shape", 1 << 18]
    usual = ogive.json("judge", *flags)["cases"][0]
    monkeypatch.setenv("ASCSIM_MHZ", "600")
    monkeypatch.setenv("ASCSIM_NUMERICS", "worst-case")
    result = ogive.json("judge", *flags, "--cann", "9.0")
    for side in ["task_us", "ogive_task_us"]:
        assert result["cases"][0][side] > 1.2 * usual[side]
    settings = {"cann": "9.0", "mhz": "600", "numerics": "worst-case"}
    assert result["settings"] == settings
    assert [trial["settings"] for trial in ogive.json("log")["trials"]] == [{}, settings]


def test_the_log_names_the_curve(ogive):
    Path("kernel.asc").write_text('#include "run_kernel.h"\n')
    ogive("judge", ".", "--op", "gelu", "--approximate", "tanh", status=1)
    assert "gelu approximate=tanh" in ogive("log").stdout


@pytest.mark.parametrize(
    ("edited", "text"),
    [
        ("p/op_kernel/CMakeLists.txt", "add_ops_compile_options(ALL OPTIONS -DN=2)"),
        ("p/chosen.h", "// changed"),
        ("p/include/shared.h", "// changed"),
    ],
)
def test_any_change_to_what_is_built_shows(ogive, edited, text):
    for name, content in {
        "op_host/a.cpp": '#define NAME "../chosen.h"\n#include NAME\n#include "absent.h"\n',
        "op_kernel/a.cpp": "#include <shared.h>\n",
        "op_kernel/CMakeLists.txt": "add_ops_compile_options(ALL OPTIONS "
        "-I${CMAKE_SOURCE_DIR}/include)",
        "chosen.h": "",
        "include/shared.h": "",
    }.items():
        Path("p", name).parent.mkdir(parents=True, exist_ok=True)
        Path("p", name).write_text(content)
    ogive("judge", "p", *FLAGS, status=1)
    Path("p").rename("moved")
    assert len(ogive.json("log", "moved")["trials"]) == 1
    Path("moved").rename("p")
    Path(edited).write_text(text)
    assert ogive.json("log", "p")["trials"] == []


@pytest.mark.parametrize("name", ['"../shared.h"', '"{}/shared.h"', "<{}/shared.h>"])
@pytest.mark.usefixtures("ogive")
def test_tune_works_on_a_snapshot(name):
    os.mkdir("mine")
    Path("mine/kernel.asc").write_text(f"#include {name.format(Path.cwd())}\n// run_kernel\n")
    Path("shared.h").write_text("#if TILE\n#error as it was\n#endif\n")
    command = ["ogive", "tune", "mine", *FLAGS, "--threads", "1", "--json", "-D", "TILE=1,2,3,4"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    while not Path("ogive-trials.jsonl").exists() and process.poll() is None:
        time.sleep(0.005)
    Path("shared.h").write_text("#error edited\n")
    for variant in json.loads(process.communicate()[0])["variants"]:
        finding = variant["findings"][0]
        assert "as it was" in finding["message"]
        assert Path(finding["file"]).samefile("shared.h")


@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_a_macro_needs_a_use_beside_its_default(ogive, line_end):
    text = "// run_kernel\n#ifndef A\n#define A 1\n#endif\n#if B\n#error\n#endif\n"
    Path("kernel.asc").write_bytes(text.replace("\n", line_end).encode())
    assert "never uses it" in ogive.refusal("tune", ".", *FLAGS, "-D", "A=1,2")
    assert not ogive.json("judge", ".", *FLAGS, "-D", "B=1", status=1)["compiled"]


def test_a_name_stays_a_name(ogive):
    name = os.fsdecode(b"@\xba\xcb.asc")
    Path(name).write_text(KERNEL.read_text())
    Path(name[1:]).write_text("--no-such-flag")
    flags = ["--dtype", "f16", "--accuracy", "fast", "--kernel", name, "--plot", "p.svg"]
    ogive.json("sweep", "erf", *flags)
    assert "@\ufffd" in "".join(ElementTree.parse("p.svg").getroot().itertext())
