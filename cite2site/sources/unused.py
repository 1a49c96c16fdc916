"""Withdraw the registered records that nothing uses any longer."""

from ..errors import C2SError
from ..ledger.events import SourceWithdrawn
from ..notes.catalogue import UNUSED
from ..publish.disclosure import disclose_source
from ..workspace.snapshot import Workspace
from ..workspace.survey import survey
from ..workspace.transaction import begin
from .answers import PruneAnswer
from .requests import PruneSources


def prune_sources(workspace: Workspace, request: PruneSources) -> PruneAnswer:
    with begin(workspace, dry_run=request.dry_run) as transaction:
        unreadable: dict[str, str] = {}
        unused = [each for each in survey(transaction, unreadable=unreadable).unused() if each.origin == "registered"]
        if unused and unreadable:
            message = f"{next(iter(unreadable.values()))} It may use some of the records, so none was withdrawn."
            raise C2SError("artifact_unreadable", message, "Mend that note, or exclude it.")
        if not request.dry_run:
            for source in unused:
                transaction.add(SourceWithdrawn(source.key, UNUSED))
            transaction.commit()
        records = [disclose_source(each, transaction.state.sources) for each in unused]
        return PruneAnswer(sources=records, recorded=bool(transaction.events))
