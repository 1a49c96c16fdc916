"""No cache changes an answer or an event: the index, or a warm `Repository`."""

import os
import random
import shutil
import sqlite3
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec
import pytest
from faults.kit import COUNTS, FILES, a_read, a_write, cited, events, furnish, outcome, seeds, use_index
from harness import Project

from cite2site.anchoring import probes
from cite2site.anchoring.scanner import Scanner
from cite2site.ledger import index

POLICY = '[publish]\nmode = "snippet"\nallow_snippet = true\nmax_share = 0.3\n'
POLICY += '[[publish.rules]]\ntag = "secret"\nhide = true\n'


def twins(tmp_path):
    pair = Project(tmp_path / "plain"), Project(tmp_path / "cached")
    for each in pair:
        each.ok("init")
        each.write(".c2s/policy.toml", POLICY)
        furnish(each)
    return pair


def flip(dice, path):
    data = bytearray(path.read_bytes())
    used = [at for at in dice.choices(range(len(data)), k=400) if data[at]] if data else []
    for at in used[: dice.choice([1, 1, 3, 30])]:
        data[at] ^= 1 << dice.randrange(8)
    path.write_bytes(data)


def edit(statement):
    """Change the database inside the index, as a program that knows nothing of its checksum would."""

    def run(dice, path):
        data = path.read_bytes()
        saved = msgspec.msgpack.decode(data[8:], type=index._Saved)
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(saved.database)
            with db:
                db.execute(statement)
            saved.database = db.serialize()
        path.write_bytes(data[:8] + msgspec.msgpack.encode(saved))

    return run


