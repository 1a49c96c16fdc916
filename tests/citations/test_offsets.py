"""A quote confirms or corrects offsets, and offsets alone warn when they cut a word."""

import json

import pytest

DOGS = "Dogs travel free."
FERRY = f"The ferry leaves at noon.\r\n{DOGS}\r\nBikes cost 12.50 more.\r\n"


def cite(project, start, end, *more):
    return project.ok("cite-selection", "--artifact", "f.txt", "--start", start, "--end", end, *more)


@pytest.mark.parametrize(("start", "end", "warned"), [(26, 43, 0), (25, 44, 0), (27, 44, 1), (0, 3, 1), (900, 917, 1)])
def test_a_quote_confirms_or_corrects_offsets(project, start, end, warned):
    project.write("f.txt", FERRY)
    answer = cite(project, start, end, "--quote", DOGS)
    assert (answer["text"], answer["current"]["start"], len(answer["warnings"])) == (DOGS, 26, warned)


def test_offsets_do_not_excuse_a_wrong_quote(project):
    project.write("f.txt", FERRY)
    selection = "--start", 26, "--end", 43, "--quote", "Cats travel free."
    error = project.refused("cite-selection", "--artifact", "f.txt", *selection)
    assert (error["code"], DOGS in error["hint"]) == ("quote_not_found", True)


@pytest.mark.parametrize(("encoding", "width"), [("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)])
def test_offsets_counted_in_another_way_choose_among_copies(project, encoding, width):
    before = f"🎉 Café\r\n{DOGS}\r\nAnd in winter:\r\n"
    project.write("f.txt", f"{before}{DOGS}\r\nAnd at night:\r\n{DOGS}\r\n")
    start = len(before.encode(encoding)) // width
    assert cite(project, start, start + len(DOGS), "--quote", DOGS)["current"]["line"] == 4


def test_offsets_that_are_only_near_a_copy_choose_none(project):
    project.write("f.txt", FERRY + DOGS)
    selection = "--artifact", "f.txt", "--start", 31, "--end", 48, "--quote", DOGS
    assert project.refused("cite-selection", *selection)["code"] == "quote_ambiguous"
    assert project.ok("cite-selection", *selection, "--occurrence", 2)["current"]["line"] == 4


@pytest.mark.parametrize(
    ("start", "end", "cut"), [(27, 44, "begins"), (26, 40, "ends"), (44, 57, "ends"), (27, 40, "begins and ends")]
)
def test_a_selection_that_cuts_a_word_or_a_number_is_warned_of(project, start, end, cut):
    project.write("f.txt", FERRY)
    (warning,) = cite(project, start, end)["warnings"]
    assert f"{start}-{end} {cut} inside a word" in warning


def test_a_script_without_spaces_has_no_words_to_cut(project):
    project.write("f.txt", "北門は冬には六時に閉まります。")
    assert cite(project, 3, 9)["warnings"] == []


def test_a_batch_answers_with_the_words_of_each_row(project):
    project.write("f.txt", FERRY)
    rows = [{"artifact": "f.txt", "start": 27, "end": 44} | more for more in ({"quote": DOGS}, {})]
    answer = project.ok("cite-batch", stdin=json.dumps(rows).encode())
    assert [row["text"] for row in answer["created"]] == [DOGS, DOGS[1:]]
    assert len(answer["warnings"]) == 2
