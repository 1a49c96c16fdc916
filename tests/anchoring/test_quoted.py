import random

import pytest
from pdf_maker import Line, pdf, separator

from cite2site.anchoring.cited_words import CitedPassages, Source
from cite2site.anchoring.quoted import QuotedDocument
from cite2site_adapters.registry import adapter_for


def read(content, name="a.md"):
    return adapter_for(name).read(content if isinstance(content, bytes) else content.encode(), name, {})


def verdict(document, quotation, locator=""):
    document = read(document) if isinstance(document, str) else document
    found = QuotedDocument(document).find(quotation, locator)
    if found and found.verdict in ("verbatim", "faithful"):
        # What `verify` passes and records, `check` must pass too.
        cited = CitedPassages(document).source(found.span, document.text[slice(*found.span)])
        assert cited.compare(quotation) == "faithful"
    return found and found.verdict


@pytest.mark.parametrize(
    ("source", "quotation"),
    [
        ("The tide\n  isn’t ﬁne today.", "tide isn't fine today."),
        ("The **spring** [tide](https://example.org/a_(b)) is _high_ &amp; `fast`.", "spring tide is high & fast"),
        ("> The tide\n> is high.", "The tide is high"),
        ("It rose [sic] and ... fell.", "rose [sic] and ... fell"),
        ("Call `__init__` with 2*3 items.", "Call __init__ with 2*3 items"),
        ("The wall is ~~not~~ safe <!-- ask --> now.", "wall is safe now"),
        ("It rose to 1,200 (or 50%).", "1,200 (or 50%)"),
        ("It rose in 1998.", "1998"),
        ("The [spring tide](https://example.org) is high.", "tide is high"),
        ("```sh\nls *.md\n```\n\nThe **tide** is `high`.", "The tide is high"),
        ("春潮上涨\n六米，港口关闭。", "上涨六米，港口"),
        ("Cafe\u0301 prices rose.", "Café prices"),
    ],
)
def test_the_words_as_they_read_are_verbatim(source, quotation):
    assert verdict(source, quotation) == "verbatim"


@pytest.mark.parametrize(
    ("source", "quotation"),
    [
        ("The tide is high today.", "the tide is *high*,"),
        ("It fell. The tide is high.", "It fell. [t]he tide"),
        ("They said “go home” to us.", "said 'go home' to us"),
        ("The tide[16] rises,² they say.[citation needed] It falls.", "The tide rises, they say. It falls"),
        ("The tide rises [@lund2001, p. 4; @doi:10.1000/k]. It falls.", "The tide rises. It falls"),
        ("The tide[^a] rises[[2]](#note-2) here.", "The tide rises here!"),
        ("The tide, as we saw (Lund 2001), rises.", "The tide . . . rises"),
        ("Then they raised the fee.", "[the owners] raised the fee"),
        ("If they raise the fee, go.", "If [the owners] raise[d] the fee"),
        ("The city is raising fees.", "The city [raised] fees"),
        ("So it rises [16] as x[2] does [3, 4].", "It rises [16] as x[2] does [3, 4]"),
        ("The tide rises fast.", "The tide rises [sic]"),
        ("The bound x + y holds.", "The bound \ue000 holds"),
        ("Bring:\n\n- a rope\n- a lamp", "Bring: a rope a lamp"),
        ("港口在春天，也就是雨季，关闭。", "港口在春天……关闭"),
        ("彼は「港を閉じる」と言った。", "彼は『港を閉じる』と言った"),
        ("我们使用 Python 编程。", "使用Python编程"),
    ],
)
def test_the_changes_that_style_guides_allow_are_faithful(source, quotation):
    assert verdict(source, quotation) == "faithful"


