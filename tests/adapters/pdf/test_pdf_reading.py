"""A PDF reads as it looks: accents, ligatures, columns and hyphens."""

import pytest
from pdf_maker import Line, drawn_pdf, pdf

from cite2site.anchoring.passages import Passages
from cite2site.anchoring.quoted import QuotedDocument
from cite2site.anchoring.select import QuoteNotFound, occurrences
from cite2site_adapters import adapter_named


def read(data):
    return adapter_named("pdf").read(data, "a.pdf", {})


def selected(document, quote):
    try:
        return [document.text[start:end] for start, end in occurrences(Passages(document), quote, None)]
    except QuoteNotFound:
        return []


ACCENT_AT_LINE_END = r"(Ask K) Tj 31 0.05 Td (\250) Tj -1 -0.05 Td (ohler about the tide.) Tj"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (ACCENT_AT_LINE_END, "Ask Köhler about the tide.\n"),
        (r"[(Ask K) -80 (\250) 413 (ohler now.)] TJ", "Ask Köhler now.\n"),
        (r"[(A cafe) 388 (\264) -55 ( opens.)] TJ", "A café opens.\n"),
        (r"[(The fac) 388 (\270) -55 (ade fell.)] TJ", "The façade fell.\n"),
        (r"(Ask ) Tj 24.5 2.5 Td (\264) Tj -1.5 -2.5 Td (Emile.) Tj (Then go.) '", "Ask Émile.\nThen go.\n"),
        (r"(The authors\264 roles, and `code`.) Tj", "The authors´ roles, and `code`.\n"),
    ],
)
def test_an_accent_joins_the_letter_that_it_is_drawn_over_and_no_other(content, text):
    assert read(drawn_pdf(content)).text == text


@pytest.mark.parametrize("quote", ["Ask Köhler about", "Ask K¨ohler about", "Ask Ko¨hler about"])
def test_a_quote_may_have_an_accent_as_a_viewer_copies_it(quote):
    document = read(drawn_pdf(ACCENT_AT_LINE_END))
    assert selected(document, quote) == ["Ask Köhler about"]
    assert QuotedDocument(document).find(quote).verdict == "verbatim"


def test_a_quote_may_not_leave_out_an_accent():
    document = read(drawn_pdf(ACCENT_AT_LINE_END))
    assert not selected(document, "Ask Kohler about")
    assert not QuotedDocument(document).find("Ask Kohler about")


@pytest.mark.parametrize("code", ["0000", "0002", "0003", "000C", "001E"])
def test_a_ligature_that_its_font_does_not_name_is_neither_a_hyphen_nor_nothing(code):
    document = read(drawn_pdf("(The first of!ce opens.) Tj", fi=code))
    assert document.text == "The first of\ufffdce opens.\n"
    assert selected(document, "The first office opens.") == [document.text.strip()]
    assert not any(selected(document, f"The first {word} opens.") for word in ("ofce", "of-ce", "offence"))


LEFT = [
    "The ferry leaves the north quay at",
    "noon. It calls at both of the is-",
    "lands, and is back before the tide",
    "turns. Nobody may board it after",
    "the bell has rung, unless the mate",
]
RIGHT = [
    "allows it. Tickets are sold in the",
    "hut by the slip. They are good for",
    "one day only, and dogs go free of",
    "charge. Bicycles are carried when",
    "there is room on the lower deck.",
]
IN_ORDER = "\n".join([*LEFT, *RIGHT, ""])


def column(lines, x, top=700):
    return [Line(words, x=x, y=top - 14 * row) for row, words in enumerate(lines)]


def across(*columns):
    return [line for row in zip(*columns, strict=True) for line in row]


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param([*column(LEFT, 60), *column(RIGHT, 260)], id="in order"),
        pytest.param(across(column(LEFT, 60), column(RIGHT, 260)), id="line by line"),
        pytest.param(across(column(LEFT, 60), column(RIGHT, 260, 693)), id="baselines that differ"),
        pytest.param([*column(RIGHT, 260), *column(LEFT, 60)], id="right first"),
    ],
)
def test_columns_read_down_and_then_across(lines):
    title, foot = "A notice to all who travel by the ferry in the summer months", "Harbour office"
    assert read(pdf([Line(title, y=730), *lines, Line(foot, y=40)])).text == f"{title}\n{IN_ORDER}{foot}\n"


def test_a_heading_that_is_drawn_after_its_column_does_not_part_it_from_the_next():
    lines = [*column(RIGHT, 260, 714), *column(LEFT, 60), Line("The ferry", x=60, y=716)]
    assert read(pdf(lines)).text == f"The ferry\n{IN_ORDER}"


