"""What a PDF's layout shows: footnotes, margins, struck text and headings."""

import io
from itertools import zip_longest

import pypdfium2
import pytest
from pdf_maker import Line, pdf, separator
from reportlab.pdfbase.pdfdoc import PDFDictionary
from reportlab.pdfgen.canvas import Canvas

from cite2site.anchoring.passages import Passages
from cite2site.anchoring.select import QuoteNotFound, occurrences
from cite2site.anchoring.typeset import skipped
from cite2site_adapters import adapter_named
from cite2site_adapters.parts import isolation
from cite2site_adapters.pdf.margins import place_margins, printed_number
from cite2site_adapters.pdf.page import Page

BODY = ["The committee met in March.^{1} It heard the report.", "The engineers found that the wall is"]
NEXT = ["safe for heavy traffic in winter.", "They advised no further works on it."]
SAFE = "The engineers found that the wall is safe for heavy traffic in winter."
NOTE = Line("^{1}See the minutes.", 8, 70)


def read(*pages, **settings):
    return adapter_named("pdf").read(pdf(*pages, **settings), "a.pdf", {})


def passed_over(document, quote):
    """None if the quote is refused."""
    passages = Passages(document)
    try:
        [span] = occurrences(passages, quote, None)
    except QuoteNotFound:
        return None
    return skipped(passages, quote, span)


@pytest.mark.parametrize(
    ("foot", "notes"),
    [
        ([NOTE], ["1See the minutes."]),
        ([NOTE, Line("They are short.", 8)], ["1See the minutes.\nThey are short."]),
        ([separator(80), Line("1. See the minutes.", 8)], ["1. See the minutes."]),
        ([Line("1 See the minutes.", 8, 70)], ["1 See the minutes."]),
    ],
)
def test_a_quote_passes_over_footnotes_and_margins_and_they_are_listed(foot, notes):
    document = read([*BODY, *foot], NEXT, ["The end."], head="Report")
    assert passed_over(document, SAFE) == [*notes, "Page 1 of 3", "Report"]


def test_a_quote_may_have_the_footnote_and_leave_out_the_margins():
    document = read([*BODY, NOTE], NEXT, ["The end."], head="Report")
    assert passed_over(document, "wall is 1See the minutes. safe for") == ["Page 1 of 3", "Report"]


def test_a_quote_passes_over_the_footnotes_of_a_column():
    document = read([*BODY, NOTE, Line(NEXT[0], y=780, x=340)])
    assert passed_over(document, SAFE) == ["1See the minutes."]


@pytest.mark.parametrize(
    "foot",
    [
        pytest.param(["not, as the contractor had claimed,"], id="body"),
        pytest.param(["not, as the contractor had claimed,", NOTE], id="body above a note"),
        pytest.param([Line("^{1}not, as was claimed,", y=70)], id="large type"),
        pytest.param([Line("not, as was claimed,", 8, 70)], id="quotation"),
        pytest.param([separator(80), Line("not, as was claimed,", 8)], id="quotation under a rule"),
        pytest.param([Line("not, as was claimed,", 8, 80), NOTE], id="quotation above a note"),
        pytest.param([Line("1. Unsound at its base", 8, 70)], id="quoted list"),
        pytest.param([Line("1 Base unsound", 8, 80), Line("2 Top unsound", 8)], id="table without rules"),
        pytest.param([Line("^{7}Unsound at its base", 8, 70)], id="mark that nothing calls"),
        pytest.param([separator(90), Line("1 Base unsound", 8), separator(74), Line("2 Top", 8, 64)], id="table"),
        pytest.param([NOTE, Line("Figure 2: cracks", 8, 40)], id="caption under a note"),
        pytest.param([NOTE._replace(y=700)], id="high on the page"),
    ],
)
def test_a_quote_never_passes_over_what_is_not_a_footnote(foot):
    assert passed_over(read([*BODY, *foot], NEXT), SAFE) is None


def test_a_quote_never_passes_over_the_first_lines_of_a_page():
    assert passed_over(read([*BODY, NOTE], ["not, as the contractor had claimed,", *NEXT]), SAFE) is None


