"""Each rule of docs/anchoring.md, on a small file. « and » mark the cited passage, and where it is now."""

import pytest

SENTENCE = "Seed trays must be washed before they are put away."


def split(marked):
    return marked.replace("«", "").replace("»", ""), marked.find("«"), marked.find("»") - 1


def replay(project, name, before, after, by_lines=False):
    text, start, end = split(before)
    project.write(name, text)
    lines = f"{text.count(chr(10), 0, start) + 1}-{text.count(chr(10), 0, end) + 1}"
    project.repo.cite_selection(name, **({"lines": lines} if by_lines else {"start": start, "end": end}))
    project.write(name, split(after)[0])
    return project.repo.status().citations[0]


HOLDS = {
    "shifted": ("a.md", f"Shed.\n\n«{SENTENCE}»\n", f"New.\n\nShed.\n\n«{SENTENCE}»\n"),
    "rewrapped": ("a.md", f"«{SENTENCE}»", "«Seed trays must be\n   washed before\tthey are put\u00a0away.»"),
    "typeset": ("a.txt", '«He said "it\'s the first café".»', "«He said “it’s the ﬁrst cafe\u0301”.»"),
    "chinese rewrapped": ("a.md", "«今天早上城里一直下雨，没有人出门。»", "«今天早上城里\n一直下雨，\n没有人出门。»"),
    "chinese has no word edges": (
        "a.md",
        "前面的话说到这里为止，«园子的大门每天晚上六点准时关闭并上锁»。",
        "前面的话说到这里为止，«园子的大门每天晚上六点准时关闭并上锁»了。",
    ),
    "moved within its file": (
        "a.md",
        f"The first paragraph.\n\n«{SENTENCE}»\n\nThe last paragraph.\n",
        f"The first paragraph.\n\nThe last paragraph.\n\n«{SENTENCE}»\n",
    ),
    "new text on both sides": (
        "a.md",
        f"The first paragraph. «{SENTENCE}» The last paragraph.",
        f"The first paragraph. More. «{SENTENCE}» Yet more. The last paragraph.",
    ),
    "a copy is added": (
        "a.md",
        f"Under the first heading: «{SENTENCE}» End.",
        f"Gist: {SENTENCE} Also. Under the first heading: «{SENTENCE}» End.",
    ),
    "twin, by both sides": (
        "a.md",
        f"North: {SENTENCE} Now for the south: «{SENTENCE}» End.",
        f"New. North: gone. Now for the south: «{SENTENCE}» End.",
    ),
    "twin, by one side": (
        "a.md",
        f"North: {SENTENCE} Now for the south: «{SENTENCE}» End.",
        f"New. North: {SENTENCE} Now for the south: «{SENTENCE}» Fin.",
    ),
    "twin, by a wide side": (
        "a.md",
        f"A. The same long lead-in: {SENTENCE} B. The same long lead-in: «{SENTENCE}»",
        f"B. The same long lead-in: «{SENTENCE}» A. The same long lead-in: {SENTENCE} End.",
    ),
    "short, by both sides": (
        "a.md",
        "The usual daily dose is «50» mg for an adult.",
        "Note. The usual daily dose is «50» mg for an adult.",
    ),
    "the sides enclosed other words already": (
        "a.md",
        f"Rule of the house: be kind. Ask if in doubt. Rule of the house: «{SENTENCE}» Ask if in doubt.",
        f"Rule of the house: be kind. Ask if in doubt. Rule of the house: «{SENTENCE}» End.",
    ),
    "emphasis changes around it": ("a.md", f"*«{SENTENCE[:-1]}»*", f"_«{SENTENCE[:-1]}»_"),
    "code is indented": (
        "a.py",
        "«if gate.is_open():\n    gate.close_now()»\n",
        "def f():\n    «if gate.is_open():\n        gate.close_now()»\n",
    ),
    "code gains trailing spaces": (
        "a.py",
        "«first_value = 1\n\nsecond_value = 2»\n",
        "«first_value = 1  \n \nsecond_value = 2»\n",
    ),
    "prose beside a fence is rewrapped": (
        "a.md",
        "«Run it like this:\n```\nif a:\n  b\n```»",
        "«Run it\nlike this:\n```\nif a:\n  b\n```»",
    ),
}

