import json

import pytest
from pdf_maker import pdf

from cite2site.anchoring.cited_words import Source
from cite2site.notes.quoting import Quoted
from cite2site.notes.syntax import parse_note

WORDS = "the tide rises by six metres"


def quoted(text):
    note = parse_note("n.md", text)
    return [each.words for each in Quoted(note, {"tides at the quay"}).at(note.markers[-1])]


@pytest.mark.parametrize("marks", ['""', "“”", "«»", "»«", "„“", "‚‘", "「」", "『』", "''", "‘’", '“"'])
def test_words_in_any_quotation_marks_are_a_quotation(marks):
    assert quoted(f"At the quay {marks[0]}{WORDS}{marks[1]} [cite:h].") == [WORDS]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('They called it "unsafe" [cite:h].', ["unsafe"]),
        ('It says "It is cold. It is wet." [cite:h]', ["It is cold. It is wet."]),
        ('It says "it is *very* cold."\n[cite:h] Then "it was quite warm".', ["it is very cold."]),
        ("It says 'the boats' lines aren't long' [cite:h].", ["the boats' lines aren't long"]),
        ('It says "the 6" pipe is long" [cite:h].', ['the 6" pipe is long']),
        ("报告说“春潮上涨六米”[cite:h]。", ["春潮上涨六米"]),
        ("> The tide\n> rises.\n>\n> It falls. [cite:h]", ["The tide rises. It falls."]),
        ("> The tide rises. [cite:a] It falls. [cite:h]", ["It falls."]),
        ("> The tide rises.\n> — Harbour Office [cite:h]", ["The tide rises."]),
        ("> The tide rises.\n\n— Harbour Office [cite:h]", ["The tide rises."]),
        ("> The tide rises. (Office 1998, p. 4) [cite:h]", ["The tide rises."]),
        ("The office writes [cite:h]:\n\n> The tide rises.", ["The tide rises."]),
        ('| "the fee is ten" | a |\n| "the tide is high" | [cite:h] |', ["the tide is high"]),
    ],
)
def test_a_quotation_is_found_however_it_is_set(text, words):
    assert quoted(text) == words


@pytest.mark.parametrize(
    "text",
    [
        'The "safe" berth is tidal',
        'The so-called "king of all tides" is high',
        'They take a "wait and see" line',
        '"Reading the Tide at Night" is clear on it',
        'In "A note on the tides" it is six metres',
        'It is six metres, as "Tides at the quay" has it',
        "The boats' lines and the crews' boots aren't dry in the '90s or rock 'n' roll",
        'A 6" pipe is wider than a 4" pipe, and 5\' 2" is short',
        'Run `echo "the tide is in"` first',
        'The [table](https://example.org "tides of the year") has it',
        'The <a title="tides of the year">table</a> has it',
        'Read ["Why the tide turns"](https://example.org) first',
        'Once "the sea was far off". Now it is near',
        "> [!NOTE]\n> Moor with care",
        "> **Note:** moor with care",
        "> Someone else's words.\n\nThe tide is high",
    ],
)
def test_what_only_looks_like_a_quotation_is_none(text):
    assert quoted(f"{text} [cite:h].") == []


SOURCE = "The *spring* tide, they say, rises[3] by 6.5 metres — it isn’t “safe” for non-local boats.\nIt is not deep."


@pytest.mark.parametrize(
    ("quotation", "verdict"),
    [
        ("the spring tide,", "faithful"),
        ("Rises by 6.5 metres.", "faithful"),
        ("[t]he spring tide … rises by [some] 6.5 metres", "faithful"),
        ("The spring tide [...] rise[] by 6.5 metres--it isn't 'safe'", "faithful"),
        ("[The water] rises . . . 6.5 metres", "faithful"),
        ("boats. It is not deep", "faithful"),
        ("It is … deep", "doubtful"),
        ("they say, [never] rises", "doubtful"),
        ("rises by 6", "absent"),
        ("5 metres", "absent"),
        ("local boats", "absent"),
        ("it is safe", "absent"),
        ("the Spring tide", "absent"),
        ("rises … the spring tide", "absent"),
        ("the spring tide rises", "absent"),
        ("[un]safe for", "absent"),
    ],
)
def test_only_the_changes_that_style_guides_allow_are_faithful(quotation, verdict):
    assert Source(SOURCE).compare(quotation) == verdict


