import base64
import io
import json
import shutil
import subprocess

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm
from harness import need

from cite2site.notes import word
from cite2site.notes.prose import MARK, Reference
from cite2site_adapters import adapter_named

WALL = {"type": "book", "title": "The Wall"}
BEGIN, SEPARATE, END = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end"))


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def opened(code):
    """Word splits a long instruction among runs."""
    pieces = (f"<w:r><w:instrText>{code[at : at + 30]}</w:instrText></w:r>" for at in range(0, len(code), 30))
    return BEGIN + "".join(pieces) + SEPARATE


def record(**item):
    return json.dumps({"citationItems": [{"itemData": WALL, **item}]})


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def attach(owner, kind, xml):
    part = Part(PackURI(f"/word/{kind}.xml"), "application/xml", xml.encode())
    owner.relate_to(part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}")


def made(*paragraphs):
    document = docx.Document()
    for each in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{each}</w:p>"))
    return saved(document)


def from_markdown(source):
    need(shutil.which("pandoc"), "pandoc")
    command = ["pandoc", "-f", "markdown-citations", "-t", "docx", "-o", "-"]
    return subprocess.run(command, input=source.encode(), capture_output=True, check=True).stdout


def read(data):
    """Each character that is no mark must be the canonical text's own."""
    text = adapter_named("docx").read(data, "a.docx", {}).text
    found = word.read("a.docx", text, data)
    notes = [each for note in found.footnotes.values() for each in note]
    for each in (*found.paragraphs, *notes, *found.entries.values()):
        assert all(char in (MARK, text[slice(*each.span(at, at + 1))]) for at, char in enumerate(each.text))
    return found


def shown(paragraphs):
    return [(each.kind, each.text.replace(MARK, "@")) for each in paragraphs]


def references(paragraphs):
    return [each for paragraph in paragraphs for marked in paragraph.marks.values() for each in marked]


@pytest.mark.parametrize(
    ("code", "locator"),
    [
        (f" ADDIN ZOTERO_ITEM CSL_CITATION {record(locator='4-6')} ", "p. 4-6"),
        (f"ADDIN ZOTERO_ITEM CSL_CITATION {record(locator='2', label='chapter')} RNDabc", "chapter 2"),
        (f"ADDIN CSL_CITATION {record(suffix=', p. 4')}", "p. 4"),
        (f"ADDIN CSL_CITATION{record()}", ""),
    ],
)
def test_a_reference_managers_field_is_one_mark(code, locator):
    found = read(made(run("“Safe” ") + opened(code) + run("(Lund ") + run("2001)") + END + run(".")))
    assert shown(found.paragraphs) == [("text", "“Safe” @.")]
    assert references(found.paragraphs) == [Reference("csl", json.dumps(WALL), locator)]


def test_mendeleys_content_control_is_a_citation():
    tag = "MENDELEY_CITATION_v3_" + base64.b64encode(record().encode()).decode()
    control = f'<w:sdt><w:sdtPr><w:tag w:val="{tag}"/></w:sdtPr><w:sdtContent>{run("[1]")}</w:sdtContent></w:sdt>'
    assert references(read(made(run("So ") + control)).paragraphs) == [Reference("csl", json.dumps(WALL))]


def test_a_bookmark_with_a_stored_record_is_a_citation():
    start, end = '<w:bookmarkStart w:id="1" w:name="ZOTERO_BREF_a"/>', '<w:bookmarkEnd w:id="1"/>'
    document = docx.Document(io.BytesIO(made(run("So ") + start + run("(1)") + end + run("."))))
    code = f"ZOTERO_ITEM CSL_CITATION {record()}"
    pieces = enumerate((code[:40], code[40:]), 1)
    stored = "".join(f'<property name="ZOTERO_BREF_a_{at}"><lpwstr>{each}</lpwstr></property>' for at, each in pieces)
    attach(document.part.package, "custom-properties", f"<Properties>{stored}</Properties>")
    found = read(saved(document))
    assert shown(found.paragraphs) == [("text", "So @.")]
    assert references(found.paragraphs) == [Reference("csl", json.dumps(WALL))]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_field_in_a_note_belongs_to_the_note_that_is_called(kind):
    document = docx.Document(
        io.BytesIO(made(*(run(f"Text {n}. ") + f'<w:r><w:{kind}Reference w:id="{n}"/></w:r>' for n in (7, 3))))
    )
    cited = opened(f"ADDIN ZOTERO_ITEM CSL_CITATION {record(locator='4')}") + run("Ibid., 4.") + END
    notes = "".join(
        f'<w:{kind} w:id="{n}"><w:p>{inside}</w:p></w:{kind}>' for n, inside in ((3, run(" See ") + cited), (7, ""))
    )
    attach(document.part, f"{kind}s", f"<w:{kind}s {nsdecls('w')}>{notes}</w:{kind}s>")
    found = read(saved(document))
    assert shown(found.paragraphs) == [("text", "Text 7.@"), ("text", "Text 3.@")]
    empty, full = (found.footnotes.get(call.name, []) for call in references(found.paragraphs))
    assert (empty, shown(full)) == ([], [("text", "See @")])
    assert references(full) == [Reference("csl", json.dumps(WALL), "p. 4")]


