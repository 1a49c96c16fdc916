"""What can be asked of publishing."""

from typing import Annotated

from ..operation import DryRun, Request, StrPath, about
from ..replay.policy import Privacy

AskedPrivacy = Annotated[
    Privacy | None, about("metadata_only, hash_only, snippet or private_link. Default: the policy's.", "MODE")
]


class Export(Request):
    """Write JSON and a MkDocs site."""

    out: Annotated[StrPath | None, about("Where to write. Default: .c2s/site.", "DIR")] = None
    privacy: AskedPrivacy = None
    dry_run: DryRun = False