def test_a_sign_counts_and_a_line_break_does_not():
    assert Source("It fell to -5 degrees.").compare("5 degrees") == "absent"
    assert Source("blood pres-\nsure fell").compare("blood pressure fell") == "faithful"
    assert Source("# never call\n# it twice").compare("never call it twice") == "faithful"
    assert Source("a measure ofsemantic drift", typeset=True).compare("measure of semantic drift") == "faithful"
    assert Source("it is unsafe here", typeset=True).compare("safe here") == "absent"
    assert Source("春潮上涨\n六米。").compare("上涨六米") == "faithful"


def states(project, target="n.md"):
    return [each["state"] for each in project.ok("impact", target)["evidence"]]


def test_a_misquotation_fails_in_a_clone_and_in_one_shard_without_showing_the_source(project, note, tide):
    note('It says "the spring tide rises by ten metres" [cite:tide].\n\nOr "rises by six metres" [cite:tide].\n')
    project.commit()
    for each in (project, project.clone()):
        assert (states(each), each.check()) == (["failing", "checked"], (1, ["claim_misquotes"]))
    assert "spring" not in project.run("check").out
    for total in (2, 3, 5):
        found = [code for n in range(1, total + 1) for code in project.check("--shard", f"{n}/{total}")[1]]
        assert found == ["claim_misquotes"]


def test_each_quotation_may_be_in_another_citation_of_its_sentence(project, note, tide):
    project.cite(project.write("fees.txt", "The fee is ten euros a night."), "--lines", "1", "--handle", "fee")
    note('While "the fee is ten euros" and "tide rises by six", boats come [cite:tide][cite:fee].\n')
    assert states(project) == ["checked", "checked"]
    assert [project.check("--shard", f"{n}/7") for n in range(1, 8)] == [(0, [])] * 7


def test_a_quotation_from_a_work_without_a_receipt_is_no_error(project, note, tide):
    note('Ames says "there is no tide",[^1] but there is [cite:tide].\n\n[^1]: Ames: https://example.org/a\n')
    assert (states(project), project.check()) == (["not_checked", "not_checked"], (0, []))


@pytest.mark.parametrize(
    ("text", "args"),
    [
        ('It says "the tide falls by six".[^1]\n\n[^1]: https://example.org/t\n', ("--footnote", "1")),
        ('It says "the tide falls by six".\n', ("--quote", "the tide falls by six")),
        ("> The tide falls by six.\n", ("--lines", "5")),
    ],
)
def test_linking_a_misquotation_warns_at_once(project, note, tide, text, args):
    note(text)
    (warning,) = project.ok("link", "tide", "--note", "n.md", *args)["warnings"]
    assert "not in its evidence" in warning
    assert project.check() == (1, ["claim_misquotes"])


def test_a_hidden_negation_is_not_checked_until_someone_judges_it(project, note):
    project.cite(project.write("w.txt", "The wall is not at all safe."), "--lines", "1", "--handle", "wall")
    note('It says "the wall is … safe" [cite:wall].\n')
    assert states(project) == ["not_checked"]
    project.ok("link", "wall", "--note", "n.md", "--judgement", "partly")
    assert states(project) == ["checked"]


