"""A quote may give the words as a reader sees them."""

import re

import pytest

from cite2site.anchoring.quoted import QuotedDocument
from cite2site_adapters import adapter_named

GATE = "The north gate closes at six."


def verdict(name, data, quotation):
    document = adapter_named("markdown" if name.endswith(".md") else "text").read(data, name, {})
    return (found := QuotedDocument(document).find(quotation)) and found.verdict


@pytest.mark.parametrize(
    ("name", "source", "quote"),
    [
        ("a.md", "The **north** gate [closes](gates.md) at six.", GATE),
        ("a.md", "The _north_ `gate` [closes][1a] at six.", GATE),
        ("a.md", "The [north gate][2] closes at six.", GATE),
        ("a.md", "The [north gate] [closes][] at six.", GATE),
        ("a.md", 'The ***north* gate** [closes](a.md "The gate") at [six](my gates.md).', GATE),
        ("a.md", "The ```north``` gate [closes]({{ site.url }}/gates) at six.", GATE),
        ("a.md", 'The *north\ngate* <a class=x href="a">closes</a> at six.', GATE),
        ("a.md", "We use A* on the **north** grid.", "We use A* on the north grid."),
        ("a.md", "See step [3](#step-3) before you go.", "See step 3 before you go."),
        ("a.md", "The north gate [3](#fn3) closes[4](#a) at six.", GATE),
        ("a.md", "It is un**safe** and *un*fit.", "It is unsafe and unfit."),
        ("a.md", "门**六时**关闭。", "门六时关闭。"),
        ("a.txt", "The depth is\n> 50 feet.", "The depth is > 50 feet."),
        ("a.rst", "The **north** gate_ closes at six.", GATE),
        ("a.md", "The north gate\n> closes at six.", GATE),
        ("a.txt", "The north\u200b gate clo\u2060ses at \u200esix.", GATE),
        ("a.txt", GATE, "The north\u200b gate closes at six."),
        ("a.tex", r"The \emph{north} gate closes at six.", GATE),
    ],
)
def test_markup_and_zero_width_characters_may_be_left_out_and_are_still_cited(project, name, source, quote):
    project.write(name, f"Notice. {source}\n\n[1A]: a.md\n[2]: c.md\n[north gate]: b.md\n")
    assert project.ok("cite-selection", "--artifact", name, "--quote", quote)["text"] == source
    assert verdict(name, (project.path / name).read_bytes(), quote) == "verbatim"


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


@pytest.mark.parametrize(
    ("name", "source", "quote"),
    [
        ("a.md", "We use A* search and D* search.", "We use A search and D search."),
        ("a.rst", "We use A* search.", "We use A search."),
        ("a.md", "It takes 2**8 or 3**n steps.", "It takes 28 or 3n steps."),
        ("a.md", "It is (a+b)*c*d in all.", "It is (a+b)cd in all."),
        ("a.md", "It is a**b + c**d in all.", "It is ab + cd in all."),
        ("a.md", "Delete *.log and *.tmp now.", "Delete .log and .tmp now."),
        ("a.md", "Call _exit to leave.", "Call exit to leave."),
        ("a.md", "Pass *args.\n\nIt is free* for all.", "It is free for all."),
        ("a.md", "* Pass *args.\n* It is free* for all.", "It is free for all."),
        ("a.md", "~~~\nrun(*gates*, now)\n~~~", "run(gates, now)"),
        ("a.txt", "The depth is\n> 50 feet.", "The depth is 50 feet."),
        ("a.txt", "The depth is\n>= 50 feet.", "The depth is = 50 feet."),
        ("a.md", "> The depth is\n> >50 feet.", "The depth is 50 feet."),
        ("a.md", "It reads m[i][j] at once.", "It reads mi at once."),
        ("a.md", "It is [safe][disputed] to drink.", "It is safe to drink."),
        ("a.md", "It holds in [0, 1](not at night) for all.", "It holds in 0, 1 for all."),
        ("a.md", "It holds if 0<i and j>2 always.", "It holds if 02 always."),
        ("a.md", "It holds if a==1 or b==2 always.", "It holds if a1 or b2 always."),
        ("a.md", "See step [3](#step-3) before you go.", "See step before you go."),
        ("a.rst", "It is 10\\ :sup:`3` in all.", "It is 103 in all."),
        ("a.md", "It is **un**safe to drink.", "safe to drink."),
        ("a.md", "It is un\u200bsafe to drink.", "safe to drink."),
        ("a.md", "It is -**5** degrees.", "5** degrees."),
        ("a.md", "The depth is &gt;50 feet.", "50 feet."),
    ],
)
def test_what_only_looks_like_markup_is_text_and_markup_does_not_end_a_word(project, name, source, quote):
    project.write(name, f"{source}\n")
    assert project.refused("cite-selection", "--artifact", name, "--quote", quote)["code"] == "quote_not_found"
    assert not verdict(name, source.encode(), quote)


@pytest.mark.parametrize(
    ("quotation", "expected"),
    [("We use **A** search", "faithful"), ("use** A search", "faithful"), ("We use A* search", None)],
)
def test_a_quotation_may_add_emphasis_and_no_other_star(quotation, expected):
    assert verdict("a.md", b"We use A search.", quotation) == expected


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