def test_highlights_and_pictures_keep_to_their_words_in_columns_that_were_put_in_order():
    right = column(RIGHT, 260)
    right[2] = right[2]._replace(words="~{one day} only, and dogs go free of", annotation="Highlight")
    document = read(pdf(across(column(LEFT, 60), right)))
    [spans] = document.under(0, [shape for shape, _ in document.highlights(0)])
    assert [document.text[start:end] for start, end in spans] == ["one day"]
    drawing = document.draw(0, spans)
    [[(left, top, _, bottom)]], scale = drawing.boxes, 595.28 / drawing.width
    assert (left * scale, 841.89 - (top + bottom) / 2 * scale) == pytest.approx((260, 675), abs=2)


def test_three_columns_are_parted():
    third = [line.replace("the", "our") for line in RIGHT]
    document = read(pdf(across(column(LEFT, 20), column(RIGHT, 210), column(third, 400))))
    assert document.text == IN_ORDER + "\n".join([*third, ""])


def test_a_table_keeps_its_rows():
    terms = ["the north quay gate", "the south quay gate", "the old fish market", "the lower car deck"]
    hours = ["open from six to ten", "shut for the winter", "open on market days", "shut in high winds"]
    document = read(pdf(across(column(terms, 60), column(hours, 260))))
    assert document.text.splitlines() == [f"{term} {hour}" for term, hour in zip(terms, hours, strict=True)]


def test_a_table_of_paragraphs_keeps_its_cells():
    rows = [line for top in (700, 625, 550) for line in (*column(LEFT, 60, top), *column(RIGHT, 260, top))]
    assert read(pdf(rows)).text == IN_ORDER * 3


def test_struck_words_are_found_in_columns_that_were_put_in_order():
    right = column(RIGHT, 260)
    right[2] = right[2]._replace(words="one day only, and ~{dogs} go free of", rule=0.3)
    document = read(pdf(across(column(LEFT, 60), right)))
    for reading in (document, document.former):
        assert [reading.text[start:end] for start, end, _ in reading.inactive(0, len(reading.text))] == ["dogs"]


def test_format_1_is_checked_against_the_text_as_it_was_drawn():
    assert read(drawn_pdf(ACCENT_AT_LINE_END)).former.text == "Ask Kohler about the tide. ¨\n"
    assert read(pdf(across(column(LEFT, 60), column(RIGHT, 260)))).former.text.startswith(f"{LEFT[0]} {RIGHT[0]}\n")


@pytest.mark.parametrize(
    ("was", "now", "status"),
    [
        ("re-sign", "re-\nsign", "resolved"),
        ("re-\nsign", "re-sign", "resolved"),
        ("re-\nsign", "resign", "resolved"),
        ("re-sign and counter-sign", "re-\nsign and counter-sign", "resolved"),
        ("pre- and post-date", "pre-\nand post-date", "resolved"),
        ("file 10-year", "file 10-\nyear", "resolved"),
        ("re-sign", "resign", "changed"),
        ("resign", "re-sign", "changed"),
        ("re-sign", "res-\nign", "changed"),
        ("re-sign", "res-ign", "changed"),
        ("re-sign", "re- sign", "changed"),
        ("file 10-\n20", "file 1020", "changed"),
    ],
)
def test_a_hyphen_may_move_to_or_from_a_line_end_and_otherwise_counts(project, was, now, status):
    sentence = "The members will {} the papers on Monday."
    project.write("a.pdf", pdf(sentence.format(was).split("\n")))
    citation = project.cite("a.pdf", "--quote", sentence.format(was))
    project.write("a.pdf", pdf(["A new first line.", *sentence.format(now).split("\n")]))
    assert project.status(citation) == status


def test_the_pages_of_a_damaged_tree_may_be_examined_in_any_order():
    objects = [
        "<< /Contents 5 0 R /MediaBox{} >>\nstream",
        "<< /Contents 5 0 R >>\nendobj",
        "<< /Pages 4 0 R >>\nendobj",
        "<< /Kids [ 1 0 R 2 0 R 6 ] >>\nendobj",
        "<< >>\nstream\n11 Tf (Dues are paid in March.) Tj endobj",
    ]
    body = "".join(f"{number} 0 obj\n{each}\n" for number, each in enumerate(objects, 1))
    document = read(f"%PDF-1.3\n{body}trailer\n<< /Root 3 0 R >>\n".encode())
    read(pdf(["Another file takes its place in the worker."]))
    assert [document.inactive(at, at + 4) for at in reversed(document.breaks)] == [[], []]
