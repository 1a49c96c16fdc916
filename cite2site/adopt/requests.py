"""What can be asked of documents that exist."""

from collections.abc import Sequence
from typing import Annotated

from ..operation import DryRun, Request, StrPath, about


class Adopt(Request):
    """Cite what documents refer to, as it was when each reference was written, and link their sentences."""

    notes: Annotated[
        StrPath | Sequence[StrPath], about("Markdown or reStructuredText files, or folders of them.", argument=True)
    ]
    write: Annotated[bool, about("Correct stale line numbers in the documents, and touch nothing else.")] = False
    tags: Annotated[Sequence[str], about("A tag for each new citation.", "TEXT", "--tag")] = ()
    dry_run: DryRun = False
