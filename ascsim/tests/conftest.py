import json
import subprocess
from pathlib import Path

import pytest

SUPPORT = Path(__file__).parent / "support"


class Ascsim:
    """Runs the `ascsim` command in a folder and checks its exit status."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(
            ["ascsim", *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
            **options,
        )
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def build(self, source, *flags, arch=2201):
        program = self.folder / f"{Path(source).stem}-{arch}-{len(list(self.folder.iterdir()))}"
        self("cc", source, f"--npu-arch=dav-{arch}", "-O0", f"-I{SUPPORT}", *flags, "-o", program)
        return program

    def findings(self, *arguments, status=None):
        done = self("run", "--report", "report.json", *arguments, status=status)
        return json.loads((self.folder / "report.json").read_text())["findings"], done


@pytest.fixture
def ascsim(tmp_path):
    return Ascsim(tmp_path)


@pytest.fixture(scope="module")
def module_ascsim(tmp_path_factory):
    return Ascsim(tmp_path_factory.mktemp("module"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Builds each source once for all of a module's tests."""
    builder = Ascsim(tmp_path_factory.mktemp("programs"))
    programs = {}

    def build(source, *flags, arch=2201):
        key = (source, flags, arch)
        if key not in programs:
            programs[key] = builder.build(source, *flags, arch=arch)
        return programs[key]

    return build
