"""A long operation tells how far it is, and a caller who stops it there has lost nothing."""

import pytest

from cite2site import Repository

LIBRARY = b"@book{lund, title = {The Wall}, author = {Lund, Eva}, year = 2001}\n"
OPERATIONS = {
    "Reading entries": lambda repo: repo.import_sources(LIBRARY),
    "Dating references": lambda repo: repo.adopt("doc.md", write=True),
    "Reading commits": lambda repo: repo.adopt("doc.md", write=True),
    "Reading versions": lambda repo: repo.diff("HEAD"),
    "Applying the policy": lambda repo: repo.export(),
    "Reading first pages": lambda repo: repo.verify("paper.md", bibliography="refs.bib", sources="papers"),
}


class Stopped(Exception):
    pass


@pytest.mark.parametrize("stage", OPERATIONS)
def test_an_operation_that_is_stopped_at_a_stage_has_written_nothing(project, stage):
    project.write("a.py", "def retry(job):\n    return run(job, times=3)\n")
    project.write("doc.md", "The count is set at `a.py:2`.\n")
    project.write("refs.bib", LIBRARY)
    project.write("papers/scan.txt", "The Wall\n\nIt was built in one dry summer.\n")
    project.write("paper.md", 'Lund writes that it "was built in one dry summer" [@lund].\n')
    project.commit()
    project.write("a.py", "import os\n\n\ndef retry(job):\n    return run(job, times=3)\n")
    project.write("untracked.txt", "The gate closes at six.\n")
    project.repo.cite_selection("untracked.txt", lines="1")

    def stop(label, done, total):
        if label == stage:
            raise Stopped(done, total)

    def files():
        return {
            path: path.read_bytes() for path in project.path.rglob("*") if path.is_file() and "local" not in path.parts
        }

    before = files()
    with pytest.raises(Stopped) as stopped:
        OPERATIONS[stage](Repository(project.path, progress=stop))
    assert stopped.value.args == (0, 1)
    assert files() == before
