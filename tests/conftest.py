import json
import subprocess

import pytest


class Ogive:
    """Runs the `ogive` command in a scratch folder and checks its exit status."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(
            ["ogive", *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).stdout)

    def refusal(self, *arguments, status=2):
        return self(*arguments, status=status).stderr


@pytest.fixture
def ogive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Ogive(tmp_path)


@pytest.fixture(autouse=True)
def build_cache(tmp_path_factory, monkeypatch):
    """One for all of these tests, and not the user's."""
    monkeypatch.setenv("ASCSIM_BUILD_CACHE", str(tmp_path_factory.getbasetemp() / "builds"))