@pytest.mark.parametrize(("ending", "notes"), [(" and", ["so on to its end."]), (".", None)])
def test_an_unmarked_note_must_continue_one_that_was_left_unfinished(ending, notes):
    first = [*BODY[:1], NOTE._replace(words=f"^{{1}}See the minutes, which go on at some length{ending}")]
    second = ["It then went to the shore.", BODY[1], separator(80), Line("so on to its end.", 8)]
    assert passed_over(read(first, second, NEXT), SAFE) == notes


@pytest.mark.parametrize(
    ("line", "quote", "marks"),
    [
        ("The levy,^{14} as agreed, rises.", "The levy, as agreed, rises.", ["14"]),
        ("It was reported^{12,15} last year.", "It was reported last year.", ["12,15"]),
        ("It was agreed.^{[3]} Then it rose.", "It was agreed. Then it rose.", ["[3]"]),
        ("They lack vitamin B12 in winter.", "They lack vitamin B in winter.", None),
        ("It runs on Windows95 only.", "It runs on Windows only.", None),
        ("3Com said so today.", "Com said so today.", None),
        ("See Fig.3 for the plan.", "See Fig. for the plan.", None),
        ("The plot has 40 m^{2} of lawn.", "The plot has 40 m of lawn.", None),
        ("Divide it by height^{2} to get it.", "Divide it by height to get it.", None),
        ("They measured ^{14}C in the wood.", "They measured C in the wood.", None),
        ("It may[not] be used.", "It may be used.", None),
    ],
)
def test_a_quote_may_leave_out_a_note_mark_and_no_other_figure(line, quote, marks):
    assert passed_over(read([line]), quote) == marks


def test_an_exponent_is_not_taken_for_the_mark_of_a_note_with_its_number():
    document = read(["The plot^{2} is small.", "It has 40 m^{2} of lawn.", Line("^{2}See the deed.", 8, 70)])
    assert passed_over(document, "The plot is small.") == ["2"]
    assert passed_over(document, "It has 40 m of lawn.") is None


def verses(*endings, y=None):
    """Pages that end with these lines, which follow the text as any line does."""
    return [
        [Line(f"Verse {name} opens here,", y=y), f"and verse {name} goes on", *([ending] if ending else [])]
        for name, ending in zip("abc", endings, strict=True)
    ]


@pytest.mark.parametrize("y", [None, 100])
@pytest.mark.parametrize("endings", [["but not today."] * 3, ["1", "2", "3"], ["Total: 12", "Total: 13", "Total: 14"]])
def test_a_refrain_a_row_or_a_figure_that_ends_each_page_is_no_margin(endings, y):
    document = read(*verses(*endings, y=y))
    assert not document.margins
    assert passed_over(document, "verse a goes on Verse b opens") is None


def test_a_refrain_that_is_added_at_the_foot_of_each_page_fails_a_passage_across_it(project):
    project.write("a.pdf", pdf(*verses("", "", "", y=100)))
    citation = project.cite("a.pdf", "--quote", "and verse a goes on Verse b opens here,")
    project.write("a.pdf", pdf(*verses(*["but not today."] * 3, y=100)))
    assert project.status(citation) == "changed"


def test_format_1_keeps_the_margins_that_it_had():
    document = read(*verses("1", "2", "3"))
    assert [document.former.text[start:end] for start, end in document.former.margins] == ["1\n", "2\n", "3\n"]
    assert (document.former.text, adapter_named("pdf").former_version) == (document.text, "1")


def inactive(document):
    return [(document.text[start:end], kind) for start, end, kind in document.inactive(0, len(document.text))]


