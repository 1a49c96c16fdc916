"""Every passage of the corpus, in SQLite's full-text index.

The database is worked on in memory and cached whole. So SQLite never opens a damaged or foreign file, searches need no
lock, and a read-only checkout works like any other.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import C2SError
from ..ledger.receipt import Place
from ..replay.projection import counted
from ..workspace.ahead import ReadAhead
from ..workspace.cache import Cache
from .corpus import Corpus
from .query import Query
from .terms import is_spaceless, terms

_SCHEMA = """
CREATE TABLE files (artifact TEXT PRIMARY KEY, key TEXT, first INT, count INT, problem TEXT);
CREATE TABLE passages (id INTEGER PRIMARY KEY, artifact, start, stop, address, line, text, terms, characters);
CREATE VIRTUAL TABLE words USING fts5(terms, characters, content=passages, content_rowid=id,
                                      tokenize="ascii tokenchars '.'");
"""
_LASTING = {"artifact_encrypted", "artifact_mislabelled", "encoding_invalid"}
"""Failures that the same bytes always give. Any other is tried again."""
_Row = tuple[str, int, int, str, int | None, str, str, str]


class Passage(NamedTuple):
    place: Place
    text: str
    terms: list[str]


class _Extract(NamedTuple):
    rows: list[_Row]
    problem: str | None = None
    lasting: bool = True


class Index:
    def __init__(self, corpus: Corpus, cache: Cache) -> None:
        self._corpus, self._db = corpus, sqlite3.connect(":memory:")
        self.problems: dict[str, str] = {}
        if saved := cache.get("index", b"", bytes):
            self._db.deserialize(saved)
        else:
            self._db.executescript(_SCHEMA)
        del saved
        if self._update():
            self._db.commit()
            cache.put("index", b"", self._db.serialize())
        self.problems |= dict(self._db.execute("SELECT artifact, problem FROM files WHERE problem IS NOT NULL"))
        self.size: int = self._db.execute("SELECT coalesce(sum(count), 0) FROM files").fetchone()[0]

    def close(self) -> None:
        self._db.close()

    def _update(self) -> bool:
        """Returns whether anything changed."""
        before, entries = self._db.total_changes, self._corpus.entries
        kept = set()
        for artifact, key, first, count in self._db.execute("SELECT artifact, key, first, count FROM files").fetchall():
            if artifact in entries and entries[artifact].key == key:
                kept.add(artifact)
            else:
                self._remove(artifact, first, count)
        # PDFs are extracted in other processes, so several files are read at once.
        ahead = ReadAhead(self._extract)
        ahead.expect(new := [artifact for artifact in entries if artifact not in kept])
        for artifact in counted(new, "Indexing", self._corpus.progress):
            if (extract := ahead.get(artifact)).lasting:
                self._add(artifact, entries[artifact].key if self._corpus.is_unchanged(artifact) else "", extract)
            else:
                self.problems[artifact] = extract.problem or ""
        return self._db.total_changes != before

    def _remove(self, artifact: str, first: int, count: int) -> None:
        ids = (first, first + count - 1)
        self._db.execute("DELETE FROM words WHERE rowid BETWEEN ? AND ?", ids)
        self._db.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", ids)
        self._db.execute("DELETE FROM files WHERE artifact = ?", [artifact])

    def _add(self, artifact: str, key: str, extract: _Extract) -> None:
        (first,) = self._db.execute("SELECT coalesce(max(id), 0) + 1 FROM passages").fetchone()
        self._db.executemany("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", extract.rows)
        self._db.execute(
            "INSERT INTO words (rowid, terms, characters) SELECT id, terms, characters FROM passages WHERE id >= ?",
            [first],
        )
        file = (artifact, key, first, len(extract.rows), extract.problem)
        self._db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", file)

    def _extract(self, artifact: str) -> _Extract:
        from .sentences import sentences  # a warm search has no use for its patterns

        try:
            document = self._corpus.read(artifact)
        except C2SError as error:
            # Programs and archives lie in any folder, and nobody expects them to be searched.
            if error.code == "artifact_binary":
                return _Extract([])
            return _Extract([], error.message, error.code in _LASTING)
        rows: list[_Row] = []
        for start, end, plain in sentences(document):
            words = " ".join(terms(plain))
            characters = "" if words.isascii() else " ".join(sorted(filter(is_spaceless, set(words))))
            place = (artifact, start, end, document.address(start, end), document.line(start))
            rows.append((*place, document.passage(start, end), words, characters))
        is_scan = document.breaks and document.pictures and not rows
        return _Extract(rows, f"{artifact} has only images, and no text to search." if is_scan else None)

    def holders(self, term: str) -> int:
        return int(self._db.execute("SELECT count(*) FROM words WHERE words MATCH ?", [f'"{term}"']).fetchone()[0])

    def best(self, query: Query, artifacts: Iterable[str], limit: int) -> Iterator[Passage]:
        """By BM25. Ties go by place, never by the order in which files were added."""
        # A term holds no quotation mark, so nothing that is typed can act as FTS5's syntax.
        wanted = " OR ".join(f'"{term}"' for term in query.terms)
        match = " AND ".join([f"({wanted})", *(f'"{phrase}"' for phrase in query.phrases)])
        self._db.create_function("is_wanted", 1, set(artifacts).__contains__)
        rows = self._db.execute(
            "SELECT artifact, start, stop, address, line, text, passages.terms FROM words"
            " JOIN passages ON id = words.rowid WHERE words MATCH ? AND is_wanted(artifact)"
            " ORDER BY bm25(words), artifact, start LIMIT ?",
            [match, limit],
        )
        return (Passage(Place(*row[:5]), row[5], row[6].split()) for row in rows)
