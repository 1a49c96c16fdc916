"""Add, amend, withdraw and import source records."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote

import msgspec
from msgspec.structs import asdict, replace

from ..anchoring.stream import nfc
from ..answers import SourceAnswer, SourceImportAnswer, SourcesAnswer
from ..errors import C2SError
from .exchange import Entry
from ..ledger.events import ID_ALPHABET, SourceAdded, SourceAmended, SourceRestored, SourceWithdrawn, new_key
from ..ledger.receipt import is_url
from ..ledger.source import Origin, SourceFields
from ..ledger.urls import public_url, work_url
from ..publish.disclosure import disclose_source
from ..replay.sources import EMPTY, WITHDRAWN, Source, faults
from ..workspace.snapshot import Session

_LISTS = ("authors", "tags", "artifacts")
_YEAR = re.compile(r"-?\d{1,4}")


def tidy(value: str) -> str:
    printable = re.sub("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]", "", value)
    return nfc(" ".join(printable.split()))


def _cleaned(session: Session, given: Mapping[str, Any], where: str) -> dict[str, Any]:
    """Each given field as it is recorded. An empty one comes back as the field's default."""
    if unknown := given.keys() - set(SourceFields.__struct_fields__):
        raise _invalid(where, f"it has no field {min(unknown)!r}")
    fields: dict[str, Any] = {}
    for name, value in given.items():
        if name in _LISTS and value is not None:
            values = [value] if isinstance(value, str) else value
            each = session.files.roots.name_of if name == "artifacts" else tidy
            fields[name] = tuple(each(item) for item in values if item.strip())
        elif value is not None:
            fields[name] = tidy(value) or None if isinstance(value, str) else value
    if isinstance(year := fields.get("year"), str):
        if not _YEAR.fullmatch(year):
            raise _invalid(where, f"the year {year!r} is not a year")
        fields["year"] = int(year)
    for name, change in _SPELLINGS.items():
        if isinstance(fields.get(name), str):
            fields[name] = change(fields[name])
    try:
        msgspec.convert(fields, SourceFields)
    except msgspec.ValidationError as error:
        raise _invalid(where, str(error)) from None
    return fields


def _url(url: str) -> str:
    if not is_url(url) or not work_url(url):
        return url
    _, mark, fragment = url.partition("#")
    return re.sub(r"[<> ]", lambda match: quote(match[0]), public_url(url) + mark + fragment)


def _doi(doi: str) -> str:
    link = re.fullmatch(r"(?i)(?:https?://)?(?:dx\.)?doi\.org/(.+)", doi)
    return unquote(link[1]) if link else re.sub(r"(?i)^doi:? ?", "", doi)


_SPELLINGS = {"type": str.lower, "retrieval_status": str.lower, "replaces": str.upper, "url": _url, "doi": _doi}


def _invalid(where: str, why: str) -> C2SError:
    return C2SError(
        "source_invalid", f"{where} is not a valid record: {why}.", "`c2s source add --help` lists the fields."
    )


def _require_valid(session: Session, source: Source, where: str) -> None:
    if problems := list(session.state.sources.problems(source)):
        raise _invalid(where, "; ".join(problems))


def fresh_key(session: Session) -> str:
    state = session.state
    while (key := new_key()) in state.sources.by_key or key in state.citations or key in state.claims:
        pass
    return key


def _likenesses(fields: SourceFields) -> Iterator[tuple[str, str]]:
    apart = "".join(unicodedata.normalize("NFKD", char) for char in fields.title or "")
    title = "".join(filter(str.isalnum, apart.casefold()))
    found = {"DOI": (fields.doi or "").lower(), "URL": fields.url and work_url(fields.url), "title": title}
    return ((kind, value) for kind, value in found.items() if value)


