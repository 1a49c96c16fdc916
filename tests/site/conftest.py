import subprocess
import sys

import pytest
from harbour import furnish
from harness import Project


@pytest.fixture(scope="session")
def harbour(tmp_path_factory, own_environment):
    """A small project with something of everything. Tests must not change it."""
    return furnish(Project(tmp_path_factory.mktemp("harbour")))


@pytest.fixture(scope="session")
def build():
    def build(folder, builder="mkdocs"):
        done = subprocess.run(
            [sys.executable, "-m", builder, "build", "--strict"], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return folder / "site"

    return build
