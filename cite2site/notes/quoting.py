"""Hold each claim's quotations against the citations of its sentence. It uses only what a clone has too."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, groupby
from typing import Literal, NamedTuple

from cite2site_adapters import Span

from ..anchoring.cited_words import CitedPassages, Source
from ..anchoring.fingerprint import keyed_hash
from ..anchoring.forms import digest
from ..anchoring.pieces import spellings
from ..ledger.receipt import is_url
from ..replay.outcome import Evidence, Unreadable
from ..replay.projection import resolve
from ..replay.state import Citation, State
from . import markdown
from .claim import Claim, Doubt, Use
from .note import Marker, Note
from .prose import OPAQUE, TitleKeys
from .quotations import Block, blocks_of
from .syntax import needs_bytes, syntax_of


def quotation_hash(citation: Citation, words: str) -> str:
    """It holds only for the words that the citation has now."""
    return keyed_hash("quotation", citation.receipt.fingerprint.digest, words)


def recorded_titles(state: State) -> TitleKeys:
    return TitleKeys(lambda: (source.fields.title for source in state.sources.by_key.values()))


class Quotation(NamedTuple):
    start: int
    end: int
    """A sentence that overlaps this range presents the words. For a block quote it takes in the attribution."""
    words: str


# What could open a quotation in any syntax. Reading a note is slow, so these spare it where they can.
_INLINE_SIGN = re.compile(r"""["“”„‚‘«»‹›「『＂]|(?<!\w)'|`[^`]*'|&#?\w+;|<q\b|\\\w*(?:quot|say|q)""")
_BLOCK_SIGN = re.compile(r"^[ \t*+\d.)-]*>|<blockquote|\\begin\{\w*(?:quot|verse)|\\epigraph", re.MULTILINE)


class Quoted:
    """The quotations of one note."""

    def __init__(self, note: Note, titles: TitleKeys, data: Callable[[str], bytes] | None = None) -> None:
        """`data` reads a file. Only Word's own file shows which paragraphs are block quotes."""
        self._note, self._titles, self._data = note, titles, data if needs_bytes(note.path) else None
        self._has_blocks = bool(self._data or _BLOCK_SIGN.search(note.text))
        self._signed: dict[Span, bool] = {}

    def at(self, marker: Marker) -> list[Quotation]:
        if not self._may_quote(marker.block):
            return []
        start, end = self._note.claim_at(marker)
        return _overlapping(self._all, start, max(end, marker.start + 1))

    def around(self, span: Span) -> list[Quotation]:
        """Those of the sentences that a passage touches."""
        blocks = filter(self._may_quote, self._note.paragraphs(span))
        found = (each for block in blocks for each in _overlapping(self._all, *self._note.sentences(block, span)))
        return list(dict.fromkeys(found))

    def _may_quote(self, block: Span) -> bool:
        if block not in self._signed:
            self._signed[block] = self._has_blocks or bool(_INLINE_SIGN.search(self._note.text, *block))
        return self._signed[block]

    @cached_property
    def _all(self) -> list[Quotation]:
        path, text = self._note.path, self._note.text
        manuscript = syntax_of(path).read(path, text, self._data(path) if self._data else b"")
        if manuscript.problems and not manuscript.paragraphs:  # it is not what its name says
            manuscript = markdown.read(path, text, b"")
        parts = [manuscript.paragraphs, list(manuscript.entries.values()), *manuscript.footnotes.values()]
        blocks = (block for part in parts for block in blocks_of(part, self._titles))
        return sorted({each for block in blocks for each in self._placed(block)})

    def _placed(self, block: Block) -> Iterator[Quotation]:
        paragraph = block.paragraph
        for quotation in block.quotations:
            # A formula is compared as it is written.
            formulas = (at for at in range(*quotation.words) if block.text[at] == OPAQUE)
            written = [self._note.text[slice(*paragraph.span(at, at + 1))] for at in formulas]
            pieces = block.words(quotation.words).split(OPAQUE)
            words = "".join(chain.from_iterable(zip(pieces, [*written, ""], strict=True)))
            yield Quotation(*paragraph.span(*quotation.extent), words)


