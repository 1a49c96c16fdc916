"""What `verify` says of quotations, claims and references."""

import json
import shutil

import pytest
from pdf_maker import pdf

from cite2site import Repository
from cite2site.writing.verify import verdicts

SAFE = '"the wall is not safe for heavy traffic"'


@pytest.mark.parametrize(
    ("text", "verdict", "ok"),
    [
        (f"They found that {SAFE} [@lund2001].", "verbatim", True),
        ('"[T]he wall is not safe for … traffic" [@lund2001].', "faithful", True),
        ('They say "the wall is … safe for heavy traffic" [@lund2001].', "doubtful", True),
        ('They say "nobody can look this up at all" [@shelf].', "unchecked", True),
        (f"They found that {SAFE} [@berg1990].", "wrong_source", False),
        ('They say "the wall is quite safe for heavy traffic" [@lund2001].', "altered", False),
        ('They say "gulls nest on every ledge in spring" [@lund2001].', "not_found", False),
        (f"They found that {SAFE} [@berg1990; @lund2001].", "verbatim", True),
        ('They say "gulls nest on every ledge in spring" [@lund2001; @shelf].', "unchecked", True),
        (f"They found that {SAFE} (Lund 2001, 4).", "verbatim", True),
        (f"They found that {SAFE} ([the report](wall.txt)).", "verbatim", True),
    ],
)
def test_each_quotation_gets_its_verdict_and_nothing_is_written(desk, text, verdict, ok):
    desk.paper(text)
    before = set(desk.path.rglob("*"))
    answer = desk.verify()
    assert ([item["verdict"] for item in answer["items"]], answer["ok"]) == ([verdict], ok)
    assert (answer["items"][0]["line"], answer["summary"]) == (5, {verdict: 1})
    assert desk.verify("p.md", "--strict")["ok"] == (verdict in ("verbatim", "faithful"))
    assert set(desk.path.rglob("*")) == before


def test_a_wrong_page_names_the_right_one(desk):
    desk.write(
        "wall.pdf", pdf(["Nothing to see on this one."], ["We found that the wall is not safe for heavy traffic."])
    )
    desk.write("refs.bib", "@report{lund2001, title={The Wall}, file={wall.pdf}}")
    desk.paper(f"They found that {SAFE} [@lund2001, p. 1].\n\nThey found that {SAFE} [@lund2001, p. 2].")
    wrong, right = desk.verify()["items"]
    assert (wrong["verdict"], wrong["page"], right["verdict"]) == ("wrong_page", "2", "verbatim")


@pytest.mark.parametrize("given", ["p.~1, a private remark", "a private remark on p.~1"])
def test_a_finding_names_the_page_without_the_writers_remark(desk, given):
    desk.write("wall.pdf", pdf(["Nothing to see."], ["We found that the wall is not safe for heavy traffic."]))
    desk.write("refs.bib", "@report{lund2001, title={The Wall}, file={wall.pdf}}")
    words = "the wall is not safe for heavy traffic"
    desk.write("p.tex", f"They found that ``{words}'' \\cite[{given}]{{lund2001}}.\n\\bibliography{{refs}}\n")
    (finding,) = desk.verify("p.tex")["findings"]
    assert finding["message"] == "The quotation is on page 2 of lund2001, not at p. 1."


def test_a_finding_does_not_repeat_a_link_whose_secrets_cannot_be_taken_out(desk):
    desk.paper(f"They found that {SAFE} ([report](https://ann:hunter2@example.invalid:99999/?token=hunter2)).")
    answer = desk.verify()
    assert [finding["code"] for finding in answer["findings"]] == ["quotation_unchecked"]
    assert "hunter2" not in str(answer["findings"])


