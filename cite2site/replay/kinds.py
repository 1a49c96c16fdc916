"""What kind of change lies between the accepted words and new ones. It never bears on a status."""

from cite2site_adapters import AdapterError, Document, Span
from cite2site_adapters.protocol import Change

from ..anchoring.conditions import in_setting, was_all_comment
from ..anchoring.loose import nesting_hash
from ..anchoring.stream import loosen
from ..ledger.receipt import Fingerprint

MINOR = ("layout", "comments")
"""Accepting one of these leaves judgements standing."""


def kind_of_change(document: Document, mark: Fingerprint, old: str | None, span: Span) -> Change | None:
    """None for prose and data, where the old words are not known, and where only the place differs."""
    if old is None or mark.form != "code" or not (kind := document.change(old, *span)):
        return None
    words = loosen(old)
    if mark.setting and not in_setting(document, mark, span, words):
        return "logic"
    if _is_nested_otherwise(document, mark, span):
        return "logic"
    commented = any(start <= span[0] and span[1] <= end for start, end, _ in document.inactive(*span))
    if commented and not was_all_comment(mark, words):
        return "logic"
    return None if old == document.passage(*span) else kind


def _is_nested_otherwise(document: Document, mark: Fingerprint, span: Span) -> bool:
    if not (loose := mark.loose) or loose.view != "syntax":
        return False
    try:
        held = (view := document.view("syntax")).from_source(*span)
    except AdapterError:
        return False
    return held is not None and nesting_hash(view, held[0], loose.mark.digest) != loose.nesting
