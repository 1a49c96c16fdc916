"""The ways in which writers tie a quotation to a work and a page. None may let a wrong one through."""

import pytest

from cite2site.notes.statements import statements
from cite2site.notes.syntax import read_manuscript

SAFE, QUITE = "the wall is not safe for heavy traffic", "the wall is quite safe for heavy traffic"


def read(text, name="p.qmd"):
    return statements(read_manuscript(name, text, text.encode()))


def quotations(text, name="p.qmd"):
    return [each for each in read(text, name)[0] if each.kind == "quotation"]


def verdicts(desk, text):
    desk.paper(text)
    return [each for each in desk.verdicts() if each]


@pytest.mark.parametrize(
    "text",
    [
        '"Q" [@a, p.\\ 43].',
        '"Q" [@a, p.&nbsp;43].',
        '"Q" [@a, P. 43].',
        '"Q" [@a, emphasis added, p. 43].',
        '"Q" [p. 43 in @a].',
        '"Q" (@a, p. 43).',
        '@a says on page 43 that "Q".',
        'On p. 43, @a says "Q".',
        '"Q" ([paper](a.pdf), p. 43).',
        '"Q" ([Lund 2001, p. 43](a.pdf#page=2)).',
        '"Q".^[Lund, "The Wall," 43.]',
        '"Q".^[Lund 2001, p. 43. This is much debated.]',
        '"Q".^[@a\\, p. 43. This is much debated.]',
        '"Q" (Lund 2001, emphasis added, p. 43).',
        '"Q" (p. 43 in Lund 2001).',
        '"Q" (Lund (2001), p. 43).',
        "``Q'' (\\href{a.pdf}{Lund 2001, p.~43}).",
        "> Q\n>\n> --- @a, p. 43",
        "@a writes:\n\n> Q. (43)",
        "``Q'' (\\citealp{a}, p.~43).",
        "``Q'' (\\citeauthor{a} \\citeyear{a}: 43).",
    ],
)
def test_a_page_is_read_wherever_it_is_written(text):
    (found,) = quotations(text.replace("Q", SAFE), "p.tex" if "``" in text else "p.qmd")
    assert found.references[-1].locator.split()[-1] == "43"


def test_a_work_that_is_named_twice_is_held_to_its_page(desk):
    desk.paper(f'"{SAFE}" [@lund2001] (p. 43).')
    assert [item["locator"] for item in desk.verify()["items"]] == ["p. 43"]


@pytest.mark.parametrize(
    "text",
    [
        '@berg1990 writes that "Q" [see also @lund2001].',
        '"Q" [@berg1990; but see @lund2001].',
        '"Q" (Berg 1990; cf. Lund 2001).',
        'Unlike @lund2001, @berg1990 says "Q".',
        '@berg1990 says "Q" and others follow [@lund2001].',
        '"Q".^[Berg 1990, p. 3. Compare @lund2001.]',
    ],
)
def test_a_work_named_for_comparison_does_not_save_a_misattribution(desk, text):
    assert verdicts(desk, text.replace("Q", SAFE)) == ["wrong_source"]


def test_such_a_work_is_the_source_if_there_is_no_other(desk):
    assert verdicts(desk, f'"{SAFE}" [cf. @lund2001].') == ["verbatim"]
    (found,) = quotations(f"\\citet{{b}} says ``{SAFE}'' \\citep[but see][]{{a}}.", "p.tex")
    assert [each.name for each in found.references] == ["b"]


@pytest.mark.parametrize(
    "text",
    [
        'For example, "Q" [@lund2001].',
        'They make claims such as "Q" [@lund2001].',
        'It holds that ["Q"](wall.txt).',
        '@lund2001 is clear. "Q."',
        "@lund2001 puts it well.\n\n> Q",
    ],
)
def test_a_guessed_work_that_has_nearly_the_words_shows_them_to_be_altered(desk, text):
    assert verdicts(desk, text.replace("Q", QUITE)) == ["altered"]
    assert verdicts(desk, text.replace("Q", "nothing of this kind was ever written")) == ["unchecked"]


def test_what_may_be_a_term_is_looked_for_and_never_fails(desk):
    assert verdicts(desk, 'It bears no "heavy traffic" [@lund2001].') == ["verbatim"]
    assert verdicts(desk, 'It bears no "heavy lorries" [@lund2001].') == ["unchecked"]
    assert verdicts(desk, 'It bears no "heavy lorries" [@shelf].') == []


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        (f"{SAFE} (all 15 of them fell)", ["altered"]),
        (f"{SAFE}. — All of them fell.", ["altered"]),
        (f'"The engineers found that {SAFE}" and "ate cheese all day"', ["verbatim", "not_found"]),
        (f"{SAFE} (my emphasis)", ["verbatim"]),
        (f'"The engineers found that {SAFE}" Lund, "A note"', ["verbatim"]),
    ],
)
def test_the_end_of_a_block_quote_is_compared_unless_it_is_a_reference(desk, block, expected):
    assert verdicts(desk, f"> {block} [@lund2001]") == expected


