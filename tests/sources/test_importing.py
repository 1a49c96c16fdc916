"""A library goes in, changes, goes in again and comes back out."""

import json
import shutil
import subprocess

import pytest
from harness import Project, need

LIBRARY = r"""
@string{quay = "Quay " # {Press}}
@proceedings{days, title={Rope Days}, editor={Holm, Ida}, publisher=quay, address={Oslo}, year=1993}
@inproceedings{berg93, author={Ola van Berg}, title={Knots in {Norway}}, pages={1--9}, crossref={days}}
@book{v1, author={Lund, Eva}, title={Harbour Law}, volume=1, edition=2, isbn={9780000000002}, year={2001}}
@book{v2, author={Lund, Eva}, title={Harbour Law}, volume=2, year={2001}}
@article{tides, author={Lund, Eva}, title={Tides}, journal=IEEE_J, volume=4, number=2, year=2019, doi={10/abc123}}
@phdthesis{odd, author={Dahl, Per}, school={Oslo}, year={19XX}}
"""
PRIVATE = r"""@misc{a, title={Knots}, annote={SECRET1}, mine={SECRET2}, file={/home/SECRET3/a.pdf},
  url={https://example.org/a?token=SECRET4}, howpublished={\url{file:///home/SECRET5/a}}}"""


def take(project, text, *flags):
    return project.ok("source", "import", project.write("l.bib", text), *flags)


def export(project, format="bibtex", *flags):
    return project.run("sources", "--format", format, *flags).out


def records(project):
    return {each["citekey"]: each for each in project.ok("sources")["sources"]}


def rendered(path):
    arguments = ["pandoc", "--citeproc", "--bibliography", path, "-t", "plain"]
    return subprocess.run(arguments, input=b'---\nnocite: "@*"\n---\n', capture_output=True, check=True).stdout.decode()


def test_pandoc_renders_the_export_as_it_renders_the_library(project):
    need(shutil.which("pandoc"), "Pandoc")
    answer = take(project, LIBRARY)
    assert (answer["new"], project.check()) == (6, (0, []))
    original = rendered(project.path / "l.bib")
    assert "In Rope Days, edited by" in original
    assert rendered(project.write("out.bib", export(project, "bibtex", "--citekeys"))) == original
    assert "In Rope Days, edited by" in rendered(project.write("out.bib", export(project)))


def test_an_export_in_the_other_format_has_its_fields_and_brings_back_the_rest(project, tmp_path):
    take(project, LIBRARY)
    text = export(project, "csl-json", "--citekeys")
    items = {item["id"]: item for item in json.loads(text)}
    assert (items["berg93"]["type"], items["berg93"]["container-title"]) == ("paper-conference", "Rope Days")
    assert (items["v1"]["ISBN"], items["tides"]["issue"]) == ("9780000000002", "2")
    assert ("author" in items["days"], "title" in items["odd"]) == (False, False)
    other = Project(tmp_path / "other")
    other.ok("init")
    take(other, text)
    assert export(other, "bibtex", "--citekeys") == export(project, "bibtex", "--citekeys")


def test_csl_gets_an_entrys_language_and_arxiv_address(project):
    take(project, "@article{a, title={Der Hafen}, langid={german}, eprinttype={arXiv}, eprint={2101.00001}}")
    (item,) = json.loads(export(project, "csl-json"))
    assert (item["language"], item["URL"]) == ("de", "https://arxiv.org/abs/2101.00001")


def test_an_export_under_our_keys_keeps_the_users_keys_and_links(project, tmp_path):
    take(project, LIBRARY)
    other = Project(tmp_path / "other")
    other.ok("init")
    take(other, export(project))
    assert export(other, "bibtex", "--citekeys") == export(project, "bibtex", "--citekeys")


def test_importing_again_records_only_what_the_library_changed_and_keeps_corrections(project):
    keys = take(project, LIBRARY)["keys"]
    project.ok("source", "amend", "v1", "--title", "Port Law")
    before = project.segments()
    again = take(project, LIBRARY.replace("volume=1, edition=2", "edition=2, volume=1"))
    assert (again["keys"], again["updated"], project.segments()) == (keys, [], before)
    changed = take(
        project, LIBRARY.replace("edition=2", "edition=3").replace("{tides,", "{lund19,").replace("Tides", "Seas")
    )
    assert changed["keys"] == keys
    told = {each["citekey"]: each["fields"] for each in changed["updated"]}
    assert told == {"v1": ["edition"], "lund19": ["title", "citekey"]}
    assert "edition = {3}" in (text := export(project))
    assert (text.count("Port Law"), text.count("Harbour Law")) == (1, 1)


