"""Print changes of status as files are saved.

It writes nothing, and runs until Ctrl-C. With --json it prints one JSON document a line.

Example:
  c2s watch --json
"""

import sys
import time
from contextlib import suppress

from ...answers import WatchAnswer
from ...publish.records import name_of, place_of
from ..call import call
from ..output import Piece, print_json, say
from ..render import status_piece, summary, where


def run() -> None:
    with suppress(KeyboardInterrupt):
        for answer in call.open().watch():
            if call.json:
                print_json([answer])
            else:
                _changes(answer)
                sys.stdout.flush()


def _changes(answer: WatchAnswer) -> None:
    now: Piece = (time.strftime("%H:%M:%S "), "dim")
    for change in answer.changes:
        record = change.citation
        was, status = status_piece(change.was or "new"), status_piece(change.status or "not in the ledger")
        say(now, f"{where(place_of(record))}: ", (name_of(record), "bold"), " ", (was[0], "dim"), " -> ", status)
    if answer.error:
        say(now, ("error", "red bold"), f": {answer.error.message} {answer.error.hint}")
    else:
        say(now, *summary(answer.summary))
