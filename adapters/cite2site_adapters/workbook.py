"""XLSX, XLS and ODS."""

from .blocks import FormatAdapter
from .isolation import isolated
from .protocol import Document, Options
from .signatures import OLE, ZIP, is_encrypted, not_a
from .table import Sheet, TableDocument


def _parse(data: bytes, options: Options) -> Document:
    if not data.startswith((ZIP, OLE)) or is_encrypted(data):
        raise not_a("a workbook", data)
    extractor, sheets = isolated(f"{__package__}.calamine", data)
    document = TableDocument((Sheet(*sheet) for sheet in sheets), options)
    document.extractor = extractor
    return document


ADAPTER = FormatAdapter("workbook", "table", _parse)
