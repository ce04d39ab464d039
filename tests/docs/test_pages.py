"""Follows the pages as a reader would.

In a `console` block, `$` starts a command and the other lines are parts of what it prints. A `diff`
block edits kernel.asc. `python` blocks are run, `c` and `cpp` blocks are built and run, and so is
each line of an `sh` block that uses our commands.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["OGIVE_BUILD_DIR"]).resolve()
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "examples/README.md"]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text(), re.S | re.M)


def squeezed(text):
    return " ".join(text.split())


def run_console(block, folder):
    for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, *expected = step.splitlines()
        environment = {**os.environ, "OGIVE": str(ROOT)}
        done = subprocess.run(
            ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True
        )
        printed = done.stdout + done.stderr
        fails = any(line.endswith(": NO") for line in expected)
        assert done.returncode == fails, command + "\n" + printed
        for line in expected:
            assert squeezed(line) in squeezed(printed), command + "\n" + printed


def apply_diff(block, path):
    old, new = (
        "".join(line[1:] for line in block.splitlines(True) if line[0] == sign) for sign in "-+"
    )
    text = path.read_text()
    assert text.count(old) == 1, old
    path.write_text(text.replace(old, new))


@pytest.mark.parametrize("page", ["docs/tutorial.md", "docs/linear-gelu.md", "README.md"])
def test_the_examples_do_what_the_page_says(page, tmp_path):
    assert "console" in dict(blocks(page))
    package = BUILD / "python"
    for kind, block in blocks(page):
        if kind == "console":
            run_console(block, tmp_path)
        elif kind == "diff":
            apply_diff(block, tmp_path / "kernel.asc")
        elif kind == "python" and "torch" not in block:  # python/tests/test_torch.py runs those.
            environment = {**os.environ, "PYTHONPATH": str(package)}
            subprocess.run([sys.executable, "-c", block], cwd=tmp_path, env=environment, check=True)


def commands(page):
    """Leaves out what builds or benchmarks the project, and synopses, whose words are capitals."""
    lines = [line for kind, block in blocks(page) if kind == "sh" for line in block.splitlines()]
    ours = [line for line in lines if re.match(r"(\w+=\S+ )*(ogive|ascsim)[ -]", line)]
    return [line for line in ours if not re.search(r" (OP|PATH) ", line)]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.stem)
def test_the_shell_examples_run(page, tmp_path):
    # The files that the pages take for granted.
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    shutil.copy(Path(__file__).parent / "add.asc", tmp_path)
    text = page.read_text()
    given = ["ogive gen -o x.npy --shape 64", "ogive gen -o y.npy --shape 64"]
    if "AddCustom" in text:
        given.append("ogive export geglu --form project --dtype f32 -o AddCustom")
    if "ogive tune kernel.asc" in text:
        shutil.copy(ROOT / "tests/judge/kernel.asc", tmp_path)
    for command in given + commands(page):
        done = subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True, text=True)
        # Some published kernels are there to be found wrong.
        allowed = {0, 1} if "\ncorrect: NO" in done.stdout else {0}
        assert done.returncode in allowed, command + "\n" + done.stdout + done.stderr


@pytest.mark.parametrize(("language", "compiler"), [("c", "cc"), ("cpp", "c++ -std=c++20")])
def test_the_c_and_cpp_examples_run(language, compiler, tmp_path):
    examples = [block for kind, block in blocks("docs/api.md") if kind == language]
    assert examples
    given = {"c": "#include <stdio.h>", "cpp": "#include <vector>\nshort data[8];"}[language]
    for example in examples:
        includes = "".join(re.findall(r"^#include.*\n", example, re.M))
        body = re.sub(r"^#include.*\n", "", example, flags=re.M)
        (tmp_path / f"main.{language}").write_text(f"{includes}{given}\nint main() {{\n{body}}}\n")
        libraries = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-logive"]
        build = [*compiler.split(), f"-I{ROOT}/include", f"main.{language}", *libraries]
        subprocess.run(build, cwd=tmp_path, check=True)
        assert subprocess.check_output([tmp_path / "a.out"]) == b""


@pytest.mark.parametrize("stem", ["README", "docs/tutorial"])
def test_the_chinese_page_has_the_same_examples_and_figures(stem):
    def code(page):
        return [(kind, re.sub(r" *#.*", "", block)) for kind, block in blocks(page)]

    def figures(page):
        return sorted(re.findall(r"\d+\.\d+", (ROOT / page).read_text()))

    assert code(f"{stem}.zh-CN.md") == code(f"{stem}.md")
    assert figures(f"{stem}.zh-CN.md") == figures(f"{stem}.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
