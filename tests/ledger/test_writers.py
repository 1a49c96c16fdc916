"""Real processes that write at once, are killed, or run out of room."""

import errno
import json
import os
import signal
import subprocess
import sys

import pytest
from harness import C2S

from cite2site.ledger import store

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and file size limits")
LINES = "".join(f"Reading {number} was taken at the north well.\n" for number in range(1, 501))
BATCH = "artifact,lines\n" + "".join(f"log.md,{number}\n" for number in range(1, 501))
CITE_BATCH = ["--json", "cite-batch", "--request", "batch.csv"]


@pytest.fixture
def project(project):
    project.write("log.md", LINES)
    project.write("batch.csv", BATCH)
    return project


def at_once(project, commands):
    """Each command's answer. All load the program, and then start on one signal."""
    script = "import cite2site.citations.cite, cite2site.cli.app as app; print(flush=True); input(); app.main()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", script, "--json", *command.split()], cwd=project.path, **pipes)
        for command in commands
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    return [json.loads(writer.communicate()[0]) for writer in writers]


def run_after(project, setup, args):
    script = f"import os, resource, signal, sys\nfrom cite2site.cli import main\n{setup}\nmain()"
    return subprocess.run([sys.executable, "-B", "-c", script, *args], cwd=project.path, capture_output=True)


def test_sixteen_writers_in_a_fresh_clone_lose_nothing(project):
    project.commit()
    clone = project.clone()
    answers = at_once(clone, [f"cite-selection --artifact log.md --lines {n} --handle r{n}" for n in range(1, 17)])
    assert {key: record["preferred_handle"] for key, record in clone.records().items()} == {
        answer["citation_id"]: f"r{n}" for n, answer in enumerate(answers, 1)
    }
    assert [event["clock"] for event in clone.ok("log")["events"]] == list(range(1, 33)), "each saw all before it"


def test_of_writers_that_race_for_a_handle_one_wins_and_the_rest_record_nothing(project):
    answers = at_once(project, [f"cite-selection --artifact log.md --lines {n} --handle well" for n in (1, 2, 3)])
    assert [answer["error"]["code"] for answer in answers if not answer["ok"]] == ["handle_taken"] * 2
    assert list(project.records()) == [answer["citation_id"] for answer in answers if answer["ok"]]


def test_writers_that_race_with_one_batch_all_get_the_same_citations(project):
    answers = at_once(project, ["cite-batch --request batch.csv"] * 3)
    assert len({tuple(row["citation_id"] for row in answer["created"]) for answer in answers}) == 1
    assert len(project.segments()) == 1


DIE = "os.kill(os.getpid(), signal.SIGKILL)"
DEATHS = {
    "among the quotes": (
        f"sys.addaudithook(lambda name, args: name == 'open' and str(args[0]).endswith('.json') and {DIE})",
        0,
    ),
    "halfway through the segment": (
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))",
        0,
    ),
    "before the rename": (f"os.replace = lambda *args: {DIE}", 0),
    "after the rename": (f"real = os.replace; os.replace = lambda *args: (real(*args), {DIE})", 500),
}


@posix
@pytest.mark.parametrize("moment", DEATHS)
def test_a_writer_killed_in_a_batch_leaves_all_or_nothing_and_no_lock(project, moment, monkeypatch):
    monkeypatch.setattr(store, "LOCK_SECONDS", 0)
    setup, kept = DEATHS[moment]
    done = run_after(project, setup, CITE_BATCH)
    assert (-done.returncode in (signal.SIGKILL, signal.SIGXFSZ), done.stdout) == (True, b"")
    assert (len(project.records()), project.check()) == (kept, (0, []))

    assert sum(row["existing"] for row in project.ok(*CITE_BATCH)["created"]) == kept
    assert project.ok("check")["summary"] == {"resolved": 500}
    assert not (project.path / ".c2s/local/writing").exists()


@posix
@pytest.mark.parametrize("room", [10, 150_000], ids=["for a quote", "for the segment"])
def test_a_batch_that_finds_no_room_is_refused_and_leaves_nothing(project, room):
    done = run_after(project, f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))", CITE_BATCH)
    assert (done.returncode, json.loads(done.stdout)["error"]["code"], done.stderr) == (2, "disk_full", b"")
    assert project.segments() == list(project.path.glob(".c2s/quotes/*.txt")) == []
    assert len(project.ok(*CITE_BATCH)["created"]) == 500


def fail_once(monkeypatch, name, after):
    """Make the call of `os.NAME` that follows `after` good ones find the disk full."""
    real, calls = getattr(os, name), iter(range(1000))

    def failing(*args):
        if next(calls) == after:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*args)

    monkeypatch.setattr(os, name, failing)


@pytest.mark.parametrize(("call", "after"), [("fsync", 0), ("replace", 0), pytest.param("fsync", 1, marks=posix)])
def test_a_disk_that_fills_at_any_step_of_a_write_records_nothing(project, monkeypatch, call, after):
    fail_once(monkeypatch, call, after)
    assert project.refused("cite-selection", "--artifact", "log.md", "--lines", "1")["code"] == "disk_full"
    assert (project.records(), project.check()) == ({}, (0, []))


def test_a_disk_that_fills_once_the_segment_is_safe_does_not_deny_the_write(project, monkeypatch):
    fail_once(monkeypatch, "replace", 1)
    assert project.status(project.cite("log.md", "--lines", "1")) == "resolved"


@pytest.mark.parametrize("after", range(3))
def test_a_repair_that_is_cut_off_leaves_the_damage_in_sight_and_can_be_run_again(history, monkeypatch, after):
    segment = history.segments()[1]
    segment.write_bytes(segment.read_bytes()[:-20])
    fail_once(monkeypatch, "replace", after)
    assert history.run("repair").code == 2
    assert history.run("check").code == 3
    history.ok("repair")
    assert (len(history.records()), history.check()) == (3, (0, []))


def test_a_held_lock_stops_writers_and_no_reader(history, monkeypatch):
    monkeypatch.setattr(store, "LOCK_SECONDS", 0)
    with store.Store(history.path / ".c2s/events", history.path / ".c2s/local").locked():
        assert history.refused("retract", "gate")["code"] == "lock_timeout"
        assert subprocess.run([*C2S, "check"], cwd=history.path, capture_output=True).returncode == 0
    assert history.ok("retract", "gate")["recorded"]


def test_a_listing_that_missed_a_segment_as_it_arrived_is_taken_again(history, monkeypatch):
    first, second, third = (segment.name for segment in history.segments())
    listings = [[first, second, third], [first, third]]
    monkeypatch.setattr(store.Store, "names", lambda self: listings.pop())
    assert history.check() == (0, [])
