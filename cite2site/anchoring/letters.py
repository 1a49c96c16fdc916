"""A text's bare letters, in which one substring search rules a quotation out or says where to compare it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

# Offsets are kept only for blocks. Smaller ones cost more to make, and larger ones more for each hit.
_BLOCK = 512
_NOT_ASCII_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_NOT_LETTERS = re.compile(r"[\W\dˆˇ]+")


def letters(text: str) -> str:
    """Without case, accents, figures, punctuation or spaces. Each character is treated by itself."""
    data = unicodedata.normalize("NFKD", text).encode(errors="ignore")
    kept = data.translate(None, _NOT_ASCII_LETTERS).decode().casefold()
    return kept if kept.isascii() else _NOT_LETTERS.sub("", kept).replace("ı", "i")


def occurrences(text: str, needle: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    at = start - 1
    while (at := text.find(needle, at + 1, end)) >= 0:
        yield at


class Letters:
    def __init__(self, source: str) -> None:
        self.source = source
        blocks = [letters(source[at : at + _BLOCK]) for at in range(0, len(source), _BLOCK)]
        self.text = "".join(blocks)
        self._before = [0, *accumulate(map(len, blocks))]

    def offset(self, index: int) -> int:
        """Where a letter stands in the source. Beyond the first or the last, that end of the source."""
        if not 0 <= index < len(self.text):
            return 0 if index < 0 else len(self.source)
        block = bisect_right(self._before, index) - 1
        start, wanted, size = block * _BLOCK, index - self._before[block], _BLOCK
        while size := size // 2:
            if (count := len(letters(self.source[start : start + size]))) <= wanted:
                start, wanted = start + size, wanted - count
        return start

    def index(self, offset: int) -> int:
        """How many letters stand before an offset of the source."""
        offset = max(0, min(offset, len(self.source)))
        block = offset // _BLOCK
        return self._before[block] + len(letters(self.source[block * _BLOCK : offset]))

    def agreeing(self, needle: str, at: int, backwards: bool) -> int:
        """How many of the needle's first letters follow an index, or how many of its last ones precede it."""

        def differs(count: int) -> bool:
            if backwards:
                return not self.text.endswith(needle[-count:], 0, at)
            return not self.text.startswith(needle[:count], at)

        return bisect_left(range(1, len(needle) + 1), True, key=differs)
