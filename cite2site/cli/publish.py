"""`export`."""

import os
import shlex
from typing import Annotated

from typer import Option

from ..answers import ExportAnswer
from .options import PrivacyOption
from .output import call, emit, say
from .render import count


def export(
    out: Annotated[str | None, Option(metavar="DIR", help="Where to write. Default: .c2s/site.")] = None,
    privacy: PrivacyOption = None,
) -> None:
    """Write the citations as JSON and as a MkDocs site.

    \b
    Example:
      c2s export --out public --privacy hash_only
    """
    emit(call.open().export(out, privacy=privacy), _exported)


def _exported(answer: ExportAnswer) -> None:
    out = answer.out.removeprefix(os.getcwd() + os.sep)
    say(f"Exported {count(answer.citations, 'citation')} as {answer.privacy} to {out}")
    say((f"Preview it: mkdocs serve -f {shlex.quote(os.path.join(out, 'mkdocs.yml'))}", "dim"))
