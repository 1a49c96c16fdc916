"""A writer is failed or killed at each step that touches the disk."""

import builtins
import errno
import io
import itertools
import os
import random
import shutil
import signal

import pytest
from faults.kit import COUNTS, PAGE, RUNS, URL, Child, a_write, cited, events, line, outcome, posix, seeds, use_index
from harness import Project

pytestmark = [posix, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
ERRORS = {"one error": errno.EIO, "full disk": errno.ENOSPC, "read-only": errno.EROFS}
FAULTS = ["kill", *ERRORS]
BATCH = b"artifact,lines\n" + b"".join(b"b.md,%d\n" % number for number in range(1, 40, 2))
STEPS = {
    "cite": ("cite_selection", ["c.md"], {"lines": "1", "handle": "new"}),
    "batch": ("cite_batch", [BATCH.replace(b"b.md", b"c.md")], {}),
    "recheck": ("recheck", [], {"artifact": URL, "snapshot": PAGE + b"<p>More.</p>"}),
    "pack": ("pack", [], {}),
    "forget": ("forget", ["packed"], {}),
}


class Disk:
    """Put in a fork, it numbers each step and goes wrong at one."""

    def __init__(self, fault=None, at=None):
        self.steps, self._fault, self._at = [], fault, at
        for name in ("fsync", "replace", "rename", "unlink", "mkdir", "ftruncate"):
            setattr(os, name, self._before(name, getattr(os, name)))
        os_open, io_open, disk = os.open, io.open, self

        class Torn(io.FileIO):
            def write(self, data):
                half = super().write(data[: len(data) // 2])
                disk._step("write")
                return half + super().write(data[half:])

        def low(path, flags, *args, **keywords):
            if flags & os.O_CREAT:
                self._step("create")
            return os_open(path, flags, *args, **keywords)

        def high(file, mode="r", *args, **keywords):
            if isinstance(file, int) or mode not in ("wb", "xb"):
                return io_open(file, mode, *args, **keywords)
            self._step("create")
            return Torn(file, mode)

        os.open, io.open, builtins.open = low, high, high

    def _before(self, name, real):
        return lambda *args, **keywords: (self._step(name), real(*args, **keywords))[1]

    def _step(self, name):
        number = len(self.steps)
        self.steps.append(name)
        if self._at is None or number < self._at or (self._fault == "one error" and number > self._at):
            return
        if self._fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if not (self._fault == "full disk" and name == "unlink"):
            raise OSError(ERRORS[self._fault], os.strerror(ERRORS[self._fault]))


def attempt(project, step, fault=None, at=None):
    """The answer and the steps taken, or None after a kill."""

    def work():
        if fault in ("size limit", "size kill"):  # the kernel's own, which reaches SQLite too
            import resource

            signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fault == "size kill" else signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (at, at))
            return outcome(project.repo, step), []
        disk = Disk(fault, at)
        return outcome(project.repo, step), disk.steps

    return Child(work).result()


def copy(project, name):
    shutil.rmtree(path := project.path.parent / name, ignore_errors=True)
    return Project(shutil.copytree(project.path, path))


def judge(project, result, before, whole, answer):
    """`whole` and `answer` are what the same step gives on a sound disk."""
    now = events(project)
    if result is None:
        assert now in (before, whole)
        return "killed"
    if result[0].get("refused") in ("io_error", "disk_full") and "did not confirm" in result[0]["why"][0]:
        assert now == whole
        return "unconfirmed"
    if result[0].get("refused") in ("io_error", "disk_full"):
        assert now == before
        return "refused"
    assert (result[0], now) == (answer, whole)
    return "answered"


@pytest.fixture
def busy(project, rewind):
    repo = project.repo
    repo.cite_batch(BATCH)
    repo.cite_selection("b.md", lines="1", handle="packed")
    repo.cite_selection(URL, quote="The ferry leaves", snapshot=PAGE)
    for number in range(5):
        repo.cite_selection("a.md", quote=line("a.md", number))
    rewind(1)
    return project


@pytest.mark.parametrize(
    ("name", "fault"),
    list(itertools.product(STEPS, FAULTS))
    if RUNS
    else [*zip(STEPS, [*ERRORS, "kill", "kill"], strict=True), ("cite", "kill")],
)
def test_a_fault_at_any_step_leaves_all_or_nothing_and_a_retry_finishes(busy, monkeypatch, name, fault):
    use_index(monkeypatch, name == "cite")
    step, before, sound = STEPS[name], events(busy), copy(busy, "sound")
    answer, steps = attempt(sound, step)
    whole, ends = events(sound), set()
    assert "refused" not in answer
    assert answer.get("packs", 1) and answer.get("erased", 1)
    for at in range(len(steps)):
        trial = copy(busy, "trial")
        ends.add(judge(trial, attempt(trial, step, fault, at), before, whole, answer))
        if events(trial) == before:
            assert "refused" not in attempt(trial, step)[0]
        assert events(trial) == whole
        assert [path.name for path in trial.segments()] == [path.name for path in sound.segments()]
        if name == "forget":
            assert line("b.md", 0).encode() not in everything(trial)
            assert line("b.md", 1).encode() in everything(trial)
        COUNTS["writers failed at a set step"] += 1
    assert ("killed" if fault == "kill" else "refused") in ends


def everything(project):
    return b"".join(path.read_bytes() for path in (project.path / ".c2s").rglob("*") if path.is_file())


@pytest.mark.parametrize("fault", FAULTS if RUNS else ["kill"])
def test_a_repair_that_fails_at_any_step_loses_no_intact_event(busy, fault):
    segment = busy.segments()[0]
    intact = set(events(busy))
    rows = segment.read_bytes().splitlines(keepends=True)
    intact.remove(rows[5].strip()[7:71].decode())
    segment.write_bytes(b"".join([*rows[:5], b"junk\n", *rows[6:]]))
    step = ("repair", [], {})
    for at in range(len(attempt(copy(busy, "sound"), step)[1])):
        attempt(trial := copy(busy, "trial"), step, fault, at)
        trial.repo.repair()
        assert intact < set(events(trial))
        assert trial.repo.check().ok
        COUNTS["writers failed at a set step"] += 1


def test_a_segment_and_its_folders_are_synced_before_the_answer(project):
    (project.path / ".c2s/events").rmdir()  # as in a clone
    steps = attempt(project, STEPS["cite"])[1]
    order = [name for name in steps if name in ("fsync", "replace")]
    assert order == ["fsync", "fsync", "replace", "fsync", "replace"], ".c2s, segment, events, heads"


@pytest.mark.parametrize("seed", seeds(1, 1 / 20))
def test_twenty_writers_in_a_row_meet_seeded_faults_and_every_answered_event_stays(project, monkeypatch, rewind, seed):
    dice, turns = random.Random(seed), itertools.count(1)
    project.repo.cite_selection(URL, quote="The ferry leaves", snapshot=PAGE)
    project.repo.cite_selection("a.md", lines="1")
    for _ in range(20):
        before, steps = events(project), []
        while "fsync" not in steps:
            rewind(next(turns))
            step = STEPS["pack"] if dice.random() < 0.15 else a_write(dice, cited(project))
            use_index(monkeypatch, False)
            answer, steps = attempt(sound := copy(project, "sound"), step)
        use_index(monkeypatch, seed % 2 == 0)
        fault = dice.choice([*FAULTS, *FAULTS, "size limit", "size kill"])
        at = int(2 ** dice.uniform(5, 16)) if fault.startswith("size") else dice.randrange(len(steps))
        end = judge(project, attempt(project, step, fault, at), before, events(sound), answer)
        assert not {"parent_missing", "head_gone"} & {finding.code for finding in project.repo.check().findings}
        COUNTS[f"seeded writers: {fault}, {end}"] += 1