class _Twins:
    """Tells of records that are probably the same work."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._seen = {
            likeness: each.key for each in sources if not each.withdrawn for likeness in _likenesses(each.fields)
        }

    def note(self, source: Source) -> list[str]:
        found: dict[str, list[str]] = {}
        for likeness in _likenesses(source.fields):
            if (other := self._seen.setdefault(likeness, source.key)) not in (source.key, source.fields.replaces):
                found.setdefault(other, []).append(likeness[0])
        return [
            f"{source.key} may duplicate {key}: they have the same {' and '.join(by)}." for key, by in found.items()
        ]


def _answer(session: Session, source: Source, warnings: list[str]) -> SourceAnswer:
    record = disclose_source(source, session.state.sources)
    line, recorded = record.bibliography_line, bool(session.events)
    return SourceAnswer(key=source.key, bibliography_line=line, source=record, recorded=recorded, warnings=warnings)


def listed(session: Session) -> SourcesAnswer:
    known = session.state.sources
    return SourcesAnswer(sources=[disclose_source(each, known) for each in known.by_key.values()])


def _dated(fields: SourceFields) -> SourceFields:
    year = fields.date and fields.date[:4]
    return replace(fields, year=int(year)) if fields.year is None and year and year.isdecimal() else fields


def add(session: Session, given: Mapping[str, Any]) -> SourceAnswer:
    sources = session.state.sources
    fields = _dated(SourceFields(**_cleaned(session, given, "The source")))
    twins = _Twins(sources.by_key.values())
    session.add(SourceAdded(key := fresh_key(session), fields))
    _require_valid(session, sources.by_key[key], "The source")
    return _answer(session, sources.by_key[key], twins.note(sources.by_key[key]))


def amend(session: Session, key: str, given: Mapping[str, Any]) -> SourceAnswer:
    sources = session.state.sources
    source = sources.find(key)
    if not (fields := _cleaned(session, given, source.key)):
        raise C2SError("usage", "No field was given.", "Give those to correct, such as --year 2021.")
    changes = {
        name: value
        for name, value in fields.items()
        if value != getattr(source.fields, name) or sources.disputed(source.key, name)
    }
    if changes or source.fault:
        cleared = tuple(name for name, value in changes.items() if value == getattr(EMPTY, name))
        session.add(SourceAmended(source.key, SourceFields(**changes), cleared))
    _require_valid(session, source, source.key)
    others = (each for each in sources.by_key.values() if each is not source and each.fields.replaces != source.key)
    return _answer(session, source, _Twins(others).note(source))


def stand(session: Session, key: str, withdraw: bool, reason: str | None) -> SourceAnswer:
    source = session.state.sources.find(key)
    if source.withdrawn != withdraw or session.state.sources.disputed(source.key, WITHDRAWN):
        session.add(SourceWithdrawn(source.key, reason or None) if withdraw else SourceRestored(source.key))
    return _answer(session, source, [])


def take_in(session: Session, entries: Iterable[Entry], origin: Origin) -> SourceImportAnswer:
    """Add many records, or none. One that is there already, by its key or in every field, is only counted."""
    sources = session.state.sources
    twins, equal = _Twins(sources.by_key.values()), {_work(each.fields): key for key, each in sources.by_key.items()}
    keys, added, warnings = [], {}, []
    for where, raw, key in entries:
        fields = _dated(SourceFields(**_cleaned(session, asdict(raw), where)))
        if origin == "imported" and not fields.retrieval_status:
            fields = replace(fields, retrieval_status="none")
        if key is not None and not re.fullmatch(f"[{ID_ALPHABET}]{{10}}", key):
            raise _invalid(where, f"its key must be ten characters of {ID_ALPHABET}")
        if why := next(faults(fields), None):
            raise _invalid(where, why)
        key = key or equal.setdefault(_work(fields), fresh_key(session))
        keys.append(key)
        if key not in sources.by_key:
            session.add(SourceAdded(key, fields, origin))
            added[key] = where
            warnings += twins.note(sources.by_key[key])
        elif _work(sources.by_key[key].fields) != _work(fields):
            warnings.append(f"{where} differs from the record {key}, which was kept. `c2s source amend` changes it.")
    for key, where in added.items():
        _require_valid(session, sources.by_key[key], where)
    return SourceImportAnswer(new=len(added), known=len(keys) - len(added), keys=keys, warnings=warnings)


def _work(fields: SourceFields) -> SourceFields:
    """Without what reading it has added."""
    return replace(fields, retrieval_status=None, retrieved_on=None, artifacts=(), tags=(), credibility=None)
