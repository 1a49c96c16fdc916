"""A finding carries what it is about as data."""


def test_findings_on_one_line_name_their_own_marker_and_subject(project):
    project.cite(project.write("tides.txt", "The spring tide rises by six metres."), "--lines", "1", "--handle", "tide")
    project.write("n.md", 'Fees [cite:fee] and hours[^kb-hours]. It "rises by ten metres" [cite:tide].\n')
    found = {(f["code"], f.get("subject"), f.get("marker")) for f in project.run("--json", "check").json["findings"]}
    assert found == {
        ("E05", "fee", "cite:fee"),
        ("fact_unknown", "hours", "fact:hours"),
        ("claim_misquotes", None, "cite:tide"),
    }


def test_an_editor_underlines_the_marker_of_a_misquotation(project):
    project.cite(project.write("tides.txt", "The spring tide rises by six metres."), "--lines", "1", "--handle", "tide")
    project.write("n.md", line := 'It "rises by ten metres" [cite:tide].\n')
    (placed,) = project.repo.outline("n.md").findings
    assert (placed.finding.code, line[placed.range[0][1] : placed.range[1][1]]) == ("claim_misquotes", "[cite:tide]")


def test_pointers_in_docs_that_are_not_notes_are_reported_until_the_config_decides(project):
    project.cite(project.write("tides.txt", "The spring tide rises by six metres."), "--lines", "1", "--handle", "tide")
    project.write("example.rst", "Write ``[cite:tide]``, or [cite:another].\n")
    project.write("docs/guide.rst", 'Tides\n=====\n\nIt "rises by ten metres" [cite:tide].\n')
    (finding,) = project.ok("check")["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == ("pointers_unread", "docs/guide.rst", 4)
    assert (project.check("docs"), project.check("tides.txt")) == ((0, ["pointers_unread"]), (0, []))
    project.write(".c2s/config.toml", 'format = 2\n[notes]\ninclude = ["docs/*.rst"]\n')
    assert project.check() == (1, ["claim_misquotes"])
    project.write(".c2s/config.toml", 'format = 2\n[notes]\nexclude = ["*.rst"]\n')
    assert project.check() == (0, [])
