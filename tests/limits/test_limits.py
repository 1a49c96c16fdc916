"""Past a limit, input is refused by name; within it, it costs about its size. Commands run under a cap on memory and
processor time, which only a runaway reaches."""

import json
import os
import subprocess
import sys
import unicodedata
import zipfile
from functools import partial
from io import BytesIO

import openpyxl
import pytest
from harness import C2S
from hypothesis import given
from hypothesis import strategies as st

from cite2site.anchoring.stream import nfc
from cite2site.citations import rows
from cite2site.citations.requests import BatchRequest, CiteRequest
from cite2site.errors import C2SError
from cite2site.ledger.events import SourceAdded
from cite2site.ledger.source import SourceFields
from cite2site.ledger.subjects.sources import Sources
from cite2site.notes import syntax
from cite2site.notes.note import front_matter_keys, reading
from cite2site_adapters import AdapterError, adapter_named
from cite2site_adapters.sheets import delimited
from cite2site_adapters.sheets import document as table

capping = pytest.mark.skipif(sys.platform != "linux", reason="caps a process as Linux does")
MANY = 200_000


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1500 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (40, 40))


def capped(project, *args, stdin=subprocess.DEVNULL):
    """The code of a command's refusal, or None."""
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    done = subprocess.run(
        [*C2S, "--json", *args], cwd=project.path, stdin=stdin, env=env, capture_output=True, preexec_fn=cap
    )
    assert done.stdout, (done.returncode, done.stderr[-500:])
    return json.loads(done.stdout).get("error", {}).get("code")


def package(members):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return file.getvalue()


def docx(body):
    links = '<r><l Id="a" Type="/officeDocument" Target="a.xml"/></r>'
    return package({"_rels/.rels": links, "a.xml": f"<document><body>{body}</body></document>"})


def odt(body, **members):
    return package({"content.xml": f"<d><body><text>{body}</text></body></d>", **members})


def repeated(inside):
    return odt(f'<table><table-row number-rows-repeated="900000"><table-cell>{inside}</table-cell></table-row></table>')


TOO_LARGE = {
    "tags.docx": lambda: docx("<p/>" * 10_000_001),
    "blanks.odt": lambda: repeated("<p>a</p>" + "<p/>" * 1000),
    "tags.html": lambda: "<p>" * 10_000_001,
    "tables.html": lambda: "<table><td>" * MANY,
    "astray.html": lambda: "<span><div></span>" * MANY,
    "items.html": lambda: "<li><dd>" * MANY,
    "ruby.html": lambda: "<rt>" * MANY,
    "cells.csv": lambda: ("a," * 999 + "a\n") * 20_001,
    "sparse.csv": lambda: "a," * MANY + "\nb" * MANY,
}


@capping
@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_file_that_stands_for_too_much_is_refused(project, name):
    project.write(name, TOO_LARGE[name]())
    assert capped(project, "read", name) == "artifact_too_large"


@capping
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("read big", "artifact_too_large"),
        ("cite-batch --request big", "batch_too_large"),
        ("link --request big", "batch_too_large"),
        ("source import big", "import_invalid"),
        ("highlights big", "highlights_invalid"),
        ("verify big", "artifact_too_large"),
        ("cite-selection --artifact https://example.invalid/ --whole --snapshot big", "artifact_too_large"),
    ],
)
def test_a_huge_file_is_refused_unread(project, command, code):
    with open(project.path / "big", "wb") as file:
        file.truncate(3 << 30)
    assert capped(project, *command.split()) == code


@capping
@pytest.mark.parametrize(
    ("command", "code"),
    [("cite-batch", "batch_too_large"), ("link --request -", "batch_too_large"), ("verify -", "artifact_too_large")],
)
def test_standard_input_that_never_ends_is_refused(project, command, code):
    with open("/dev/zero", "rb") as endless:
        assert capped(project, *command.split(), stdin=endless) == code


DOUBLING = {
    "inputs": {f"{n}.tex": f"\\input{{{n + 1}}} " * 2 for n in range(40)},
    "includes": {f"{n}.qmd": f"{{{{< include {n + 1}.qmd >}}}}\n\n" * 2 for n in range(40)},
    "macros": {"0.tex": "".join(f"\\def\\{'m' * n}{{" + f"\\{'m' * (n + 1)} " * 2 + "}" for n in range(1, 40)) + "\\m"},
    "aliases": {
        "0.md": "---\na0: &a0 x\n"
        + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
        + "bibliography: *a40\nreferences: *a40\n---\n"
    },
}


