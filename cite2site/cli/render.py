"""The shapes that several commands show to people: places, quotations, tables and word diffs."""

import os
import sys
from collections.abc import Mapping, Sequence

from ..answers import AcceptAnswer, BatchAnswer, ChangeAnswer, CiteAnswer, HighlightsAnswer, Passage, SourceImportAnswer
from ..ledger.events import Actor
from ..ledger.receipt import Place, is_url
from ..publish.diff import changes, quoted_changes
from ..publish.records import CandidateRecord, CitationRecord, ClaimRecord
from ..replay.outcome import Status
from ..replay.problems import root_of
from .call import call
from .output import Piece, coloured, harmless, say, say_rejected

COLOURS = {"resolved": "green", "moved": "yellow", "ambiguous": "yellow", "unavailable": "yellow", "retracted": "dim"}
CLAIM_STYLES = {"checked": "green", "not_checked": "dim", "out_of_date": "yellow", "failing": "red"}


def status_piece(status: str) -> tuple[str, str]:
    return status, COLOURS.get(status, "red")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def path_of(artifact: str) -> str:
    """From the current folder, so that an editor or a terminal can open it."""
    if call.project is None or root_of(artifact) or is_url(artifact):
        return artifact
    try:
        return os.path.relpath(os.path.join(call.project, artifact))
    except ValueError:  # another drive
        return os.path.join(call.project, artifact)


def where(place: Place | Passage) -> str:
    path = path_of(place.artifact)
    return f"{path}:{place.line}" if place.line else f"{path} ({place.address})"


def quotation(*pieces: Piece) -> None:
    """Text behind a margin, so that it cannot be taken for the program's own output."""
    margin = ("  │ " if coloured(sys.stdout) else "  | ", "dim")
    line: list[Piece] = [margin]
    for piece in pieces:
        text, style = piece if isinstance(piece, tuple) else (piece, "")
        first, *others = text.split("\n")
        line.append((first, style))
        for other in others:
            say(*line)
            line = [margin, (other, style)]
    say(*line)


def word_diff(old: str, new: str, quoted: bool = False) -> None:
    styles = {"same": ("%s", ""), "gone": ("[-%s-]", "red"), "come": ("{+%s+}", "green")}
    steps = quoted_changes(old, new) if quoted else changes(old, new)
    quotation(*((styles[kind][0] % text, styles[kind][1]) for kind, text in steps))


def table(header: Sequence[str], rows: Sequence[Sequence[Piece]]) -> None:
    """Columns on a terminal; tab-separated, without the header, in a pipe."""
    cells = [[(" ".join(c.split("\n")), "") if isinstance(c, str) else c for c in row] for row in rows]
    if not sys.stdout.isatty():
        for row in cells:
            say("\t".join(text.replace("\t", " ") for text, _ in row).rstrip("\t"))
        return
    from rich.cells import cell_len

    used = [column for column in range(len(header)) if any(row[column][0] for row in cells)]
    cells.insert(0, [(title, "bold") for title in header])
    widths = {column: max(cell_len(harmless(row[column][0])) for row in cells) for column in used[:-1]}
    for row in cells if used else ():
        pieces: list[Piece] = []
        for column in used:
            pieces += [
                row[column],
                " " * (widths[column] + 2 - cell_len(harmless(row[column][0]))) if column in widths else "",
            ]
        say(*pieces)


def citation_table(records: Sequence[CitationRecord]) -> None:
    rows: list[list[Piece]] = []
    for record in records:
        remarks = [flag.replace("_", " ") for flag in record.flags]
        remarks += [f"as of {record.checked_at[:10]}"] if record.checked_at else []
        remarks += [f"also in {where(place)}" for place in record.elsewhere[:1]]
        place = record.current or next(iter(record.candidates), record.locator)
        words = " ".join((record.text or "").split())
        extra = record.link or (words[:60] + "…" * (len(words) > 60)) or record.content_hash or ""
        name = record.preferred_handle or ""
        rows.append(
            [status_piece(record.status), record.citation_id, name, where(place), (", ".join(remarks), "dim"), extra]
        )
    table(["STATUS", "ID", "HANDLE", "PLACE", "NOTES", "CONTENT"], rows)


def summary(counts: Mapping[Status, int]) -> list[Piece]:
    pieces: list[Piece] = [count(sum(counts.values()), "citation")]
    for status, number in counts.items():
        pieces += [", " if len(pieces) > 1 else ": ", (f"{number} {status}", status_piece(status)[1])]
    return pieces


def show_candidate(accepted: str | None, candidate: CandidateRecord) -> None:
    if accepted and accepted != candidate.text:
        word_diff(accepted, candidate.text)
    else:
        quotation(candidate.text)


def show_accepted(answer: AcceptAnswer) -> None:
    name = answer.preferred_handle or answer.citation_id
    say((name, "bold"), f" {'now' if answer.recorded else 'already'} cites {where(answer.current)}")
    quotation(answer.text)


def show_change(answer: ChangeAnswer) -> None:
    facts = [
        answer.aliases and f"aliases: {', '.join(answer.aliases)}",
        answer.tags and f"tags: {', '.join(answer.tags)}",
        answer.retracted and "retracted",
    ]
    say(
        "Recorded. " if answer.recorded else "Nothing to change. ",
        (answer.citation_id + (f" ({answer.preferred_handle})" if answer.preferred_handle else ""), "bold"),
        *(f"; {fact}" for fact in facts if fact),
    )


def show_cited(answer: CiteAnswer) -> None:
    verb = "Already cited as" if answer.existing else "Would cite" if answer.dry_run else "Cited"
    name = " ".join(filter(None, [answer.citation_id, answer.preferred_handle and f"({answer.preferred_handle})"]))
    say(f"{verb} ", (name or "the passage", "bold"), f" at {where(answer.current)}")
    quotation(answer.text)
    if answer.dry_run:
        say((f"Content hash: {answer.content_hash}", "dim"))


def show_batch(answer: BatchAnswer | HighlightsAnswer, new: int, old: int, *more: str) -> None:
    say(
        f"{'Would cite' if answer.dry_run else 'Cited'} {count(new, 'passage')}",
        f" as batch {answer.batch_id}" if answer.batch_id else "",
        f"; {old} already cited" if old else "",
        *more,
        (f"; {len(answer.rejected)} rejected" if answer.rejected else "", "red"),
        ".",
    )
    sys.stdout.flush()
    say_rejected(answer.rejected)


def show_counted(answer: SourceImportAnswer) -> None:
    say(f"{count(answer.new + answer.known, 'source')}: {answer.new} new, {answer.known} known.")


def show_claims(claims: Sequence[ClaimRecord]) -> None:
    for claim in claims:
        facts = [
            claim.claim_id and f"claim {claim.claim_id}",
            claim.footnote and f"[^{claim.footnote}]",
            claim.fact and f"fact {claim.fact}",
            claim.citation_id and f"citation {claim.citation_id}",
            claim.source_key and f"source {claim.source_key}",
            claim.judgement and claim.judgement + " (out of date)" * claim.out_of_date,
        ]
        state = (claim.state.replace("_", " "), CLAIM_STYLES[claim.state])
        why = f": {claim.reason}" if claim.reason else ""
        say(f"{path_of(claim.path)}:{claim.line}: ", state, why, (f"  {', '.join(filter(None, facts))}", "dim"))
        if claim.text:
            quotation(claim.text)


def who(actor: Actor | None) -> str:
    return "someone" if actor is None else f"{actor.id} ({actor.kind})" if actor.id else actor.kind
