import io
import json
import re
import shlex

import pytest
from adapters.office.test_docx import p, package, row, run
from highlight_maker import Zotero, annotation, comment, commented, export
from pdf_maker import Line, pdf
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

GATE = "The gate closes at six, and opens again at dawn."
DOGS = "Dogs stay on a lead between March and July."


def words(project, answer):
    """What each citation holds, read from its document."""
    return [" ".join(project.ok("show", each["citation_id"])["text"].split()) for each in answer["created"]]


def codes(answer):
    return [each["code"] for each in answer["rejected"]]


def rect(line, part, x=60, y=780):
    left = x + stringWidth(line[: line.index(part)], "Helvetica", 11)
    return [left, y - 3, left + stringWidth(part, "Helvetica", 11), y + 10]


def drawn(lines, *highlights, angle=0, rotate=0):
    """Lines are (x, y, words). A highlight is the parts of them, each as (line, words), that its quads cover."""
    canvas = Canvas(out := io.BytesIO(), pagesize=(900, 900))
    canvas.setPageRotation(rotate)
    canvas.translate(450, 450)
    canvas.rotate(angle)
    canvas.setFont("Helvetica", 11)
    for x, y, text in lines:
        canvas.drawString(x, y, text)
    for parts in highlights:
        boxes = [rect(lines[index][2], part, *lines[index][:2]) for index, part in parts]
        corners = [(x, y) for box in boxes for y in box[:0:-2] for x in box[::2]]
        quads = [value for corner in corners for value in canvas.absolutePosition(*corner)]
        canvas.highlightAnnotation("Why?", (0, 0, 900, 900), quads)
    canvas.save()
    return out.getvalue()


@pytest.mark.parametrize("kind", ["Highlight", "Underline", "Squiggly"])
def test_the_words_under_a_mark_are_cited_and_the_kind_is_told_by_content(project, kind):
    lines = [Line("The gate ~{closes at six}, and opens.", annotation=kind), Line("~{No}", annotation="StrikeOut")]
    project.write("paper.bin", pdf([DOGS], lines))
    answer = project.ok("highlights", "paper.bin")
    assert (answer["kind"], words(project, answer)) == ("pdf", ["closes at six"])
    assert answer["created"][0]["client_item_id"] == "page 2, highlight 1"
    assert project.ok("status")["summary"] == {"resolved": 1}


@pytest.mark.parametrize(("angle", "rotate"), [(0, 0), (90, 0), (90, 90), (180, 180), (270, 270), (30, 0)])
def test_a_highlight_of_several_lines_is_one_passage_however_the_page_is_turned(project, angle, rotate):
    lines = [(-100, 26, "Above it all."), (-100, 13, "First, the gate closes"), (-100, 0, "at six, or not.")]
    project.write("a.pdf", drawn(lines, [(1, "the gate closes"), (2, "at six,")], angle=angle, rotate=rotate))
    assert words(project, project.ok("highlights", "a.pdf")) == ["the gate closes at six,"]


def test_a_highlight_runs_on_to_the_next_column_and_never_takes_in_a_caption(project):
    left, right = [(-300, 14, "Left alone."), (-300, 0, "The gate closes")], [(50, 14, "at six. Right alone.")]
    project.write("a.pdf", drawn(left + right, [(1, "gate closes"), (2, "at six.")]))
    assert words(project, project.ok("highlights", "a.pdf")) == ["gate closes at six."]
    project.write(
        "b.pdf", drawn([*left, (50, 90, "Figure 1: not a gate"), *right], [(1, "gate closes"), (3, "at six.")])
    )
    answer = project.ok("highlights", "b.pdf")
    assert words(project, answer) == ["gate closes", "at six."]
    assert "so it is 2 passages" in answer["warnings"][0]
    assert [each["existing"] for each in project.ok("highlights", "b.pdf")["created"]] == [True, True]


def test_a_cut_word_or_number_is_widened(project):
    marked = ["An un~{safe do}sage.", "It fell by -1,~{500}.5 today.", "The segmen-", "~{tation} holds."]
    project.write("a.pdf", pdf([Line(each, annotation="Highlight") for each in marked]))
    answer = project.ok("highlights", "a.pdf")
    assert words(project, answer) == ["unsafe dosage", "-1,500.5", "segmen- tation"]
    assert all(each["widened"] for each in answer["created"])


def test_a_highlight_on_no_text_is_rejected_by_name_and_can_stop_the_rest(project):
    project.write("a.pdf", pdf([Line(each, annotation="Highlight") for each in ("~{The gate}", "~{      }")]))
    assert project.refused("highlights", "a.pdf", "--mode", "all_or_nothing")["code"] == "batch_rejected"
    answer = project.ok("highlights", "a.pdf")
    assert words(project, answer) == ["The gate"]
    assert answer["rejected"][0]["message"] == "page 1, highlight 2 of a.pdf: It marks no text."
    assert len(project.segments()) == 1