def _overlapping(quotations: list[Quotation], start: int, end: int) -> list[Quotation]:
    first = bisect_right(quotations, start, key=lambda each: each.end)
    return quotations[first : bisect_left(quotations, end, key=lambda each: each.start)]


_Sentence = tuple[Quotation, list[Claim], bool]
"""A quotation, the claims that present it, and whether it can only be from their citations."""


def presented(quoted: Quoted, uses: Sequence[Use], passages: Iterable[Claim]) -> list[_Sentence]:
    claims: dict[Quotation, list[Claim]] = defaultdict(list)
    markers: dict[Quotation, list[Use]] = defaultdict(list)
    chosen = set()
    for use in uses:
        for quotation in quoted.at(use.marker):
            markers[quotation].append(use)
            claims[quotation] += [claim for claim in use.claims if claim.citation]
    for claim in passages:
        for quotation in quoted.around(claim.span) if claim.span and claim.citation else ():
            claims[quotation].append(claim)
            # `verify` links a whole sentence, whose other quotations may be of other works.
            by_hand = not claim.marker and not (claim.link and claim.link.verified)
            if by_hand and claim.span and quotation.start < claim.span[1] and claim.span[0] < quotation.end:
                chosen.add(quotation)
    return [(each, own, each in chosen or _is_cited(each, markers[each])) for each, own in claims.items() if own]


def _is_cited(quotation: Quotation, uses: list[Use]) -> bool:
    """Whether a citation stands behind the markers that follow it, or else behind any before it."""
    run = [use for use in uses if use.marker.end > quotation.end]
    apart = (at for at in range(1, len(run)) if run[at].marker.start > run[at - 1].marker.end + 1)
    return any(claim.citation for use in run[: next(apart, None)] or uses for claim in use.claims)


def doubts(sentences: Sequence[_Sentence], evidence: Evidence) -> Iterable[tuple[Claim, Doubt]]:
    # A shard holds no true outcome of another shard's citation, so all that are needed are read here.
    sources = _read({c.citation.id: c.citation for _, claims, _ in sentences for c in claims if c.citation}, evidence)
    for quotation, claims, certain in sentences:
        verdicts = {_verdict(quotation.words, claim, sources) for claim in claims}
        if "faithful" not in verdicts:
            mildest: tuple[Doubt, ...] = ("doubtful", "unrecorded", "unread")
            doubt = next((each for each in mildest if each in verdicts), "absent" if certain else "unplaced")
            yield from ((claim, doubt) for claim in claims)


def _verdict(words: str, claim: Claim, sources: Mapping[str, Source]) -> Doubt | Literal["faithful"]:
    citation, link = claim.citation, claim.link
    assert citation
    if is_url(citation.artifact):
        recorded = link and quotation_hash(citation, words) in link.quotations
        whole = citation.receipt.fingerprint.digest in map(digest, spellings(words))
        return "faithful" if recorded or whole else "unrecorded"
    if citation.id not in sources:
        return "unread"
    verdict = sources[citation.id].compare(words)
    judged = bool(link and link.judgement and not claim.outdated)
    return "faithful" if judged and verdict == "doubtful" else verdict


def _read(citations: Mapping[str, Citation], evidence: Evidence) -> dict[str, Source]:
    """The words of those that stand in a file, each file being read once."""

    def reading(citation: Citation) -> tuple[str, str, list[tuple[str, str]]]:
        return citation.artifact, citation.receipt.adapter, sorted((citation.receipt.options or {}).items())

    found = {}
    standing = (each for each in citations.values() if not each.retracted and not is_url(each.artifact))
    for (artifact, _, _), members in groupby(sorted(standing, key=reading), reading):
        group = list(members)
        with suppress(Unreadable):
            document = evidence.document(artifact, group[0].receipt)
            passages = CitedPassages(document)
            for citation, outcome in zip(group, resolve(artifact, document, group, evidence), strict=True):
                if (place := outcome.current) and outcome.text:
                    found[citation.id] = passages.source((place.start, place.end), outcome.text)
    return found
