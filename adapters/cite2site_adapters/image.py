"""An image has no words, so a line that names its content stands in for it."""

from hashlib import sha256

from .blocks import FormatAdapter
from .parts.signatures import not_a
from .protocol import Document, Options

_MARKS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*", b"BM")


def stand_in(digest: str) -> str:
    return f"[image sha256:{digest}]"


class ImageDocument(Document):
    def __init__(self, data: bytes, options: Options) -> None:
        if not (data.startswith(_MARKS) or data[4:8] == b"ftyp"):
            raise not_a("an image", data)
        self.text = stand_in(sha256(data).hexdigest())
        self.pictures = [(0, len(self.text))]

    def address(self, start: int, end: int) -> str:
        return "whole image"


ADAPTER = FormatAdapter("image", "image", ImageDocument)