@pytest.mark.parametrize(
    ("style", "kind"),
    [
        ({"rule": 0.3}, "struck"),
        ({"annotation": "StrikeOut"}, "struck"),
        ({"mode": 3}, "hidden"),
        ({"rule": -0.1}, None),
        ({"rule": 0.8}, None),
        ({"annotation": "Underline"}, None),
    ],
)
def test_struck_and_invisible_words_are_inactive_and_underlined_ones_are_not(style, kind):
    lines = ["Above it.", Line("Dogs are ~{not ever}", **style), Line("~{at all} allowed.", **style), "Below it."]
    assert inactive(read(["A first page."], lines)) == ([("not ever\nat all", kind)] if kind else [])


def test_a_fraction_bar_and_a_grid_line_strike_nothing():
    bar = [Line("x = ~{      } + y", y=700, rule=0.27), Line("12", y=707, x=80), Line("35", y=692, x=80)]
    grid = [Line("~{" + " " * 120 + "}", y=600, rule=0.3), Line("A label", y=600, x=200)]
    assert inactive(read([*bar, *grid])) == []


def test_the_words_that_ocr_read_in_a_scan_are_not_hidden():
    document = read(("white", Line("~{Dogs are allowed.}", mode=3)))
    assert ("Dogs are allowed." in document.text, inactive(document)) == (True, [])


def test_a_page_that_was_placed_in_another_is_read_alike():
    source, target = (
        pypdfium2.PdfDocument(pdf([Line("Dogs are ~{not} allowed.", rule=0.3)])),
        pypdfium2.PdfDocument.new(),
    )
    form, page = source.page_as_xobject(0, target).as_pageobject(), target.new_page(842, 595)
    form.transform(pypdfium2.PdfMatrix().scale(0.9, 0.9).rotate(90, ccw=True).translate(800, 10))
    page.insert_obj(form)
    page.gen_content()
    target.save(out := io.BytesIO())
    assert inactive(adapter_named("pdf").read(out.getvalue(), "a.pdf", {})) == [("not", "struck")]


def test_headings_are_the_lines_that_bookmarks_name():
    first = ["Fees are set out below.", Line("1 Fees", bookmark=("Fees", 0)), "Members pay."]
    second = [Line("Fees for the", bookmark=("1.1 Fees for the winter", 1)), "winter", Line("x", bookmark=("Gone", 1))]
    document = read(first, second, ["The end."], head="Fees")
    found = [(document.text[start:end], level) for start, end, level in document.headings()]
    assert found == [("1 Fees", 1), ("Fees for the\nwinter", 2)]
    assert read(BODY).headings() == []


def test_a_range_is_widened_to_the_pages_that_it_touches():
    document = read(["One."], ["Two."], ["Three."])
    assert document.text[slice(*document.around("page", 6, 7))] == "Two.\n"
    assert document.text[slice(*document.around("page", 1, 10))] == "One.\nTwo.\n"
    assert document.around("paragraph", 1, 2) is None


@pytest.mark.parametrize("style", [{"rule": 0.3}, {"annotation": "StrikeOut"}, {"mode": 3}])
def test_a_passage_fails_once_a_word_of_it_is_struck_or_hidden(project, style):
    project.write("a.pdf", pdf(["Dogs are not allowed on the quay."]))
    citation = project.cite("a.pdf", "--quote", "Dogs are not allowed on the quay.")
    project.write("a.pdf", pdf([Line("Dogs are ~{not} allowed on the quay.", **style)]))
    assert project.status(citation) == "changed"


def test_a_page_that_was_cited_whole_fails_when_a_line_is_added_to_it(project):
    project.write("a.pdf", pdf(NEXT, ["The end."]))
    citation = project.cite("a.pdf", "--page", "1")
    project.write("a.pdf", pdf([*NEXT, "This was later withdrawn."], ["The end."]))
    assert project.status(citation) == "changed"


def drawn_over(draw):
    """Two lines of text, at heights of 700 and 686, and whatever is drawn on them."""
    canvas = Canvas(out := io.BytesIO())
    canvas.setFont("Helvetica", 11)
    canvas.drawString(60, 700, "never")
    canvas.drawString(60, 686, "again")
    draw(canvas)
    canvas.save()
    return adapter_named("pdf").read(out.getvalue(), "a.pdf", {})


