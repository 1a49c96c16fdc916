"""Make Zotero's database, Hypothesis's export and Word's comments."""

import json
import sqlite3
from itertools import count

SCHEMA = """
    PRAGMA page_size = 512;
    CREATE TABLE version (schema TEXT PRIMARY KEY, version INT);
    CREATE TABLE items (itemID INTEGER PRIMARY KEY, key TEXT);
    CREATE TABLE itemAttachments (itemID INTEGER PRIMARY KEY, parentItemID INT, path TEXT);
    CREATE TABLE itemAnnotations (itemID INTEGER PRIMARY KEY, parentItemID, type, text, comment, sortIndex, position);
    CREATE TABLE deletedItems (itemID INTEGER PRIMARY KEY);
    CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE itemTags (itemID INT, tagID INT);
    INSERT INTO version VALUES ('userdata', 123), ('compatibility', 7);
"""


class Zotero:
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.path, self._ids = folder / "zotero.sqlite", count(1)
        self.path.unlink(missing_ok=True)
        self.database = sqlite3.connect(self.path, isolation_level=None)
        self.database.executescript(f"PRAGMA synchronous = OFF; {SCHEMA}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.database.close()

    def add(self, table, *values):
        self.database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    def item(self):
        self.add("items", number := next(self._ids), f"KEY{number}")
        return number

    def attach(self, name, data=None, parent=None):
        """Without data, the name is a linked file's path."""
        self.add("itemAttachments", number := self.item(), parent, f"storage:{name}" if data else name)
        if data:
            (folder := self.path.parent / "storage" / f"KEY{number}").mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return number

    def mark(self, attachment, text, rects, page=0, kind=1, comment=None, tags=(), **position):
        position = json.dumps({"pageIndex": page, "rects": rects, **position} if rects else position)
        self.add("itemAnnotations", number := self.item(), attachment, kind, text, comment, "0", position)
        for tag in tags:
            self.add("tags", key := next(self._ids), tag)
            self.add("itemTags", number, key)
        return number


def annotation(uri, exact, prefix="", suffix="", **fields):
    selectors = [
        {"type": "TextPositionSelector", "start": 0, "end": 1},
        {"type": "TextQuoteSelector", "exact": exact, "prefix": prefix, "suffix": suffix},
    ]
    return {"uri": uri, "target": [{"source": uri, "selector": selectors}], **fields}


def export(*annotations):
    return json.dumps({"client_version": "1.0", "annotations": annotations})


def commented(key, inside):
    return f'<w:commentRangeStart w:id="{key}"/>{inside}<w:commentRangeEnd w:id="{key}"/>'


def comment(key, text):
    return f'<w:comment w:id="{key}" w:author="A"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:comment>'
