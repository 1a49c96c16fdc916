import pytest


@pytest.fixture
def history(project):
    """Three segments. The first cites `gate`; the second, in four events, `well` and `mill`; the third tags `gate`."""
    project.write("notes.md", "The gate closes at six.\n\nThe well is forty feet deep.\n\nThe mill stands idle.\n")
    project.cite("notes.md", "--lines", "1", "--handle", "gate")
    project.ok("cite-batch", "--request", "-", stdin=b"artifact,lines,handle\nnotes.md,3,well\nnotes.md,5,mill\n")
    project.ok("tag", "gate", "--tag", "hours")
    return project
