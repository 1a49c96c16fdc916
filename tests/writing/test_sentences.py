import re
import shlex

import pytest

CLAIM = "Boats must moor with six metres of slack"
NOTES = "\n\n[^1]: Tides: https://example.org/t\n"


def claims(project, name="n.md"):
    return [(each["line"], each["state"]) for each in project.ok("impact", name)["evidence"]]


def link(project, *args, ref="tide"):
    return project.ok("link", ref, "--note", "n.md", *args)


@pytest.mark.parametrize(
    "edited",
    [
        f"It is tidal. It is false that {CLAIM}[^1]. Ask.",
        f"It is tidal. {CLAIM}[^1] only in a gale. Ask.",
        f"It is tidal. {CLAIM} in a gale[^1]. Ask.",
        f"It is tidal, so no one thinks {CLAIM}[^1]. Ask.",
    ],
)
def test_words_put_into_a_footnotes_sentence_outdate_it_until_it_is_linked_again(project, note, tide, edited):
    note(f"It is tidal. {CLAIM}[^1]. Ask.{NOTES}")
    key = link(project, "--footnote", "1", "--judgement", "supports")["claim_id"]
    note(edited + NOTES)
    assert (claims(project), project.check()) == ([(5, "out_of_date")], (0, ["claim_out_of_date"]))
    assert link(project, "--footnote", "1")["claim_id"] == key
    assert (claims(project), project.ok("coverage")["pages"][0]["with_judgement"]) == ([(5, "checked")], 0)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"It is tidal. {CLAIM}.[^1] Ask.", f"Other words! {CLAIM}.[^1] And more."),
        (f"{CLAIM}. [^1] Ask.", CLAIM.replace(" six", "\nsix") + ".\n[^1] Ask."),
        ("It is safe[^1] by day[^2] but not at night.", "New.[^1] It is safe[^2] by day[^3] but not at night."),
        ("First of all. Moor here.[^1] Last of all.", "Something else entirely.\n\n- Moor here.[^1]\n- Go."),
        (f"| {CLAIM}[^1] | a |\n| b | c |", f"| x | y |\n| {CLAIM}[^1] | a |\n| b | d |"),
        ("> The spring tide\n> rises by six metres.[^1]", "> The spring\n> tide rises by\n> six metres.[^1]"),
    ],
)
def test_renumbering_rewrapping_and_moving_outdate_nothing(project, note, tide, before, after):
    note(before + NOTES)
    link(project, "--footnote", "1")
    note(after + (NOTES.replace("[^1]", "[^2]") + "\n[^1]: New.\n[^3]: More.\n" if "New." in after else NOTES))
    assert ([state for _, state in claims(project)], project.check()) == (["checked"], (0, []))


@pytest.mark.parametrize("labels", ["12", "11"])
@pytest.mark.parametrize("shift", [0, 1])
def test_an_edited_claim_stays_with_its_own_marker_of_a_shared_definition(project, note, tide, labels, shift):
    def write(fee, first, second):
        definitions = "".join(f"[^{n}]: [Fees](https://example.org/f)\n" for n in {first, second})
        note(f"Bring cash for the fee.[^{first}]\n\n{fee} euros a night.[^{second}]\n\n{definitions}")

    write("It is ten", *labels)
    link(project, "--footnote", "1")
    key = link(project, "--footnote", labels[1], "--occurrence", str(labels.count("1")))["claim_id"]
    now = [int(label) + shift for label in labels]
    write("Pay twelve", *now)
    assert claims(project) == [(5, "checked"), (7, "out_of_date")]
    assert project.ok(*hinted(project))["claim_id"] == key
    assert claims(project) == [(5, "checked"), (7, "checked")]


def test_two_markers_of_one_sentence_and_definition_are_two_claims(project, note, tide):
    note(f"{CLAIM}.[^1][^2]{NOTES}{NOTES.replace('1', '2')}")
    assert link(project, "--footnote", "1")["claim_id"] != link(project, "--footnote", "2")["claim_id"]
    assert project.ok("coverage")["pages"][0]["with_receipt"] == 2


def hinted(project):
    (finding,) = [each for each in project.run("--json", "check").json["findings"] if "claim" in each["code"]]
    assert finding["code"] == "claim_out_of_date"
    return shlex.split(re.search("`c2s (link .*?)`", finding["hint"])[1])


def accept(project, height):
    project.write(
        "tides.txt", f"Readings from the quay.\n\nThe spring tide rises by {height} metres at the quay.\n\nEnd."
    )
    project.ok("accept-current", "tide", "--lines", "3")


def test_new_words_outdate_a_pointer_in_a_clone_too_until_it_is_confirmed(project, note, tide):
    note(f"It is high [cite:tide]. So is the wall [cite:{tide.lower()}].\n", "my note.md")
    accept(project, "two")
    note(f"It is low [cite:tide]. So is the wall [cite:{tide.lower()}].\n", "my note.md")
    assert "wall" not in "".join(segment.read_text() for segment in project.segments())
    project.commit()
    clone = project.clone()
    assert claims(clone, "my note.md") == [(5, "checked"), (5, "out_of_date")]
    assert [code for n in "123" for code in clone.check("--shard", f"{n}/3")[1]] == ["claim_out_of_date"]
    clone.ok(*hinted(clone))
    assert claims(clone, "my note.md") == [(5, "checked"), (5, "checked")]
    accept(clone, "nine")
    assert claims(clone, "my note.md") == [(5, "out_of_date"), (5, "out_of_date")]