@pytest.fixture
def paper(project):
    return project.write("a.pdf", drawn([(0, 14, GATE), (0, 0, DOGS)], [(0, "closes at six")], [(1, "on a lead")]))


def test_a_dry_run_writes_nothing_and_comments_are_recorded_only_when_asked_and_once(project, paper):
    dry = project.ok("highlights", "a.pdf", "--dry-run", "--comments")
    assert ([each["citation_id"] for each in dry["created"]], dry["notes"]) == ([None, None], 2)
    assert not project.segments()
    assert "Cited 2 passages" in project.run("highlights", "a.pdf").out
    assert "Why?" not in project.run("log").out
    assert project.ok("highlights", "a.pdf", "--comments")["notes"] == 2
    assert project.run("log").out.count("Why?") == 2
    assert project.ok("highlights", "a.pdf", "--comments")["batch_id"] is None


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_rerun_leaves_what_was_retracted_or_accepted_with_other_words(project, paper, by_hand):
    for quote in ["closes at six", "on a lead"] * by_hand:
        project.cite("a.pdf", "--quote", quote)
    first, second = (each["citation_id"] for each in project.ok("highlights", "a.pdf")["created"])
    project.ok("retract", first)
    project.ok("accept-current", second, "--quote", DOGS)
    again = project.ok("highlights", "a.pdf")
    assert [(each["citation_id"], each["retracted"]) for each in again["created"]] == [(first, True), (second, False)]
    assert (again["batch_id"], again["rejected"]) == (None, [])


def test_a_file_outside_the_roots_is_refused_with_a_command_that_allows_it(project, paper, tmp_path):
    (outside := tmp_path / "my papers").mkdir()
    moved = paper.rename(outside / "a.pdf")
    error = project.refused("highlights", moved)
    project.ok(*shlex.split(re.search("`c2s (.*)`", error["hint"])[1]))
    assert project.ok("highlights", moved)["created"][0]["place"]["artifact"] == "papers:a.pdf"


