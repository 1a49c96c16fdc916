"""How a run of a Word document looks, once its styles are applied."""

from typing import Any

from .elements import Element, attribute, child, children, number, tag
from .ooxml import is_on
from .runs import Look, is_symbol_font, level_of

_Settings = dict[str, Any]
_LEVELS = {"superscript": 1, "subscript": -1}
_LONGEST_CHAIN = 64
_USUAL_SIZE = 22
"""In half points, as a position is."""


def is_set(element: Element | None) -> bool:
    """A switch is on when it stands without a value."""
    return element is not None and is_on(attribute(element, "val", "1"))


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {attribute(style, "styleId"): style for style in children(root, "style")}
        self._defaults = _settings(child(root, "docDefaults", "rPrDefault", "rPr"))
        self._resolved: dict[str, _Settings] = {}
        usual = (name for name, style in self._styles.items() if is_on(attribute(style, "default")))
        self._usual = next((name for name in usual if attribute(self._styles[name], "type") == "paragraph"), "")

    def look(self, paragraph_style: str, properties: Element | None) -> Look:
        outer = self._style(paragraph_style or self._usual)
        inner = self._style(attribute(child(properties, "rStyle"), "val"))
        # Between styles, hiding is a toggle: twice hidden is shown.
        hidden = self._defaults.get("hidden") or outer.get("hidden", False) != inner.get("hidden", False)
        merged = self._defaults | outer | inner | {"hidden": hidden} | _settings(properties)
        return Look(merged.get("level") or merged.get("shift", 0), merged["hidden"], merged.get("symbol", False))

    def _style(self, name: str) -> _Settings:
        if name not in self._resolved:
            settings: _Settings = {}
            style = self._styles.get(name)
            for _ in range(_LONGEST_CHAIN):
                if style is None:
                    break
                settings = _settings(child(style, "rPr")) | settings
                style = self._styles.get(attribute(child(style, "basedOn"), "val"))
            self._resolved[name] = settings
        return self._resolved[name]


def _settings(properties: Element | None) -> _Settings:
    settings: _Settings = {}
    for each in () if properties is None else properties:
        match tag(each):
            case "vanish":
                settings["hidden"] = is_set(each)
            case "vertAlign":
                settings["level"] = _LEVELS.get(attribute(each, "val"), 0)
            case "position":
                settings["shift"] = level_of(number(attribute(each, "val")) / _USUAL_SIZE)
            case "rFonts" if font := attribute(each, "asciiTheme") or attribute(each, "ascii"):
                settings["symbol"] = is_symbol_font(font)
    return settings
