import pytest

from cite2site.notes.markdown import read
from cite2site.notes.statements import statements

TIDE, WALL = "the tide rises by six metres", "the wall is not safe at all"
LIST = "\n\n## References\n\n1. Lund, The Wall, 2001, pp. 1-90.\n2. The Port: https://a.org/port\n3. Ames, Tides\n"


def found(text):
    return statements(read("p.qmd", text, b""))[0]


def told(text, kind="quotation"):
    """Each one's words and works, with a question mark for a guess."""
    return [
        (
            each.words,
            "; ".join(f"{work.name}|{work.locator}".rstrip("|") for work in each.references) + "?" * (not each.certain),
        )
        for each in found(text)
        if each.kind == kind
    ]


@pytest.mark.parametrize(
    ("text", "works"),
    [
        ('"{}" [@a, p. 4].', "a|p. 4"),
        ('"{}." [@a] Boats come [@b].', "a"),
        ('"{}".[@a] Boats come [@b].', "a"),
        ('@a [p. 1] reports that "{}".', "a|p. 1"),
        ('@a says "{}", but @b does not.', "a"),
        ('We read "{}". So boats wait [@a].', "a?"),
        ('It is known [@a]. We read "{}".', "a?"),
        ('She wrote "{}".', ""),
        ("As @a writes:\n\n> {}\n\nBoats come [@b].", "a"),
        ("Unlike @b, she writes:\n\n> {} [@a]", "a"),
        ("> {}\n\n— Lund [@a]", "a"),
        ("> {} (Lund 2001, 4)", "Lund 2001|4"),
        ('"{}" (Lund et al., 2001, p. 4; Berg 1990).', "Lund et al. 2001|p. 4; Berg 1990"),
        ('Lund (2001, 4) has "{}".', "Lund 2001|4"),
        ('"{}" (Lund 4).', "Lund|4"),
        ('See @a. Later "{}" (p. 4).', "a|p. 4"),
        ('"{}" [3, p. 4].' + LIST, "Ames, Tides|p. 4"),
        ('"{}"².' + LIST, "https://a.org/port"),
        ('"{}"[^3].' + LIST, "Ames, Tides"),
        ('"{}"^[Lund, *The Wall* (2001), 1.]', "Lund, The Wall (2001)|1"),
        ('"{}"[^n]\n\n[^n]: See @a, p. 7.', "a|p. 7"),
        (
            '"{}"[^n]\n\n[^n]: Lund, "A note on tides," Port Review 3 (2001): 10-30.',
            'Lund, "A note on tides," Port Review 3 (2001): 10-30.',
        ),
        ('So.[^m] "{}"[^n]\n\n[^n]: Ibid., 9.\n[^m]: Lund, The Wall, 4.', "Lund, The Wall|9"),
        ('So.^[Eva Lund, The Wall] No.^[@b] "{}"^[Lund, op. cit., p. 2.]', "Eva Lund, The Wall|p. 2"),
        ('So.[^n]\n\n[^n]: Lund, The Wall, 4, says "{}" [@a].', "a"),
        ('[Lund](wall.pdf) says "{}".', "wall.pdf"),
        ('[Lund](https://a.org) says "{}" [@a].', "a"),
        ('"{}" [[1]](https://a.org).', "https://a.org"),
    ],
)
def test_a_quotation_is_attributed(text, works):
    assert [(words.rstrip("."), named) for words, named in told(text.format(TIDE))] == [(TIDE, works)]


@pytest.mark.parametrize(
    "text",
    [
        'It is "{}" [@a], though "{}" [@b].',
        '@a says "{}", but @b says "{}".',
        'Lund [@a] says "{}", but Berg [@b] says "{}".',
        "> {} [@a]\n>\n> {} [@b]",
    ],
)
def test_two_quotations_keep_their_own_works(text):
    assert told(text.format(TIDE, WALL)) == [(TIDE, "a"), (WALL, "b")]


def test_each_part_of_an_interrupted_quotation_is_one():
    assert told(f'"Yes," she wrote, "{TIDE}" [@a].') == [("Yes,", "a"), (TIDE, "a")]


def test_a_quotation_may_run_over_sentences_and_paragraphs():
    assert told("“It is cold. It is wet.\n\n“It is dark” [@a].") == [("It is cold. It is wet. It is dark", "a")]
    assert told("> It is cold.\n>\n> It is wet. [@a]") == [("It is cold. It is wet.", "a")]
    assert told("> It is cold.\n\n> It is wet. [@a]") == [("It is wet.", "a")]


@pytest.mark.parametrize(
    "words", ["it is “not safe” for boats", "it is 'not safe' for boats", "it is safe (Berg 1990) [2] now"]
)
def test_what_stands_inside_a_quotation_is_a_part_of_it(words):
    assert told(f"“{words}” [@a]." + LIST) == [(words, "a")]


def test_a_short_quotation_counts_where_it_is_plainly_attributed():
    assert told('The wall is "unsafe" [@a, p. 4]. She called it "weak" [@b].') == [("unsafe", "a|p. 4"), ("weak", "b")]
    assert told("报告指出“春潮上涨六米”，船只等候[@a]。") == [("春潮上涨六米", "a")]
    assert told('They "move fast and break things" in every port [@a].') == [("move fast and break things", "a?")]


@pytest.mark.parametrize(
    "text",
    [
        'The "safe" berth is tidal [@a].',
        'Phrases such as "the tide is in" are common [@a].',
        'Just say "inner join".',
        'Type "the tide is in" there.',
        'The "Sunflower" (318) sit-in went on [@a].',
        "深圳推行“每日一节体育课”政策[@a]。",
        'So.^[Ann Lund, "why the tide turns at night," Port Review, 2001.]',
    ],
)
def test_terms_slogans_examples_and_titles_are_no_quotations(text):
    assert told(text) == []


def test_an_unbalanced_mark_is_named_and_spoils_nothing_else():
    text = f'It is "cold. A 6" pipe is wide.\n\nIt is “wet. She wrote "{TIDE}" [@a].'
    assert [each.offset for each in statements(read("p.md", text, b""))[1]] == [text.index("“")]
    assert told(text) == [(TIDE, "a")]


def test_a_footnote_that_is_not_written_is_named_once():
    assert [each.offset for each in statements(read("p.md", "a[^1] b[^1]", b""))[1]] == [1]


def test_a_claim_is_a_sentence_with_a_reference():
    text = (
        "# Tides [@h]\n\nDr. Lund saw 1.5 m, e.g. in May [@a]. No one else did. It fell.[1-3] It is m² (June 2001) [9]."
    )
    assert told(text + LIST, "claim") == [
        ("Dr. Lund saw 1.5 m, e.g. in May.", "a"),
        ("It fell.", "Lund, The Wall, 2001; https://a.org/port; Ames, Tides"),
    ]


def test_a_remark_in_a_footnote_is_no_reference():
    assert found("It fell.^[This was a surprise to all of us.]") == []


def test_places_and_years_are_given():
    text = f'First. Lund (1965) wrote "*{TIDE}*" [@a]. Last.'
    (statement,) = found(text)
    assert text[slice(*statement.span)] == TIDE
    assert text[slice(*statement.sentence)] == text[7:-6]
    assert (statement.context, statement.years) == (f'Lund wrote "{TIDE}".', [("Lund", 1965)])
