"""What operations return, and what `--json` prints: each folder's answers under one public name.

`schemas/` is generated from these types.
"""

from .adopt.answers import *
from .check.answers import *
from .citations.answers import *
from .diff.answers import *
from .legacy.answers import *
from .operation import Answer as Answer
from .operation import Problem as Problem
from .operation import Refusal as Refusal
from .operation import Rejected as Rejected
from .publish.answers import *
from .search.answers import *
from .sources.answers import *
from .writing.answers import *


class InitAnswer(Answer, kw_only=True):
    path: str
    created: bool


class RootsAnswer(Answer, kw_only=True):
    roots: dict[str, str]


class BrowserAnswer(Answer, kw_only=True):
    manifests: list[str]
    """Those written, or removed."""
    extension: str
    """The folder to load in the browser."""
    extension_id: str