def test_a_quotation_of_a_web_page_has_one_state_on_every_machine(project, note, site):
    url = site.set("/t", "<p>The spring tide rises by six metres.</p>")
    project.cite(url, "--quote", "The spring tide rises by six metres.", "--handle", "web")
    quotes = ["the spring tide rises by six metres", "rises by six", "rises by ten"]
    note("\n\n".join(f'It says "{each}" [cite:web].' for each in quotes))
    assert states(project) == ["checked", "not_checked", "not_checked"]
    warned = [project.ok("link", "web", "--note", "n.md", "--occurrence", n)["warnings"] for n in "23"]
    assert [len(each) for each in warned] == [0, 1]
    project.commit()
    clone = project.clone()
    assert states(project) == states(clone) == ["checked", "checked", "not_checked"]
    clone.ok("link", "web", "--note", "n.md", "--occurrence", "2", "--judgement", "supports")
    assert states(clone) == ["checked", "checked", "not_checked"]


def test_a_link_row_shows_what_its_quote_skipped_and_the_claim_may_skip_it_too(project, note):
    levy = "The levy rises to nine per cent from the first of May."
    pages = ["Some words stand first.", "The levy rises to nine per"], ["cent from the first of May.", "More follows."]
    project.write("a.pdf", pdf(*pages, ["The last page."], head="Report"))
    note(f'It says "{levy}"[^1]\n\n[^1]: A remark.\n')
    row = {"page": "n.md", "footnote": "1", "source": "a.pdf", "quote": levy}
    answer = project.ok("link", "--request", "-", stdin=json.dumps([row]).encode())
    assert answer["created"][0]["skipped"] == ["Page 1 of 3", "Report"]
    assert [warning.rpartition(": ")[2] for warning in answer["warnings"]] == ["Page 1 of 3", "Report"]
    assert states(project) == ["checked"]


@pytest.mark.parametrize(
    "text",
    [
        "It says &quot;The tide is high&quot; [cite:h].",
        "It says &ldquo;The tide is high&rdquo; [cite:h].",
        "It says <q>The tide is high</q> [cite:h].",
        "<blockquote>The tide is high</blockquote> [cite:h]",
        'In the study, "The tide is high" [cite:h].',
        'According to the paper, "The tide is high." [cite:h]',
        '"The tide is high." (Office) [cite:h]',
        '"The tide is high." Smith and Jones, p. 4 [cite:h]',
        '"The tide is high." — Harbour Office [cite:h]',
        "> The tide is high\n\n(Office 1998) [cite:h]",
        "> The tide is high\n> <cite>Harbour Office</cite> [cite:h]",
        "> The tide is high\n>\n> *Harbour Office*, 1998 [cite:h]",
        "> The tide is high (emphasis mine) [cite:h]",
    ],
)
def test_a_quotation_is_found_whatever_introduces_or_attributes_it(text):
    assert [words.rstrip(".") for words in quoted(text)] == ["The tide is high"]


@pytest.mark.parametrize(
    "text",
    [
        "> ⚠️ **Warning**: moor with care",
        "> **Key point:** moor with care",
        'Click "Save as draft" first',
        'It is shown in the paper "A note on the tides"',
        'As shown in "A note on the tides"',
        "Write `<q>the tide is in</q>` there",
        'They said "the sea was far off." Boats ran aground',
    ],
)
def test_callouts_labels_and_titles_are_no_quotations(text):
    assert quoted(f"{text} [cite:h].") == []


@pytest.mark.parametrize(
    ("quotation", "verdict"),
    [
        ("rises by [eight] metres", "doubtful"),
        ("rises by [7.5] metres", "doubtful"),
        ("rises [in 2020] by 6.5 metres", "faithful"),
        ("rises by ==6.5== metres", "faithful"),
        ("rises<br>by 6.5 metres", "faithful"),
        ("The [[tides|spring tide]] \\[...\\] rises", "faithful"),
        ("The [[neap tide]], they say", "absent"),
    ],
)
def test_markup_does_not_count_and_a_bracket_may_not_replace_a_figure(quotation, verdict):
    assert Source(SOURCE).compare(quotation) == verdict
