"""Files as Zotero, Better BibTeX and people write them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from cite2site.errors import C2SError
from cite2site.ledger.source import SourceFields
from cite2site.sources.exchange import attachments, latex
from cite2site.sources.exchange.reading import entry_of, parse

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


ZOTERO_RIS = """TY  - JOUR
ID  - godel_uber_1931
TI  - Über formal unentscheidbare Sätze
      der Principia Mathematica
AU  - Gödel, Kurt
T2  - Monatshefte für Mathematik und Physik
DA  - 1931/12//
PY  - 1931
DO  - 10.1007/BF01700692
SP  - 173
EP  - 198
UR  - https://example.org/a_b%20c?d=1&e=~f#g
Y2  - 2024/05/06/10:11:12
KW  - logic
proof theory
ER  -
"""
PANDOC_YAML = """---
references:
- id: godel_uber_1931
  type: article-journal
  title: Über formal unentscheidbare Sätze der Principia Mathematica
  author:
  - {family: Gödel, given: Kurt}
  container-title: Monatshefte für Mathematik und Physik
  issued: 1931-12
  accessed:
  - {year: 2024, month: 5, day: 6}
  page: 173-198
  DOI: 10.1007/BF01700692
  URL: https://example.org/a_b%20c?d=1&e=~f#g
  keyword: logic, proof theory
