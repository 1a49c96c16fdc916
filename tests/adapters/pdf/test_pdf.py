import os
import subprocess
import sys

import pytest
from adapter_contract import AdapterContract
from pdf_maker import Line, pdf
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from cite2site.anchoring.passages import Passages
from cite2site.anchoring.select import occurrences
from cite2site.anchoring.typeset import skipped
from cite2site_adapters import AdapterError, adapter_named
from cite2site_adapters.parts import isolation


class TestContract(AdapterContract):
    name = "a.pdf"
    last = "Die Tür schließt früh."

    def make(self, paragraphs):
        return pdf(paragraphs)


def cited(project, data, *args):
    project.write("a.pdf", data)
    return project.ok("cite-selection", "--artifact", "a.pdf", *args)


BROKEN = ["The com-", "mittee met in a well-", "lit room on the north-east side."]


@pytest.mark.parametrize(
    "quote",
    [
        "The committee met in a well-lit room on the north-east side.",
        "The com-\nmittee met in a well-\nlit room on the north-east side.",
        "The com- mittee met in a welllit room on the north-east side.",
    ],
)
def test_a_hyphen_at_a_line_end_may_be_typed_or_not(project, quote):
    assert cited(project, pdf(BROKEN), "--quote", quote)["text"] == "\n".join(BROKEN)


@pytest.mark.parametrize("quote", ["the northeast side", "The committee m-et"])
def test_no_other_hyphen_is_optional(project, quote):
    project.write("a.pdf", pdf(BROKEN))
    assert project.refused("cite-selection", "--artifact", "a.pdf", "--quote", quote)["code"] == "quote_not_found"


def test_new_line_breaks_pass_and_a_lost_real_hyphen_does_not(project):
    citation = cited(project, pdf(["They will re-sign the com-", "mittee's papers on Monday."]), "--page", "1")
    project.write("a.pdf", pdf(["They will re-sign the committee's pa-", "pers on Monday."]))
    assert project.status(citation["citation_id"]) == "resolved"
    project.write("a.pdf", pdf(["They will resign the committee's papers on Monday."]))
    assert project.status(citation["citation_id"]) == "changed"


FILLER = [["An opening line."], ["A closing line."]]
SPLIT = [["Some words stand first.", "The levy rises to nine per"], ["cent from the first of May.", "More follows."]]
LEVY = "The levy rises to nine per cent from the first of May."


@pytest.mark.parametrize("quote", [LEVY, "The levy rises to nine per Page 1 of 3 Report cent from the first of May."])
def test_a_passage_reads_across_running_heads_and_survives_repagination(project, quote):
    answer = cited(project, pdf(*SPLIT, FILLER[1], head="Report"), "--quote", quote)
    assert answer["current"]["address"] == "pages 1-2"
    project.write("a.pdf", pdf(FILLER[0], ["Some words stand first.", LEVY, "More follows."], FILLER[1], head="Report"))
    assert project.records()[answer["citation_id"]]["current"]["address"] == "page 2"


def read(data):
    return adapter_named("pdf").read(data, "a.pdf", {})


def passed_over(data, quote):
    passages = Passages(read(data))
    [span] = occurrences(passages, quote, None)
    return skipped(passages, quote, span)


def test_the_margins_that_a_quote_passed_over_are_listed_and_those_it_has_are_not():
    data = pdf(*SPLIT, FILLER[1], head="Report")
    assert passed_over(data, LEVY) == ["Page 1 of 3", "Report"]
    assert passed_over(data, "nine per Page 1 of 3 Report cent") == []
    assert passed_over(data, "More follows.") == []


def test_a_running_head_can_be_cited_and_then_counts(project):
    citation = cited(project, pdf(*SPLIT, FILLER[1], head="Draft"), "--quote", "Draft Some words stand first.")
    project.write("a.pdf", pdf(*SPLIT, *FILLER, head="Draft"))
    assert project.status(citation["citation_id"]) == "resolved"
    project.write("a.pdf", pdf(*SPLIT, FILLER[1], head="Final"))
    assert project.status(citation["citation_id"]) == "changed"


