"""The package as users get it: installed by pip into a fresh environment outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.wheel

ROOT = Path(__file__).resolve().parents[2]
# What any Linux system with a C++ compiler has.
SYSTEM_LIBRARIES = re.compile(r"(lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)|ld-linux.*)\.so")


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=3000, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status == 0 else done.stderr


class Environment:
    """A virtual environment, from which nothing of the checkout or its build can be found."""

    def __init__(self, folder):
        self.folder = folder
        run(sys.executable, "-m", "venv", folder / "venv")
        inherited = [p for p in os.get_exec_path() if not Path(p).resolve().is_relative_to(ROOT)]
        self.variables = {
            **{k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "OGIVE_BUILD_DIR")},
            "PATH": os.pathsep.join([str(folder / "venv/bin"), *inherited]),
            # These give each compiler command the same ccache key as in the checkout's own build.
            "TMPDIR": str(folder),
            "CCACHE_BASEDIR": str(folder),
            "SKBUILD_BUILD_DIR": "build",
            "CC": os.environ.get("CC", "cc"),
            "CXX": os.environ.get("CXX", "c++"),
        }

    def __call__(self, *command, status=0):
        return run(*command, status=status, cwd=self.folder, env=self.variables)

    @property
    def package(self):
        return Path(self("python", "-c", "import ogive; print(*ogive.__path__)").strip())


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree, uncommitted changes included."""
    folder = tmp_path_factory.mktemp("repository")
    files = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in files.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def installed(repository, tmp_path_factory):
    """The two steps of `pip install git+URL`, apart, so that the one build tests a wheel too."""
    environment = Environment(tmp_path_factory.mktemp("installed"))
    environment("pip", "wheel", "--no-deps", "--wheel-dir", "dist", f"git+{repository.as_uri()}")
    (wheel,) = environment.folder.glob("dist/*.whl")
    environment("pip", "install", wheel)
    return environment


def test_the_source_archive_has_every_file(installed, repository):
    installed("pip", "install", "build")
    installed("python", "-m", "build", "--sdist", "--outdir", "dist", repository)
    (path,) = installed.folder.glob("dist/*.tar.gz")
    with tarfile.open(path) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    assert set(run("git", "ls-files", cwd=repository).splitlines()) <= packed


def test_the_main_job(installed):
    installed("ogive", "gen", "-o", "x.npy", "--shape", "256,256", "--dist", "uniform:-6,6")
    for op in ("gelu", "erf"):
        for device in ("cpu", "sim:910b"):
            installed("ogive", "run", op, "x.npy", "-o", "y.npy", "--device", device)
            installed("ogive", "verify", op, "x.npy", "y.npy")


def test_python_reaches_every_back_end_that_is_here(installed):
    for device in ("cpu", "sim:910b", "sim:950"):
        call = f"ogive.gelu(numpy.float32(1), device='{device}')"
        printed = installed("python", "-c", f"import numpy, ogive; print({call})")
        assert float(printed) == pytest.approx(0.841344746, abs=5e-7)


def test_the_ufuncs_are_installed(installed):
    assert installed("python", "-c", "import ogive; print(ogive.special.ndtr(0))") == "0.5\n"


def test_an_exported_kernel_is_checked_and_judged(installed):
    installed("ogive", "export", "gelu", "--form", "direct", "-o", "entry")
    assert "accepted" in installed("ascsim", "check", "entry", "--cann", "8.5")
    verdict = installed("ogive", "judge", "entry", "--op", "gelu", "--shape", "1000", "--json")
    assert json.loads(verdict)["passes_judge"]
    call = "ogive.ascsim.load('entry')(numpy.ones(1, 'float32')).output[0]"
    printed = installed("python", "-c", f"import numpy, ogive; print({call})")
    assert float(printed) == pytest.approx(0.841344746, abs=1e-4)


def test_the_other_commands_start(installed):
    version = installed("python", "-c", "import ogive; print(ogive.__version__)").strip()
    assert f"Version: {version}\n" in installed("pip", "show", "ogive")
    assert version in installed("ascsim", "--version")
    assert "ogive[fit]" in installed("ogive-fit", "--help", status=3)


def test_nothing_of_the_builds_packages_is_needed(installed):
    package = installed.package
    assert package.is_relative_to(installed.folder)
    assert all((package / name).is_file() for name in ("py.typed", "_core.pyi"))
    assert list(package.rglob("kernel_operator.h"))
    assert list(package.rglob("*.cmake"))
    libraries = [path for path in package.rglob("*.so") if path.parent.name != "lib64"]
    for binary in [*libraries, *package.glob("bin/*")]:
        for name, place in re.findall(r"(\S+) => (\S+)", installed("ldd", binary)):
            is_bundled = Path(place).resolve().is_relative_to(package.resolve())
            assert is_bundled or SYSTEM_LIBRARIES.match(name), f"{binary} needs {name}"
    for header in [*package.rglob("*.h"), *package.rglob("*.hpp")]:
        assert not re.search(r'#include [<"](CLI|fmt|hwy|nlohmann)/', header.read_text())


def test_a_source_install_names_the_packages_that_it_lacks(repository, tmp_path):
    hidden = [f"-Ccmake.define.CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "fmt")]
    message = Environment(tmp_path)(
        "pip", "install", *hidden, f"git+{repository.as_uri()}", status=1
    )
    assert "apt-get install libhwy-dev libfmt-dev\n" in message
