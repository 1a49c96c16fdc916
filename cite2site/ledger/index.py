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

from ..errors import C2SError
from .events import AnyEvent, CitationAccepted, CitationEvent, HandleBound, HandleRetired
from .ledger import Ledger
from .segments import Segment, parse
from .store import Stamp, Store

_VERSION = 2
_BUCKETS = 4096
_OFFSET_BITS = 36
_TABLES = (
    "meta (id INTEGER PRIMARY KEY, data BLOB)",
    "buckets (id INTEGER PRIMARY KEY, data BLOB)",
    "segments (id INTEGER PRIMARY KEY, data BLOB)",
)


class Unusable(Exception):
    """The index cannot answer. The ledger can."""


_FAULTS = (sqlite3.Error, Unusable, OSError, ValueError, TypeError, MemoryError, msgspec.MsgspecError)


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


def _sealed(number: int, value: object) -> bytes:
    """The sum covers the row's number, since a damaged database can give one row for another."""
    data = msgspec.msgpack.encode(value)
    return xxh3_64_intdigest(data, number).to_bytes(8) + data


def _opened(number: int, data: bytes) -> bytes:
    if int.from_bytes(data[:8]) != xxh3_64_intdigest(data[8:], number):
        raise Unusable
    return data[8:]


def _stamp(number: int, data: bytes) -> Stamp:
    stamp: Stamp = msgspec.msgpack.decode(_opened(number, data), type=Stamp)
    return stamp


class Index:
    def __init__(self, store: Store, path: Path, stamps: list[Stamp]) -> None:
        self._store, self._path, self._stamps = store, path, stamps
        self._meta = _Meta()
        self._read: dict[int, AnyEvent] = {}
        """By position, for one call of `events`."""

    @property
    def tip(self) -> tuple[list[str], int]:
        return self._meta.heads, self._meta.clock

    def events(self, keys: Iterable[str], fellows: bool) -> list[AnyEvent]:
        """All the events of the citations that have these keys, in replay order. `fellows` adds their artifacts'."""
        for _ in range(2):
            self._read = {}
            try:
                with closing(self._connect()) as db, db:
                    self._update(db)
                    found = self._find(db, keys)
                    found = self._citations(db, found)
                    if fellows:
                        found = self._citations(db, self._find(db, _of_artifacts(found)) + found)
                    return sorted({event.id: event for event in found}.values(), key=lambda e: (e.clock, e.id))
            except _FAULTS:
                with suppress(OSError):
                    self._path.unlink()
        raise Unusable

    def note(self, written: Segment, data: bytes) -> None:
        """Take in the segment that was just written, while its events are at hand."""
        with suppress(*_FAULTS, C2SError), closing(self._connect()) as db, db:
            (stamp,) = self._store.stamps([written.name])
            self._stamps = [*(each for each in self._stamps if each != stamp), stamp]
            self._update(db, {written.name: (written, data)})

    def _connect(self) -> sqlite3.Connection:
        # We keep no journal. SQLite would play back one that came with the repository, and delete the file it names.
        for suffix in ("-journal", "-wal", "-shm"):
            if os.path.lexists(path := f"{self._path}{suffix}"):
                os.unlink(path)
        if self._path.is_symlink():
            self._path.unlink()
        return sqlite3.connect(self._path, timeout=60)

    def _begin(self, db: sqlite3.Connection) -> None:
        db.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        db.execute("BEGIN IMMEDIATE")
        schema = [sql for (sql,) in db.execute("SELECT sql FROM sqlite_master ORDER BY rowid")]
        if not schema:
            for table in _TABLES:
                db.execute(f"CREATE TABLE {table}")
        elif schema != [f"CREATE TABLE {table}" for table in _TABLES]:
            raise Unusable

    def _update(self, db: sqlite3.Connection, at_hand: dict[str, tuple[Segment, bytes]] | None = None) -> None:
        self._begin(db)
        row = db.execute("SELECT data FROM meta").fetchone()
        meta = msgspec.msgpack.decode(_opened(0, row[0]), type=_Meta) if row else _Meta(stamps=_digest([]))
        self._meta = meta
        # No stranger knows a segment's times on this disk, but anyone can make an index of no segments.
        if meta.version != _VERSION or (row and meta.stamps == _digest([])):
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
            known = {_stamp(number, data) for number, data in db.execute("SELECT id, data FROM segments")}
            if _digest(known) != meta.stamps or not known.issubset(self._stamps):
                raise Unusable
            fresh = sorted(set(self._stamps) - known)
        self._add(db, fresh, at_hand or {})
        meta.stamps = wanted
        db.execute("REPLACE INTO meta VALUES (0, ?)", [_sealed(0, meta)])

    def _add(self, db: sqlite3.Connection, stamps: list[Stamp], at_hand: dict[str, tuple[Segment, bytes]]) -> None:
        meta = self._meta
        entries: dict[int, array[int]] = defaultdict(lambda: array("Q"))
        ends = set(meta.heads)
        for number, stamp in enumerate(stamps, meta.segments):
            segment, data = at_hand.get(stamp[0]) or (None, self._store.bytes_of(stamp[0]))
            ledger = Ledger([segment or parse(stamp[0], data)]).require_whole()
            meta.clock = max(meta.clock, ledger.clock)
            ends.update(ledger.heads)
            at = -1
            for event in ledger.parts[0].events:
                at = data.index(b'{"id":"%s",' % event.id.encode(), at + 1)
                for key in map(_hash, _keys(event)):
                    entries[key % _BUCKETS].extend((key, number << _OFFSET_BITS | at))
                # Every parent, since the last event of one segment may lie in the middle of a pack as well.
                for parent in event.parents:
                    ends.discard(parent)
                    entries[(key := _hash(f"p{parent}")) % _BUCKETS].extend((key, 0))
            db.execute("INSERT INTO segments VALUES (?, ?)", [number, _sealed(number, stamp)])
        meta.segments += len(stamps)
        sums = array("Q", meta.sums)
        for bucket, more in entries.items():
            data = self._bucket(db, bucket) + more.tobytes()
            sums[bucket] = xxh3_64_intdigest(data)
            db.execute("REPLACE INTO buckets VALUES (?, ?)", [bucket, data])
        meta.sums = sums.tobytes()
        meta.heads = sorted(head for head in ends if not self._positions(db, f"p{head}"))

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
        wanted = [(position, key) for key in set(keys) for position in self._positions(db, key)]
        unread: dict[int, list[int]] = defaultdict(list)
        for position in sorted({position for position, _ in wanted} - self._read.keys()):
            unread[position >> _OFFSET_BITS].append(position)
        for number, positions in unread.items():
            (row,) = db.execute("SELECT data FROM segments WHERE id = ?", [number]).fetchone()
            with open(self._store.events / _stamp(number, row)[0], "rb") as file:
                for position in positions:
                    file.seek(position % (1 << _OFFSET_BITS))
                    (self._read[position],) = parse("", file.readline()).events
        if any(key not in _keys(self._read[position]) for position, key in wanted):
            raise Unusable
        return [self._read[position] for position, _ in wanted]


def _of_artifacts(events: list[AnyEvent]) -> Iterator[str]:
    return (artifact_key(event.receipt.place.artifact) for event in events if isinstance(event, CitationAccepted))
