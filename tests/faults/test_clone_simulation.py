"""Clones work, pack and trade commits in every way, and Git never finds a conflict."""

import random
import subprocess

import pytest
from faults.kit import COUNTS, PAGE, URL, a_write, cited, events, outcome, seeds


def git(project, *args):
    """Whether it went through. A pick or revert that has nothing left to do does not."""
    done = subprocess.run(["git", *args], cwd=project.path, capture_output=True, text=True)
    assert "CONFLICT" not in done.stdout + done.stderr, (args, done.stdout)
    return done.returncode == 0


def projection(project):
    repo = project.repo
    views = [outcome(repo, (name, [], {})) for name in ("status", "log", "sources", "facts", "names")]
    # A finding about a source points into its segment, which a pack replaces.
    return views, sorted((finding.code, finding.message) for finding in repo.check().findings)


def work(dice, clone):
    for _ in range(dice.randint(1, 8)):
        again = ("recheck", [], {"artifact": URL, "snapshot": PAGE})
        outcome(clone.repo, again if dice.random() < 0.3 else a_write(dice, cited(clone)))


def trade(dice, clone, other, kind):
    if kind != "revert":
        clone.git("fetch", other.path, "main")
    before, theirs = set(events(clone)), set(events(other))
    if kind in ("merge", "rebase"):
        assert git(clone, kind, "FETCH_HEAD")
    else:
        commits = clone.git("rev-list", "--no-merges", "--min-parents=1", "HEAD" if kind == "revert" else "FETCH_HEAD")
        if commits and not git(clone, kind, dice.choice(commits.split()[:8])):
            git(clone, kind, "--abort")
    return before | theirs


@pytest.mark.parametrize("seed", seeds(1, 1 / 50))
def test_clones_never_conflict_and_equal_events_give_equal_projections(project, rewind, monkeypatch, seed):
    dice, seen = random.Random(seed), {}
    for name in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{name}_DATE", "2024-01-01T00:00:00Z")
    project.repo.cite_selection(URL, quote="The ferry leaves at nine", snapshot=PAGE)
    project.commit()
    clones = [project.clone(f"clone{number}") for number in range(3)]
    kinds = ["work"] * 4 + ["pack", "pack", "merge", "merge", "rebase"]
    # Only these may take events away.
    kinds += ["cherry-pick", "revert", "repair"] * (undoing := seed % 2 == 0)
    written = set()
    for turn in range(45):
        (clone, other), kind = dice.sample(clones, 2), dice.choice(kinds)
        if kind in ("work", "pack", "repair"):
            before = events(clone)
            if kind == "work":
                work(dice, clone)
            elif kind == "repair":
                clone.repo.repair(restore=dice.random() < 0.5)
            else:
                clone.repo.pack()
                assert events(clone) == before
            clone.commit(f"{kind} {turn}")
            written |= set(events(clone))
        else:
            both = trade(dice, clone, other, kind)
            assert undoing or set(events(clone)) == both
            assert seen.setdefault(frozenset(events(clone)), now := projection(clone)) == now
        COUNTS[f"clone steps: {kind}"] += 1
    for clone, other in ((0, 1), (0, 2), (1, 0), (2, 0)):
        trade(dice, clones[clone], clones[other], "merge")
    assert undoing or set(events(clones[0])) == written
    assert events(clones[0]) == events(clones[1]) == events(clones[2])
    clones[1].repo.pack()
    clones[1].commit()
    assert projection(clones[0]) == projection(clones[1]) == projection(clones[2])


def recheck(project, _):
    project.repo.recheck(artifact=URL, snapshot=PAGE)


def cite_a_copy(project, number):
    project.write(f"v{number}.md", "The gate closes at six.\n")
    project.cite(f"v{number}.md", "--lines", 1)


def long_note(project, number):
    project.ok("note", "ferry", "--note", "Much the same. " * 300 + str(number))


@pytest.mark.parametrize(("removal", "how"), [("pack", "merge"), ("revert", "rebase")])
@pytest.mark.parametrize("again", [recheck, cite_a_copy, long_note])
def test_git_takes_no_new_segment_for_the_rename_of_one_that_both_branches_removed(project, again, removal, how):
    project.repo.cite_selection(URL, quote="The ferry leaves at nine", snapshot=PAGE, handle="ferry")
    for number in range(10, 20):
        again(project, number)
    project.commit()
    clone = project.clone()
    for number, side in enumerate((project, clone), 20):
        if removal == "pack":
            assert side.ok("pack")["packed"] == 11
        else:
            side.segments()[-1].unlink()
        again(side, number)
        side.commit()
    both = trade(None, clone, project, how)
    assert set(events(clone)) == both


def test_git_takes_no_pack_for_the_rename_of_one_that_overlaps_it(project, rewind):
    def cite_and_pack(side, name, numbers):
        for number in numbers:
            side.cite(name, "--lines", 2 * number + 1)
        assert side.ok("pack")["packs"] == 1
        side.commit()

    for number in range(5):
        project.cite("a.md", "--lines", 2 * number + 1)
    project.commit()
    late = project.clone("late")
    cite_and_pack(late, "a.md", [5])
    cite_and_pack(project, "a.md", [6])
    clone = project.clone()
    cite_and_pack(project, "b.md", range(24))
    cite_and_pack(clone, "c.md", range(24))
    trade(None, project, late, "merge")
    both = trade(None, clone, project, "merge")
    assert set(events(clone)) == both


def test_quotes_that_were_packed_while_private_can_be_forgotten_on_two_branches(project):
    rows = b"artifact,lines,handle\n" + b"".join(b"a.md,%d,h%d\n" % (2 * n + 1, n) for n in range(20))
    project.repo.cite_batch(rows)
    project.write(".c2s/policy.toml", "[publish]\npush_quotes = true\n")
    project.cite("b.md", "--lines", 1)
    for chosen in project.path.glob(".c2s/quotes/private/[!.]*"):
        chosen.rename(project.path / ".c2s/quotes" / chosen.name)
    project.commit()
    clone = project.clone()
    for side, handle in ((project, "h1"), (clone, "h2")):
        assert side.ok("forget", handle)["erased"] == 1
        side.commit()
    trade(None, clone, project, "merge")
    assert len(list(clone.path.glob(".c2s/quotes/*"))) == 19
