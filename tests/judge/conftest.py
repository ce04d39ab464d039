import pytest


@pytest.fixture(autouse=True)
def build_cache(tmp_path_factory, monkeypatch):
    """One for all of these tests, and not the user's."""
    monkeypatch.setenv("ASCSIM_BUILD_CACHE", str(tmp_path_factory.getbasetemp() / "builds"))
