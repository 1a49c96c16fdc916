"""Jupyter notebooks. Sources and outputs are kept apart, so that neither passes for the other."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..blocks import Block, BlockDocument, FormatAdapter
from ..decoding import decode
from ..parts.signatures import kind_of, not_a
from ..protocol import AdapterError, Document, Inactive, Options, Region, Scope, Setting, Span, damaged
from .code import CodeDocument
from .lines import LineDocument
from .markdown import MarkdownDocument

_KIND = "a Jupyter notebook"
_ANSI = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\([A-Z0-9])")
_OBJECT_REPR = re.compile(r"<[^<>\n]+>\s*")
"""What Python prints for an object that shows itself in another way, such as a figure."""
_NOT_CODE = re.compile(r"^[ \t]*#.*|[^\S\n]+|\n", re.MULTILINE)
_SKIPPED = re.compile(r"\s*%%script +(?:false|true|echo)\b")
"""The usual way to keep a cell from running."""
_OUTPUT = re.compile(r"\s*(\d{1,9})\s*[:,]\s*outputs?\s*", re.IGNORECASE)


class _Cell(NamedTuple):
    id: str
    source: str
    code: bool
    output: str


class Notebook(BlockDocument):
    """All the sources come first, as one scope, so that a new run leaves their surroundings as they were."""

    def __init__(self, cells: list[_Cell], suffix: str) -> None:
        """`suffix` is that of a file in the notebook's language."""
        self._code_name = f"cell{suffix}"
        self._cell_documents: dict[int, Document] = {}
        numbered = [(str(number), cell) for number, cell in enumerate(cells, 1)]
        sources = [Block(cell.source, f"cell {n}", {"cell": n}, cell.code) for n, cell in numbered]
        outputs = [Block(cell.output, f"cell {n}, output", {"cell": f"{n}:output"}) for n, cell in numbered]
        super().__init__([*sources, *outputs], ["cell"])
        self.scoped = True
        self._identities = list(_identities(cells))
        self._cells: list[int] = []
        """The cell of each output's scope."""
        self._order: list[int] = []
        self._scopes: list[Scope] = []
        for block, start, end in zip(self.blocks, self.starts, self.ends, strict=True):
            number, _, output = block.names["cell"].partition(":")
            self._order.append(2 * int(number) + bool(output))
            if output:
                self._scopes.append(Scope(start, end, "output"))
                self._cells.append(int(number) - 1)
            else:
                self._scopes = [Scope(0, end, "source")]

    def scope(self, start: int, end: int) -> Scope | None:
        at = bisect_right(self._scopes, start, key=lambda scope: scope.start)
        return self._scope_with_keys(at - 1) if at and end <= self._scopes[at - 1].end else None

    def scopes(self) -> Iterable[Scope]:
        return map(self._scope_with_keys, range(len(self._scopes)))

    def _scope_with_keys(self, index: int) -> Scope:
        """Keys are spelled out on demand, since those of many cells may quote one long cell."""
        scope = self._scopes[index]
        if scope.name == "source":
            return scope
        code, count, before, name, by_id = self._identities[self._cells[index - len(self._scopes)]]
        facts = [f"code {code}", count if before is None else f"{count} after {before}", f"id {name}"]
        return scope._replace(keys=[facts[0], facts[2 if by_id else 1]], facts=facts)

    def parts(self, start: int, end: int) -> Iterable[Span]:
        return [
            (self.starts[at], self.ends[at]) for at in sorted(self.touched(start, end), key=self._order.__getitem__)
        ]

    def _cell_document(self, index: int) -> Document:
        """A cell's source as a file of its own. An output has no markup."""
        if index not in self._cell_documents:
            block, text = self.blocks[index], self.text[self.starts[index] : self.ends[index]]
            reader = CodeDocument if block.code else LineDocument if ":" in block.names["cell"] else MarkdownDocument
            self._cell_documents[index] = reader(text, self._code_name)
        return self._cell_documents[index]

    def inactive(self, start: int, end: int) -> list[Inactive]:
        found = []
        for index in self.touched(start, end):
            base = self.starts[index]
            if self.blocks[index].code and _SKIPPED.match(self.text, base, self.ends[index]):
                found.append(Inactive(base, self.ends[index], "comment"))
            else:
                spans = self._cell_document(index).inactive(start - base, end - base)
                found += [Inactive(first + base, last + base, kind) for first, last, kind in spans]
        return found

    def setting(self, start: int, end: int) -> Setting | None:
        index = self.touched(start, end)[0]
        base = self.starts[index]
        return self._cell_document(index).setting(start - base, min(end, self.ends[index]) - base)

    def statement(self, start: int, end: int) -> Span | None:
        index = self.touched(start, end)[0]
        base = self.starts[index]
        found = self._cell_document(index).statement(start - base, min(end, self.ends[index]) - base)
        return found and (found[0] + base, max(found[1] + base, end))

    def region(self, kind: str, value: str) -> Region:
        if output := _OUTPUT.fullmatch(value):
            return super().region(kind, f"{int(output[1])}:output")
        return super().region(kind, value.strip().removesuffix(":source"))._replace(unit="lines")


