"""The language server, message by message."""

import json

import pytest
from harness import Project
from hypothesis import given
from hypothesis import strategies as st
from lsp_editor import editing, span

from cite2site.editor.text import Lines
from cite2site.integrations.lsp.wire import MOST_BYTES

GATE = "The gate closes at six in the evening, all year."
LATER = GATE.replace("six", "seven")
RULES = f"Page one\f\u2028still the first line\n🎉 {GATE} Dogs stay on a lead.\n"
ACCEPT = {"title": "Accept"}


@pytest.fixture
def editor(project):
    project.write("rules.txt", RULES)
    with editing(project, marks=True) as running:
        running.open("rules.txt")
        yield running


def cite_gate(project):
    return project.cite("rules.txt", "--quote", GATE, "--handle", "gate")


@given(st.text("a🎉é\r\n\f\u2028"), st.booleans(), st.data())
def test_points_and_offsets_agree_with_how_lsp_counts(before, marked, data):
    held = "\ufeff" * marked + before + "X" + data.draw(st.text("b🎉\n"))
    lines, point = Lines(held), tuple(span(held, "X")["start"].values())
    assert lines.text[lines.offset(point)] == "X"
    assert lines.point(lines.text.index("X")) == point


def test_citing_waits_for_a_save_and_then_takes_the_selected_words(project, editor):
    editor.type("rules.txt", "New. " + RULES)
    assert editor.act("rules.txt", GATE, "Cite with C2S")["error"]["code"] == "buffer_unsaved"
    assert editor.told()[-1]["message"].startswith("Save rules.txt first")
    assert project.segments() == []
    editor.save("rules.txt", "New. " + RULES)
    assert editor.act("rules.txt", GATE, "Cite with C2S")["text"] == GATE
    assert "Cite with C2S" not in editor.actions("rules.txt", GATE)
    editor.wait(lambda message: message.get("method") == "c2s/marks" and message["params"]["marks"])
    assert editor.told("c2s/marks")[-1]["marks"][0]["range"] == span(RULES, GATE)


def test_overlapping_citations_are_chosen_between_and_any_editor_can_name_them(project, editor):
    cite_gate(project)
    inner = project.cite("rules.txt", "--quote", "six in the evening")
    titles = [title.partition(" “")[0] for title in editor.actions("rules.txt", "six", cursor=True)]
    assert titles == [f"{a}: {b}" for b in (inner, "gate") for a in ("Rename handle", "Add alias", "Open", "Retract")]
    assert "Rename" in editor.act("rules.txt", "closes", "Rename handle", cursor=True)["error"]["hint"]
    assert editor.at("prepareRename", "rules.txt", "closes")["placeholder"] == "gate"
    assert editor.at("prepareRename", "rules.txt", "Dogs") is None

    editor.answers = [None, lambda question: question["actions"][0]]
    for name in ("dismissed", "time"):
        assert editor.at("rename", "rules.txt", "six", newName=name) == {"changes": {}}
    editor.at("rename", "rules.txt", "closes", newName="+hours")
    assert [(r["preferred_handle"], r["aliases"]) for r in project.records().values()] == [
        ("gate", ["hours"]),
        ("time", []),
    ]
    editor.at("rename", "rules.txt", "closes", newName="time")
    assert editor.told()[-1]["message"].endswith("[handle_taken]")

    editor.act("rules.txt", "six", "Retract: time", cursor=True)
    assert project.status(inner) == "retracted"
    editor.act("rules.txt", "six", "Restore: time", cursor=True)
    assert project.status(inner) == "resolved"


def test_accept_records_only_the_words_that_were_shown(project, editor):
    gate = cite_gate(project)
    editor.save("rules.txt", RULES.replace(GATE, LATER))

    def changed_meanwhile(question):
        assert f"Was: “{GATE}”\nNow: “{LATER}”" in question["message"]
        project.write("rules.txt", RULES.replace("six", "eight"))
        return ACCEPT

    editor.answers = [None, changed_meanwhile, ACCEPT]
    codes = [editor.act("rules.txt", "seven", "Accept", cursor=True)["error"]["code"] for _ in range(2)]
    assert (codes, project.status(gate)) == (["declined", "token_stale"], "changed")
    editor.save("rules.txt", RULES.replace(GATE, LATER))
    assert editor.act("rules.txt", "seven", "Accept", cursor=True)["text"] == LATER
    assert project.status(gate) == "resolved"


