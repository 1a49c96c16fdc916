"""Record, correct and import outside works.

Example:
  c2s source import library.bib
"""

import os
from typing import Annotated

from msgspec.structs import replace

from ...answers import PruneAnswer, SourceAnswer, SourceImportAnswer
from ...errors import C2SError
from ...sources.requests import (
    AddSource,
    AddSourcesFrom,
    AmendSource,
    ImportSources,
    PruneSources,
    RestoreSource,
    WithdrawSource,
)
from ..call import Writer, call
from ..inputs import input_bytes
from ..options import plain
from ..output import emit, say
from ..render import count, show_counted


def _recorded(answer: SourceAnswer) -> None:
    say((answer.key, "bold"), "" if answer.recorded else " is unchanged", " (withdrawn)" * answer.source.withdrawn)
    say(answer.bibliography_line)


def _add(fields: AddSource, files: Annotated[AddSourcesFrom, {"folder": None}], writer: Writer) -> None:
    """Record an outside work, and print its key and its line.

    Example:
      c2s source add --type report --title "Tide tables" --author "Harbour Office" --retrieval-status full
    """
    if files.folder is None:
        emit(call.ask(fields, writer), _recorded)
    elif fields != AddSource():
        raise C2SError("usage", "--from takes no fields.", "Put them in the files.")
    else:
        emit(call.ask(files, writer), show_counted)


def _import(request: ImportSources, writer: Writer) -> None:
    """Add the records that a reference manager exported.

    Example:
      c2s source import library.bib
    """
    data = input_bytes(str(request.data), "import_invalid", "import_invalid")
    folder = os.path.abspath(request.folder or os.path.dirname(str(request.data)))
    emit(call.ask(replace(request, data=data, folder=folder), writer), _imported)


def _imported(answer: SourceImportAnswer) -> None:
    for each in answer.updated:
        say((each.citekey or each.key, "bold"), f" changed: {', '.join(each.fields)}")
    for row in answer.rejected:
        say(("Left out. ", "yellow"), row.message)
    show_counted(answer)


def _pruned(answer: PruneAnswer) -> None:
    for source in answer.sources:
        say(source.bibliography_line)
    done = "Withdrew" if answer.recorded else "Would withdraw"
    say(f"{done} {count(len(answer.sources), 'source')}." if answer.sources else "Every registered source is in use.")


COMMANDS = {
    "add": _add,
    "amend": plain(AmendSource, _recorded, actor=True, example="c2s source amend 7K2MQ9XWBD --year 2021"),
    "withdraw": plain(
        WithdrawSource,
        _recorded,
        actor=True,
        example='c2s source withdraw 7K2MQ9XWBD --reason "The journal retracted it."',
    ),
    "restore": plain(RestoreSource, _recorded, actor=True, example="c2s source restore 7K2MQ9XWBD"),
    "prune": plain(PruneSources, _pruned, actor=True, example="c2s source prune --dry-run"),
    "import": _import,
}
