"""How a run of a Word document looks, once its styles are applied."""

import re
from collections.abc import Iterator
from typing import Any

from ..parts.elements import Element, attribute, child, children, number, style_chain, tag
from ..parts.runs import Look, is_symbol_font, level_of
from .ooxml import is_on, is_set

_Settings = dict[str, Any]
_LEVELS = {"superscript": 1, "subscript": -1}
_SWITCHES = {"vanish": "hidden", "strike": "struck", "dstrike": "twice struck", "b": "bold"}
_TOGGLES = ("hidden", "struck", "bold")
_HEADING = re.compile(r"heading ?([1-9])", re.IGNORECASE)
_FIRST_ROW = 0x20
_USUAL_SIZE = 22
"""In half points, as a position is."""


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {attribute(style, "styleId"): style for style in children(root, "style")}
        self._defaults = _settings(child(root, "docDefaults", "rPrDefault", "rPr"))
        self._resolved: dict[str, _Settings] = {}
        self._levels: dict[str, int] = {}
        self._bold_first_rows: dict[str, bool] = {}
        usual = (name for name, style in self._styles.items() if is_on(attribute(style, "default")))
        self._usual = next((name for name in usual if attribute(self._styles[name], "type") == "paragraph"), "")

    def look(self, paragraph_style: str, properties: Element | None) -> Look:
        outer = self._style(paragraph_style or self._usual)
        inner = self._style(attribute(child(properties, "rStyle"), "val"))
        merged = self._defaults | outer | inner
        # Between styles, these are toggles: twice hidden is shown.
        for key in _TOGGLES:
            merged[key] = self._defaults.get(key) or outer.get(key, False) != inner.get(key, False)
        merged |= _settings(properties)
        level, struck = merged.get("level") or merged.get("shift", 0), merged["struck"] or merged.get("twice struck")
        return Look(level, merged["hidden"], merged.get("symbol", False), bool(struck), merged["bold"])

    def heading_level(self, properties: Element | None) -> int:
        """From 1, or 0 for a paragraph that is no heading."""
        if (level := _outline_level(properties)) is not None:
            return level
        name = attribute(child(properties, "pStyle"), "val") or self._usual
        if name not in self._levels:
            levels = (level for style in self.chain(name) if (level := _style_level(style)) is not None)
            self._levels[name] = next(levels, int(usual[1]) if (usual := _HEADING.fullmatch(name)) else 0)
        return self._levels[name]

    def has_bold_first_row(self, properties: Element | None) -> bool:
        """Whether a table's style sets its first row in bold."""
        look = child(properties, "tblLook")
        flags = re.fullmatch("[0-9a-fA-F]{1,4}", attribute(look, "val"))
        if not is_on(attribute(look, "firstRow", "0" if flags and not int(flags[0], 16) & _FIRST_ROW else "1")):
            return False
        name = attribute(child(properties, "tblStyle"), "val")
        if name not in self._bold_first_rows:
            parts = (each for style in self.chain(name) for each in children(style, "tblStylePr"))
            first = (each for each in parts if attribute(each, "type") == "firstRow")
            self._bold_first_rows[name] = any(is_set(child(each, "rPr", "b")) for each in first)
        return self._bold_first_rows[name]

    def chain(self, name: str) -> Iterator[Element]:
        styles = self._styles
        return style_chain(styles.get(name), lambda style: styles.get(attribute(child(style, "basedOn"), "val")))

    def _style(self, name: str) -> _Settings:
        if name not in self._resolved:
            settings: _Settings = {}
            for style in self.chain(name):
                settings = _settings(child(style, "rPr")) | settings
            self._resolved[name] = settings
        return self._resolved[name]


def _style_level(style: Element) -> int | None:
    """A built-in style's ID is translated, but its stored name is not."""
    built_in = _HEADING.fullmatch(attribute(child(style, "name"), "val"))
    return int(built_in[1]) if built_in else _outline_level(child(style, "pPr"))


def _outline_level(properties: Element | None) -> int | None:
    if (outline := child(properties, "outlineLvl")) is None:
        return None
    return level + 1 if 0 <= (level := number(attribute(outline, "val"))) < 9 else 0


def _settings(properties: Element | None) -> _Settings:
    settings: _Settings = {}
    for each in () if properties is None else properties:
        match tag(each):
            case name if name in _SWITCHES:
                settings[_SWITCHES[name]] = is_set(each)
            case "vertAlign":
                settings["level"] = _LEVELS.get(attribute(each, "val"), 0)
            case "position":
                settings["shift"] = level_of(number(attribute(each, "val")) / _USUAL_SIZE)
            case "rFonts" if font := attribute(each, "asciiTheme") or attribute(each, "ascii"):
                settings["symbol"] = is_symbol_font(font)
    return settings
