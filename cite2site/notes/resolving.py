"""Follow footnotes, numbers and "ibid." to the works that they stand for."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from .locators import leading_locator, without_locator
from .mentions import IBID, SAME_WORK, mentions
from .prose import MARK, Manuscript, Paragraph, Reference, plain

_LONGEST_DESCRIPTION = 1000


class Resolver:
    """It is given a manuscript's references in their order, since "ibid." means the one before."""

    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._last: list[Reference] = []
        self._led_to: dict[tuple[str, str], list[Reference]] = {}

    def resolve(self, references: Sequence[Reference]) -> list[Reference]:
        found = [work for reference in references for work in self._follow(reference)]
        if any(not is_link_in_text(each) for each in found):
            self._last = found
        return found

    def _follow(self, reference: Reference) -> list[Reference]:
        if (reference.kind, reference.name) == ("description", IBID):
            works = [replace(each, in_text=False) for each in self._last[-1:]]
        elif reference.kind in ("footnote", "number"):
            key = (reference.kind, reference.name)
            if key not in self._led_to:
                self._led_to[key] = []  # a note may call itself
                self._led_to[key] = self._works_in(self._text_of(reference))
            works = self._led_to[key]
        else:
            return [reference]
        return [replace(each, locator=reference.locator or each.locator) for each in works]

    def _text_of(self, reference: Reference) -> list[Paragraph]:
        if reference.kind == "footnote":
            return self._manuscript.footnotes.get(reference.name, [])
        return [entry] if (entry := self._manuscript.entries.get(reference.name)) else []

    def _works_in(self, paragraphs: list[Paragraph]) -> list[Reference]:
        """Its keys, else its links, else its own words."""
        words = plain(" ".join(each.text for each in paragraphs))
        made = [
            each for paragraph in paragraphs for mention in mentions(paragraph, (), ()) for each in mention.references
        ]
        described, locator = without_locator(words)
        marked = [each for each in made if each.kind not in ("description", "url", "footnote", "number")]
        if same := SAME_WORK.match(words):
            return [*self._follow(Reference("description", IBID, leading_locator(words[same.end() :]))), *marked]
        if works := marked or [each for each in made if each.kind == "url"]:
            # A journal's page range is no locator, so only a labelled one is taken for a link.
            locator = locator if len(works) == 1 and (marked or not locator[:1].isdigit()) else ""
            return [replace(each, locator=each.locator or locator, in_text=False) for each in works]
        if cited := [each for each in made if each.kind == "description" and each.name != IBID and not each.in_text]:
            return cited
        if not described or _is_remark(words):
            return []
        return [Reference("description", described[:_LONGEST_DESCRIPTION].replace(MARK, ""), locator)]


def is_link_in_text(reference: Reference) -> bool:
    return reference.kind == "url" and reference.in_text


def _is_remark(words: str) -> bool:
    """Whether a note is a sentence that names nobody, no title and no year, in a script that has capitals."""
    named = re.search(r"\b(?:1[5-9]|20)\d\d\b|[^\s.!?] +[\"“‘']?[A-ZÀ-Þ]\w|^\w+(?:,| \d)", words)
    return not named and len(re.findall(r"\b[a-z]+\b", words)) > 5
