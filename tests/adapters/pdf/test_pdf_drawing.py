"""Pictures of PDF pages, and the boxes of passages in them."""

import io

import pypdfium2
import pytest
from pdf_maker import Line, pdf
from PIL import Image, ImageDraw, ImageOps

from cite2site_adapters.pdf.document import PdfDocument

LINES = ["The committee met in March and heard a re-", "port on the wall. It is not safe", "for traffic. Work began."]


def span(document, first, last):
    return (start := document.text.index(first)), document.text.index(last, start) + len(last)


def ink(drawing, without=()):
    """The bounds of what is printed outside some boxes."""
    picture = Image.open(io.BytesIO(drawing.png)).convert("L")
    assert picture.size == (drawing.width, drawing.height)
    for left, top, right, bottom in without:
        ImageDraw.Draw(picture).rectangle((left - 2, top - 2, right + 2, bottom + 2), fill=255)
    return ImageOps.invert(picture).getbbox()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_boxes_cover_the_words_on_a_page_that_is_turned_and_cropped(rotation):
    file = pypdfium2.PdfDocument(pdf(LINES))
    file[0].set_rotation(rotation)
    file[0].set_cropbox(40, 500, 400, 820)
    file.save(out := io.BytesIO())
    document = PdfDocument(out.getvalue(), {})
    drawing = document.draw(0, [(0, len(document.text))])
    assert len(drawing.boxes[0]) == 3
    assert ink(drawing)
    assert ink(drawing, drawing.boxes[0]) is None


def test_a_passage_after_a_broken_word_gets_the_boxes_of_just_its_words():
    document = PdfDocument(pdf(LINES), {})
    drawing = document.draw(
        0, [span(document, "It is", "traffic."), span(document, "The", "wall."), span(document, "Work", ".")]
    )
    passage, before, after = drawing.boxes
    assert [len(each) for each in drawing.boxes] == [2, 2, 1]
    assert before[1][2] < passage[0][0] and passage[1][2] < after[0][0]
    assert ink(drawing, [*passage, *before, *after]) is None


def test_a_passage_over_two_pages_leaves_out_the_running_head_and_foot():
    pages = [[f"Opening {word}.", Line(f"The {word} is", y=60)] for word in ("wall", "gate", "quay")]
    document = PdfDocument(pdf(*pages, head="Harbour Board"), {})
    passage = span(document, "The wall", "Opening gate.")
    assert list(document.pages_of(*passage)) == [0, 1]
    assert [len(document.draw(page, [passage]).boxes[0]) for page in (0, 1)] == [1, 1]


@pytest.mark.parametrize("size", [(14000, 14000), (14000, 900), (595, 842)])
def test_a_picture_is_small_whatever_the_size_of_the_page(size):
    drawing = PdfDocument(pdf(LINES, pagesize=size), {}).draw(0, [])
    assert 1_000_000 < drawing.width * drawing.height < 1_510_000
