import quopri
import time

import pytest
from adapter_contract import CITED, FIRST, LAST, AdapterContract
from structure_kit import headings, inactive, names

from cite2site_adapters import AdapterError, adapter_named
from cite2site_adapters.web.visible import read_page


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


def test_headings_have_their_levels():
    page = "<h1>Club</h1><p>Words<h3><a>Fees</a></h3><div role=heading aria-level=2>Guests</div>"
    assert headings(read(page)) == [("Club", 1), ("Fees", 3), ("Guests", 2)]


@pytest.mark.parametrize(
    "struck",
    [
        "<s>not  ever</s>",
        "<del>n</del><strike>ot</strike> <s><b>ever</b></s>",
        '<span style="color:red; TEXT-DECORATION: underline line-through">not ever</span>',
        '<span style="text-decoration-line:line-through">not <i style="text-decoration:none">ever</i></span>',
    ],
)
@pytest.mark.parametrize("depth", [1, 600])
def test_struck_words_stay_and_are_inactive(struck, depth):
    document = read(f"{'<div>' * depth}  May   {struck} come")
    assert (document.text, inactive(document)) == ("May not ever come", [("not ever", "struck")])


def test_struck_blocks_merge():
    assert inactive(read("<del><p>One<pre> two</pre></del><p>three")) == [("One\n\n two", "struck")]


def test_declared_headers_name_a_cell():
    document = read(
        "<table><caption>Sales</caption><thead><tr><td rowspan=2><td colspan=2>2024<tr><td>Spring<td>Autumn</thead>"
        "<tr><th rowspan=2>Leeds<td rowspan=2>11<td rowspan=2>12<tr><tr><td>9<th scope=row>York<td>33</table>"
    )
    assert names(document, "12") == ("2024", "Autumn", "|", "Leeds")
    assert names(document, "33") == ("2024", "Autumn", "|", "York")
    assert names(document, "Sales") is None


def test_a_list_of_labels_in_th_has_no_header_row():
    assert names(read("<table><tr><th>Age<td>many<tr><th>Fee<td>40</table>"), "40") == ("|", "Fee")


def test_a_nested_table_is_named_from_the_outside_in():
    inner = "<table><tr><th>Term<th>Fee<tr><td>Spring<td>40</table>"
    document = read(f"<table><tr><th>Town<th>Prices<tr><td>Leeds<td>{inner}</table>")
    assert names(document, "40") == ("Prices", "|", "Leeds", "Fee", "|", "Spring")


def test_aria_roles_make_a_table():
    rows = [("columnheader", "Town", "Fee"), ("cell", "Leeds", "40")]
    page = "".join(f"<div role=row><p role={role}>{a}<p role={role}>{b}</div>" for role, a, b in rows)
    assert names(read(f"<div role=table>{page}</div>"), "40") == ("Fee", "|", "Leeds")


@pytest.mark.parametrize(
    "page",
    [
        "<table role=presentation><tr><td>Town<td>Fee<tr><td>Leeds<td>40</table>",
        "<table><tr><td>40</table>",
        "<table><tr><td>Home<td>News<td>Shop<tr><td>Menu<td><h1>Our prices</h1><p>It is 40 a year.<td>Links</table>",
    ],
)
def test_a_layout_table_gives_no_setting(page):
    assert names(read(page), "40") is None


def test_the_options_that_are_not_chosen_are_hidden():
    page = "<select><option>yes<optgroup><option {}>no</optgroup></select>"
    assert inactive(read(page.format(""))) == [("no", "hidden")]
    assert inactive(read(page.format("selected"))) == [("yes", "hidden")]


def test_inputs_are_read_but_not_formerly_nor_in_a_notebook():
    page = "<p><input type=checkbox checked>Paid <input value=40> <input type=hidden value=x><input type=radio>euros"
    document = read(page)
    assert document.text == "☒ Paid 40 ☐ euros"
    assert document.former.text == read_page(page).paragraphs[0].text == "Paid euros"


def test_a_check_box_by_itself_counts_only_in_a_table():
    document = read("<input type=checkbox><p>Words")
    assert document.text == "Words" and document.former is document
    assert names(read("<table><tr><td>Paid<td><input type=checkbox></table>"), "☐") == ("|", "Paid")
