"""The copies of some words in one text, found once for all the citations of those words."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ..ledger.receipt import Fingerprint
from .conditions import setting_hash
from .passages import Passages


def same_words(mark: Fingerprint) -> object:
    """Equal for fingerprints that have the same copies."""
    return mark.digest, mark.form, mark.length, mark.probes, mark.edges, mark.unit, mark.format


class Copies:
    def __init__(self, passages: Passages, mark: Fingerprint, places: Iterable[int]) -> None:
        self.passages = passages
        self.starts = [at for at in places if passages.is_copy(at, mark)]
        self.words = passages.text[self.starts[0] : self.starts[0] + mark.length] if self.starts else ""

    def in_setting(self, mark: Fingerprint) -> list[int]:
        """All of them, where no setting was recorded."""
        return self._by_setting.get(mark.setting, []) if mark.setting else self.starts

    @cached_property
    def _by_setting(self) -> dict[str | None, list[int]]:
        found = defaultdict(list)
        for at in self.starts:
            found[setting_hash(self.passages.setting(at, at + len(self.words)), self.words)].append(at)
        return found
