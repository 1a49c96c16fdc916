"""`export` and `serve`."""

import os
import shlex
import signal
import sys
import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from ..answers import ExportAnswer
from .options import DryRun, PrivacyOption
from .output import call, emit, print_json, refuse, say
from .render import count, path_of, table


def export(
    out: Annotated[str | None, Option(metavar="DIR", help="Where to write. Default: .c2s/site.")] = None,
    privacy: PrivacyOption = None,
    dry_run: DryRun = False,
) -> None:
    """Write the citations as JSON and as a MkDocs site.

    A dry run says what would become public, and by which rule.

    \b
    Example:
      c2s export --out public --privacy hash_only
    """
    emit(call.open().export(out, privacy=privacy, dry_run=dry_run), _exported)


def _exported(answer: ExportAnswer) -> None:
    out = answer.out.removeprefix(os.getcwd() + os.sep)
    if answer.dry_run:
        rows = [
            [
                each.citation_id or "-",
                path_of(each.artifact),
                each.mode,
                ", ".join(each.public) or "nothing",
                "; ".join(each.rules) or "default",
            ]
            for each in answer.exposures
        ]
        table(["CITATION", "ARTIFACT", "MODE", "PUBLIC", "BY"], rows)
        say(f"Would export {count(answer.citations, 'citation')} to {out}. Nothing was written.")
        return
    say(f"Exported {count(answer.citations, 'citation')} as {answer.privacy} to {out}")
    say(
        (
            f"Preview it with `c2s serve`, or build it: mkdocs build -f {shlex.quote(os.path.join(out, 'mkdocs.yml'))}",
            "dim",
        )
    )


def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8000,
    privacy: PrivacyOption = None,
) -> None:
    """Preview the site on this machine, until Ctrl-C.

    It is built again after each save that changes it.

    \b
    Example:
      c2s serve --port 8080
    """
    from ..integrations.preview import preview

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its temporary folder goes
    with suppress(KeyboardInterrupt):
        for built in preview(call.open(), port, privacy):
            if not isinstance(built, str):
                refuse(built)
            elif call.json:
                print_json([{"ok": True, "url": built}])
            else:
                say((time.strftime("%H:%M:%S "), "dim"), "Serving ", (built, "bold"))
                sys.stdout.flush()
