"""Split a check by artifact."""

import re
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from ..errors import C2SError
from ..findings import Finding
from ..replay.state import State

Part = Callable[[str], bool]
"""Whether an artifact or a note belongs to the part being checked. The empty name stands for the ledger."""


class Shard(NamedTuple):
    number: int
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text.strip())
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise C2SError("usage", f"{text!r} is not a shard.", "Write K/N with K from 1 to N, such as 2/4.")
        return cls(int(match[1]), int(match[2]))

    def holds(self, name: str) -> bool:
        """By the name alone, so that every machine and every commit agree."""
        index = int.from_bytes(sha256(name.encode()).digest()[:8]) % self.total if name else 0
        return index + 1 == self.number


def home(finding: Finding, state: State) -> str:
    """The name that decides whose finding it is. A claim goes with its source, which costs more to read."""
    return state.citations[finding.citation_id].artifact if finding.citation_id else finding.path or ""
