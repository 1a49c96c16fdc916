"""One reading of an artifact, from which passages are selected and receipts are made."""

from collections.abc import Sequence
from itertools import zip_longest

from cite2site_adapters import Options, Region
from cite2site_adapters.decoding import FORCED
from cite2site_adapters.registry import raw_adapter

from ..anchoring.forms import content_hash, fills_lines
from ..anchoring.offsets import by_quote_at, cut_ends
from ..anchoring.passages import Passages
from ..anchoring.record import Keys, fingerprints
from ..anchoring.record_loose import with_loose
from ..anchoring.select import (
    QuoteNotFound,
    add_nearest,
    by_address,
    by_offsets,
    by_quote,
    is_pictures,
    require_keys,
    require_syntax,
    trimmed,
)
from ..anchoring.stream import NORMALISER, loosen
from ..anchoring.suggest import Lost, Suggester
from ..anchoring.typeset import skipped
from ..anchoring.units import FILE
from ..errors import C2SError
from ..ledger.receipt import Receipt, request_hash
from ..replay.outcome import place_in, symbol_at
from ..workspace.evidence import Files
from .requests import Selection

# A hint may point at a poorer likeness than a candidate does: the caller has only to read it.
_NEAR_ENOUGH = 0.3


def options_of(selection: Selection) -> dict[str, str]:
    given = {FORCED: selection.encoding, "key_column": selection.key_column}
    return {name: value for name, value in given.items() if value}


def adapter_of(artifact: str, selection: Selection, like: Receipt | None) -> str | None:
    """`like` is the file's latest receipt. A file that is cited raw stays so, as offsets and retries depend on it."""
    raw = raw_adapter(artifact, json=bool(selection.lines) or selection.start is not None)
    stays = like and like.adapter == raw and not selection.addresses
    return selection.adapter or (raw if selection.lines or stays else None)


