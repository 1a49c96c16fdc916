"""Files of `key = value` lines under `[section]` lines."""

import re
from bisect import bisect_right
from functools import cached_property

from .outline import Outline
from .protocol import Setting

_SECTION = re.compile(r"^[ \t]*+\[(.*)\][ \t]*+(?:[#;].*)?$", re.MULTILINE)


class IniOutline(Outline):
    @cached_property
    def _sections(self) -> list[tuple[int, str]]:
        return [(0, ""), *((match.start(), match[1].strip()) for match in _SECTION.finditer(self.text))]

    def setting(self, at: int) -> Setting:
        section = self._sections[bisect_right(self._sections, at, key=lambda each: each[0]) - 1][1]
        key = re.match(r"[ \t]*+([^=:\n]*)[=:]", self.text[slice(*self.statement(at, at))])
        return Setting("key", (f"[{section}]", key[1].strip() if key else ""))