...
"""
SAMPLES = {"bibtex": ZOTERO_BIB, "csl": ZOTERO_CSL, "ris": ZOTERO_RIS, "yaml": PANDOC_YAML}


def described(raw):
    return replace(entry_of(raw).fields, citekey=None, original=None, retrieval_status=None)


def read(text):
    parsed = parse(text.encode())
    assert not parsed.broken
    return list(map(described, parsed.entries))


def bib(fields, kind="book"):
    return read(f"@{kind}{{a, {fields}}}")[0]


def item(**fields):
    return read(json.dumps([{"id": "a", **fields}]))[0]


@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_zoteros_exports_are_read_however_they_were_saved(text, encoding, line_end):
    data = text.replace("\n", line_end).encode(encoding)
    (raw,) = parse(data).entries
    assert (raw.where, raw.citekey, described(raw)) == ("Entry 1 (godel_uber_1931)", "godel_uber_1931", PAPER)
    assert entry_of(raw).warnings == ()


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
        (
            r"Jose Mu\~noz and J.~R. Br{\ocirc{u}}na and Fran\c cois Roy",
            ("Muñoz, Jose", "Brůna, J. R.", "Roy, François"),
        ),
        ("family=Berg, given=Ola, suffix=III, juniorcomma=true", ("Berg, III, Ola",)),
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
    assert page == SourceFields(type="webpage", title="[No title]", url="https://example.org/a_b")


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


def beside_a_good_entry(text):
    whole = f"@book{{good,}}\n{text}" if isinstance(text, str) else json.dumps([{"id": 1}, {"id": "bad", **text}])
    return parse(whole.encode())


@pytest.mark.parametrize(
    ("text", "cause", "field", "value"),
    [
        ("@book{bad, year = {19XX}}", "'19XX' is not a number", "year", None),
        ("@book{bad, date = {2021-02-30}}", "no date 2021-02-30", "year", 2021),
        ("@book{bad, date = {2021-02}, year = 2012}", "its year is 2012", "year", 2021),
        ("@book{bad, title = {A}, Title = {B}}", "given twice", "title", "A"),
        ("@book{bad, journal = IEEE_J}", "no @string", "container", "IEEE_J"),
        ("@book{bad, doi = {none}}", "not of the form", "doi", None),
        ("@book{bad, url = {www.example.org}}", "does not begin", "url", None),
        ({"issued": {"date-parts": [["19o5"]]}}, "'19o5' is not a number", "year", None),
        ({"issued": {"date-parts": [1905]}}, "not a date", "year", None),
        ({"author": "UNESCO"}, "not a list of names", "authors", ("UNESCO",)),
        ({"title": {"en": "T"}}, "`title` is not text", "title", "[No title]"),
    ],
)
def test_an_odd_value_is_named_and_gives_only_what_is_certain(text, cause, field, value):
    entry = entry_of(beside_a_good_entry(text).entries[1])
    assert cause in " ".join(entry.warnings)
    assert getattr(entry.fields, field) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@book{bad, title = {Open}\n@book{next, title = {T}}", "not valid BibTeX"),
        ("@book{bad, title = {Cut sho", "end of file"),
        ("@book{bad, note = {N} year = {1905}}", "`note` does not end"),
        ("@book{bad, title = {T}},\n year = {1905}}", "line 3"),
        ("@book{bad, title = {T}}\n@book next, title = {T}}", "in no entry"),
    ],
)
def test_a_broken_entry_is_named_by_number_id_and_cause_and_spoils_no_other(text, cause, capsys):
    parsed = beside_a_good_entry(text)
    (broken,) = parsed.broken
    assert broken.message.startswith("Entry 2 (bad)")
    assert cause in broken.message
    assert parsed.entries[0].citekey == "good"
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "data", [b"%PDF-1.7\nobj", b'[{"id": 1}', b"[" * 100_000, b"references: [", b"references:\n- &a {id: a}\n- *a"]
)
def test_a_file_of_another_kind_is_refused(data):
    with pytest.raises(C2SError) as refusal:
        parse(data)
    assert refusal.value.code == "import_invalid"


@settings(max_examples=300)
@given(st.sampled_from(list(SAMPLES.values())), st.data())
def test_a_damaged_file_is_read_or_refused(text, data):
    at = data.draw(st.integers(0, len(text)))
    damage = data.draw(st.sampled_from([*'{}[]",=#@\\$%', "", "null", r"\frac", r"\begin{", r"\sqrt[", r"\verb"]))
    try:
        parsed = parse((text[:at] + damage + text[at + data.draw(st.integers(0, 3)) :]).encode())
        assert [entry_of(raw) for raw in parsed.entries] or parsed.broken
    except C2SError as error:
        assert error.code == "import_invalid"


COMMANDS = [
    r"\textendash ",
    r"\ldots{}",
    r"\textless ",
    r"\textsuperscript{2}",
    r"\"o",
    r"\'{e}",
    r"\'\i{}",
    r"\c c",
    r"\v{S}",
    r"\ss ",
    r"\o{}",
    r"\&",
    r"\_",
    r"\emph{a}",
    r"\~n",
    "--",
    "b ",
]


@given(st.lists(st.sampled_from(COMMANDS)).map("".join))
def test_common_commands_are_read_as_the_latex_parser_reads_them(source):
    assert latex.decode(f"x{source}x") + "α" == latex.decode(f"x{source}x$\\alpha$")


@pytest.mark.parametrize(
    ("field", "paths"),
    [
        ("a.pdf; b c.pdf", ["a.pdf", "b c.pdf"]),
        (
            "Full Text PDF:files/1/a.pdf:application/pdf;Snapshot:files/2/b.html:text/html",
            ["files/1/a.pdf", "files/2/b.html"],
        ),
        (r"Lund\: Wall:C\:\\Users\\e\\a\;b.pdf:application/pdf", ["C:/Users/e/a;b.pdf"]),
        (r"C:\Users\e\a.pdf;D:/b.pdf", ["C:/Users/e/a.pdf", "D:/b.pdf"]),
        (r":a\_b.pdf:PDF;:c.pdf:PDF:https\://example.org/c;:http\://example.org/d:URL", ["a_b.pdf", "c.pdf"]),
        (r":C$\backslash$:/Users/e/a{\_}b.pdf:pdf", ["C:/Users/e/a_b.pdf"]),
        (r":papers/G{\"o}del.pdf:pdf", ["papers/Gödel.pdf"]),
        ("file:///home/e/a%20b.pdf", ["/home/e/a b.pdf"]),
        ("papers/Lund: The Wall.pdf", ["papers/Lund: The Wall.pdf"]),
    ],
)
def test_file_fields_are_read_as_each_program_writes_them(field, paths):
    (raw,) = parse(f"@book{{a, file = {{{field}}}}}".encode()).entries
    assert [spellings[0] for spellings in attachments.paths(raw.original)] == paths


def test_endnotes_entries_without_a_key_are_read():
    assert [each.title for each in read("@book{\n title = {A}\n}\n@book{\n title = {B}}")] == ["A", "B"]


def test_a_yaml_date_range_is_kept_as_csl_json_writes_it():
    (raw,) = parse(b"references:\n- id: a\n  issued:\n  - {year: 1938, season: 2}\n  - {year: 1961}").entries
    assert json.loads(dict(raw.original.fields)["issued"]) == {"date-parts": [[1938, 14], [1961]]}


def test_numbers_and_dashes_are_read_as_office_programs_save_them():
    assert item(issued={"date-parts": [[2001.0, 3.0]]}).date == "2001-03"
    assert read("TY\xa0 – JOUR\nTI  -\xa0Knots\nER  -\n") == [SourceFields(type="article", title="Knots")]


def test_no_break_spaces_are_read_as_spaces():
    assert bib("author = {Charles\xa0Darwin\xa0and\xa0Plato}").authors == ("Darwin, Charles", "Plato")
    assert item(title="On\xa0Liberty").title == "On Liberty"
