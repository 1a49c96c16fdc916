"""What `diff` returns."""

from typing import Literal

from msgspec import Struct

from ..ledger.events import Actor, Judgement
from ..ledger.receipt import Place
from ..notes import ClaimState
from ..operation import Answer
from ..replay.outcome import Status

DiffEventKind = Literal["cited", "accepted", "relocated", "retracted", "restored", "linked", "unlinked"]
SentenceChange = Literal["untouched", "edited", "added", "removed", "unknown"]


class DiffWords(Struct):
    place: Place
    text: str | None
    absent: Literal["withheld", "not_kept"] | None = None
    """Why there is no text: the policy forbids it, or neither Git nor `quotes/` has it."""


class DiffEvent(Struct):
    kind: DiffEventKind
    event_id: str
    time: str
    actor: Actor | None
    reason: str | None = None
    old: DiffWords | None = None
    """The cited words that it replaced or withdrew. For a link, the claim's own."""
    new: DiffWords | None = None
    same_words: bool = False
    """`old` and `new` are alike in their compared form, shown or not."""
    claim_id: str | None = None
    old_judgement: Judgement | None = None
    judgement: Judgement | None = None


class DiffClaim(Struct):
    path: str
    line: int | None
    claim_id: str | None
    state: ClaimState | None
    """None where it stood on the citation at the merge base, and no longer does."""
    sentence: SentenceChange
    """What the branch did to its words. Wrapping and markers do not count."""
    text: str | None = None
    old_text: str | None = None
    """Of a sentence that was edited or removed."""


class DiffCitation(Struct):
    citation_id: str
    preferred_handle: str | None
    status: Status
    place: Place
    events: list[DiffEvent]
    claims: list[DiffClaim]


class DiffAnswer(Answer, kw_only=True):
    merge_bases: list[str]
    citations: list[DiffCitation]
    """First those that were retracted or got other words, and last the new ones."""
    other_events: dict[str, int]
    """How many new events there are of each type that is not listed, such as `tagged`."""
    removed_events: int
    """How many of the merge base's events the ledger no longer has."""
    changed_settings: list[str]
    """Which of `config.toml` and `policy.toml` differ from the merge base's."""
