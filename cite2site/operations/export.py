"""`export`: the projection, behind the policy, as files."""

import os
from contextlib import suppress
from pathlib import Path

from ..answers import ExportAnswer
from ..errors import C2SError
from ..publish.site import site_files
from ..replay.policy import Privacy
from ..workspace.exports import write_export
from . import views
from .session import Session


def export(session: Session, out: str | os.PathLike[str] | None, privacy: Privacy | None) -> ExportAnswer:
    folder = session.folder
    default = folder.path / "site"
    target = default if out is None else Path(os.path.realpath((session.cwd or folder.project) / out))
    if folder.project.is_relative_to(target) or (target.is_relative_to(folder.path) and target != default):
        message = f"Nothing was exported: {target} is, holds or lies in the project's own folders."
        raise C2SError("export_blocked", message, "Give the export a folder of its own with --out.")
    answer = views.status(session, privacy)
    cited = set()
    for artifact in {record.artifact for record in answer.citations}:
        with suppress(C2SError):
            cited.add(str(session.files.roots.path_of(artifact)))
    files = dict(site_files(answer.citations, answer.privacy, session.ledger.heads))
    if target == default:
        folder.private("site")
    write_export(target, files, cited)
    stale = f"{target / 'site'} was built from an earlier export. Build it again before publishing."
    return ExportAnswer(
        out=str(target),
        privacy=answer.privacy,
        citations=len(answer.citations),
        files=len(files),
        warnings=[stale] if (target / "site").is_dir() else [],
    )