def test_another_work_with_a_known_key_does_not_replace_it(project):
    (old,) = take(project, "@book{a, author={Lund, Eva}, title={Knots}}")["keys"]
    answer = take(project, "@book{a, author={Berg, Ola}, title={Tides}}")
    assert (answer["new"], "another work" in answer["warnings"][0]) == (1, True)
    assert old in project.refused("source", "withdraw", "a")["message"]


def test_chapters_that_share_their_books_doi_stay_apart(project):
    chapter = "@incollection{%s, title={%s}, pages={%s}, doi={10.1000/b}}"
    assert [take(project, chapter % each)["new"] for each in (("a", "One", "1-9"), ("b", "Two", "10-19"))] == [1, 1]


def test_a_record_from_before_citation_keys_gains_its_key(project):
    flags = ("--type", "book", "--title", "Knots", "--year", "2001", "--retrieval-status", "full")
    key = project.ok("source", "add", *flags)["key"]
    assert take(project, "@book{a, title={Knots}, year=2001, volume=2}")["keys"] == [key]
    assert records(project)["a"]["retrieval_status"] == "full"


def test_an_import_settles_two_branches_imports(project):
    take(project, "@book{a, title={Knots}, volume=1}")
    project.commit()
    other = project.clone()
    for each, volume in ((project, 2), (other, 3)):
        take(each, f"@book{{a, title={{Knots}}, volume={volume}}}")
    for segment in other.segments():
        shutil.copy(segment, project.path / ".c2s" / "events")
    (finding,) = [each for each in project.run("--json", "check").json["findings"] if each["code"] == "source_conflict"]
    assert "source import" in finding["hint"]
    take(project, "@book{a, title={Knots}, volume=2}")
    assert "source_conflict" not in project.check()[1]


def test_every_broken_entry_is_listed_and_partial_takes_the_rest(project):
    text = "@book{a, title={A} year={1}}\n@book{b, title={B}}\n@book{c, title={C}, c2s-key={K}, c2s-tags={[}}"
    error = project.refused("source", "import", project.write("l.bib", text))
    assert ("(a)" in error["message"], "(c)" in error["message"], "--mode partial" in error["hint"]) == (True,) * 3
    told = project.run("source", "import", "l.bib")
    assert (told.code, told.err.count("(a)"), told.err.count("(c)")) == (2, 1, 1)
    answer = take(project, text, "--mode", "partial")
    assert (answer["new"], [each["row"] for each in answer["rejected"]]) == (1, [1, 3])


@pytest.mark.parametrize(
    ("fields", "reason"),
    [("c2s-key={K}", "its key must be ten"), ('c2s-key={AAAAAAAAAA}, c2s-artifacts={["../a.pdf"]}', "outside")],
)
def test_partial_says_why_it_left_an_entry_out(project, fields, reason):
    answer = take(project, f"@book{{a:b, title={{A}}, {fields}}}\n@book{{b, title={{B}}}}", "--mode", "partial")
    (rejected,) = answer["rejected"]
    assert reason in rejected["message"]


@pytest.mark.parametrize("allowed", [False, True])
def test_private_fields_are_pushed_only_if_the_policy_allows_it_and_never_reach_the_site(project, allowed):
    project.write(".c2s/policy.toml", f"[publish]\npush_private_fields = {str(allowed).lower()}\n")
    take(project, PRIVATE)
    assert export(project).count("SECRET") == 5
    project.commit()
    assert export(project.clone()).count("SECRET") == (5 if allowed else 0)
    assert (b"SECRET" in project.segments()[0].read_bytes()) == allowed
    project.ok("export", "--out", "site")
    published = b"".join(path.read_bytes() for path in (project.path / "site").rglob("*") if path.is_file())
    assert b"SECRET" not in published + project.run("--json", "sources").out.encode()


def test_attached_files_are_tied_beside_the_library_and_through_a_root(project, tmp_path):
    project.write("refs/a.txt", "a")
    (tmp_path / "b.txt").write_text("b")
    project.write("refs/l.bib", f"@book{{a, title={{A}}, file={{a.txt;{(tmp_path / 'b.txt').as_posix()}}}}}")
    assert "c2s root add" in project.ok("source", "import", "refs/l.bib")["warnings"][0]
    assert records(project)["a"]["artifacts"] == ["refs/a.txt"]
    project.ok("root", "add", "papers", tmp_path)
    assert project.ok("source", "import", "refs/l.bib")["updated"][0]["fields"] == ["artifacts"]
    assert records(project)["a"]["artifacts"] == ["refs/a.txt", "papers:b.txt"]
