"""Draw a PDF page, and tell where words stand in the picture. It runs only in an isolated worker."""

import ctypes
from collections.abc import Iterator, Sequence
from io import BytesIO
from math import sqrt

from pypdfium2 import raw

from ..protocol import Span
from .layout import Layout
from .page import Rectangle

# About 125 dots an inch on A4, at which footnotes can be read. A poster costs no more than a letter.
_PIXELS = 1_500_000
_LONGEST_SIDE = 4000
# Few greys keep type smooth, and pack far smaller than JPEG does.
_GREYS = 6


def draw(layout: Layout, passages: Sequence[Sequence[Span]]) -> tuple[bytes, int, int, list[list[Rectangle]]]:
    """The fields of a `Drawing`. Each passage is some spans of PDFium's text."""
    width, height = layout.page.get_size()
    scale = min(sqrt(_PIXELS / max(width * height, 1)), _LONGEST_SIDE / max(width, height, 1))
    grey = layout.page.render(scale, grayscale=True).to_pil().convert("L")
    picture = grey.point([round(value * (_GREYS - 1) / 255) for value in range(256)])
    picture.putpalette([round(level * 255 / (_GREYS - 1)) for level in range(_GREYS) for _ in "rgb"])
    picture.save(out := BytesIO(), "PNG")
    boxes = [[box for span in spans for box in _boxes(layout, span, picture.size)] for spans in passages]
    return out.getvalue(), picture.width, picture.height, boxes


def _boxes(layout: Layout, span: Span, size: tuple[int, int]) -> Iterator[Rectangle]:
    """One for each line. PDFium allows for a page that is turned or cropped."""
    x, y = ctypes.c_int(), ctypes.c_int()
    for line in layout.lines:
        across, down = [], []
        # The character that ends a line may be its hyphen.
        for corner in layout.corners(max(span[0], line.start), min(span[1], line.end + 1)):
            raw.FPDF_PageToDevice(layout.page.raw, 0, 0, *size, 0, *corner, x, y)
            across.append(min(max(x.value, 0), size[0]))
            down.append(min(max(y.value, 0), size[1]))
        if across and min(across) < max(across) and min(down) < max(down):
            yield min(across), min(down), max(across), max(down)
