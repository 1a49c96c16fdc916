"""What can be asked about a repository of Cite2Site 1.0."""

from typing import Annotated

from ..operation import DryRun, Request, StrPath, about


class ImportHistory(Request):
    """Bring over all of a Cite2Site 1.0 repository that is not here yet, or nothing."""

    old: Annotated[StrPath, about("The old .c2s folder, under any name. It is only read.", argument=True)]
    dry_run: DryRun = False
