"""`verify --record` and `--review`, and what `check` and the editor say afterwards."""

import docx
import pytest

from cite2site import C2SError

SAID = "the wall is not safe for heavy traffic"


def markdown(desk, words, more=""):
    desk.paper(f'Some opening words.\n\nThey found that "{words}" [@lund2001]. {more}')
    return "p.md"


def latex(desk, words, more=""):
    desk.write(
        "p.tex",
        f"Some opening words.\n\nThey found that ``{words}''~\\cite{{lund2001}}. {more}\n\n\\bibliography{{refs}}\n",
    )
    return "p.tex"


def word(desk, words, more=""):
    document = docx.Document()
    for text in ("Some opening words.", f"They found that “{words}” (Lund 2001). {more}"):
        document.add_paragraph(text)
    document.save(desk.path / "p.docx")
    return "p.docx"


@pytest.fixture
def ledger(desk):
    desk.ok("init")
    return desk


@pytest.mark.parametrize("write", [markdown, latex, word])
def test_recording_is_one_operation_that_can_be_repeated_and_check_then_guards_both_ends(ledger, write):
    record = (write(ledger, SAID), "--bibliography", "refs.bib", "--record")
    assert ledger.verify(*record)["recorded"] | {"batch_id": 0} == {
        "batch_id": 0,
        "sources": 1,
        "citations": 1,
        "claims": 1,
    }
    assert ledger.verify(*record)["recorded"] == {"batch_id": None, "sources": 0, "citations": 0, "claims": 0}
    assert (len(ledger.segments()), ledger.check()) == (1, (0, []))

    write(ledger, SAID, "Another sentence follows it.")
    assert ledger.check() == (0, [])
    write(ledger, SAID.replace("not ", "quite "))
    assert ledger.check() == (1, ["quotation_altered", "claim_out_of_date"])
    write(ledger, SAID)
    ledger.write("wall.txt", "The engineers found that the wall is safe for heavy traffic.\n")
    assert ledger.check() == (1, ["claim_unsupported", "citation_changed"])


@pytest.mark.parametrize("mend", [("relocate", "--moved"), ("accept", "ID", SAID, "--artifact", "works/report.txt")])
def test_a_work_stays_guarded_when_its_file_moves(ledger, mend):
    (item,) = ledger.verify(markdown(ledger, SAID), "--record")["items"]
    ledger.write("works/report.txt", (ledger.path / "wall.txt").read_text())
    (ledger.path / "wall.txt").unlink()
    ledger.ok(*(item["citation_id"] if word == "ID" else word for word in mend))
    assert (ledger.check(), ledger.verdicts()) == ((0, []), ["verbatim"])
    assert ledger.ok("read", "lund2001")["artifact"] == "works/report.txt"
    markdown(ledger, SAID.replace("not ", ""))
    assert ledger.check() == (1, ["quotation_altered", "claim_out_of_date"])


def test_a_citation_that_goes_to_another_file_neither_ends_the_guard_nor_replaces_the_work(ledger):
    (item,) = ledger.verify(markdown(ledger, SAID), "--record")["items"]
    ledger.write("letter.txt", f"The engineers found that {SAID}. The mayor thinks that the wall is quite sound.\n")
    ledger.ok("relocate", item["citation_id"], "--artifact", "letter.txt")
    markdown(ledger, SAID, 'They add that "the mayor thinks that the wall is quite sound" [@lund2001].')
    assert ledger.check() == (1, ["quotation_not_found"])


def test_recording_again_replaces_a_reworded_sentence_but_not_while_it_misquotes(ledger):
    ledger.verify(markdown(ledger, SAID), "--record")
    ledger.verify(markdown(ledger, SAID.replace("not ", "quite ")), "--record")
    assert ledger.check()[0] == 1
    ledger.verify(markdown(ledger, "the wall is not safe"), "--record")
    assert ledger.check() == (0, [])


