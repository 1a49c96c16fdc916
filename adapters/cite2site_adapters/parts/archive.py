"""ZIP packages and their XML, with limits. No entity or external reference is ever resolved."""

import io
import zipfile
import zlib
from typing import TYPE_CHECKING

from ..protocol import AdapterError, damaged, encrypted, limit_tags, too_large
from .signatures import ZIP, not_a

if TYPE_CHECKING:
    from lxml.etree import _Element

MOST_EXPANDED = 512 << 20
"""Of the members that are read: pictures are not."""


class Archive:
    def __init__(self, data: bytes, kind: str, count_tags: bool = True) -> None:
        """`kind` names the format in a refusal, such as "a Word document"."""
        self.kind, self._left = kind, MOST_EXPANDED
        self._count_tags, self._tags = count_tags, 0
        if not data.startswith(ZIP):
            raise not_a(kind, data)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
            raise damaged(kind) from None
        # Packages name their parts without regard to case, and some writers use backslashes.
        self._members = {_key(member.filename): member for member in self._zip.infolist()}

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    def claim(self, name: str) -> zipfile.ZipInfo:
        """Count a member against the limit."""
        if (member := self._members.get(_key(name))) is None:
            raise damaged(self.kind)
        if member.flag_bits & 1:
            raise encrypted()
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(self.kind)
        self._left -= member.file_size
        if self._left < 0:
            raise too_large(f"It expands past the limit of {MOST_EXPANDED >> 20} MiB.")
        return member

    def read(self, name: str) -> bytes:
        member = self.claim(name)
        try:
            with self._zip.open(member) as file:
                data = file.read(member.file_size + 1)  # a size bounds what a lying member can inflate to
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError, OSError):
            raise damaged(self.kind) from None
        if self._count_tags:
            self._tags += data.count(b"<")
            limit_tags(self._tags)
        return data

    def xml(self, name: str) -> "_Element":
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            if "Excessive depth" in str(error):
                message = "Its XML nests past the limit of 256 levels."
                raise AdapterError("artifact_damaged", message, "Save it again.") from None
            raise damaged(self.kind) from None


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()
