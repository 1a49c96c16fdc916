"""The fields of imported entries that stay on this machine, such as paths and personal notes."""

import msgspec
from msgspec.structs import replace

from ..errors import C2SError
from ..ledger.source import Original, SourceFields
from ..workspace.folder import NAME, Folder

_FILE = "private-fields.json"
Private = dict[str, Original]
"""By the source's key."""


def load(folder: Folder) -> Private:
    try:
        return msgspec.json.decode(folder.own_setting(_FILE) or b"{}", type=Private)
    except (msgspec.MsgspecError, UnicodeDecodeError):
        message = f"{NAME}/local/{_FILE} is not valid."
        raise C2SError("import_invalid", message, "Delete it, and import your libraries again.") from None


def save(folder: Folder, private: Private) -> None:
    folder.store.write(folder.private("local") / _FILE, msgspec.json.encode(private), durable=True)


def joined(fields: SourceFields, private: Original | None) -> SourceFields:
    """A record with its whole entry."""
    if not (original := fields.original) or not private or private.format != original.format:
        return fields
    names = {name for name, _ in original.fields}
    pairs = tuple(pair for pair in private.fields if pair[0] not in names)
    return replace(fields, original=replace(original, fields=original.fields + pairs))
