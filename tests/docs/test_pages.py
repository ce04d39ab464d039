"""Follows the pages as a reader would.

In a `console` block, `$` starts a command and the other lines are parts of what it prints. A `diff`
block edits kernel.asc. `python` blocks are run.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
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
        assert done.returncode == ("passes_judge: NO" in expected), command + "\n" + printed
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
    package = Path(os.environ["OGIVE_BUILD_DIR"]).resolve() / "python"
    for kind, block in blocks(page):
        if kind == "console":
            run_console(block, tmp_path)
        elif kind == "diff":
            apply_diff(block, tmp_path / "kernel.asc")
        elif kind == "python" and "torch" not in block:  # python/tests/test_torch.py runs those.
            environment = {**os.environ, "PYTHONPATH": str(package)}
            subprocess.run([sys.executable, "-c", block], cwd=tmp_path, env=environment, check=True)


def test_the_chinese_readme_has_the_same_examples_and_figures():
    def code(page):
        return [(kind, re.sub(r" *#.*", "", block)) for kind, block in blocks(page)]

    def figures(page):
        return sorted(re.findall(r"\d+\.\d+", (ROOT / page).read_text()))

    assert code("README.zh-CN.md") == code("README.md")
    assert figures("README.zh-CN.md") == figures("README.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
