"""A quote may give the words as a reader sees them."""

import re

import pytest

GATE = "The north gate closes at six."


@pytest.mark.parametrize(
    ("name", "source", "quote"),
    [
        ("a.md", "The **north** gate [closes](gates.md) at six.", GATE),
        ("a.md", "The _north_ `gate` [closes][1a] at six.", GATE),
        ("a.md", "The north gate\n> closes at six.", GATE),
        ("a.txt", "The north\u200b gate clo\u2060ses at \u200esix.", GATE),
        ("a.txt", GATE, "The north\u200b gate closes at six."),
        ("a.tex", r"The \emph{north} gate closes at six.", GATE),
    ],
)
def test_markup_and_zero_width_characters_may_be_left_out_and_are_still_cited(project, name, source, quote):
    project.write(name, f"Notice. {source}\n")
    assert project.ok("cite-selection", "--artifact", name, "--quote", quote)["text"] == source


@pytest.mark.parametrize(
    ("name", "source", "quote"),
    [
        ("a.md", "The north gate ~~never~~ closes at six.", GATE),
        ("a.md", "The north gate [never](a.md) closes at six.", GATE),
        ("a.md", "It is the **north**ern gate.", "is the north"),
        ("a.md", "It costs 2*3 pounds.", "costs 23 pounds"),
        ("a.md", "```\nrun(*gates, now)\n```", "run(gates, now)"),
        ("a.py", "run(*gates, now)", "run(gates, now)"),
    ],
)
def test_nothing_else_may_be_left_out(project, name, source, quote):
    project.write(name, f"{source}\n")
    assert project.refused("cite-selection", "--artifact", name, "--quote", quote)["code"] == "quote_not_found"


@pytest.mark.parametrize("quote", ["gate closes at six", "gate\n> closes at six"])
def test_a_block_quote_is_quoted_with_or_without_its_marks(project, quote):
    project.write("a.md", "> The north gate\n> closes at six.\n")
    assert project.ok("cite-selection", "--artifact", "a.md", "--quote", quote)["text"] == "gate\n> closes at six"


@pytest.mark.parametrize(
    ("was", "now", "status"),
    [
        ("> {} {}", "> {}\n> {}", "resolved"),
        ("> {}\n> {}", "> {} {}", "resolved"),
        ("> > {} {}", "> > {}\n>> {}", "resolved"),
        ("- > {} {}", "- > {}\n  > {}", "resolved"),
        ("> {}\n{}", "> {}\n> {}", "resolved"),
        ("{} {}", "{}\n> {}", "changed"),
        ("> {} {}", "> {}\n> > {}", "changed"),
        ("> {} {}", "> {} > {}", "changed"),
        ("> {} {}", "> {}\n\n> {}", "changed"),
    ],
)
def test_a_block_quote_may_be_rewrapped(project, was, now, status):
    halves = "The depth at the north gate is", "50 feet at high water."
    project.write("a.md", was.format(*halves) + "\n")
    citation = project.cite("a.md", "--quote", " ".join(halves))
    project.write("a.md", now.format(*halves) + "\n")
    assert project.status(citation) == status


def test_relocating_a_rewrapped_block_quote_keeps_the_digest_that_judgements_name(project):
    project.write("a.md", "> The north gate closes\n> at six in the evening.\n")
    citation = project.cite("a.md", "--quote", "The north gate closes at six in the evening.")
    project.write("b.md", "> The north gate\n> closes at six in the evening.\n")
    project.ok("relocate", citation, "--artifact", "b.md")
    lines = [line for path in (project.path / ".c2s/events").iterdir() for line in path.read_text().splitlines()]
    first, second = re.findall(r'"digest":"(\w+)"', "".join(lines))
    assert first == second
    assert project.status(citation) == "resolved"
