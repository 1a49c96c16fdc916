"""Show the history, or the state as of an event.

Example:
  c2s log gate
  c2s log --at 4f1c9a2e
"""

from ...answers import LogAnswer
from ...citations.requests import Log
from ..options import plain
from ..output import say
from ..render import citation_table, table, where, who


def _log(answer: LogAnswer) -> None:
    table(
        ["EVENT", "TIME", "ACTOR", "TYPE", "CITATION", "WHAT"],
        [
            [
                (event.id[:12], "yellow"),
                event.time,
                who(event.actor),
                str(event.__struct_config__.tag),
                getattr(event, "citation_id", ""),
                " ".join(word if isinstance(word, str) else where(word) for word in event.summary()),
            ]
            for event in answer.events
        ],
    )
    if answer.citations is not None:
        say("\nThe citations as they then stood, against the files as they are now:")
        citation_table(answer.citations)


run = plain(Log, _log)