@pytest.mark.parametrize(("rise", "struck"), [(3, [("never\nagain", "struck")]), (-1.5, [])])
def test_the_strikes_of_several_lines_may_be_one_path(rise, struck):
    rules = [(60, y + rise, 88, y + rise) for y in (700, 686)]
    assert inactive(drawn_over(lambda canvas: canvas.lines(rules))) == struck


@pytest.mark.parametrize(
    ("kind", "fields", "struck"),
    [
        ("Line", {"L": "[59 703 89 703]"}, True),
        ("Line", {"L": "[59 698 89 698]"}, False),
        ("Ink", {"InkList": "[[58 702 70 704.5 90 703]]"}, True),
        ("Ink", {"InkList": "[[58 696 58 710 90 710 90 696]]"}, False),
        ("Redact", {}, True),
    ],
)
def test_a_reader_may_strike_a_word_with_a_line_a_pen_or_a_redaction_mark(kind, fields, struck):
    note = PDFDictionary({"Type": "/Annot", "Subtype": f"/{kind}", "Rect": "[58 697 90 710]", **fields})
    document = drawn_over(lambda canvas: canvas._addAnnotation(note))
    assert inactive(document) == [("never", "struck")] * struck


def typeset(heads=(), feet=(), gap=30):
    """Pages as the worker reports them, each with three lines of text under its heads and over its feet."""
    pages = []
    for index, (head, foot) in enumerate(zip_longest(heads, feet, fillvalue=[])):
        body = [f"{word} {'abcdefgh'[index]}" for word in ("Top", "Middle", "End")]
        tops = [800 - 12 * at for at in range(len(head))]
        heights = [*tops, *(min(tops, default=800) - gap - 12 * at for at in range(3)), *[40] * len(foot)]
        pages.append(Page("".join(f"{line}\n" for line in (*head, *body, *foot)), "", None, 842, heights, 10))
    margins = place_margins(pages, [""] * len(pages))
    lines = [[page.text[a : b - 1] for a, b in spans] for page, spans in zip(pages, margins, strict=True)]
    return lines, [printed_number(pages, margins, index) for index in range(len(pages))]


@pytest.mark.parametrize(("zero", "known"), [(0xF730, True), (0xF643, True), (0xE120, False)])
@pytest.mark.parametrize("form", ["{}", "{} Tides"])
def test_a_page_number_may_be_in_private_use_figures(zero, known, form):
    numbers = ["98", "99", "100", "101"]
    feet = [[form.format("".join(chr(zero + int(figure)) for figure in number))] for number in numbers]
    assert typeset(feet=feet) == (feet, numbers if known else [None] * 4)


def test_private_use_signs_that_do_not_count_up_are_no_page_numbers():
    assert typeset(feet=[["\uf735"], ["\uf731"], ["\uf739"]])[0] == [[], [], []]


def test_a_page_number_may_be_roman_in_a_file_without_labels():
    feet = [["- viii -"], ["- ix -"], ["- x -"]]
    assert typeset(feet=feet) == (feet, ["viii", "ix", "x"])


def test_a_long_licence_may_stand_under_the_page_number():
    feet = [[str(number), "It may be copied freely. " * 8 + "Ask first."] for number in (306, 307, 308)]
    assert typeset(feet=feet) == (feet, ["306", "307", "308"])


def test_a_line_of_control_codes_does_not_cost_a_page_its_margins():
    pages = [Page(f"Text {name}\n\x81\n{at}\n", "", None, 842, [700, 40], 10) for at, name in enumerate("abc", 1)]
    assert place_margins(pages, [""] * 3) == [[(9, 11)]] * 3


def test_a_page_without_a_number_is_counted_from_its_neighbours_if_they_agree():
    assert typeset(feet=[[], ["8"], ["9"], ["10"]])[1] == ["7", "8", "9", "10"]
    assert typeset(feet=[[], ["1"], ["2"], ["3"]])[1] == [None, "1", "2", "3"]
    assert typeset(feet=[["7"], ["8"], [], ["9"], ["10"]])[1] == ["7", "8", None, "9", "10"]


