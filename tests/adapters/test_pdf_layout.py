"""What a PDF's layout shows: footnotes, margins, struck text and headings."""

import io

import pypdfium2
import pytest
from pdf_maker import Line, pdf, separator

from cite2site.anchoring.passages import Passages
from cite2site.anchoring.select import QuoteNotFound, occurrences
from cite2site.anchoring.typeset import skipped
from cite2site_adapters import adapter_named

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
