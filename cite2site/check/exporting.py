"""`export` is handed the findings of `check`, which lies above it."""

from collections.abc import Mapping

from ..findings import Finding, in_order
from ..notes.claims import Survey
from ..publish.answers import ExportAnswer
from ..publish.export import export_site
from ..publish.requests import Export
from ..workspace.snapshot import Snapshot, Workspace
from .findings import findings_in
from .losses import missing_parents


def export(workspace: Workspace, request: Export) -> ExportAnswer:
    return export_site(workspace, request, _findings)


def _findings(snapshot: Snapshot, found: Survey, unreadable: Mapping[str, str]) -> list[Finding]:
    """Without those that depend on this checkout's Git, so that every clone exports the same."""
    return in_order([*missing_parents(snapshot.ledger), *findings_in(snapshot, found.outcomes, found, unreadable)])
