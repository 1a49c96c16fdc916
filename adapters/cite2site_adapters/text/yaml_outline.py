"""The keys and comments of YAML."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import yaml

from ..protocol import Setting, Span, touched
from .outline import IDENTIFIERS, Outline, one_byte_each

_TEMPLATE = re.compile(rb"\{\{(?:(?!\{\{).)*?\}\}|\{%(?:(?!\{%).)*?%\}")
_COMMENT = re.compile(r"(?<!\S)#")
_DEEPEST = 200


@dataclass
class _Node:
    """A document, a key with its value, or an item of a list."""

    start: int
    end: int
    key: str | None = None
    value: str = ""
    """Where it is a scalar."""
    children: "list[_Node]" = field(default_factory=list)

    def value_of(self, key: str) -> str:
        return next((child.value for child in self.children if child.key == key), "")

    @cached_property
    def name(self) -> str:
        if self.key is not None:
            return self.key
        return next((f"{key}={value}" for key in IDENTIFIERS if (value := self.value_of(key))), "")

    @cached_property
    def resource(self) -> tuple[str, ...]:
        """Kubernetes puts documents of one shape in a file, and names them in this way."""
        about = next((child.value_of("name") for child in self.children if child.key == "metadata"), "")
        return (f"{kind}/{about}",) if about and (kind := self.value_of("kind")) else ()


def _without_templates(source: bytes) -> bytes:
    """Helm's and Jinja's tags are no YAML. One that fills its line becomes blank, and any other a word."""
    lines = source.split(b"\n")
    for at, line in enumerate(lines):
        if b"{" in line:
            filler = b"x" if _TEMPLATE.sub(b"", line).strip() else b" "
            for tag in _TEMPLATE.finditer(line):
                lines[at] = lines[at].replace(tag[0], filler * len(tag[0]), 1)
    return b"\n".join(lines)


class YamlOutline(Outline):
    """What follows a syntax error has no setting."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text, name)
        self._root = _Node(0, 0)
        self._scalars: list[Span] = []
        # For each open collection: its node, whether it is a mapping, and the key that awaits a value.
        self._open: list[tuple[_Node, bool, list[_Node]]] = [(self._root, False, [])]
        self._source = _without_templates(one_byte_each(text))
        try:
            for event in yaml.parse(self._source, yaml.CBaseLoader):
                if len(self._open) > _DEEPEST:
                    break
                self._take(event)
        except yaml.YAMLError:
            pass
        for node, _, _ in self._open:
            node.end = self._scalars[-1][1] if self._scalars else 0

    def _take(self, event: yaml.Event) -> None:
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            node = self._open.pop()[0]
            node.end = end if start < end or not node.children else node.children[-1].end
        elif isinstance(event, yaml.NodeEvent):
            parent, is_mapping, waiting = self._open[-1]
            scalar = isinstance(event, yaml.ScalarEvent)
            words = self.text[start:end].strip().strip("'\"") if scalar else ""
            if waiting:
                node = waiting.pop()
                node.end, node.value = end, words
            else:
                parent.children.append(node := _Node(start, end, words if is_mapping else None))
                waiting += [node] * is_mapping
            if scalar:
                self._scalars.append((start, end))
            elif isinstance(event, yaml.CollectionStartEvent):
                self._open.append((node, isinstance(event, yaml.MappingStartEvent), []))

    def _comment_spans(self) -> Iterator[Span]:
        end = 0
        while match := _COMMENT.search(self.text, end):
            start, end = match.span()
            if not touched(self._scalars, start, end):
                end = self.text.find("\n", start) % (len(self.text) + 1)
                yield start, end

    def _path(self, at: int) -> list[_Node]:
        """The nodes that hold a position. A dash, a blank or a comment goes with what follows it."""
        path, node = [], self._root
        while (index := bisect_right(node.children, at, key=lambda child: child.end)) < len(node.children):
            path.append(node := node.children[index])
            if node.key is not None and at <= node.start + len(node.key):
                break
        return path

    def setting(self, at: int) -> Setting | None:
        in_template = self._source[at : at + 1].isspace() and not self.text[at].isspace()
        if in_template or not (path := self._path(at)):
            return None
        return Setting("key", (*path[0].resource, *(node.name for node in path[1:])))

    def statement(self, start: int, end: int) -> Span:
        """The scalars that a range touches, with their keys; but of a block of text, only the lines."""
        first, last = (self._path(at)[-1:] for at in (start, end - 1))
        lines = super().statement(start, end)
        left = first[0].start if first and first[0].value[:1] not in ("|", ">") else lines[0]
        right = last[0].end if last and not last[0].children and last[0].value[:1] not in ("|", ">") else lines[1]
        return min(left, start), max(right, end)
