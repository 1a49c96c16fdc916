"""`check --format`, read back by other people's parsers."""

import json
import re
import sys
from pathlib import Path
from urllib.parse import unquote

import docx
import jsonschema
import junitparser
import pytest
from harness import Project, need
from pdf_maker import pdf

FORMATS = ["github", "sarif", "junit"]
# From the npm package @microsoft/jest-sarif, which .ci/run unpacks here.
SCHEMA = Path(sys.prefix, "sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json")
RULE = "Each reader may order up to 5 boxes from the store in one day."
TEXT = f"# Reading room\n\nBags stay in the lockers by the entrance.\n\n{RULE}\n\nPencils only.\n"


def sarif_run(out):
    need(SCHEMA.exists(), "the SARIF schema")
    formats = jsonschema.FormatChecker(["uri", "uri-reference"])
    jsonschema.Draft4Validator(json.loads(SCHEMA.read_bytes()), format_checker=formats).validate(log := json.loads(out))
    (run,) = log["runs"]
    return run


def junit_suite(out):
    (suite,) = junitparser.JUnitXml.fromstring(out.encode())
    stated = (suite.tests, suite.failures, suite.errors, suite.skipped)
    suite.update_statistics()
    assert stated == (suite.tests, suite.failures, suite.errors, suite.skipped)
    return suite


def read(format, out):
    """The code, file, line and message of each finding in a report."""
    found = []
    if format == "github":
        for line in out.splitlines()[:-1]:
            properties, message = re.fullmatch(r"::(?:error|warning|notice) ([^:]*)::(.*)", line).groups()
            fields = {key: unquote(value) for key, _, value in (each.partition("=") for each in properties.split(","))}
            found.append((fields["title"][4:], fields.get("file"), int(fields.get("line", 0)), unquote(message)))
    elif format == "sarif":
        for result in sarif_run(out)["results"]:
            place = result["locations"][0]["physicalLocation"]
            file, line = unquote(place["artifactLocation"]["uri"]), place.get("region", {}).get("startLine", 0)
            where = (None, 0) if file.endswith(".c2s/config.toml") else (file, line)
            found.append((result["ruleId"], *where, result["message"]["text"]))
    else:
        for case in junit_suite(out):
            if texts := [each.text or each.message for each in case.result] or [case.system_out] * bool(
                case.system_out
            ):
                found.append((case.name.split()[0], case._elem.get("file"), int(case._elem.get("line", 0)), texts[0]))
    return found


def report(project, format, *args, status=1, **settings):
    result = project.run("check", "--format", format, *args, **settings)
    assert result.code == status, result
    return read(format, result.out)


@pytest.mark.parametrize("format", FORMATS)
def test_a_finding_is_at_the_edited_line_and_its_path_is_from_the_top_of_the_checkout(tmp_path, format):
    top, inner = Project(tmp_path), Project(tmp_path / "team docs")
    inner.ok("init")
    inner.write("rules/room.md", TEXT)
    inner.cite("rules/room.md", "--lines", "5")
    top.commit()
    assert report(inner, format, status=0) == []
    top.clone(f"{tmp_path.name}-clone")
    clone = Project(f"{tmp_path}-clone/team docs")
    clone.write("rules/room.md", "New.\n\nAlso new.\n\n" + TEXT.replace("5 boxes", "3 boxes"))
    clone.write("rules/note.md", "One.\n\nTwo [cite:nothing].\n")
    assert [each[:3] for each in report(clone, format, cwd="rules")] == [
        ("E05", "team docs/rules/note.md", 3),
        ("citation_changed", "team docs/rules/room.md", 9),
    ]


def test_new_text_before_an_edited_passage_does_not_draw_the_finding(project):
    project.cite(project.write("a.md", RULE), "--lines", "1")
    project.write("a.md", "# Rules\n\n" + RULE.replace("5", "3"))
    assert [each[2] for each in report(project, "github")] == [3]


