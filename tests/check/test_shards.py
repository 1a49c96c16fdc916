"""`check --shard`: the parts add up to one run, and each reads its own files."""

import builtins
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
from harness import Project

from cite2site.check.shards import Shard

WORDS = [
    "tide",
    "quay",
    "gate",
    "birch",
    "lantern",
    "ferry",
    "harvest",
    "mill",
    "orchard",
    "copper",
    "signal",
    "meadow",
    "anchor",
    "ledger",
    "winter",
]


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=9)).capitalize() + "."


def grow(project, rng, site):
    """Citations, records and notes of every kind, with two branches that disagree."""
    repo, ids = project.repo, []
    names = [f"d{rng.randrange(3)}/f{n}.{rng.choice(['md', 'txt', 'py'])}" for n in range(8)]
    for name in names:
        project.write(name, "\n\n".join(sentence(rng) for _ in range(4)) + "\n")
        ids += [repo.cite_selection(name, lines=line).citation_id for line in rng.sample(["1", "3", "5"], 2)]
    repo.add_root("papers", Project(project.path.parent / "papers").write("p.txt", sentence(rng)).parent)
    ids.append(repo.cite_selection("papers:p.txt", lines="1").citation_id)
    repo.remove_root("papers")
    ids.append(repo.cite_selection(site.set("/p", "<p>Open on Sundays.</p>"), quote="Open on Sundays.").citation_id)
    site.set("/p", "<p>Shut.</p>")
    repo.recheck()
    pointers = [f"[cite:{each}]" for each in ids] + ["[cite:nothing]", "[src:2222222222]", "[^kb-none]"]
    keys, records = [], rng.random() < 0.7
    for n in range(5 * records):
        more = rng.choice([{}, {"artifacts": [rng.choice(names)]}, {"replaces": keys[-1]} if keys else {}])
        keys.append(repo.add_source(type="report", retrieval_status="full", title=f"Work {n}", **more).key)
        repo.set_fact(f"fact{n}", value=n, as_of="2020", citation=rng.choice(ids[:16]))
        pointers += [f"[src:{keys[-1]}]", f"[^kb-fact{n}]"] * 2
    for n in range(3):
        names.append(note := f"note{n}.md")
        project.write(note, "\n\n".join(f"{sentence(rng)} {rng.choice(pointers)}" for _ in range(5)) + "\n")
        for line in ("1", "5") * records:
            repo.link(rng.choice(ids[:16]), note, lines=line, judgement=rng.choice(["supports", "contradicts"]))
    if keys:
        repo.withdraw_source(rng.choice(keys))
    other = Project(shutil.copytree(project.path, project.path.parent / "other"))
    for place, citation in ((project, ids[0]), (other, ids[5])):
        place.repo.set_handle(citation, "both")
        place.repo.cite_selection(names[1], lines="7")
    shutil.copytree(other.path / ".c2s/events", project.path / ".c2s/events", dirs_exist_ok=True)
    repo.retract(rng.choice(ids))
    return names


def spoil(project, rng, names):
    for name in names:
        path = project.path / name
        text = path.read_text()
        match rng.choice(["edit", "shift", "double", "move", "copy", "delete", "garble", "keep"]):
            case "edit":
                path.write_text(text.replace(" ", " not "))
            case "shift":
                path.write_text(f"{sentence(rng)}\n\n{text}")
            case "double":
                path.write_text("".join(line * 2 for line in text.splitlines(True)))
            case "move":
                path.rename(path.with_stem(f"moved-{path.stem}"))
            case "copy":
                project.write(rng.choice([each for each in names if (project.path / each).exists()]), text)
                path.unlink()
            case "delete":
                path.unlink()
            case "garble":
                path.write_bytes(b"\0\1[cite:x]\0\0")


def assert_shards_add_up(project, total, **options):
    whole = project.repo.check(**options)
    parts = [project.repo.check(shard=f"{k}/{total}", **options) for k in range(1, total + 1)]
    assert Counter(repr(each) for part in parts for each in part.findings) == Counter(map(repr, whole.findings))
    assert sum((Counter(part.summary) for part in parts), Counter()) == whole.summary
    assert sum(part.not_checked for part in parts) == whole.not_checked
    assert sum(getattr(part, "left_out", 0) for part in parts) == getattr(whole, "left_out", 0)
    assert all(part.ok for part in parts) == whole.ok
    return {finding.code for finding in whole.findings}


