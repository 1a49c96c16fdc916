import os
import select
import subprocess

import pytest
from harness import C2S

LINES = [
    "The north gate closes at six in winter and at nine in summer.",
    "Visitors should ask at the lodge for a key to the tower.",
    "Parking on the green costs two pounds for each hour.",
]
EDITED = "\n\n".join(LINES).replace("six", "five").replace("lodge", "inn").replace("two", "three")


@pytest.fixture
def failing(project):
    project.write("a.md", "\n\n".join(LINES))
    citations = [project.cite("a.md", "--quote", line) for line in LINES]
    project.write("a.md", EDITED)
    return citations


def test_an_agent_gets_a_token_for_each_candidate_and_nothing_is_accepted_unasked(project, failing):
    before = project.segments()
    first = project.ok("review")["items"][0]
    assert "[-six-]{+five+}" in project.run("review").out
    assert project.segments() == before
    assert first["text"] == LINES[0]
    project.ok("accept-current", failing[0], "--token", first["candidates"][0]["token"])
    assert [item["citation"]["citation_id"] for item in project.ok("review")["items"]] == failing[1:]


def test_a_token_is_refused_once_the_file_has_changed_again(project, failing):
    token = project.ok("review")["items"][0]["candidates"][0]["token"]
    project.write("a.md", EDITED.replace("five", "four"))
    assert project.refused("accept-current", failing[0], "--token", token)["code"] == "token_stale"


def test_new_surroundings_are_reviewed_when_the_policy_makes_them_a_finding(project):
    project.write("a.md", LINES[0])
    citation = project.cite("a.md", "--quote", LINES[0])
    project.write("a.md", f"{LINES[0]} That is no longer so.")
    assert (project.check(), project.ok("review")["items"]) == ((0, []), [])
    project.write(".c2s/policy.toml", '[check]\nnew_surroundings = "error"\n')
    assert project.check() == (1, ["new_surroundings"])
    project.ok("accept-current", citation, "--token", project.ok("review")["items"][0]["candidates"][0]["token"])
    assert project.check() == (0, [])


def test_on_a_terminal_one_key_accepts_retracts_or_skips(project, failing):
    pty = pytest.importorskip("pty")
    termios = pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    process = subprocess.Popen([*C2S, "review"], cwd=project.path, stdin=theirs, stdout=theirs, stderr=theirs)
    screen = b""
    try:
        for number, key in enumerate((b"a", b"r", b"s"), 1):
            while screen.count(b"quit") < number or termios.tcgetattr(theirs)[3] & termios.ICANON:
                assert process.poll() is None, screen
                if select.select([ours], [], [], 0.05)[0]:
                    screen += os.read(ours, 65536)
            os.write(ours, key)
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert [project.status(citation) for citation in failing] == ["resolved", "retracted", "changed"]


def stored(project):
    return "".join(path.read_text() for path in (project.path / ".c2s").rglob("*") if path.is_file())


def test_forgetting_erases_every_version_of_the_words_and_changes_no_status(project, failing):
    project.ok("accept-current", failing[0], "--lines", "1")
    before = {key: record["status"] for key, record in project.records().items()}
    assert project.ok("forget", failing[0])["erased"] == 2
    assert "north gate" not in stored(project)
    assert "lodge" in stored(project)
    assert project.ok("forget", "--artifact", "a.md")["erased"] == 2
    assert "lodge" not in stored(project)
    assert {key: record["status"] for key, record in project.records().items()} == before


def test_forgetting_needs_something_that_was_cited(project, failing):
    assert project.refused("forget")["code"] == "usage"
    assert project.refused("forget", "--artifact", "b.md")["code"] == "citation_not_found"
