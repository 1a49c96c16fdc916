"""What is filled in on a page's form, going by its markup."""

from collections.abc import Mapping

from selectolax.lexbor import LexborNode

from ..parts.runs import check_box
from .tags import names

_WITHOUT_TEXT = names("button color file hidden image password range reset search submit")


def input_text(attributes: Mapping[str, str | None]) -> str:
    kind = (attributes.get("type") or "").lower()
    if kind in _WITHOUT_TEXT or attributes.get("role") == "button":
        return ""
    if kind in ("checkbox", "radio"):
        return check_box("checked" in attributes)
    return " ".join((attributes.get("value") or "").split())


def chosen_options(select: LexborNode) -> set[int]:
    """The `mem_id` of each. A drop-down shows its first option until one is selected."""
    groups = (list(each.iter()) if each.tag == "optgroup" else [each] for each in select.iter())
    options = [each for group in groups for each in group if each.tag == "option"]
    selected = [each for each in options if "selected" in each.attributes]
    return {each.mem_id for each in (selected if "multiple" in select.attributes else selected[-1:] or options[:1])}
