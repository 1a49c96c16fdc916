import codecs
import hashlib
import re

import pytest

CITE = ("cite-selection", "--artifact", "notes.md")
DOGS = "Dogs stay on a lead\nbetween March and July."


def files(project):
    return {path: path.read_bytes() for path in project.path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "selection",
    [("--quote", "Dogs stay on a lead between March and July."), ("--lines", "5-6"), ("--start", 63, "--end", 108)],
)
def test_a_quote_lines_and_offsets_select_the_sources_own_words(notes, selection):
    answer = notes.ok(*CITE, *selection)
    assert re.fullmatch("[2-9A-NP-Z]{10}", answer["citation_id"])
    assert (answer["text"], answer["existing"]) == (DOGS, False)
    assert [answer["current"][key] for key in ("artifact", "start", "end", "line")] == ["notes.md", 64, 107, 5]
    assert answer["content_hash"] == "sha256:" + hashlib.sha256(DOGS.encode()).hexdigest()


def test_citing_writes_nothing_outside_the_citation_repository(notes):
    before = files(notes)
    notes.ok(*CITE, "--lines", "3")
    changed = [path for path, data in files(notes).items() if before.get(path) != data]
    assert {path.relative_to(notes.path).parts[0] for path in changed} == {".c2s"}


def test_a_retry_returns_the_citation_and_records_nothing(notes):
    args = (*CITE, "--lines", "3", "--handle", "gate", "--tag", "hours", "--label", "Hours", "--note", "In winter.")
    first, segments = notes.ok(*args), notes.segments()
    assert notes.ok(*args) == first | {"existing": True}
    assert notes.segments() == segments


def test_a_passage_that_shifted_is_still_the_same_citation(notes, gate, edit):
    edit("# Park rules", "# Park rules\n\nA new first paragraph.")
    assert notes.cite("notes.md", "--lines", "5") == gate


def test_citing_a_retracted_passage_does_not_revive_it(notes, gate):
    notes.ok("retract", gate)
    error = notes.refused(*CITE, "--lines", "3")
    assert (error["code"], error["details"]["citation_id"]) == ("citation_retracted", gate)
    assert f"c2s restore {gate}" in error["hint"]
    assert notes.status(gate) == "retracted"


@pytest.mark.parametrize("command", [("preflight-selection",), ("cite-selection", "--dry-run")])
def test_a_preflight_shows_the_words_and_writes_nothing(notes, command):
    before = files(notes)
    answer = notes.ok(*command, "--artifact", "notes.md", "--lines", "5-6", "--handle", "dogs")
    assert (answer["citation_id"], answer["text"], answer["dry_run"]) == (None, DOGS, True)
    assert files(notes) == before


def test_the_hash_from_a_preflight_guards_against_an_edit_in_between(notes, edit):
    seen = notes.ok("preflight-selection", "--artifact", "notes.md", "--lines", "3")["content_hash"]
    edit("six", "ten")
    assert notes.refused(*CITE, "--lines", "3", "--expected-content-hash", seen)["code"] == "content_hash_mismatch"
    edit("ten", "six")
    assert notes.ok(*CITE, "--lines", "3", "--expected-content-hash", seen)["content_hash"] == seen


def test_a_misquotation_is_refused_with_the_nearest_real_passage(notes):
    error = notes.refused(*CITE, "--quote", "The gate shuts at six, and opens again at dawn.")
    assert error["code"] == "quote_not_found"
    assert error["details"]["nearest"]["text"] == "The gate closes at six, and opens again at dawn."
    assert "closes at six" in error["hint"]


def test_a_quote_that_stands_twice_is_refused_until_one_is_chosen(project):
    project.write("notes.md", "North gate: keep left.\n\nSouth gate: keep left.\n")
    error = project.refused(*CITE, "--quote", "keep left")
    assert error["code"] == "quote_ambiguous"
    assert [each["start"] for each in error["details"]["occurrences"]] == [12, 36]
    second = project.ok(*CITE, "--quote", "keep left", "--occurrence", 2)
    assert second["current"]["start"] == 36
    assert project.cite("notes.md", "--quote", "keep left", "--lines", 3) == second["citation_id"]


def test_a_path_is_taken_from_the_current_folder_and_recorded_from_the_project(project):
    project.write("docs/a b.md", "Words in a folder.\n")
    answer = project.ok("cite-selection", "--artifact", "a b.md", "--lines", 1, cwd="docs")
    assert answer["current"]["artifact"] == "docs/a b.md"
    assert project.cite(project.path / "docs" / "a b.md", "--lines", 1) == answer["citation_id"]


def test_the_repository_can_be_named_from_elsewhere(notes, gate):
    for repo in (notes.path, notes.path / ".c2s"):
        assert notes.ok("--repo", repo, "status", cwd="..")["summary"] == {"resolved": 1}


TEXT = "First line.\nThe café’s tea costs €2.\nLast line.\n"
SAVED = {
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "utf-8-bom": codecs.BOM_UTF8 + TEXT.encode(),
    "utf-16-le": codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "windows-1252": TEXT.encode("cp1252"),
}


@pytest.mark.parametrize("saved", SAVED)
def test_how_a_file_is_saved_changes_neither_words_nor_offsets(project, saved):
    project.write("notes.md", SAVED[saved])
    answer = project.ok(*CITE, "--quote", "The café's tea costs €2.")
    assert (answer["text"], answer["current"]["start"]) == ("The café’s tea costs €2.", 12)
    for other in SAVED.values():
        project.write("notes.md", other)
        assert project.status(answer["citation_id"]) == "resolved"


def test_a_named_encoding_is_remembered(project):
    project.write("notes.md", "門は六時に閉まります。\n".encode("cp932"))
    answer = project.ok(*CITE, "--lines", 1, "--encoding", "cp932")
    assert answer["text"] == "門は六時に閉まります。"
    assert project.check() == (0, [])


def test_the_two_commonest_commands_have_short_names(notes):
    cited = notes.ok("cite", "--artifact", "notes.md", "--lines", "3")["citation_id"]
    assert notes.ok("accept", cited, "--lines", "1")["current"]["line"] == 1
