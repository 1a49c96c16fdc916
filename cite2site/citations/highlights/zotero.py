"""The highlights and underlines in Zotero's database."""

import re
import sqlite3
from collections import defaultdict

import msgspec
from msgspec import Struct

from cite2site_adapters.blocks import clean
from cite2site_adapters.pdf.page import Quad

from .highlight import Highlight, Listing, broken, identity, malformed

STORED, RELATIVE = "storage:", "attachments:"
"""How a path begins if Zotero keeps the file, and if it is linked from the base directory."""

_NEWEST = {"userdata": 129, "compatibility": 9}
"""Those of Zotero 10.0."""
_HIGHLIGHT, _UNDERLINE = 1, 5
_TABLES = {"version", "items", "itemAnnotations", "itemAttachments", "deletedItems", "itemTags", "tags"}
# Zotero's reader shows these as formatting, and any other "<" or "&" as it is.
_TAG = re.compile(r"</?(?:i|b|sub|sup)>", re.IGNORECASE)
_ANNOTATIONS = """
    SELECT note.itemID, CAST(own.key AS TEXT), note.type, CAST(note.text AS TEXT), CAST(note.comment AS TEXT),
        CAST(note.position AS TEXT), CAST(parent.key AS TEXT), CAST(file.path AS TEXT)
    FROM itemAnnotations note
    LEFT JOIN items own ON own.itemID = note.itemID
    LEFT JOIN itemAttachments file ON file.itemID = note.parentItemID
    LEFT JOIN items parent ON parent.itemID = note.parentItemID
    WHERE NOT EXISTS (SELECT 1 FROM deletedItems WHERE itemID IN (note.itemID, file.itemID, file.parentItemID))
    ORDER BY note.parentItemID, note.sortIndex, note.itemID
"""
_TAGS = """
    SELECT itemTags.itemID, CAST(tags.name AS TEXT)
    FROM itemAnnotations JOIN itemTags USING (itemID) JOIN tags USING (tagID)
"""
_Rect = tuple[float, float, float, float]


class _Position(Struct, rename="camel"):
    """That of an EPUB or a snapshot has none of these."""

    page_index: int | None = None
    rects: list[_Rect] = []
    next_page_rects: list[_Rect] = []


def read_database(database: sqlite3.Connection) -> Listing:
    database.text_factory = lambda data: clean(data.decode(errors="replace"))
    try:
        _require_known(database)
        tags = defaultdict(list)
        for item, tag in database.execute(_TAGS):
            tags[item].append(tag or "")
        rows = database.execute(_ANNOTATIONS).fetchall()
    except (sqlite3.Error, UnicodeError) as error:
        raise broken(f"The database cannot be read: {error}.", "Close Zotero, and try again.") from None
    highlights = [
        _highlight(key or str(item), text, comment, position, folder, path)._replace(tags=tags[item])
        for item, key, kind, text, comment, position, folder, path in rows
        if kind in (_HIGHLIGHT, _UNDERLINE)
    ]
    return Listing(highlights, len(rows) - len(highlights))


def _require_known(database: sqlite3.Connection) -> None:
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    versions = dict(database.execute("SELECT schema, version FROM version")) if {"version", "items"} <= tables else {}
    if "userdata" not in versions:
        raise broken("It is a SQLite database, and not Zotero's.", "Give zotero.sqlite, from Zotero's data directory.")
    for schema, newest in _NEWEST.items():
        if not isinstance(version := versions.get(schema, 0), int) or version > newest:
            why = f"Its {schema} schema has version {version}, and the newest known is {newest}."
            raise broken(why, "Upgrade Cite2Site, or export the PDFs from Zotero with their annotations.")
    if missing := _TABLES - tables:
        why = f"Its userdata schema has version {versions['userdata']}, without the table {min(missing)}."
        raise broken(why, "Annotations need Zotero 6 or later.")


def _highlight(
    key: str, text: str | None, comment: str | None, position: str | None, folder: str | None, path: str | None
) -> Highlight:
    name = f"annotation {key}"
    if not path:
        return malformed(name, "Its attachment has no file.")
    try:
        place = msgspec.json.decode(position or "{}", type=_Position)
    except (msgspec.DecodeError, RecursionError) as error:
        return malformed(name, f"Its position is malformed: {error}.")
    shapes = {}
    if (page := place.page_index) is not None:
        pages = {page: place.rects, page + 1: place.next_page_rects}
        shapes = {index: [_corners(rect) for rect in rects] for index, rects in pages.items() if rects}
    return Highlight(
        name,
        f"{STORED}{folder}/{path.removeprefix(STORED)}" if path.startswith(STORED) else path,
        identity(key, position),
        quote=_TAG.sub("", text or ""),
        shapes=shapes,
        comment=_TAG.sub("", comment or ""),
    )


def _corners(rect: _Rect) -> Quad:
    return [(x, y) for x in rect[::2] for y in rect[1::2]]
