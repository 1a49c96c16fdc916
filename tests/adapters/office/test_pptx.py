import io

import docx
import pptx
import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from structure_kit import headings, inactive, names

from cite2site_adapters import AdapterError, adapter_named

PLACE = (0, 0, 900_000, 900_000)
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"


def deck(*titles):
    presentation = pptx.Presentation()
    for title in titles:
        presentation.slides.add_slide(presentation.slide_layouts[5]).shapes.title.text = title
    return presentation


def saved(presentation):
    presentation.save(file := io.BytesIO())
    return file.getvalue()


class TestPptx(AdapterContract):
    name = "talk.pptx"

    def make(self, paragraphs):
        return saved(deck(*paragraphs))


def listing(presentation):
    document = adapter_named("pptx").read(saved(presentation), "a.pptx", {})
    return [(document.address(*span), document.passage(*span)) for span in document.parts(0, len(document.text))]


def test_a_slide_that_is_dragged_elsewhere_keeps_its_citation_and_takes_a_new_number(project):
    presentation = deck(FIRST, LAST, CITED)
    project.write("a.pptx", saved(presentation))
    cited = project.cite("a.pptx", "--quote", CITED)
    order = presentation.element.sldIdLst
    order.insert(0, order[2])
    project.write("a.pptx", saved(presentation))
    assert project.status(cited) == "resolved"
    assert listing(presentation)[0] == ("slide 1", CITED)


def test_groups_tables_chart_titles_and_notes_are_read():
    presentation = deck("Title")
    slide = presentation.slides[0]
    slide.shapes.add_group_shape().shapes.add_textbox(*PLACE).text = "One\vline"
    table = slide.shapes.add_table(1, 2, *PLACE).table
    table.cell(0, 0).text, table.cell(0, 1).text = "1", "2"
    data = CategoryChartData()
    data.categories = ["a"]
    data.add_series("b", [3])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, *PLACE, data).chart.chart_title.text_frame.text = "Fees"
    slide.notes_slide.notes_text_frame.text = "Pause here."
    shown = [("slide 1", text) for text in ("Title", "One\nline", "1", "2", "Fees")]
    assert listing(presentation) == [*shown, ("slide 1, notes", "Pause here.")]


def test_slide_numbers_dates_and_hidden_shapes_are_left_out():
    presentation = deck("7", "Monday", "Hidden", "Kept")
    number, date, hidden, kept = (slide.shapes.title.element for slide in presentation.slides)
    number.ph.set("type", "sldNum")
    date.ph.set("type", "dt")
    hidden.find(".//{*}cNvPr").set("hidden", "1")
    kept.find(".//{*}p").append(etree.fromstring(f'<fld xmlns="{DRAWING}" type="slidenum"><t>4</t></fld>'))
    assert listing(presentation) == [("slide 4", "Kept")]


def test_a_raised_figure_differs_from_one_on_the_line():
    presentation = deck("10")
    power = presentation.slides[0].shapes.title.text_frame.paragraphs[0].add_run()
    power.text = "2"
    power.font._element.set("baseline", "30000")
    assert listing(presentation) == [("slide 1", "10²")]


def test_a_slide_is_selected_with_its_notes():
    presentation = deck(FIRST, CITED)
    presentation.slides[0].notes_slide.notes_text_frame.text = LAST
    document = adapter_named("pptx").read(saved(presentation), "a.pptx", {})
    assert document.passage(*document.region("slide", "1")[:2]) == f"{FIRST}\n\n{LAST}"


def test_a_word_document_under_this_name_is_refused():
    with pytest.raises(AdapterError) as caught:
        adapter_named("pptx").read(saved(docx.Document()), "a.pptx", {})
    assert caught.value.code == "artifact_mislabelled"


def reading(presentation):
    return adapter_named("pptx").read(saved(presentation), "a.pptx", {})


def test_each_slide_is_a_section_with_or_without_a_title():
    presentation = deck("Fees", "")
    presentation.slides[1].shapes.add_textbox(*PLACE).text = "Words"
    assert headings(reading(presentation)) == [("Fees", 1), ("", 1)]


def test_a_hidden_slide_and_struck_words_are_inactive():
    presentation = deck("Shown", "Hidden ")
    presentation.slides[1].element.set("show", "0")
    struck = presentation.slides[1].shapes.title.text_frame.paragraphs[0].add_run()
    struck.text = "twice"
    struck.font._element.set("strike", "sngStrike")
    assert inactive(reading(presentation)) == [("Hidden", "hidden"), ("twice", "struck")]


def test_a_slides_table_names_its_cells():
    presentation = deck("Fees")
    table = presentation.slides[0].shapes.add_table(2, 3, *PLACE).table
    table.cell(0, 1).merge(table.cell(0, 2))
    table.cell(0, 1).text, table.cell(1, 0).text, table.cell(1, 2).text = "Owner", "Roof", "pays"
    assert (names(reading(presentation), "pays"), names(reading(presentation), "Fees")) == (
        ("Owner", "|", "Roof"),
        None,
    )
