"""`cmake --install`, used from outside after the installed tree has been moved."""

import os
import subprocess
from pathlib import Path

import pytest

CONSUMER = Path(__file__).parent / "consumer"
GELU_OF_1 = "0.84134\n"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", os.environ["OGIVE_BUILD_DIR"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_find_package(prefix, tmp_path):
    run("cmake", "-S", CONSUMER, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "consumer") == GELU_OF_1


def test_pkg_config_and_plain_c(prefix, tmp_path):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", "ogive", env=environment).split()
    program = tmp_path / "consumer"
    strict = ["-std=c99", "-pedantic", "-Wall", "-Werror"]
    run("cc", *strict, CONSUMER / "main.c", "-o", program, *flags, f"-Wl,-rpath,{prefix}/lib")
    assert run(program) == GELU_OF_1


def test_the_commands_find_their_parts(prefix, tmp_path):
    ogive = prefix / "bin/ogive"
    run(ogive, "export", "gelu", "--form", "direct", "-o", "entry", cwd=tmp_path)
    run(ogive, "judge", "entry", "--op", "gelu", "--shape", "1000", cwd=tmp_path)
