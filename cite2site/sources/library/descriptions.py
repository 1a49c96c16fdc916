"""Which works some words describe: "Lund 2001", "Lund, The Wall", or a whole entry of a bibliography.

Words that a work does not account for rule it out, since they may describe another work by the same author.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from ...ledger.source import UNTITLED, SourceFields
from ..exchange.names import family_of
from ..exchange.plain import words_of

_Item = TypeVar("_Item")
_Run = tuple[str, ...]

_SIGNALS = "see also cf compare e g eg quoted cited qtd as in from by according to but source"
_JOINERS = "and und et y og och al others ed eds hrsg trans s a an the of on for jr op cit n d"
_LOCATORS = "p pp page pages ch chap chapter sec section para vol no note fn f ff fig figure table at passim"
_REMARKS = "emphasis added mine original italics my translation"
_FILLER = frozenset(f"{_SIGNALS} {_JOINERS} {_LOCATORS} {_REMARKS}".split())
_NUMBER = re.compile(r"\d+[a-z]{0,2}|x{0,3}(?:ix|iv|v?i{0,3})")
_YEAR = re.compile(r"(1[4-9]\d\d|20\d\d)([a-z]?)")
_PAGES = re.compile(r"(?i)\b(?:pp?|pages?)\b\.? ?\d+(?:\s?[-–]+\s?\d+)?")
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
_DISTINCTIVE = 6
"""A title of so many words names its work even without the author."""
_PLAIN_IN_A_SENTENCE = 4
"""A shorter title could be ordinary words, unless it has its capitals."""


class _Word(NamedTuple):
    key: str
    capital: bool
    """True in a script that has no case."""
    apart: bool
    """Whether it comes first, or after punctuation."""


def _words(text: str) -> list[_Word]:
    found: list[_Word] = []
    end = 0
    for word in _WORD.finditer(text := unicodedata.normalize("NFKC", text)):
        apart = not found or bool(text[end : word.start()].strip(" \n-'’"))
        found += [_Word(key, not word[0][0].islower(), apart) for key in words_of(word[0])]
        end = word.end()
    return found


class _Phrases(Generic[_Item]):
    """Runs of words, to be found in a text in one pass."""

    def __init__(self, phrases: Iterable[tuple[_Run, _Item]]) -> None:
        self._items: dict[_Run, list[_Item]] = defaultdict(list)
        self._lengths: dict[_Run, set[int]] = defaultdict(set)
        for run, item in phrases:
            if run:
                self._items[run].append(item)
                self._lengths[run[:2]].add(len(run))

    def found(self, words: Sequence[_Word]) -> Iterator[tuple[int, int, _Item]]:
        keys = tuple(word.key for word in words)
        for start in range(len(keys)):
            lengths = {*self._lengths.get(keys[start : start + 1], ()), *self._lengths.get(keys[start : start + 2], ())}
            for end in sorted(start + length for length in lengths if start + length <= len(keys)):
                yield from ((start, end, item) for item in self._items.get(keys[start:end], ()))


def _title_runs(title: str | None) -> list[_Run]:
    """The title, and the title without its subtitle."""
    forms = () if not title or title == UNTITLED else (title, re.split(r": |\? | [–—] ", title)[0])
    return list(dict.fromkeys(tuple(words_of(form)) for form in forms))


def _surnames(name: str) -> set[_Run]:
    """With and without a particle. Of a name that is not in parts, the last word may be the surname."""
    family = family_of(name)
    bare = re.sub(r"^(?:[a-z]+[ '’-])+", "", family)
    last = family.split()[-1:] if family == name and len(family.split()) <= 3 else []
    return {tuple(words_of(each)) for each in (family, bare, *last)} - {()}


class Titles(Generic[_Item]):
    def __init__(self, titles: Iterable[tuple[str | None, _Item]]) -> None:
        self._phrases = _Phrases((run, item) for title, item in titles for run in _title_runs(title))

    def named_in(self, sentence: str) -> list[_Item]:
        words, found = _words(sentence), []
        for start, end, item in self._phrases.found(words):
            run, enclosed = words[start:end], start and words[start].apart and _ends_apart(words, end)
            capitals = all(word.capital or word.key in _FILLER for word in run) and not _goes_on(words, start, end)
            if run[0].capital and (len(run) >= _PLAIN_IN_A_SENTENCE or (capitals and (len(run) > 1 or enclosed))):
                found.append((start, end, item))
        # A title inside a longer one is not named.
        longest, reach = [], (0, 0)
        for start, end, item in sorted(found, key=lambda each: (each[0], -each[1])):
            if end > reach[1] or (start, end) == reach:
                longest.append(item)
                reach = start, end
        return list(dict.fromkeys(longest))


def _ends_apart(words: Sequence[_Word], end: int) -> bool:
    return end == len(words) or words[end].apart or words[end].key.isdigit()


def _goes_on(words: Sequence[_Word], start: int, end: int) -> bool:
    """Whether the capitals belong to a longer name, as in "the Wall Street Journal"."""
    before = start > 1 and not words[start].apart and words[start - 1].capital
    return before or (not _ends_apart(words, end) and words[end].capital)


class Descriptions(Generic[_Item]):
    def __init__(self, works: Iterable[tuple[SourceFields, _Item]]) -> None:
        self._works = list(works)
        numbered = [(at, fields) for at, (fields, _) in enumerate(self._works)]
        self._titles = _Phrases((run, at) for at, fields in numbered for run in _title_runs(fields.title))
        self._authors = _Phrases(
            (run, at) for at, fields in numbered for name in fields.authors[:1] for run in _surnames(name)
        )

    def described(self, text: str) -> list[_Item]:
        words = _words(_PAGES.sub(",", text))
        authored: dict[int, int] = {}
        for start, end, at in self._authors.found(words):
            if words[end - 1].capital:
                authored.setdefault(at, start)
        found = self._by_title(words, authored) or self._by_author(words, authored)
        return [self._works[at][1] for at in found]

    def _by_title(self, words: list[_Word], authored: dict[int, int]) -> list[int]:
        spans: dict[int, tuple[int, int]] = {}
        for start, end, at in self._titles.found(words):
            fields = self._works[at][0]
            begins = words[start].apart or words[start - 1].key in _FILLER or words[start - 1].key.isdigit()
            if begins and _ends_apart(words, end):
                by_author = at in authored and not start <= authored[at] < end
                enough = end - start >= (_DISTINCTIVE if fields.authors else _PLAIN_IN_A_SENTENCE)
                if by_author or enough or (words[start].capital and not _unexplained(words, fields)):
                    spans[at] = max(spans.get(at, (0, 0)), (start, end), key=lambda span: span[1] - span[0])
        found = [at for at, span in spans.items() if not any(_holds(other, span) for other in set(spans.values()))]
        found = _narrowed(found, lambda at: at in authored)
        years = {year for year, _ in _years(words)}
        return _narrowed(found, lambda at: self._works[at][0].year in years)

    def _by_author(self, words: list[_Word], authored: dict[int, int]) -> list[int]:
        found = [at for at, start in authored.items() if _names_work(words, start, self._works[at][0])]
        if len({authored[at] for at in found}) > 1:  # it names several works
            return found
        years, keys = _years(words), {word.key for word in words}
        if found and (years or len(keys - _FILLER) > 1 or _has_others(words)):
            found = _narrowed(found, lambda at: _has_these_authors(self._works[at][0], keys, _has_others(words)))
        return self._by_letter(found, years[0][1]) if len(years) == 1 and years[0][1] else found

    def _by_letter(self, found: list[int], letter: str) -> list[int]:
        """The style gives out the letter of "2001b". It counts only where the library has one for each work."""
        letters = {at: _letter(self._works[at][0]) for at in found}
        if all(letters.values()):
            return [at for at in found if letters[at] == letter]
        return found if len(found) > 1 or letter == "a" else []


def _narrowed(found: list[int], keeps: Callable[[int], bool]) -> list[int]:
    return [at for at in found if keeps(at)] or found


def _holds(outer: tuple[int, int], inner: tuple[int, int]) -> bool:
    return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]


def _years(words: Sequence[_Word]) -> list[tuple[int, str]]:
    return [(int(year[1]), year[2]) for word in words if (year := _YEAR.fullmatch(word.key))]


def _letter(fields: SourceFields) -> str:
    written = (value for name, value in fields.original.fields if name in ("year", "date")) if fields.original else ()
    found = re.search(rf"{fields.year}([a-z])\b", " ".join([*written, fields.citekey or ""]))
    return found[1] if found else ""


def _has_others(words: Sequence[_Word]) -> bool:
    return any(word.key in ("al", "others") and before.key in ("et", "and") for before, word in pairwise(words))


def _has_these_authors(fields: SourceFields, keys: set[str], others: bool) -> bool:
    """Whether a style would name the work's authors so: all of them, or three or more with "et al."."""
    if others:
        return len(fields.authors) > 2 or fields.authors[-1] == "et al."
    return all(any(keys.issuperset(run) for run in _surnames(name)) for name in fields.authors)