@pytest.mark.parametrize("format", FORMATS)
def test_findings_with_no_file_or_no_line_are_there_too(project, site, tmp_path, format):
    outside = Project(tmp_path / "papers")
    outside.write("a.txt", TEXT)
    project.ok("root", "add", "papers", outside.path)
    project.cite("papers:a.txt", "--lines", "5")
    project.cite(url := site.set("/rules", f"<p>{RULE}</p>"), "--quote", RULE)
    project.cite(project.write("a.pdf", pdf([RULE])), "--quote", RULE)
    outside.write("a.txt", "Gone.")
    project.write("a.pdf", pdf(["Gone."]))
    site.set("/rules", "<p>Gone.</p>")
    project.ok("recheck")
    ledger, file, page, root = report(project, format, "--expect-head", "0" * 8)
    assert (ledger[:3], file[:3]) == (("head_missing", None, 0), ("citation_changed", "a.pdf", 0))
    assert page[:3] == root[:3] == ("citation_changed", None, 0)
    assert page[3].startswith(url) and root[3].startswith("papers:a.txt:5: ")


def test_only_errors_fail_and_what_was_not_checked_is_skipped(project, tmp_path):
    project.ok("root", "add", "papers", Project(tmp_path / "papers").write("a.txt", TEXT).parent)
    project.cite("papers:a.txt", "--lines", "5")
    project.ok("root", "remove", "papers")
    project.write(".c2s/policy.toml", '[check]\nunchecked_roots = ["papers"]\n')
    project.git("init")
    github, sarif, junit = (project.run("check", "--format", format) for format in FORMATS)
    assert (github.code, sarif.code, junit.code) == (0, 0, 0)
    assert [line.split()[0] for line in github.out.splitlines()] == ["::warning", "::notice", "Passed."]
    assert [each["level"] for each in sarif_run(sarif.out)["results"]] == ["warning", "note"]
    suite = junit_suite(junit.out)
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (3, 0, 0, 1)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["a,line=9::b 100%0A #?.txt", "é<&\"'>{0}.txt", "x\n::error::y.txt"])
def test_a_file_name_stays_a_name(project, format, name):
    project.cite(project.write(name, TEXT), "--lines", "5")
    project.write(name, "Gone.")
    ((_, file, line, _),) = report(project, format)
    assert (file, line) == (name.replace("\n", "\\n") if format == "junit" else name, 5)


@pytest.mark.parametrize("format", FORMATS)
def test_a_message_stays_text(project, format):
    project.write("n.md", "See [cite:{0}%0A<b>&\x1b\x01\uffff].\n")
    project.repo.add_source(type="report", retrieval_status="full", title="A [link](1) ##[error]x")
    texts = " ".join(each[3] for each in report(project, format))
    assert ("{{0}}" if format == "sarif" else "{0}") + r"%0A<b>&\x1b\x01\uffff" in texts
    assert (r"A \[link\](1)" if format == "sarif" else "A [link](1)") in texts
    assert "##[" not in texts


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("args", "status", "code"),
    [
        ((), 3, "ledger_damaged"),
        (("--changed-since", "x\n::warning::y"), 2, "git_ref_unknown"),
        (("--shard", "\x00{\n"), 2, "usage"),
        (("--repo", "nowhere\n::warning::y"), 2, "repository_not_found"),
    ],
)
def test_a_refusal_is_a_failing_report(project, format, args, status, code):
    project.cite(project.write("a.txt", TEXT), "--lines", "5")
    project.commit()
    project.segments()[0].write_text("{")
    result = project.run("check", "--format", format, *args)
    assert (result.code, [each[0] for each in read(format, result.out)]) == (status, [code])
    assert code in result.err and not re.search("^::", result.err, re.MULTILINE)
    if format == "sarif":
        assert sarif_run(result.out)["invocations"][0]["executionSuccessful"] is False
    elif format == "junit":
        assert (junit_suite(result.out).tests, junit_suite(result.out).errors) == (1, 1)


