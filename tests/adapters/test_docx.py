import io
import zipfile

import docx
import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract

from cite2site_adapters import AdapterError, adapter_named, archive

TRANSITIONAL = "http://schemas.openxmlformats.org/{}/2006/{}"
STRICT = "http://purl.oclc.org/ooxml/{}/{}"


class TestDocx(AdapterContract):
    name = "rules.docx"

    def make(self, paragraphs):
        document = docx.Document()
        for text in paragraphs:
            document.add_paragraph(text)
        document.save(file := io.BytesIO())
        return file.getvalue()


def package(body, edition=TRANSITIONAL, prolog="", **parts):
    """Each part is named for its relationship, which is also its ID."""
    links = edition.format("officeDocument", "relationships")
    spaces = (
        f'xmlns:w="{edition.format("wordprocessingml", "main")}" xmlns:r="{links}" xmlns:v="urn:vml" '
        f'xmlns:m="{edition.format("officeDocument", "math")}" xmlns:mc="urn:compatibility"'
    )

    def relationships(targets):
        each = (f'<Relationship Id="{name}" Type="{links}/{name}" Target="{to}"/>' for name, to in targets.items())
        return f"<Relationships>{''.join(each)}</Relationships>"

    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("_rels/.rels", relationships({"officeDocument": "/text/main2.xml"}))
        packed.writestr("text/main2.xml", f"{prolog}<w:document {spaces}><w:body>{body}</w:body></w:document>")
        packed.writestr("text/_rels/main2.xml.rels", relationships({name: f"{name}.xml" for name in parts}))
        for name, inside in parts.items():
            packed.writestr(f"text/{name}.xml", f"<w:{name} {spaces}>{inside}</w:{name}>")
    return file.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*inside):
    return f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in inside)}</w:p>"


