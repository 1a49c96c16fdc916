"""Where each citation's events lie, so that one operation need not read a large ledger.

It is a cache that holds only positions. Events are read from their segments and verified, the file has a checksum,
and it is tied to the segments' sizes and times, so a stale, damaged or planted one is simply made again.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_digest

from .events import AnyEvent, CitationAccepted, CitationEvent, Naming
from .ledger import Ledger
from .segments import parse
from .store import Stamp, Store, plain_file, put_file

# Below both, reading segments costs no more than an index of them does.
SEGMENTS = 200
BYTES = 1 << 20
_VERSION = 3
_TABLE = "CREATE TABLE places (key TEXT, segment INT, at INT, PRIMARY KEY (key, segment, at)) WITHOUT ROWID"


class Part(NamedTuple):
    """All the events of some citations, in replay order, and where the whole ledger ends."""

    events: list[AnyEvent]
    heads: list[str]
    clock: int


class _Saved(msgspec.Struct):
    stamps: list[Stamp] = []
    """Of the segments, in the order of their numbers."""
    heads: list[str] = []
    clock: int = 0
    database: bytes = b""


def artifact_key(artifact: str) -> str:
    return f"a{artifact}"


def name_key(name: str) -> str:
    return f"n{name.strip().lower().removeprefix('sha256:')}"


def _parent_key(event_id: str) -> str:
    return f"p{event_id[:16]}"


def _keys(event: AnyEvent) -> Iterator[str]:
    if isinstance(event, CitationEvent):
        yield name_key(event.citation_id)
        if isinstance(event, CitationAccepted):
            yield artifact_key(event.receipt.place.artifact)
        elif isinstance(event, Naming):
            yield name_key(event.handle)
        if former := getattr(event, "former", None):
            yield name_key(former)


def is_large(stamps: Sequence[Stamp]) -> bool:
    return bool(stamps) and (len(stamps) >= SEGMENTS or sum(stamp[1] for stamp in stamps) >= BYTES)


def read_part(
    store: Store, stamps: list[Stamp], path: Path, keys: Iterable[str], whole_files: bool, save: bool
) -> Part:
    """The citations that have these keys; with `whole_files`, the others of their files too."""
    saved = _load(path, stamps)
    newer = sorted(set(stamps) - set(saved.stamps))
    with closing(sqlite3.connect(":memory:")) as database:
        if saved.stamps:
            database.deserialize(saved.database)
        else:
            database.execute(_TABLE)
        index = _Index(store, saved, database)
        index.add(newer)
        if save and is_large(newer):
            _save(path, msgspec.structs.replace(saved, database=database.serialize()))
        events = index.citations(keys)
        if whole_files:
            files = [each.receipt.place.artifact for each in events.values() if isinstance(each, CitationAccepted)]
            events |= index.citations(map(artifact_key, files))
    return Part(sorted(events.values(), key=lambda event: (event.clock, event.id)), saved.heads, saved.clock)


def _load(path: Path, stamps: list[Stamp]) -> _Saved:
    with suppress(OSError, msgspec.MsgspecError):
        data = memoryview(plain_file(str(path)) or b"")
        if data[:8] == xxh3_64_digest(data[8:], _VERSION):
            saved = msgspec.msgpack.decode(data[8:], type=_Saved)
            # No stranger knows a segment's times on this disk, but anyone can make an index of no segments.
            if saved.stamps and set(stamps).issuperset(saved.stamps):
                return saved
    return _Saved()


def _save(path: Path, saved: _Saved) -> None:
    data = msgspec.msgpack.encode(saved)
    with suppress(OSError):
        put_file(path, xxh3_64_digest(data, _VERSION), data)


class _Index:
    def __init__(self, store: Store, saved: _Saved, database: sqlite3.Connection) -> None:
        self._store, self._saved, self._database = store, saved, database
        self._read: dict[tuple[int, int], AnyEvent] = {}

    def add(self, stamps: list[Stamp]) -> None:
        saved, ends = self._saved, set(self._saved.heads)
        for stamp in stamps:
            ledger = Ledger([parse(stamp[0], data := self._store.bytes_of(stamp[0]))]).require_whole()
            ends.update(ledger.heads)
            rows, at = [], -1
            for event in ledger.parts[0].events:
                at = data.index(b'{"id":"%s",' % event.id.encode(), at + 1)
                # Every parent, since the last event of one segment may lie in the middle of a pack as well.
                rows += [(key, len(saved.stamps), at) for key in (*_keys(event), *map(_parent_key, event.parents))]
            self._database.executemany("INSERT OR IGNORE INTO places VALUES (?, ?, ?)", rows)
            saved.stamps.append(stamp)
            saved.clock = max(saved.clock, ledger.clock)
        self._database.commit()
        saved.heads = sorted(end for end in ends if not self._places(_parent_key(end)))

    def citations(self, keys: Iterable[str]) -> dict[str, AnyEvent]:
        """By ID, every event of the citations that have these keys."""
        ids = {event.citation_id for event in self._events(keys) if isinstance(event, CitationEvent)}
        # Another citation's handle may be spelled like one of these IDs.
        return {each.id: each for each in self._events(map(name_key, ids)) if getattr(each, "citation_id", "") in ids}

    def _places(self, key: str) -> list[tuple[int, int]]:
        return self._database.execute("SELECT segment, at FROM places WHERE key = ?", [key]).fetchall()

    def _events(self, keys: Iterable[str]) -> list[AnyEvent]:
        places = {place for key in set(keys) for place in self._places(key)}
        unread = defaultdict(list)
        for segment, at in sorted(places - self._read.keys()):
            unread[segment].append(at)
        for segment, offsets in unread.items():
            with open(self._store.events / self._saved.stamps[segment][0], "rb") as file:
                for at in offsets:
                    file.seek(at)
                    (self._read[segment, at],) = parse("", file.readline()).events
        return [self._read[place] for place in places]
