"""Which commit wrote a reference. A later edit of its line does not count, for the numbers were stale by then."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from cite2site_adapters import AdapterError
from cite2site_adapters.decoding import decode

from ..workspace.revisions import Blamed, Revisions, Version
from .references import Page, Reference, mentions, without_numbers

WORKING = ""
"""In place of a commit: the files as they are now."""
UNKNOWN = "?"
"""In place of a commit: this clone lacks the history."""
_MOST_COMPARED = 50


class _Mention(NamedTuple):
    """A reference, in one version of its document."""

    reference: int
    text: str
    row: int
    order: int
    """Among the references of its line."""


def origins(git: Revisions, page: Page, references: Sequence[Reference]) -> list[set[str]]:
    """For each reference the commit that wrote it, and for a block those that wrote its lines."""
    found: list[set[str]] = [set() for _ in references]
    head = Version(git.commit_named("HEAD") or WORKING, git.prefix + page.path.removeprefix("./"))
    committed = _lines(git, head) if head.commit else []
    edit, pending = _Edit(committed, page.lines), defaultdict[Version, list[_Mention]](list)
    for index, reference in enumerate(references):
        for row in reference.rows:
            text = "" if reference.kind == "block" else reference.text
            mention = _Mention(index, text, row, _order(page, reference))
            if earlier := edit.kept(mention) or edit.carried(mention):
                pending[head].append(earlier)
            else:
                found[index].add(WORKING)
    while pending:
        version = next(iter(pending))
        followed = pending.pop(version)
        blamed = git.blame(version, {mention.row for mention in followed})
        edits: dict[tuple[Version, Version], list[_Mention]] = defaultdict(list)
        for mention in followed:
            last: Blamed | None = blamed.get(mention.row)
            if last is None or last.version.commit in git.cut_off:
                found[mention.reference].add(UNKNOWN)
            elif last.previous and mention.text:
                edits[last.previous, last.version].append(mention._replace(row=last.line))
            else:
                found[mention.reference].add(last.version.commit)
        for (before, after), group in edits.items():
            edit = _Edit(_lines(git, before), _lines(git, after))
            for mention in group:
                if earlier := edit.carried(mention):
                    pending[before].append(earlier)
                else:
                    found[mention.reference].add(after.commit)
    return found


def _order(page: Page, reference: Reference) -> int:
    if reference.kind == "block":
        return 0
    column = page.column(reference.span[0])
    return sum(match.start() < column for match in mentions(page.lines[reference.rows[0] - 1]))


def _lines(git: Revisions, version: Version) -> list[str]:
    with suppress(AdapterError):
        return decode(git.read(f"{version.commit}:{version.path}") or b"").text.split("\n")
    return []


class _Edit:
    """Tells where a reference stood before a document was edited."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self._old, self._new = old, new
        self._kept: dict[int, int] = {}
        self._by_text: dict[str, list[_Mention]] = defaultdict(list)
        self._by_line: dict[str, list[int]] = defaultdict(list)
        """Like `_by_text`, of the lines that were removed."""
        lost = Counter(old) - Counter(new)
        for row, line in enumerate(old, 1):
            if line in lost and (found := mentions(line)):
                self._by_line[without_numbers(line)].append(row)
                for order, match in enumerate(found):
                    self._by_text[match[0]].append(_Mention(-1, match[0], row, order))

    def kept(self, mention: _Mention) -> _Mention | None:
        """Where its line is unchanged. Equal lines are matched in order."""
        if not self._kept:
            rows = defaultdict(list)
            for row in range(len(self._old), 0, -1):
                rows[self._old[row - 1]].append(row)
            self._kept = {row: rows[line].pop() if rows[line] else 0 for row, line in enumerate(self._new, 1)}
        return mention._replace(row=row) if (row := self._kept[mention.row]) else None

    def carried(self, mention: _Mention) -> _Mention | None:
        """Where a line that was removed had the same reference."""
        from rapidfuzz.fuzz import ratio

        line = "".join(self._new[mention.row - 1 : mention.row])
        alike = self._by_text.get(mention.text, [])
        # Where only numbers were edited, another reference may have had the ones that this has now.
        if alike and (rows := self._by_line.get(without_numbers(line))):
            alike = [each for each in alike if each.row in rows and each.order == mention.order]
        best = max(alike[:_MOST_COMPARED], key=lambda each: ratio(self._old[each.row - 1], line), default=None)
        return best and best._replace(reference=mention.reference)