class Reading:
    def __init__(self, files: Files, artifact: str, adapter: str | None, options: Options) -> None:
        self.artifact = artifact
        self.opened = files.read(artifact, adapter, options)
        self.document = self.opened.document
        self.passages = Passages(self.document)
        self._suggester = Suggester(self.passages)
        self.warnings = [f"{artifact}: {warning}" for warning in self.document.warnings]

    def text(self, region: Region) -> str:
        return self.document.passage(region.start, region.end)

    def expect(self, selections: Sequence[Selection]) -> None:
        quotes = (loosen(each.quote, self.document.hyphenated) for each in selections if each.quote)
        self.passages.literal.expect(quotes)

    def range(self, selection: Selection) -> Region:
        """What a selection names, which may be empty or have white space at its ends."""
        offsets = selection.start is not None or selection.end is not None
        addresses = selection.addresses
        if offsets + len(addresses) > 1 or not selection.is_given:
            hint = "Give --quote TEXT, an address such as --lines A-B or --cell B2, or --start N with --end N."
            what = "more than one selection" if selection.is_given else "no selection"
            raise C2SError("selection_invalid", f"There is {what}.", hint)
        if selection.key_column and self.opened.adapter.family != "table":
            raise C2SError("selector_unsupported", "Only a table has a key column.", "Leave out --key-column.")
        if selection.occurrence is not None and selection.quote is None and selection.symbol is None:
            raise C2SError("selection_invalid", "An occurrence counts quotes, and there is none.", "Add --quote.")
        if offsets:
            if selection.start is None or selection.end is None:
                raise C2SError("selection_invalid", "A range needs both of its ends.", "Give --start and --end.")
            if selection.quote is None:
                return by_offsets(self.document, selection.start, selection.end)
        within = next((by_address(self.document, *address) for address in addresses.items()), None)
        if within and selection.quote is None:
            return within
        try:
            if selection.start is not None and selection.end is not None:
                quote = selection.quote or ""
                return by_quote_at(self.passages, quote, selection.occurrence, selection.start, selection.end)
            return by_quote(self.passages, selection.quote or "", selection.occurrence, within)
        except QuoteNotFound as error:
            for span in self._suggester.suggest(Lost(error.words), _NEAR_ENOUGH)[:1]:
                add_nearest(error, self.document, span)
            raise

    def select(self, selection: Selection) -> Region:
        region = trimmed(self.passages, self.range(selection))
        if selection.key_column:
            require_keys(self.document, region)
        if getattr(selection, "compare", None) == "syntax":
            require_syntax(self.document, region)
        expected = selection.expected_content_hash
        if expected is not None and not has_hash(self.text(region), expected):
            # Callers hash what they selected, which may end in a line break.
            asked = self.text(self.range(selection))
            if not has_hash(asked, expected):
                raise C2SError(
                    "content_hash_mismatch",
                    "The words there do not have the expected content hash.",
                    "The file may have changed since you read it. Look again.",
                    content_hash=content_hash(self.text(region)),
                )
        if selection.start is not None and selection.end is not None:
            self._warn_of_offsets(region, selection.start, selection.end, selection.quote is not None)
        return region

    def _warn_of_offsets(self, region: Region, start: int, end: int, quoted: bool) -> None:
        asked, text = f"{self.artifact}: the range {start}-{end}", self.document.text
        if quoted and not (0 <= start < end <= len(text) and self.passages.with_margins.bare(start, end) == region[:2]):
            self.warnings.append(f"{asked} does not hold the quote, which was taken from {region.start}-{region.end}.")
        elif cut := cut_ends(self.passages, region):
            self.warnings.append(
                f"{asked} {' and '.join(cut)} inside a word or a number. Offsets count code points, with LF line "
                "ends. Read the text that came back, or give a quote with the offsets."
            )

    def skipped(self, region: Region, selection: Selection) -> list[str]:
        """What a quote passed over at a page break. Each is also a warning."""
        texts = skipped(self.passages, selection.quote, region[:2]) if selection.quote else []
        where = f"{self.artifact} ({self.document.address(region.start, region.end)})" if texts else ""
        self.warnings += [f"{where}: the quote skips this, at the page break: {loosen(text)}" for text in texts]
        return texts

    def receipts(
        self,
        chosen: Sequence[tuple[Region, Selection]],
        keys: Sequence[Keys | None] = (),
        wholes: Sequence[str | None] = (),
        by_syntax: Sequence[bool] = (),
    ) -> list[Receipt]:
        """`keys` and `wholes` are those of the receipts that these replace."""
        regions = [self._fitted(region) for region, _ in chosen]
        kinds = [_whole(selection) or was for (_, selection), was in zip_longest(chosen, wholes)]
        marks = fingerprints(self.passages, regions, keys, kinds)
        if by_syntax:
            marks = with_loose(self.passages, regions, marks, by_syntax)
            self._warn_of_text(
                [r for r, m, wanted in zip(regions, marks, by_syntax, strict=True) if wanted and not m.loose]
            )
        if any(mark.inactive and mark.form == "prose" for mark in marks):
            self.warnings.append(f"{self.artifact}: some of the words are struck out, commented out or hidden.")
        symbols = [
            symbol_at(self.document, region[:2], selection.addresses.get("symbol")) for region, selection in chosen
        ]
        if any(not (mark.left or mark.right or mark.parts) for mark in marks):
            self.warnings.append(
                f"{self.artifact}: a passage stands in a long run of copies, so any edit to the file will make it "
                "ambiguous. Cite something that tells it apart."
            )
        return [
            Receipt(
                place_in(self.artifact, self.document, (region.start, region.end), symbol),
                self.opened.adapter.name,
                self.opened.version,
                NORMALISER,
                "image" if is_pictures(self.document, region.start, region.end) else self.document.extent,
                request_hash(
                    self.artifact,
                    selection.addresses,
                    selection.quote,
                    selection.occurrence,
                    (selection.start, selection.end),
                ),
                self.passages.hash,
                content_hash(self.text(region)),
                mark,
                dict(self.document.options) or None,
                symbol,
                self.opened.fetch,
                len(self.document.text),
            )
            for (region, selection), mark, symbol in zip(chosen, marks, symbols, strict=True)
        ]

    def _warn_of_text(self, regions: Sequence[Region]) -> None:
        """A default of syntax passes over prose and data in silence, but not over code that cannot be parsed."""
        for region in regions:
            try:
                require_syntax(self.document, region)
            except C2SError as error:
                if error.code == "syntax_unparsable":
                    self.warnings.append(f"{self.artifact}: {error.message} It is compared as text.")
                    return

    def _fitted(self, region: Region) -> Region:
        """A definition or a suggestion may share its lines, or its cell, with other text."""
        text = self.document.text
        loose = region.unit == "lines" and not fills_lines(text, region.start, region.end)
        if region.unit == "scope":
            scope = self.document.scope(region.start, region.end)
            loose = not scope or bool((text[scope.start : region.start] + text[region.end : scope.end]).strip())
        return region._replace(unit=None) if loose else region


def _whole(selection: Selection) -> str | None:
    """The kind of thing that a selection names all of. A quote means just its words."""
    kind = next(iter(selection.addresses), None) if selection.quote is None else None
    return FILE if kind == "whole" else kind


def has_hash(text: str, expected: str) -> bool:
    return content_hash(text) == f"sha256:{expected.strip().lower().removeprefix('sha256:')}"
