import io
import zipfile

import docx
import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract
from structure_kit import headings, inactive, names, unit

from cite2site_adapters import AdapterError, adapter_named
from cite2site_adapters.parts import archive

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


def reading(body, **parts):
    return read(package(body, **parts))


def styled(name):
    return f'<w:pPr><w:pStyle w:val="{name}"/></w:pPr>'


def style(key, inside):
    return f'<w:style w:styleId="{key}">{inside}</w:style>'


def grid(*lines):
    return "".join(row(*(p(text) for text in line.split("|"))) for line in lines)


def boxed(inside):
    return p(f"<w:r><w:pict><w:txbxContent>{inside}</w:txbxContent></w:pict></w:r>")


def bare_field(inside, data="", result=None):
    stored = "" if result is None else f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}'
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    inside = inside if inside.startswith("<") else instruction(inside)
    return f'{begin}{inside}{stored}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def test_word_headings_go_by_a_styles_name_or_an_outline_level():
    styles = (
        style("berschrift2", '<w:name w:val="heading 2"/>')
        + style("Clause", '<w:basedOn w:val="berschrift2"/>')
        + style("Contents", '<w:basedOn w:val="berschrift2"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>')
    )
    body = p(styled("berschrift2"), "Terms") + p(styled("Clause"), "Fees") + p(styled("Contents"), "List")
    body += p('<w:pPr><w:outlineLvl w:val="0"/></w:pPr>', "Annex") + p("Words")
    assert headings(reading(body, styles=styles)) == [("Terms", 2), ("Fees", 2), ("Annex", 1)]
    assert headings(reading(p("Words"))) == []


def test_what_stands_beside_the_body_is_not_under_its_last_heading():
    assert headings(reading(p(styled("Heading1"), "Terms") + boxed(p("Aside")))) == [("Terms", 1), ("", 1)]


def test_a_paragraph_that_went_into_a_box_or_a_cell_is_still_a_unit():
    document = reading(boxed(p("One two") + p("Three")) + f"<w:tbl>{row(p('Four five') + p('Six'))}</w:tbl>")
    assert [unit(document, "paragraph", words) for words in ("two", "five")] == ["One two", "Four five"]


def test_struck_runs_stay_in_the_text_and_merge():
    body = p("  May ", run("no", "<w:strike/>"), run("t", "<w:dstrike/>"), " ", run("ever ", "<w:strike/>"), "come")
    document = reading(body + p(run("Kept", '<w:strike w:val="0"/>')))
    assert document.text == "May not ever come\n\nKept"
    assert inactive(document) == [("not ever", "struck")]
    assert not document.inactive(0, 4) and document.inactive(5, 6) == [(4, 12, "struck")]


def test_striking_is_a_toggle_between_styles():
    styles = style("Old", "<w:rPr><w:strike/></w:rPr>") + style("Older", '<w:basedOn w:val="Old"/>')
    body = p(styled("Older"), "a ", run("b ", '<w:rStyle w:val="Old"/>'), run("c", "<w:strike/>"))
    assert inactive(reading(body, styles=styles)) == [("a", "struck"), ("c", "struck")]


def test_struck_text_is_found_in_a_note_with_its_own_mark():
    mark = '<w:r><w:footnoteReference w:customMarkFollows="1" w:id="1"/><w:t>*</w:t></w:r>'
    note = p(" * Net ", run("of tax", "<w:strike/>")) + p("Or ", run("not", "<w:strike/>"))
    document = reading(p("Fee", mark), footnotes=f'<w:footnote w:id="1">{note}</w:footnote>')
    assert inactive(document) == [("of tax", "struck"), ("not", "struck")]


def test_a_value_that_slides_into_an_empty_cell_changes_the_setting_of_the_whole():
    before, after = (
        reading(f"<w:tbl>{grid('Duty|Owner|Tenant', line)}</w:tbl>") for line in ("Roof|pays|", "Roof||pays")
    )
    assert before.text == after.text
    assert (names(before, "pays"), names(after, "pays")) == (("Owner", "|", "Roof"), ("Tenant", "|", "Roof"))
    assert names(before, before.text) != names(after, after.text)