def test_words_with_no_likeness_are_accepted_by_selecting_them(project, editor):
    cite_gate(project)
    editor.save("rules.txt", "Hours\nNone.\n\nShut by 19:00.\n")
    assert editor.diagnostics("rules.txt", "citation_changed")[0]["range"] == span("Hours\nNone.", "None.")
    assert editor.act("rules.txt", "None", "Accept", cursor=True)["error"]["code"] == "no_candidate"
    editor.answers = [ACCEPT]
    assert editor.act("rules.txt", "Shut by 19:00.", "Accept the selection")["text"] == "Shut by 19:00."


def test_diagnostics_follow_typing_other_programs_and_the_ledger(project, editor):
    cite_gate(project)
    project.write("fees.txt", "Members pay 12 euros a year, in January.\n")
    note = "🎉 Early [cite:gate]. Cheap [cite:fee].\n"
    editor.open("report.md", note)
    assert editor.diagnostics("report.md", "E05")[0]["range"] == span(note, "[cite:fee]")
    project.cite("fees.txt", "--lines", "1", "--handle", "fee")
    editor.diagnostics("report.md")
    project.write("fees.txt", "Members pay 15 euros a year, in January.\n")
    assert editor.diagnostics("report.md", "claim_unsupported")[0]["range"] == span(note, "[cite:fee]")

    typed = "A new line.\n" + RULES.replace(GATE, LATER)
    editor.type("rules.txt", typed)
    assert editor.diagnostics("rules.txt", "citation_changed")[0]["range"] == span(typed, LATER)
    editor.diagnostics("report.md", "claim_unsupported", "claim_unsupported")

    project.segments()[0].write_text("damaged\n")
    assert "cannot be checked" in editor.diagnostics("rules.txt", "ledger_damaged")[0]["message"]


def test_pointers_lead_to_their_evidence_and_back(project, editor):
    cite_gate(project)
    source = ("--type", "book", "--title", "Park bylaws", "--retrieval-status", "full")
    key = project.ok("source", "add", *source)["key"]
    project.repo.set_fact("closing", value="18:00", as_of="2026-01-01", citation="gate")
    note = f"🎉 Early [cite:gate, src:{key}]. At six[^kb-closing].\n\nNo one gets in at night.\n"
    project.write("report.md", note)
    project.repo.link("gate", "report.md", quote="No one gets in at night.", judgement="partly")
    editor.open("report.md", note := "Not saved.\n\n" + note)

    evidence = {"uri": editor.uri("rules.txt"), "range": span(RULES, GATE)}
    for words, shown in (("gate", GATE), ("kb-", "closing = 18:00"), ("night", "Judged: partly")):
        assert editor.at("definition", "report.md", words) == [evidence]
        contents = editor.at("hover", "report.md", words)["contents"]
        assert (contents["kind"], shown in contents["value"]) == ("plaintext", True)
    assert "Park bylaws" in editor.at("hover", "report.md", key)["contents"]["value"]
    assert "/.c2s/events/" in editor.at("definition", "report.md", key)[0]["uri"]
    assert editor.at("hover", "report.md", "Early") is None

    found = editor.at("references", "rules.txt", "closes", context={"includeDeclaration": False})
    claims = ("cite:gate", "[^kb-closing]", "No one gets in at night.")
    assert found == [{"uri": editor.uri("report.md"), "range": span(note, words)} for words in claims]
    editor.answers = [{"success": True}]
    editor.act("report.md", "gate", "Open", cursor=True)
    assert editor.told("window/showDocument")[0]["selection"] == evidence["range"]

    for typed, names in (("[cite:", ["gate"]), ("[src:byl", [key]), ("[^kb-c", ["closing"]), ("[cite:x", [])):
        editor.type("report.md", f"🎉 {typed}")
        assert [item["label"] for item in editor.at("completion", "report.md", typed, "end")["items"]] == names


