"""The HTML of markers, cards and the reference list."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from html import unescape
from importlib.resources import files
from typing import NamedTuple

from msgspec.structs import replace

from ...ledger.urls import work_url
from ...notes.claim import Use
from ...notes.markdown.markers import without_punctuation
from ...publish.cards import Card, Evidence, Quotation, Reference
from ...publish.page_cards import Carded
from ...publish.page_markers import KEYED, sentence_of
from ...publish.site.markup import MARKS, claim_words, confidence, href, shown_state, text

_VERDICTS = {
    "verbatim": ("checked", "is in the source, word for word"),
    "faithful": ("checked", "is in the source, apart from the small changes that quoting allows"),
    "doubtful": ("out_of_date", "leaves out or adds words that may change what the source means"),
    "unchecked": ("not_checked", "could not be compared with the source"),
    "wrong_page": ("failing", "is in the source, but not on the page given"),
    "wrong_source": ("failing", "is from another source"),
    "altered": ("failing", "differs from the words of the source"),
    "not_found": ("failing", "is not in the source"),
}
"""The state whose mark each takes, and what it says of the quotation."""
_LONGEST_QUOTATION = 60
_NOT_SHOWN = re.compile(rf"<!--.*?(?:-->|$)|</?\w+(?:\s[^<>]*)?/?>|\s?{KEYED.pattern}|\{{[:.# ][^{{}}]*\}}", re.DOTALL)


class OwnWords(NamedTuple):
    """What the page itself says at its markers."""

    footnotes: dict[str, str]
    """HTML, by label."""
    pointers: dict[int, str]
    """As they were written, by the number of the card whose marker took their place."""
    entries: dict[int, str]
    """The HTML of its own bibliography's lines, by the number of their reference."""
    shown: set[int]
    """The cards that have a marker. One in an image's description has none."""


class _Entry(NamedTuple):
    """What a reference's markers add to its item in the list."""

    cards: list[Card]
    claims: list[str]
    back_links: list[str]
    targets: set[str | None]


def _label(state: str) -> str:
    return state.replace("_", " ")


def _mark(state: str) -> str:
    return f'<span class="c2s-mark c2s-{state}" aria-hidden="true">{MARKS.get(state, "✕")}</span>'


def _state(state: str) -> str:
    return f'<span class="c2s-state">{_mark(state)} {_label(state).capitalize()}</span>'


def _worst(state: str, cards: Sequence[Card]) -> str:
    against = any(shown_state(each.claim) == "contradicted" for card in cards for each in card.evidence)
    return "contradicted" if against and state in ("checked", "not_checked") else state


def marker_html(number: int, card: Card, around: tuple[str, str] | None) -> str:
    """With the words around a pointer's name it is the reference's number, in brackets. Without, it is only a mark."""
    before, after = map(text, around or ("", ""))
    label, state = f"{before} {card.reference}{f', {after}' * bool(after)}".strip(), _worst(card.state, [card])
    shown = f"&#91;{label}&#93;" if around else ""
    long = ' class="c2s-long"' * (len(label) > 24)
    # A word joiner ties it to its line.
    return (
        f'<sup class="c2s-marker" data-search-exclude>&#8288;<a id="c2s-use-{number}" href="#c2s-ref-{card.reference}" '
        f'data-c2s="{number}"{long} aria-label="Reference {label}, {_label(state)}">{shown}{_mark(state)}</a></sup>'
    )


def _title(reference: Reference) -> str:
    url = href(reference.url)
    return f'<a href="{url}">{text(reference.title)}</a>' if url else f"<cite>{text(reference.title)}</cite>"


def _about(reference: Reference) -> str:
    rating = reference.credibility and f"credibility: {reference.credibility}"
    facts = ["; ".join(reference.authors), reference.container, reference.year, reference.type, rating]
    facts.append(reference.replaced_by and "superseded")
    return " · ".join(text(str(fact)) for fact in facts if fact)


