"""A diff as a page of Markdown. No one's words can become markup in it."""

import re
from collections.abc import Iterator

from cite2site_adapters.protocol import number_of

from ..publish.site.markup import text
from .answers import DiffAnswer, DiffCitation
from .wording import absences, cautions, claim_lines, event_lines, happened, standing, summary

MOST_BYTES = 1_000_000
"""GitHub drops a job's summary of more than 1 MiB."""
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def as_markdown(answer: DiffAnswer) -> str:
    parts = ["## Changes to the evidence", text(summary(answer)), *(f"**{text(each)}**" for each in cautions(answer))]
    room, left_out = MOST_BYTES, 0
    for citation in answer.citations:
        section = "\n\n".join(_section(citation))
        if (size := len(section.encode()) + 2) > room:
            left_out += 1
        else:
            parts.append(section)
            room -= size
    if left_out:
        parts.append(
            f"**This page has no room for {number_of(left_out, 'more citation')}.** `c2s diff` prints them all."
        )
    return "\n\n".join(parts) + "\n"


def _section(citation: DiffCitation) -> Iterator[str]:
    yield f"### {text(citation.preferred_handle or citation.citation_id)} at {text(str(citation.place))}"
    yield f"Now **{citation.status}**."
    shown = {claim.claim_id for claim in citation.claims}
    for event in citation.events:
        yield text(" ".join([happened(event), *absences(event)]))
        yield from _fenced(event_lines(event, shown))
    for claim in citation.claims:
        yield f"Claim at {text(claim.path)}{f':{claim.line}' if claim.line else ''}: **{standing(claim)}**."
        yield from _fenced(claim_lines(claim))
    if not citation.claims:
        yield "No claim rests on it."


def _fenced(lines: list[str]) -> Iterator[str]:
    if lines:
        body = _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", "\n".join(lines))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        yield f"{fence}diff\n{body}\n{fence}"
