"""The same words can say something else: struck out, or under another key."""

import pytest

RULE = "Members may not bring guests to the club."
PAGE = f"Opening words of the page.\n\n{RULE}\n\nClosing words of the page.\n"
LIMITS = "prod:\n  timeout: {}\ndev:\n  timeout: {}\n"
CHANGES = {
    "struck out": ("a.md", RULE, PAGE, PAGE.replace(RULE, f"~~{RULE}~~")),
    "another key": ("a.yaml", "timeout: 30", LIMITS.format(30, 5), LIMITS.format(5, 30)),
}
each_change = pytest.mark.parametrize(("name", "words", "before", "after"), CHANGES.values(), ids=CHANGES)


def judged(project, name, words, text):
    project.write(name, text)
    project.write("n.md", "Opening words.\n\nThe rules are strict about it.\n")
    key = project.cite(name, "--quote", words)
    project.ok("link", key, "--note", "n.md", "--lines", "3", "--judgement", "supports")
    assert project.check() == (0, [])
    return key


@each_change
def test_accepting_the_same_words_with_another_meaning_outdates_a_judgement(project, name, words, before, after):
    key = judged(project, name, words, before)
    project.write(name, after)
    project.ok("accept-current", key, "--quote", words)
    assert (project.status(key), project.check()) == ("resolved", (0, ["claim_out_of_date"]))


@each_change
def test_relocating_refuses_the_same_words_with_another_meaning(project, name, words, before, after):
    key = judged(project, name, words, before)
    project.write(name, after)
    assert project.refused("relocate", key, "--quote", words)["code"] == "words_differ"
    assert project.status(key) == "changed"


@each_change
def test_accepting_the_same_words_further_down_keeps_a_judgement(project, name, words, before, after):
    key = judged(project, name, words, before)
    project.write(name, f"\n\n{before}")
    project.ok("accept-current", key, "--quote", words)
    assert project.check() == (0, [])
