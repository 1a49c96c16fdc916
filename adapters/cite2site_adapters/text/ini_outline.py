"""Files of `key = value` lines under `[section]` lines."""

import re
from bisect import bisect_right
from functools import cached_property

from ..protocol import Setting
from .outline import Outline

_SECTION = re.compile(r"^[ \t]*+\[(.*)\][ \t]*+(?:[#;].*)?$", re.MULTILINE)
_ENTRY = re.compile(r"^([ \t]*+)(?![#;])(?=\S)(?:(\[)|([^=:\n]*)[=:])?", re.MULTILINE)


class IniOutline(Outline):
    @cached_property
    def _sections(self) -> list[tuple[int, str]]:
        return [(0, ""), *((match.start(), match[1].strip()) for match in _SECTION.finditer(self.text))]

    @cached_property
    def _keys(self) -> list[tuple[int, str]]:
        """A line that is indented further than a key goes on with its value."""
        keys, depth = [(0, "")], None
        for line in _ENTRY.finditer(self.text):
            if depth is None or len(line[1]) <= depth:
                keys.append((line.start(), (line[3] or "").strip()))
                depth = None if line[3] is None else len(line[1])
        return keys

    def setting(self, at: int) -> Setting:
        section = self._sections[bisect_right(self._sections, at, key=lambda each: each[0]) - 1][1]
        key = self._keys[bisect_right(self._keys, at, key=lambda each: each[0]) - 1][1]
        return Setting("key", (f"[{section}]", key))
