"""The HTML of markers, cards and the reference list."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files

from ...notes.note import reading
from ...publish.cards import Card, Evidence, Reference
from ...publish.page_cards import Carded
from ...publish.site.markup import MARKS, confidence, href, shown_state, text


def _label(state: str) -> str:
    return state.replace("_", " ")


def _mark(state: str) -> str:
    return f'<span class="c2s-mark c2s-{state}" aria-hidden="true">{MARKS.get(state, "✕")}</span>'


def _state(state: str) -> str:
    return f'<span class="c2s-state">{_mark(state)} {_label(state).capitalize()}</span>'


def _worst(state: str, cards: Sequence[Card]) -> str:
    against = any(shown_state(each.claim) == "contradicted" for card in cards for each in card.evidence)
    return "contradicted" if against and state in ("checked", "not_checked") else state


def marker_html(number: int, card: Card, locator: str) -> str:
    """The brackets tell it from the number of a footnote that is only a remark. A word joiner ties it to its line."""
    label, state = f"{card.reference}{f', {text(locator)}' if locator else ''}", _worst(card.state, [card])
    return (
        f'<sup class="c2s-marker">&#8288;<a id="c2s-use-{number}" href="#c2s-ref-{card.reference}" data-c2s="{number}" '
        f'aria-label="Reference {label}, {_label(state)}">&#91;{label}&#93;{_mark(state)}</a></sup>'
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
        value = text(f"{fact.value} {fact.unit or ''}".strip())
        parts.append(f'<span class="c2s-fact"><strong>{value}</strong> as of {text(fact.as_of)}</span>')
    when = ""
    if evidence.date:
        when = f' <span class="c2s-soft">receipt of {text(evidence.date)}, {text(evidence.address or "")}</span>'
    parts.append(f"<span>{_state(shown_state(claim))}{when}</span>")
    if claim.reason:
        parts.append(f'<span class="c2s-soft">{text(claim.reason[0].upper() + claim.reason[1:])}.</span>')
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


def references_html(carded: Carded, site: str) -> str:
    note, uses, page = carded
    claims: dict[int, list[str]] = {reference.number: [] for reference in page.references}
    backs: dict[int, list[str]] = {reference.number: [] for reference in page.references}
    cards, own = [], {reference.number: list[Card]() for reference in page.references}
    for number, (use, card) in enumerate(zip(uses, page.cards, strict=True), 1):
        reference, nth = page.references[card.reference - 1], len(backs[card.reference]) + 1
        own[card.reference].append(card)
        evidence = "".join(_evidence(each, site) for each in card.evidence) or f"<span>{_state(card.state)}</span>"
        words = text(reading(note.text[slice(*note.claim_at(use.marker))]))
        claims[card.reference].append(
            f'<li class="c2s-rows"><a href="#c2s-use-{number}">{words or "Its place"}</a>{evidence}</li>'
        )
        backs[card.reference].append(
            f'<a href="#c2s-use-{number}" aria-label="Back to use {nth} of reference {card.reference}">↑{nth}</a>'
        )
        cards.append(
            f'<template id="c2s-card-{number}"><span><strong>{_title(reference)}</strong></span>'
            f'<span class="c2s-soft">{_about(reference)}</span>{evidence}'
            f'<span><a href="#c2s-ref-{card.reference}">In the reference list</a></span></template>'
        )
    entries = [_entry(each, own[each.number], backs[each.number], claims[each.number]) for each in page.references]
    return f'<div class="c2s-references"><ol>{"".join(entries)}</ol>{"".join(cards)}{_assets()}</div>'


def _entry(reference: Reference, cards: list[Card], backs: list[str], claims: list[str]) -> str:
    back = f'<span class="c2s-back">{" ".join(backs)}</span>'
    line = f"<strong>{_title(reference)}</strong> {_state(_worst(reference.state, cards))} {back}"
    label = f"{'Summary and claims' if reference.summary else 'Claims'} ({len(claims)})"
    summary = f"<p>{text(reference.summary)}</p>" if reference.summary else ""
    return (
        f'<li id="c2s-ref-{reference.number}"><span class="c2s-line">{line}</span>'
        f'<span class="c2s-soft">{_about(reference)}</span><div class="c2s-more">'
        f"<details><summary>{label}</summary>{summary}<ul>{''.join(claims)}</ul></details></div></li>"
    )


def _assets() -> str:
    """In the page itself, so that a site needs no other setting; as URLs, or its search would index the code."""
    style, script = (b64encode((files(__package__) / name).read_bytes()).decode() for name in ("cards.css", "cards.js"))
    return (
        f'<link rel="stylesheet" href="data:text/css;base64,{style}">'
        f'<script src="data:text/javascript;base64,{script}"></script>'
    )
