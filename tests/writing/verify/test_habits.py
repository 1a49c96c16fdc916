"""What real manuscripts and libraries do, and what the terminal then shows."""

import json

import pytest

SAFE = "the wall is not safe for heavy traffic"


def test_front_matter_may_be_indented_with_tabs(desk):
    desk.write("p.md", f'---\nbibliography: refs.bib\nnocite: |\n\t@berg1990\n---\n\n"{SAFE}" [@lund2001].\n')
    assert (desk.verdicts(), desk.codes()) == (["verbatim"], [])


def test_broken_front_matter_does_not_make_every_key_unknown(desk):
    desk.write("p.md", f'---\nbibliography: refs.bib\ntitle: [\n---\n\n"{SAFE}" [@lund2001].\n')
    assert desk.codes() == ["manuscript_unclear", "quotation_unchecked"]


@pytest.mark.parametrize(
    ("quoted", "verdict"),
    [
        ("falls on the quay, / And the boats", "faithful"),
        ("falls on the quay,/ And the boats", "faithful"),
        ("lie still // At 1", "faithful"),
        ("falls on / the quay, And the boats", "altered"),
        ("falls on the quay, / And the ships", "altered"),
        ("lie still At 1 / 2 bells", "altered"),
    ],
)
def test_a_slash_stands_for_the_end_of_a_line_of_verse(desk, quoted, verdict):
    desk.write("wall.txt", "Night falls on the quay,\n  And the boats lie still\n\nAt 1\n2 bells ring.\n")
    desk.paper(f'She wrote "{quoted}" [@lund2001].')
    assert desk.verdicts() == [verdict]


def test_the_difference_leaves_out_what_an_ellipsis_stands_for(desk):
    desk.paper('"The engineers found … not safe for light traffic" [@lund2001].')
    assert "The engineers found … not safe for [-heavy-]{+light+} traffic" in desk.run("verify", "p.md").out


def test_the_difference_leaves_out_curly_marks_and_closing_punctuation(desk):
    desk.write("wall.txt", "He cried that he wouldn’t walk on the wall at night, and left.\n")
    desk.paper('"he wouldn\'t walk on the quay at night!" [@lund2001].')
    assert "he wouldn't walk on the [-wall-]{+quay+} at night\n" in desk.run("verify", "p.md").out


def test_the_files_of_another_machine_are_told_of_once(desk):
    desk.write("refs.bib", "".join(f"@book{{k{n}, title={{T{n}}}, file={{/elsewhere/{n}.pdf}}}}\n" for n in range(3)))
    desk.paper("\n\n".join(f'"{SAFE}" [@k{n}].' for n in range(3)))
    shown = desk.run("verify", "p.md").out
    assert shown.count("Unchecked:") == 1
    assert "3 quotations of 3 works: the work's file lies outside" in shown


def test_an_unchecked_quotation_has_its_cause_without_the_name(desk):
    desk.write("refs.bib", "@book{k, title={T}, file={gone.pdf}}\n")
    desk.paper(f'"{SAFE}" [@k].\n\n"{SAFE}" [@nope].\n\n"{SAFE}" (https://a.org/1).\n\nShe wrote "{SAFE}".')
    assert [item.get("cause") for item in json.loads(desk.run("verify", "p.md", "--json").out)["items"]] == [
        "the work's file does not exist. If it lies elsewhere, name its folder with --sources FOLDER",
        "no work has the key",
        "There is no snapshot of the web page here",
        None,
    ]
