"""How text in an OpenDocument file looks, once its styles are applied."""

from typing import Any

from ..parts.elements import Element, attribute, child, children, number
from ..parts.runs import Look, is_symbol_font, level_of

_LEVELS = {"super": 1, "sub": -1}
_LONGEST_CHAIN = 64


class Styles:
    def __init__(self, *groups: Element | None) -> None:
        styles = (style for group in groups for style in children(group, "style"))
        self._styles = {(attribute(style, "family"), attribute(style, "name")): style for style in styles}
        self._resolved: dict[tuple[str, str], dict[str, Any]] = {}

    def look(self, family: str, element: Element, outer: Look) -> Look:
        key = (family, attribute(element, "style-name"))
        if key not in self._resolved:
            settings: dict[str, Any] = {}
            style = self._styles.get(key)
            for _ in range(_LONGEST_CHAIN):
                if style is None:
                    break
                settings = _settings(child(style, "text-properties")) | settings
                style = self._styles.get((family, attribute(style, "parent-style-name")))
            self._resolved[key] = settings
        return outer._replace(**self._resolved[key])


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
