"""The harder cases of `repair`. `history` is in conftest.py."""

import os

import pytest


def test_a_dry_run_tells_what_repair_would_do_and_does_none_of_it(history):
    segment = history.segments()[1]
    segment.write_bytes(segment.read_bytes()[:-20])
    planned = history.ok("repair", "--dry-run")
    assert history.run("check").code == 3
    assert history.ok("repair") == planned | {"dry_run": False}


def test_damage_that_was_committed_is_restored_from_an_earlier_commit(history):
    history.commit()
    segment = history.segments()[1]
    whole = segment.read_bytes()
    segment.write_bytes(whole[:-20])
    history.commit()
    clone = history.clone()
    assert clone.ok("repair")["restored"] == [segment.name]
    assert clone.segments()[1].read_bytes() == whole


def test_a_segment_that_was_damaged_at_the_given_commit_is_restored_from_an_earlier_one(history):
    history.ok("cite-selection", "--artifact", "notes.md", "--quote", "forty feet", "--handle", "depth")
    before, segment = history.records(), history.segments()[-1]
    history.commit()
    segment.write_bytes(segment.read_bytes()[:-20])
    base = history.commit()
    segment.unlink()
    history.commit()
    assert history.ok("repair", "--since", base)["lost"] == []
    assert history.records() == before


def test_a_segment_that_lost_nothing_is_not_recorded_as_lost(history):
    segment = history.segments()[-1]
    segment.write_bytes(segment.read_bytes() + b"stray words\n")
    history.ok("repair")
    history.commit()
    segment.unlink()
    assert "segments_deleted" in history.check()[1]
    assert "loss-recorded" not in [event["type"] for event in history.ok("log")["events"]]


def test_two_damaged_copies_of_a_segment_give_up_all_that_either_holds(history):
    before, segment = history.records(), history.segments()[1]
    whole = segment.read_bytes()
    segment.with_stem(f"{segment.stem} copy").write_bytes(whole + b"stray words\n")
    segment.write_bytes(whole[:-20])
    assert history.ok("repair")["lost"] == []
    assert (history.records(), history.check()) == (before, (0, []))


def test_a_folder_in_place_of_a_segment_is_set_aside_whole(history):
    history.commit()
    segment = history.segments()[1]
    segment.unlink()
    history.write(segment / "kept.txt", "Someone's file.")
    assert history.run("check").code == 3
    assert history.ok("repair")["restored"] == [segment.name]
    assert history.check() == (0, [])
    assert [path.read_text() for path in history.path.glob(".c2s/local/damaged/*/kept.txt")] == ["Someone's file."]


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege on Windows")
def test_links_in_the_repository_lead_neither_reads_nor_repairs_outside_it(history, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "key").write_text("ab" * 32)
    (history.path / ".c2s/local/heads").unlink()
    (history.path / ".c2s/local/heads").symlink_to(outside / "key")
    (history.path / ".c2s/local/damaged").symlink_to(outside)
    (history.path / ".c2s/events/link.jsonl").symlink_to(outside / "key")
    assert history.run("check").code == 3
    answer = history.ok("repair")
    assert (answer["set_aside"], answer["lost"]) == (["link.jsonl"], [])
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("key", "ab" * 32)]


def test_a_repaired_ledger_merges_with_a_branch_that_was_never_damaged(history):
    before = history.records().keys()
    history.commit()
    clone = history.clone()
    clone.ok("retract", "mill")
    clone.commit()
    segment = history.segments()[1]
    segment.write_bytes(segment.read_bytes()[:-20])
    history.ok("repair", "--no-restore")
    history.commit()
    history.git("pull", "--no-rebase", "--no-edit", clone.path, "main")
    assert (history.records().keys(), history.check()) == (before, (0, []))