@pytest.mark.parametrize(
    ("data", "code", "why"),
    [
        (b"", "highlights_invalid", "no kind of file"),
        (b'{"a": 1}', "highlights_invalid", "no kind of file"),
        (b'{"annotations": [{"target": ', "highlights_invalid", "JSON is not valid"),
        (b"[" * 100_000, "highlights_invalid", "JSON is not valid"),
        (b"SQLite format 3\0" + b"x" * 2000, "highlights_invalid", "database cannot be read"),
        (b"%PDF-1.4 and no more", "artifact_damaged", "damaged"),
        (b"PK\3\4 and no more", "artifact_damaged", "Word"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_refused_by_name(project, data, code, why):
    project.write("marks", data)
    error = project.refused("highlights", "marks")
    assert (error["code"], why in error["message"], "marks" in error["message"]) == (code, True, True)


def test_word_ranges_are_found_in_the_body_tables_notes_and_boxes(project):
    deleted = "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
    box = f"<w:r><w:pict><w:txbxContent>{p('In ', commented(5, run('a box')))}</w:txbxContent></w:pict></w:r>"
    formula = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"
    body = (
        p("Twice. ", commented(0, run("Twice.") + box), '<w:r><w:footnoteReference w:id="1"/></w:r>')
        + commented(1, p("One whole.") + p() + p("And two."))
        + f"<w:tbl>{row(p('a'), p(commented(2, run('in a ce')), 'll'))}</w:tbl>"
        + p("Kept ", commented(3, deleted), "on. ", commented(6, run("Let it be ") + formula))
    )
    note = f'<w:footnote w:id="1">{p("See ", commented(4, run("the note")))}</w:footnote>'
    project.write("a.docx", package(body, footnotes=note, comments="".join(comment(n, f"c{n}") for n in range(8))))
    answer = project.ok("highlights", "a.docx", "--comments")
    assert words(project, answer) == ["Twice.", "One whole. And two.", "in a cell", "the note", "a box", "Let it be x"]
    assert answer["created"][0]["place"]["start"] == 7
    assert (codes(answer), answer["skipped"], answer["notes"]) == (["selection_empty"], 1, 6)


def test_a_word_comment_is_known_again_under_another_id_in_an_edited_file(project):
    project.write("a.docx", package(p(commented(0, run("The gate")), " shuts."), comments=comment(0, "Why?")))
    key = project.ok("highlights", "a.docx")["created"][0]["citation_id"]
    project.ok("accept-current", key, "--quote", "The gate shuts.")
    body = p(commented(0, run(DOGS))) + p("Now: ", commented(1, run("The gate")), " opens.")
    project.write("a.docx", package(body, comments=comment(0, "New") + comment(1, "Why?")))
    created = project.ok("highlights", "a.docx")["created"]
    assert [(each["existing"], each["citation_id"] == key) for each in created] == [(False, False), (True, True)]


def test_zoteros_rects_settle_the_copy_and_its_text_must_agree(project):
    line = "Water is H2O & more."
    with Zotero(project.path / "zotero") as zotero:
        paper = zotero.attach("a b.pdf", pdf([GATE, GATE, line, DOGS]))
        zotero.mark(paper, "closes at six", [rect(GATE, "closes at six", y=766)], comment="<b>Why</b>", tags=["gate"])
        zotero.mark(paper, "is H<sub>2</sub>O &amp; <i>more</i>", [rect(line, "is H2O & more", y=752)], kind=5)
        zotero.mark(paper, "opens again", [rect(GATE, "and opens again at", y=766)])
        zotero.mark(paper, "Dogs stay on a leash", [rect(DOGS, "Dogs stay on a lead", y=738)])
        zotero.mark(paper, "The gate", [[300, 300, 400, 310]])
        zotero.mark(paper, "The gate", [rect(GATE, "The gate")], page=7)
        zotero.mark(paper, None, [[0, 0, 9, 9]], kind=3)
    answer = project.ok("highlights", "zotero/zotero.sqlite", "--comments", "--tags")
    assert words(project, answer) == ["closes at six", "is H2O & more", "opens again"]
    assert [each["place"]["start"] > len(GATE) for each in answer["created"]] == [True] * 3
    assert (codes(answer), answer["skipped"]) == (["quote_not_found", "quote_ambiguous", "range_invalid"], 1)
    assert answer["rejected"][0]["hint"].endswith("Dogs stay on a lead")
    assert re.search(r"Why\n.*\+gate", project.run("log").out)


def test_a_zotero_highlight_runs_over_a_page_break(project):
    pages = [["Filler."], ["Then the gate closes"], ["at six. It opens."], ["More."]]
    with Zotero(project.path) as zotero:
        paper = zotero.attach("a.pdf", pdf(*pages, head="Rules"))
        after = [rect(pages[2][0], "at six.")]
        zotero.mark(paper, "gate closes at six.", [rect(pages[1][0], "gate closes")], 1, nextPageRects=after)
    (cited,) = project.ok("highlights", "zotero.sqlite")["created"]
    assert cited["place"]["address"] == "pages 2-3"


def test_a_running_zotero_is_read_with_its_log_and_left_untouched(project, tmp_path):
    def files():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in (tmp_path / "Zotero").rglob("*")}

    with Zotero(tmp_path / "Zotero") as zotero:
        zotero.database.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL")
        work, data = zotero.item(), pdf([GATE])
        kept, binned, orphan = (zotero.attach("a.pdf", data, parent) for parent in (None, None, work))
        marks = [zotero.mark(each, "The gate", [rect(GATE, "The gate")]) for each in (kept, kept, binned, orphan)]
        for item in (marks[1], binned, work):
            zotero.add("deletedItems", item)
        before = files()
        (rejected,) = project.ok("highlights", zotero.path)["rejected"]
        project.ok(*shlex.split(re.search("`c2s (.*)`", rejected["hint"])[1]))
        (cited,) = project.ok("highlights", zotero.path)["created"]
        assert cited["place"]["artifact"] == f"papers:KEY{kept}/a.pdf"
        assert files() == before


def test_linked_files_snapshots_and_a_storage_folder_elsewhere(project):
    linked = project.write("papers/a.pdf", pdf([GATE]))
    with Zotero(project.path / "copy") as zotero:
        zotero.mark(zotero.attach(str(linked)), "The gate", [rect(GATE, "The gate")])
        zotero.mark(zotero.attach("attachments:a.pdf"), "at dawn", [rect(GATE, "at dawn")])
        zotero.mark(zotero.attach("a.html", f"<p>{DOGS}".encode()), "on a lead", None, type="CssSelector")
    (project.path / "copy/storage").rename(project.path / "store")
    assert codes(project.ok("highlights", zotero.path, "--dry-run")) == ["highlight_unmapped", "artifact_missing"]
    answer = project.ok("highlights", zotero.path, "--linked", "papers", "--storage", "store")
    assert words(project, answer) == ["The gate", "at dawn", "on a lead"]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("UPDATE version SET version = 999 WHERE schema = 'userdata'", "userdata schema has version 999"),
        ("UPDATE version SET version = 50 WHERE schema = 'compatibility'", "compatibility schema has version 50"),
        ("DROP TABLE itemAnnotations", "version 123, without the table itemAnnotations"),
        ("DROP TABLE version", "not Zotero's"),
    ],
)
def test_an_unknown_database_is_refused_by_name(project, change, why):
    with Zotero(project.path) as zotero:
        zotero.database.execute(change)
    assert why in project.refused("highlights", "zotero.sqlite")["message"]


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        (("take 50 mg", "\n    Children ", " at night.Adults"), "Children |take 50 mg| at night."),
        (("take 50 mg", "at night.Adults ", " at noon."), "Adults |take 50 mg| at noon."),
        (("take 50 mg", "Menu items. Adults ", " at noon.The ceiling is 900"), "quote_ambiguous"),
        (("the gate closes at six", "Hidden menu ", " on Friday."), "South: |the gate closes at six|"),
        (("take 50 mg", "", ""), "quote_ambiguous"),
        (("take 50 mg", "Horses ", " daily."), "quote_ambiguous"),
        (("take 60 mg", "Adults ", " at noon."), "quote_not_found"),
        (("eiling is 9", "noon.The c", "00 mg."), "The |ceiling is 900| mg."),
        (("ceiling is 90", "at noon.The ", " mg."), "quote_not_found"),
        (("night", "It was a dark ", " in June."), "quote_ambiguous"),
        (("night", "\ude00 at ", "\ud83d"), "at |night|."),
    ],
)
def test_a_hypothesis_quote_is_settled_by_its_prefix_and_suffix(project, site, quote, expected):
    lines = ["Children take 50 mg at night.", "Adults take 50 mg at noon.", "The ceiling is 900 mg."]
    lines += ["North: the gate closes at six on Monday.", "South: the gate closes at six on Friday."]
    project.write("h.json", export(annotation(site.set("/a", "<p>".join(lines)), *quote)))
    answer, text = project.ok("highlights", "h.json"), "\n\n".join(lines)
    places = [(each["place"]["start"], each["place"]["end"]) for each in answer["created"]]
    (result,) = codes(answer) + [f"{text[:start]}|{text[start:end]}|{text[end:]}" for start, end in places]
    assert expected in result


