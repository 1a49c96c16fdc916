import pytest

SOURCE = """\
import os


def retry(job):
    prepare(job, 'first')
    if job.urgent:
        notify(job.owner, 'now')
    record(job.name, 'done')
    return run(job, times=3, label='x')


def other():
    return 1
"""
FORMATTED = SOURCE.replace("'", '"').replace(
    'run(job, times=3, label="x")', 'run(\n        job,  # the job\n        times=3,\n        label="x",\n    )'
)
SYNTAX = ("--compare", "syntax")


def after(project, text, *selection):
    project.write("a.py", SOURCE)
    citation = project.cite("a.py", *selection)
    project.write("a.py", text)
    return project.records()[citation]


@pytest.mark.parametrize(
    "selection", [("--symbol", "retry"), ("--lines", "9"), ("--lines", "5-8"), ("--whole",), ("--quote", "label='x'")]
)
def test_a_formatter_fails_no_citation_and_raises_no_warning(project, selection):
    record = after(project, FORMATTED, *selection, *SYNTAX)
    assert (record["status"], project.check()) == ("resolved", (0, []))
    assert "reformatted" in record["flags"]


def test_a_reformatted_definition_is_found_with_all_its_lines_and_is_not_cited_twice(project):
    record = after(project, FORMATTED, "--symbol", "retry", *SYNTAX)
    assert record["current"]["address"] == "retry, lines 4-13"
    assert project.cite("a.py", "--symbol", "retry", *SYNTAX) == record["citation_id"]


@pytest.mark.parametrize(
    ("selection", "old", "new"),
    [
        (("--symbol", "retry"), "times=3", "times=30"),
        (("--symbol", "retry"), "    record(", "        record("),
        (("--symbol", "retry"), "    )\n", "    )\n    cleanup()\n"),
        (("--symbol", "retry"), "def retry", "@cached\ndef retry"),
        (("--whole",), "return 1\n", "return 1\nmore()\n"),
        (("--lines", "8"), "    record(", "        record("),
        (("--lines", "7"), '        notify(job.owner, "now")', '        pass\n    notify(job.owner, "now")'),
        (("--lines", "8"), 'record(job.name, "done")', 'later(record(job.name, "done"))'),
        (("--lines", "8"), 'record(job.name, "done")', 'record(job.name, "done").undo()'),
        (("--lines", "8"), "record(", "# record("),
        (("--lines", "8"), "def retry", "def abandon"),
        (("--quote", "times=3"), "times=3", "times=3 * 2"),
    ],
)
def test_names_values_and_nesting_fail(project, selection, old, new):
    assert after(project, FORMATTED.replace(old, new), *selection, *SYNTAX)["status"] == "changed"


def test_the_default_is_text_until_the_config_says_otherwise(project):
    assert after(project, FORMATTED, "--symbol", "retry")["status"] == "changed"
    project.write(".c2s/config.toml", 'format = 2\n[code]\ncompare = "syntax"\n')
    assert after(project, FORMATTED, "--lines", "9")["status"] == "resolved"
    assert after(project, FORMATTED, "--lines", "5", "--compare", "text")["status"] == "changed"
    project.write("a.md", "Prose has no syntax to compare.")
    assert project.ok("cite-selection", "--artifact", "a.md", "--lines", "1")["warnings"] == []
    project.write("b.py", "a = 1\nf(")
    assert "compared as text" in project.ok("cite-selection", "--artifact", "b.py", "--lines", "1")["warnings"][0]


def test_a_citation_can_be_switched_to_syntax_and_keeps_it_through_an_acceptance(project):
    citation = after(project, SOURCE, "--symbol", "retry")["citation_id"]
    project.ok("accept-current", citation, *SYNTAX)
    project.write("a.py", SOURCE.replace("=3", "=4"))
    assert project.refused("accept-current", citation, *SYNTAX)["code"] == "confirmation_required"
    project.ok("accept-current", citation, "--symbol", "retry")
    project.write("a.py", FORMATTED.replace("=3", "=4"))
    assert project.status(citation) == "resolved"


def test_code_that_cannot_be_parsed_passes_only_verbatim_and_says_why(project):
    record = after(project, FORMATTED + "def broken(:\n", "--symbol", "retry", *SYNTAX)
    assert (record["status"], record["flags"]) == ("changed", ["unparsable"])
    assert "cannot be parsed at line 18" in project.run("check").out
    project.write("a.py", SOURCE + "def broken(:\n")
    assert project.status(record["citation_id"]) == "resolved"


