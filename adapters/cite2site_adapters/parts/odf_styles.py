"""How text in an OpenDocument text or workbook looks, once its styles are applied."""

from collections.abc import Iterator
from typing import Any

from .elements import Element, attribute, child, children, number, style_chain
from .runs import PLAIN, Look, is_symbol_font, level_of

_LEVELS = {"super": 1, "sub": -1}


class Styles:
    def __init__(self, *groups: Element | None) -> None:
        styles = (style for group in groups for style in children(group, "style"))
        self._styles = {(attribute(style, "family"), attribute(style, "name")): style for style in styles}
        self._resolved: dict[tuple[str, str], dict[str, Any]] = {}

    def chain(self, family: str, name: str) -> Iterator[Element]:
        first = self._styles.get((family, name))
        return style_chain(first, lambda style: self._styles.get((family, attribute(style, "parent-style-name"))))

    def look(self, family: str, name: str, outer: Look = PLAIN) -> Look:
        """`outer` is the look of the text around, which shows wherever the style says nothing."""
        if (family, name) not in self._resolved:
            settings: dict[str, Any] = {}
            for style in self.chain(family, name):
                settings = _settings(child(style, "text-properties")) | settings
            self._resolved[family, name] = settings
        return outer._replace(**self._resolved[family, name])


def _settings(properties: Element | None) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    if position := attribute(properties, "text-position").split():
        settings["level"] = _LEVELS.get(position[0]) or level_of(number(position[0]) / 100)
    if display := attribute(properties, "display"):
        settings["hidden"] = display == "none"
    if font := attribute(properties, "font-name") or attribute(properties, "font-family"):
        settings["symbol"] = is_symbol_font(font)
    if lines := {attribute(properties, f"text-line-through-{name}") for name in ("style", "type")} - {""}:
        settings["struck"] = "none" not in lines
    if weight := attribute(properties, "font-weight"):
        settings["bold"] = weight == "bold" or number(weight) >= 600
    return settings