def planted(dice, path):
    """What a stranger can make: a well-formed index of no segments, with heads and a clock of their choosing."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(index._TABLE)
        index._save(path, index._Saved([], ["f" * 64], 1 << 39, db.serialize()))


HARM = {
    "flipped": flip,
    "cut": lambda dice, path: os.truncate(path, dice.randrange(path.stat().st_size + 1)),
    "junk": lambda dice, path: path.write_bytes(dice.randbytes(9000)),
    "missing": lambda dice, path: path.unlink(),
    "planted": planted,
    "rows lost": edit("DELETE FROM places WHERE at % 2 = 0"),
    "rows mixed": edit("UPDATE OR IGNORE places SET segment = 0"),
    "trigger": edit("CREATE TRIGGER IF NOT EXISTS t AFTER INSERT ON places BEGIN DELETE FROM places; END"),
}


def elsewhere(dice, pair, shelf):
    """What Git or an editor does to both twins between operations."""
    names, name = [path.name for path in pair[0].segments()], dice.choice(FILES)
    kind, chosen = dice.choice(["away", "away", "back", "back", "shift"]), dice.choice(names or [None])
    for each in pair:
        if kind == "shift":
            each.write(name, b"A new opening.\n\n" + (each.path / name).read_bytes())
        elif kind == "away" and chosen:
            shutil.move(each.path / ".c2s/events" / chosen, shelf / chosen)
        else:
            for path in shelf.iterdir():
                shutil.copy(path, each.path / ".c2s/events")


def only_reading(path, mode):
    if mode != "rb":
        raise PermissionError(path)
    return open(path, mode)


def a_step(dice, project):
    return ("pack", [], {}) if dice.random() < 0.06 else dice.choice([a_write, a_write, a_read])(dice, cited(project))


@pytest.mark.parametrize("seed", seeds(2, 1 / 40))
def test_an_index_in_any_state_changes_no_answer_and_no_event(tmp_path, monkeypatch, rewind, seed):
    dice, (plain, cached), older, answered = random.Random(seed), twins(tmp_path), [], []
    (shelf := tmp_path / "shelf").mkdir()
    path, find = cached.path / ".c2s/local/index", index.read_part
    monkeypatch.setattr(index, "read_part", lambda *args: (find(*args), answered.append(1))[0])
    for turn in range(80):
        harm = dice.choice([*HARM, "flipped", "flipped", "stale", "read-only", *["sound"] * 10])
        if harm in HARM and path.exists():
            try:
                HARM[harm](dice, path)
            except (sqlite3.Error, ValueError, MemoryError):
                harm = "flipped"  # from an earlier turn
        elif harm == "stale" and older:
            path.write_bytes(dice.choice(older))
        if dice.random() < 0.15:
            elsewhere(dice, (plain, cached), shelf)
        step, answers = a_step(dice, plain), []
        for each in (plain, cached):
            with monkeypatch.context() as patch:
                use_index(patch, each is cached)
                if harm == "read-only":
                    patch.setattr(index, "open", only_reading, raising=False)
                rewind(turn)
                answers.append(outcome(each.repo, step))
        assert answers[1] == answers[0], (turn, harm, step)
        assert events(cached) == events(plain), (turn, harm, step)
        older += [path.read_bytes()] if path.exists() else []
        COUNTS[f"steps with an index that is {harm}"] += 1
    assert len(answered) > 10
    assert not (plain.path / ".c2s/local/index").exists()


def test_a_segment_that_a_pack_also_holds_is_no_head(project, monkeypatch):
    use_index(monkeypatch, True)
    for number in range(1, 12, 2):
        project.cite("a.md", "--lines", number)
    left = {path: path.read_bytes() for path in project.segments()[2:3]}
    assert project.ok("pack")["packs"] == 1
    for path, data in left.items():
        path.write_bytes(data)
    heads = project.repo.check().heads
    project.cite("b.md", "--lines", 1)
    assert list(project.repo.log().events[-1].parents) == heads


def test_a_planted_journal_deletes_no_file(project, monkeypatch, tmp_path):
    use_index(monkeypatch, True)
    for number in (1, 3):
        key = project.cite("a.md", "--lines", number)
    name, magic = bytes(project.write(tmp_path / "decoy", "Keep me.")), bytes.fromhex("d9d505f920a163d7")
    pages = (project.path / ".c2s/local/index").stat().st_size // 4096
    header = (magic + struct.pack(">5I", 0, 0, pages, 512, 4096)).ljust(512, b"\0")
    project.write(
        ".c2s/local/index-journal", header + bytes(4) + name + struct.pack(">2I", len(name), sum(name)) + magic
    )
    project.ok("show", key)
    assert os.path.exists(name)


@pytest.mark.parametrize("seed", seeds(1, 1 / 100))
def test_a_warm_repository_answers_as_a_fresh_one_from_any_thread(tmp_path, monkeypatch, rewind, seed):
    dice, (plain, cached) = random.Random(seed), twins(tmp_path)
    (shelf := tmp_path / "shelf").mkdir()
    warm = cached.repo
    with ThreadPoolExecutor(4) as pool:
        for turn in range(50):
            if dice.random() < 0.15:
                elsewhere(dice, (plain, cached), shelf)
            step, reads = a_step(dice, plain), [a_read(dice, cited(plain)) for _ in range(3)]
            use_index(monkeypatch, False)
            rewind(turn)
            expected = [outcome(plain.repo, each) for each in (step, *reads)]
            use_index(monkeypatch, seed % 2)
            rewind(turn)
            first = outcome(dice.choice([warm, warm, cached.repo]), step)
            assert [first, *pool.map(outcome, [warm] * 3, reads)] == expected, (turn, step, reads)
            assert events(cached) == events(plain)
            COUNTS["steps on a warm repository"] += 4


def test_a_warm_repository_sees_an_edit_that_keeps_size_and_time_and_a_newer_format(project):
    warm, check = project.repo, ("check", [], {})
    warm.cite_selection("a.md", lines="1")
    assert warm.check().ok
    (segment,) = project.segments()
    was = segment.stat()
    segment.write_bytes(segment.read_bytes().replace(b"a.md", b"b.md"))
    os.utime(segment, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert outcome(warm, check)["refused"] == "ledger_damaged"
    project.write(".c2s/config.toml", "format = 3\n")
    assert outcome(warm, check)["refused"] == "format_newer"


def test_a_caller_who_changes_an_answer_changes_no_later_one(project):
    warm = project.repo
    warm.cite_selection("a.md", lines="1")
    warm.check().heads.clear()
    warm.log().heads.clear()
    warm.cite_selection("a.md", lines="3")
    first, second = project.repo.log().events
    assert second.parents == (first.id,)


def test_a_caller_who_changes_an_event_or_a_receipt_changes_no_later_answer(project):
    warm = project.repo
    project.write("b.txt", "Le café ferme à six heures.".encode("latin-1"))
    key = warm.cite_selection("b.txt", lines="1", encoding="latin-1").citation_id
    before = msgspec.to_builtins([warm.log(), warm.show(key)])
    warm.show(key).receipts[0].receipt.options.clear()
    warm.log().events[0].citation_id = "2222222222"
    assert msgspec.to_builtins([warm.log(), warm.show(key)]) == before


def test_a_dry_run_writes_nothing_even_where_an_index_would_pay(project, monkeypatch):
    project.cite("a.md", "--lines", 1)
    shutil.rmtree(project.path / ".c2s/local")
    use_index(monkeypatch, True)
    before = set(project.path.rglob("*"))
    assert project.ok("cite-selection", "--artifact", "a.md", "--lines", 1, "--dry-run")["existing"]
    assert project.ok("source", "prune", "--dry-run")["sources"] == []
    assert set(project.path.rglob("*")) == before


@pytest.mark.parametrize("seed", seeds(3, 1 / 50))
def test_one_scan_for_many_probes_finds_every_copy(seed):
    dice = random.Random(seed)
    for _ in range(50):
        text = "".join(dice.choices(dice.choice(["a", "ab", "ab \0é\U0010ffff水"]), k=dice.choice([0, 1, 31, 33, 900])))
        starts = [0, *(dice.randrange(len(text) + 1) for _ in range(12))]
        needles = {text[at : at + dice.choice([1, 2, 3, 9, 31, 32, 33, 512, 513])] or "b" for at in starts}
        wanted = {needle: probes.probe_of(needle) for needle in (*needles, text + "a", text or "a")}
        limit = dice.choice([5, 10_000])
        found = Scanner(text).find(wanted.values(), limit)
        for needle, probe in wanted.items():
            copies = [at for at in range(len(text)) if text.startswith(needle, at)]
            if len(found[probe]) > limit:
                assert {probes.probe_of(text[at : at + len(needle)]) for at in found[probe]} == {probe}
            else:
                assert set(copies) <= set(found[probe])
            COUNTS["probes scanned"] += 1
