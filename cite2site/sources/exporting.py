"""Write the records out as a reference library, with the fields that stay on this machine."""

from ..errors import C2SError
from ..workspace.snapshot import Snapshot, Workspace
from . import private
from .exchange import writing
from .requests import ExportSources


def export_sources(workspace: Workspace, request: ExportSources) -> str:
    if request.format not in ("csl-json", "bibtex"):
        raise C2SError("usage", f"{request.format!r} is not a format.", "Use csl-json or bibtex.")
    known, kept = Snapshot(workspace).state.sources.by_key, private.load(workspace.folder)
    records = [(key, private.joined(each.fields, kept.get(key))) for key, each in known.items() if not each.withdrawn]
    return writing.write(request.format.removesuffix("-json"), records, request.citekeys)