def test_merged_cells_name_all_that_they_cover():
    down, covered = '<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>', "<w:tcPr><w:vMerge/></w:tcPr>"
    across = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>'
    head = row(p(""), across + p("7"), properties="<w:tblHeader/>")
    rows = head + row(down + p("Leeds"), p("Mill"), p("11")) + row(covered + p(""), p("Quay"), p("22"))
    assert names(reading(f"<w:tbl>{rows}</w:tbl>"), "22") == ("7", "|", "Leeds", "Quay")


def test_a_table_style_with_a_bold_first_row_marks_a_header():
    styles = style("Fine", '<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>')
    for look, expected in (("04A0", ("Owner", "|", "Roof")), ("0400", ("|", "Roof"))):
        about = f'<w:tblPr><w:tblStyle w:val="Fine"/><w:tblLook w:val="{look}"/></w:tblPr>'
        document = reading(f"<w:tbl>{about}{grid('Duty|Owner', 'Roof|pays')}</w:tbl>", styles=styles)
        assert names(document, "pays") == expected


def test_a_table_in_a_text_box_has_names_and_prose_has_none():
    document = reading(p("Prose") + boxed(f"<w:tbl>{grid('Item|Fee', 'Rent|10')}</w:tbl>"))
    assert (names(document, "10"), names(document, "Prose")) == (("Fee", "|", "Rent"), None)


CHOICES = '<w:listEntry w:val="approved"/><w:listEntry w:val="refused"/>'
ITEMS = '<w:listItem w:value="n" w:displayText="no"/>'


@pytest.mark.parametrize(
    ("inside", "shown"),
    [
        (bare_field("FORMDROPDOWN", f"<w:ddList>{CHOICES}</w:ddList>"), "approved"),
        (bare_field("FORMDROPDOWN", f'<w:ddList><w:default w:val="1"/>{CHOICES}</w:ddList>', ""), "refused"),
        (bare_field("FORMDROPDOWN", f'<w:ddList><w:result w:val="1"/>{CHOICES}</w:ddList>'), "refused"),
        (bare_field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
        (bare_field("FORMCHECKBOX", '<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "☐"),
        ('<w:sdt><w:sdtPr><w:checkbox><w:checked w:val="1"/></w:checkbox></w:sdtPr><w:sdtContent/></w:sdt>', "☒"),
        (f'<w:sdt><w:sdtPr><w:dropDownList w:lastValue="n">{ITEMS}</w:dropDownList></w:sdtPr></w:sdt>', "no"),
        (bare_field(instruction("SYM") + instruction('BOL 109 \\f "Symbol" \\s 10')), "μ"),
        (bare_field("symbol 0x2264 \\u", result=""), "≤"),
        (bare_field('SYMBOL 150 \\f "Arial"'), "–"),
        (bare_field("SYMBOL 254 \\f Wingdings"), "\uf0fe"),
        ('<w:fldSimple w:instr="SYMBOL 179 \\f Symbol"/>', "≥"),
        (bare_field("EQ \\f(1,2)"), "(1/2)"),
        (bare_field("eq \\F(1,5;\\r(3;x))"), "((1,5)/(³√(x)))"),
        (bare_field("EQ 10\\s\\up8(2) + \\i\\su(1,5,f(n))"), "10² + ∑₁⁵f(n)"),
        (bare_field("EQ \\b\\bc\\[(\\a\\al\\co2(1,2))"), "[1;2]"),
        (bare_field('EQ \\* jc2 \\* "Font:MS Mincho" \\* hps10 \\o\\ad(\\s\\up 9(おおさか),大阪)'), "大阪"),
        (bare_field(instruction("EQ \\f(") + bare_field("SYMBOL 112 \\f Symbol") + instruction(",2)")), "(π/2)"),
        (bare_field("MACROBUTTON NoMacro Not agreed"), "Not agreed"),
    ],
)
def test_a_field_without_stored_text_reads_as_word_shows_it_and_formerly_as_nothing(inside, shown):
    document = reading(p("It is ", inside, "."))
    assert (document.text, document.former.text) == (f"It is {shown}.", "It is .")


def test_a_fields_stored_result_is_read_once_and_such_a_file_is_its_own_former():
    document = reading(p(bare_field("SYMBOL 112 \\f Symbol", result="π"), bare_field('XE "Index"')))
    assert document.text == "π" and document.former is document


def test_an_unclosed_or_very_deep_equation_keeps_its_figures():
    assert "7" in reading(p(bare_field("EQ " + "\\f(" * 5000 + "7"))).text
