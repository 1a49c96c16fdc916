"""`link`, `unlink`, `impact`, `coverage`, `bib` and `fact`."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from ..answers import BibAnswer, CoverageAnswer, FactsAnswer, ImpactAnswer, LinkAnswer, LinkBatchAnswer
from ..errors import C2SError
from ..publish.records import ClaimRecord
from ..requests import BatchMode
from .options import Named, Writer, input_bytes
from .output import call, emit, say, say_rejected
from .render import count, path_of, quotation, table, where

_Text = str | None
_Note = Annotated[_Text, Option("--note", "--page", "--artifact", metavar="PATH", help="The note.")]
_Footnote = Annotated[_Text, Option(metavar="LABEL", help="The claim is the sentence at this footnote.")]
_Notes = Annotated[list[str] | None, Argument(help="Notes, or folders of them. Default: all.")]
_STATES = {"checked": "green", "not_checked": "dim", "out_of_date": "yellow", "failing": "red"}


def link(
    named: Named,
    writer: Writer,
    note: _Note = None,
    footnote: _Footnote = None,
    quote: Annotated[_Text, Option(metavar="TEXT", help="The claim's words, in the note.")] = None,
    lines: Annotated[_Text, Option(metavar="A-B", help="The claim's lines.")] = None,
    occurrence: Annotated[int | None, Option(metavar="N", help="Which use of the footnote or the words.")] = None,
    judgement: Annotated[
        _Text, Option("--judgement", "--judgment", metavar="J", help="supports, partly or contradicts.")
    ] = None,
    confidence: Annotated[_Text, Option(metavar="C", help="From 0 to 1; or low, medium or high.")] = None,
    judged_by: Annotated[_Text, Option(metavar="NAME", help="Who judged. Default: the actor.")] = None,
    request: Annotated[_Text, Option(metavar="FILE", help="Many rows, as JSON or CSV; - is standard input.")] = None,
    mode: Annotated[BatchMode | None, Option(help="With --request. Default: all_or_nothing.")] = None,
) -> None:
    """Stand a claim in your own writing on a citation.

    With no --footnote, --quote or --lines, the claim is the sentence at the citation's pointer in the note.
    A request's rows have page; footnote, claim or lines; citation, or source and quote; and judgement.

    \b
    Example:
      c2s link gate --note guide.md --footnote 2 --judgement supports
      c2s link --request checks.csv
    """
    repository = call.open(writer)
    if request is not None:
        if any((named.given, note, footnote, quote, lines, occurrence, judgement, confidence, judged_by)):
            raise C2SError("usage", "--request takes its claims from its rows.", "Leave out the other options.")
        data = input_bytes(request, "batch_invalid", "batch_too_large")
        emit(repository.link_batch(data, mode=mode), _linked_many)
        return
    if note is None:
        raise C2SError("usage", "No note is named.", "Give --note PATH.")
    answer = repository.link(
        named.ref,
        note,
        footnote=footnote,
        quote=quote,
        lines=lines,
        occurrence=occurrence,
        judgement=judgement,
        confidence=confidence,
        judged_by=judged_by,
    )
    emit(answer, _linked)


def _linked(answer: LinkAnswer) -> None:
    say("Claim ", (answer.claim_id, "bold"), f" at {where(answer.place)} stands on {answer.citation_id}")
    quotation(answer.text)


def _linked_many(answer: LinkBatchAnswer) -> None:
    rejected = f"; {len(answer.rejected)} rejected" if answer.rejected else ""
    say(f"Linked {count(len(answer.created), 'claim')}", (rejected, "red"), ".")
    say_rejected(answer.rejected)


def unlink(
    writer: Writer,
    claim: Annotated[_Text, Argument(help="A claim's ID; or with --note, a citation.")] = None,
    note: _Note = None,
    footnote: _Footnote = None,
    reason: Annotated[_Text, Option(metavar="TEXT", help="Why. It is recorded in the ledger.")] = None,
) -> None:
    """Withdraw a claim.

    \b
    Example:
      c2s unlink --note guide.md --footnote 2
    """
    answer = call.open(writer).unlink(claim, note=note, footnote=footnote, reason=reason)
    emit(answer, lambda done: say(f"Unlinked {', '.join(done.claim_ids)}."))


def impact(target: Annotated[str, Argument(help="A citation, a source's key, a fact, a file or a note.")]) -> None:
    """Show claims and their evidence, either way.

    \b
    Example:
      c2s impact paper.pdf
    """
    emit(call.open().impact(target), _impact)


def _impact(answer: ImpactAnswer) -> None:
    if answer.claims or not answer.evidence:
        say(
            (f"{count(len(answer.claims), 'claim')} stand{'s' * (len(answer.claims) == 1)} on {answer.target}.", "bold")
        )
        show_claims(answer.claims)
    if answer.evidence:
        say((f"{answer.target} makes {count(len(answer.evidence), 'claim')}.", "bold"))
        show_claims(answer.evidence)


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
        state = (claim.state.replace("_", " "), _STATES[claim.state])
        why = f": {claim.reason}" if claim.reason else ""
        say(f"{path_of(claim.path)}:{claim.line}: ", state, why, (f"  {', '.join(filter(None, facts))}", "dim"))
        if claim.text:
            quotation(claim.text)


def coverage(notes: _Notes = None) -> None:
    """Count the footnotes that have evidence.

    \b
    Example:
      c2s coverage docs
    """
    emit(call.open().coverage(notes or ()), _coverage)


def _coverage(answer: CoverageAnswer) -> None:
    rows = [[p.footnotes, p.with_source, p.with_receipt, p.with_judgement] for p in answer.pages]
    lines = [[path_of(page.path), *map(str, row)] for page, row in zip(answer.pages, rows, strict=True)]
    table(["PAGE", "FOOTNOTES", "SOURCE", "RECEIPT", "JUDGEMENT"], lines)
    total, sourced, checked, judged = (sum(row[column] for row in rows) for column in range(4))
    say(f"{count(total, 'footnote')}: {sourced} with a source, {checked} with a receipt, {judged} with a judgement.")


def bib(
    notes: _Notes = None, write: Annotated[bool, Option("--write", help="Correct the named notes.")] = False
) -> None:
    """Show or correct wrong bibliography lines.

    \b
    Example:
      c2s bib --write guide.md
    """
    emit(call.open().bib(notes or (), write=write), _bib)


def _bib(answer: BibAnswer) -> None:
    for change in answer.changes:
        say(f"{path_of(change.path)}:{change.line}: {change.key} ", (change.problem, "yellow"))
        if change.right:
            quotation(change.right)
    lines = count(len(answer.changes), "line")
    say(f"Corrected {lines} in {count(len(answer.written), 'note')}." if answer.written else f"{lines} to correct.")


def _facts(answer: FactsAnswer) -> None:
    table(
        ["FACT", "VALUE", "AS OF", "CITATION", "STATE"],
        [
            [
                each.name,
                f"{each.value} {each.unit or ''}".strip(),
                each.as_of,
                each.citation_id,
                (each.state, _STATES[each.state]),
            ]
            for each in answer.facts
        ],
    )


def _set(
    name: Annotated[str, Argument(help="A note cites it as [^kb-NAME].")],
    value: Annotated[str, Option(metavar="TEXT", help="It is published.")],
    as_of: Annotated[str, Option(metavar="DATE", help="When it was so: 2021, 2021-03 or 2021-03-09.")],
    citation: Annotated[str, Option("--citation", "--citation-id", metavar="REF", help="Its evidence.")],
    writer: Writer,
    unit: Annotated[_Text, Option(metavar="TEXT")] = None,
) -> None:
    """Record a dated value with its evidence.

    \b
    Example:
      c2s fact set fee --value 12 --unit EUR --as-of 2021-03 --citation fee-rule
    """
    emit(call.open(writer).set_fact(name, value=value, unit=unit, as_of=as_of, citation=citation), _facts)


def _remove(name: Annotated[str, Argument(help="The fact.")], writer: Writer) -> None:
    """Withdraw a fact, and list the rest.

    \b
    Example:
      c2s fact remove fee
    """
    emit(call.open(writer).remove_fact(name), _facts)


def _list() -> None:
    """List the facts, with the state of their evidence.

    \b
    Example:
      c2s fact list
    """
    emit(call.open().facts(), _facts)


fact = (
    "Keep dated values with their evidence.\n\n\b\nExample:\n  c2s fact list",
    {"set": _set, "remove": _remove, "list": _list},
)