FAILS = {
    "case": ("a.md", f"«{SENTENCE}»", SENTENCE.lower()),
    "words run together": ("a.md", f"«{SENTENCE}»", SENTENCE.replace("Seed trays", "Seedtrays")),
    "superscript": ("a.md", "«The whole plot is 10² square metres.»", "The whole plot is 102 square metres."),
    "replaced, and quoted elsewhere": (
        "a.md",
        f"The first paragraph.\n\n«{SENTENCE}»\n\nThe last paragraph.",
        f"The first paragraph.\n\nLeave them.\n\nThe last paragraph. Once: {SENTENCE} Not now.",
    ),
    "replaced at the top of the file, and quoted at the end": (
        "a.md",
        f"«{SENTENCE}» The last paragraph here.",
        f"Leave them. The last paragraph here. {SENTENCE}",
    ),
    "twin edited": (
        "a.md",
        f"North: {SENTENCE} South: «{SENTENCE}» End.",
        f"North: {SENTENCE} South: Leave them. End.",
    ),
    "twin deleted, and its right side inherited": (
        "a.md",
        f"North: {SENTENCE} South: «{SENTENCE}» End.",
        f"North: {SENTENCE} End.",
    ),
    "twins whose sides disagree": (
        "a.md",
        f"All about the north: {SENTENCE} Now all about the south: «{SENTENCE}» That is the end of it.",
        f"Now all about the south: {SENTENCE} Hm. {SENTENCE} That is the end of it.",
    ),
    "one of a run of equal lines is removed": (
        "a.txt",
        "Top.\n" + f"{SENTENCE}\n«{SENTENCE}»\n" + f"{SENTENCE}\n" * 200,
        "Top.\n" + f"{SENTENCE}\n" * 201,
    ),
    "short, in new surroundings": (
        "a.md",
        "We agreed: «no hoses after dark» for now.",
        "They refused no hoses after dark outright.",
    ),
    "very short, with one side": (
        "a.md",
        "The usual daily dose is «50» mg for an adult.",
        "The usual daily dose is 50 kg for a whale.",
    ),
    "a line leaves its block": (
        "a.py",
        "«if gate.is_open():\n    lock()\n    log()»\n",
        "if gate.is_open():\n    lock()\nlog()\n",
    ),
    "the first line alone is indented": (
        "a.py",
        "«prepare_the_gate()\nclose_the_gate_now()»\n",
        "if x:\n    prepare_the_gate()\nclose_the_gate_now()\n",
    ),
    "spaces inside a string": (
        "a.py",
        "«separator_for_all_the_fields = '  '»\n",
        "separator_for_all_the_fields = ' '\n",
    ),
    "curly quotes in code": ("a.py", "«separator_for_all_the_fields = 'x'»\n", "separator_for_all_the_fields = ‘x’\n"),
    "a name becomes private": (
        "a.py",
        "«close_the_gate(before_dark, quietly)»\n",
        "_close_the_gate(before_dark, quietly)\n",
    ),
    "yaml is nested": (
        "a.yaml",
        "«gate_settings:\n  open: 6\nclose: 18»\n",
        "gate_settings:\n  open: 6\n  close: 18\n",
    ),
    "indentation in a fence": (
        "a.md",
        "```\n«if gate.is_open():\n    lock()\nlog()»\n```",
        "```\nif gate.is_open():\n    lock()\n    log()\n```",
    ),
    "indentation in a fence beside prose": (
        "a.md",
        "«Run it like this:\n```\nif a:\n  b\nc\n```»",
        "Run it like this:\n```\nif a:\n  b\n  c\n```",
    ),
}


