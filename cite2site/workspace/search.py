"""The files in which to look for a passage that has left its own."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from cite2site_adapters import Document
from cite2site_adapters.registry import may_be

from ..ledger.receipt import Receipt
from ..replay.outcome import Unreadable
from ..replay.problems import root_of
from .artifacts import family_of, open_file
from .folder import SearchLimits
from .tree import artifact_name, walk


class FileSearch:
    def __init__(self, base: Path, receipts: Sequence[Receipt], limits: SearchLimits) -> None:
        self._base, self._receipts, self._limits = base, receipts, limits
        self.cut_short = False

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        like = self._receipts[0]
        root, family = root_of(like.place.artifact), family_of(like.adapter)
        stems = {PurePosixPath(receipt.place.artifact.rpartition(":")[2]).stem for receipt in self._receipts}
        names: list[str] = []
        for name in walk(self._base):
            if len(names) >= self._limits.max_files:
                self.cut_short = True
                break
            if may_be(name, family or "") or PurePosixPath(name).stem in stems:
                names.append(name)
        budget = self._limits.max_megabytes * 1e6
        # Namesakes first, so that a search cut short can still point at the likely file.
        for name in sorted(names, key=lambda name: (PurePosixPath(name).stem not in stems, name)):
            artifact, path = artifact_name(root, name), self._base / name
            try:
                if may_be(name, "text") and _looks_binary(path):
                    continue
                if (size := path.stat().st_size) > budget:
                    self.cut_short = True
                    continue
                budget -= size
                yield artifact, open_file(artifact, path, None, like.options or {}).document
            except (Unreadable, OSError):
                continue


def _looks_binary(path: Path) -> bool:
    with open(path, "rb") as file:
        head = file.read(4096)
    return b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff"))
