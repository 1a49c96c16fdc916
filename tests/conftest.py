import os

import pytest
from harness import Project
from hypothesis import HealthCheck, settings
from site_server import serving

pytest.register_assert_rewrite("adapter_contract")

# Seeded, so that a failure in CI is the same failure on any machine.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_environment():
    """Keep the user's Git and c2s settings out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("C2S_", "GIT_"))]:
            patch.delenv(name)
        patch.setenv("C2S_DEBUG", "1")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "tests")
            patch.setenv(f"GIT_{role}_EMAIL", "tests@example.invalid")
        yield


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "work")
    made.ok("init")
    return made


@pytest.fixture
def site(monkeypatch):
    """A server of the test's own, which may be fetched without pauses."""
    monkeypatch.setenv("C2S_ALLOWED_HOSTS", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("cite2site.workspace.web.fetcher.PAUSE", 0)
    with serving() as server:
        yield server


@pytest.fixture
def notes(project):
    """A project with one file, of which nothing is cited yet."""
    project.write(
        "notes.md",
        "# Park rules\n\n"
        "The gate closes at six, and opens again at dawn.\n\n"
        "Dogs stay on a lead\nbetween March and July.\n\n"
        "The dose is 50 mg for every adult patient.\n",
    )
    return project


@pytest.fixture
def gate(notes):
    """The ID of a citation of line 3, whose handle is `gate`."""
    return notes.cite("notes.md", "--quote", "The gate closes at six, and opens again at dawn.", "--handle", "gate")


@pytest.fixture
def edit(project):
    def replace(old, new, name="notes.md"):
        data = (project.path / name).read_bytes()
        assert old.encode() in data
        project.write(name, data.replace(old.encode(), new.encode()))

    return replace
