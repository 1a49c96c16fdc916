"""XLSX, XLS and ODS."""

from ..blocks import FormatAdapter
from ..parts.isolation import isolated
from ..parts.signatures import OLE, ZIP, is_encrypted, not_a
from ..protocol import Document, Options
from .document import Sheet, TableDocument


def _parse(data: bytes, options: Options) -> Document:
    if not data.startswith((ZIP, OLE)) or is_encrypted(data):
        raise not_a("a workbook", data)
    extractor, sheets = isolated(f"{__package__}.calamine", data)
    sheets = [Sheet(*sheet) for sheet in sheets]
    document = TableDocument(sheets, options)
    if any(sheet.units is None for sheet in sheets):
        document.warnings = ["Its styles cannot be read, so currencies, struck cells and negative times are not seen."]
    document.extractor = extractor
    return document


ADAPTER = FormatAdapter("workbook", "table", _parse, version="2", former_version="1")
