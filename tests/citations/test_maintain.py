import pytest

SEVEN = "The gate closes at seven, and opens again at dawn."


def test_a_line_inserted_above_a_passage_only_shifts_it(notes, gate, edit):
    edit("# Park rules\n", "# Park rules\nRevised in spring.\n")
    record = notes.records()[gate]
    assert (record["status"], record["current"]["line"], "shifted" in record["flags"]) == ("resolved", 4, True)
    assert notes.check() == (0, [])


def test_a_number_that_grew_a_digit_fails_the_check(notes, edit):
    dose = notes.cite("notes.md", "--quote", "The dose is 50")
    edit("50", "500")
    assert notes.status(dose) == "changed"
    assert notes.check()[0] == 1


def test_accept_current_shows_the_new_words_and_waits_for_their_token(notes, gate, edit):
    edit("six", "seven")
    edit("# Park rules", "Bicycles are welcome on all paved paths of the park.\n\n# Park rules")
    error = notes.refused("accept-current", "--citation-id", gate)
    assert (error["code"], error["details"]["text"]) == ("confirmation_required", SEVEN)
    assert notes.ok("accept-current", gate, "--token", error["details"]["candidates"][0]["token"])["text"] == SEVEN
    assert notes.status(gate) == "resolved"
    assert [each["action"] for each in notes.ok("show", gate)["receipts"]] == ["cite", "accept"]


def test_accept_current_in_a_pipe_shows_a_word_diff_and_takes_no_piped_yes(notes, gate, edit):
    edit("six", "seven")
    result = notes.run("accept-current", "gate", stdin=b"y\n")
    assert (result.code, notes.status(gate)) == (2, "changed")
    assert "[-six-]{+seven+}" in result.out


@pytest.mark.parametrize(("reply", "status"), [(b"y\n", "resolved"), (b"n\n", "changed"), (b"", "changed")])
def test_a_person_confirms_or_declines_the_new_words(notes, gate, edit, monkeypatch, reply, status):
    monkeypatch.setattr("cite2site.cli.call.Call.interactive", True)
    edit("six", "seven")
    notes.run("accept-current", "gate", stdin=reply)
    assert notes.status(gate) == status


def test_accept_current_takes_a_selection_or_an_expected_hash(notes, gate, edit):
    edit("six", "seven")
    seen = notes.ok("preflight-selection", "--artifact", "notes.md", "--lines", 3)["content_hash"]
    assert notes.refused("accept-current", gate, "--expected-content-hash", "0" * 64)["code"] == "content_hash_mismatch"
    assert notes.ok("accept-current", gate, "--expected-content-hash", seen)["text"] == SEVEN
    assert notes.ok("accept-current", gate, "--quote", "opens again at dawn")["text"] == "opens again at dawn"
    assert notes.ok("accept-current", gate, "--quote", "opens again at dawn")["recorded"] is False


def test_a_token_is_stale_once_the_file_changes_again(notes, gate, edit):
    edit("six", "seven")
    token = notes.ok("show", gate)["candidates"][0]["token"]
    edit("seven", "eight")
    assert notes.refused("accept-current", gate, "--token", token)["code"] == "token_stale"


def test_what_lies_at_the_old_offsets_is_never_offered(notes, gate, edit):
    edit("The gate closes at six, and opens again at dawn.", "Bicycles must keep to paved paths in wet weather.")
    assert notes.refused("accept-current", gate)["code"] == "no_candidate"


@pytest.mark.parametrize("how", [("gate",), ("--moved",), ("--citation-id", "gate", "--artifact", "rules.md")])
def test_a_renamed_file_fails_until_it_is_relocated(notes, gate, how):
    (notes.path / "notes.md").rename(notes.path / "rules.md")
    assert (notes.status(gate), notes.check()[0]) == ("moved", 1)
    notes.ok("relocate", *how)
    assert (notes.records()[gate]["artifact"], notes.check()) == ("rules.md", (0, []))


def test_relocating_never_changes_the_words(notes, gate):
    notes.write("other.md", f"{SEVEN}\nThe gate closes at six, and opens again at dawn.\n")
    relocate = ("relocate", gate, "--artifact", "other.md")
    assert notes.refused(*relocate, "--lines", 1)["code"] == "words_differ"
    assert notes.ok(*relocate, "--start", 51, "--end", 99)["current"]["line"] == 2


def test_a_retracted_citation_passes_the_check_until_it_is_restored(notes, gate, edit):
    edit("six", "seven")
    assert [notes.ok("retract", gate, "--reason", "Old hours.")["recorded"] for _ in range(2)] == [True, False]
    assert (notes.status(gate), notes.check()) == ("retracted", (0, []))
    for command in ("accept-current", "relocate"):
        assert notes.refused(command, gate, "--lines", 3)["code"] == "citation_retracted"
    assert [notes.ok("restore", gate)["recorded"] for _ in range(2)] == [True, False]
    assert (notes.status(gate), notes.check()[0]) == ("changed", 1)


def test_notes_add_up_and_a_label_is_replaced(notes, gate):
    notes.ok("note", gate, "--note", "One.", "--label", "First")
    notes.ok("note", gate, "--note", "Two.", "--label", "Second")
    record = notes.ok("show", gate)["citation"]
    assert ([note["text"] for note in record["notes"]], record["label"]) == (["One.", "Two."], "Second")
    notes.ok("note", gate, "--label", "")
    assert "label" not in notes.ok("show", gate)["citation"]


def test_tags_are_added_and_removed(notes, gate):
    assert notes.ok("tag", gate, "--tag", "hours", "--tag", " first  draft ")["tags"] == ["first draft", "hours"]
    assert notes.ok("tag", gate, "--remove", "first draft")["tags"] == ["hours"]
    assert notes.ok("tag", gate, "--tag", "hours", "--remove", "absent")["recorded"] is False


def test_each_change_is_a_new_segment_and_records_its_actor(notes, gate):
    lines = [
        "set-handle --handle door",
        "note --note x",
        "tag --tag x",
        "retract",
        "restore",
        "accept-current --lines 1",
    ]
    for line in lines:
        before = {path: path.read_bytes() for path in notes.segments()}
        notes.ok(*line.split(), gate, "--actor-kind", "agent", "--actor-id", "indexer")
        assert len(notes.segments()) == len(before) + 1
        assert all(path.read_bytes() == data for path, data in before.items())
        assert notes.ok("log")["events"][-1]["actor"] == {"kind": "agent", "id": "indexer"}
