import pytest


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
