"""The files in which to look for a passage that has left its own."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from cite2site_adapters import Document
from cite2site_adapters.decoding import looks_binary
from cite2site_adapters.registry import may_be, raw_adapter

from ..ledger.receipt import Receipt
from ..replay.outcome import Unreadable
from ..replay.problems import root_of
from .artifacts import adapter_at, family_of, open_file
from .folder import SearchLimits
from .tree import artifact_name, walk


class FileSearch:
    """Every artifact's search covers the files of its family, and those of any type that have its stem.

    Each of these has the limits to itself, so what is found for one artifact does not depend on the others.
    """

    def __init__(self, base: Path, receipts: Sequence[Receipt], limits: SearchLimits) -> None:
        self._base, self._receipts, self._limits = base, receipts, limits
        self._shared: set[str] = set()
        self._crowded: set[str] = set()
        """The stems that have more files than the limits allow."""
        self._cut_short = False

    def covers(self, artifact: str, found: str) -> bool:
        return found in self._shared or _stem(found) == _stem(artifact)

    def cut_short_for(self, artifact: str) -> bool:
        return self._cut_short or _stem(artifact) in self._crowded

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        like = self._receipts[0]
        root, family = root_of(like.place.artifact), family_of(like.adapter)
        by_stem: dict[str, list[str]] = {_stem(receipt.place.artifact): [] for receipt in self._receipts}
        names: list[str] = []
        for name in walk(self._base):
            if may_be(name, family or ""):
                if len(names) >= self._limits.max_files:
                    self._cut_short = True
                    break
                names.append(name)
            by_stem.get(_stem(artifact_name(root, name)), []).append(name)
        names, cut = self._within_limits(names)
        self._cut_short, self._shared = self._cut_short or cut, {artifact_name(root, name) for name in names}
        # Those of its family too, so that a search cut short can still point at the likely file.
        for stem, group in by_stem.items():
            more, cut = self._within_limits([name for name in group if artifact_name(root, name) not in self._shared])
            names += more
            self._crowded.update([stem] * cut)
        kinds = {(raw_adapter(each.place.artifact, json=True), each.adapter): each for each in self._receipts}.values()
        for name in sorted(names):
            artifact = artifact_name(root, name)
            adapter = next(filter(None, (adapter_at(artifact, each) for each in kinds)), None)
            with suppress(Unreadable, OSError):
                yield artifact, open_file(artifact, self._base / name, adapter, like.options or {}).document

    def _within_limits(self, names: list[str]) -> tuple[list[str], bool]:
        """The files to read, and whether a limit left any out."""
        kept, budget, cut = [], self._limits.max_megabytes * 1e6, len(names) > self._limits.max_files
        for name in sorted(names)[: self._limits.max_files]:
            with suppress(OSError):
                if may_be(name, "text") and _looks_binary(self._base / name):
                    continue
                if (size := (self._base / name).stat().st_size) > budget:
                    cut = True
                    continue
                budget -= size
                kept.append(name)
        return kept, cut


def _stem(artifact: str) -> str:
    return PurePosixPath(artifact.rpartition(":")[2]).stem


def _looks_binary(path: Path) -> bool:
    with open(path, "rb") as file:
        return looks_binary(file.read(4096))
