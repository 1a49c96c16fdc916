"""Look for many passages in many documents, at a cost that follows the documents' size alone."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import PurePosixPath

from cite2site_adapters import Document

from .fingerprint import own_probe
from .locate import locate
from .passages import MOST_COPIES, Passages
from .probes import Probe
from .verdict import Anchor, Verdict

# Small files are scanned together, or each would cost as much as there are passages.
_BUNDLE = 1 << 20
# Words in more files than this are boilerplate. To try each such passage in each such file would cost the square.
_COMMON = 100
# Boilerplate is still tried in this many files, which shows whether its surroundings are boilerplate too.
_SAMPLE = 10

_Bundle = list[tuple[str, Passages]]
_Sighting = tuple[str, Passages, dict[int, Verdict]]


class Sweep:
    def __init__(self, anchors: Sequence[Anchor], homes: Sequence[str]) -> None:
        """`homes` has the name of each passage's own file."""
        self._anchors, self._homes = anchors, homes
        self._files: Counter[int] = Counter()

    def is_common(self, index: int) -> bool:
        """Such a passage was tried only in files of its own file's name, or with a rarer passage of that file."""
        return self._files[index] > _COMMON

    def run(self, documents: Iterable[tuple[str, Document]]) -> Iterator[_Sighting]:
        """Each named document that holds some of the passages, with the verdicts on those by index."""
        bundle: _Bundle = []
        size = 0
        for name, document in documents:
            bundle.append((name, Passages(document)))
            size += len(document.text) + 40
            if size >= _BUNDLE:
                yield from self._search(bundle)
                bundle, size = [], 0
        if bundle:
            yield from self._search(bundle)

    def _search(self, bundle: _Bundle) -> Iterator[_Sighting]:
        likely: dict[int, list[int]] = defaultdict(list)
        for index, members in enumerate(self._narrowed(bundle, self._scanned(bundle))):
            for member in members:
                likely[member].append(index)
        for member, indexes in sorted(likely.items()):
            name, passages = bundle[member]
            verdicts = zip(indexes, locate(passages, [self._anchors[index] for index in indexes]), strict=True)
            if found := {index: verdict for index, verdict in verdicts if verdict.words}:
                yield name, passages, found

    def _scanned(self, bundle: _Bundle) -> list[set[int]]:
        """For each passage, the members of the bundle that may hold it."""
        from .scanner import Scanner

        marks = [anchor.mark for anchor in self._anchors]
        ends = list(accumulate(len(passages.text) for _, passages in bundle))
        hits = Scanner("".join(passages.text for _, passages in bundle)).find(map(own_probe, marks), MOST_COPIES)
        every = set(range(len(bundle)))
        holding: dict[Probe, set[int]] = {
            probe: every if len(places) > MOST_COPIES else {bisect_right(ends, at) for at in places}
            for probe, places in hits.items()
        }
        old = any(mark.format == 1 for mark in marks)
        reread = {member for member, (_, each) in enumerate(bundle) if old and each.former.text != each.text}
        found = []
        for index, mark in enumerate(marks):
            members = holding[own_probe(mark)]
            self._files[index] += len(members)
            found.append(every if mark.margins else members | reread if reread and mark.format == 1 else members)
        return found

    def _narrowed(self, bundle: _Bundle, found: list[set[int]]) -> Iterator[set[int]]:
        named: dict[str, set[int]] = defaultdict(set)
        for member, (name, _) in enumerate(bundle):
            named[_file_name(name)].add(member)
        with_rare: dict[str, set[int]] = defaultdict(set)
        for index, members in enumerate(found):
            if not self.is_common(index):
                with_rare[self._homes[index]] |= members
        for index, members in enumerate(found):
            if self.is_common(index):
                alike = named[_file_name(home := self._homes[index])]
                likely = with_rare[home] | (alike if len(alike) <= _COMMON else set())
                members = (members & likely) | set(islice(members, _SAMPLE))
            yield members


def _file_name(artifact: str) -> str:
    return PurePosixPath(artifact.rpartition(":")[2]).name
