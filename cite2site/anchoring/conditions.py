"""What must hold of a copy besides its words: that it is in force, all of its unit, and in its setting."""

from typing import Literal

from cite2site_adapters import AdapterError, Document, Setting, Span

from ..ledger.receipt import Fingerprint
from .fingerprint import keyed_hash
from .stream import loosen
from .units import is_whole

Fault = Literal["inactive", "active", "grown", "setting"]


def inactive_hash(document: Document, span: Span, words: str) -> str | None:
    """Of the passage's parts that are struck, commented out or hidden. None where all of it is in force."""
    parts: dict[str, str] = {}
    for start, end, kind in document.inactive(*span):
        if text := loosen(document.text[max(start, span[0]) : min(end, span[1])], document.hyphenated):
            parts[kind] = parts.get(kind, "") + text.replace(" ", "")
    return _parts_hash(parts, words) if parts else None


def _parts_hash(parts: dict[str, str], words: str) -> str:
    return keyed_hash("inactive", repr(sorted(parts.items())), words)[:16]


def was_all_comment(mark: Fingerprint, words: str) -> bool:
    return mark.inactive == _parts_hash({"comment": words.replace(" ", "")}, words)


def setting_hash(setting: Setting | None, words: str) -> str | None:
    """None for a setting that does not bind."""
    if setting is None or setting.kind == "comment":
        return None
    return keyed_hash(setting.kind, "\0".join(setting.names), words)[:16]


def fault(document: Document, mark: Fingerprint, span: Span, words: str) -> Fault | None:
    """Why a copy of the words cannot be the cited one."""
    if (now := inactive_hash(document, span, words)) != mark.inactive:
        return "inactive" if now else "active"
    if mark.setting and not in_setting(document, mark, span, words):
        return "setting"
    return "grown" if mark.whole and not is_whole(document, mark.whole, span) else None


def in_setting(document: Document, mark: Fingerprint, span: Span, words: str) -> bool:
    setting = document.setting(*span)
    if setting_hash(setting, words) == mark.setting:
        return True
    if setting is None or setting.kind != "definition" or mark.others:
        return False
    # What had no twin may be put inside a new definition: a block of lines, or a definition that keeps its name.
    if setting_hash(setting._replace(names=()), words) == mark.setting:
        return "\n" in document.text[slice(*span)]
    shorter = (setting._replace(names=setting.names[cut:]) for cut in range(1, len(setting.names)))
    was = next((each for each in shorter if setting_hash(each, words) == mark.setting), None)
    defined = definition(document, ".".join(was.names)) if was else None
    return defined is not None and defined[0] <= span[0] < defined[1]


def definition(document: Document, symbol: str | None) -> Span | None:
    """Where a symbol is defined now, if that can be told here."""
    try:
        return document.region("symbol", symbol)[:2] if symbol else None
    except AdapterError:
        return None