def test_a_claim_gets_passages_and_the_figures_that_none_of_its_works_has(desk):
    desk.paper("The wall moved by 21 mm in 1998 [@lund2001; @berg1990].")
    answer = desk.verify()
    lund, berg = answer["items"]
    assert (lund["verdict"], lund["passages"][0]["text"]) == (None, "It moved by 12 mm in 1998.")
    assert lund["unsupported_figures"] == berg["unsupported_figures"] == ["21"]
    assert [finding["code"] for finding in answer["findings"]] == ["figure_unsupported"]


def test_an_unknown_key_and_a_wrong_year_are_findings(desk):
    desk.paper("# Walls [@nowhere]\n\nLund (1965) found that the wall moves [@lund2001]. Walls move [@lund2010].")
    found = [(each["code"], each["subject"], each["line"]) for each in desk.verify()["findings"]]
    assert found == [
        ("reference_unknown", "nowhere", 5),
        ("reference_unknown", "lund2010", 7),
        ("year_differs", "lund2001", 7),
    ]


def test_a_handle_is_no_key_where_there_is_no_library(desk):
    desk.write("p.md", "Thanks to @someone for the fix.\n")
    assert desk.verify() | {"works": []} == desk.verify() and desk.codes() == []


def test_standard_input_is_a_manuscript(desk):
    text = b'They say "the wall is quite safe for heavy traffic" [@lund2001].'
    (item,) = desk.verify("-", "--bibliography", "refs.bib", stdin=text)["items"]
    assert (item["note"], item["verdict"]) == ("<stdin>", "altered")


def test_included_files_share_the_main_files_library_and_are_read_once(desk):
    desk.write("main.tex", "\\begin{document}\n\\input{parts/one}\n\\bibliography{refs}\n\\end{document}\n")
    desk.write("parts/one.tex", "\\input{main}\n\nThey found that ``the wall is not safe''~\\cite{lund2001}.\n")
    (item,) = desk.verify("parts/one.tex", "main.tex")["items"]
    assert (item["note"], item["line"], item["verdict"]) == ("parts/one.tex", 3, "verbatim")


def test_a_quarto_project_names_its_library_once(desk):
    desk.write("_quarto.yml", "bibliography:\n  - refs.bib\n")
    desk.write("chapters/one.qmd", f"They found that {SAFE} [@lund2001].\n")
    assert desk.verdicts("chapters") == ["verbatim"]


def test_a_manuscript_cannot_reach_outside_until_the_folder_is_named(desk, tmp_path):
    (tmp_path / "away").mkdir()
    shutil.move(desk.path / "wall.txt", tmp_path / "away")
    (tmp_path / "away" / "more.tex").write_text("They say ``gulls nest on every ledge''~\\cite{berg1990}.\n")
    desk.write("refs.bib", "@report{lund2001, title={The Wall}, file={../away/wall.txt}}\n@book{berg1990, title={P}}")
    desk.write(
        "p.tex", "They found that ``the wall is not safe''~\\cite{lund2001}.\n\\input{../away/more}\\bibliography{refs}"
    )
    answer = desk.verify("p.tex")
    assert [item["verdict"] for item in answer["items"]] == ["unchecked"]
    assert (answer["findings"][0]["code"], "--sources" in answer["findings"][0]["hint"]) == ("include_unreadable", True)
    assert sorted(desk.verdicts("p.tex", "--sources", tmp_path / "away")) == ["unchecked", "verbatim"]


def test_an_agent_cannot_name_a_folder_outside(desk, tmp_path):
    (tmp_path / "other.md").write_text("Private.")
    with pytest.raises(Exception, match="lies outside"):
        Repository(cwd=desk.path, required=False).verify(tmp_path / "other.md", outside=False)


def test_a_broken_source_or_entry_is_named_and_spoils_nothing_else(desk):
    desk.write("bad.pdf", b"%PDF-1.4 nothing")
    desk.write(
        "refs.bib", (desk.path / "refs.bib").read_text() + "@book{bad, title={B}, file={bad.pdf}}\n@book{cut, title={"
    )
    desk.paper(f'They say "this cannot be looked up" [@bad].\n\nThey found that {SAFE} [@lund2001].')
    assert desk.verdicts() == ["unchecked", "verbatim"]
    assert set(desk.codes()) == {"source_unreadable", "library_entry_unreadable", "quotation_unchecked"}