def test_a_formula_or_command_cannot_slip_words_in(desk):
    assert verdicts(desk, '"It moved by $12$ mm in 1998" [@lund2001].') == ["verbatim"]
    assert verdicts(desk, '"It moved by $21$ mm in 1998" [@lund2001].') == ["altered"]
    desk.write("p.tex", "``The engineers \\mine{} found that the wall'' \\cite{lund2001}.\\bibliography{refs}")
    assert desk.verdicts("p.tex") == ["doubtful"]


def test_a_quotation_that_begins_just_after_a_negation_is_doubtful(desk):
    assert verdicts(desk, 'It is "safe for heavy traffic" [@lund2001].') == ["doubtful"]
    assert verdicts(desk, 'It isn\'t "safe for heavy traffic" [@lund2001].') == ["verbatim"]


@pytest.mark.parametrize(
    ("attribution", "works"),
    [
        ("[Eva Lund](https://a.org/wiki/Eva_Lund)", []),
        ("[Eva Lund](https://evalund.org/), founder of [Walls](https://walls.org)", []),
        ("[Eva Lund](https://evalund.org/), [The Wall](https://a.org/w)", ["https://a.org/w"]),
        ("[Eva Lund](https://evalund.org/essay.html)", ["https://evalund.org/essay.html"]),
    ],
)
def test_the_page_of_an_epigraphs_author_is_not_its_source(attribution, works):
    (found,) = quotations(f"> {SAFE}\n> — {attribution}")
    assert [each.name for each in found.references] == works


@pytest.mark.parametrize("name", ["p.md", "p.mdx"])
def test_a_tag_over_several_lines_holds_no_prose(name):
    tag = '<Table\n  title="One\n\n  two"\n  rows={[{a: {b: {c: {d: "it says \'x"}}}},\n\n {e: "[@no]"}]}\n>'
    found, problems = read(f'{tag}\n\n"{SAFE}" [@a].\n\n</Table>', name)
    assert ([each.words for each in found], problems) == ([SAFE], [])


def test_the_parts_of_an_interrupted_quotation_must_be_neighbours(desk):
    text = '"The engineers found," they write, "{}" [@lund2001].'
    assert verdicts(desk, text.format(f"that {SAFE}")) == ["faithful", "verbatim"]
    assert verdicts(desk, text.format("heavy traffic. It moved")) == ["faithful", "doubtful"]


def test_a_diff_shows_only_what_is_wrong(desk):
    desk.write("port.txt", "THE NORTH MOLE IS BY FAR THE OLDEST PART OF THE PORT.")
    desk.paper(f'"[T]{QUITE[1:]}." [@lund2001]\n\n"the north mole is the oldest part of the port" [@berg1990]')
    out = desk.run("verify", "p.md").out
    assert "| The wall is [-not-]{+quite+} safe for heavy traffic\n" in out
    assert "| the north mole is [-by far-] the oldest" in out.replace(" -]", "-] ")


def test_the_counts_say_how_the_claims_fared(desk):
    desk.paper("It moved by 21 mm [@lund2001].")
    assert "1 claim, 1 with a figure that the work lacks." in desk.run("verify", "p.md").out
    desk.paper("It moved by 21 mm [@shelf].")
    assert desk.run("verify", "p.md").out.startswith("No fault found, but not all was checked.")


def test_footnotes_that_are_not_written_are_one_problem():
    (problem,) = read("a[^1] b[^2] c[^3]")[1]
    assert "2 more" in problem.text


def test_a_wrong_year_in_brackets_is_named(desk):
    desk.paper(f'They say "{SAFE}" (Lund 2002).')
    assert "year_differs" in desk.codes()


def test_bibtex_ignores_the_case_of_keys_and_pandoc_does_not(desk):
    desk.write("p.tex", f"``{SAFE}'' \\cite{{Lund2001}}.\\bibliography{{refs}}")
    assert desk.verdicts("p.tex") == ["verbatim"]
    desk.paper(f'"{SAFE}" [@Lund2001].')
    assert "reference_unknown" in desk.codes()


def test_a_projects_missing_library_is_one_error_and_its_keys_are_none(desk):
    desk.write("book/_quarto.yml", "bibliography: gone.bib\n")
    for name in "ab":
        desk.write(f"book/{name}.qmd", "It moved [@lund2001].")
    assert desk.codes("book") == ["library_unreadable"]