def test_a_file_without_places_or_outside_the_roots_is_not_cited(project, editor):
    project.write("fees.csv", "item,price\nday,12\n")
    project.cite("fees.csv", "--cell", "B2")
    project.write("fees.csv", "item,price\nday,15\n")
    project.write("../outside.txt", GATE)
    before = project.segments()
    for name, words, code in (
        ("fees.csv", "15", "selector_unsupported"),
        ("../outside.txt", GATE, "path_outside_roots"),
    ):
        editor.open(name)
        assert editor.actions(name, words) == {}
        refusal = editor.command("c2s.cite", {"uri": editor.uri(name), "range": span(editor.texts[name], words)})
        assert refusal["error"]["code"] == code
    editor.type("fees.csv", editor.texts["fees.csv"])
    editor.diagnostics("fees.csv", "citation_changed")
    assert project.segments() == before


def test_a_selection_that_editors_would_count_differently_is_refused(project, editor):
    editor.save("rules.txt", "Loading\rDone\n" + RULES)
    assert editor.act("rules.txt", GATE, "Cite with C2S")["error"]["code"] == "selection_invalid"


@pytest.mark.parametrize(("encoding", "words"), [("utf-16", "門は六時に閉まる。"), ("cp1252", "Café closes at “six”.")])
def test_a_file_that_is_not_utf_8_is_cited_as_the_editor_shows_it(project, editor, encoding, words):
    project.write("old.txt", f"é\r\n{words}\r\n".encode(encoding))
    editor.open("old.txt", f"é\r\n{words}\r\n")
    assert editor.act("old.txt", words, "Cite with C2S")["text"] == words
    assert "resolved" in editor.at("hover", "old.txt", words)["contents"]["value"]


def test_a_repository_may_be_made_after_the_editor_starts(tmp_path):
    project = Project(tmp_path / "work")
    project.write("rules.txt", RULES)
    with editing(project) as editor:
        editor.open("rules.txt")
        target = {"uri": editor.uri("rules.txt"), "range": span(RULES, GATE)}
        assert editor.command("c2s.cite", target)["error"]["code"] == "repository_not_found"
        project.ok("init")
        assert editor.command("c2s.cite", target)["text"] == GATE


def test_a_bad_message_gets_an_error_and_the_server_goes_on(project, editor):
    huge = {"jsonrpc": "2.0", "method": "textDocument/hover", "params": {"x": "x" * MOST_BYTES}, "id": "big"}
    for message, request, code in (
        (b"{nonsense", None, -32700),
        (b'{"jsonrpc": "2.0", "id": 70, "method": "\xff"}', 70, -32700),
        (b"[" * 100_000, None, -32700),
        (b"[]", None, -32600),
        (b"", None, -32700),
        ({"id": 71, "method": "textDocument/hover", "params": {"position": 3}}, 71, -32602),
        ({"id": 72, "method": "no/such"}, 72, -32601),
        (json.dumps(huge).encode(), "big", -32600),
    ):
        editor.send(message)
        reply = editor.wait(lambda message: "error" in message)
        assert (reply["id"], reply["error"]["code"]) == (request, code)
    for arguments in ((), ("gate",), ({"range": 3},), ({},)):
        assert editor.command("c2s.cite", *arguments)["error"]["code"] == "usage"
    assert editor.act("rules.txt", GATE, "Cite with C2S")["text"] == GATE


def test_after_a_change_that_was_too_large_the_old_text_is_not_cited(project, editor):
    editor.type("rules.txt", "x" * MOST_BYTES + RULES)
    assert not editor.command("c2s.cite", {"uri": editor.uri("rules.txt"), "range": span(RULES, GATE)})["ok"]
    assert project.segments() == []


def test_a_changed_rest_of_the_sentence_can_be_accepted(project, editor):
    words = GATE.rstrip(".").partition(" ")[2]
    project.repo.cite_selection("rules.txt", quote=words)
    editor.save("rules.txt", RULES.replace(GATE, f"No {words}."))
    assert project.check() == (0, ["rest_changed"])
    editor.answers = [ACCEPT]
    assert editor.act("rules.txt", words, "Accept", cursor=True)["text"] == words
    assert project.check() == (0, [])