def test_faults_and_proposals_are_never_recorded(ledger):
    ledger.paper('It says "the wall is … safe for heavy traffic" [@lund2001]. It moved by 12 mm [@lund2001].')
    assert ledger.verify("p.md", "--record")["recorded"]["citations"] == 0
    assert ledger.check() == (0, [])


def test_a_project_that_has_recorded_nothing_gets_no_new_finding(ledger):
    markdown(ledger, "gulls nest on every ledge in spring", "Walls move [@nowhere].")
    assert not ledger.verify()["ok"]
    assert ledger.check() == (0, [])


def test_recording_needs_a_repository(desk):
    assert (
        desk.run("--json", "verify", markdown(desk, SAID), "--record").json["error"]["code"] == "repository_not_found"
    )
    assert not (desk.path / ".c2s").exists()


def test_one_key_takes_a_passage_and_a_judgement_and_a_judged_claim_is_not_asked_again(ledger, monkeypatch):
    ledger.paper(
        "The wall moved by 12 mm [@lund2001]. The mole is the oldest part [@berg1990]. "
        "It is unsafe for traffic [@lund2001]."
    )
    monkeypatch.setattr("cite2site.cli.call.Call.interactive", True)
    monkeypatch.setattr("typer.getchar", iter("1ps").__next__)
    assert "Linked 2 of 3 claims." in ledger.run("verify", "p.md", "--review").out
    claims = ledger.ok("impact", "p.md")["evidence"]
    assert [(claim["judgement"], claim["state"]) for claim in claims] == [
        ("supports", "checked"),
        ("partly", "checked"),
    ]
    assert ledger.ok("show", claims[0]["citation_id"])["text"] == "It moved by 12 mm in 1998."
    monkeypatch.setattr("typer.getchar", iter("q").__next__)
    assert "Linked 0 of 1 claim." in ledger.run("verify", "p.md", "--review").out


def test_a_proposal_is_refused_once_its_note_has_changed(ledger):
    ledger.paper("The wall moved by 12 mm [@lund2001].")
    (item,) = ledger.repo.verify("p.md").items
    ledger.paper("The wall moved by 99 mm [@lund2001].")
    with pytest.raises(C2SError, match="has changed"):
        ledger.repo.link_proposal(item, item.passages[0], "supports")
    assert ledger.segments() == []


def test_the_editor_underlines_a_misquotation_as_it_is_typed(ledger):
    text = (ledger.path / markdown(ledger, SAID)).read_text()
    assert ledger.repo.outline("p.md").findings == []
    (placed,) = ledger.repo.outline("p.md", buffers={"p.md": text.replace("not ", "quite ")}).findings
    assert (placed.finding.code, placed.range) == ("quotation_altered", ((6, 17), (6, 57)))


def test_a_citation_key_will_do_for_an_artifact(ledger):
    ledger.verify(markdown(ledger, SAID), "--record")
    assert (
        ledger.ok("cite-selection", "--artifact", "lund2001", "--quote", "12 mm")["current"]["artifact"] == "wall.txt"
    )
    key = ledger.ok("sources")["sources"][0]["key"]
    assert ledger.ok("find", key, "moved")["artifact"] == "wall.txt"
    assert len(ledger.ok("citations", "--artifact", "lund2001")["citations"]) == 2


@pytest.mark.parametrize(("words", "codes"), [(SAID, []), (SAID.replace("not ", "quite "), ["claim_misquotes"])])
def test_check_compares_a_linked_block_quote_in_word(ledger, words, codes):
    document = docx.Document()
    document.add_paragraph("They conclude:")
    document.add_paragraph(words, style="Quote")
    document.save(ledger.path / "p.docx")
    ledger.ok("cite-selection", "--artifact", "wall.txt", "--quote", SAID, "--handle", "wall")
    ledger.ok("link", "wall", "--note", "p.docx", "--quote", words)
    assert ledger.check() == (len(codes), codes)
