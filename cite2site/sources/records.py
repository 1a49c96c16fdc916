"""Add, amend, withdraw and list source records."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from ..errors import C2SError
from ..ledger.events import SourceAdded, SourceAmended, SourceRestored, SourceWithdrawn
from ..ledger.source import UNTITLED, SourceFields
from ..ledger.subjects.sources import EMPTY, WITHDRAWN, Source
from ..ledger.urls import work_url
from ..publish.disclosure import disclose_source
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.transaction import Transaction, begin
from .answers import SourceAnswer, SourcesAnswer
from .exchange.addresses import clean_doi, clean_url
from .exchange.plain import one_line, words_of
from .requests import AddSource, AmendSource, RestoreSource, Sources, WithdrawSource

_LISTS = ("authors", "tags", "artifacts")
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_YEAR = re.compile(r"-?\d{1,4}")


def tidy(typed: str) -> str:
    """What a person typed, on one line and without the characters that cannot be printed."""
    return one_line(_UNPRINTABLE.sub("", typed))


def _cleaned(transaction: Transaction, given: Mapping[str, Any], where: str) -> dict[str, Any]:
    """Each given field as it is recorded. An empty one comes back as the field's default."""
    fields: dict[str, Any] = {}
    for name, value in given.items():
        if name in _LISTS and value is not None:
            values = [value] if isinstance(value, str) else value
            each = transaction.files.roots.name_of if name == "artifacts" else tidy
            fields[name] = tuple(each(item) for item in values if item.strip())
        elif value is not None:
            fields[name] = tidy(value) or None if isinstance(value, str) else value
    if isinstance(year := fields.get("year"), str):
        if not _YEAR.fullmatch(year):
            raise invalid(where, f"the year {year!r} is not a year")
        fields["year"] = int(year)
    if len(replaced := transaction.state.sources.named(fields.get("replaces") or "")) == 1:
        fields["replaces"] = replaced[0].key
    for name, change in _SPELLINGS.items():
        if isinstance(fields.get(name), str):
            fields[name] = change(fields[name])
    try:
        msgspec.convert(fields | {"original": None}, SourceFields)
    except msgspec.ValidationError as error:
        raise invalid(where, str(error)) from None
    return fields


_SPELLINGS = {
    "type": str.lower,
    "retrieval_status": str.lower,
    "replaces": str.upper,
    "url": clean_url,
    "doi": clean_doi,
}


def invalid(where: str, why: str) -> C2SError:
    hint = "`c2s source add --help` lists the fields."
    return C2SError("source_invalid", f"{where} is not a valid record: {why}.", hint, why=why)


def require_valid(transaction: Transaction, source: Source, where: str) -> None:
    if problems := list(transaction.state.sources.problems(source)):
        raise invalid(where, "; ".join(problems))


def _identifiers(fields: SourceFields) -> Iterator[tuple[str, str]]:
    title = "" if fields.title == UNTITLED else "".join(words_of(fields.title or ""))
    found = {"DOI": (fields.doi or "").lower(), "URL": fields.url and work_url(fields.url), "title": title}
    return ((kind, value) for kind, value in found.items() if value)


class Duplicates:
    """Tells of records that are probably the same work."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._seen = {
            identifier: each.key for each in sources if not each.withdrawn for identifier in _identifiers(each.fields)
        }

    def warnings(self, source: Source) -> list[str]:
        """Later records are compared with this one too."""
        found: dict[str, list[str]] = {}
        for identifier in _identifiers(source.fields):
            if (other := self._seen.setdefault(identifier, source.key)) not in (source.key, source.fields.replaces):
                found.setdefault(other, []).append(identifier[0])
        return [
            f"{source.key} may duplicate {key}: they have the same {' and '.join(by)}." for key, by in found.items()
        ]


def _commit(transaction: Transaction, source: Source, warnings: list[str]) -> SourceAnswer:
    transaction.commit()
    record = disclose_source(source, transaction.state.sources)
    line, recorded = record.bibliography_line, bool(transaction.events)
    return SourceAnswer(key=source.key, bibliography_line=line, source=record, recorded=recorded, warnings=warnings)


def sources(workspace: Workspace, _: Sources) -> SourcesAnswer:
    known = Snapshot(workspace).state.sources
    return SourcesAnswer(sources=[disclose_source(each, known) for each in known.by_key.values()])


def new_fields(transaction: Transaction, given: Mapping[str, Any], where: str) -> SourceFields:
    fields = SourceFields(**_cleaned(transaction, given, where))
    year = fields.date and fields.date[:4]
    return replace(fields, year=int(year)) if fields.year is None and year and year.isdecimal() else fields


def add_source(workspace: Workspace, request: AddSource) -> SourceAnswer:
    with begin(workspace) as transaction:
        known = transaction.state.sources
        fields = new_fields(transaction, asdict(request), "The source")
        duplicates = Duplicates(known.by_key.values())
        transaction.add(SourceAdded(key := transaction.fresh_key(), fields))
        require_valid(transaction, known.by_key[key], "The source")
        return _commit(transaction, known.by_key[key], duplicates.warnings(known.by_key[key]))


def amend_source(workspace: Workspace, request: AmendSource) -> SourceAnswer:
    with begin(workspace) as transaction:
        known, given = transaction.state.sources, asdict(request)
        source = known.find(given.pop("key"))
        if not (fields := _cleaned(transaction, given, source.key)):
            raise C2SError("usage", "No field was given.", "Give those to correct, such as --year 2021.")
        changes = {
            name: value
            for name, value in fields.items()
            if value != getattr(source.fields, name) or known.disputed(source.key, name)
        }
        if changes or source.fault:
            cleared = tuple(name for name, value in changes.items() if value == getattr(EMPTY, name))
            transaction.add(SourceAmended(source.key, SourceFields(**changes), cleared))
        require_valid(transaction, source, source.key)
        others = (each for each in known.by_key.values() if each is not source and each.fields.replaces != source.key)
        return _commit(transaction, source, Duplicates(others).warnings(source))


def withdraw_source(workspace: Workspace, request: WithdrawSource) -> SourceAnswer:
    return _set_withdrawn(workspace, request.key, True, request.reason)


def restore_source(workspace: Workspace, request: RestoreSource) -> SourceAnswer:
    return _set_withdrawn(workspace, request.key, False, None)


def _set_withdrawn(workspace: Workspace, key: str, withdraw: bool, reason: str | None) -> SourceAnswer:
    with begin(workspace) as transaction:
        source = transaction.state.sources.find(key)
        if source.withdrawn != withdraw or transaction.state.sources.disputed(source.key, WITHDRAWN):
            transaction.add(SourceWithdrawn(source.key, reason or None) if withdraw else SourceRestored(source.key))
        return _commit(transaction, source, [])
