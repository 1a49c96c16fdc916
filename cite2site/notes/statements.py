"""What a manuscript says on the authority of other works: its quotations and claims, each with its references."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cite2site_adapters import Span

from .locators import PAGES
from .mentions import Mention, years_named
from .prose import MARK, Manuscript, Named, Paragraph, Reference, plain
from .quotations import LONGEST_IDIOM, Block, Quotation, blocks_of, word_count
from .resolving import Resolver, is_link_in_text
from .sentences import sentences


class Statement(Struct):
    kind: Literal["quotation", "claim"]
    words: str
    """A quotation's words without its outer marks, or a claim's sentence without its references."""
    span: Span
    sentence: Span
    """The whole sentences with their references. For a block quote, the block with its attribution."""
    context: str
    """Those sentences in plain words."""
    references: list[Reference]
    """Footnotes and numbers are replaced by what they lead to. A clear quotation may have none."""
    certain: bool = True
    """False where the references are only a guess."""
    years: list[tuple[str, int]] = []
    """The name and year of each "Lund (1965)" in the sentence."""
    may_be_term: bool = False
    """Its quotation marks may only set off a term, an example or a title."""
    first_part: str = ""
    """The quotation that it goes on with, after words such as "she wrote"."""
    others: list[Reference] = []
    """The other references of a quotation's sentence, in case its own is a footnote that names no work."""


_BETWEEN_REFERENCES = re.compile(r"[\s,;()\[\]]{0,6}")
_AFTER_QUOTATION = re.compile(r"[\s.,;:!?(\[。，]{0,6}")
_LONGEST_CONTEXT = 2000
"""On either side of a quotation, where no sentence ends sooner."""
_LEAST_WORDS_OF_CLAIM = 3
_LEAST_OWN_WORDS = 12
"""Fewer, beside a quotation, mostly only introduce it."""
_NEXT_CLAUSE = re.compile(r"\b(?:and|but|while|whereas|(?:al)?though|yet)\b")
_INTERRUPTION = re.compile(r"(?:,.|..,)(?:\s(?!(?:and|but|or|adding|then|later)\b)[^\s,]+){2,5},\s")
_ON_PAGE = re.compile(rf"\b(?:[Oo]n|[Aa]t) ({PAGES})")
_UNBALANCED = "A quotation mark has no partner, so a quotation here may go unchecked."


def statements(manuscript: Manuscript, titles: Container[str] = ()) -> tuple[list[Statement], list[Named]]:
    """In the manuscript's order, with its problems. `titles` are those of known works, as `title_key` gives them."""
    resolver, found, problems = Resolver(manuscript), list[Statement](), _undefined_footnotes(manuscript)

    def read(paragraphs: list[Paragraph], note: list[Reference] | None) -> None:
        for block in blocks_of(paragraphs, titles, manuscript.entries, in_note=note is not None):
            found.extend(_Attribution(block, resolver, note).statements())
            problems.extend(Named(_UNBALANCED, block.paragraph.starts[at]) for at in block.unbalanced[:1])

    read(manuscript.paragraphs, None)
    for label, paragraphs in manuscript.footnotes.items():
        read(paragraphs, resolver.resolve([Reference("footnote", label)]))
    found += [Statement("quotation", words, span, span, words, [work]) for words, span, work in manuscript.given]
    return sorted(found, key=lambda each: each.span), problems


def _undefined_footnotes(manuscript: Manuscript) -> list[Named]:
    """One problem for all of them, since a site that adds its notes when it is built has hundreds."""
    first: dict[str, int] = {}
    for paragraph in manuscript.paragraphs:
        for at, references in paragraph.marks.items():
            for name in (each.name for each in references if each.kind == "footnote"):
                if name not in manuscript.footnotes and name not in manuscript.entries:
                    first.setdefault(name, paragraph.starts[at])
    more = f" The same goes for {len(first) - 1} more in this file." * (len(first) > 1)
    return [Named(f"A footnote is called here and is not written anywhere.{more}", at) for at in first.values()][:1]


def _without_asides(runs: list[Mention]) -> list[Mention]:
    """They stay if the sentence names no other work."""
    kept = (run._replace(references=[each for each in run.references if not each.aside]) for run in runs)
    return [run for run in kept if run.references] or runs


def _may_be_remark(reference: Reference) -> bool:
    """A footnote's words that have no page and no year, and read as a sentence."""
    words = reference.name if reference.kind == "description" and not reference.locator else ""
    return len(re.findall(r"\b[a-z]+\b", words)) > _LEAST_WORDS_OF_CLAIM and not re.search(r"\d{4}", words)