def test_pages_that_are_not_stored_are_told_of_once(desk):
    desk.write("p.md", "".join(f'She wrote "{SAFE}" (https://a.org/{n}).\n\n' for n in range(3)))
    (line,) = [each for each in desk.run("verify", "p.md").out.splitlines() if each.startswith("Unchecked")]
    assert line.startswith("Unchecked: 3 quotations of 3 works")


def test_a_manuscript_with_nothing_to_check_is_not_called_passed(desk):
    desk.write("p.md", "It is cold.")
    assert desk.run("verify", "p.md").out.startswith("Nothing to check.")


MOLE = "the north mole the oldest part of the port"


@pytest.mark.parametrize(
    "text",
    [
        'Lund, who knew the harbour well, holds that "Q" (2001, 4).',
        'Berg (1990) is older. Lund\'s survey came next. She found that "Q" (2001, p. 4).',
        'The survey says that "Q". It took a year. Nobody has read it since [@lund2001].',
        'They say "Q"^[The wall was built by the Harbour Board of the town.] and stop there [@lund2001].',
        'The survey has "Q". Ames (1975) doubts it. Nobody has read it since [@lund2001].',
        "Lund [-@lund2001] concludes:\n\n> Q (Berg, 1990).",
    ],
)
def test_a_quotation_is_held_to_the_work_that_a_reader_would_take(desk, text):
    assert verdicts(desk, text.replace("Q", SAFE)) == ["verbatim"]
    assert verdicts(desk, text.replace("Q", QUITE)) == ["altered"]


@pytest.mark.parametrize(
    "text",
    [
        'Ames holds that "Q" (2001, 4).',
        'Lund holds that "Q" (1975, 4).',
        '"Q" (Ames 1975), which is late [@lund2001].',
        '"Q,"^[Ames, The tides of the north and of the south, 1975.] which is late [@lund2001].',
    ],
)
def test_a_work_that_the_library_lacks_is_not_replaced_by_another(desk, text):
    assert verdicts(desk, text.replace("Q", SAFE)) == ["unchecked"]


@pytest.mark.parametrize(
    ("text", "work"),
    [
        ('See @a. She has "Q" (8).', ("a", "8")),
        ('@a has two: (1) "Q", (2) the tide.', ("a", "")),
        ('See @a. She has "Q" (2).\n\n## References\n\n1. Ames, Tides\n2. Berg, The Port', ("Berg, The Port", "")),
    ],
)
def test_one_digit_in_brackets_is_a_page_an_entry_or_an_item_of_a_list(text, work):
    (found,) = quotations(text.replace("Q", SAFE))
    assert [(each.name, each.locator) for each in found.references] == [work]


def test_a_page_after_a_year_and_page_is_of_that_work(desk):
    text = f'It is old [@berg1990]. Lund is sure that "{SAFE}" (2001, 4). Then: "It moved by 12 mm in 1998" (5).'
    assert verdicts(desk, text) == ["verbatim", "verbatim"]


def test_a_block_quote_that_ends_with_a_page_is_from_that_work(desk):
    assert verdicts(desk, f"Lund [-@lund2001] concludes:\n\n> {SAFE} (Berg, 1990, p. 4).") == ["wrong_source"]


def test_a_bare_number_may_be_a_page_of_the_main_text_and_never_passes_for_it(desk):
    assert verdicts(desk, f'Critics agree [@lund2001]. He calls "{MOLE}" (8).') == ["unchecked"]
    assert "but in berg1990" in desk.run("verify", "p.md").out
    assert verdicts(desk, f'Critics agree [@lund2001]. He calls "{MOLE}" (p. 8).') == ["wrong_source"]
    assert verdicts(desk, 'Critics agree [@lund2001]. He has "gulls on every ledge in spring" (8).') == ["not_found"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('它是NSF"这堵墙对于重型车辆来说并不安全。"的结论[@a]', "这堵墙对于重型车辆来说并不安全。"),
        ('"这堵墙对于重型车辆来说并不安全。"Lund说[@a]', "这堵墙对于重型车辆来说并不安全。"),
        ('He writes " … the wall is not safe at all" [@a].', "… the wall is not safe at all"),
    ],
)
def test_a_straight_mark_is_paired_where_spaces_do_not_tell_its_side(text, words):
    assert ([each.words for each in quotations(text)], read(text)[1]) == ([words], [])


@pytest.mark.parametrize(("opening", "found"), [(">", ["not_found"]), ("> **Note:**", []), ("> [!TIP]\n>", [])])
def test_a_block_quote_is_held_to_a_page_of_ones_own_unless_it_is_a_callout(desk, opening, found):
    """Nothing tells such a page from a saved copy of a source, for which an invented quotation has to fail."""
    desk.write("setup.md", "How to install it.\n")
    assert (
        verdicts(desk, f"{opening} You need a compiler of your own for this.[^1]\n\n[^1]: [Setup](setup.md)") == found
    )
