"""Where each citation's events lie, so that one operation need not read a large ledger.

It is a cache that holds only positions. Events are read from their segments and verified, every part of the index has
a checksum, and it is tied to the segments' sizes and times, so a stale, damaged or planted one is simply made again.
"""

import os
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from xxhash import xxh3_64_intdigest

from .events import AnyEvent, CitationAccepted, CitationEvent, HandleBound, HandleRetired
from .ledger import Ledger
from .segments import Segment, parse
from .store import Stamp, Store

_VERSION = 1
_BUCKETS = 4096
_OFFSET_BITS = 36
_TABLES = (
    "meta (id INTEGER PRIMARY KEY, data BLOB)",
    "buckets (id INTEGER PRIMARY KEY, data BLOB)",
    "segments (id INTEGER PRIMARY KEY, name TEXT, stamp BLOB)",
)


class Unusable(Exception):
    """The index cannot answer. The ledger can."""


class _Meta(msgspec.Struct, array_like=True):
    version: int = _VERSION
    stamps: int = 0
    segments: int = 0
    heads: list[str] = []
    clock: int = 0
    sums: bytes = bytes(8 * _BUCKETS)


def artifact_key(artifact: str) -> str:
    return f"a{artifact}"


def name_key(name: str) -> str:
    return f"n{name.strip().lower().removeprefix('sha256:')}"


def _keys(event: AnyEvent) -> Iterator[str]:
    if isinstance(event, CitationEvent):
        yield f"n{event.citation_id.lower()}"
        if isinstance(event, CitationAccepted):
            yield artifact_key(event.receipt.place.artifact)
        elif isinstance(event, HandleBound | HandleRetired):
            yield name_key(event.handle)
        if former := getattr(event, "former", None):
            yield name_key(former)


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode("utf-8", "surrogatepass"))


def _digest(stamps: Iterable[Stamp]) -> int:
    return xxh3_64_intdigest(msgspec.msgpack.encode(sorted(stamps)))


