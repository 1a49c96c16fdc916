import io
import zipfile

import docx
import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract
from odf.opendocument import OpenDocumentText
from odf.text import P
from structure_kit import headings, inactive, names

from cite2site_adapters import AdapterError, adapter_named

PREFIXES = {"office": "office", "text": "text", "table": "table", "draw": "drawing", "style": "style", "svg": "svg"}
SPACES = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in PREFIXES.items())


class TestOdt(AdapterContract):
    name = "rules.odt"

    def make(self, paragraphs):
        document = OpenDocumentText()
        for text in paragraphs:
            document.text.addElement(P(text=text))
        document.write(file := io.BytesIO())
        return file.getvalue()


def package(body, styles="", others=None, prolog="", kind="text"):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr(
            "content.xml",
            f"{prolog}<office:document-content {SPACES}><office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        )
        for name, text in (others or {}).items():
            packed.writestr(name, text)
    return file.getvalue()


def p(text):
    return f"<text:p>{text}</text:p>"


def table(cells, rows=1):
    return f'<table:table><table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row></table:table>'


def cell(inside, repeated=1):
    return f'<table:table-cell table:number-columns-repeated="{repeated}">{inside}</table:table-cell>'


def deletion(inside):
    region = f'<text:changed-region text:id="c"><text:deletion>{inside}</text:deletion></text:changed-region>'
    return f"<text:tracked-changes>{region}</text:tracked-changes>"


def read(data):
    return adapter_named("odt").read(data, "a.odt", {})


def listing(data):
    document = read(data)
    return [(document.address(*span), document.passage(*span)) for span in document.parts(0, len(document.text))]


def refusal(data):
    with pytest.raises(AdapterError) as caught:
        read(data)
    return caught.value.code


def test_notes_boxes_and_comments_never_split_a_sentence():
    note = (
        f"<text:note><text:note-citation>1</text:note-citation><text:note-body>{p('Net.')}</text:note-body></text:note>"
    )
    box = f"<draw:frame><draw:text-box>{p('Boxed.')}</draw:text-box><svg:desc>Alt</svg:desc></draw:frame>"
    body = p(f"The fee{note} is{box} due<office:annotation>{p('Really?')}</office:annotation>.")
    assert listing(package(body)) == [
        ("paragraph 1", "The fee is due."),
        ("text box 1", "Boxed."),
        ("footnote 1", "Net."),
    ]


def test_a_tracked_deletion_fails_a_citation_wherever_its_words_are_kept(project):
    project.write("a.odt", package(p(FIRST) + p(CITED) + p(LAST)))
    cited = project.cite("a.odt", "--quote", CITED)
    project.write("a.odt", package(deletion(p(CITED)) + p(FIRST) + p('<text:change text:change-id="c"/>') + p(LAST)))
    assert project.status(cited) == "changed"
    marked = f'<text:change-start text:change-id="c"/>{CITED}<text:change-end text:change-id="c"/>'
    assert read(package(deletion("") + p(marked) + p(LAST))).text == LAST


def test_styles_raise_lower_and_hide_text():
    styles = "".join(
        f'<style:style style:family="text" style:name="{name}" style:parent-style-name="{parent}">'
        f"<style:text-properties {setting}/></style:style>"
        for name, parent, setting in [
            ("up", "power", 'style:text-position="super 58%"'),
            ("power", "up", ""),
            ("down", "", 'style:text-position="-33% 58%"'),
            ("off", "", 'text:display="none"'),
        ]
    )
    power, down, off = (f'<text:span text:style-name="{name}">2</text:span>' for name in ("power", "down", "off"))
    body = p(f"10{power} CO{down}{off}") + f'<text:section text:display="none">{p("Hidden.")}</text:section>'
    assert read(package(body, styles)).text == "10² CO₂"


def test_lists_are_read_without_their_numbers_and_white_space_as_shown():
    item = "<text:number>1.</text:number>" + p('a\n  b<text:s text:c="2"/>c<text:tab/>d<text:line-break/>e')
    assert read(package(f"<text:list><text:list-item>{item}</text:list-item></text:list>")).text == "a b  c\td\ne"


def test_a_formula_stands_in_its_sentence():
    formula = "<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></semantics></math>"
    body = p('So <draw:frame><draw:object href="./Object 1"/></draw:frame> grows.')
    assert read(package(body, others={"Object 1/content.xml": formula})).text == "So x² grows."


def test_a_header_in_use_stands_once_without_its_page_number():
    header = p("Draft <text:page-number>3</text:page-number>")
    page = f'<style:master-page><style:header>{header}</style:header><style:footer style:display="false">{p("Off")}'
    pages = f"{page}</style:footer></style:master-page>" * 2
    pages += f'<style:master-page style:name="Unused"><style:header>{p("Old")}</style:header></style:master-page>'
    styles = f"<office:document-styles {SPACES}><office:master-styles>{pages}</office:master-styles>"
    assert listing(package("", others={"styles.xml": f"{styles}</office:document-styles>"})) == [("header 1", "Draft")]


def test_repeats_are_counted_and_bounded():
    assert listing(package(table(cell("", 2) + cell(p("0"), 2)))) == [
        ("table 1, row 1, column 3", "0"),
        ("table 1, row 1, column 4", "0"),
    ]
    assert read(package(table(cell("", 999_999_999), 999_999_999))).text == ""
    assert len(read(package(p('a<text:s text:c="999999999"/>b'))).text) < 1000
    assert refusal(package(table(cell(table(cell(p("0"), 2000)), 2000)))) == "artifact_too_large"


def test_what_is_not_a_readable_text_is_refused_by_name():
    manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    assert refusal(package("", others={"META-INF/manifest.xml": manifest})) == "artifact_encrypted"
    assert refusal(package("", kind="spreadsheet")) == "artifact_mislabelled"
    assert refusal(package(p("&e;"), prolog='<!DOCTYPE d [<!ENTITY e "words">]>')) == "artifact_damaged"


def test_a_word_document_that_is_converted_is_followed(project):
    document = docx.Document()
    for text in (FIRST, CITED, LAST):
        document.add_paragraph(text)
    document.save(project.path / "rules.docx")
    cited = project.cite("rules.docx", "--quote", CITED)
    (project.path / "rules.docx").unlink()
    project.write("rules.odt", TestOdt().make([FIRST, CITED, LAST]))
    assert project.status(cited) == "moved"


def reading(body, styles=""):
    return read(package(body, styles))


def test_merged_cells_have_the_names_that_they_have_in_word():
    def line(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def merged(text, spans=""):
        return f"<table:table-cell {spans}>{p(text)}</table:table-cell>"

    gone = "<table:covered-table-cell/>"
    top = line(merged(""), merged("7", 'table:number-columns-spanned="2"'), gone)
    lines = line(merged("Leeds", 'table:number-rows-spanned="2"'), merged("Mill"), merged("11"))
    lines += line(gone, merged("Quay"), merged("22"))
    converted = reading(f"<table:table><table:table-header-rows>{top}</table:table-header-rows>{lines}</table:table>")
    assert names(converted, "22") == ("7", "|", "Leeds", "Quay")


def test_headings_and_lines_through_text():
    styles = "".join(
        f'<style:style style:family="text" style:name="{name}">'
        f'<style:text-properties style:text-line-through-style="{name}"/></style:style>'
        for name in ("solid", "none")
    )
    words = '<text:span text:style-name="solid">not <text:span text:style-name="none">now</text:span></text:span>'
    document = reading(f'<text:h text:outline-level="2">Terms</text:h>{p(f"May {words}")}', styles)
    assert (headings(document), inactive(document)) == ([("Terms", 2)], [("not", "struck")])
    assert document.former is document


def test_form_fields_and_controls_are_read_but_not_formerly():
    def mark(kind, *values):
        each = "".join(f'<text:param text:name="{name}" text:value="{value}"/>' for name, value in values)
        return f'<text:fieldmark text:type="vnd.oasis.opendocument.field.{kind}">{each}</text:fieldmark>'

    choice = mark("FORMDROPDOWN", ("Dropdown_ListEntry", "yes"), ("Dropdown_ListEntry", "no"), ("Dropdown_Selected", 1))
    forms = (
        '<office:forms><form><checkbox id="a" label="Paid" current-state="checked"/>'
        '<text id="b" value="0" current-value="40"/>'
        '<listbox id="c"><option label="cash"/><option label="card" current-selected="true"/></listbox>'
        "</form></office:forms>"
    )
    controls = " ".join(f'<draw:control draw:control="{key}"/>' for key in "abc")
    document = reading(forms + p(f"Say {choice} {mark('FORMCHECKBOX')} {controls}"))
    assert (document.text, document.former.text) == ("Say no ☐ ☒ Paid 40 card", "Say")
