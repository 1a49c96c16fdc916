"""Files as Zotero, Better BibTeX and people write them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cite2site.errors import C2SError
from cite2site.ledger.source import SourceFields
from cite2site.sources.exchange import Entry
from cite2site.sources.exchange.reading import read_entries

ZOTERO_BIB = r"""
@article{godel_uber_1931,
	title = {Über formal unentscheidbare {Sätze} der {Principia} {Mathematica}},
	url = {https://example.org/a_b%20c?d=1&e=~f#g},
	doi = {10.1007/BF01700692},
	urldate = {2024-05-06},
	journal = {Monatshefte für Mathematik und Physik},
	author = {Gödel, Kurt},
	month = dec,
	year = {1931},
	keywords = {logic, proof theory},
	pages = {173--198},
	annote = {One note},
	annote = {Another},
	file = {Full Text:C\:\\Zotero\\storage\\paper.pdf:application/pdf},
}
"""
ZOTERO_CSL = """[
	{
		"id": "godel_uber_1931",
		"type": "article-journal",
		"container-title": "Monatshefte für Mathematik und Physik",
		"DOI": "10.1007/BF01700692",
		"page": "173-198",
		"keyword": "logic, proof theory",
		"title": "Über formal unentscheidbare Sätze der <i>Principia Mathematica</i>",
		"URL": "https://example.org/a_b%20c?d=1&e=~f#g",
		"author": [{"family": "Gödel", "given": "Kurt"}],
		"accessed": {"date-parts": [["2024", 5, 6]]},
		"issued": {"date-parts": [["1931", 12]]},
		"custom": {"key": "another program's", "retrieval_status": "full"}
	}
]
"""
PAPER = SourceFields(
    type="article",
    title="Über formal unentscheidbare Sätze der Principia Mathematica",
    authors=("Gödel, Kurt",),
    year=1931,
    date="1931-12",
    container="Monatshefte für Mathematik und Physik",
    pages="173-198",
    url="https://example.org/a_b%20c?d=1&e=~f#g",
    doi="10.1007/BF01700692",
    retrieved_on="2024-05-06",
    tags=("logic", "proof theory"),
)


def read(text):
    return [entry.fields for entry in read_entries(text.encode())]


def bib(fields, kind="book"):
    return read(f"@{kind}{{a, {fields}}}")[0]


def item(**fields):
    return read(json.dumps([{"id": "a", **fields}]))[0]


@pytest.mark.parametrize("text", [ZOTERO_BIB, ZOTERO_CSL], ids=["bibtex", "csl"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_zoteros_exports_are_read_however_they_were_saved(text, encoding, line_end):
    data = text.replace("\n", line_end).encode(encoding)
    assert read_entries(data) == [Entry("Entry 1 (godel_uber_1931)", PAPER, None)]


@pytest.mark.parametrize(
    ("source", "title"),
    [
        (r"G{\"o}del, Erd\H{o}s, Fran\c cois, \v{S}, {\'\i}, {\ss}, {\l}", "Gödel, Erdős, François, Š, í, ß, ł"),
        (r"{{The}} \emph{Origin} of {\em Species}: \texttt{a} \mbox{b}", "The Origin of Species: a b"),
        (r"\{\vphantom{\}} {\textbackslash} {\textbar} {\textasciicircum}", "{ \\ | ^"),
        (r"5% of R&D, $5 or $10, \& more", "5% of R&D, $5 or $10, & more"),
        (r"CO$_{\textrm{2}}$, 10\textsuperscript{5}, H$_2$O, $\alpha$", "CO₂, 10⁵, H₂O, α"),
        ("``a'' b--c---d~e\n   f", "“a” b–c—d e f"),
        (r"\mkbibquote{a} \url{http://example.org/~a_b%20} \href{x}{y}", "“a” http://example.org/~a_b%20 y"),
        (r"The \TeX book, \LaTeX{} and \ourtool on \styled{paper}", "The TeXbook, LaTeX and \\ourtool on paper"),
    ],
)
def test_latex_becomes_plain_text(source, title):
    assert bib(f"title = {{{source}}}").title == title


@pytest.mark.parametrize(
    ("source", "authors"),
    [
        (r"Ludwig van Beethoven AND \'Emile Zola", ("van Beethoven, Ludwig", "Zola, Émile")),
        ("King, Jr., Martin Luther and others", ("King, Jr., Martin Luther", "et al.")),
        ("{Food and Agriculture Organization} and Plato", ("Food and Agriculture Organization", "Plato")),
        ("{Example, Inc.} and 夏目 漱石", ("{Example, Inc.}", "夏目 漱石")),
        ("family=Gogh, given=Vincent, prefix=van, useprefix=true", ("van Gogh, Vincent",)),
    ],
)
def test_bibtex_names_are_read_in_each_form(source, authors):
    assert bib(f"author = {{{source}}}").authors == authors


@pytest.mark.parametrize(
    ("person", "name"),
    [
        ({"family": "Gogh", "given": "Vincent", "non-dropping-particle": "van"}, "van Gogh, Vincent"),
        ({"family": "Alembert", "given": "Jean", "non-dropping-particle": "d’"}, "d’Alembert, Jean"),
        ({"family": "Beethoven", "given": "Ludwig", "dropping-particle": "van"}, "Beethoven, Ludwig van"),
        ({"family": "King", "given": "Martin Luther, Jr."}, "King, Jr., Martin Luther"),
        ({"family": "Example, Inc.", "given": ""}, "{Example, Inc.}"),
        ({"literal": "UNESCO"}, "UNESCO"),
    ],
)
def test_csl_names_are_read_in_each_form(person, name):
    assert item(author=[person]).authors == item(editor=[person]).authors == (name,)


@pytest.mark.parametrize(
    ("text", "year", "date"),
    [
        *((text, None, None) for text in ("n.d.", "In press", "[forthcoming]", "")),
        ("2021-03-09T10:00:00Z", 2021, "2021-03-09"),
        ("March 9, 2021", 2021, "2021-03-09"),
        ("2021-00-00", 2021, None),
        ("01/02/2021", 2021, None),
        ("1914/1918", 1914, None),
        ("1914-18", 1914, None),
        ("Spring 2021", 2021, None),
        ("-380", -380, None),
    ],
)
def test_a_date_gives_only_what_is_certain(text, year, date):
    found = [bib(f"date = {{{text}}}"), bib(f"year = {{{text}}}"), item(issued={"literal": text})]
    assert {(fields.year, fields.date) for fields in found} == {(year, date)}


def test_foreign_types_go_to_the_nearest_of_ours():
    kinds = ("InProceedings", "phdthesis", "video", "misc")
    assert [bib("title = {T}", kind).type for kind in kinds] == ["article", "report", "recording", "report"]
    kinds = ("entry-encyclopedia", "post-weblog", "motion_picture")
    assert [item(type=kind).type for kind in kinds] == ["chapter", "webpage", "recording"]
    page = bib(r"howpublished = {\url{https://example.org/a\_b}}", "misc")
    assert page == SourceFields(type="webpage", url="https://example.org/a_b")


def test_macros_cross_references_comments_and_repeated_keys_are_understood():
    part, whole, twin = read("""
        @String{soc = "Royal" # { Society}}
        @comment{jabref-meta: databaseType:bibtex;}
        % @book{gone, title = {Commented out}}
        @inbook{part, TITLE = "A {"}part{"} # 1", % why
          crossref = {whole}}
        @book(whole, title = {Whole}, publisher = "The " # SOC, year = 1665, month = 3)
        @book{part, title = {Twin}, subtitle = {Second}}
    """)
    assert (part.title, part.container, part.date) == ('A "part" # 1', "Whole", "1665-03")
    assert (whole.publisher, twin.title) == ("The Royal Society", "Twin: Second")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@book{bad, year = {19o5}}", "'19o5' is not a number"),
        ("@book{bad, date = {2021-02-30}}", "no date 2021-02-30"),
        ("@book{bad, date = {2021-02}, year = 2012}", "its year is 2012"),
        ("@book{bad, title = {Open}\n@book{next, title = {T}}", "not valid BibTeX"),
        ("@book{bad, title = {Cut sho", "end of file"),
        ("@book{bad, note = {N} year = {1905}}", "`note` does not end"),
        ("@book{bad, title = {T}},\n year = {1905}}", "line 3"),
        ("@book{bad, title = {T}}\n@book next, title = {T}}", "in no entry"),
        ("@book{bad, title = {A}, Title = {B}}", "given twice"),
        ("@book{bad, journal = nowhere}", "no @string"),
        ("@book{bad, author = {A, B, C, D}}", "too many commas"),
        ("@book{bad, c2s-key = {K}, c2s-artifacts = {a.pdf}}", "c2s-artifacts"),
        ({"issued": {"date-parts": [["19o5"]]}}, "'19o5' is not a number"),
        ({"issued": {"date-parts": [1905]}}, "not a date"),
        ({"author": "UNESCO"}, "not a list of names"),
        ({"title": {"en": "T"}}, "`title` is not text"),
        ({"custom": {"c2s_key": "K", "peer_reviewed": "perhaps"}}, "peer_reviewed"),
    ],
)
def test_a_broken_entry_is_refused_by_number_id_and_cause(text, cause, capsys):
    with pytest.raises(C2SError) as refusal:
        read(f"@book{{good,}}\n{text}" if isinstance(text, str) else json.dumps([{"id": 1}, {"id": "bad", **text}]))
    assert refusal.value.code == "import_invalid"
    assert refusal.value.message.startswith("Entry 2 (bad)")
    assert cause in refusal.value.message
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("data", [b"TY  - JOUR\n", b"%PDF-1.7", b'[{"id": 1}', b"[1]", b'{"a": 1}', b"[" * 100_000])
def test_a_file_of_another_kind_is_refused(data):
    with pytest.raises(C2SError) as refusal:
        read_entries(data)
    assert refusal.value.code == "import_invalid"


@settings(max_examples=300)
@given(st.sampled_from([ZOTERO_BIB, ZOTERO_CSL]), st.data())
def test_a_damaged_file_is_read_or_refused(text, data):
    at = data.draw(st.integers(0, len(text)))
    damage = data.draw(st.sampled_from([*'{}[]",=#@\\$%', "", "null", r"\frac", r"\begin{", r"\sqrt[", r"\verb"]))
    try:
        assert len(read(text[:at] + damage + text[at + data.draw(st.integers(0, 3)) :])) == 1
    except C2SError as error:
        assert error.code == "import_invalid"


def test_no_break_spaces_are_read_as_spaces():
    assert bib("author = {Charles\xa0Darwin\xa0and\xa0Plato}").authors == ("Darwin, Charles", "Plato")
    assert item(title="On\xa0Liberty").title == "On Liberty"