def _names_work(words: list[_Word], start: int, fields: SourceFields) -> bool:
    """`start` is where its first author stands. No other may come before, as Berg does in "Berg and Lund"."""
    own = set(words_of(fields.authors[0]))
    names = [at for at, word in enumerate(words[:start]) if word.capital and _is_name(word.key) and word.key not in own]
    if not names and _fits(words, fields):
        return True
    follows_author = names and (words[start - 1].key == "and" or words[start].apart) and names[-1] >= start - 2
    part = _author_and_year(words, start)
    return bool(part) and not follows_author and _fits(part, fields)


def _is_name(key: str) -> bool:
    return len(key) > 1 and key not in _FILLER and not key.isdigit()


def _fits(words: Sequence[_Word], fields: SourceFields) -> bool:
    years = {year for year, _ in _years(words) if str(year) not in (fields.title or "") or year == fields.year}
    if (years and fields.year not in years) or (len(fields.authors) == 1 and _has_others(words)):
        return False
    return not _unexplained(words, fields)


def _author_and_year(words: list[_Word], start: int) -> list[_Word]:
    """The "Lund (2001)" of a remark. In a bibliography's entry a title would follow, with its capital."""
    for end in range(start + 2, min(start + 7, len(words)) + 1):
        if _YEAR.fullmatch(words[end - 1].key):
            following = next((word for word in words[end:] if not _NUMBER.fullmatch(word.key)), None)
            return words[start:end] if following is None or not following.capital else []
    return []


def _unexplained(words: Sequence[_Word], fields: SourceFields) -> bool:
    known = {
        key
        for text in (*fields.authors, fields.title, fields.container, fields.publisher)
        for key in words_of(text or "")
    }
    initials = {key[0] for name in fields.authors for key in words_of(name)}
    return any(
        not (word.key in known or word.key in _FILLER or word.key in initials or _NUMBER.fullmatch(word.key))
        for word in words
    )