def test_pages_are_fetched_once_and_then_read_from_their_snapshots(project, site):
    url = site.set("/a", f"<p>{GATE}<p>{DOGS}")
    marks = [annotation(url, GATE, id="a"), annotation(f"{url}#top", DOGS, id="b"), annotation(url, "Cats roam.")]
    project.write("h.json", export(marks[0], annotation(site.url("/gone"), GATE)))
    assert codes(project.ok("highlights", "h.json")) == ["fetch_failed"]
    site.set("/a", "<p>Cats roam.")
    site.requests.clear()
    project.write("h.json", export(*marks))
    answer = project.ok("highlights", "h.json")
    assert ([each["existing"] for each in answer["created"]], codes(answer)) == ([True, False], ["quote_not_found"])
    assert not site.requests
    assert [each["existing"] for each in project.ok("highlights", "h.json", "--fetch")["created"]] == [
        True,
        True,
        False,
    ]


def test_a_pdfs_urn_or_file_is_mapped_to_a_local_file(project):
    urn = "urn:x-pdf:" + re.search(rb"/ID\s*\[<(\w+)>", data := pdf([GATE]))[1].decode()
    for name in ("a.pdf", "my b.pdf", "c.pdf"):
        project.write(name, data if name == "a.pdf" else pdf([name, GATE], invariant=1))
    uris = [urn, "file:///C:/Users/x/my%20b.pdf", "https://example.invalid/get?id=3"]
    project.write("h.json", export(*(annotation(uri, GATE) for uri in uris)))
    given = ["my b.pdf", f"{uris[2]}=c.pdf"]
    assert [each.code for each in project.repo.highlights("h.json", artifacts=given, dry_run=True).rejected] == [
        "highlight_unmapped"
    ]
    answer = project.repo.highlights("h.json", artifacts=["a.pdf", *given])
    assert [each.place.artifact for each in answer.created] == ["a.pdf", "my b.pdf", "c.pdf"]
    assert project.refused("highlights", "h.json", "--artifact", "c.pdf")["code"] == "usage"


def test_replies_are_skipped_bad_rows_are_rejected_and_a_removed_tag_stays_removed(project):
    uri = project.write("a.md", GATE).as_uri()
    rows = [annotation(uri, GATE, tags=["keep", "drop", "x" * 101]), annotation(uri, GATE, references=["a"])]
    project.write("h.json", json.dumps({"rows": [*rows, {"uri": uri, "target": [{}]}, {"target": 3}, None]}))
    answer = project.ok("highlights", "h.json")
    assert (answer["skipped"], codes(answer)) == (2, ["row_invalid"] * 2)
    assert "keep" not in project.run("log").out
    assert "cannot be a tag" in project.ok("highlights", "h.json", "--tags")["warnings"][0]
    assert project.ok("tag", answer["created"][0]["citation_id"], "--remove", "drop")["tags"] == ["keep"]
    assert project.ok("highlights", "h.json", "--tags")["batch_id"] is None
