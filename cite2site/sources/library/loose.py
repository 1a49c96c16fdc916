"""The files in the folders that the user named, and what their names and first pages say of them."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128_digest

from ...errors import C2SError
from ...ledger.source import UNTITLED, SourceFields
from ...workspace.artifacts import open_bytes, read_bytes
from ...workspace.cache import Cache
from ...workspace.reach import File, Reach
from ..exchange.addresses import dois_in
from ..exchange.names import family_of
from ..exchange.plain import words_of

_NOT_COPIES = (".bib", ".bibtex", ".ris", ".json", ".yaml", ".yml", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".zip")
_PAGE = 5000
"""How many characters count as the first page of a file that has no pages."""
_TITLE_WITHIN = 25
_LINES_OF_A_TITLE = 5
_LEADING = 2
"""A title that begins within so many lines needs no author beside it."""
_LIST_OF_WORKS = re.compile(
    r"(?im)^[#*_\d. \t]{0,12}(?:references|bibliography|works cited|sources|further reading)[*_:. \t]*$"
)
_BODY = re.compile(r"[1i]?(?:abstract|introduction|contents)")
_CITING = re.compile(
    r"(?i)^\W*(?:\[\^?\w+\]|\d{1,2}[.)] )|\b(?:see|cf|cites?|cited|reply|comment|erratum|correction)\b"
)
_LOWER_CASE_WORD = re.compile(r"(?<!\S)(?!(?:doi|of|and|the|for|in|on|vol|no|pp)\b)[a-z]+(?![\w:/]|\.\w)")


def name_key(path: str) -> str:
    return unicodedata.normalize("NFC", path.rpartition("/")[2]).casefold()


def shared_ending(one: str, other: str) -> int:
    """How many of their last parts two paths share."""
    ends = ([name_key(part) for part in reversed(path.split("/"))] for path in (one, other))
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(*ends, strict=False))))


class FirstPage(NamedTuple):
    dois: set[str]
    titles: dict[str, bool]
    """What could be its title, as `title_mark` gives it, and whether that stands at the very top."""
    words: str

    def has_title(self, fields: SourceFields) -> bool:
        leading = self.titles.get(title_mark(fields.title))
        author = " ".join(words_of(family_of(fields.authors[0]))) if fields.authors else ""
        # Footnote marks cling to authors' names.
        return bool(leading or (leading is not None and author and f" {author}" in self.words))


def title_mark(title: str | None) -> str:
    """Without spaces, since a typesetter may break a word."""
    return "" if title == UNTITLED else "".join(words_of(title or ""))


def first_page(text: str) -> FirstPage:
    """A title fills whole lines above the text. A DOI stands apart from sentences, notes and lists of works."""
    text = _LIST_OF_WORKS.split(text, maxsplit=1)[0]
    lines = [line for line in text.split("\n") if any(map(str.isalnum, line))]
    marks = [title_mark(re.sub(r"(?i)^\W*title\s*:|[*†‡¹²³]+\s*$", "", line)) for line in lines[:_TITLE_WITHIN]]
    marks = marks[:1] + list(takewhile(lambda mark: not _BODY.fullmatch(mark), marks[1:]))
    titles: dict[str, bool] = {}
    for start in range(len(marks)):
        for end in range(start + 1, min(start + _LINES_OF_A_TITLE, len(marks)) + 1):
            titles.setdefault("".join(marks[start:end]), start < _LEADING)
    titles.pop("", None)
    apart = (line for line in lines if not _CITING.search(line) and len(_LOWER_CASE_WORD.findall(line)) < 3)
    return FirstPage({doi for line in apart for doi in dois_in(line)}, titles, f" {' '.join(words_of(text))}")


class LooseFiles:
    """The files in some folders. None is read until `first_page` is asked for."""

    def __init__(self, reach: Reach, folders: Sequence[Path], cache: Cache) -> None:
        self._reach, self._folders, self._cache = reach, folders, cache

    @cached_property
    def files(self) -> list[File]:
        found: dict[Path, File] = {}
        for top in self._folders:
            # Not the project's own walk: people keep their papers out of Git.
            for folder, inner, names in os.walk(top):
                inner[:] = sorted(name for name in inner if not name.startswith("."))
                for name in sorted(names):
                    if not name.startswith((".", "~$")) and not name.lower().endswith(_NOT_COPIES):
                        with suppress(C2SError):
                            file = self._reach.file(name, Path(folder))
                            found.setdefault(file.path, file)
        return list(found.values())

    @cached_property
    def by_name(self) -> dict[str, list[File]]:
        return self._grouped(stem=False)

    @cached_property
    def by_stem(self) -> dict[str, list[File]]:
        return self._grouped(stem=True)

    def _grouped(self, stem: bool) -> dict[str, list[File]]:
        found = defaultdict(list)
        for file in self.files:
            found[name_key(file.path.stem.removeprefix("@") if stem else file.path.name)].append(file)
        return dict(found)

    def first_page(self, file: File) -> FirstPage:
        """Of a file that cannot be read, it is empty."""
        try:
            data = read_bytes(file.name, file.path)
            digest = xxh3_128_digest(data)
            if (text := self._cache.get(file.name, digest, str)) is None:
                document = open_bytes(file.name, data, None, {}).document
                text = document.text[: next((at for at in document.breaks if at), _PAGE)][: 2 * _PAGE]
                self._cache.put(file.name, digest, text)
        except C2SError:
            text = ""
        return first_page(text)