@capping
@pytest.mark.parametrize("kind", DOUBLING)
def test_a_manuscript_that_doubles_at_each_step_is_answered(project, kind):
    for name, text in DOUBLING[kind].items():
        project.write(name, text)
    assert capped(project, "verify", next(iter(DOUBLING[kind]))) is None


@capping
@pytest.mark.parametrize("form", ["[{}]", "{}"])
def test_millions_of_rows_are_refused_before_they_are_built(project, form):
    project.write("rows", form.format(("{}," if form[0] == "[" else "{}\n") * 25_000_000))
    assert capped(project, "cite-batch", "--request", "rows") == "batch_too_large"


def test_the_limit_on_rows_holds_in_every_form(project, monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROWS", 2)
    project.write("a.txt", "words")
    row = {"artifact": "a.txt", "lines": "1"}
    for form in (
        lambda count: json.dumps([row] * count).encode(),
        lambda count: f"{json.dumps(row)}\n".encode() * count,
        lambda count: b"artifact,lines\n" + b"a.txt,1\n" * count,
        lambda count: BatchRequest([CiteRequest(**row)] * count),
    ):
        assert len(project.repo.cite_batch(form(2), dry_run=True).created) == 2
        with pytest.raises(C2SError, match="more than 2 rows"):
            project.repo.cite_batch(form(3))


def test_deep_xml_is_refused_with_its_limit(project):
    project.write("a.docx", docx("<a>" * 300 + "</a>" * 300))
    assert "256 levels" in project.refused("read", "a.docx")["message"]


def test_a_workbook_with_two_sheets_of_one_name_is_damaged(project):
    book = openpyxl.Workbook()
    book.create_sheet("Other")
    book.save(file := BytesIO())
    with zipfile.ZipFile(file) as saved:
        members = {name: saved.read(name).replace(b'name="Other"', b'name="Sheet"') for name in saved.namelist()}
    project.write("a.xlsx", package(members))
    assert project.refused("read", "a.xlsx")["code"] == "artifact_damaged"


def test_a_hundred_thousand_rows_are_read():
    row = json.dumps({"artifact": {"uri": "a.md"}, "locator": {"start": 0, "end": 1}, "note": "{" * 50})
    assert len(rows.read_table(f"[{','.join([row] * 100_000)}]".encode(), "artifact", ()).rows) == 100_000


@capping
@pytest.mark.parametrize("entry", ["@misc{k, title = big}", "@misc{k, crossref = {parent}}"])
def test_a_small_library_cannot_stand_for_gigabytes(project, entry):
    project.write(
        "a.bib", f"@string{{big = {{{'a' * 900_000}}}}}\n@book{{parent, title = big}}\n" + f"{entry}\n" * 5000
    )
    assert capped(project, "source", "import", "a.bib") == "import_invalid"


def test_a_note_past_the_limit_is_a_finding(project, monkeypatch):
    monkeypatch.setattr(syntax, "MOST_CHARACTERS", 10)
    project.write("note.md", "It is so [cite:gate].")
    assert project.check() == (1, ["note_unreadable"])


def test_blank_columns_at_the_right_do_not_count_as_cells(monkeypatch):
    for module in (delimited, table):
        monkeypatch.setattr(module, "MOST_CELLS", 10)
    read = partial(adapter_named("delimited").read, name="a.csv", options={})
    assert read(b"a,b,,,,\n" * 5).text.count("b") == 5
    with pytest.raises(AdapterError, match="cells"):
        read(b"a,b,,,,\n" * 6)


def notebook():
    cells = [{"cell_type": "code", "source": "a" * MANY}, *[{"source": "b"}] * 20_000]
    return json.dumps({"cells": cells})


def chat():
    messages = [{"uuid": str(number), "text": "a"} for number in range(20_000)]
    return json.dumps([{"uuid": "a" * MANY, "chat_messages": messages}])


ONCE_QUADRATIC = {
    "accents.txt": lambda: "a" + "\u0301\u0323" * MANY,
    "vowels.txt": lambda: "\u0f73" * MANY,
    "line.rst": lambda: "a " * MANY,
    "strikes.md": lambda: "a" + " ~~a %%a" * MANY,
    "strikes.tex": lambda: "a" + "\\sout[" * MANY,
    "unclosed.html": lambda: "<div/>" * MANY + "a",
    "groups.html": lambda: "<optgroup>" * MANY + "a",
    "wide.csv": lambda: ("a," * 50_000 + "\n") * 3,
    "cells.ipynb": notebook,
    "conversations.json": chat,
    "fences.json": lambda: json.dumps([{"type": "message", "ts": "1772000000.000100", "text": "``` " * MANY}]),
    "formula.docx": lambda: docx(
        f'<oMathPara><d><dPr><sepChr v="{"a" * MANY}"/></dPr>{"<e/>" * 20_000}</d></oMathPara>'
    ),
}


@capping
@pytest.mark.parametrize("name", ONCE_QUADRATIC)
def test_a_repetitive_file_can_be_cited(project, name):
    project.write(name, ONCE_QUADRATIC[name]())
    where = ["--cell", "B3"] if name.endswith(".csv") else ["--start", "0", "--end", "1"]
    assert capped(project, "preflight-selection", "--artifact", name, *where) is None


@capping
def test_repetitive_notes_and_requests_are_answered(project):
    project.write("a.md", "A[^a]. " * 20_000 + "\n\n[^a]: https://example.org/" + ")" * 5 * MANY)
    project.write("b.md", "[" * MANY + " [^a]\n\n[^a]: https://example.org/")
    project.write("columns.csv", "artifact" + ",quote" * MANY)
    project.write("links.csv", f"page,lines,citation,judgement,confidence\nb.md,3,a,partly,{'1' * MANY}x")
    project.write("a.mhtml", f'Content-Type: multipart/a; b="{";" * 5 * MANY}\n\n')
    assert capped(project, "impact", "a.md") is None
    assert capped(project, "cite-batch", "--request", "columns.csv") == "batch_invalid"
    assert capped(project, "link", "--request", "links.csv") == "batch_rejected"
    assert capped(project, "read", "a.mhtml") == "artifact_damaged"


@given(st.text("ae\u0301\u0323\u0f73\u0f72\u1100\u1161\u212b", min_size=65))
def test_sorting_accents_first_composes_them_alike(text):
    assert nfc(text) == unicodedata.normalize("NFC", text)


def test_a_claim_reads_without_its_links():
    assert reading("See [the rules](https://example.org/?a[]=1) and [1].") == "See the rules and [1]."


def test_a_long_ring_of_replacements_is_named_briefly_and_its_tail_is_not_in_it():
    sources = Sources()
    for number in range(1001):
        fields = SourceFields(type="book", title="T", retrieval_status="full", replaces=str((number + 1) % 1000))
        sources.apply(SourceAdded(str(number), fields))
    (problem,) = sources.problems(sources.by_key["0"])
    assert problem.endswith("8 replaces 9 replaces …")
    assert not list(sources.problems(sources.by_key["1000"]))


def test_front_matter_with_an_impossible_escape_has_no_keys():
    assert front_matter_keys(syntax.parse_note("a.md", '---\na: "\\UFFFFFFFF"\n---\n')) == set()


def test_a_url_with_a_broken_address_and_a_setting_with_an_endless_number_are_refused(project):
    for url in "https://u@[::1]:0:p@[::ken=1", "http://[::]@]8":
        assert project.refused("read", url)["code"] == "path_invalid"
    project.write(".c2s/policy.toml", f"[check]\nmax_age_days = {'9' * 5000}\n")
    assert project.refused("status")["code"] == "policy_invalid"


@pytest.mark.parametrize("page", ["<p>Words.<meta", "<p>Words.".ljust((1 << 16) - 5) + "<meta charset=utf-8>"], ids=len)
def test_a_page_is_read_wherever_its_head_is_cut(project, page):
    project.write("a.html", page)
    assert project.ok("cite", "a.html", "Words.")["text"] == "Words."


def test_an_entry_is_named_though_its_key_is_half_a_character(project):
    project.write("a.json", '[{"id": "\\ud800", "title": "Tides", "issued": {"date-parts": "never"}}]')
    (warning,) = project.ok("source", "import", "a.json")["warnings"]
    assert warning.startswith("Entry 1 (\ufffd)")
