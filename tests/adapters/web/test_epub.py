import io
import zipfile
from urllib.parse import quote

import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract
from structure_kit import headings, inactive, names, unit

from cite2site_adapters import AdapterError, adapter_named


def book(chapters, spine=None, locked=None, prolog=""):
    names = [f"text/part {number}.xhtml" for number in range(len(chapters))]
    items = "".join(
        f'<item id="c{at}" href="../{quote(name)}" media-type="application/xhtml+xml"/>'
        for at, name in enumerate(names)
    )
    order = "".join(f'<itemref idref="c{at}"/>' for at in spine or range(len(chapters)))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        root = '<rootfiles><rootfile full-path="meta/book.opf"/></rootfiles>'
        packed.writestr("META-INF/container.xml", f"<container>{root}</container>")
        packed.writestr("meta/book.opf", f"<package><manifest>{items}</manifest><spine>{order}</spine></package>")
        for name, body in zip(names, chapters, strict=True):
            packed.writestr(name, f'<?xml version="1.0"?>{prolog}<html><head><title/></head><body>{body}</body></html>')
        if locked:
            packed.writestr("META-INF/encryption.xml", f'<encryption><CipherReference URI="{locked}"/></encryption>')
    return file.getvalue()


class TestEpub(AdapterContract):
    name = "book.epub"

    def make(self, paragraphs):
        return book([f"<p>{text}</p>" for text in paragraphs])


def read(data):
    return adapter_named("epub").read(data, "a.epub", {})


def refusal(data):
    with pytest.raises(AdapterError) as caught:
        read(data)
    return caught.value.code


def test_chapters_follow_the_spine_and_a_file_outside_it_is_not_read():
    document = read(book(["<h1>Last</h1><p>End.</p>", "<p>Start.</p>", "<p>Cut.</p>"], spine=[1, 0]))
    assert document.text == "Start.\n\nLast\n\nEnd."
    assert document.address(document.text.index("End."), len(document.text)) == "chapter 2, paragraph 2"
    assert document.passage(*document.region("chapter", "2")[:2]) == "Last\n\nEnd."


def test_xhtml_is_read_as_xhtml():
    body = '<script src="a.js"/><p>Caf&eacute;<span hidden=""/> <![CDATA[a < b]]><br></br>next</p>'
    assert read(book([body])).text == "Café a < b\nnext"


def test_a_declared_entity_stands_by_its_name_and_is_not_resolved(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    prolog = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert read(book(["<p>a &e; b</p>"], prolog=prolog)).text == "a &e; b"


def test_the_page_numbers_of_a_new_edition_do_not_fail_a_citation(project):
    project.write("a.epub", book([f"<p>{FIRST} {CITED} {LAST}</p>"]))
    cited = project.cite("a.epub", "--quote", CITED)
    broken = CITED.replace("euros", '<span epub:type="pagebreak">[31]</span>euros')
    project.write("a.epub", book([f"<p>{FIRST}</p>", f"<p>{broken} {LAST}</p>"]))
    assert project.status(cited) == "resolved"


def test_drm_is_refused_but_an_obfuscated_font_is_not():
    assert refusal(book([FIRST], locked="text/part%200.xhtml")) == "artifact_encrypted"
    assert read(book([FIRST], locked="fonts/serif.otf")).text == FIRST


def test_a_book_that_lacks_a_chapter_is_refused():
    assert refusal(book([FIRST], spine=[0, 1])) == "artifact_damaged"


def test_a_book_has_headings_struck_text_tables_and_inputs_as_a_page_has():
    table = "<table><tr><th>Town</th><th>Fee</th></tr><tr><td>Leeds</td><td>40</td></tr></table>"
    document = read(book(["<h2>One</h2><p><s>Gone</s></p>", f'{table}<p><input value="Ann"/></p>']))
    assert (headings(document), inactive(document)) == ([("One", 2)], [("Gone", "struck")])
    assert (names(document, "40"), unit(document, "chapter", "Gone")) == (("Fee", "|", "Leeds"), "One\n\nGone")
    assert document.text == f"{document.former.text}\n\nAnn"