def test_a_pointer_stays_out_of_date_through_renames_rewrapping_and_more_acceptances(project, note, tide):
    note("The tide [cite:tide] is high in spring.\n")
    accept(project, "two")
    accept(project, "three")
    (project.path / "n.md").unlink()
    project.ok("set-handle", "--citation-id", tide, "--handle", "range", "--action", "rename")
    note("New words. The tide\n[cite:range] is high\nin spring.\n", "m.md")
    assert claims(project, "m.md") == [(6, "out_of_date")]


def test_words_accepted_back_restore_only_the_sentences_written_against_them(project, note, tide):
    note("It is high [cite:tide].\n")
    accept(project, "two")
    note("It is high [cite:tide].\n\nIt is low [cite:tide].\n")
    accept(project, "six")
    assert claims(project) == [(5, "checked"), (7, "out_of_date")]


def test_an_acceptance_through_the_index_outdates_pointers_too(project, note, tide, monkeypatch):
    monkeypatch.setattr("cite2site.ledger.index.SEGMENTS", 1)
    project.ok("link", "tide", "--note", project.write("o.md", "Another claim of some length."), "--lines", "1")
    note("It is high [cite:TIDE].\n")
    accept(project, "two")
    assert claims(project) == [(5, "out_of_date")]


@pytest.mark.parametrize(
    "text", ["[cite:tide]", "> The spring tide rises\n\n[cite:tide]", "Up [cite:tide; cite:tide]."]
)
def test_a_pointer_can_be_confirmed_wherever_it_stands(project, note, tide, text):
    note(text)
    accept(project, "two")
    project.ok(*hinted(project))
    assert project.check() == (0, [])


def test_evidence_from_another_work_warns_and_leaves_the_footnote_its_source(project, note, tide, add, found):
    named = add("--url", "https://example.org/t")
    other = add("--artifact", "tides.txt", title="Quay log")
    note(f"{CLAIM}.[^1]{NOTES}")
    (warning,) = link(project, "--footnote", "1")["warnings"]
    assert "does not name" in warning
    assert found() == [("claim_other_source", 5)]
    assert project.ok("impact", "n.md")["evidence"][0]["source_key"] == named
    project.ok("source", "withdraw", other)
    project.ok("source", "amend", named, "--artifact", "tides.txt")
    assert (link(project, "--footnote", "1")["warnings"], found()) == ([], [])


@pytest.mark.parametrize(
    ("definition", "warned"),
    [
        ("Log: http://www.example.org/log/?utm_source=x", False),
        ("https://example.org/t, and https://example.org/log", False),
        ("Ames, 1998, p. 4.", False),
        ("[Quay log](https://example.net/mirror)", False),
        ("Tides: https://example.org/t", True),
        ("Brook, *Rivers*, 2001.", True),
    ],
)
def test_a_footnote_names_a_work_by_its_url_title_or_author(project, note, tide, add, found, definition, warned):
    key = add("--artifact", "tides.txt", "--url", "https://example.org/log", "--author", "Ames, A.", title="Quay log")
    note(f"{CLAIM}.[^1]\n\n[^1]: {definition}\n")
    assert bool(link(project, "--footnote", "1")["warnings"]) == warned
    assert found() == [("claim_other_source", 5)] * warned
    assert project.ok("impact", "n.md")["evidence"][0]["source_key"] == (None if warned else key)


@pytest.mark.parametrize(
    ("edited", "state"),
    [
        (f"Something else is first. {CLAIM} in spring. The end differs.", "checked"),
        (f"It is a tidal harbour. Not all {CLAIM} in spring. Ask at the office.", "out_of_date"),
        (f"It is a tidal harbour. {CLAIM} in spring, at most. Ask at the office.", "out_of_date"),
    ],
)
def test_a_selected_claim_is_its_whole_sentence(project, note, tide, edited, state):
    note(f"It is a tidal harbour. {CLAIM} in spring. Ask at the office.")
    key = link(project, "--quote", f"{CLAIM} in spring")["claim_id"]
    note(edited)
    assert claims(project) == [(5, state)]
    assert (link(project, "--quote", f"{CLAIM} in spring")["claim_id"], claims(project)) == (key, [(5, "checked")])


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [("Most", "No", "out_of_date"), ("[^1]", "[^4]", "checked"), (" that ", "\nthat ", "checked")],
)
def test_the_far_end_of_a_selected_claims_sentence_counts_and_its_markers_do_not(project, note, tide, old, new, state):
    text = f"It is tidal. Most of the harbour pilots say[^1] that {CLAIM} in spring. Ask.\n\n[^1]: A remark.\n"
    note(text)
    link(project, "--quote", CLAIM)
    note(text.replace(old, new))
    assert [each for _, each in claims(project)] == [state]


def test_a_reference_after_the_full_stop_belongs_to_the_sentence_before_it(project, note, tide):
    note(f"It is tidal. {CLAIM}. (Office 1998)[^1] Ask.{NOTES}")
    link(project, "--footnote", "1")
    note(f"It is deep. {CLAIM}. (Office 1998)[^1] Go.{NOTES}")
    assert claims(project) == [(5, "checked")]
    note(f"It is tidal. {CLAIM.replace('six', 'two')}. (Office 1998)[^1] Ask.{NOTES}")
    assert claims(project) == [(5, "out_of_date")]


@pytest.mark.parametrize(("stop", "state"), [(".", "checked"), ("?", "out_of_date")])
def test_a_marker_may_move_before_its_full_stop(project, note, tide, stop, state):
    note(f"It is tidal. {CLAIM}.[^1] Ask.{NOTES}")
    link(project, "--footnote", "1")
    note(f"It is tidal. {CLAIM}[^1]{stop} Ask.{NOTES}")
    assert claims(project) == [(5, state)]
