"""Follow footnotes, numbers and "ibid." to the works that they stand for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from .locators import PAGES, leading_locator, without_locator
from .mentions import IBID, SAME_WORK, mentions
from .prose import MARK, Manuscript, Paragraph, Reference, plain

_LONGEST_DESCRIPTION = 1000
_FIRST_AUTHOR = re.compile(r"(?:[A-Z][\w.-]* ){0,3}([A-Z][\w'’-]+)(?:,| and | et al)")
_CITED_BEFORE = re.compile(_FIRST_AUTHOR.pattern + r".{0,60}?\bop\. ?cit\b")
_BEFORE_REMARK = re.compile(rf"[^{MARK}]{{1,{_LONGEST_DESCRIPTION}}}?\b{PAGES}\.(?=\s[A-Z][a-z]*\b[ ,])")


class Resolver:
    """It is given a manuscript's references in their order, since "ibid." means the one before."""

    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._last: list[Reference] = []
        self._led_to: dict[tuple[str, str], list[Reference]] = {}
        self._by_author: dict[str, list[list[Reference]]] = defaultdict(list)
        """The works of the notes so far, by their first author's surname, for "op. cit."."""

    def resolve(self, references: Sequence[Reference]) -> list[Reference]:
        found = [work for reference in references for work in self._follow(reference)]
        if any(not is_link_in_text(each) for each in found):
            self._last = found
        return found

    def _follow(self, reference: Reference) -> list[Reference]:
        if (reference.kind, reference.name) == ("description", IBID):
            works = [replace(each, in_text=False, implied=reference.implied) for each in self._last[-1:]]
        elif reference.kind in ("footnote", "number"):
            key = (reference.kind, reference.name)
            if key not in self._led_to:
                self._led_to[key] = []  # a note may call itself
                self._led_to[key] = self._works_in(self._text_of(reference))
            works = self._led_to[key]
            if reference.kind == "number":  # the pages in a list of references are those of the whole work
                works = [replace(each, locator="") if re.search("[-–]", each.locator) else each for each in works]
        else:
            return [reference]
        return [
            replace(each, locator=reference.locator or each.locator, aside=reference.aside or each.aside)
            for each in works
        ]

    def _text_of(self, reference: Reference) -> list[Paragraph]:
        if reference.kind == "footnote" and reference.name in self._manuscript.footnotes:
            return self._manuscript.footnotes[reference.name]
        # A model may call "[^3]" and list "[3]".
        return [entry] if (entry := self._manuscript.entries.get(reference.name)) else []

    def _works_in(self, paragraphs: list[Paragraph]) -> list[Reference]:
        """Its keys, else its links, else its own words."""
        words = plain(" ".join(each.text for each in paragraphs))
        made = [each for paragraph in paragraphs for each in _made_in(paragraph)]
        marked = [each for each in made if each.kind not in ("url", "footnote", "number")]
        if same := SAME_WORK.match(words):
            locator = leading_locator(words[same.end() :])
            return [*self._follow(Reference("description", IBID, locator)), *marked]
        described, locator = without_locator(words)
        if not made and (again := _CITED_BEFORE.match(words)) and len(earlier := self._by_author[again[1]]) == 1:
            return [replace(each, locator=locator) for each in earlier[0]]
        works = marked or [each for each in made if each.kind == "url"]
        # As in: Lund 2001, p. 4. Others doubt it.
        first = _BEFORE_REMARK.match(paragraphs[0].text) if paragraphs else None
        if first and all(each.aside for each in works) and (bool(works) or not locator) and not _is_remark(first[0]):
            return [Reference("description", *without_locator(plain(first[0]))), *works]
        if not works and described and not _is_remark(words):
            works = [Reference("description", described[:_LONGEST_DESCRIPTION])]
        works = [replace(each, locator=each.locator or locator * (len(works) == 1), in_text=False) for each in works]
        if len(works) == 1 and "op. cit" not in words and (author := _FIRST_AUTHOR.match(words)):
            self._by_author[author[1]].append(works)
        return works


def _made_in(paragraph: Paragraph) -> list[Reference]:
    """Those in markup, with the pages that are typed beside them."""
    found = mentions(paragraph, (), ()) if paragraph.marks else []
    return [each for mention in found if mention.start in paragraph.marks for each in mention.references]


def is_link_in_text(reference: Reference) -> bool:
    return reference.kind == "url" and reference.in_text


def _is_remark(words: str) -> bool:
    """Whether a note is a sentence that names nobody, no title and no year, in a script that has capitals."""
    named = re.search(r"\b(?:1[5-9]|20)\d\d\b|[^\s.!?] +[\"“‘']?[A-ZÀ-Þ]\w|^\w+(?:,| \d)", words)
    return not named and len(re.findall(r"\b[a-z]+\b", words)) > 5
