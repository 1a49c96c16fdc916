import pytest
from pdf_maker import pdf

from cite2site.search.proposals import Proposer
from cite2site_adapters import adapter_for

WALL = """\
# The harbour wall

The town lies on the coast. Dr. Lund surveyed the wall in 1998. She found that it had moved by 12 mm.
Repairs were paid for by the county.

Fishing boats leave at dawn.
"""


def read(content, name="work.md"):
    return adapter_for(name).read(content if isinstance(content, bytes) else content.encode(), name, {})


def proposed(document, claim, locator=""):
    return [" ".join(document.text[start:end].split()) for start, end in Proposer(document).propose(claim, locator)]


def test_later_proposals_supply_what_the_first_lacks():
    found = proposed(read(WALL), "Lund's 1998 survey of the wall led to repairs")
    assert found[:2] == ["Dr. Lund surveyed the wall in 1998.", "Repairs were paid for by the county."]
    assert "Fishing boats leave at dawn." not in found


@pytest.mark.parametrize("claim", ["Penguins on this coast eat krill and squid all winter", "It was by the", ""])
@pytest.mark.parametrize("text", [WALL, ""])
def test_nothing_is_proposed_when_nothing_is_alike(text, claim):
    assert proposed(read(text), claim) == []


def test_at_most_five_are_proposed_and_none_twice():
    text = "".join(f"The wall moved in storm {number // 2}.\n\n" for number in range(20))
    found = proposed(read(text), "The wall moved")
    assert len(found) == len(set(found)) == 5


@pytest.mark.parametrize("heading", ["## References", "7. Bibliography", "WORKS CITED", "参考文献"])
def test_the_bibliography_is_never_proposed_and_an_appendix_after_it_is(heading):
    entries = "Berg, O. 1990. Tides and granite quays.\n\nHolm, A. 1991. Granite quays under tides."
    document = read(f"{WALL}\n{heading}\n\n{entries}\n\n## Appendix\n\nTides wear the granite.\n")
    assert proposed(document, "Tides damage granite quays") == ["Tides wear the granite."]
    assert Proposer(document).unsupported_figures("It was built in 1990") == ["1990"]


def test_a_line_of_a_table_of_contents_is_no_bibliography():
    document = read(f"Introduction\n\nReferences\n\n{WALL}")
    assert proposed(document, "Lund surveyed the wall")[0] == "Dr. Lund surveyed the wall in 1998."


def test_a_sentence_of_a_pdf_runs_over_line_ends_and_running_heads():
    pages = [
        ["Boats leave the harbour at dawn. The engineers found that the foun-"],
        ["dations were too weak for heavy traffic. The county paid for repairs."],
        ["Nothing else was done that year."],
    ]
    document = read(pdf(*pages, head="Journal of Harbours"), "work.pdf")
    (found,) = proposed(document, "Weak foundations")
    assert found.startswith("The engineers found") and found.endswith("heavy traffic.")
    assert proposed(document, "A journal") == []


@pytest.mark.parametrize(("locator", "side"), [("", "north"), ("p. 3", "east"), ("2-2", "south"), ("ch. 3", "north")])
def test_a_page_that_is_named_is_favoured(locator, side):
    pages = [[f"The {each} wall has moved.", f"Boats lie {each} of it."] for each in ("north", "south", "east")]
    assert side in proposed(read(pdf(*pages), "work.pdf"), "The wall moved", locator)[0]


def test_a_cell_is_a_passage():
    document = read("part,state\nmole,Sound. Painted in May.\nwall,cracked\n", "parts.csv")
    assert proposed(document, "It was painted in May") == ["Sound. Painted in May."]


@pytest.mark.parametrize(
    ("text", "claim", "wanted"),
    [
        ("渔船黎明出海。工程师发现城墙不安全。县里支付了维修费。", "城墙并不安全", "工程师发现城墙不安全。"),
        (
            "漁船は夜明けに出る。技術者は防波堤が危険だと述べた。",
            "防波堤は危険である",
            "技術者は防波堤が危険だと述べた。",
        ),
    ],
)
def test_scripts_without_spaces(text, claim, wanted):
    assert proposed(read(text), claim)[0] == wanted


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.2 million", "1,200,000"),
        ("1.2m", "1 200 000"),
        ("1.200.000", "120万"),
        ("twelve", "12"),
        ("twenty-one", "21"),
        ("two hundred and five", "205"),
        ("a thousand", "1,000"),
        ("5%", "5 per cent"),
        ("0.50", ".5"),
        ("3,5", "3.5"),
        ("1998–99", "1998 to 1999"),
        ("3-5 million", "3,000,000 to 5,000,000"),
        ("三百二十", "320"),
        ("1万2000", "12,000"),
        ("１２", "12"),
    ],
)
def test_a_figure_may_be_spelled_another_way(one, other):
    for work, claim in ((one, other), (other, one)):
        assert Proposer(read(f"It was {work} then.")).unsupported_figures(f"We count {claim} now") == []
        assert Proposer(read("It was 77 then.")).unsupported_figures(f"We count {claim} now") != []


@pytest.mark.parametrize(
    ("claim", "absent"),
    [
        ("It moved by 21 mm in 1998", ["21"]),
        ("It moved 1.2 mm, or 120, and cost 12 million", ["1.2", "120", "12 million"]),
        ("Thirteen boats sank", ["Thirteen"]),
        ("As Table 2, Figs. 4 and 5 and Section 3.1 show, it was one of the first CO2 studies", []),
    ],
)
def test_figures_that_the_work_lacks_are_listed_as_written(claim, absent):
    assert Proposer(read(WALL)).unsupported_figures(claim) == absent