def _evidence(evidence: Evidence, site: str) -> str:
    claim, fact = evidence.claim, evidence.fact
    parts = []
    if fact:
        parts.append(f'<span class="c2s-fact"><strong>{text(fact.amount)}</strong> as of {text(fact.as_of)}</span>')
    when = ""
    if evidence.date:
        when = f' <span class="c2s-soft">receipt of {text(evidence.date)}, {text(evidence.address or "")}</span>'
    parts.append(f"<span>{_state(shown_state(claim))}{when}</span>")
    if evidence.explanation:
        parts.append(f'<span class="c2s-soft">{text(evidence.explanation)}</span>')
    if evidence.quote:
        parts.append(f'<q class="c2s-quote">{text(evidence.quote)}</q>')
    if claim.judgement:
        who = f", by {text(claim.judged_by)}" if claim.judged_by else ""
        old = " (out of date)" * claim.out_of_date
        parts.append(
            f"<span>Judgement: <strong>{claim.judgement}</strong>{confidence(claim.confidence)}{who}{old}</span>"
        )
    links = [f'<a href="{url}">Open the place</a>' for url in [href(evidence.link)] if url]
    if site and claim.citation_id:
        links.append(f'<a href="{text(site.rstrip("/"))}/citations/{claim.citation_id}/">Receipts</a>')
    return "".join(parts + [f"<span>{' · '.join(links)}</span>"] * bool(links))


def _quotation(quotation: Quotation) -> str:
    state, says = _VERDICTS[quotation.verdict]
    words = quotation.words
    if len(words) > _LONGEST_QUOTATION:
        words = f"{words[:_LONGEST_QUOTATION].rsplit(' ', 1)[0]}…"
    where = f" It is on page {text(quotation.page)}." if quotation.page and quotation.verdict == "wrong_page" else ""
    return f'<span class="c2s-verdict">{_mark(state)} The quotation “{text(words)}” {says}.{where}</span>'


def _findings(card: Card, quotations: list[Quotation], site: str) -> str:
    state, verdicts = f"<span>{_state(card.state)}</span>", "".join(map(_quotation, quotations))
    claims = [each.claim for each in card.evidence]
    if quotations and all(not claim.citation_id and claim.state == "not_checked" for claim in claims):
        # A true quotation does not vouch for the rest of its sentence.
        is_true = card.state != "failing" and all(_VERDICTS[each.verdict][0] == "checked" for each in quotations)
        rest = '<span class="c2s-soft">The rest of the sentence is not checked.</span>'
        return verdicts + rest if is_true else state + verdicts
    overruled = not claims or (card.state == "failing" and all(claim.state != "failing" for claim in claims))
    evidence = "".join(_evidence(each, site) for each in card.evidence)
    return state + verdicts + evidence if overruled else evidence + verdicts


def _sentence(markdown: str) -> str:
    words = _NOT_SHOWN.sub("", re.sub(r"\n[ \t>]+|^(?:#+|:) ", " ", markdown))
    return claim_words(re.sub(r"\[([^\[\]^]+)\]\[[^\[\]^]*\]", r"\1", words))