@pytest.mark.parametrize(
    ("source", "quotation", "hidden"),
    [
        ("The wall is not at all safe.", "The wall is … safe", "not at all"),
        ("The wall is not safe.", "… safe", "The wall is not"),
        ("The wall is not safe.", "[It is] safe", "The wall is not"),
        ("The wall is safe unless it rains.", "The wall is safe […]", "unless it rains"),
        ("The wall is safe.", "The wall is [not] safe", "[not]"),
        ("It is not only safe.", "It is [not] safe", "not only"),
        ("It helped only men over 60 here.", "It helped … men", "only"),
        ("It helped 3 of the men.", "It helped … the men", "3 of"),
        ("The drug lowered blood pressure.", "The drug [raised] blood pressure", "lowered"),
        ("Blood pressure fell.", "Blood pressure [rose]", "fell"),
        ("Members may pay.", "Members [must] pay", "may"),
        ("It is harmless here.", "It is harm[ful] here", "harmless"),
        ("We cannot go.", "We can[] go", "cannot"),
        ("We can't go.", "We can[]", "can't"),
        ("It is rather badly built here.", "It is \ue000 here", "rather badly built"),
        ("Die Mauer ist nicht sicher.", "Die Mauer ist […] sicher", "nicht"),
        ("Стена совсем не безопасна.", "Стена … безопасна", "совсем не"),
        ("这堵墙并不安全。", "这堵墙……安全", "并不"),
        ("这堵墙不安全。", "安全", "不"),
        ("壁は安全ではないと言った。", "壁は安全……と言った", "ではない"),
    ],
)
def test_a_gap_that_may_change_the_sense_is_doubtful_and_shown(source, quotation, hidden):
    found = QuotedDocument(read(source)).find(quotation)
    assert (found.verdict, found.hidden) == ("doubtful", [hidden])


@pytest.mark.parametrize(
    ("source", "quotation"),
    [
        *((f"It is {figure} here.", "50 here") for figure in ("150", "-50", "−50", "<50", "1.50", "1,050", "10-50")),
        *((f"It is {figure} here.", "It is 50") for figure in ("500", "50.5", "50%", "50,000", "50²", "50 000")),
        *((f"It is {figure} here.", "It is 50 here") for figure in ("5 0", "5.0", "-50", "$50", "50²", "50'")),
        *((f"It is {word} here.", "safe here") for word in ("unsafe", "un**safe**", "un-\nsafe", "non-safe")),
        ("It lies in [1, 100] here.", "lies in [2, 100] here"),
        ("It lies in [50, 100].", "lies in [60, 100]."),
        ("The method [11] seldom works.", "The method [11] works"),
        ("It is 1, 5 or 7.", "is 1,5 or"),
        ("It is 0.5 or .5 here.", "or 5 here"),
        ("It fell to—5 of them.", "fell to -5 of"),
        ("It is 5 m² wide.", "is 5 m wide"),
        ("It is 10 mg/kg.", "is 10 mg"),
        ('A 6" pipe.', "A 6' pipe"),
        ("So we'll go.", "So well go"),
        ("They re-sign today.", "They resign today"),
        ("It is atypical.", "is a typical"),
        ("Eat, children, now.", "Eat children now"),
        ("Give 5 mg now.", "5 Mg now"),
        ("Le mur est sûr.", "mur est sur"),
        ("The wall is ~~not~~ safe.", "is not safe"),
        ("<!-- The wall is safe. -->", "The wall is safe"),
        ("See [this](https://example.org/safe).", "example.org/safe"),
        ("The tide rises. It falls.", "It falls … The tide"),
        ("The tide rises.", "The tide … tide rises"),
        ("The tide rises. " + "Boats come. " * 200 + "It falls.", "The tide … It falls"),
        ("The tide rises. " + "Boats come. " * 20 + "It falls.", "The tide [and] It falls"),
        ("The tide rises.", "[The moon is made of cheese]"),
        ("The tide rises.", "…"),
        ("The tide rises.", ""),
        ("上涨五十万米。", "上涨五十"),
    ],
)
def test_no_other_change_passes(source, quotation):
    assert verdict(source, quotation) is None
    assert Source(source).compare(quotation) == "absent" or "<!--" in source


def test_the_span_runs_from_the_first_piece_to_the_last():
    document = read("Intro. So *the* tide, [they](u) say, rises. End.")
    found = QuotedDocument(document).find("The tide … rises.")
    assert (document.text[slice(*found.span)], found.page) == ("the* tide, [they](u) say, rises.", None)


