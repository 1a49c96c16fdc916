import json
import queue
import subprocess
import threading

import pytest
from harness import C2S

TEXT = "The north gate closes at six in winter and at nine in summer.\n\nAsk at the lodge for a key to the tower.\n"


@pytest.fixture
def watching(project):
    """Gives the next line that a real `c2s watch --json` prints."""
    project.write("notes/a.md", TEXT)
    project.cite("notes/a.md", "--lines", "1")
    project.commit()
    lines = queue.Queue()
    with subprocess.Popen([*C2S, "watch", "--json"], cwd=project.path, stdout=subprocess.PIPE) as process:
        threading.Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()
        try:
            assert json.loads(lines.get(timeout=60))["summary"] == {"resolved": 1}
            yield lambda: json.loads(lines.get(timeout=60))
        finally:
            process.kill()


def until(watching, summary):
    """A loaded machine may show a step in between."""
    while (answer := watching())["summary"] != summary:
        pass
    return [(change["was"], change["status"]) for change in answer["changes"]]


def test_saves_by_rename_are_seen_again_and_again_and_write_no_event(project, watching):
    before = project.segments()
    for text, was, now in ((TEXT.replace("six", "five"), "resolved", "changed"), (TEXT, "changed", "resolved")):
        project.write("notes/.a.md.swap", text).replace(project.path / "notes/a.md")
        assert until(watching, {now: 1}) == [(was, now)]
    assert project.segments() == before


def test_new_segments_and_branch_switches_are_followed(project, watching):
    project.git("switch", "-c", "more")
    project.cite("notes/a.md", "--lines", "3")
    assert until(watching, {"resolved": 2}) == [(None, "resolved")]
    project.commit()
    project.git("switch", "main")
    assert until(watching, {"resolved": 1}) == [("resolved", None)]


def test_a_renamed_folder_moves_its_citations(project, watching):
    (project.path / "notes").rename(project.path / "old")
    assert until(watching, {"moved": 1})[0][1] == "moved"


def test_a_damaged_ledger_is_reported_and_watching_goes_on(project, watching):
    (segment,) = project.segments()
    whole = segment.read_bytes()
    segment.write_bytes(whole[:50])
    assert watching()["error"]["code"] == "ledger_damaged"
    segment.write_bytes(whole)
    while not (answer := watching())["ok"]:
        pass
    assert answer["summary"] == {"resolved": 1}