def _identities(cells: list[_Cell]) -> Iterator[tuple[str, str, str | None, str, bool]]:
    """For each cell: its code, which copy that is, the code before a copy, its ID, and whether that is a key.

    An output is known by the code that made it, as tools regenerate and renumber IDs. Only equal code needs more.
    """
    codes = [_NOT_CODE.sub("", cell.source) if cell.code else "" for cell in cells]
    counts, seen, before = Counter(codes), Counter[str](), ""
    ids = Counter(cell.id for cell in cells)  # a merge can repeat one
    for cell, code in zip(cells, codes, strict=True):
        seen[code] += 1
        # nbstripout gives each cell its position for an ID.
        by_id = counts[code] > 1 and cell.id and ids[cell.id] == 1 and not cell.id.isdecimal()
        yield code, f"{seen[code]} of {counts[code]}", before if counts[code] > 1 else None, cell.id, bool(by_id)
        before = code or before


def _joined(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "".join(value)
    if not isinstance(value, str):
        raise damaged(_KIND)
    return value


def _objects(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise damaged(_KIND)
    return value


def _outputs(outputs: list[dict[str, Any]]) -> str:
    texts: list[list[str]] = []
    streams: dict[str, list[str]] = {}
    for output in outputs:
        if output.get("output_type") != "stream":
            texts.append([_output_text(output)])
            streams = {}
            continue
        # Where a stream is cut into chunks, and how it mixes with the other, is a matter of timing.
        if not streams:
            streams = {"stdout": [], "stderr": []}
            texts += streams.values()
        streams["stderr" if output.get("name") == "stderr" else "stdout"].append(_joined(output.get("text", "")))
    return "\n".join(filter(None, (_on_screen("".join(chunks)) for chunks in texts)))


def _output_text(output: dict[str, Any]) -> str:
    if output.get("output_type") == "error":
        # A traceback holds execution counts and paths, and echoes the source.
        return f"{output.get('ename', '')}: {output.get('evalue', '')}"
    [data] = _objects([output.get("data", {})])
    plain = _joined(data.get("text/plain", ""))
    if plain and (len(data) == 1 or not _OBJECT_REPR.fullmatch(plain)):
        return plain
    if "text/html" in data and "text/markdown" not in data:
        from ..web.visible import read_page

        return "\n".join(paragraph.text for paragraph in read_page(_joined(data["text/html"])).paragraphs)
    if "application/json" in data:
        return json.dumps(data["application/json"], ensure_ascii=False, sort_keys=True)
    return _joined(data.get("text/markdown") or data.get("text/latex", ""))


def _on_screen(text: str) -> str:
    """Without colours, and with only the last state of a line that was written over."""
    lines = _ANSI.sub("", text).split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines).strip("\n")


def _cell(cell: dict[str, Any]) -> _Cell:
    output = _outputs(_objects(cell.get("outputs") or []))
    return _Cell(str(cell.get("id") or ""), _joined(cell.get("source", "")), cell.get("cell_type") == "code", output)


def _suffix(notebook: dict[str, Any]) -> str:
    """Tools that clean a notebook strip this, and nearly all are in Python."""
    match notebook:
        case {"metadata": {"language_info": {"file_extension": str(suffix)}}}:
            return suffix
    return ".py"


def _parse(data: bytes, options: Options) -> Document:
    if kind_of(data):
        raise not_a(_KIND, data)
    decoded = decode(data, options)
    try:
        [notebook] = _objects([json.loads(decoded.text)])
        if "worksheets" in notebook:
            hint = "Convert it: jupyter nbconvert --to notebook FILE"
            raise AdapterError("artifact_mislabelled", "It is in nbformat 3 or older, not 4.", hint)
        document = Notebook([_cell(cell) for cell in _objects(notebook.get("cells"))], _suffix(notebook))
    except (ValueError, RecursionError):
        raise damaged(_KIND) from None
    document.options, document.warnings = decoded.options, decoded.warnings
    return document


ADAPTER = FormatAdapter("notebook", "notebook", _parse)