def _near(runs: list[Mention], quotation: Quotation) -> list[Reference]:
    at = bisect_left(runs, quotation.words[1], key=lambda each: each.start)
    return [each for run in runs[max(0, at - 1) : at + 2] for each in run.references]


class _Attribution:
    """Gives the quotations and the other sentences of one block their references."""

    def __init__(self, block: Block, resolver: Resolver, note: list[Reference] | None) -> None:
        """`note` holds the works of the footnote that the block is in."""
        self._block, self._text, self._note = block, block.text, note
        resolved = (each._replace(references=resolver.resolve(each.references)) for each in block.mentions)
        self._mentions = [each for each in resolved if each.references]
        self._starts = [each.start for each in self._mentions]
        self._sentences = sentences(block.text, [each.extent for each in block.quotations])
        self._runs = [self._runs_in(sentence) for sentence in self._sentences]

    def statements(self) -> Iterator[Statement]:
        quotations, index = self._block.quotations, 0
        for number, sentence in enumerate(self._sentences):
            first, index = index, bisect_left(quotations, sentence[1], key=lambda each: each.extent[0])
            runs, quoted = self._runs[number], 0
            sources, previous = _without_asides(runs), None
            for quotation in quotations[first:index]:
                references, certain = self._attributed(quotation, sources)
                references = self._paged(references, previous.marks[1] if previous else sentence[0], quotation.marks[0])
                first_part, previous = self._first_part(previous, quotation), quotation
                short = self._is_short(quotation)
                if not references and (quotation.said or not short):
                    references, certain = self._guessed(quotation, number)
                if references or (quotation.said and not short):
                    quoted += word_count(self._block.words(quotation.words)) * (quotation.sure or quotation.said)
                    certain = certain and quotation.sure
                    start, end = quotation.extent
                    around = max(sentence[0], start - _LONGEST_CONTEXT), min(sentence[1], end + _LONGEST_CONTEXT)
                    statement = self._statement("quotation", quotation.words, around, references, certain)
                    statement.may_be_term, statement.first_part = not (quotation.sure or quotation.said), first_part
                    statement.others = _near(sources, quotation) if all(map(_may_be_remark, references)) else []
                    yield statement
            if (not quoted or self._says_more(sentence, quoted)) and (references := self._claimed(sentence, runs)):
                yield self._statement("claim", sentence, sentence, references, True)

    def _says_more(self, sentence: Span, quoted: int) -> bool:
        """Whether it asserts much in its own words, which a right quotation does nothing to support."""
        return word_count(self._block.words(sentence)) - quoted >= _LEAST_OWN_WORDS

    def _statement(
        self,
        kind: Literal["quotation", "claim"],
        words: Span,
        sentence: Span,
        references: list[Reference],
        certain: bool,
    ) -> Statement:
        paragraph = self._block.paragraph
        return Statement(
            kind,
            self._block.words(words),
            paragraph.span(*words),
            paragraph.span(*sentence),
            self._block.words(sentence),
            list(dict.fromkeys(references)),
            certain,
            years_named(paragraph.text, sentence),
        )

    def _runs_in(self, sentence: Span) -> list[Mention]:
        """A sentence's references, with those that stand side by side as one. A link yields to any other kind."""
        own = self._mentions[bisect_left(self._starts, sentence[0]) : bisect_left(self._starts, sentence[1])]
        own = [each for each in own if not self._is_quoted(each)]
        better = [
            each for each in own if any(reference.kind != "url" or self._is_note(each) for reference in each.references)
        ]
        runs: list[Mention] = []
        for each in better or own:
            if runs and _BETWEEN_REFERENCES.fullmatch(self._text, runs[-1].end, each.start):
                runs[-1].references.extend(each.references)
                runs[-1] = runs[-1]._replace(end=each.end)
            else:
                runs.append(each._replace(references=list(each.references)))
        return runs

    def _is_quoted(self, mention: Mention) -> bool:
        """Whether it is a link among a quotation's words, which the source made."""
        quotations, starts = self._block.quotations, self._block.paragraph.starts
        at = bisect_right(quotations, mention.start, key=lambda each: each.words[0])
        if not at or mention.references[0].kind != "url" or self._is_note(mention):
            return False
        first, end = quotations[at - 1].words
        return starts[first] < starts[mention.start] < starts[end - 1]

    def _is_note(self, mention: Mention) -> bool:
        """Whether it reached its link through a footnote or a number."""
        return all(each.kind != "url" for each in self._block.paragraph.marks.get(mention.start, ()))

    def _attributed(self, quotation: Quotation, runs: list[Mention]) -> tuple[list[Reference], bool]:
        """The references of its own sentence, and whether they are surely its own."""
        at = bisect_left(runs, quotation.words[1], key=lambda each: each.start)
        before, after = runs[at - 1] if at else None, runs[at] if at < len(runs) else None
        if after and (after.start < quotation.marks[1] or self._follows(quotation, after)):
            return after.references, True
        if before and after:
            earlier = self._block.quotations
            previous = bisect_right(earlier, before.start, key=lambda each: each.words[1])
            if previous and self._follows(earlier[previous - 1], before):
                before = None  # it belongs to an earlier quotation
            elif after.references[0].in_text or re.match(r"\s?\w", self._text[after.end : after.end + 2]):
                after = None  # it opens the next clause
            elif quotation.said and before.references[0].in_text and not is_link_in_text(before.references[0]):
                after = None if _NEXT_CLAUSE.search(self._text, quotation.marks[1], after.start) else after
        references = [each for run in (after, before) if run for each in run.references]
        if quotation.said or any(each.locator or (each.in_text and each.kind != "url") for each in references):
            return references, True
        return references, not self._is_short(quotation) and not all(map(is_link_in_text, references))

    def _paged(self, references: list[Reference], start: int, end: int) -> list[Reference]:
        """With the page that the words before a quotation give, as in "On p. 4, Lund says"."""
        if len(references) == 1 and not references[0].locator and (page := _ON_PAGE.search(self._text, start, end)):
            return [replace(references[0], locator=page[1])]
        return references

    def _first_part(self, previous: Quotation | None, quotation: Quotation) -> str:
        if not previous or not previous.said:
            return ""
        interrupted = _INTERRUPTION.fullmatch(self._text, previous.marks[1] - 2, quotation.marks[0])
        return self._block.words(previous.words) if interrupted else ""

    def _is_short(self, quotation: Quotation) -> bool:
        """Never a block quote, which no one sets for a stock phrase."""
        inline = quotation.marks != quotation.words
        return inline and word_count(self._block.words(quotation.words)) <= LONGEST_IDIOM

    def _follows(self, quotation: Quotation, run: Mention) -> bool:
        adjacent = _AFTER_QUOTATION.fullmatch(self._text, quotation.marks[1], run.start)
        return bool(adjacent) and self._text[run.start] == MARK

    def _guessed(self, quotation: Quotation, number: int) -> tuple[list[Reference], bool]:
        """Its footnote's works, else what ends the next sentence, else the paragraph's last reference before it.

        Else its next or last one, if that ends a sentence: models give one reference for a run of sentences.
        """
        if self._note:
            return self._note, quotation.said
        if closing := self._closing(number + 1):
            return closing, False
        at = bisect_left(self._starts, quotation.extent[0])
        earlier = [each for each in self._mentions[at - 1].references if not is_link_in_text(each)] if at else []
        if not earlier and at < len(self._starts):
            earlier = self._closing(bisect_right(self._sentences, self._starts[at], key=lambda each: each[0]) - 1)
        earlier = earlier or self._closing(len(self._sentences) - 1)
        return earlier, not earlier

    def _closing(self, number: int) -> list[Reference]:
        """Those that end a sentence."""
        last = self._runs[number][-1] if number < len(self._runs) and self._runs[number] else None
        ends = last and not last.references[0].in_text and self._sentences[number][1] - last.end <= 2
        return last.references if last and ends else []

    def _claimed(self, sentence: Span, runs: list[Mention]) -> list[Reference]:
        references = [each for run in runs for each in run.references]
        if not references or self._block.paragraph.kind == "heading":
            return []
        words = plain(self._text[slice(*sentence)])
        if self._note is not None:  # most notes only name a work, and claim nothing
            cites = len(re.findall(r"\b[a-z]+\b", words)) > 2 * _LEAST_WORDS_OF_CLAIM
            return [each for each in references if cites and each.kind not in ("url", "description")]
        if (
            all(each.kind == "url" for each in references)
            and len(words.split()) < _LEAST_WORDS_OF_CLAIM
            and words.isascii()
        ):
            return []
        # "Lund (2001)" beside a key is the same reference, spelled out.
        marked = [each for each in references if each.kind != "description" or not each.in_text]
        return (marked or references) if re.search(r"\w", words) else []
