"""What the user reads. All of it is plain text, so nothing from a file or the ledger can be markup."""

from ...editor.answers import Pointer
from ...publish.records import CandidateRecord, CitationRecord, name_of, place_of

_EXCERPT = 600


def excerpt(text: str, most: int = _EXCERPT) -> str:
    return f"“{text[:most]}{'…' * (len(text) > most)}”"


def choice(citation: CitationRecord) -> str:
    words = excerpt(" ".join(citation.text.split()), 40) if citation.text else ""
    return f"{name_of(citation)} {words}".strip()


def citation_text(citation: CitationRecord) -> str:
    name = f"{name_of(citation)} ({citation.citation_id})" if citation.preferred_handle else citation.citation_id
    lines = [
        f"{name}: {citation.status}, {place_of(citation)}",
        citation.reason,
        citation.text and excerpt(citation.text),
        citation.label,
        f"Aliases: {', '.join(citation.aliases)}" if citation.aliases else None,
        f"Tags: {', '.join(citation.tags)}" if citation.tags else None,
        *(f"Note: {note.text}" for note in citation.notes or ()),
        f"Accepted on {citation.accepted_at[:10]}",
    ]
    return "\n".join(filter(None, lines))


def pointer_text(pointer: Pointer) -> str:
    claim, fact = pointer.claim, pointer.fact
    lines = [
        f"Claim: {claim.state.replace('_', ' ')}" + (f", as {claim.reason}" if claim.reason else ""),
        claim.judgement and f"Judged: {claim.judgement}" + (f", by {claim.judged_by}" if claim.judged_by else ""),
        f"{fact.name} = {fact.value} {fact.unit or ''}".strip() + f", as of {fact.as_of}" if fact else None,
        pointer.source.bibliography_line.removeprefix("- ") if pointer.source else None,
        citation_text(pointer.citation) if pointer.citation else None,
    ]
    return "\n".join(filter(None, lines))


def offer(citation: CitationRecord, accepted: str | None, new: CandidateRecord | str) -> str:
    """In full: no one should accept words that they were not shown."""
    where, words = ("the selection", new) if isinstance(new, str) else (f"the words at {new.place}", new.text)
    was = "The accepted words are not stored here." if accepted is None else f"Was: “{accepted}”"
    return f"Accept {where} for {name_of(citation)}?\n{was}\nNow: “{words}”"
