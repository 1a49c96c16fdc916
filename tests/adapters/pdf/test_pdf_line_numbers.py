"""Numbers that count a page's lines are not its words."""

import pytest
from pdf_maker import Line, pdf

from cite2site.anchoring.quoted import QuotedDocument
from cite2site_adapters import adapter_named

PROSE = [
    "The wall was surveyed in spring. It had moved by",
    "12 mm in one winter, and the engineers who saw it",
    "found that it was not safe for the heavy traf-",
    "fic of the port. Repairs were put off until the",
    "autumn, when the council had at last found the",
    "money for them. The work then took two years.",
]
TEXT = "".join(f"{line}\n" for line in PROSE)


def read(lines):
    return adapter_named("pdf").read(pdf(lines), "a.pdf", {})


def numbered(lines, x, order="after", first=97):
    words = [Line(line, y=700 - 14 * n, x=90) for n, line in enumerate(lines)]
    numbers = [Line(str(first + n), 7, line.y, x) for n, line in enumerate(words)]
    if order == "apart":
        return [*numbers, *words]
    pairs = zip(words, numbers, strict=True) if order == "after" else zip(numbers, words, strict=True)
    return [line for pair in pairs for line in pair]


@pytest.mark.parametrize("order", ["before", "after", "apart"])
@pytest.mark.parametrize("x", [50, 420])
def test_line_numbers_are_left_out_on_either_side_and_in_any_order_of_drawing(x, order):
    document = read(numbered(PROSE, x, order))
    assert document.text == TEXT
    quoted = QuotedDocument(document)
    assert quoted.find("It had moved by 12 mm in one winter").verdict == "verbatim"
    assert quoted.find("not safe for the heavy traffic of the port").verdict == "verbatim"
    assert "101" in document.former.text


def test_every_fifth_line_may_be_numbered():
    words = [Line(line, y=700 - 14 * n, x=90) for n, line in enumerate(PROSE * 5)]
    numbers = [Line(str(n + 1), 7, line.y, 50) for n, line in enumerate(words) if n % 5 == 4]
    assert read([*words, *numbers]).text == TEXT * 5


def test_a_line_may_run_into_the_numbers():
    long = "See the full report of the survey, which the harbour office keeps on its shelves."
    text = read(numbered([*PROSE, long, *PROSE], 420)).text
    assert (text.startswith(TEXT), text.endswith(TEXT)) == (True, True)


@pytest.mark.parametrize(
    "rows",
    [
        ["Eva Lund of the Harbour Office, Oslo"] * 6,
        ["one tablet taken with the morning meal"] * 6,
        ["leek and bean, in the north plot"] * 6,
        PROSE[:4],
    ],
)
def test_the_first_column_of_a_table_stays(rows):
    lines = read(numbered(rows, 50, "before", first=1)).text.splitlines()
    assert [line.split()[0] for line in lines] == [str(n + 1) for n in range(len(rows))]


def test_the_first_column_of_a_table_stays_where_its_cells_have_sentences():
    rows = []
    for n in range(6):
        cells = {50: str(n + 1), 90: "leek and bean in rows", 300: "dug twice. Then left to rest"}
        rows += [Line(words, y=700 - 14 * n, x=x) for x, words in cells.items()]
    assert [word for word in read(rows).text.split() if word.isdigit()] == list("123456")


def test_figures_that_begin_the_lines_of_the_text_stay():
    lines = [f"{1990 + n} {line}" for n, line in enumerate(PROSE)]
    assert read(lines).text.splitlines() == lines
