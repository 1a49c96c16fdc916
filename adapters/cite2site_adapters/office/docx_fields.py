"""What Word shows for the fields and controls that store no text of their own."""

import re

from ..parts.elements import Element, attribute, child, children, number
from ..parts.formulas import equation_field
from ..parts.runs import PRIVATE, SYMBOL_FONT, check_box, is_symbol_font
from .ooxml import is_set

_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)", re.IGNORECASE | re.DOTALL)
_EQUATION = re.compile(r"\s*EQ\b(.*)", re.IGNORECASE | re.DOTALL)
_SYMBOL = re.compile(r"\s*SYMBOL\s+(?:0x([0-9a-f]{1,5})|(\d{1,6})|\"?([^\s\\]))", re.IGNORECASE)
_FONT = re.compile(r'\\f\s*(?:"([^"]*)|([^\s\\]+))', re.IGNORECASE)
_PICTURE_FONT = re.compile("dings|dingbats|marlett", re.IGNORECASE)


def form_value(data: Element | None) -> str | None:
    """Of a check box or drop-down, given its `ffData`. Word draws these anew, whatever result is stored."""
    if (box := child(data, "checkBox")) is not None:
        return check_box(is_set(_first(box, "checked", "default")))
    if (choices := child(data, "ddList")) is not None:
        entries, at = children(choices, "listEntry"), number(attribute(_first(choices, "result", "default"), "val"))
        return attribute(entries[at], "val") if 0 <= at < len(entries) else ""
    return None


def control_value(properties: Element | None) -> str:
    """Of a content control that was left without text."""
    if (box := child(properties, "checkbox")) is not None:
        return check_box(is_set(child(box, "checked")))
    choices = _first(properties, "dropDownList", "comboBox")
    value = attribute(choices, "lastValue")
    chosen = (each for each in children(choices, "listItem") if attribute(each, "value") == value)
    return value and attribute(next(chosen, None), "displayText", value)


def computed(instruction: str, in_symbol_font: bool) -> str:
    """The text of a field that Word makes from its instruction."""
    if button := _BUTTON.match(instruction):
        return button[1].strip()
    if equation := _EQUATION.match(instruction):
        return equation_field(equation[1])
    if not (symbol := _SYMBOL.match(instruction)):
        return ""
    code = int(symbol[1], 16) if symbol[1] else int(symbol[2]) if symbol[2] else ord(symbol[3])
    font = (named[1] or named[2] or "") if (named := _FONT.search(instruction)) else ""
    if is_symbol_font(font) if font else in_symbol_font:
        return chr(code).translate(SYMBOL_FONT)
    if code > 0xFF or "\\u" in instruction.lower():
        return chr(code)
    return chr(code + PRIVATE) if _PICTURE_FONT.search(font) else bytes([code]).decode("cp1252", "replace")


def _first(parent: Element | None, *names: str) -> Element | None:
    return next((found for name in names if (found := child(parent, name)) is not None), None)
