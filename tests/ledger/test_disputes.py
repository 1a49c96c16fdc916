"""Judgements, facts and source fields on which two copies disagree. `c2s` in a hint is run as it stands."""

import re
import shlex
import shutil

import pytest
from harness import Project

NOTE = "# Gates\n\nThe gate shuts early.[^1]\n\nIt is old.\n\n[^1]: The keeper's notes.\n"
FACT = "fact set gates --as-of 2021 --citation gate --value"
LINK = "link gate --note n.md --footnote 1 --judgement"
PASSAGE = "link gate --note n.md --lines 5 --judgement"
OWN = "cite --artifact a.txt --quote closes --handle {0}; link {0} --note n.md --footnote 1 --judgement"
AMEND = "source amend {source}"
# What both copies did first, what each did then, and the finding.
DISPUTES = [
    ([], f"{FACT} 5", f"{FACT} '50 or so' --unit gates", "fact_conflict"),
    ([f"{FACT} 4"], f"{FACT} 5", "fact remove gates", "fact_conflict"),
    ([], f"{LINK} supports", f"{LINK} partly", "claim_conflict"),
    ([], f"{PASSAGE} supports", f"{PASSAGE} partly", "claim_conflict"),
    ([f"{LINK} partly"], f"{LINK} supports", f"{LINK} contradicts", "claim_conflict"),
    ([], f"{OWN.format('x')} supports", f"{OWN.format('y')} partly", "claim_conflict"),
    ([f"{LINK} partly"], f"{LINK} supports", "unlink --note n.md --footnote 1", "claim_conflict"),
    ([], f"{AMEND} --year 2020", f"{AMEND} --year 2021", "source_conflict"),
    ([f"{AMEND} --author Ash"], f"{AMEND} --author 'Oak, Al' --author Elm", f"{AMEND} --author ''", "source_conflict"),
    ([], f"{AMEND} --peer-reviewed", f"{AMEND} --not-peer-reviewed", "source_conflict"),
    ([], "source withdraw {source}", "source withdraw {source}; source restore {source}", "source_conflict"),
]
AGREEMENTS = [
    ([], f"{FACT} 5", f"{FACT} 4; {FACT} 5"),
    ([f"{FACT} 4"], "fact remove gates", "fact remove gates"),
    ([], f"{LINK} supports --confidence high", f"{LINK} supports --judged-by Ann"),
    ([f"{LINK} partly"], f"{LINK} supports --confidence high", f"{LINK} supports"),
    ([], f"{LINK} supports", f"{PASSAGE} partly"),
    ([], f"{AMEND} --year 2020", f"{AMEND} --publisher Quay"),
    ([], f"{AMEND} --year 2020", f"{AMEND} --year 2020 --pages 3"),
    ([f"{FACT} 4", f"{LINK} partly"], f"{FACT} 5; {LINK} supports; {FACT} 6", "tag gate --tag hours"),
]


@pytest.fixture
def run(project):
    project.write("a.txt", "The gate closes at six.\n")
    project.write("n.md", NOTE)
    project.cite("a.txt", "--lines", 1, "--handle", "gate")
    needed = ("--type", "report", "--title", "Gates", "--retrieval-status", "full", "--artifact", "a.txt")
    source = project.ok("source", "add", *needed)["key"]

    def run(side, *lines):
        for line in "; ".join(lines).split("; ") if lines else ():
            side.ok(*shlex.split(line.format(source=source)))

    return run


def copy_of(project, name):
    return Project(shutil.copytree(project.path, project.path.parent / name))


def diverge(project, run, first, ours, theirs, later):
    """`later` is the side whose events come last in replay."""
    run(project, *first)
    sides = project, copy_of(project, "other")
    run(sides[later], *(f"tag gate --tag t{number}" for number in range(3)))
    run(sides[0], ours)
    run(sides[1], theirs)
    shutil.copytree(sides[1].path / ".c2s/events", project.path / ".c2s/events", dirs_exist_ok=True)


def conflicts(project):
    return [each for each in project.run("--json", "check").json["findings"] if each["code"].endswith("_conflict")]


@pytest.mark.parametrize("later", [0, 1])
@pytest.mark.parametrize(("first", "ours", "theirs", "code"), DISPUTES)
def test_a_disagreement_fails_until_any_command_of_its_hint_settles_it(project, run, first, ours, theirs, code, later):
    diverge(project, run, first, ours, theirs, later)
    run(project, "tag gate --tag merged", f"{AMEND} --summary Short")
    (finding,) = conflicts(project)
    assert (finding["code"], finding["severity"]) == (code, "error")
    commands = re.findall(r"`c2s ([^`]+)`", finding["hint"])
    assert len(commands) >= 2
    for number, command in enumerate(commands):
        settled = copy_of(project, f"settled{number}")
        settled.ok(*shlex.split(command))
        assert len(settled.segments()) == len(project.segments()) + 1
        assert conflicts(settled) == []


@pytest.mark.parametrize("later", [0, 1])
@pytest.mark.parametrize(("first", "ours", "theirs"), AGREEMENTS)
def test_copies_that_agree_or_change_different_things_have_no_conflict(project, run, first, ours, theirs, later):
    diverge(project, run, first, ours, theirs, later)
    assert conflicts(project) == []


def test_judging_a_claim_that_has_two_ids_leaves_one(project, run):
    diverge(project, run, [], f"{LINK} supports", f"{LINK} contradicts", 1)
    run(project, f"{LINK} supports")
    assert [claim["judgement"] for claim in project.ok("impact", "gate")["claims"]] == ["supports"]


def test_a_disputed_claim_or_fact_is_not_checked(project, run):
    def states():
        return {each["state"] for each in project.ok("impact", "n.md")["claims"] + project.ok("fact", "list")["facts"]}

    diverge(project, run, [], f"{FACT} 4; {LINK} supports", f"{FACT} 5; {LINK} partly", 0)
    assert states() == {"not_checked"}
    run(project, f"{FACT} 4", f"{LINK} supports")
    assert states() == {"checked"}


def test_a_fact_outlives_a_removal_that_had_not_seen_it(project, run):
    diverge(project, run, [f"{FACT} 4"], f"{FACT} 5", "fact remove gates", 1)
    assert [fact["value"] for fact in project.ok("fact", "list")["facts"]] == ["5"]


def test_a_sequence_is_no_conflict_where_an_event_in_between_is_lost(project, run):
    run(project, f"{FACT} 4", "tag gate --tag hours", f"{FACT} 5")
    project.segments()[-2].unlink()
    assert project.check() == (1, ["parent_missing"])


def test_only_one_shard_reports_a_conflict(project, run):
    diverge(project, run, [], f"{FACT} 4; {LINK} supports", f"{FACT} 5; {LINK} partly", 0)
    codes = [code for part in (1, 2, 3) for code in project.check("--shard", f"{part}/3")[1]]
    assert sorted(code for code in codes if code.endswith("_conflict")) == ["claim_conflict", "fact_conflict"]