def references_html(carded: Carded, own: OwnWords, site: str) -> str:
    note, page = carded.note, carded.page
    entries, templates = [_Entry([], [], [], set()) for _ in page.references], []
    for number, (use, card, quotations) in enumerate(zip(carded.uses, page.cards, carded.quotations, strict=True), 1):
        reference, entry = page.references[card.reference - 1], entries[card.reference - 1]
        entry.cards.append(card)
        label = {"footnote": card.name, "fact": f"kb-{card.name}"}.get(card.kind, "")
        footnote = f'<div class="c2s-footnote">{own.footnotes[label]}</div>' if label in own.footnotes else ""
        target = _target(use, footnote)
        entry.targets.add(target)
        if target and 'href="http' not in footnote:  # Markdown leaves a bare URL as text
            footnote += f'<span><a href="{href(target)}">Open the source</a></span>'
        findings = _findings(card, quotations, site)
        words = text(_sentence(note.text[slice(*sentence_of(note, use.marker))])) or "Its place"
        row = f'<a href="#c2s-use-{number}">{words}</a>' if number in own.shown else f"<span>{words}</span>"
        # The policy may hide a name, with the rest of its evidence.
        is_named = reference.key or all(each.claim.reason or each.claim.citation_id for each in card.evidence)
        written = own.pointers.get(number) if is_named else None
        written = f'<span class="c2s-soft">Written as {text(written)}</span>' if written else ""
        entry.claims.append(f'<li class="c2s-rows">{row}{footnote}{findings}{written}</li>')
        if number in own.shown:
            nth = len(entry.back_links) + 1
            entry.back_links.append(
                f'<a href="#c2s-use-{number}" aria-label="Back to use {nth} of reference {card.reference}">↑{nth}</a>'
            )
            templates.append(
                f'<template id="c2s-card-{number}">{footnote}{_source(reference, use, bool(footnote))}{findings}'
                f'<span><a href="#c2s-ref-{card.reference}">In the reference list</a></span></template>'
            )
    items = (_entry(each, entries[each.number - 1], own.entries.get(each.number)) for each in page.references)
    return (
        f'<div class="c2s-references"><ol>{"".join(items)}</ol>'
        f"<div data-search-exclude>{''.join(templates)}</div>{_assets()}</div>\n"
    )


def _target(use: Use, footnote: str) -> str | None:
    """A footnote's URL as it is written. The record of its work has no fragment, such as `#page=42`."""
    urls = (without_punctuation(unescape(each)) for each in re.findall(r'(?i)https?://[^\s<>"]+', footnote))
    return next((url for url in urls if use.link and work_url(url) == use.link.url), None)


def _source(reference: Reference, use: Use, has_footnote: bool) -> str:
    """A footnote's own words and link come first, and the record adds only what they lack."""
    about = f'<span class="c2s-soft">{_about(reference)}</span>'
    if not (has_footnote and use.link):
        return f"<span><strong>{_title(reference)}</strong></span>{about}"
    if reference.title in (use.link.title, use.link.url, reference.url):
        return about if reference.authors or reference.year or reference.container or reference.replaced_by else ""
    return f"<span><strong><cite>{text(reference.title)}</cite></strong></span>{about}"


def _entry(reference: Reference, entry: _Entry, listed: str | None) -> str:
    cards, claims, back_links, targets = entry
    if len(targets) == 1:  # where all of a work's footnotes lead to one place in it, so does its entry
        reference = replace(reference, url=next(iter(targets)) or reference.url)
    back = f'<span class="c2s-back">{" ".join(back_links)}</span>'
    line = f"<strong>{_title(reference)}</strong> {_state(_worst(reference.state, cards))} {back}"
    label = f"{'Summary and claims' if reference.summary else 'Claims'} ({len(claims)})"
    summary = f"<p>{text(reference.summary)}</p>" if reference.summary else ""
    summary += f'<div class="c2s-listed">{listed}</div>' if listed else ""
    return (
        f'<li id="c2s-ref-{reference.number}"><span class="c2s-line">{line}</span>'
        f'<span class="c2s-soft">{_about(reference)}</span><div class="c2s-more">'
        f"<details><summary>{label}</summary>{summary}<ul>{''.join(claims)}</ul></details></div></li>"
    )


@cache
def _assets() -> str:
    """In the page itself, so that a site needs no other setting; as URLs, or its search would index the code."""
    style, script = (b64encode((files(__package__) / name).read_bytes()).decode() for name in ("cards.css", "cards.js"))
    return (
        f'<link rel="stylesheet" href="data:text/css;base64,{style}">'
        f'<script src="data:text/javascript;base64,{script}"></script>'
    )
