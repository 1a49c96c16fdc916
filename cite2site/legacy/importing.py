"""`import`: record the history of a Cite2Site 1.0 repository as events of this one."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..citations import handles
from ..errors import C2SError
from ..ledger.events import (
    Actor,
    AnyEvent,
    CitationAccepted,
    HandleBound,
    HandleRetired,
    Noted,
    Restored,
    Retracted,
    key_of,
)
from ..ledger.receipt import Receipt
from ..ledger.subjects.citations import clean_tags, noting, tagging
from ..replay.outcome import summarise
from ..replay.projection import counted
from ..replay.state import Citation
from ..workspace.roots import Roots
from ..workspace.snapshot import Workspace
from ..workspace.transaction import Transaction, begin
from . import history as legacy
from .answers import ImportAnswer, Imported
from .receipts import OldQuotes, Quote
from .requests import ImportHistory


def import_history(workspace: Workspace, request: ImportHistory) -> ImportAnswer:
    history = legacy.read_history(Path(os.path.realpath(workspace.path(request.old))))
    with begin(workspace, dry_run=request.dry_run) as transaction:
        state, before = transaction.state, set(transaction.state.citations)
        importing = _Importing(transaction, history)
        importing.run()
        old_ids = dict.fromkeys(event.citation_id for event in history.citations)
        citations = {old_id: state.find(old_id) for old_id in old_ids}
        outcomes = transaction.outcomes({citation.artifact for citation in citations.values()}, explaining=False)
        transaction.commit()
    records = [
        Imported(old_id, each.id, each.preferred_handle, each.artifact, outcomes[each.id].status, each.id in before)
        for old_id, each in citations.items()
    ]
    if history.folder.is_relative_to(transaction.folder.project):
        importing.warnings.append(
            f"{history.folder.relative_to(transaction.folder.project)} still holds the quotes in plain text. "
            "Move it out of the project before you commit."
        )
    return ImportAnswer(
        events=len(transaction.events),
        citations=records,
        summary=summarise([record.status for record in records]),
        dry_run=transaction.dry_run,
        warnings=importing.warnings,
    )


class _Importing:
    def __init__(self, transaction: Transaction, history: legacy.History) -> None:
        self._transaction, self._state, self._history = transaction, transaction.state, history
        self._known = {old_id for old_id, _ in transaction.state.imported}
        self._roots = Roots(transaction.folder)
        self._artifact = cache(self._artifact_at)
        self.warnings: list[str] = []

    def run(self) -> None:
        citations, names = self._history.citations, self._history.handles
        fresh = citations[self._already_imported(citations) :]
        receipts = self._receipts({old.event_id for old in fresh})
        for old in fresh:
            if receipt := receipts.get(old.event_id):
                self._accept(old, receipt)
            self._add(old, self._remarks(old, self._state.find(old.citation_id)))
        for named in names[self._already_imported(names) :]:
            self._add(named, self._naming(named, self._state.find(named.citation_id)))

    def _already_imported(self, chain: Sequence[legacy.OldEvent]) -> int:
        """How much of a chain is here already. Not every old event leaves a new one."""
        return max((at for at, old in enumerate(chain, 1) if old.event_id in self._known), default=0)

    def _add(self, old: legacy.OldEvent, events: Sequence[AnyEvent]) -> None:
        for event in events:
            event.imported, event.time, event.actor = old.event_id, old.created_at, Actor(old.actor.kind, old.actor.id)
            event.batch_id = _derived(old.batch_id) if old.batch_id else None
        self._transaction.add(*events)

    def _receipts(self, wanted: set[str]) -> dict[str, Receipt]:
        """By old event. Only a citation's last words and place are looked for in the file."""
        latest: dict[str, tuple[str, Quote]] = {}
        files: dict[str, dict[str, Quote]] = defaultdict(dict)
        for old in self._history.citations:
            if isinstance(old, legacy.OldAccepted):
                quote = latest[old.citation_id][1]._replace(text=old.accepted_evidence.text)
            elif isinstance(old, legacy.OldCreated | legacy.OldRelocated):
                kept = old.accepted_evidence if isinstance(old, legacy.OldCreated) else latest[old.citation_id][1]
                quote = Quote(self._artifact(old.artifact.uri), old.locator.start, old.locator.start_line, kept.text)
            else:
                continue
            latest[old.citation_id] = old.event_id, quote
            if old.event_id in wanted:
                files[quote.artifact][old.event_id] = quote
        last, receipts = {event_id for event_id, _ in latest.values()}, {}
        for artifact, quotes in counted(files.items(), "Importing", self._transaction.progress):
            old_quotes = OldQuotes(self._transaction.files, artifact)
            live = {event_id: quote for event_id, quote in quotes.items() if event_id in last}
            made = dict(zip(live, old_quotes.in_force(list(live.values())), strict=True))
            for event_id, quote in quotes.items():
                receipts[event_id], words = made.get(event_id) or old_quotes.words_only(quote)
                self._transaction.keep(receipts[event_id], words)
        return receipts

    def _artifact_at(self, uri: str) -> str:
        """1.0 recorded a path as it was typed, so it may be absolute, and of another system."""
        flavour = PureWindowsPath if PureWindowsPath(self._history.workspace).drive else PurePosixPath
        path, workspace = flavour(uri), flavour(self._history.workspace)
        path = path.relative_to(workspace) if path.is_relative_to(workspace) else path
        if path.is_absolute() and not Path(path).is_absolute():
            message = f"The old repository cites {uri}, which is outside its workspace, {workspace}."
            raise C2SError("path_outside_roots", message, "Import it on the system that made it.")
        return self._roots.name_of(self._transaction.folder.project / path.as_posix())

    def _accept(self, old: legacy.OldEvent, receipt: Receipt) -> None:
        if old.citation_id in self._state.former:
            key, moved = self._state.find(old.citation_id).id, isinstance(old, legacy.OldRelocated)
            self._add(old, [CitationAccepted(key, "relocate" if moved else "accept", receipt)])
            return
        key = _derived(old.citation_id)
        while key in self._state.citations or key.lower() in self._state.holders:
            key = _derived(key)
        self._add(old, [CitationAccepted(key, "cite", receipt, former=old.citation_id)])

    def _remarks(self, old: legacy.OldCitationEvent, citation: Citation) -> list[AnyEvent]:
        match old:
            case legacy.OldCreated(metadata=metadata):
                tags = self._tags(metadata.tags, citation)
                return [
                    *([Restored(citation.id)] if citation.retracted else []),
                    *tagging(citation, tags, set(citation.tags) - tags),
                    *noting(citation, metadata.note, metadata.label or ""),
                ]
            case legacy.OldRetracted():
                return [Retracted(citation.id)]
            case legacy.OldRestored():
                return [Restored(citation.id)]
            case legacy.OldNoted(note=note):
                return [Noted(citation.id, note)]
        return []

    def _tags(self, tags: list[str], citation: Citation) -> set[str]:
        kept = set()
        for tag in filter(str.strip, tags):
            try:
                kept |= clean_tags([tag])
            except C2SError as error:
                self.warnings.append(f"{error.message} It was left off {citation.id}.")
        return kept

    def _naming(self, old: legacy.OldNamed, citation: Citation) -> list[AnyEvent]:
        bound = (event for event in (citation.names or {}).values() if isinstance(event, HandleBound))
        held = next((event for event in bound if event.imported and old.handle == (event.former or event.handle)), None)
        if old.action == "retire":
            return [HandleRetired(citation.id, held.handle)] if held else []
        if held:
            return [HandleBound(citation.id, held.handle, old.action, held.former)]
        handle = self._free_handle(old.handle, citation)
        if handle == old.handle:
            return [HandleBound(citation.id, handle, old.action)]
        # A name that was given here keeps its meaning.
        taken = not all(event.imported for event in self._state.holders.get(old.handle.lower(), {}).values())
        why = "belongs to another citation here" if taken else "cannot be a handle here, though it still resolves"
        self.warnings.append(f"{old.handle!r} {why}. {citation.id} is named {handle!r} instead.")
        return [HandleBound(citation.id, handle, old.action, None if taken else old.handle)]

    def _free_handle(self, handle: str, citation: Citation) -> str:
        """1.0 allowed more characters, and told names apart by case."""
        plain = "".join(char for char in unicodedata.normalize("NFKD", handle) if not unicodedata.combining(char))
        stem = "-".join(re.findall("[A-Za-z0-9_]+", plain)).lstrip("_-")[:56] or citation.id.lower()
        numbers, name = count(1), handle
        while True:
            reuse = all(event.imported for event in self._state.holders.get(name.lower(), {}).values())
            try:
                # Two old names that differ only in spelling must stay two.
                if name == handle or name.lower() not in (citation.names or {}):
                    return handles.available(self._state, citation.id, name, reuse)
            except C2SError:
                pass
            name = stem if (number := next(numbers)) == 1 else f"{stem}-{number}"


def _derived(old_id: str) -> str:
    """The same on every branch, so that two imports which merge make one citation."""
    return key_of(int.from_bytes(sha256(old_id.encode()).digest()))
