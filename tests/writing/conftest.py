import pytest

FRONT = "---\nevidence_tier: primary\nvalid_for: 1y\n---\n"


@pytest.fixture
def add(project):
    def add(*more, title="Tide tables"):
        needed = ("--type", "report", "--title", title, "--retrieval-status", "full")
        return project.ok("source", "add", *needed, *more)["key"]

    return add


@pytest.fixture
def note(project):
    """Writes a note with the front matter that `check` asks for."""
    return lambda text, name="n.md": project.write(name, FRONT + text)


@pytest.fixture
def found(project):
    return lambda: [(f["code"], f.get("line")) for f in project.run("--json", "check").json["findings"]]


@pytest.fixture
def tide(project):
    project.write("tides.txt", "Readings from the quay.\n\nThe spring tide rises by six metres at the quay.\n\nEnd.")
    return project.cite("tides.txt", "--lines", "3", "--handle", "tide")
