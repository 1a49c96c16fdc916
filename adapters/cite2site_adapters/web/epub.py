"""EPUB books. A chapter is one file of the spine, counted whether or not it has text."""

from collections.abc import Iterator, Sequence

from ..blocks import Block, FormatAdapter
from ..decoding import Decoded, decode_page, named_in
from ..parts.archive import Archive
from ..parts.elements import attribute, child, children, member_at
from ..parts.signatures import not_a
from ..parts.structure import StructuredDocument
from ..protocol import AdapterError, Document, Options, damaged
from .visible import Page, read_page

_KIND = "an EPUB book"
_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def _spine(archive: Archive) -> list[str | None]:
    """The member that holds each chapter. None stands for a picture."""
    rootfile = child(archive.xml(_CONTAINER), "rootfiles", "rootfile")
    name = member_at(archive, "", attribute(rootfile, "full-path"))
    package = archive.xml(name)
    items = {attribute(item, "id"): item for item in children(child(package, "manifest"), "item")}
    keys = dict.fromkeys(attribute(entry, "idref") for entry in children(child(package, "spine"), "itemref"))
    if not keys or not keys.keys() <= items.keys():
        raise damaged(_KIND)
    chapters: list[str | None] = []
    for key in keys:
        item = items[key]
        if not _is_markup(attribute(item, "media-type")):
            item = items.get(attribute(item, "fallback"), item)
        readable = _is_markup(attribute(item, "media-type"))
        chapters.append(member_at(archive, name, attribute(item, "href")) if readable else None)
    return chapters


def _is_markup(media_type: str) -> bool:
    return not media_type or "xml" in media_type or "html" in media_type or media_type.startswith("text/")


def _locked(archive: Archive) -> set[str]:
    """The encrypted members. Many books without DRM list their fonts here."""
    references = archive.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in archive else ()
    return {member_at(archive, "", attribute(reference, "URI")).lower() for reference in references}


def _chapters(archive: Archive, options: Options) -> Iterator[tuple[int, Decoded]]:
    locked = _locked(archive)
    for chapter, name in enumerate(_spine(archive), 1):
        if name is None:
            continue
        if name.lower() in locked:
            raise AdapterError("artifact_encrypted", "It is encrypted.", "Cite a copy that has no DRM.")
        try:
            yield chapter, decode_page(archive.read(name), options)
        except AdapterError as error:
            raise damaged(_KIND) if error.code == "artifact_binary" else error from None


def _parse(data: bytes, options: Options, formerly: bool = False) -> Document:
    archive = Archive(data, _KIND)
    if _CONTAINER not in archive:
        raise not_a(_KIND, data)
    chapters: dict[int, Page] = {}
    needed: dict[str, str] = {}
    warnings: Sequence[str] = ()
    for chapter, decoded in _chapters(archive, options):
        chapters[chapter] = read_page(decoded.text, xhtml=True, inputs=not formerly)
        needed.update(decoded.options)
        warnings = decoded.warnings or warnings
    blocks = (
        Block(each.text, f"chapter {chapter}, paragraph {number}", {"chapter": str(chapter)}, each.code)
        for chapter, page in chapters.items()
        for number, each in enumerate(page.paragraphs, 1)
    )
    document = StructuredDocument(blocks, ["chapter"], [each for page in chapters.values() for each in page.paragraphs])
    if any(page.filled for page in chapters.values()):
        document.read_formerly = lambda: _parse(data, options, formerly=True)
    # A guess for one chapter must not overrule what another declares.
    document.options, document.warnings = needed if named_in(options) else {}, warnings
    return document


ADAPTER = FormatAdapter("epub", "epub", _parse, version="2", former_version="1")