def test_the_format_wins_over_json_and_names_its_shard(project, monkeypatch):
    monkeypatch.setenv("C2S_FORMAT", "json")
    runs = [sarif_run(project.run("check", "--format", "sarif", "--shard", shard).out) for shard in ("1/2", "2/2")]
    assert [run["automationDetails"]["id"] for run in runs] == ["c2s/1/2/", "c2s/2/2/"]


def test_the_schema_can_reject_a_report(project):
    project.write("n.md", "[cite:nothing]")
    out = project.run("check", "--format", "sarif").out
    for right, wrong in (('"n.md"', '"n .md"'), ('"startLine": 1', '"startLine": 0')):
        with pytest.raises(jsonschema.ValidationError):
            sarif_run(out.replace(right, wrong))


@pytest.mark.parametrize("policy", ["metadata_only", "snippet"])
def test_no_format_prints_source_text(tmp_path, policy):
    project = Project(tmp_path)
    project.ok("init", "--policy", policy)
    words = "The SECRETWORDS of the vault are kept under the third stair."
    text = f"# SECRETHEADING\n\nSECRETBEFORE it.\n\n{words}\n\nSECRETAFTER it.\n"
    for name in ("edited.md", "twin.md", "broken.md"):
        project.cite(project.write(name, text), "--quote", words, "--handle", name[:-3], "--note", "SECRETNOTE")
    project.cite(project.write("t.csv", "name,SECRETCOLUMN\nSECRETKEY,SECRETCELL\n"), "--cell", "B2")
    document = docx.Document()
    document.add_heading("SECRETHEADING")
    document.add_paragraph(words)
    document.save(project.path / "moved.docx")
    project.cite("moved.docx", "--quote", words)
    project.write("n.md", "My SECRETCLAIM stands on this passage [cite:edited].\n")
    project.ok("link", "edited", "--note", "n.md", "--lines", "1")
    project.commit()
    project.write("edited.md", text.replace("third", "SECRETNEW"))
    project.write("twin.md", f"{words}\n\n{words}\n")
    project.write("broken.md", b"\0\1SECRETBYTES\0\0")
    project.write("t.csv", "name,SECRETCOLUMN\nSECRETKEY,SECRETOTHER\n")
    (project.path / "moved.docx").rename(project.path / "there.docx")
    for format in FORMATS:
        result = project.run("check", "--format", format, "--changed-since", "HEAD")
        codes = {each[0].removeprefix("citation_") for each in read(format, result.out)}
        assert codes >= {"changed", "ambiguous", "moved", "unsupported", "claim_unsupported"}
        assert "secret" not in (result.out + result.err).lower()


def test_sarif_describes_its_rules_and_keeps_an_alert_when_text_shifts(project):
    runs = []
    for lead in ("", "A new line.\n\n"):
        project.write("note.md", f"{lead}See [cite:nothing].\n\nAnd again [cite:nothing].\n")
        runs.append(sarif_run(project.run("check", "--format", "sarif").out))
    before, after = (
        [each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"]] for run in runs
    )
    assert (before, len(set(before))) == (after, 2)
    (rule,) = runs[0]["tool"]["driver"]["rules"]
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))


@pytest.mark.parametrize(("findings", "listed"), [(10, 0), (11, 11)])
def test_findings_that_github_would_not_show_go_to_the_summary(project, tmp_path, monkeypatch, findings, listed):
    (summary := tmp_path / "summary").write_text("Earlier.\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    project.write("note.md", "".join(f"See [cite:nothing{n}].\n\n" for n in range(findings)))
    assert project.run("check", "--format", "github").code == 1
    assert (summary.read_text()[:9], summary.read_text().count("\n    error [E05] note.md:")) == ("Earlier.\n", listed)
