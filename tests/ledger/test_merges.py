"""Branches and copies come together without a Git conflict; what they disagree on is a finding."""

import re
import shlex
import shutil

import pytest
from harness import Project

NOTES = "The gate closes at six.\n\nThe well is forty feet deep.\n\nThe mill stands idle.\n"


@pytest.fixture
def pair(project):
    """Two clones of a project that cites the first line as `gate`."""
    project.write("notes.md", NOTES)
    project.cite("notes.md", "--lines", "1", "--handle", "gate")
    project.commit()
    return project, project.clone()


def merge(ours, theirs, *options):
    ours.commit("ours")
    theirs.commit("theirs")
    ours.git("pull", "--no-rebase", "--no-edit", *options, theirs.path, "main")


def hinted(project, code):
    """The command lines in the hint of the one finding with this code."""
    (finding,) = [each for each in project.run("--json", "check").json["findings"] if each["code"] == code]
    return [shlex.split(command) for command in re.findall(r"`c2s ([^`]+)`", finding["hint"])]


@pytest.mark.parametrize(
    "steps",
    [["merge --no-edit side"], ["rebase side"], ["merge --squash side", "commit -m squashed"], ["cherry-pick ..side"]],
    ids=["merge", "rebase", "squash", "cherry-pick"],
)
def test_two_branches_that_both_cite_come_together(project, steps):
    project.write("notes.md", NOTES)
    gate = project.cite("notes.md", "--lines", "1")
    project.commit()
    project.git("switch", "-c", "side")
    well = project.cite("notes.md", "--lines", "3")
    project.commit()
    project.ok("tag", gate, "--tag", "side")
    side = project.commit()
    project.git("switch", "main")
    assert project.check() == (0, []), "a change of branch is no loss"
    mill = project.cite("notes.md", "--lines", "5")
    project.ok("tag", gate, "--tag", "main")
    main = project.commit()

    for step in steps:
        project.git(*step.split())

    assert project.records().keys() == {gate, well, mill}
    assert project.check("--since", side) == project.check("--since", main) == (0, [])
    assert len(project.ok("check")["heads"]) == 2
    assert project.ok("tag", gate, "--tag", "both")["tags"] == ["both", "main", "side"]
    assert len(project.ok("check")["heads"]) == 1


def test_two_copies_of_one_folder_merge_though_they_share_its_local_state(pair, tmp_path):
    ours, _ = pair
    copy = Project(shutil.copytree(ours.path, tmp_path / "copy"))
    cited = {ours.cite("notes.md", "--lines", "3"), copy.cite("notes.md", "--lines", "5")}
    merge(ours, copy)
    assert cited < ours.records().keys()
    assert ours.check() == (0, [])


def test_two_copies_without_git_merge_by_copying_one_over_the_other(project, tmp_path):
    project.write("notes.md", NOTES)
    gate = project.cite("notes.md", "--lines", "1")
    copy = Project(shutil.copytree(project.path, tmp_path / "copy"))
    well, mill = project.cite("notes.md", "--lines", "3"), copy.cite("notes.md", "--lines", "5")
    shutil.copytree(copy.path, project.path, dirs_exist_ok=True)
    assert project.records().keys() == {gate, well, mill}
    assert project.check() == (0, [])


def test_a_stashed_citation_comes_back_beside_a_later_one(pair):
    ours, _ = pair
    well = ours.cite("notes.md", "--lines", "3")
    ours.git("stash", "--include-untracked")
    mill = ours.cite("notes.md", "--lines", "5")
    ours.git("stash", "pop")
    ours.commit()
    assert {well, mill} < ours.records().keys()
    assert ours.check() == (0, [])


def test_one_handle_for_two_citations_is_a_finding_that_its_hint_settles(pair):
    ours, theirs = pair
    well = ours.cite("notes.md", "--lines", "3", "--handle", "site")
    mill = theirs.cite("notes.md", "--lines", "5", "--handle", "SITE")
    merge(ours, theirs)
    assert ours.check() == (1, ["handle_conflict"])
    assert set(ours.refused("retract", "site")["details"]["citation_ids"]) == {well, mill}
    assert ours.ok("tag", "gate", "--tag", "hours")["recorded"], "the conflict blocks only what needs the handle"

    (command,) = hinted(ours, "handle_conflict")
    loser = ours.ok(*command)["citation_id"]
    ours.commit()
    assert ours.check() == (0, [])
    assert {loser, ours.ok("tag", "site", "--tag", "kept")["citation_id"]} == {well, mill}


def test_a_contested_handle_is_taken_from_the_retracted_citation(pair):
    ours, theirs = pair
    well = ours.cite("notes.md", "--lines", "3", "--handle", "site")
    ours.ok("retract", well)
    theirs.ok("tag", "gate", "--tag", "hours")
    mill = theirs.cite("notes.md", "--lines", "5", "--handle", "site")
    merge(ours, theirs)
    ours.ok(*hinted(ours, "handle_conflict")[0])
    assert ours.records()[mill]["preferred_handle"] == "site"