def row(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"


def field(instruction, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{s}"/></w:r>' for s in ("begin", "separate", "end"))
    return begin + instruction + separate + run(result) + end


def instruction(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


def read(data):
    return adapter_named("docx").read(data, "a.docx", {})


def listing(data):
    document = read(data)
    return [(document.address(*span), document.passage(*span)) for span in document.parts(0, len(document.text))]


def refusal(data):
    with pytest.raises(AdapterError) as caught:
        read(data)
    return caught.value


@pytest.mark.parametrize("edition", [TRANSITIONAL, STRICT])
def test_tracked_changes_read_as_accepted(edition):
    gone = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
    body = (
        p("Pay ", "<w:del><w:r><w:delText>12</w:delText><w:tab/></w:r></w:del>", f"<w:ins>{run('15')}</w:ins>")
        + p(f"<w:moveFrom>{run('Moved.')}</w:moveFrom>")
        + p(gone, "One ")
        + p("line.", f"<w:moveTo>{run(' Moved.')}</w:moveTo>")
        + f"<w:tbl>{row(p('old'), properties='<w:del/>')}{row(p('new'))}</w:tbl>"
    )
    assert listing(package(body, edition)) == [
        ("paragraph 1", "Pay 15"),
        ("paragraph 2", "One line. Moved."),
        ("table 1, row 1, column 1", "new"),
    ]


def test_wrapped_text_and_field_results_are_read_but_not_instructions():
    nested = instruction("IF ") + field(instruction("REF a"), "inner") + instruction(" = 1")
    inside = p(
        f"<w:hyperlink>{run('a')}</w:hyperlink><w:smartTag>{run('b')}</w:smartTag>",
        f"<w:sdt><w:sdtPr/><w:sdtContent>{run('c')}</w:sdtContent></w:sdt>",
        field(nested, "d"),
        f'<w:fldSimple w:instr="DATE">{run("e")}</w:fldSimple>',
        "<w:r><w:tab/><w:t>f</w:t><w:noBreakHyphen/><w:t>g</w:t><w:br/><w:commentReference/><w:t>h</w:t></w:r>",
    )
    body = f"<w:sdt><w:sdtContent>{inside}</w:sdtContent></w:sdt>"
    assert read(package(body, comments=p("private"))).text == "abcde\tf\u2011g\nh"


def test_styles_hide_and_raise_text_through_their_ancestors_even_in_a_circle():
    styles = (
        '<w:style w:styleId="Up"><w:basedOn w:val="Power"/><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
        '<w:style w:styleId="Power"><w:basedOn w:val="Up"/></w:style>'
        '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    )
    power, secret = '<w:rStyle w:val="Power"/>', '<w:rStyle w:val="Secret"/>'
    body = p("10", run("-", power), run("2", power), run(" x", secret), run(" y", secret + '<w:vanish w:val="0"/>'))
    assert read(package(body + p(run("z", "<w:vanish/>")), styles=styles)).text == "10⁻² y"


def test_a_drop_capital_is_part_of_its_word():
    assert read(package(p('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', "T") + p("he gate"))).text == "The gate"


def test_the_symbol_font_reads_as_it_is_shown():
    body = p('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "5 ", run("m", '<w:rFonts w:ascii="Symbol"/>'), "g")
    assert read(package(body)).text == "≥5 μg"


def test_a_formula_keeps_its_structure():
    one, two, x = (f"<m:r><m:t>{text}</m:t></m:r>" for text in "12x")
    half = f"<m:f><m:num>{one}</m:num><m:den>{two}</m:den></m:f>"
    square = f"<m:sSup><m:e><m:d><m:e>{x}<w:del>{one}</w:del></m:e></m:d></m:e><m:sup>{two}</m:sup></m:sSup>"
    assert read(package(p("So ", f"<m:oMath>{half}{square}</m:oMath>"))).text == "So (1/2)(x)²"


def test_notes_and_boxes_stand_once_after_the_body():
    box = f"<v:shape><w:txbxContent>{p('Boxed.')}</w:txbxContent></v:shape>"
    body = p(
        "The fee",
        '<w:del><w:r><w:footnoteReference w:id="3"/></w:r></w:del><w:r><w:footnoteReference w:id="7"/></w:r>',
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>",
        "</mc:AlternateContent></w:r>",
        " is due.",
        '<w:r><w:endnoteReference w:customMarkFollows="1" w:id="7"/><w:t>*</w:t></w:r>',
    )
    footnotes = f'<w:footnote w:id="3">{p("Cut.")}</w:footnote><w:footnote w:id="7">{p("In euros.")}</w:footnote>'
    data = package(body, footnotes=footnotes, endnotes=f'<w:endnote w:id="7">{p("*", " In March.")}</w:endnote>')
    assert listing(data) == [
        ("paragraph 1", "The fee is due."),
        ("text box 1", "Boxed."),
        ("footnote 1", "In euros."),
        ("endnote 1", "In March."),
    ]
    document = read(data)
    assert document.passage(*document.region("footnote", "1")[:2]) == "In euros."


def test_only_headers_that_a_page_shows_are_read_and_without_page_numbers():
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:footerReference w:type="first" r:id="footer"/></w:sectPr>'
    )
    header = p("Draft ", field(instruction(" PAGE "), "7"))
    data = package(p(f"<w:pPr>{section}</w:pPr>") + section, header=header, footer=p("Switched off"))
    assert listing(data) == [("header 1", "Draft")]


def test_cells_are_addressed_by_the_grid_and_a_nested_table_has_its_own_number():
    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + p("a")
    body = f"<w:tbl>{row(wide, f'<w:tbl>{row(p(FIRST))}</w:tbl>' + p('b'))}</w:tbl>" + p() + p("c")
    assert listing(package(body)) == [
        ("table 1, row 1, column 1", "a"),
        ("table 2, row 1, column 1", FIRST),
        ("table 1, row 1, column 3", "b"),
        ("paragraph 1", "c"),
    ]


def test_an_embedded_file_that_is_not_read_is_warned_of():
    assert "not read" in read(package('<w:altChunk r:id="chunk"/>', chunk="")).warnings[0]


@pytest.mark.parametrize(
    ("inside", "status"),
    [
        ([run("Members pay 12 "), run("eur", "<w:b/>"), "os a year, due in March."], "resolved"),
        (["Members pay 12", f"<w:ins>{run('0')}</w:ins>", " euros a year, due in March."], "changed"),
        (["Members pay 1", run("2", '<w:vertAlign w:val="superscript"/>'), " euros a year, due in March."], "changed"),
        ([f"<w:del>{run(CITED)}</w:del>"], "changed"),
        ([run(CITED, "<w:vanish/>")], "changed"),
    ],
)
def test_formatting_keeps_a_citation_and_a_change_of_words_fails_it(project, inside, status):
    project.write("a.docx", package(p(FIRST) + p(CITED) + p(LAST)))
    cited = project.cite("a.docx", "--quote", CITED)
    project.write("a.docx", package(p(FIRST) + p(*inside) + p(LAST)))
    assert project.status(cited) == status


def test_entities_are_refused_and_never_resolved(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    for value in (f'SYSTEM "{(tmp_path / "secret").as_uri()}"', '"swordfish"'):
        error = refusal(package(p("a &e; b"), prolog=f"<!DOCTYPE d [<!ENTITY e {value}>]>"))
        assert "entities" in error.message and "swordfish" not in error.message


def test_what_is_not_a_readable_document_is_refused_by_name(monkeypatch):
    assert refusal(b"%PDF-1.7").code == "artifact_mislabelled"
    assert refusal(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")).code == "artifact_encrypted"
    assert refusal(package("<w:sdt>" * 5000 + "</w:sdt>" * 5000)).code == "artifact_damaged"
    monkeypatch.setattr(archive, "MOST_EXPANDED", 10_000)
    assert refusal(package(p("a" * 20_000))).code == "artifact_too_large"


def test_the_deepest_nesting_that_parses_is_read():
    body = p("deep")
    for _ in range(80):
        body = f"<w:tbl>{row(body)}</w:tbl>"
    assert read(package(body)).text == "deep"