@pytest.mark.parametrize(
    "field",
    [
        opened('ADDIN ZOTERO_ITEM CSL_CITATION {"cit') + run("(Lund)") + END,
        opened('ADDIN CSL_CITATION {"citationItems": [3]}') + run("(Lund)") + END,
        opened(f"ADDIN CSL_CITATION {record()}") + run("(Lund)"),
    ],
)
def test_a_damaged_field_keeps_its_words_and_spoils_nothing_else(field):
    found = read(made(run("So ") + field, run("Next [@k].")))
    assert shown(found.paragraphs) == [("text", "So (Lund)"), ("text", "Next @.")]
    assert [each.offset for each in found.problems] == [3]


def test_generated_lists_are_no_prose():
    contents = opened("TOC \\o") + run("References") + END
    first = opened("ADDIN ZOTERO_BIBL {} CSL_BIBLIOGRAPHY") + run("[1] Lund, “The Wall”.")
    found = read(made(contents, run("Before."), first, run("[2] Berg."), END, run("After.")))
    assert shown(found.paragraphs) == [("text", "Before."), ("text", "After.")]
    assert list(found.entries) == ["1", "2"]


def test_tracked_changes_are_accepted():
    gone = opened(f"ADDIN CSL_CITATION {record()}") + run("(Lund)") + END
    found = read(made(f"{run('It is ')}<w:del>{gone}</w:del><w:ins>{run('safe [cite:wall]')}</w:ins>"))
    assert shown(found.paragraphs) == [("text", "It is safe @")]
    assert references(found.paragraphs) == [Reference("cite", "wall")]


def test_block_quotes_are_known_by_style_or_by_an_indent_after_a_colon():
    document = docx.Document()
    for text, style, indent in [
        ("a", "Quote", 0), ("b", "Intense Quote", 0), ("He wrote:", None, 0), ("c", None, 1), ("d", None, 1),
        ("So.", None, 0), ("e", None, 1), ("These:", None, 0), ("f", "List Bullet", 1),
    ]:  # fmt: skip
        document.add_paragraph(text, style).paragraph_format.left_indent = Cm(indent)
    assert [each.text for each in read(saved(document)).paragraphs if each.kind == "block_quote"] == list("abcd")


def test_comments_headers_and_footers_hold_no_references():
    document = docx.Document()
    document.add_comment(document.add_paragraph("Body").runs, "[@no]")
    document.sections[0].header.paragraphs[0].text = document.sections[0].footer.paragraphs[0].text = "[@no]"
    assert shown(read(saved(document)).paragraphs) == [("text", "Body")]


def test_prose_under_a_heading_like_that_of_a_list_stays_prose():
    texts = ["Sources", "We read letters.", "References", "Lund 2001.", "It holds [@k].", "Appendix A", "More."]
    found = read(made(*map(run, texts)))
    assert [text for _, text in shown(found.paragraphs)] == ["We read letters.", "It holds @.", "Appendix A", "More."]
    assert [each.text for each in found.entries.values()] == ["Lund 2001."]


def test_a_document_from_pandoc():
    found = read(
        from_markdown(
            "# Walls\n\n"
            '"Safe"^[Lund, 4.] says [this *page*](https://a.org/x#y), [see @a, p. 4; @b] and [src:K, p. 2].\n\n'
            "> Quoted `[@no]` words [me@a.org] (https://b.org/z).\n\n"
            "```\n[@no]\n```\n\n# References\n\n3. Lund.\n4. Berg.\n\n# Notes\n\nLast.\n"
        )
    )
    assert shown(found.paragraphs) == [
        ("heading", "Walls"),
        ("text", "“Safe”@ says this page@, @ and @."),
        ("block_quote", "Quoted [@no] words [me@a.org] (@)."),
        ("heading", "Notes"),
        ("text", "Last."),
    ]
    assert references(found.paragraphs) == [
        Reference("footnote", "footnote 1"),
        Reference("url", "https://a.org/x#y"),
        Reference("key", "a", "p. 4"),
        Reference("key", "b"),
        Reference("src", "K", "p. 2"),
        Reference("url", "https://b.org/z"),
    ]
    assert found.paragraphs[2].code == [(7, 12)]
    assert shown(found.footnotes["footnote 1"]) == [("text", "Lund, 4.")]
    assert {key: each.text for key, each in found.entries.items()} == {"3": "Lund.", "4": "Berg."}


def test_a_file_that_is_no_word_document_is_a_problem():
    found = word.read("a.docx", "words", b"words")
    assert (found.paragraphs, len(found.problems)) == ([], 1)