def test_in_c_only_the_declaration_that_cannot_be_parsed_fails(project):
    text = "int half(int a) { return a/2; }\n\nint twice(int a) { return a*2; }\n"
    project.write("a.c", text)
    half, twice = (project.cite("a.c", "--symbol", name, *SYNTAX) for name in ("half", "twice"))
    project.write("a.c", text.replace("a/2", "a / 2").replace("a*2;", "a * 2 @;"))
    assert (project.status(half), project.status(twice)) == ("resolved", "changed")
    assert "cannot be parsed at line 3" in project.run("check").out


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.py", "two = words(", "syntax_unparsable"),
        ("a.py", "a = 'two words'", "compare_unsupported"),
        ("a.md", "two words", "compare_unsupported"),
        ("a.yaml", "two: words", "compare_unsupported"),
    ],
)
def test_what_has_no_syntax_is_refused(project, name, text, code):
    project.write(name, text)
    assert project.refused("cite-selection", "--artifact", name, "--quote", "two", *SYNTAX)["code"] == code


@pytest.mark.parametrize(
    ("name", "before", "now", "status"),
    [
        ("a.py", "# The {}.\n", "# The gate closes at six\n# in the evening.\n", "resolved"),
        ("a.rs", "/// The {}.\n", "/// The gate closes\n/// at six in the evening.\n", "resolved"),
        ("a.java", "/* The {}. */\n", "/**\n * The gate closes at\n * six in the evening.\n */\n", "resolved"),
        ("a.py", '"""The {}."""\n', '"""The gate closes at six\nin the evening."""\n', "resolved"),
        ("a.py", "# The {}.\n", "# The gate closes at six\n# or seven in the evening.\n", "changed"),
        ("a.py", "# The {}.\n", "# The gate closes at\n# -six in the evening.\n", "changed"),
        ("a.py", "# The {}.\n", "a = 'The gate closes at six  in the evening.'\n", "changed"),
    ],
)
def test_prose_in_a_comment_may_be_rewrapped(project, name, before, now, status):
    project.write(name, before.format(quote := "gate closes at six in the evening"))
    citation = project.cite(name, "--quote", quote)
    project.write(name, now)
    assert project.status(citation) == status


def test_an_occurrence_chooses_among_definitions_of_one_name(project):
    text = "class A:\n    @property\n    def x(self):\n        return 1\n\n"
    text += "    @x.setter\n    def x(self, v):\n        f(v)\n"
    project.write("a.py", text)
    cite = ("cite-selection", "--artifact", "a.py", "--symbol", "A.x")
    assert "1 (lines 2-4), 2 (lines 6-8)" in project.refused(*cite)["message"]
    assert project.refused(*cite, "--occurrence", "3")["code"] == "occurrence_invalid"
    setter = project.ok(*cite, "--occurrence", "2")
    assert setter["current"]["address"] == "A.x#2, lines 6-8"
    project.write("a.py", text.replace("return 1", "return 2"))
    assert project.status(setter["citation_id"]) == "resolved"
    project.write("a.py", text + "        g(v)\n")
    assert project.status(setter["citation_id"]) == "changed"


@pytest.mark.parametrize(
    ("line", "status"),
    [("and  user.is_administrator", "resolved"), ("and user.is_administrator.was_revoked", "changed")],
)
def test_a_line_inside_a_statement_may_be_respaced_but_may_not_grow(project, line, status):
    text = "allowed = (\n    user.has_signed_in_today\n    {}\n)\n"
    project.write("a.py", text.format("and user.is_administrator"))
    citation = project.cite("a.py", "--lines", "3", *SYNTAX)
    project.write("a.py", text.format(line))
    assert project.status(citation) == status


def test_a_line_may_be_reformatted_while_its_twin_is_not(project):
    line = "value = get_item(patch, case_sensitive)"
    text = f"def apply(patch):\n    check_operation()\n    {line}\n    duplicate_the_value()\n    {line}\n    done()\n"
    project.write("a.py", text)
    citation = project.cite("a.py", "--lines", "3", *SYNTAX)
    project.write("a.py", text.replace("patch, ", "patch,\n        ", 1))
    assert project.records()[citation]["current"]["address"] == "lines 3-4"
    project.write("a.py", text.replace("patch, ", "other,\n        ", 1))
    assert project.status(citation) != "resolved"
