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
