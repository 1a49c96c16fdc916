"""The adapter protocol fits cells and messages: here each line is `key: words`, and a scope."""

import re

import pytest

from cite2site.anchoring.locate import Anchor, locate
from cite2site.anchoring.passages import Passages
from cite2site.anchoring.record import fingerprints
from cite2site_adapters import Document, Region, Scope


class Keyed(Document):
    scoped = True

    def __init__(self, text):
        self.text = text

    def scope(self, start, end):
        for row in re.finditer(r"(\w+): (.*)", self.text):
            if row.start(2) <= start and end <= row.end(2):
                return Scope(*row.span(2), row[1])
        return None


def follow(before, words, after, unit):
    start = before.rindex(words)
    (mark,) = fingerprints(Passages(Keyed(before)), [Region(start, start + len(words), unit)])
    (verdict,) = locate(Passages(Keyed(after)), [Anchor(mark, start, start + len(words))])
    return verdict


def test_a_value_is_followed_by_its_key_through_sorting():
    assert follow("leek: 75\nbean: 75", "75", "bean: 75\nkale: 75\nleek: 75", "scope").span == (6, 8)


@pytest.mark.parametrize("after", ["leek: 75\nbean: 80", "bean: 75 or so", "bean: 75\nbean: 75", "beans: 75"])
def test_the_same_value_under_another_key_or_not_filling_its_scope_fails(after):
    assert follow("leek: 40\nbean: 75", "75", after, "scope").span is None


def test_part_of_a_message_is_followed_inside_that_message_alone():
    before = "m1: use loam here\nm2: use loam here"
    assert follow(before, "loam", "m0: hello\n" + before, None).span == (36, 40)
    assert follow(before, "loam", "m1: use loam here\nm2: use clay here", None).span is None
