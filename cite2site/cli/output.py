"""Where everything is printed: JSON for programs, colour on a terminal, and plain text in a pipe."""

import json
import os
import re
import shutil
import stat
import sys
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from typing import Any, TextIO, TypeVar

import msgspec
import typer

from ..errors import C2SError
from ..operation import Problem
from .call import call

_Answer = TypeVar("_Answer")
Piece = str | tuple[str, str]
"""Text, or text and its style: a colour, `bold` or `dim`."""

# Ledgers and files come from anywhere, and must not be able to drive the terminal or reorder its text.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CONTROL_IN_JSON = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xaa-\xae]|\xe2\x81[\xa6-\xa9]")
_MOST_REJECTIONS = 20


def coloured(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(*pieces: Piece, error: bool = False) -> None:
    call.quiet()
    stream = sys.stderr if error else sys.stdout
    if coloured(stream):
        typer.echo("".join(_styled(*(piece if isinstance(piece, tuple) else (piece, ""))) for piece in pieces), stream)
    else:
        stream.write(harmless("".join(piece if isinstance(piece, str) else piece[0] for piece in pieces)) + "\n")


def tell(*pieces: Piece, error: bool = False, indent: str = "") -> None:
    """Say a sentence. A terminal would break it inside a word or an ID, so there it is wrapped at spaces."""
    stream = sys.stderr if error else sys.stdout
    width = shutil.get_terminal_size().columns if stream.isatty() else sys.maxsize
    line: list[Piece] = [indent]
    used = len(indent)
    for piece in pieces:
        text, style = piece if isinstance(piece, tuple) else (piece, "")
        # A command in backticks stays whole, to be copied.
        for word in re.findall(r"\s*(?:`[^`]*`\S*|\S+)|\s+", text):
            if used + len(word) > width and word[0] == " " and len(line) > 1:
                say(*line, error=error)
                line, used, word = [indent + "  "], len(indent) + 2, word.lstrip()
            line.append((word, style))
            used += len(word)
    say(*line, error=error)


def _styled(text: str, style: str) -> str:
    flags: dict[str, Any] = {word: True for word in style.split() if word in ("bold", "dim")}
    colour = next((word for word in style.split() if word not in flags), None)
    return typer.style(harmless(text), fg=colour, **flags) if style else harmless(text)


def print_json(values: Iterable[object]) -> None:
    """One document a line."""
    sys.stdout.flush()
    for value in values:
        try:
            data = msgspec.json.encode(value)
        except UnicodeEncodeError:  # a file's name that is not UTF-8
            data = json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")
        if b"\x7f" in data or b"\xc2" in data or b"\xe2" in data:
            data = _CONTROL_IN_JSON.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), data)
        sys.stdout.buffer.write(data + b"\n")
    sys.stdout.buffer.flush()


def print_file(text: str, exact: bool = False) -> None:
    """A document for another program. Control characters are escaped as JSON escapes them.

    `exact` is for a format that has no such escape. They are then kept if the output is a file.
    """
    with suppress(OSError, ValueError):  # a stream may have no descriptor
        if exact and stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            sys.stdout.write(text)
            return
    sys.stdout.write(_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def emit(answer: _Answer, render: Callable[[_Answer], None]) -> None:
    if call.json:
        print_json([answer])
        return
    for warning in getattr(answer, "warnings", ()):
        warn(warning)
    render(answer)


def ask_key(verbs: Mapping[str, str], keys: Container[str] = ()) -> str:
    """Wait for a key of `verbs`, or for one of `keys`, which are not listed. `q` quits."""
    verbs = {**verbs, "q": "quit"}
    say(*(piece for key, verb in verbs.items() for piece in ((f"[{key}]", "cyan bold"), f" {verb}  ")))
    while (key := typer.getchar().lower()) not in verbs and key not in keys:
        pass
    if key == "q":
        raise typer.Abort
    return key


def warn(message: str) -> None:
    tell(("warning: ", "yellow bold"), message, error=True)


def refuse(error: C2SError) -> int:
    rejected = error.details.get("rejected", [])
    if call.json:
        # A refused batch keeps the fields of a recorded one, so that one reader serves for both.
        batch = {"batch_id": None, "created": [], "rejected": rejected} if rejected else {}
        print_json([{"ok": False, "error": Problem.of(error), **batch}])
        return error.exit_status
    # A batch's message ends with its first refused row, and a library's lists all its broken entries.
    message = error.message.removesuffix(f" {rejected[0].message}") if rejected else error.message
    listed = message == "\n".join(row.message for row in rejected)
    tell(("error", "red bold"), (f" [{error.code}]", "dim"), f": {message}", error=True)
    say_rejected([] if listed else rejected)
    if error.hint:
        tell(("hint: ", "cyan"), error.hint, error=True)
    return error.exit_status


def say_rejected(rejected: list[Any]) -> None:
    for row in rejected[:_MOST_REJECTIONS]:
        tell(row.message, (f" [{row.code}]", "dim"), error=True, indent="  ")
        tell((row.hint, "dim"), error=True, indent="    ")
    if len(rejected) > _MOST_REJECTIONS:
        say(f"  … and {len(rejected) - _MOST_REJECTIONS} more; --json lists them all.", error=True)
