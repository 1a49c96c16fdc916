"""The records of a JSON file, one at a time: the items of an array, the lines of JSON Lines, or one object.

The standard decoder runs over a sliding window. ijson is not used: it fails on half of a surrogate pair, or merges it
with the next character, and a model's answer that was cut off can end in one.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import BinaryIO

from ..decoding import codec_named, invalid
from ..parts.signatures import not_a
from ..protocol import AdapterError, damaged

Record = dict[str, object]

_CHUNK = 1 << 20
_KIND = "a conversation in JSON"
_DECODER = json.JSONDecoder()
# Files that were joined keep each one's byte-order mark.
_SPACE = re.compile("[ \t\r\n\ufeff]*")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{},]')
_CLOSERS = {"[": "]", "{": "}"}
# A token that the window cuts, such as an escape or a literal, fails at most this far before the cut.
_LONGEST_TOKEN = 12


class Records:
    """A value that is no object comes as an empty record, which no format knows."""

    def __init__(self, file: BinaryIO, encoding: str | None = None) -> None:
        """`encoding` counts only where the first bytes do not tell."""
        self._file, self._head = file, file.read(_CHUNK)
        detected = json.detect_encoding(self._head)
        self.encoding = encoding if detected == "utf-8" else None
        self.unfinished = False
        """Whether a half-written last line was left out."""
        self._codec = codec_named(self.encoding or detected)
        self._decoder = codecs.getincrementaldecoder(self._codec)()
        self._text, self._at = self._decoded(self._head), 0

    def __iter__(self) -> Iterator[Record]:
        first = self._peek()
        if first not in ("[", "{"):
            raise not_a(_KIND, self._head)
        for value in self._items() if first == "[" else self._lines():
            yield value if isinstance(value, dict) else {}

    def _items(self) -> Iterator[object]:
        self._at += 1
        more = self._peek() != "]"
        while more:
            try:
                yield self._value()
            except EOFError:
                raise damaged(_KIND) from None
            more = self._take(",")
        if not self._take("]") or self._peek():
            raise damaged(_KIND)

    def _lines(self) -> Iterator[object]:
        first = True
        while self._peek():
            try:
                yield self._value()
            except EOFError:
                if first or "\n" in self._text[self._at :]:
                    raise damaged(_KIND) from None
                self.unfinished = True
                return
            first = False

    def _value(self) -> object:
        """Raises EOFError if the file ends inside it."""
        self._peek()
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._text, self._at)
                return value
            except json.JSONDecodeError as error:
                if not error.msg.startswith("Unterminated") and error.pos < len(self._text) - _LONGEST_TOKEN:
                    raise damaged(_KIND) from None
            except (ValueError, RecursionError):
                raise damaged(_KIND) from None
            if not self._widen():
                raise EOFError

    def _take(self, char: str) -> bool:
        found = self._peek() == char
        self._at += found
        return found

    def _peek(self) -> str:
        """The next character that is not white space. Empty at the end of the file."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._widen():
                return self._text[self._at : self._at + 1]

    def _widen(self) -> bool:
        # Doubling keeps the cost of a very long record linear.
        if data := self._file.read(max(_CHUNK, len(self._text) - self._at)):
            self._text, self._at = self._text[self._at :] + self._decoded(data), 0
        return bool(data)

    def _decoded(self, data: bytes) -> str:
        try:
            return self._decoder.decode(data)
        except UnicodeError:
            if not self._head.lstrip(codecs.BOM_UTF8 + b"\xfe\xff\0 \t\r\n").startswith((b"[", b"{")):
                raise not_a(_KIND, self._head) from None
            raise invalid(self._codec.removesuffix("-sig")) from None


def opening_records(head: bytes, keys: Iterable[str]) -> Iterator[Record]:
    """What can be made of a file's first bytes, if any of `keys` occurs there. Records may repeat, or be partial."""
    text = head.decode(json.detect_encoding(head), "replace")
    if any(f'"{key}"' in text for key in keys):
        # Whole records cost far less than closing the one that was cut, and nearly always settle it.
        with suppress(AdapterError):
            yield from Records(BytesIO(text.encode()))
        with suppress(AdapterError):
            yield from Records(BytesIO(_closed(text).encode()))


def _closed(text: str) -> str:
    """JSON that was cut anywhere, taken back to its last whole member and closed there."""
    closers: list[str] = []
    end = depth = 0
    for token in _TOKEN.finditer(text):
        char = text[token.start()]
        if char in _CLOSERS:
            closers.append(_CLOSERS[char])
        elif char == ",":
            end, depth = token.start(), len(closers)
        elif char != '"' and closers:
            closers.pop()
            end, depth = token.end(), len(closers)
    return text[:end] + "".join(reversed(closers[:depth]))


def text_at(value: object, *path: str) -> str:
    """The string under these keys. Empty if anything else is there."""
    found = _follow(value, path)
    return found if isinstance(found, str) else ""


def list_at(value: object, *path: str) -> list[object]:
    found = _follow(value, path)
    return found if isinstance(found, list) else []


def record_at(value: object, *path: str) -> Record:
    found = _follow(value, path)
    return found if isinstance(found, dict) else {}


def _follow(value: object, path: Iterable[str]) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
