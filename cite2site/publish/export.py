"""`export`: the projection, behind the policy, as files."""

import os
from contextlib import suppress
from pathlib import Path

from ..errors import C2SError
from ..workspace.exports import write_export
from ..workspace.snapshot import Snapshot, Workspace
from .answers import ExportAnswer, Exposure
from .gathering import Checker, gather
from .requests import Export
from .showing import disclosure
from .site.files import site_files
from .theme import theme_files


def export_site(workspace: Workspace, request: Export, check: Checker) -> ExportAnswer:
    snapshot, out, privacy, dry_run = Snapshot(workspace), request.out, request.privacy, request.dry_run
    folder = snapshot.folder
    default = folder.path / "site"
    target = default if out is None else Path(os.path.realpath(workspace.path(out)))
    if folder.project.is_relative_to(target) or (target.is_relative_to(folder.path) and target != default):
        message = f"Nothing was exported: {target} is, holds or lies in the project's own folders."
        raise C2SError("export_blocked", message, "Give the export a folder of its own with --out.")
    exposures: list[Exposure] | None = [] if dry_run else None
    publication = gather(snapshot, disclosure(snapshot, privacy), exposures, check)
    files = site_files(publication) | theme_files()
    cited = set()
    notes = (link.receipt.place.artifact for link in snapshot.state.claims.values())
    for artifact in {*snapshot.state.by_artifact(), *notes}:
        with suppress(C2SError):
            cited.add(str(snapshot.files.roots.path_of(artifact)))
    if target == default and not dry_run:
        folder.private("site")
    write_export(target, files, cited, dry_run)
    built = [name for name in ("site", ".cache") if (target / name).is_dir()]
    return ExportAnswer(
        out=str(target),
        privacy=publication.privacy,
        citations=len(publication.citations),
        files=len(files),
        dry_run=dry_run,
        exposures=exposures or [],
        warnings=[f"{target / name} is from an earlier build. Build again before publishing." for name in built],
    )