def test_a_total_at_the_foot_of_each_page_is_not_a_running_foot(project):
    def bills(total):
        return pdf(
            ["First bill for the works", f"Total: {total}"], ["Second bill", "Total: 31"], ["Third", "Total: 77"]
        )

    citation = cited(project, bills(12), "--quote", "First bill for the works Total: 12 Second bill")
    project.write("a.pdf", bills(19))
    assert project.status(citation["citation_id"]) == "changed"


def test_a_typed_quote_may_skip_the_footnotes_at_a_page_break_and_no_other_lines(project):
    first = ["Some words stand first.^{1}", SPLIT[0][1]]
    answer = cited(project, pdf([*first, Line("^{1}A footnote stands here.", 8, 70)], SPLIT[1]), "--quote", LEVY)
    assert answer["text"] == "The levy rises to nine per\n1A footnote stands here.\ncent from the first of May."
    project.write("b.pdf", pdf([*first, "1 A footnote stands here."], SPLIT[1]))
    assert project.refused("cite-selection", "--artifact", "b.pdf", "--quote", LEVY)["code"] == "quote_not_found"


@pytest.mark.parametrize(
    ("page", "address"), [("3", "page 3, printed 1"), ("printed 1", "page 3, printed 1"), ("ii", "page 2, printed ii")]
)
def test_a_page_narrows_the_search_and_is_named_with_its_label(project, page, address):
    data = pdf(*([f"Opening {n}", "The same words stand here.", f"End {n}"] for n in "abc"), labels=2)
    assert cited(project, data, "--quote", "same words", "--page", page)["current"]["address"] == address
    assert project.refused("cite-selection", "--artifact", "a.pdf", "--page", "4")["code"] == "range_invalid"


def test_a_scanned_page_is_cited_whole_by_its_content(project):
    answer = cited(project, pdf(FILLER[0], "red"), "--page", "2")
    citation = answer["citation_id"]
    assert answer["current"]["address"] == "page 2, whole image"
    for args in (("--quote", "levy", "--page", "2"), ("--quote", "image sha256")):
        assert "OCR" in project.refused("cite-selection", "--artifact", "a.pdf", *args)["hint"]
    project.write("a.pdf", pdf(FILLER[1], FILLER[0], "red"))
    record = project.records()[citation]
    assert (record["status"], record["current"]["address"], "image" in record["flags"]) == (
        "resolved",
        "page 3, whole image",
        True,
    )
    project.write("a.pdf", pdf(FILLER[0], "blue"))
    assert project.status(citation) == "changed"
    project.ok("accept-current", citation, "--token", project.ok("show", citation)["candidates"][0]["token"])
    assert project.check() == (0, [])


def test_words_whose_file_became_a_scan_are_unsupported(project):
    citation = cited(project, pdf(*SPLIT), "--quote", LEVY)["citation_id"]
    project.write("a.pdf", pdf("red"))
    assert project.status(citation) == "unsupported"


def test_an_image_is_cited_whole_and_followed_when_it_moves(project):
    Image.new("RGB", (9, 9), "red").save(project.path / "a.png")
    assert "OCR" in project.refused("cite-selection", "--artifact", "a.png", "--quote", "x")["hint"]
    citation = project.cite("a.png", "--whole")
    assert "whole image" in project.run("status").out
    (project.path / "a.png").rename(project.path / "b.png")
    assert project.status(citation) == "moved"
    Image.new("RGB", (9, 9), "blue").save(project.path / "a.png")
    assert project.status(citation) == "changed"