def test_a_head_may_have_four_lines():
    heads = [["Harbour Board", "Annual report", "Not for sale", f"Page {number}"] for number in (7, 8, 9)]
    assert typeset(heads) == (heads, ["7", "8", "9"])
    assert typeset(heads, gap=12)[0] == [[], [], []]


@pytest.mark.parametrize(("line", "is_head"), [("13 Walls", True), ("Walls 13", True), ("7 Walls", False)])
def test_the_head_of_a_one_page_section_is_known_by_its_number_and_place(line, is_head):
    heads = [["11 Tides"], ["12 Tides"], [line], ["14 Quays"], ["15 Quays"]]
    assert typeset(heads)[0] == [*heads[:2], [line] * is_head, *heads[3:]]


def test_the_printed_page_is_the_number_in_the_margin_or_else_the_label():
    def printed(document):
        return [document.printed_page(start) for start in document.breaks]

    pages = [["One."], ["Two."], ["Three."]]
    assert printed(read(*pages)) == [None, None, None]
    assert printed(read(*pages, labels=2)) == ["i", "ii", "1"]
    assert printed(read(*pages, head="Report")) == ["1", "2", "3"]
    numbered = [[*page, Line(str(number), y=30)] for number, page in enumerate(pages, 236)]
    assert printed(read(*numbered, labels=1)) == ["236", "237", "238"]


STRUCK = [["A first page."], [Line("Dogs are ~{not} allowed.", rule=0.3)], [*BODY, NOTE], NEXT]


def test_only_the_pages_that_are_asked_about_are_examined_and_each_once(monkeypatch):
    asked = []

    def watched(module, data, function="extract"):
        asked.append(data[2:4] if function == "examine" else function)
        return isolation.isolated(module, data, function)

    monkeypatch.setattr("cite2site_adapters.pdf.document.isolated", watched)
    document = read(*STRUCK)
    for _ in range(2):
        assert len(document.inactive(*document.breaks[1:3])) == 1
        notes = document.footnotes_in(*document.breaks[2:4])
    assert [document.text[start:end] for start, end in notes] == ["1", "1", "See the minutes.\n"]
    assert asked == ["extract", (1, "inactive"), (2, "notes")]


def test_a_page_is_examined_after_its_worker_has_read_another_file_or_ended():
    first, second = read(*STRUCK), read(*STRUCK[::-1])
    assert inactive(first) == [("not", "struck")]
    isolation._end_all()
    assert inactive(second) == [("not", "struck")]


def test_a_page_of_a_long_file_is_loaded_again_to_be_examined():
    document = read(*[["Plain."]] * 110, *STRUCK)
    assert inactive(document) == [("not", "struck")]


def test_a_note_that_runs_on_is_found_whichever_page_is_asked_about_first():
    first = [*BODY[:1], NOTE._replace(words="^{1}See the minutes, which go on at some length and")]
    second = ["It then went to the shore.", separator(80), Line("on, and on, and on, and on, and on and", 8)]
    document = read(first, second, [*NEXT, separator(80), Line("so on to its end.", 8)])
    [span] = document.footnotes_in(document.breaks[2], len(document.text))
    assert document.text[slice(*span)] == "so on to its end.\n"


def test_no_words_are_in_force_on_a_page_that_crashes_the_worker_when_examined(project, monkeypatch):
    project.write("a.pdf", pdf(["The gate closes at six each evening."], NEXT))
    citations = [project.cite("a.pdf", "--quote", quote) for quote in ("The gate closes at six each evening.", NEXT[1])]

    def crashing(module, data, function="extract"):
        if function == "examine" and data[2] == 0:
            return isolation.isolated("os", 1, "_exit")
        return isolation.isolated(module, data, function)

    project.write("a.pdf", pdf(["The gate closes at six each evening."], NEXT, ["More."]))
    monkeypatch.setattr("cite2site_adapters.pdf.document.isolated", crashing)
    assert [project.status(each) for each in citations] == ["changed", "resolved"]