def test_a_piece_is_taken_where_the_next_can_follow_it():
    assert verdict("The harbour office is open. " + "La la. " * 30 + "It is then shut.", "harbour office … is [] shut")


def test_a_citation_has_its_own_comments_and_not_its_struck_words():
    document = read("<!-- The fee is due. -->\n\nThe wall is ~~not safe~~ sound.")
    passages = CitedPassages(document)
    comment, whole = (passages.source((a, b), document.text[a:b]) for a, b in [(5, 20), (0, len(document.text))])
    assert [each.compare("The fee is due") for each in (comment, whole)] == ["faithful"] * 2
    assert [whole.compare(each) for each in ("not safe", "wall is sound")] == ["absent", "faithful"]


def test_latex_and_rest_are_compared_as_they_read():
    text = r"""K\"onig's \emph{spring} tide\footnote{See the table.} is~5\% ``high''~\cite{a}---at $\neg p$.
% It is low.
"""
    latex = read(text, "a.tex")
    assert verdict(latex, "König's spring tide is 5% “high”—at") == "faithful"
    assert verdict(latex, "See the table") == "verbatim"
    assert [verdict(latex, each) for each in ("It is low", "at p")] == [None, None]
    rest = read("The *spring* `tide <https://example.org>`_ [1]_ calls :func:`rise` and ``fall``.\n", "a.rst")
    assert verdict(rest, "The spring tide calls rise and fall") == "verbatim"


BODY = ["The harbour was built in the spring of that year, and it", "has served the town and its boats ever since."]


@pytest.fixture(scope="module")
def report():
    first = [*BODY, "The quay^{1} is long, and the engi-", "neers found that the wall is"]
    note = [separator(110), Line("^{1}It was measured in May.", 8, 95)]
    second = ["safe for heavy traffic in winter.", "The ramp is", "not at all", "dry. A well-", "known tide comes."]
    third = [*BODY, Line("The fee is ~{ten euros} a night.", rule=0.3), "Konig ¨ sees a typical tide."]
    return read(pdf([*first, *note], second, third, head="Report"), "a.pdf")


@pytest.mark.parametrize(
    ("quotation", "expected"),
    [
        ("the engineers found", "verbatim"),
        ("A well-known tide", "verbatim"),
        ("König sees", "verbatim"),
        ("Kónig sees", None),
        ("sees atypical tide", None),
        ("The quay is long", "faithful"),
        ("found that the wall is safe for heavy traffic", "faithful"),
        ("is safe for heavy traffic in winter", "faithful"),
        ("the engineers found that the wall is safe", "faithful"),
        ("tide comes. The harbour was built", "verbatim"),
        ("It was measured in May", "verbatim"),
        ("the wall is dry", None),
        ("The ramp is dry", None),
        ("the engineers found safe for heavy traffic", None),
        ("neers found", None),
        ("The fee is ten euros", None),
    ],
)
def test_a_pdf_is_read_across_its_breaks_and_never_across_its_body(report, quotation, expected):
    assert verdict(report, quotation) == expected


@pytest.mark.parametrize(
    ("locator", "right"),
    [
        *((each, True) for each in ("p. 2", "2", "pp. 1-3", "1f.", "1ff.", "S. 2", "1, 2", "pp. 1 and 2", "第2页", "")),
        *((each, True) for each in ("ch. 3", "§ 3", "para. 1", "sec. 1.3", "3.1", "p. 1234", "lines 1-3", "iv")),
        *((each, False) for each in ("p. 1", "3", "S. 3", "3f.", "1, 3", "ch. 2, p. 3", "p.~3", "第3页", "p. 3 n. 2")),
    ],
)
def test_only_a_page_that_the_work_has_can_be_wrong(report, locator, right):
    found = QuotedDocument(report).find("The ramp is", locator)
    assert (found.verdict, found.page) == ("verbatim" if right else "wrong_page", "2")