@pytest.mark.parametrize("case", HOLDS)
def test_the_passage_is_found_at_its_exact_place(project, case):
    record = replay(project, *HOLDS[case])
    assert record.status == "resolved"
    assert (record.current.start, record.current.end) == split(HOLDS[case][2])[1:]


@pytest.mark.parametrize("case", FAILS)
def test_the_passage_does_not_pass(project, case):
    record = replay(project, *FAILS[case])
    assert record.status in ("changed", "ambiguous")
    assert record.current is None and record.reason


@pytest.mark.parametrize(
    "now", ["500", "50.5", "50,000", "50 000", "50%", "50-60", "50–60", "50's", "50²", "50/3", "50th"]
)
def test_a_number_that_grows_at_its_end_has_changed(project, now):
    lead = "For adults the usual daily dose is "
    assert replay(project, "a.txt", f"«{lead}50» or so.", f"{lead}{now} or so.").status == "changed"


@pytest.mark.parametrize("now", ["150", "-50", "−50", "+50", "0.50", ".50", "1,50", "40-50"])
def test_a_number_that_grows_at_its_start_has_changed(project, now):
    rest = " degrees through the whole of the winter"
    assert replay(project, "a.txt", f"At «50{rest}»", f"At {now}{rest}").status == "changed"


def test_a_price_that_gains_a_sign_has_changed(project):
    rest = "$50 was the balance at the end of the year"
    assert replay(project, "a.txt", f"So «{rest}»", f"So -{rest}").status == "changed"


def test_a_number_cut_from_a_longer_token_still_may_not_grow(project):
    lead = "In the spring the harvest rose by "
    assert replay(project, "a.txt", f"«{lead}50»%.", f"{lead}500%.").status == "changed"


@pytest.mark.parametrize("now", ["{} or True", "# {}", "not {}"])
def test_code_cited_by_lines_must_still_fill_them(project, now):
    call = "verify_signature(token, trusted_keys)"
    assert (
        replay(project, "a.py", f"x\n«{call}»\ny\n", f"x\n{now.format(call)}\ny\n", by_lines=True).status == "changed"
    )


@pytest.mark.parametrize(
    ("after", "flags"),
    [
        (f"The first paragraph. {SENTENCE} The last paragraph. More.", ()),
        (f"More. The first paragraph. {SENTENCE} The last paragraph.", ("shifted",)),
        (f"The first paragraph. {SENTENCE.replace(' ', '  ')} The last paragraph.", ("reformatted",)),
        (f"The first paragraph. {SENTENCE} This no longer holds.", ("new_surroundings",)),
    ],
)
def test_flags_say_what_happened_around_a_passage(project, after, flags):
    assert replay(project, "a.md", f"The first paragraph. «{SENTENCE}» The last paragraph.", after).flags == flags


def test_the_policy_can_fail_a_passage_with_new_text_beside_it(project):
    replay(project, "a.md", f"«{SENTENCE}»", f"{SENTENCE} This no longer holds.")
    assert project.check() == (0, [])
    project.write(".c2s/policy.toml", '[check]\nnew_surroundings = "error"\n')
    assert project.check() == (1, ["new_surroundings"])
    record = project.repo.show(project.repo.names()[0]).citation
    project.ok("accept-current", record.citation_id, "--expected-content-hash", record.content_hash)
    assert project.check() == (0, [])


def test_a_search_that_is_cut_short_says_so_and_fails(project):
    record = replay(project, "a.txt", f"«{SENTENCE}»\n", "x\n" + f"{SENTENCE}\n" * 10_050)
    assert (record.status, record.flags) == ("ambiguous", ("search_cut_short",))


def test_one_of_countless_copies_holds_only_while_the_file_is_untouched(project):
    project.write("a.txt", "ok\n" * 10_050)
    answer = project.repo.cite_selection("a.txt", lines="5000")
    assert "run of copies" in answer.warnings[0]
    assert project.status(answer.citation_id) == "resolved"
    project.write("a.txt", "ok\n" * 10_049)
    assert project.status(answer.citation_id) == "ambiguous"
