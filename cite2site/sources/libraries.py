"""Import and export many source records at once."""

import re
from collections.abc import Iterable

from msgspec.structs import asdict, replace

from ..errors import C2SError
from ..ledger.events import ID_ALPHABET, SourceAdded
from ..ledger.source import Origin, SourceFields
from ..ledger.subjects.sources import faults
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.transaction import Transaction, begin
from .answers import SourceImportAnswer
from .exchange import Entry, bibtex, csl
from .exchange.keyfile import read_record
from .exchange.reading import read_entries
from .records import Duplicates, invalid, new_fields, require_valid
from .requests import AddSourcesFrom, ExportSources, ImportSources

_LARGEST_RECORD = 1 << 20


def import_sources(workspace: Workspace, request: ImportSources) -> SourceImportAnswer:
    if not (entries := read_entries(request.data)):
        raise C2SError("import_invalid", "The file holds no entry.", "Export the library again.")
    with begin(workspace) as transaction:
        return _add_all(transaction, entries, "imported")


def add_sources_from(workspace: Workspace, request: AddSourcesFrom) -> SourceImportAnswer:
    paths = sorted(workspace.path(request.folder).iterdir())
    files = [path for path in paths if path.suffix.lower() == ".txt" and path.name[0] != "."]
    if odd := [path.name for path in files if not path.is_file() or path.stat().st_size > _LARGEST_RECORD]:
        raise C2SError("import_invalid", f"{odd[0]} is not a file of up to 1 MiB.", "Move it out of the folder.")
    if not files:
        raise C2SError("import_invalid", f"{request.folder} holds no KEY.txt file.", "Check the path.")
    with begin(workspace) as transaction:
        return _add_all(transaction, [read_record(path.name, path.read_bytes()) for path in files], "added")


def export_sources(workspace: Workspace, request: ExportSources) -> str:
    if request.format not in ("csl-json", "bibtex"):
        raise C2SError("usage", f"{request.format!r} is not a format.", "Use csl-json or bibtex.")
    known = Snapshot(workspace).state.sources.by_key
    records = [(key, each.fields) for key, each in known.items() if not each.withdrawn]
    return csl.write(records) if request.format == "csl-json" else bibtex.write(records)


def _add_all(transaction: Transaction, entries: Iterable[Entry], origin: Origin) -> SourceImportAnswer:
    """Add many records, or none. One that is there already, by its key or in every field, is only counted."""
    sources = transaction.state.sources
    duplicates = Duplicates(sources.by_key.values())
    equal = {_work(each.fields): key for key, each in sources.by_key.items()}
    keys, added, warnings = [], {}, []
    for where, raw, key in entries:
        fields = new_fields(transaction, asdict(raw), where)
        if origin == "imported" and not fields.retrieval_status:
            fields = replace(fields, retrieval_status="none")
        if key is not None and not re.fullmatch(f"[{ID_ALPHABET}]{{10}}", key):
            raise invalid(where, f"its key must be ten characters of {ID_ALPHABET}")
        if why := next(faults(fields), None):
            raise invalid(where, why)
        key = key or equal.setdefault(_work(fields), transaction.fresh_key())
        keys.append(key)
        if key not in sources.by_key:
            transaction.add(SourceAdded(key, fields, origin))
            added[key] = where
            warnings += duplicates.warnings(sources.by_key[key])
        elif _work(sources.by_key[key].fields) != _work(fields):
            warnings.append(f"{where} differs from the record {key}, which was kept. `c2s source amend` changes it.")
    for key, where in added.items():
        require_valid(transaction, sources.by_key[key], where)
    transaction.commit()
    return SourceImportAnswer(new=len(added), known=len(keys) - len(added), keys=keys, warnings=warnings)


def _work(fields: SourceFields) -> SourceFields:
    """Without what reading it has added."""
    return replace(fields, retrieval_status=None, retrieved_on=None, artifacts=(), tags=(), credibility=None)