class Index:
    def __init__(self, store: Store, path: Path, stamps: list[Stamp]) -> None:
        self._store, self._path, self._stamps = store, path, stamps
        self._meta = _Meta()

    @property
    def tip(self) -> tuple[list[str], int]:
        return self._meta.heads, self._meta.clock

    def events(self, keys: Iterable[str], fellows: bool) -> list[AnyEvent]:
        """All the events of the citations that have these keys, in replay order. `fellows` adds their artifacts'."""
        for _ in range(2):
            try:
                with closing(self._connect()) as db, db:
                    self._update(db)
                    found = self._find(db, keys)
                    found = self._citations(db, found)
                    if fellows:
                        found = self._citations(db, self._find(db, _of_artifacts(found)) + found)
                    return sorted({event.id: event for event in found}.values(), key=lambda e: (e.clock, e.id))
            except (sqlite3.Error, Unusable, OSError, ValueError, TypeError):
                with suppress(OSError):
                    self._path.unlink()
        raise Unusable

    def note(self, written: Segment, data: bytes) -> None:
        """Take in the segment that was just written, while its events are at hand."""
        with suppress(sqlite3.Error, Unusable, OSError, ValueError, TypeError), closing(self._connect()) as db, db:
            (stamp,) = self._store.stamps([written.name])
            if self._stamps[-1:] != [stamp]:
                self._stamps = [*self._stamps, stamp]
            self._update(db, {written.name: (written, data)})

    def _connect(self) -> sqlite3.Connection:
        for path in (self._path, Path(f"{self._path}-journal"), Path(f"{self._path}-wal")):
            if path.is_symlink():
                path.unlink()
        db = sqlite3.connect(self._path, timeout=60)
        db.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        db.execute("BEGIN IMMEDIATE")
        schema = [sql for (sql,) in db.execute("SELECT sql FROM sqlite_master ORDER BY rowid")]
        if not schema:
            for table in _TABLES:
                db.execute(f"CREATE TABLE {table}")
        elif schema != [f"CREATE TABLE {table}" for table in _TABLES]:
            db.close()
            raise Unusable
        return db

    def _update(self, db: sqlite3.Connection, at_hand: dict[str, tuple[Segment, bytes]] | None = None) -> None:
        row = db.execute("SELECT data FROM meta").fetchone()
        if row and int.from_bytes(row[0][:8]) != xxh3_64_intdigest(row[0][8:]):
            raise Unusable
        meta = self._meta = msgspec.msgpack.decode(row[0][8:], type=_Meta) if row else _Meta(stamps=_digest([]))
        if meta.version != _VERSION:
            raise Unusable
        if meta.stamps == (wanted := _digest(self._stamps)):
            return
        if not at_hand:
            # Another process may have got ahead of this one's listing.
            if not (again := self._store.stamps()):
                raise Unusable
            self._stamps, wanted = again, _digest(again)
        if at_hand and meta.stamps == _digest(self._stamps[:-1]):
            fresh = self._stamps[-1:]
        else:
            known = {msgspec.msgpack.decode(stamp, type=Stamp) for (stamp,) in db.execute("SELECT stamp FROM segments")}
            if _digest(known) != meta.stamps or not known.issubset(self._stamps):
                raise Unusable
            fresh = sorted(set(self._stamps) - known)
        self._add(db, fresh, at_hand or {})
        meta.stamps = wanted
        data = msgspec.msgpack.encode(meta)
        db.execute("REPLACE INTO meta VALUES (0, ?)", [xxh3_64_intdigest(data).to_bytes(8) + data])

    def _add(self, db: sqlite3.Connection, stamps: list[Stamp], at_hand: dict[str, tuple[Segment, bytes]]) -> None:
        meta = self._meta
        entries: dict[int, array[int]] = defaultdict(lambda: array("Q"))
        ends, joins = set(meta.heads), set[str]()
        for number, stamp in enumerate(stamps, meta.segments):
            segment, data = at_hand.get(stamp[0]) or (None, self._store.bytes_of(stamp[0]))
            ledger = Ledger([segment or parse(stamp[0], data)]).require_whole()
            meta.clock = max(meta.clock, ledger.clock)
            ends.update(ledger.heads)
            joins |= ledger.joins
            at = -1
            for event in ledger.parts[0].events:
                at = data.index(b'{"id":"%s",' % event.id.encode(), at + 1)
                for key in map(_hash, _keys(event)):
                    entries[key % _BUCKETS].extend((key, number << _OFFSET_BITS | at))
            db.execute("INSERT INTO segments VALUES (?, ?, ?)", [number, stamp[0], msgspec.msgpack.encode(stamp)])
        meta.segments += len(stamps)
        meta.heads = sorted(head for head in ends - joins if not self._positions(db, f"p{head}"))
        for key in (_hash(f"p{parent}") for parent in joins):
            entries[key % _BUCKETS].extend((key, 0))
        sums = array("Q", meta.sums)
        for bucket, more in entries.items():
            data = self._bucket(db, bucket) + more.tobytes()
            sums[bucket] = xxh3_64_intdigest(data)
            db.execute("REPLACE INTO buckets VALUES (?, ?)", [bucket, data])
        meta.sums = sums.tobytes()

    def _bucket(self, db: sqlite3.Connection, bucket: int) -> bytes:
        data: bytes = (db.execute("SELECT data FROM buckets WHERE id = ?", [bucket]).fetchone() or [b""])[0]
        if memoryview(self._meta.sums).cast("Q")[bucket] != (xxh3_64_intdigest(data) if data else 0):
            raise Unusable
        return data

    def _positions(self, db: sqlite3.Connection, key: str) -> list[int]:
        entries = array("Q", self._bucket(db, (wanted := _hash(key)) % _BUCKETS))
        return [position for found, position in zip(entries[::2], entries[1::2], strict=True) if found == wanted]

    def _citations(self, db: sqlite3.Connection, events: list[AnyEvent]) -> list[AnyEvent]:
        ids = {event.citation_id for event in events if isinstance(event, CitationEvent)}
        # Another citation's handle may be spelled like one of these IDs.
        return [event for event in self._find(db, map(name_key, ids)) if getattr(event, "citation_id", "") in ids]

    def _find(self, db: sqlite3.Connection, keys: Iterable[str]) -> list[AnyEvent]:
        wanted: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for key in set(keys):
            for position in self._positions(db, key):
                wanted[position >> _OFFSET_BITS].append((position % (1 << _OFFSET_BITS), key))
        found = []
        for number, lines in wanted.items():
            (name,) = db.execute("SELECT name FROM segments WHERE id = ?", [number]).fetchone()
            with open(self._store.events / os.path.basename(name), "rb") as file:
                for offset, key in lines:
                    file.seek(offset)
                    (event,) = parse("", file.readline()).events
                    if key not in _keys(event):
                        raise Unusable
                    found.append(event)
        return found


def _of_artifacts(events: list[AnyEvent]) -> Iterator[str]:
    return (artifact_key(event.receipt.place.artifact) for event in events if isinstance(event, CitationAccepted))