def test_a_missing_library_is_one_error(desk):
    (desk.path / "refs.bib").unlink()
    desk.paper("Walls move [@lund2001]. Ports silt up [@berg1990].")
    assert desk.codes() == ["library_unreadable"]


def test_a_page_is_fetched_only_when_asked(desk, site):
    url = site.set("/wall", "<p>We found that the wall is not safe for heavy traffic.</p>")
    desk.write("p.md", f"They found that {SAFE}.[^1]\n\n[^1]: The Wall: {url}\n")
    assert (desk.verdicts(), site.requests) == (["unchecked"], [])
    assert desk.verdicts("p.md", "--fetch") == ["verbatim"]


def test_the_terminal_shows_faults_first_with_a_diff_and_then_the_counts(desk):
    desk.paper(
        f'{SAFE} [@lund2001].\n\nIt says "no one has a copy of this" [@shelf].\n\n'
        '"the wall is quite safe for heavy traffic" [@lund2001].'
    )
    lines = desk.run("verify", "p.md").out.splitlines()
    assert lines[0].startswith("p.md:9: error [quotation_altered]")
    assert "[-not-]{+quite+}" in lines[1]
    assert any(line.startswith("Unchecked: 1 quotation of shelf") for line in lines)
    assert lines[-1] == "Failed. 3 quotations: 1 verbatim, 1 unchecked, 1 altered. 0 claims."


@pytest.mark.parametrize("format", ["github", "sarif", "junit"])
def test_a_report_for_ci_holds_no_words_of_the_manuscript_or_its_sources(desk, format):
    desk.paper('They say "the wall is quite safe for heavy traffic" [@lund2001]. It moved by 21 mm [@lund2001].')
    result = desk.run("verify", "p.md", "--format", format)
    assert (result.code, "quotation_altered" in result.out) == (1, True)
    assert [word for word in ("heavy", "quite", "moved") if word in result.out + result.err] == []


def test_a_cache_changes_no_answer_and_forget_erases_it(desk, monkeypatch):
    desk.ok("init")
    desk.paper(f"They found that {SAFE} [@lund2001]. It moved by 21 mm [@lund2001].")
    first, cache = desk.verify(), desk.path / ".c2s/local/cache"
    with monkeypatch.context() as patch:
        patch.setattr("cite2site.writing.verify.asking._Reader", None)
        assert desk.verify() == first
    for path in cache.iterdir():
        path.write_bytes(path.read_bytes().replace(b"verbatim", b"faithful"))
    assert desk.verify() == first
    desk.write("wall.txt", "The engineers found that the wall is now safe for heavy traffic.\n")
    assert desk.verdicts()[0] == "altered"
    desk.ok("forget", desk.cite("wall.txt", "--lines", 1))
    assert not any(b"heavy" in path.read_bytes() for path in (desk.path / ".c2s").rglob("*") if path.is_file())


def test_the_answer_fits_its_schema(desk):
    from harness import ROOT
    from jsonschema import validate

    desk.paper(f"They found that {SAFE} [@berg1990]. It moved by 21 mm [@lund2001].")
    validate(desk.verify(), json.loads((ROOT / "schemas" / "answer-verify.json").read_bytes()))


def test_past_the_bound_on_searches_the_unfound_are_sought_first_and_the_rest_still_fail(desk, monkeypatch):
    monkeypatch.setattr(verdicts, "MOST_SEARCHES", 1)
    monkeypatch.setattr(verdicts, "FEWEST_SOUGHT", 1)
    altered, misplaced = '"the wall is quite safe for heavy traffic" [@lund2001].', f"{SAFE} [@berg1990]."
    desk.paper("\n\n".join([altered, misplaced, misplaced]))
    assert [item["verdict"] for item in desk.verify()["items"]] == ["altered", "wrong_source", "not_found"]
