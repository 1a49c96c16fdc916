"""Exported conversations, one module a format. None is a published spec, so each is known by its shape."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..protocol import AdapterError
from . import chatgpt, claude_ai, claude_code, codex, slack
from .records import Record, opening_records
from .shapes import Conversation, Format

FORMATS: tuple[Format, ...] = (chatgpt, claude_ai, claude_code, codex, slack)

# A session's log can open with much bookkeeping. Looking further would only slow down ordinary data files.
_MOST_LEADING = 500
_EXPORT_NAME = re.compile(r"conversations.*\.json")


def is_export(name: str, head: bytes) -> bool:
    """Whether a file is a conversation, by its lower-case name and how it begins."""
    if _EXPORT_NAME.fullmatch(name):
        return True
    leading = opening_records(head, [key for each in FORMATS for key in each.KEYS])
    return any(map(_format_of, islice(leading, _MOST_LEADING)))


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    rest, leading = iter(records), []
    for record in islice(rest, _MOST_LEADING):
        leading.append(record)
        if found := _format_of(record):
            return found.conversations(chain(leading, rest))
    if not leading:
        return iter(())
    raise AdapterError(
        "artifact_mislabelled",
        "It is not an export of ChatGPT, Claude.ai, Claude Code, Codex or Slack in a known shape.",
        "To cite it as plain JSON, add --adapter code.",
    )


def _format_of(record: Record) -> Format | None:
    return next((each for each in FORMATS if each.recognises(record)), None)
