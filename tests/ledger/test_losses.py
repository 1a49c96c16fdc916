"""Segments that are gone. `history` is in conftest.py."""

import shutil

import pytest
from harness import Project


def test_a_removed_segment_is_a_finding_and_work_goes_on(history):
    history.segments()[1].unlink()
    assert history.check() == (1, ["parent_missing"])
    assert history.ok("note", "gate", "--note", "Still open.")["recorded"]
    assert len(history.ok("repair")["lost"]) == 1
    assert history.check() == (0, [])
    assert history.ok("log")["events"][-1]["type"] == "loss-recorded"


def test_a_segment_that_turns_up_after_it_was_recorded_as_lost_counts_again(history):
    before, segment = history.records(), history.segments()[1]
    data = segment.read_bytes()
    segment.unlink()
    history.ok("repair")
    segment.write_bytes(data)
    assert (history.records(), history.check()) == (before, (0, []))


def test_without_git_losing_the_newest_segment_is_a_warning_that_outlasts_later_writes(history):
    history.segments()[-1].unlink()
    assert history.check() == (0, ["head_gone"])
    history.ok("retract", "mill")
    assert history.check() == (0, ["head_gone"])
    history.ok("repair")
    assert history.check() == (0, [])


def test_without_git_a_deleted_history_fails(history):
    shutil.rmtree(history.path / ".c2s/events")
    assert history.check() == (1, ["head_gone"])


def test_under_git_a_deleted_history_fails_until_repair_restores_it(history):
    before = history.records()
    history.commit()
    shutil.rmtree(history.path / ".c2s/events")
    assert history.check() == (1, ["segments_deleted"])
    assert len(history.ok("repair")["restored"]) == 3
    assert (history.records(), history.check()) == (before, (0, []))


def test_segments_that_git_does_not_track_are_a_warning(history):
    history.commit()
    history.ok("retract", "mill")
    assert history.check() == (0, ["segments_untracked"])
    history.git("add", ".c2s")
    assert history.check() == (0, [])


def test_uncommitted_events_that_git_cleans_away_are_a_warning_until_repaired(history):
    history.commit()
    history.ok("retract", "mill")
    history.git("clean", "-fd")
    assert history.check() == (0, ["head_gone"])
    history.ok("tag", "well", "--tag", "water")
    history.commit()
    assert history.check() == (0, ["head_gone"])
    assert len(history.ok("repair")["lost"]) == 1
    history.commit()
    assert history.check() == (0, [])


@pytest.mark.parametrize(
    "steps",
    [
        ["switch -c side", "add -A", "commit -m side", "switch main"],
        ["stash -u"],
        ["add -A", "stash"],
        ["config log.showRoot false", "stash -u", "rm notes.md", "stash"],
    ],
    ids=["branch", "stash", "staged", "older-stash"],
)
def test_events_that_a_commit_or_a_stash_holds_are_not_gone(history, steps):
    history.commit()
    history.ok("retract", "mill")
    for step in steps:
        history.git(*step.split())
    assert len(history.segments()) == 3
    assert history.check() == (0, [])
    assert history.ok("repair")["lost"] == []


@pytest.fixture
def tagged(history):
    """Many committed segments, enough to pack."""
    for number in range(12):
        history.ok("tag", "gate", "--tag", f"t{number}")
    history.commit()
    return history


@pytest.mark.parametrize("uncommitted", [0, 3])
@pytest.mark.parametrize("times", [1, 2])
def test_a_commit_that_leaves_the_pack_out_fails_in_a_clone_until_repaired(tagged, uncommitted, times):
    committed = tagged.records()
    for number in range(uncommitted):
        tagged.ok("note", "gate", "--note", number)
    assert [tagged.ok("pack")["packs"] for _ in range(times)] == [1, 0][:times]
    assert tagged.check() == (0, ["segments_untracked"])
    tagged.git("commit", "-am", "pack")
    clone = tagged.clone()
    assert clone.check() == (1, ["parent_missing"])
    assert clone.ok("repair")["lost"] == []
    assert clone.records() == committed


def test_the_segment_that_pack_kept_goes_once_its_pack_is_tracked(tagged):
    before, newest = tagged.records(), tagged.segments()[-1]
    tagged.ok("pack")
    assert newest.exists()
    tagged.commit()
    tagged.ok("pack")
    assert not newest.exists()
    tagged.git("commit", "-am", "pack")
    clone = tagged.clone()
    assert (clone.records(), clone.check()) == (before, (0, []))


def test_a_deleted_pack_is_restored_although_its_parts_were_never_committed(history):
    for number in range(12):
        history.ok("tag", "gate", "--tag", f"t{number}")
    history.git("init", "-b", "main")
    history.git("add", "-A")
    before, parts = history.records(), set(history.segments())
    history.ok("pack")
    history.commit()
    (pack,) = set(history.segments()) - parts
    pack.unlink()
    assert history.ok("repair")["restored"] == [pack.name]
    assert history.records() == before


def partial_clone(project, spared="blob:none"):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", f"--filter={spared}", project.path.as_uri(), "../partial")
    return Project(project.path.parent / "partial")


