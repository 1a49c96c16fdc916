"""What is exported is imported unchanged, and other programs can read it."""

import json
import shutil
import subprocess
import unicodedata
from typing import get_args

import pytest
from harness import need
from hypothesis import given, settings
from hypothesis import strategies as st

from cite2site.ledger.source import SourceFields, SourceType
from cite2site.sources.exchange.reading import entry_of, parse
from cite2site.sources.exchange.writing import write

KEY = "7K2M9QX4TB"
both = pytest.mark.parametrize("form", ["csl", "bibtex"])

AWKWARD = [
    *"{}\\%&~$#_^\"'`,;=@<>|!?- ",
    "--",
    "''",
    " and ",
    ", ",
    "<i>",
    "</i>",
    "\\url{",
    "others",
    "family=",
    "\u0301",
]
pieces = st.sampled_from([*AWKWARD, "van ", "é", "a", "1"]) | st.characters(exclude_categories=["Cc", "Cs"])
texts = st.lists(pieces, max_size=12).map(lambda parts: unicodedata.normalize("NFC", " ".join("".join(parts).split())))
words = texts.filter(bool)
optional = st.none() | words
days = st.dates().map(str)
records = st.builds(
    SourceFields,
    type=st.sampled_from(get_args(SourceType)) | optional,
    authors=st.lists(words | st.tuples(words, words).map(", ".join), max_size=3).map(tuple),
    year=st.none() | st.integers(-3000, 3000),
    date=days | days.map(lambda day: day[:7]) | optional,
    retrieved_on=days | optional,
    tags=st.lists(words, max_size=3).map(tuple),
    artifacts=st.lists(st.text(min_size=1), max_size=2).map(tuple),
    peer_reviewed=st.none() | st.booleans(),
    **dict.fromkeys(("title", "container", "pages", "publisher", "url", "doi", "summary"), optional),
    **dict.fromkeys(("retrieval_status", "credibility", "replaces", "citekey"), optional),
)

PAPER = SourceFields(
    type="article",
    title="Zur Elektrodynamik bewegter Körper",
    authors=("Einstein, Albert",),
    year=1905,
    date="1905-09-26",
    container="Annalen der Physik",
    pages="891-921",
    doi="10.1002/andp.19053221004",
    retrieval_status="full",
    peer_reviewed=True,
    artifacts=("papers/1905.pdf",),
)


def again(text):
    (raw,) = parse(text.encode()).entries
    return entry_of(raw)


@both
@settings(max_examples=300)
@given(fields=records)
def test_any_record_survives_export_and_import(form, fields):
    entry = again(write(form, [(KEY, fields)]))
    assert (entry.key, entry.fields) == (KEY, fields)


@given(title=words)
def test_any_title_survives_in_the_standard_bibtex_field(title):
    assert "c2s-title" not in write("bibtex", [(KEY, SourceFields(title=title))])


@both
@pytest.mark.parametrize("kind", get_args(SourceType))
def test_each_type_is_read_back_without_our_own_fields(form, kind):
    entry = again(write(form, [(KEY, SourceFields(type=kind))]).replace("c2s", "other"))
    assert (entry.key, entry.fields.type) == (None, kind)


@both
def test_no_records_make_a_file_of_no_entries(form):
    assert parse(write(form, []).encode()).entries == []


@both
def test_an_edit_to_an_export_wins_over_our_exact_copy(form):
    text = write(form, [(KEY, SourceFields(type="report", authors=("{UNESCO}",)))])
    assert again(text).fields.authors == ("{UNESCO}",)
    assert again(text.replace("UNESCO", "UNICEF", 1)).fields.authors == ("UNICEF",)


def test_csl_keeps_only_our_own_fields_under_custom():
    (item,) = json.loads(write("csl", [(KEY, PAPER)]))
    assert (item["id"], item["type"], item["issued"]) == (KEY, "article-journal", {"date-parts": [[1905, 9, 26]]})
    assert item["custom"] == {
        "c2s_key": KEY,
        "retrieval_status": "full",
        "peer_reviewed": True,
        "artifacts": ["papers/1905.pdf"],
    }


def test_bibtex_is_written_as_a_person_would_write_it():
    assert write("bibtex", [(KEY, PAPER)]).splitlines() == [
        "@article{7K2M9QX4TB,",
        "  title = {{Zur Elektrodynamik bewegter Körper}},",
        "  author = {Einstein, Albert},",
        "  year = {1905},",
        "  month = sep,",
        "  date = {1905-09-26},",
        "  journal = {{Annalen der Physik}},",
        "  pages = {891--921},",
        "  doi = {10.1002/andp.19053221004},",
        "  c2s-key = {7K2M9QX4TB},",
        "  c2s-retrieval-status = {full},",
        "  c2s-peer-reviewed = {true},",
        '  c2s-artifacts = {["papers/1905.pdf"]},',
        "}",
    ]


@pytest.mark.parametrize(("form", "reader"), [("csl", "csljson"), ("bibtex", "bibtex"), ("bibtex", "biblatex")])
def test_pandoc_reads_the_titles_and_names(form, reader):
    need(shutil.which("pandoc"), "Pandoc")
    titles = ["DNA {and} RNA", "} Open { Brace {", r"50% & $5 ~ C:\dir #1 a_b^c <|>", "Use --force", "吾輩は猫である"]
    titles += ['The "Best" of `ls`', "Darwin's Finches"]
    authors = ("夏目, 漱石", "van Gogh, Vincent", "King, Jr., Martin Luther", "Food and Agriculture Organization")
    fields = [SourceFields(type="book", title=title, authors=authors, artifacts=("a_b.pdf",)) for title in titles]
    text = write(form, [(f"KEY{number}", record) for number, record in enumerate(fields)])
    done = subprocess.run(["pandoc", "-f", reader, "-t", "csljson"], input=text.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr
    items = json.loads(done.stdout)
    # Pandoc curls quotation marks.
    assert [item["title"].translate(str.maketrans("“”’‘", '""\'`')) for item in items] == titles
    soseki, gogh, king, organisation = items[0]["author"]
    assert soseki == {"family": "夏目", "given": "漱石"}
    assert sorted(gogh.values()) == ["Gogh", "Vincent", "van"]
    assert king == {"family": "King", "given": "Martin Luther", "suffix": "Jr."}
    assert organisation == {"literal": "Food and Agriculture Organization"}