def test_a_copy_on_the_page_is_taken_and_a_break_is_on_both_pages(report):
    quoted = QuotedDocument(report)
    assert [quoted.find("The harbour was built", page).page for page in "13"] == ["1", "3"]
    across = [quoted.find("the wall is safe for heavy traffic", page) for page in "123"]
    assert [(each.verdict, each.page) for each in across] == [("faithful", "1-2")] * 2 + [("wrong_page", "1-2")]
    assert verdict("The tide is high.", "The tide is high", "p. 9") == "verbatim"


def test_a_quotation_passes_over_a_bare_page_number_and_no_other_figure():
    ends = [["The fee is due", "from the"], ["first day, for", "12", "boats."], ["The end."]]
    paper = read(pdf(*([*lines, Line(str(n), y=30)] for n, lines in enumerate(ends, 216))), "a.pdf")
    assert [verdict(paper, each) for each in ("due from the first day", "day, for boats")] == ["verbatim", None]


def test_a_page_is_the_printed_or_the_counted_one():
    pages = [[f"The {word} is here.", Line(str(n), y=30)] for n, word in enumerate(["quay", "ramp", "wall"], 123)]
    journal = read(pdf(*pages), "a.pdf")
    verdicts = [verdict(journal, "The ramp", each) for each in ("124", "2", "123-45", "125", "3", "p. 900")]
    assert verdicts == ["verbatim"] * 3 + ["wrong_page"] * 3
    book = read(pdf(["A preface."], ["The thanks."], ["The start."], labels=2), "a.pdf")
    assert [verdict(book, "The thanks", each) for each in ("ii", "pp. i-iv", "p. i")] == ["verbatim"] * 2 + [
        "wrong_page"
    ]


TEXT = (
    "The harbour was built in 1898. The engineers found that the new wall is not safe for heavy traffic in winter. "
    "Boats of every size still come to the quay. Their owners pay a small fee to the office each night."
)


@pytest.mark.parametrize(
    ("quotation", "nearest"),
    [
        ("the new wall is safe for heavy traffic", "the new wall is not safe for heavy traffic"),
        ("The harbour was built in 1899", "The harbour was built in 1898"),
        ("Ships of every size still come", "Boats of every size still come"),
        ("pay a large fee", "pay a small fee"),
        (
            "The engineers found that the new wall is made of the best green cheese",
            "The engineers found that the new wall is not safe for heavy traffic in",
        ),
        ("The moon was made of cheese in the winter", None),
        ("…", None),
    ],
)
def test_the_nearest_passage_tells_an_alteration_from_an_invention(quotation, nearest):
    span = QuotedDocument(read(TEXT)).nearest(quotation)
    assert (span and TEXT[slice(*span)]) == nearest


@pytest.mark.parametrize("seed", range(8))
def test_a_changed_word_never_passes(seed):
    rng = random.Random(seed)
    vocabulary = [
        "tide",
        "tides",
        "safe",
        "unsafe",
        "not",
        "wall",
        "50",
        "500",
        "-50",
        "5.0",
        "can",
        "can't",
        "Mg",
        "mg",
    ]
    words = rng.choices(vocabulary, k=240)
    lines = [" ".join(words[at : at + 8]) for at in range(0, len(words), 8)]
    plain = f" {' '.join(words)} ".lower()
    for document in (read("\n".join(lines)), read(pdf(lines[:15], lines[15:], ["The end."], head="Report"), "a.pdf")):
        quoted = QuotedDocument(document)
        for _ in range(60):
            start = rng.randrange(len(words) - 10)
            taken = words[start : start + 10]
            at = rng.randrange(1, 9)
            changed = " ".join([*taken[:at], *rng.choices(vocabulary, k=rng.randrange(3)), *taken[at + 1 :]])
            if f" {changed} ".lower() not in plain:
                assert quoted.find(changed) is None, changed
            # "50 500" may be one figure, inside which no quotation begins or ends.
            if taken[0][0].isalpha() and taken[-1][0].isalpha():
                assert quoted.find(" ".join(taken)).verdict == "verbatim"