def test_a_partial_clone_knows_packed_segments_without_fetching_them(tagged):
    tagged.ok("pack")
    tagged.commit()
    clone = partial_clone(tagged)
    assert clone.check("--since", "HEAD~") == (0, [])
    before = clone.segments()
    assert clone.ok("repair", "--since", "HEAD~")["lost"] == []
    assert clone.segments() == before


@pytest.mark.parametrize(
    ("removed", "since", "spared", "code"),
    [
        (-1, ["--since", "HEAD~"], "blob:none", "events_removed"),
        (1, [], "blob:none", "parent_missing"),
        (1, [], "tree:0", "parent_missing"),
    ],
)
def test_repair_records_no_loss_of_what_a_partial_clone_can_fetch(history, removed, since, spared, code):
    before = history.records()
    history.commit()
    history.segments()[removed].unlink()
    history.commit()
    clone = partial_clone(history, spared)
    assert clone.check(*since) == (1, [code])
    error = clone.refused("repair", *since)
    assert error["code"] == "git_object_unfetched"
    clone.git(*error["hint"].split("`")[1].split()[1:])
    assert clone.ok("repair", *since)["lost"] == []
    assert clone.records() == before


def test_check_says_so_when_git_cannot_answer(history, monkeypatch):
    history.commit()
    history.segments()[-1].unlink()
    monkeypatch.setenv("PATH", str(history.path))
    assert history.check() == (0, ["segments_untracked"])
    assert history.refused("check", "--since", "HEAD")["message"].startswith("Git cannot be asked")


def test_a_cherry_pick_lacks_its_parents_and_repair_fetches_them_from_the_other_branch(history):
    history.commit()
    history.git("switch", "-c", "side")
    for tag in ("one", "two", "three"):
        history.ok("tag", "well", "--tag", tag)
        history.commit()
    history.git("switch", "main")
    history.git("cherry-pick", "side")
    assert history.check() == (1, ["parent_missing"])
    assert len(history.ok("repair")["restored"]) == 2
    history.commit()
    assert history.check("--since", "side") == (0, [])


@pytest.mark.parametrize(("options", "tags"), [([], ["hours"]), (["--no-restore"], [])])
def test_since_shows_a_committed_removal_of_the_newest_events_and_repair_settles_it(history, options, tags):
    base = history.commit()
    history.segments()[-1].unlink()
    history.commit()
    clone = history.clone()
    assert clone.check() == (0, [])
    assert clone.check("--since", base) == (1, ["events_removed"])
    clone.ok("repair", "--since", base, *options)
    clone.commit()
    assert clone.check("--since", base) == (0, [])
    assert clone.ok("note", "gate", "--note", "Seen.")["tags"] == tags


def test_since_compares_events_and_not_files(history):
    base, segments = history.commit(), history.segments()
    history.write(".c2s/events/all.jsonl", b"".join(segment.read_bytes() for segment in segments))
    for segment in segments:
        segment.unlink()
    history.commit()
    assert history.check("--since", base) == (0, [])


def test_since_works_in_a_project_below_the_top_of_its_git_repository(history):
    history.git("init", "-b", "main", "..")
    history.git("add", ".")
    history.git("commit", "-m", "work")
    history.segments()[-1].unlink()
    assert history.check("--since", "HEAD") == (1, ["events_removed", "segments_deleted"])
    assert len(history.ok("repair")["restored"]) == 1


def test_since_passes_once_a_segment_that_was_committed_empty_is_repaired(history):
    history.segments()[-1].write_bytes(b"")
    base = history.commit()
    history.ok("repair")
    history.commit()
    assert history.check("--since", base) == (0, [])


def test_since_fails_where_git_cannot_read_a_removed_segment_until_the_loss_is_recorded(history):
    base, segment = history.commit(), history.segments()[-1]
    blob = history.git("hash-object", segment)
    segment.unlink()
    history.commit()
    stored = history.path / ".git/objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    stored.unlink()
    assert history.check("--since", base) == (1, ["events_removed"])
    assert history.ok("repair", "--since", base)["lost"] == [segment.name]
    history.commit()
    assert history.check("--since", base) == (0, [])


def test_since_refuses_what_it_cannot_compare_with(history):
    assert history.refused("check", "--since", "HEAD")["code"] == "git_ref_unknown"
    history.commit()
    for ref in ("no-such-branch", "--all", ""):
        assert history.refused("check", f"--since={ref}")["code"] == "git_ref_unknown"
        assert history.refused("repair", f"--since={ref}")["code"] == "git_ref_unknown"


def test_an_expected_head_may_be_followed_but_not_removed(history):
    (head,) = history.ok("check")["heads"]
    history.ok("retract", "mill")
    assert history.check("--expect-head", head) == history.check("--expect-head", head[:8]) == (0, [])
    for segment in history.segments()[2:]:
        segment.unlink()
    history.ok("repair")
    assert history.check("--expect-head", head) == (1, ["head_missing"])
    assert history.refused("check", "--expect-head", "")["code"] == "event_id_invalid"


def test_an_ignore_rule_that_hides_the_ledger_is_named_as_the_cause(project):
    project.write("a.md", "The gate closes at six.")
    project.write(".gitignore", "*.jsonl\n")
    project.cite("a.md", "--lines", "1")
    project.commit()
    assert "ignore rule" in project.ok("check")["findings"][0]["hint"]
