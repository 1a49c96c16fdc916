"""A citation key will do in a `[src:]` pointer."""

import pytest
from harness import Project

HEAD = "---\nevidence_tier: primary\nvalid_for: 5 years\n---\n"
LINE = '. "The Wall". 2001. not read.\n'


@pytest.fixture
def notes(tmp_path):
    made = Project(tmp_path / "notes")
    made.write("refs.bib", "@report{lundWall2001, author={Lund, Eva}, title={The Wall}, year={2001}}\n")
    made.write("n.md", f"{HEAD}It moves [src:lundWall2001, p. 4].\n")
    made.ok("init")
    made.ok("source", "import", "refs.bib")
    return made


def test_its_bibliography_line_is_headed_by_either_key(notes):
    assert notes.check() == (1, ["E08"])
    notes.ok("bib", "--write", "n.md")
    text = (notes.path / "n.md").read_text()
    assert text.endswith(f"- [src:lundWall2001] Lund, Eva{LINE}")
    assert notes.check() == (0, [])
    key = notes.ok("sources")["sources"][0]["key"]
    notes.write("n.md", text.replace("- [src:lundWall2001]", f"- [src:{key}]"))
    assert notes.check() == (0, [])
    notes.write("n.md", text.replace("2001. ", "1901. "))
    assert notes.check() == (1, ["E08"])


def test_it_fails_with_its_source(notes):
    notes.ok("bib", "--write", "n.md")
    notes.ok("source", "withdraw", "lundWall2001", "--reason", "retracted")
    assert notes.check() == (1, ["claim_unsupported"])


def test_a_key_that_two_records_share_points_at_neither(notes):
    notes.write("refs.bib", "@book{lundWall2001, author={Berg, Ola}, title={The Port}, year={1990}}\n")
    notes.ok("source", "import", "refs.bib")
    (finding,) = notes.run("--json", "check").json["findings"]
    assert (finding["code"], "is the citation key of" in finding["message"]) == ("E05", True)


@pytest.mark.parametrize("library", [(), ("--bibliography", "refs.bib")])
def test_verify_reads_it_too(notes, library):
    assert [item["source"] for item in notes.ok("verify", "n.md", *library)["items"]] == ["lundWall2001"]