def test_the_shards_together_give_each_finding_of_one_run_once(tmp_path, site):
    codes = set()
    for seed in range(8):
        rng, project = random.Random(seed), Project(tmp_path / str(seed) / "work")
        project.ok("init")
        names = grow(project, rng, site)
        project.write(".c2s/policy.toml", '[check]\nmoved = "warning"\nunchecked_roots = ["papers"]\n' * (seed % 2))
        rng.shuffle(names)
        codes |= assert_shards_add_up(project, 3)
        spoil(project, rng, names[:5])
        project.commit()
        spoil(project, rng, names[5:])
        rng.choice(project.segments()).unlink()
        codes |= assert_shards_add_up(project, rng.choice([1, 2, 5, 7]), since="HEAD", expect_heads=["0" * 8])
        assert_shards_add_up(project, 2, changed_since="HEAD")
    expected = "changed ambiguous moved missing unavailable unsupported duplicate"
    assert codes >= {f"citation_{status}" for status in expected.split()}
    assert codes >= {"E05", "E06", "E08", "W09", "fact_unknown", "fact_unsupported", "note_unreadable", "not_checked"}
    assert codes >= {"claim_unsupported", "claim_out_of_date", "claim_contradicted", "front_matter_missing"}
    assert codes >= {"handle_conflict", "parent_missing", "events_removed", "head_missing", "segments_deleted"}


def test_another_shards_missing_file_does_not_widen_the_search(project):
    """A file of another type is searched only if it is named like the citation's own."""
    rng = random.Random(0)
    text = "\n\n".join(sentence(rng) for _ in range(3))
    first, second = (next(f"f{n}.txt" for n in range(99) if Shard(k, 2).holds(f"f{n}.txt")) for k in (1, 2))
    project.cite(project.write(first, text), "--lines", "3")
    project.cite(project.write(second, sentence(rng)), "--lines", "1")
    for name in (first, second):
        (project.path / name).unlink()
    project.write(second.replace("txt", "html"), "<p>" + text.replace("\n\n", "</p><p>"))
    assert assert_shards_add_up(project, 2) == {"citation_missing"}
    (project.path / second.replace("txt", "html")).rename(project.path / first.replace("txt", "html"))
    assert assert_shards_add_up(project, 2) == {"citation_moved", "citation_missing"}


@pytest.mark.parametrize("with_report", [False, True])
def test_each_cited_file_is_opened_by_one_shard(project, monkeypatch, with_report):
    rng = random.Random(0)
    names = [f"f{n}.{'txt' if with_report else 'md'}" for n in range(12)]
    ids = [project.cite(project.write(name, sentence(rng)), "--lines", "1") for name in names]
    if with_report:
        project.write("report.md", "\n\n".join(f"So it is [cite:{each}]." for each in ids))
        project.repo.link(ids[0], "report.md", lines="1")
        project.write(names[0], "Gone.")
    opened, real = [], builtins.open
    for name in ("builtins.open", "io.open"):
        monkeypatch.setattr(name, lambda file, *a, **k: opened[-1].add(Path(str(file)).name) or real(file, *a, **k))
    for k in (1, 2, 3):
        opened.append(set())
        project.repo.check(shard=f"{k}/3")
    monkeypatch.undo()
    assert Counter(name for shard in opened for name in shard if name in names) == Counter(names)
    assert all(shard & set(names) for shard in opened)


def test_a_name_keeps_its_shard_in_every_release():
    # `printf NAME | sha256sum` gives the same: its first 16 digits, modulo 4, plus 1.
    assert [next(k for k in range(1, 5) if Shard(k, 4).holds(name)) for name in ("a", "abc", "")] == [3, 3, 1]


@pytest.mark.parametrize("shard", ["0/3", "4/3", "1/0", "2", "a/b", "-1/2", "", "1/2/3", "1/" + "9" * 5000])
def test_a_bad_shard_is_refused(project, shard):
    assert "K/N" in project.refused("check", f"--shard={shard}")["hint"]


def test_every_shard_refuses_a_damaged_ledger(project):
    project.cite(project.write("a.txt", "The gate closes at six."), "--lines", "1")
    project.segments()[0].write_text("{")
    assert [project.check("--shard", shard)[0] for shard in ("1/2", "2/2")] == [3, 3]