def test_one_passage_cited_on_two_branches_is_a_warning_that_its_hint_settles(pair):
    ours, theirs = pair
    ours.cite("notes.md", "--lines", "3")
    theirs.cite("notes.md", "--lines", "3")
    merge(ours, theirs)
    assert ours.check() == (0, ["citation_duplicate"])
    ours.ok(*hinted(ours, "citation_duplicate")[0])
    ours.commit()
    assert ours.check() == (0, [])
    assert ours.ok("cite-selection", "--artifact", "notes.md", "--lines", "3")["existing"]


def test_following_both_hints_for_a_twice_cited_passage_leaves_the_handle_on_the_kept_citation(pair):
    ours, theirs = pair
    # Ours is the first to be cited and the last to be named.
    well = ours.cite("notes.md", "--lines", "3")
    ours.ok("tag", well, "--tag", "water")
    ours.ok("note", well, "--note", "Measured in May.")
    ours.ok("set-handle", well, "--handle", "well")
    theirs.ok("tag", "gate", "--tag", "hours")
    theirs.cite("notes.md", "--lines", "3", "--handle", "well")
    merge(ours, theirs)
    for command in hinted(ours, "handle_conflict") + hinted(ours, "citation_duplicate"):
        ours.ok(*command)
    assert not ours.ok("tag", "well", "--tag", "kept")["retracted"]


def accept_seven_and_later_eight(ours, theirs, kept):
    ours.write("notes.md", NOTES.replace("six", "seven"))
    ours.ok("accept-current", "gate", "--lines", "1")
    theirs.ok("tag", "gate", "--tag", "hours")
    theirs.write("notes.md", NOTES.replace("six", "eight"))
    theirs.ok("accept-current", "gate", "--lines", "1")
    merge(ours, theirs, "-X", kept)
    return ours.clone("third")


def test_different_acceptances_are_a_finding_that_confirming_the_words_settles(pair):
    third = accept_seven_and_later_eight(*pair, kept="theirs")
    assert third.check() == (1, ["acceptance_conflict"])
    command = hinted(third, "acceptance_conflict")[0]
    (candidate,) = third.refused(*command)["details"]["candidates"]
    assert third.ok(*command, "--token", candidate["token"])["text"] == "The gate closes at eight."
    third.commit()
    assert third.check() == (0, [])


def test_different_acceptances_can_be_settled_in_a_clone_whose_file_kept_the_earlier_words(pair):
    third = accept_seven_and_later_eight(*pair, kept="ours")
    assert third.check() == (1, ["acceptance_conflict", "citation_changed"])
    (command,) = hinted(third, "acceptance_conflict")
    third.ok(*["The gate closes at seven." if word == "WORDS" else word for word in command])
    third.commit()
    assert third.check() == (0, [])


@pytest.mark.parametrize(("choice", "status"), [(0, "retracted"), (1, "resolved")])
def test_a_retraction_against_a_restoration_is_a_finding_that_either_hint_settles(pair, choice, status):
    ours, theirs = pair
    gate = ours.ok("retract", "gate", "--reason", "The gate is gone.")["citation_id"]
    theirs.ok("retract", "gate", "--reason", "A slip.")
    theirs.ok("restore", "gate")
    merge(ours, theirs)
    assert ours.check() == (1, ["retraction_conflict"])
    assert ours.ok(*hinted(ours, "retraction_conflict")[choice])["recorded"]
    ours.commit()
    assert (ours.check(), ours.status(gate)) == ((0, []), status)


def test_branches_that_do_the_same_things_have_no_conflict(pair):
    for actor, side in zip(("one", "other"), pair, strict=True):
        side.write("notes.md", NOTES.replace("six", "seven"))
        for command in (
            "accept-current gate --lines 1",
            "set-handle gate --handle door",
            "retract door",
            "restore door",
        ):
            assert side.ok(*command.split(), "--actor-id", actor)["recorded"]
    merge(*pair)
    assert pair[0].check() == (0, [])
    assert len(pair[0].ok("check")["heads"]) == 2


def test_the_same_words_accepted_at_different_offsets_are_no_conflict(pair):
    ours, theirs = pair
    ours.write("notes.md", NOTES.replace("six", "seven"))
    ours.ok("accept-current", "gate", "--lines", "1")
    theirs.write("notes.md", "# Hours\n\n" + NOTES.replace("six", "seven"))
    theirs.ok("accept-current", "gate", "--lines", "3")
    merge(ours, theirs, "-X", "theirs")
    assert ours.check() == (0, [])


def test_an_acceptance_on_another_branch_does_not_revive_a_retracted_citation(pair):
    ours, theirs = pair
    gate = ours.ok("retract", "gate")["citation_id"]
    theirs.ok("tag", "gate", "--tag", "hours")
    theirs.ok("accept-current", "gate", "--lines", "3")
    merge(ours, theirs)
    assert (ours.check(), ours.status(gate)) == ((0, []), "retracted")
