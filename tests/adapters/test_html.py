import quopri
import time

import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract

from cite2site_adapters import AdapterError, adapter_named


class TestHtml(AdapterContract):
    name = "page.html"

    def make(self, paragraphs):
        return f"<!doctype html><title>Rules</title>{''.join(f'<p>{text}' for text in paragraphs)}".encode()


class TestMhtml(TestHtml):
    name = "page.mhtml"

    def make(self, paragraphs):
        part = b"--B\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
        head = b'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="B"\n\n'
        page = quopri.encodestring(super().make(paragraphs))
        return (head + part + page + b"\n" + part + b"<p>A frame.\n--B--\n").replace(b"\n", b"\r\n")


def read(page, **options):
    return adapter_named("html").read(page if isinstance(page, bytes) else page.encode(), "a.html", options)


def refusal(page, **options):
    with pytest.raises(AdapterError) as caught:
        read(page, **options)
    return caught.value.code


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>x</script>",
        "<style>x</style>",
        "<template><p>x</p></template>",
        "<noscript><p>x</p></noscript>",
        "<!-- <p>x -->",
        "<span hidden><b>x</b></span>",
        '<span style="color: red; DISPLAY : none !important">x</span>',
        '<span style="visibility:hidden">x</span>',
        "<svg><title>x</title></svg>",
        "<iframe>x</iframe>",
        '<img alt="x" title="a > x">',
    ],
)
def test_what_a_browser_does_not_show_is_left_out(unseen):
    assert read(f"<head><noscript><img>x</noscript><title>x</title></head><p>a{unseen}b").text == "ab"


def test_blocks_separate_words_and_inline_markup_does_not():
    page = "<div>un<b>til</b> \n <i> now</i><p>1</p>2 <br> 3</div><table><tr><td>4<td>5</table><ul><li>6<li>7</ul>"
    assert read(page).text.split("\n\n") == ["until now", "1", "2\n3", "4", "5", "6", "7"]


def test_raised_figures_and_formulas_keep_their_meaning():
    page = (
        "10<sup><a>2</a></sup> H<sub>2</sub>O 2<sup>1.5</sup> 1<sup>st</sup> <math><mfrac><mn>1</mn><mn>2</mn></mfrac>"
    )
    assert read(page).text == "10² H₂O 2¹.⁵ 1st (1/2)"


def test_preformatted_text_is_code_whose_indentation_counts(project):
    project.write("a.html", "<pre>if late:\n    fine()\n    warn()</pre>")
    cited = project.cite("a.html", "--quote", "if late: fine() warn()")
    project.write("a.html", "<pre><div><b>if</b> late:</div><div>    fine()<br></div><div>    warn()</div></pre>")
    assert project.status(cited) == "resolved"
    project.write("a.html", "<pre>if late:\n    fine()\nwarn()</pre>")
    assert project.status(cited) == "changed"


def test_hiding_a_passage_fails_its_citation(project):
    project.write("a.html", f"<p>{FIRST}<p>{CITED}<p>{LAST}")
    cited = project.cite("a.html", "--quote", CITED)
    project.write("a.html", f"<p>{FIRST}<p hidden>{CITED}<p>{LAST}")
    assert project.status(cited) == "changed"


@pytest.mark.parametrize(
    ("declaration", "codec", "words"),
    [
        ('<meta charset="ISO-8859-1">', "cp1252", "“3 €”"),
        ('<!-- <meta charset=koi8-r> --><meta content="text/html; charset=x-sjis">', "cp932", "①大阪"),
        ('<?xml version="1.0" encoding="windows-1251"?>', "cp1251", "Привет"),
        ("<meta charset=iso-2022-jp>", "iso2022_jp", "大阪"),
        ("<meta charset=koi8-r>", "utf-16", "大阪"),
    ],
)
def test_a_page_is_decoded_as_it_declares_and_reads_the_same_once_saved_as_utf_8(declaration, codec, words):
    page = f"{declaration}<p>{words}"
    document = read(page.encode(codec))
    assert (document.text, document.options, document.warnings) == (words, {}, ())
    assert read(page).text == words


def test_a_given_encoding_overrules_the_page_and_is_recorded_only_while_it_is_needed():
    page = "<meta charset=latin1><p>Привет"
    document = read(page.encode("cp1251"), encoding="windows-1251")
    assert (document.text, document.options) == ("Привет", {"encoding": "cp1251"})
    document = read(page, encoding="cp1251")
    assert (document.text, document.options) == ("Привет", {})
    assert refusal(page, encoding="base64") == "encoding_unknown"


def test_a_guess_at_the_encoding_names_the_flag():
    document = read("<p>café".encode("cp1252"))
    assert (document.text, document.options) == ("café", {"encoding": "cp1252"})
    assert "--encoding" in document.warnings[0]


def test_a_stray_byte_does_not_spoil_the_rest_of_a_page():
    document = read("<meta charset=utf-8><p>大阪 caf".encode() + b"\xe9")
    assert document.text == "大阪 café" and document.warnings


@pytest.mark.parametrize("opening", ["<div>", "<ul><li>", "<span>", "<b><p>"])
def test_very_deep_nesting_is_read_quickly(opening):
    began = time.process_time()
    assert read(opening * 100_000 + "a<i>b</i><span hidden>x</span><div>c</div>d").text == "ab\n\nc\n\nd"
    assert time.process_time() - began < 10


def test_nesting_that_cannot_be_flattened_is_refused():
    assert refusal("<div hidden>" * 100_000) == "artifact_too_large"


def test_a_single_file_gives_its_page_alone_and_is_refused_when_cut():
    data = TestMhtml().make([FIRST])
    assert read(data).text == FIRST
    assert refusal(data[:-12]) == "artifact_damaged"


def test_a_pdf_under_this_name_is_refused():
    assert refusal(b"%PDF-1.7") == "artifact_mislabelled"
