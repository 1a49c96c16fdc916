"""Bring the ledger's records up to date with some entries, as one operation."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ..ledger.events import SourceAdded, SourceAmended
from ..ledger.source import Origin, Original, SourceFields
from ..ledger.subjects.sources import EMPTY, Source
from ..workspace.transaction import Transaction
from . import private
from .answers import SourceImportAnswer, Updated
from .exchange import Entry, originals, privacy, writing
from .identity import Records, work_of
from .records import Duplicates, require_valid

_FROM_LIBRARIES = ("type", *originals.FORMATS["csl"].NAMES)
"""The fields of a record that another program can give."""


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
