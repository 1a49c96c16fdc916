"""Verify the ledger and every citation. Exits 1 on a problem.

Example:
  c2s check --since origin/main
  c2s check src/auth --tag security --brief
  c2s check --changed-since origin/main --format github
"""

from typing import Annotated

from msgspec.structs import replace

from ...answers import CheckAnswer
from ...check.requests import Check
from ..call import call
from ..findings import FormatOption, print_report, show_finding
from ..options import OMITTED
from ..output import Piece, emit, say
from ..render import count, summary


def run(request: Annotated[Check, {"current_lines": OMITTED}], format: FormatOption = None) -> int:
    shard, asked = request.shard, replace(request, current_lines=True)
    if format:
        return print_report(
            format, call.open, lambda _: call.ask(asked), lambda it: _verdict(it, shard), "check", shard
        )
    answer = call.ask(asked)
    emit(answer, lambda answer: _checked(answer, shard))
    return 0 if answer.ok else 1


def _checked(answer: CheckAnswer, shard: str | None) -> None:
    for finding in answer.findings:
        show_finding(finding)
    say(*_verdict(answer, shard))


def _verdict(answer: CheckAnswer, shard: str | None) -> list[Piece]:
    left_out = getattr(answer, "left_out", None)
    return [
        ("Passed. ", "green bold") if answer.ok else ("Failed. ", "red bold"),
        f"Shard {shard.strip()}, " if shard else "",
        *summary(answer.summary),
        f" ({answer.not_checked} not checked)" if answer.not_checked else "",
        f"; {count(answer.events, 'event')} verified.",
        "" if left_out is None else f" Left out {count(left_out, 'finding')} that the merge base has too.",
    ]
