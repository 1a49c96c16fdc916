"""Cite many passages as one operation.

Rows have the names of cite-selection's flags. JSON is a list of rows, or {"mode": …, "items": […]}.

Example:
  c2s cite-batch --request quotes.csv --mode partial
  echo '{"artifact": "notes.md", "quote": "closes at six"}' | c2s cite-batch
"""

import sys
from typing import Annotated

from msgspec.structs import replace

from ...answers import BatchAnswer
from ...citations.requests import CiteBatch
from ...errors import C2SError
from ..call import Writer, call
from ..inputs import input_bytes
from ..output import emit
from ..render import show_batch


def run(batch: Annotated[CiteBatch, {"request": "-"}], writer: Writer) -> None:
    if (path := str(batch.request)) == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise C2SError("usage", "There is no request.", "Give --request FILE, or pipe the rows in.")
    emit(call.ask(replace(batch, request=input_bytes(path, "batch_invalid", "batch_too_large")), writer), _batch)


def _batch(answer: BatchAnswer) -> None:
    old = sum(row.existing for row in answer.created)
    show_batch(answer, len(answer.created) - old, old)
