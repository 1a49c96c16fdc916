"""What the form fields and controls of an OpenDocument text show. They store it as attributes, not as text."""

from ..parts.elements import Element, attribute, children, number, tag
from ..parts.runs import check_box

_WITH_VALUE = {"text", "textarea", "formatted-text", "number", "date", "time", "combobox"}


def fieldmark(mark: Element) -> str:
    """A check box or drop-down of Word's kind."""
    kind = attribute(mark, "type").rpartition(".")[2]
    values = [(attribute(each, "name"), attribute(each, "value")) for each in children(mark, "param")]
    if kind == "FORMCHECKBOX":
        return check_box(("Checkbox_Checked", "true") in values)
    entries = [value for name, value in values if name == "Dropdown_ListEntry"]
    at = number(dict(values).get("Dropdown_Selected", ""))
    return entries[at] if kind == "FORMDROPDOWN" and 0 <= at < len(entries) else ""


def controls(forms: Element | None) -> dict[str, str]:
    """The text of each control, by its ID."""
    found = () if forms is None else forms.iter("{*}*")
    return {key: _shown(each) for each in found if (key := attribute(each, "id"))}


def _shown(control: Element) -> str:
    kind, label = tag(control), attribute(control, "label")
    if kind in ("checkbox", "radio"):
        state = _current(control, "state" if kind == "checkbox" else "selected")
        return f"{check_box(state in ('checked', 'true'))} {label}".strip()
    if kind == "listbox":
        options = children(control, "option")
        for state in ("current-selected", "selected"):
            if chosen := [attribute(each, "label") for each in options if attribute(each, state) == "true"]:
                return ", ".join(chosen)
    if kind in _WITH_VALUE:
        return _current(control, "value")
    return label if kind == "fixed-text" else ""


def _current(control: Element, name: str) -> str:
    return attribute(control, f"current-{name}", attribute(control, name))