@pytest.mark.parametrize(
    ("data", "code", "word"),
    [
        (pdf(BROKEN, encrypt=StandardEncryption("open")), "artifact_encrypted", "encrypted"),
        (b"%PDF-1.7 and nothing more", "artifact_damaged", "damaged"),
        (b"<!DOCTYPE html><p>Sign in</p>", "artifact_mislabelled", "HTML"),
    ],
    ids=["encrypted", "damaged", "mislabelled"],
)
def test_a_file_that_cannot_be_read_is_refused_by_name(project, data, code, word):
    project.write("a.pdf", data)
    error = project.refused("cite-selection", "--artifact", "a.pdf", "--page", "1")
    assert (error["code"], word in error["message"]) == (code, True)


@pytest.mark.parametrize("fault", ["os.abort()", "time.sleep(600)"])
def test_an_extractor_that_crashes_or_hangs_takes_nothing_else_down(tmp_path, monkeypatch, fault):
    (tmp_path / "faulty.py").write_text(f"import os, time\ndef extract(data): {fault}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(isolation, "_idle", [])
    with monkeypatch.context() as brief, pytest.raises(AdapterError, match="crashed"):
        brief.setattr(isolation, "MOST_SECONDS", 2)
        isolation.isolated("faulty", b"")
    assert "north-east" in adapter_named("pdf").read(pdf(BROKEN), "a.pdf", {}).text


def test_each_of_many_files_is_extracted_once_and_an_uncited_one_never(project, monkeypatch):
    for name in "abcde":
        project.write(f"{name}.pdf", pdf([f"File {name} says this.", "And it says that."]))
    for name in "abcd":
        project.cite(f"{name}.pdf", "--quote", "says this")
        project.cite(f"{name}.pdf", "--quote", "says that")
    project.write("a.pdf", pdf(["Other words."]))
    calls = []
    monkeypatch.setattr(
        "cite2site_adapters.pdf.document.isolated", lambda *args: calls.append(args[2:]) or isolation.isolated(*args)
    )
    assert project.ok("status")["summary"] == {"resolved": 6, "changed": 2}
    assert calls.count(()) == 4


def test_another_version_of_the_extractor_is_reported_as_such(project, monkeypatch):
    citation = cited(project, pdf(BROKEN), "--quote", "on the north-east side.")["citation_id"]
    monkeypatch.setattr(
        "cite2site_adapters.pdf.document.isolated", lambda *_: ("next", [("on the north east side.\n", "", None)], [])
    )
    assert project.check() == (1, ["citation_changed", "reader_changed"])
    assert "another version" in project.records()[citation]["reason"]


def test_a_command_on_text_loads_no_other_formats_library(project):
    project.write("a.md", "The gate closes at six.")
    project.write("b.pdf", pdf(BROKEN))
    project.cite("a.md", "--lines", "1")
    project.write("a.md", "The gate closes at ten.")
    script = "import sys; from cite2site.cli.app import run; run(['status']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=project.path, capture_output=True, text=True).stdout
    assert "cite2site_adapters.text.markdown" in loaded.split()
    # Not lxml, which Beautiful Soup loads as it decodes any text.
    assert {
        "pypdfium2",
        "cite2site_adapters.office",
        "python_calamine",
        "selectolax",
        "httpx",
        "tree_sitter",
    }.isdisjoint(loaded.split())


def test_a_typed_quote_may_leave_out_footnote_marks_and_never_a_digit_of_a_figure(project):
    lines = ["^{2}The levy,^{14} as agreed, rises to 95 in May.^{3}"]
    assert (
        cited(project, pdf(lines), "--quote", "The levy, as agreed, rises")["text"] == "2The levy,14 as agreed, rises"
    )
    assert (
        project.refused("cite-selection", "--artifact", "a.pdf", "--quote", "rises to 9 in May")["code"]
        == "quote_not_found"
    )


def test_a_suggestion_does_not_reach_back_into_the_heading_above(project):
    project.write("a.pdf", pdf(["Notices of the Harbour Office", "Abstract", LEVY]))
    error = project.refused("cite-selection", "--artifact", "a.pdf", "--quote", LEVY.replace("nine", "ten"))
    assert error["details"]["nearest"]["text"] == LEVY
