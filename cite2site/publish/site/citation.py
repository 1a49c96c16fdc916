"""A citation's page."""

from collections.abc import Iterable, Mapping

from ...ledger.receipt import Place
from ..publication import CitationFile, Publication
from ..records import CitationRecord, name_of
from .batches import Batch
from .claims import FACTS, Claims, fact_rows
from .layout import MEANINGS, badge, details, group_link, page
from .linked_data import citation_head
from .markup import diff, href, lines, sentence, text

_FLAGS = {
    "rest_changed": "The rest of their sentence or statement has changed.",
    "older_copy": "That file had the words before the cited one went, so it may be an older copy.",
    "definition_moved": "The definition has left its file, and stands intact in another.",
    "search_cut_short": "The search for the words stopped at a limit.",
}
_DONE = {"cite": "Cited", "accept": "Accepted again", "relocate": "Relocated", "recheck": "Rechecked"}
_DONE |= {"retract": "Retracted", "restore": "Restored"}
# Tabs and indentation matter in cells and code, and a PDF's line ends do not.
_LAID_OUT = ("code", "delimited", "workbook", "notebook")


def explanation(each: CitationFile) -> str:
    """Why the citation has its status, as plain text."""
    record = each.citation
    if record.status == "moved" and record.current:
        said = f"The file {record.artifact} is gone, and the same words are in {record.current.artifact}."
        said += " Nobody has confirmed the move yet."
    elif record.reason:
        reason = record.reason.rstrip(".")
        said = f"{reason}." if reason.startswith(record.artifact) else sentence(reason)
    else:
        said = MEANINGS[record.status]
    if "nothing_like_it" in record.flags and not record.candidates:
        gone = "Nothing like them is left there, and another file has them."
        said += f" {gone if record.elsewhere else 'Nothing like them is left there: the passage seems to be deleted.'}"
    if record.status == "retracted" and (why := [step.reason for step in each.history if step.action == "retract"][-1]):
        said += f" The reason given: {why}"
    return " ".join([said, *(_FLAGS[flag] for flag in record.flags if flag in _FLAGS)])


def _passage(each: CitationFile, shallow: bool) -> list[str]:
    """The cited words, and what became of them."""
    record = each.citation
    words, changed_to = record.text, record.changed_to
    if not (words or changed_to or each.words_lost):
        return []
    shape = "laid" if each.history and each.history[0].adapter in _LAID_OUT else "flow"
    body = [] if record.current else ["## What was cited\n"]
    if words:
        body.append(f'<blockquote class="{shape}">{lines(words)}</blockquote>\n')
    elif shallow and record.status in ("changed", "ambiguous") and not record.checked_at:
        why = "this site was made from a shallow clone, which lacks the older versions of the file"
        body.append(f"The cited words cannot be shown: {why}. A full clone can show them, if they were committed.\n")
    else:
        body.append("The cited words cannot be shown: this site was made where no copy of them was at hand.\n")
    if changed_to:
        now = diff(words, changed_to) if words else lines(changed_to)
        body += ["## What it reads now\n", f'<blockquote class="{shape}">{now}</blockquote>\n']
    return body


def _listed(places: Iterable[Place]) -> str:
    return "; ".join(text(f"{place.artifact}, {place.address}") for place in places)


def _places(record: CitationRecord) -> dict[str, str]:
    cited, now = group_link("artifacts", record.artifact, "../"), record.current
    if now and now.artifact == record.artifact:
        return {"Place": f"{cited}, {text(now.address)}"}
    return {
        "Cited at": f"{cited}, {text(record.locator.address)}",
        "Now at": _listed([now] if now else []),
        "Perhaps now at": "" if now else _listed(record.candidates),
        "Same words at": _listed(record.elsewhere),
    }


def citation_page(publication: Publication, each: CitationFile, claims: Claims, batches: Mapping[str, Batch]) -> str:
    record, key = each.citation, each.citation.citation_id
    body = [f"{badge(record.status)} {text(explanation(each))}", ""]
    if record.label:
        body += [f'<p class="lead">{text(record.label)}</p>', ""]
    body += _passage(each, publication.files.shallow)
    if link := href(record.link):
        body += [f'<p><a class="button" href="{link}">Open the place</a></p>', ""]
    names = (
        f"{group_link('handles', n.handle.lower(), '../', n.handle)}{f' ({n.role})' * (n.role != 'preferred')}"
        for n in each.names
    )
    body += details(
        {
            **_places(record),
            "Source": each.sources
            and ", ".join(group_link("sources", k, "../", publication.sources[k].title) for k in each.sources),
            "As of": record.checked_at and text(record.checked_at[:10]),
            "Names": each.names and ", ".join(names),
            "Tags": record.tags and ", ".join(group_link("tags", tag, "../") for tag in record.tags),
            "Flags": record.flags and text(", ".join(record.flags).replace("_", " ")),
            "Batch": record.batch_id and batches[record.batch_id].link,
            "Hash": record.content_hash and f"<code>{text(record.content_hash)}</code> of {record.length:,} characters",
            "ID": f"`{key}`, also as [JSON](../data/citations/{key}.json)",
        }
    )
    if each.facts:
        body += ["## Facts\n", *FACTS, *fact_rows(each.facts, None), ""]
    if each.claims:
        body += claims.section(each.claims, key, name_of(record), "../", f"citations/{key}.md")
    if record.notes:
        body += ["## Notes", "", *(f"- {text(note.time[:10])}: {text(note.text)}" for note in record.notes), ""]
    body += ["## Receipts", "", "| Date | What | By |", "| --- | --- | --- |"]
    for step in each.history:
        said = step.result or step.reason
        what = f" at {text(str(step.place))}" if step.place else f": {text(said)}" if said else ""
        body.append(f"| {text(step.time[:10])} | {_DONE[step.action]}{what} | {text(step.author or '')} |")
    return page(text(name_of(record)), body, "Citation", citation_head(each, publication.sources))
