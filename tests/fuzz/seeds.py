"""Files to start from, made as the tests make theirs."""

import io
import zipfile

from adapter_contract import CITED, FIRST, LAST

WORDS = [FIRST, CITED, LAST, CITED]
PAGE = (
    '<meta charset="latin1"><h1>Fees</h1><p>Up by 10<sup>2</sup><br>a <b style="display:none">x</b>ﬁne</p>'
    "<pre>def f():\n  pass</pre><table><tr><td>1<td>500</table><math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>"
    '<span role="doc-pagebreak">12</span><!-- c --><![CDATA[x]]><script>1</script><svg><text>t</text></svg>'
)
ROWS = [["crop", "plot", "kilos"], ["leek", "north", 40], ["leek", "south", 40], ["kale", None, "=1+1"], ["bean"]]


def unpacked(data):
    """A package as names and contents parted by NUL, without the members that no adapter reads."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        unread = ("theme", "Layout", "Master", "docProps", "printer")
        names = [name for name in package.namelist() if not any(word in name for word in unread)]
        return b"\0".join(part for name in names for part in (name.encode(), package.read(name)))


def packed(data):
    if data.startswith(b"PK"):  # the container itself is being fuzzed
        return data
    parts = data.split(b"\0")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        for name, content in dict(zip(parts[::2], parts[1::2], strict=False)).items():
            package.writestr(zipfile.ZipInfo(name.decode(errors="replace")[:200] or "x"), content)
    return file.getvalue()


def text():
    from harbour import GUIDE, RULES

    code = "class Gate:\n    @cached\n    def open(self):\n        return 'früh'\n\n\nx = 1\nx = 1\n"
    odd = "e\u0301 ﬁne co\xadop 大 阪\n阪 1 000 -50.5%\r\n\n```py\n  a\n    b\n```\n> ~~~\n"
    return [*(each.encode() for each in (GUIDE, RULES, code, odd)), odd.encode("utf-16"), b"fr\xfch"]


def html():
    from test_html import TestHtml, TestMhtml

    return [TestHtml().make(WORDS), TestMhtml().make(WORDS), PAGE.encode(), f'<?xml version="1.0"?>{PAGE}'.encode()]


def docx():
    from test_docx import field, instruction, p, package, row, run

    raised = run("2", '<w:vertAlign w:val="superscript"/><w:rStyle w:val="s"/>')
    formula = "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:d><m:e/></m:d></m:den></m:f></m:oMath>"
    body = (
        p(FIRST, raised, '<w:r><w:footnoteReference w:id="1"/><w:sym w:font="Symbol" w:char="F06D"/></w:r>', formula)
        + p(field(instruction("PAGE"), "3"), f"<w:r><w:pict><w:txbxContent>{p(LAST)}</w:txbxContent></w:pict></w:r>")
        + f"<w:tbl>{row(p('a'), p(CITED))}</w:tbl>"
        + '<w:sectPr><w:headerReference r:id="header" w:type="default"/></w:sectPr>'
    )
    style = '<w:style w:styleId="s"><w:basedOn w:val="s"/><w:rPr><w:position w:val="6"/></w:rPr></w:style>'
    data = package(body, footnotes=f'<w:footnote w:id="1">{p(CITED)}</w:footnote>', header=p("Head"), styles=style)
    return [unpacked(data), package(p(FIRST))]


def odt():
    from test_odt import cell, deletion, p, package, table

    note = f'<text:note text:note-class="footnote"><text:note-body>{p(LAST)}</text:note-body></text:note>'
    formula = '<draw:frame><draw:object href="f"/></draw:frame>'
    style = (
        '<style:style style:name="s" style:family="text"><style:text-properties text-position="super"/></style:style>'
    )
    raised = '<text:span text:style-name="s">2</text:span><text:s text:c="3"/><text:change-start change-id="c"/>'
    body = deletion(p("gone")) + p(FIRST + note + formula) + table(cell(p(CITED), 2), 2) + p(raised)
    data = package(body, style, {"f/content.xml": "<math><msup><mi>x</mi><mn>2</mn></msup></math>"})
    return [unpacked(data), package(p(FIRST))]


def pptx():
    from test_pptx import PLACE, deck, saved

    slides = deck(FIRST, CITED)
    slides.slides[0].notes_slide.notes_text_frame.text = LAST
    slides.slides[1].shapes.add_table(1, 2, *PLACE).table.cell(0, 0).text = CITED
    return [unpacked(saved(slides))]


def epub():
    from test_epub import book

    return [unpacked(book([f"<p>{FIRST}</p>", PAGE], locked="font.otf")), book([f"<p>{CITED}</p>"])]


def notebook():
    from test_notebook import TestNotebook, code, display, notebook, stream

    shown = display(text_plain="<Figure>", text_html=PAGE), display(application_json={"a": 1})
    cells = code("x = 1\nx", "\x1b[1m1\r2\n", stream("e", "stderr"), id="a"), code("x = 1\nx", *shown, id="b")
    return [TestNotebook().make(WORDS), notebook(*cells)]


def conversation():
    import test_conversation as made

    kinds = made.TestChatGPT, made.TestClaudeAI, made.TestClaudeCode, made.TestCodex, made.TestSlack
    return [kind().make([FIRST, "```\n  a\n```\n<@U1|b> \ue200entity\ue202[1,2]\ue201", CITED]) for kind in kinds]


def email():
    import test_mail as made

    plain = made.mail("The caf=C3=A9 clo=\nses. \n> Why?", "text/plain; format=flowed", "quoted-printable")
    page = made.part("<blockquote><s>a</s></blockquote><table><tr><th>b<tr><td>1</table>", "text/html; charset=latin1")
    alternatives = made.multipart("alternative", made.part("a"), page)
    attached = made.part(plain.decode(), "message/rfc822"), made.part("JVBERg==", "application/pdf", "base64")
    return [plain, f"Subject: =?utf-8?q?T=C3=BCr?=\n{made.multipart('mixed', alternatives, *attached)}".encode()]


def subtitles():
    import test_subtitles as made

    marked = "<v.loud Mate>A <s>b</s> &amp; <ruby>c<rt>d</rt></ruby><00:00:01.500><c> e</c>{\\an8}"
    return [made.srt([FIRST, marked, CITED]), made.vtt([FIRST, marked, CITED]) + b"NOTE a\n", made.ROLLING]


def delimited():
    from test_tables import delimited

    return [delimited(",")(ROWS), delimited("\t")(ROWS), b'sep=;\nTitle\n\n;2020;2021\n"a\nb";1;1\n']


def workbook():
    from test_tables import ods, xlsx

    return [unpacked(xlsx(ROWS)), unpacked(ods(ROWS))]


def pdf():
    from pdf_maker import pdf

    pages = [FIRST, "A well-", "known rule, 10"], [CITED], "red"
    return [pdf(*pages, head="Rules", labels=1, pageCompression=0, invariant=1)]
