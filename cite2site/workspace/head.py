"""The commit that is checked out, and whether the files on disk are as it has them."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha1, sha256
from pathlib import Path

from ..errors import C2SError
from .git import Git
from .roots import Roots


class Head(Git):
    """Files are compared by hash here, since `git status` could run a repository's filters."""

    def __init__(self, project: Path, roots: Roots) -> None:
        super().__init__(project)
        self._roots = roots

    @cached_property
    def commit(self) -> str:
        """Empty without Git, and before the first commit."""
        return self._ask("rev-parse", "--verify", "HEAD")

    @property
    def day(self) -> str:
        return self._ask("log", "-1", "--format=%cs", self.commit) if self.commit else ""

    @property
    def shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def _blobs(self) -> dict[str, str]:
        rows = (row.partition("\t") for row in self._ask("ls-tree", "-rz", "HEAD").split("\0") if row)
        return {name: meta.split()[2] for meta, _, name in rows}

    def holds(self, artifact: str) -> bool:
        return artifact in self._blobs

    def is_as_committed(self, artifact: str) -> bool | None:
        """None if the commit lacks the file, or it cannot be read."""
        if not self.holds(artifact):
            return None
        try:
            data = self._roots.path_of(artifact).read_bytes()
        except (OSError, C2SError):
            return None
        digest = sha1 if len(self.commit) == 40 else sha256
        hashes = (digest(b"blob %d\0%s" % (len(each), each)).hexdigest() for each in _stored_forms(data))
        return self._blobs[artifact] in hashes


def _stored_forms(data: bytes) -> Iterator[bytes]:
    """What Git may hold for a file: itself, itself with other line ends, or a pointer of Git LFS."""
    yield data
    yield data.replace(b"\r\n", b"\n")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(data).hexdigest()}\nsize {len(data)}\n"
    yield pointer.encode()
