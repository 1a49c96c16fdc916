"""Import and export many source records at once."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from ..errors import C2SError
from ..ledger.events import ID_ALPHABET, SourceAdded, SourceAmended
from ..ledger.source import Origin, Original, SourceFields
from ..ledger.subjects.sources import EMPTY, Source, faults
from ..operation import Rejected
from ..replay.projection import counted
from ..workspace.reach import Reach
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.transaction import Transaction, begin
from . import private
from .answers import SourceImportAnswer, Updated
from .copies import attached, bases_of
from .exchange import Broken, Entry, Raw, attachments, originals, privacy, reading, writing
from .exchange.keyfile import read_record
from .exchange.refusal import BadEntry
from .identity import Records, work_of
from .records import Duplicates, invalid, new_fields, require_valid
from .requests import AddSourcesFrom, ExportSources, ImportSources

_LARGEST_RECORD = 1 << 20
_FROM_LIBRARIES = ("type", *originals.FORMATS["csl"].NAMES)
"""The fields of a record that another program can give."""


def import_sources(workspace: Workspace, request: ImportSources) -> SourceImportAnswer:
    if request.mode not in ("all_or_nothing", "partial"):
        raise C2SError("usage", f"{request.mode!r} is not a mode.", "Use all_or_nothing or partial.")
    parsed = reading.parse(request.data)
    if not parsed.entries and not parsed.broken:
        raise C2SError("import_invalid", "The file holds no entry.", "Export the library again.")
    with begin(workspace) as transaction:
        files = _Attachments(transaction, bases_of(workspace.path(request.folder or ""), parsed.folders))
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
                broken.append(Broken(raw.where, raw.line, error.message.partition(": ")[2].rstrip("."), error.hint))
        rejected = [
            Rejected(each.where, each.line or 0, "import_invalid", each.message, each.hint, {}) for each in broken
        ]
        if broken and (request.mode != "partial" or not entries):
            hint = broken[0].hint + " Or take the other entries with --mode partial." * bool(entries)
            message = "\n".join(each.message for each in broken)
            raise C2SError("import_invalid", message, hint, rejected=[asdict(each) for each in rejected])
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


def export_sources(workspace: Workspace, request: ExportSources) -> str:
    if request.format not in ("csl-json", "bibtex"):
        raise C2SError("usage", f"{request.format!r} is not a format.", "Use csl-json or bibtex.")
    known, kept = Snapshot(workspace).state.sources.by_key, private.load(workspace.folder)
    records = [(key, private.joined(each.fields, kept.get(key))) for key, each in known.items() if not each.withdrawn]
    return writing.write(request.format.removesuffix("-json"), records, request.citekeys)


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


class _Attachments:
    """Ties entries to those of their files that lie in the project or a root."""

    def __init__(self, snapshot: Snapshot, bases: Sequence[Path]) -> None:
        self._reach, self._bases = Reach(snapshot.files.roots, ()), bases
        self._untied: dict[str, list[str]] = {"artifact_missing": [], "path_outside_roots": []}

    def tied(self, entry: Entry, raw: Raw) -> Entry:
        names = []
        for paths in attachments.paths(raw.original):
            try:
                names.append(attached(self._reach, paths, self._bases).name)
            except C2SError as error:
                self._untied[error.code].append(paths[0])
        artifacts = tuple(dict.fromkeys((*entry.fields.artifacts, *names)))
        return entry._replace(fields=replace(entry.fields, artifacts=artifacts)) if names else entry

    def warnings(self) -> list[str]:
        advice = {
            "artifact_missing": "were not found",
            "path_outside_roots": "lie outside the project. Run `c2s root add NAME FOLDER`, and import again",
        }
        return [
            f"{len(paths)} attached file(s), such as {paths[0]}, {advice[code]}."
            for code, paths in self._untied.items()
            if paths
        ]


class Intake:
    """Adds the entries that are new, and updates the records of the others."""

    def __init__(self, transaction: Transaction, origin: Origin) -> None:
        self._transaction, self._origin, self._sources = transaction, origin, transaction.state.sources
        known = list(self._sources.by_key.values())
        self._records, self._duplicates = Records(known), Duplicates(known)
        self._parents = writing.Parents((each.key, each.fields) for each in known)
        self._private = private.load(transaction.folder)
        self._answer = SourceImportAnswer(new=0, known=0, keys=[], warnings=[])

    def take(self, entries: Sequence[Entry]) -> SourceImportAnswer:
        transaction, answer, before = self._transaction, self._answer, dict(self._private)
        added: dict[str, str] = {}
        citekeys = {each.fields.citekey for each in self._sources.by_key.values() if not each.withdrawn}
        for entry, key in zip(entries, self._keys(entries), strict=True):
            answer.keys.append(key)
            if key in added and not entry.key:
                continue
            if source := self._sources.by_key.get(key):
                self._update(source, entry)
                continue
            transaction.add(SourceAdded(key, self._public(key, entry.fields), self._origin))
            added[key] = entry.where
            answer.warnings += self._odd(entry) + self._duplicates.warnings(self._sources.by_key[key])
            if entry.fields.citekey and entry.fields.citekey in citekeys:
                answer.warnings.append(f"{entry.where} has the citation key of another work. It was added as {key}.")
            citekeys.add(entry.fields.citekey)
        for key, where in added.items():
            if self._sources.by_key[key].fields.replaces:
                require_valid(transaction, self._sources.by_key[key], where)
        if self._private != before and not transaction.dry_run:
            private.save(transaction.folder, self._private)
        transaction.commit()
        return replace(answer, new=len(added), known=len(entries) - len(added))

    def _keys(self, entries: Sequence[Entry]) -> list[str]:
        """No two different entries get one record. Citation keys are matched first, as they are the surer."""
        keys = {entry.fields: entry.key for entry in entries}
        taken = set(filter(None, keys.values()))
        for find in (self._records.by_citekey, self._records.by_content) if self._sources.by_key else ():
            for fields, key in keys.items():
                if not key and (source := find(fields, taken)):
                    keys[fields] = source.key
                    taken.add(source.key)
        fresh = {fields: key or self._transaction.fresh_key() for fields, key in keys.items()}
        return [entry.key or fresh[entry.fields] for entry in entries]

    def _odd(self, entry: Entry) -> list[str]:
        return [f"{entry.where} is kept as it is written, though {why}." for why in entry.warnings]

    def _public(self, key: str, fields: SourceFields) -> SourceFields:
        if not fields.original:
            return fields
        allowed = self._transaction.policy.publish.push_private_fields
        public, hidden = (fields.original, ()) if allowed else privacy.split(fields.original)
        if hidden:
            self._private[key] = Original(public.format, public.type, hidden)
        else:
            self._private.pop(key, None)
        return replace(fields, original=public) if hidden else fields

    def _update(self, source: Source, entry: Entry) -> None:
        old, hidden = source.fields, self._private.get(source.key)
        if entry.key:  # our own export, which may be older than the record
            if work_of(old) != work_of(entry.fields):
                told = f"{entry.where} differs from the record {source.key}, which was kept."
                self._answer.warnings.append(f"{told} `c2s source amend` changes it.")
            return
        whole = private.joined(old, hidden)
        new = self._public(source.key, entry.fields)
        changes = {name: getattr(new, name) for name in self._changed(whole, entry.fields)}
        changes |= {"citekey": new.citekey or old.citekey, "original": new.original}
        changes["artifacts"] = tuple(dict.fromkeys((*old.artifacts, *new.artifacts)))
        if _is_reordered(old.original, new.original):
            changes["original"] = old.original
        # Where two branches imported different versions, this import settles it.
        disputed = {
            name for name in (*_FROM_LIBRARIES, "citekey", "original") if self._sources.disputed(source.key, name)
        }
        changes = {name: value for name, value in changes.items() if value != getattr(old, name)}
        if changes := {name: getattr(new, name) for name in sorted(disputed)} | changes:
            cleared = tuple(name for name, value in changes.items() if value == getattr(EMPTY, name))
            self._transaction.add(SourceAmended(source.key, replace(EMPTY, **changes), cleared))
            self._answer.warnings += self._odd(entry)
        names = [name for name in changes if name != "original"]
        names += _differing(whole.original, entry.fields.original, names)
        if names or changes:
            self._answer.updated.append(Updated(source.key, source.fields.citekey, names or ["original"]))

    def _changed(self, old: SourceFields, new: SourceFields) -> list[str]:
        """What the library has changed since the last import. A correction that was made here outlasts the rest."""
        if old.original and old.original.format in originals.FORMATS:
            then = originals.read(old.original, self._parents.of(old), originals.ignore)
            names = [name for name in _FROM_LIBRARIES if getattr(new, name) != getattr(then, name)]
        else:
            names = [name for name in _FROM_LIBRARIES if getattr(new, name)]
            if old.date and not new.date and old.year == new.year:
                names.remove("year")
        return [*names, "year", "date"] if {"year", "date"} & set(names) else names  # they must agree


def _is_reordered(old: Original | None, new: Original | None) -> bool:
    return bool(
        old and new and (old.format, old.type, sorted(old.fields)) == (new.format, new.type, sorted(new.fields))
    )


def _differing(old: Original | None, new: Original | None, told: Iterable[str]) -> list[str]:
    """The names of the entry's fields that changed, apart from those behind the record's fields that are `told`."""
    if not old or not new or old.format != new.format:
        return []
    behind = {name for field in told for name in originals.FORMATS[new.format].NAMES.get(field, ())}
    return sorted({name for name, _ in set(old.fields) ^ set(new.fields)} - behind)
