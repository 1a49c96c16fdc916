"""Preview the site on this machine, until Ctrl-C.

It is built again after each save that changes it, and open pages reload.

Example:
  c2s serve --port 8080
"""

import signal
import sys
import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from ...publish.requests import Export
from ..call import call
from ..options import OMITTED
from ..output import print_json, refuse, say

_BUSY = "Building..."


def _show_busy(busy: bool) -> None:
    """Only on a terminal: a line added to a log in the project would be a save, and start the next build."""
    if sys.stderr.isatty() and not call.json:
        call.quiet()
        sys.stderr.write(f"{_BUSY if busy else ' ' * len(_BUSY)}\r")
        sys.stderr.flush()


def run(
    export: Annotated[Export, {"out": OMITTED, "dry_run": OMITTED}],
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8000,
) -> None:
    from ...integrations.preview import preview

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its temporary folder goes
    with suppress(KeyboardInterrupt):
        for built in preview(call.open(), port, export.privacy, _show_busy):
            if not isinstance(built, str):
                refuse(built)
            elif call.json:
                print_json([{"ok": True, "url": built}])
            else:
                say((time.strftime("%H:%M:%S "), "dim"), "Serving ", (built, "bold"))
                sys.stdout.flush()
