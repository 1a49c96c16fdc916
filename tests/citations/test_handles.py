import pytest


def names(project, ref, handle, action, *more):
    answer = project.ok("set-handle", "--citation-id", ref, "--handle", handle, "--action", action, *more)
    record = project.records()[answer["citation_id"]]
    assert (answer["preferred_handle"], answer["aliases"]) == (record["preferred_handle"], record["aliases"])
    return record["preferred_handle"], record["aliases"]


@pytest.mark.parametrize("action", ["rename", "bind"])
def test_a_replaced_handle_stays_as_an_alias(notes, gate, action):
    assert names(notes, gate, "closing", action) == ("closing", ["gate"])
    assert notes.ok("show", "gate")["citation"]["citation_id"] == gate
    assert names(notes, "closing", "gate", action) == ("gate", ["closing"])


def test_an_alias_does_not_replace_the_preferred_handle(notes, gate):
    assert names(notes, gate, "closing", "alias") == ("gate", ["closing"])
    assert notes.ok("cite-selection", "--artifact", "notes.md", "--lines", 3, "--handle", "dusk")["existing"]
    assert names(notes, gate, "GATE", "alias") == ("gate", ["closing", "dusk"])


def test_handles_and_ids_ignore_case(notes, gate):
    for ref in ("GATE", gate.lower()):
        assert notes.ok("show", ref)["citation"]["citation_id"] == gate
    assert names(notes, gate, "Gate", "rename") == ("Gate", [])


def test_a_retired_name_goes_to_another_citation_only_when_asked(notes, gate):
    other = notes.cite("notes.md", "--lines", "5-6")
    assert names(notes, gate, "gate", "retire") == (None, [])
    assert notes.refused("show", "gate")["code"] == "handle_retired"
    assert notes.refused("set-handle", other, "--handle", "GATE")["code"] == "handle_retired"
    assert names(notes, other, "gate", "bind", "--reuse") == ("gate", [])


def test_a_citation_may_take_back_the_name_that_it_retired(notes, gate):
    names(notes, gate, "gate", "retire")
    assert names(notes, gate, "gate", "bind") == ("gate", [])


def test_a_name_that_passed_on_and_was_retired_again_is_not_silently_taken_back(notes, gate):
    other = notes.cite("notes.md", "--lines", "5-6")
    for holder in (other, gate):
        names(notes, "gate", "gate", "retire")
        names(notes, holder, "gate", "bind", "--reuse")
    names(notes, gate, "gate", "retire")
    error = notes.refused("set-handle", other, "--handle", "gate")
    assert (error["code"], error["details"]["citation_id"]) == ("handle_retired", gate)


def test_the_names_and_id_of_another_citation_are_taken_even_when_it_is_retracted(notes, gate):
    other = notes.cite("notes.md", "--lines", "5-6")
    names(notes, gate, "closing", "rename")
    notes.ok("retract", gate)
    for handle in ("gate", "Closing", gate.lower()):
        assert notes.refused("set-handle", other, "--handle", handle)["code"] == "handle_taken"


def test_a_handle_must_be_safe_as_a_file_name_and_in_a_url(notes, gate):
    for handle in ("", "a b", "a/b", "..", "-a", "a.", "a#b", "é", "CON", "nul.txt", "index.md", "x" * 65):
        assert notes.refused("set-handle", gate, f"--handle={handle}")["code"] == "handle_invalid"


def test_a_rename_can_insist_on_the_previous_handle(notes, gate):
    error = notes.refused("set-handle", gate, "--handle", "new", "--action", "rename", "--previous-handle", "door")
    assert error["code"] == "handle_not_bound"
    assert names(notes, gate, "new", "rename", "--previous-handle", "gate") == ("new", ["gate"])


@pytest.mark.parametrize(
    ("line", "handle"), [("# Café rules", "cafe-rules"), ("Open 9–17—Straße", "open-9-17-strasse")]
)
def test_a_handle_can_be_made_from_the_first_line(project, line, handle):
    project.write("a.md", f"{line}\nSecond line.\n")
    cited = project.cite("a.md", "--lines", "1-2", "--handle-from-first-line")
    assert project.records()[cited]["preferred_handle"] == handle


def test_a_first_line_that_gives_no_handle_is_refused_as_such(project):
    project.write("a.md", "門は六時に閉まります。\n")
    error = project.refused("cite-selection", "--artifact", "a.md", "--lines", 1, "--handle-from-first-line")
    assert (error["code"], "first line" in error["message"]) == ("handle_invalid", True)
