import json

import pytest

from cite2site import C2SError

GOOD = {"artifact": "notes.md", "quote": "closes at six, and opens", "handle": "gate"}
OTHER = {"artifact": "notes.md", "lines": "5-6", "tags": ["dogs", "été"]}
WRONG = {"artifact": "notes.md", "quote": "closes at ten"}
CSV = 'artifact,quote,lines,handle,tags\nnotes.md,"closes at six, and opens",,gate,\nnotes.md,,5-6,,"dogs, été"\n'
SHEET = "Artifact;Quote;Lines;Handle;Tags\r\nnotes.md;closes at six, and opens;;gate;\r\nnotes.md;;5-6;;dogs, été\r\n"
FORMS = {
    "json": json.dumps([GOOD, OTHER], indent=2).encode(),
    "json items": json.dumps({"mode": "partial", "items": [GOOD, OTHER]}).encode(),
    "json from powershell": json.dumps([GOOD, OTHER], ensure_ascii=False).encode("utf-16"),
    "json lines": f"{json.dumps(GOOD)}\r\n\r\n{json.dumps(OTHER)}".encode(),
    "csv": CSV.encode(),
    "csv utf-8 from excel": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "csv with semicolons": SHEET.encode("cp1252"),
    "csv with a sep line": f"sep=;\r\n{SHEET}".encode(),
    "csv with a title and empty rows": f"Quotes;;;;\r\n;;;;\r\n{SHEET};;;;\r\n".encode(),
    "csv with a bracketed title": f"[Draft] quotes;;;;\r\n{SHEET}".encode(),
    "unicode text from excel": SHEET.replace(";", "\t").encode("utf-16"),
}


def rows(*items):
    return json.dumps(items).encode()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_request_gives_the_same_citations(notes, form):
    notes.write("request", FORMS[form])
    answer = notes.ok("cite-batch", "--request", "request")
    assert (answer["rejected"], len(notes.segments())) == ([], 1)
    found = notes.ok("citations", "--batch", answer["batch_id"])["citations"]
    assert [(r["current"]["start"], r["current"]["end"], r["preferred_handle"], r["tags"]) for r in found] == [
        (23, 47, "gate", []),
        (64, 107, None, ["dogs", "été"]),
    ]


def test_nested_items_with_offsets_come_back_under_their_own_ids(notes):
    item = {"client_item_id": "title", "artifact": {"uri": "notes.md"}, "locator": {"start": 2, "end": 12}}
    request = json.dumps({"mode": "all_or_nothing", "items": [item]}).encode()
    (created,) = notes.ok("cite-batch", "--request", "-", stdin=request)["created"]
    assert created["client_item_id"] == "title"
    assert notes.ok("show", created["citation_id"])["text"] == "Park rules"


def test_by_default_one_bad_row_records_nothing_and_every_bad_row_is_reported(notes):
    error = notes.refused("cite-batch", stdin=rows(GOOD, WRONG, OTHER, {"artifact": "gone.md", "lines": 1}))
    assert error["code"] == "batch_rejected"
    assert [(row["row"], row["code"]) for row in error["details"]["rejected"]] == [
        (2, "quote_not_found"),
        (4, "artifact_missing"),
    ]
    assert not list((notes.path / ".c2s").glob("quotes/[!.]*"))


def test_partial_mode_records_the_good_rows(notes):
    answer = notes.ok("cite-batch", "--mode", "partial", stdin=rows(GOOD, WRONG, 7, OTHER))
    assert [row["client_item_id"] for row in answer["created"]] == ["1", "4"]
    assert [(row["client_item_id"], row["code"]) for row in answer["rejected"]] == [
        ("2", "quote_not_found"),
        ("3", "row_invalid"),
    ]
    assert set(notes.records()) == {row["citation_id"] for row in answer["created"]}


def test_a_row_whose_handle_is_taken_leaves_no_citation_behind(notes):
    answer = notes.ok("cite-batch", "--mode", "partial", stdin=rows(GOOD, OTHER | {"handle": "Gate"}))
    assert [row["code"] for row in answer["rejected"]] == ["handle_taken"]
    assert len(notes.records()) == 1


def test_a_repeated_row_or_batch_cites_once(notes):
    first = notes.ok("cite-batch", stdin=rows(GOOD, GOOD))
    again = notes.ok("cite-batch", stdin=rows(GOOD, GOOD))
    assert [row["existing"] for row in first["created"] + again["created"]] == [False, True, True, True]
    assert (again["batch_id"], len(notes.records()), len(notes.segments())) == (None, 1, 1)


def test_a_dry_run_invents_no_ids(notes):
    answer = notes.ok("cite-batch", "--dry-run", stdin=rows(GOOD, OTHER))
    assert [row["citation_id"] for row in answer["created"]] == [None, None]
    assert notes.segments() == []


@pytest.mark.parametrize(
    ("request_text", "row", "cause"),
    [
        (f'{json.dumps(GOOD)}\n\n{{"artifact": \n', 3, "JSON"),
        (f'{{"artifact": \n{{"artifact": \n{json.dumps(GOOD)}\n', 1, "JSON"),
        (json.dumps([GOOD, GOOD | {"qoute": "x"}]), 2, "qoute"),
        (json.dumps([{"quote": "x"}]), 1, "artifact"),
        (json.dumps([GOOD | {"note": "\ud800"}]), 1, "surrogate"),
        ("artifact,quote\nnotes.md,Dogs\nnotes.md,at six, and opens\n", 3, "not quoted"),
        ("Title\nartifact,start,end\nnotes.md,two,9\n", 3, "start"),
        ("artifact,lines\nnotes.md,06-May\n", 2, "date"),
        ("artifact,lines\nnotes.md,5/6/2026\n", 2, "date"),
        ("artifact;start;end\nnotes.md;1.000;2.000\n", 2, "1.000"),
    ],
)
def test_a_broken_row_is_refused_by_its_number(notes, request_text, row, cause):
    rejected = notes.refused("cite-batch", stdin=request_text.encode())["details"]["rejected"][0]
    assert (rejected["row"], rejected["code"]) == (row, "row_invalid")
    assert rejected["message"].startswith(f"Row {row}: ")
    assert cause in rejected["message"]


@pytest.mark.parametrize(
    ("request_text", "cause"),
    [
        ("", "empty"),
        ('{"items": [\n' + json.dumps(GOOD) + "\n", "JSON"),
        ("[\n" + json.dumps(GOOD) + "\n", "JSON"),
        ('{"items": 3}', "items"),
        ('{"items": [], "mode": "some"}', "some"),
        ('{"items": [], "mdoe": "partial"}', "mdoe"),
        ("notes.md,Dogs\n", "header"),
        ("artifact,qoute\nnotes.md,Dogs\n", "qoute"),
        ('artifact,quote\nnotes.md,"Dogs\nnotes.md,dawn\n', "Row 2"),
    ],
)
def test_a_request_that_cannot_be_trusted_is_refused_whole(notes, request_text, cause):
    error = notes.refused("cite-batch", stdin=request_text.encode())
    assert (error["code"], cause in error["message"]) == ("batch_invalid", True), error


def test_people_are_shown_each_rejected_row(notes):
    result = notes.run("cite-batch", "--mode", "partial", stdin=rows(GOOD, WRONG))
    assert "Cited 1 passage" in result.out
    assert "1 rejected" in result.out
    assert "Row 2: " in result.err


def test_the_library_names_the_type_that_a_row_must_have(project):
    with pytest.raises(C2SError, match="must be a CiteRequest"):
        project.repo.cite_batch([{"artifact": "a.md", "lines": "1"}])
