"""Import a reference library, or a folder of records."""

import re

from msgspec.structs import asdict, replace

from ..errors import C2SError
from ..ledger.events import ID_ALPHABET
from ..ledger.source import Origin
from ..ledger.subjects.sources import faults
from ..operation import Rejected
from ..replay.projection import counted
from ..workspace.snapshot import Workspace
from ..workspace.transaction import Transaction, begin
from .answers import SourceImportAnswer
from .attached import Attachments, bases_of
from .exchange import Broken, Entry, reading
from .exchange.keyfile import read_record
from .exchange.refusal import BadEntry
from .intake import Intake
from .records import invalid, new_fields
from .requests import AddSourcesFrom, ImportSources

_LARGEST_RECORD = 1 << 20


def import_sources(workspace: Workspace, request: ImportSources) -> SourceImportAnswer:
    if request.mode not in ("all_or_nothing", "partial"):
        raise C2SError("usage", f"{request.mode!r} is not a mode.", "Use all_or_nothing or partial.")
    parsed = reading.parse(request.data)
    if not parsed.entries and not parsed.broken:
        raise C2SError("import_invalid", "The file holds no entry.", "Export the library again.")
    with begin(workspace) as transaction:
        files = Attachments(transaction, bases_of(workspace.path(request.folder or ""), parsed.folders))
        entries, broken = [], list(parsed.broken)
        for raw in counted(parsed.entries, "Reading entries", workspace.progress):
            try:
                entry = reading.entry_of(raw)
                entries.append(files.tied(checked(transaction, entry, "imported") if entry.key else entry, raw))
            except BadEntry as error:
                broken.append(Broken(raw.where, raw.line, str(error), error.hint))
            except C2SError as error:
                if request.mode != "partial":
                    raise
                broken.append(
                    Broken(raw.where, raw.line, error.details.get("why", error.message.rstrip(".")), error.hint)
                )
        rejected = [
            Rejected(each.where, each.line or 0, "import_invalid", each.message, each.hint, {}) for each in broken
        ]
        if broken and (request.mode != "partial" or not entries):
            hint = broken[0].hint + " Or take the other entries with --mode partial." * bool(entries)
            message = "\n".join(each.message for each in broken)
            raise C2SError("import_invalid", message, hint, rejected=rejected)
        answer = Intake(transaction, "imported").take(entries)
    return replace(answer, rejected=rejected, warnings=answer.warnings + files.warnings())


def add_sources_from(workspace: Workspace, request: AddSourcesFrom) -> SourceImportAnswer:
    paths = sorted(workspace.path(request.folder).iterdir())
    files = [path for path in paths if path.suffix.lower() == ".txt" and path.name[0] != "."]
    if odd := [path.name for path in files if not path.is_file() or path.stat().st_size > _LARGEST_RECORD]:
        raise C2SError("import_invalid", f"{odd[0]} is not a file of up to 1 MiB.", "Move it out of the folder.")
    if not files:
        raise C2SError("import_invalid", f"{request.folder} holds no KEY.txt file.", "Check the path.")
    with begin(workspace) as transaction:
        entries = [checked(transaction, read_record(path.name, path.read_bytes()), "added") for path in files]
        return Intake(transaction, "added").take(entries)


def checked(transaction: Transaction, entry: Entry, origin: Origin) -> Entry:
    """An entry in Cite2Site's own terms must be a valid record as it stands."""
    fields = new_fields(transaction, asdict(entry.fields), entry.where)
    if origin == "imported" and not fields.retrieval_status:
        fields = replace(fields, retrieval_status="none")
    if entry.key is not None and not re.fullmatch(f"[{ID_ALPHABET}]{{10}}", entry.key):
        raise invalid(entry.where, f"its key must be ten characters of {ID_ALPHABET}")
    if why := next(faults(fields), None):
        raise invalid(entry.where, why)
    return entry._replace(fields=fields)
