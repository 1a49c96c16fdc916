"""What a file really is, by its first bytes, so that a refusal can name it."""

from ..protocol import AdapterError, damaged, encrypted

OLE = b"\xd0\xcf\x11\xe0"
ZIP = b"PK\x03\x04"
_KINDS = {
    b"%PDF-": "a PDF",
    ZIP: "a ZIP archive, or a document packed as one",
    OLE: "an Office 97-2003 file",
    b"{\\rtf": "an RTF file",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"\x1f\x8b": "a gzip archive",
    b"<!doctype html": "an HTML page",
    b"<html": "an HTML page",
    b"version https://git-lfs": "a Git LFS pointer",
}


def kind_of(data: bytes) -> str | None:
    head = data[:256].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return next((kind for mark, kind in _KINDS.items() if head.startswith(mark.lower())), None)


def is_encrypted(data: bytes) -> bool:
    """Office wraps a file that has a password in its old container."""
    return data.startswith(OLE) and "EncryptedPackage".encode("utf-16-le") in data


def not_a(expected: str, data: bytes) -> AdapterError:
    """The refusal of bytes that do not begin as `expected` does, such as "a PDF"."""
    if is_encrypted(data):
        return encrypted()
    if (kind := kind_of(data)) in (None, expected):
        return damaged(expected)
    hint = "Run `git lfs pull`." if "LFS" in str(kind) else "Give it the right extension, or convert it."
    return AdapterError("artifact_mislabelled", f"It is {kind}, not {expected}.", hint)
