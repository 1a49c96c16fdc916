import pytest

from cite2site.notes.syntax import parse_note

CLAIM = "Boats must moor with six metres of slack in the spring."
BODY = (
    f"The harbour is tidal. {CLAIM}[^1] Ask at the office.[^2]\n\n[^1]: Tides: https://example.org/t\n[^2]: A remark.\n"
)


@pytest.fixture
def claim(project, note, tide):
    note(BODY)
    args = ("--judgement", "supports", "--confidence", "80%", "--judged-by", "checker")
    return project.ok("link", "tide", "--note", "n.md", "--footnote", "1", *args)["claim_id"]


def only(project, target="n.md"):
    answer = project.ok("impact", target)
    (claim,) = [each for each in answer["claims"] + answer["evidence"] if each["claim_id"]]
    return claim


def revise(project):
    path = project.path / "tides.txt"
    path.write_text(path.read_text().replace("six", "four"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("One. Two is so.[^1] Three.", "Two is so."),
        ("- One.[^0] Two, e.g. for Dr. Who, is so[^1][^2]. Three.", "Two, e.g. for Dr. Who, is so"),
        ("It is safe[^1] but not at night. Three.", "It is safe[^1] but not at night."),
        ("第一句。第二句。[^1]第三句。", "第二句。"),
        ("Line one\ngoes on [^1]", "Line one\ngoes on"),
    ],
)
def test_a_footnotes_claim_is_its_sentence(text, words):
    note = parse_note("n.md", text)
    assert text[slice(*note.claim_at(next(marker for marker in note.markers if marker.name == "1")))] == words


def test_impact_answers_in_both_directions(project, claim, tide, add):
    key = add("--artifact", "tides.txt")
    expected = {"claim_id": claim, "line": 5, "text": CLAIM, "state": "checked", "citation_id": tide, "source_key": key}
    expected |= {"judgement": "supports", "confidence": 0.8, "judged_by": "checker", "footnote": "1"}
    for target in ("n.md", "tide", key.lower(), "tides.txt"):
        assert only(project, target).items() >= expected.items()
    assert project.check() == (0, [])
    assert project.refused("impact", "nothing")["code"] == "citation_not_found"


def test_a_claims_words_stay_out_of_the_ledger_and_of_check(project, claim):
    revise(project)
    assert "slack" not in "".join(segment.read_text() for segment in project.segments()) + project.run("check").out


def test_failing_evidence_fails_the_claim_and_new_words_outdate_its_judgement(project, claim, found):
    revise(project)
    assert found() == [("claim_unsupported", 5), ("citation_changed", 3)]
    assert project.ok("review")["items"][0]["impact"][0]["text"] == CLAIM
    project.ok("accept-current", "tide", "--lines", "3")
    assert (found(), only(project)["out_of_date"]) == ([("claim_out_of_date", 5)], True)
    assert (
        project.ok("link", "tide", "--note", "n.md", "--footnote", "1", "--judgement", "contradicts")["claim_id"]
        == claim
    )
    assert found() == [("claim_contradicted", 5)]


@pytest.mark.parametrize(("old", "new"), [("six", "two"), ("example.org/t", "example.org/u"), ("[^1] ", " ")])
def test_editing_the_claim_or_its_footnote_outdates_it(project, claim, note, old, new):
    note(BODY.replace(old, new))
    assert (only(project)["state"], project.check()) == ("out_of_date", (0, ["claim_out_of_date"]))


def test_judging_an_edited_claim_again_replaces_it(project, claim, note):
    note(BODY.replace("six", "two"))
    assert project.ok("link", "tide", "--note", "n.md", "--footnote", "1")["claim_id"] == claim
    assert (only(project)["state"], only(project)["judgement"]) == ("checked", None)


def test_a_claim_is_followed_when_footnotes_are_renumbered_and_the_note_is_renamed(project, claim, note):
    (project.path / "n.md").unlink()
    note("A new opening.\n\n" + BODY.replace("[^1]", "[^7]"), "m.md")
    assert [only(project, "m.md")[name] for name in ("state", "line", "footnote")] == ["checked", 7, "7"]


def test_a_retraction_fails_until_the_claim_is_unlinked(project, claim):
    project.ok("retract", "tide")
    assert project.check() == (1, ["claim_unsupported"])
    assert project.ok("unlink", "--note", "n.md", "--footnote", "1")["claim_ids"] == [claim]
    assert project.check() == (0, [])
    assert project.refused("unlink", claim)["code"] == "claim_not_found"


def test_a_retry_records_nothing_and_keeps_the_judgement(project, claim):
    before = project.segments()
    assert project.ok("link", "tide", "--note", "n.md", "--footnote", "[^1]")["existing"]
    assert project.segments() == before


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (("--footnote", "9"), "footnote_not_found"),
        (("--quote", "No such words"), "quote_not_found"),
        (("--lines", "5", "--judgement", "yes"), "judgement_invalid"),
        (("--lines", "5", "--judgement", "partly", "--confidence", "80"), "judgement_invalid"),
        ((), "selection_invalid"),
    ],
)
def test_a_bad_link_is_refused(project, note, tide, args, code):
    note(BODY)
    assert project.refused("link", "tide", "--note", "n.md", *args)["code"] == code


def test_nothing_but_a_receipt_makes_a_claim_checked(project, add, note, tide):
    key = add("--artifact", "tides.txt")
    note(f"checked: true\n\nThe tide is high in the spring [src:{key}].\n\nSo is the water [cite:TIDE].\n")
    assert [each["state"] for each in project.ok("impact", "n.md")["evidence"]] == ["not_checked", "checked"]
    project.ok("link", tide, "--note", "n.md", "--quote", "The tide is high in the spring")
    assert [each["state"] for each in project.ok("impact", "n.md")["evidence"]] == ["checked", "checked"]


def test_a_batch_cites_each_quote_and_links_it_or_records_nothing(project, note, add, site):
    key = add("--artifact", project.write("t.txt", "The spring tide rises by six metres."))
    url = site.set("/office", "<p>The office opens at nine.</p>")
    note(BODY.replace("A remark.", f"Office: {url}"))
    rows = f"Page;Footnote;Source;Quote;Judgment\nn.md;1.0;{key};rises by six;Supports\nn.md;2;;opens at %s;\n"
    assert "Row 3" in project.refused("link", "--request", "-", stdin=(rows % "ten").encode())["message"]
    assert len(project.ok("link", "--request", "-", stdin=(rows % "nine").encode())["created"]) == 2
    (page,) = project.ok("coverage")["pages"]
    assert page == {
        "path": "n.md",
        "footnotes": 2,
        "with_source": 1,
        "with_receipt": 2,
        "with_judgement": 1,
        "unchecked": [],
    }


def test_a_fact_holds_while_its_evidence_does(project, note, tide, found):
    note("The range is six metres.[^kb-Range]\n")
    assert found() == [("fact_unknown", 5)]
    args = ("fact", "set", "range", "--value", "6", "--unit", "m", "--citation", "tide", "--as-of")
    assert project.refused(*args, "March")["code"] == "fact_invalid"
    project.ok(*args, "2021-03")
    assert (found(), project.ok("impact", "range")["claims"][0]["line"]) == ([], 5)
    revise(project)
    project.ok("accept-current", "tide", "--lines", "3")
    assert (found(), project.ok("fact", "list")["facts"][0]["state"]) == ([("fact_unsupported", 5)], "out_of_date")
    note("Nothing.")
    assert project.check() == (1, ["fact_unsupported"])
    project.ok("fact", "remove", "range")
    assert project.check() == (0, [])
