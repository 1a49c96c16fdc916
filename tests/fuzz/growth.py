"""Look for time that grows faster than the input, by repeating an opener up to a megabyte."""

import json
import signal
import time
from functools import partial

from targets import TARGETS, Target, adapter, attempt, pointers

from cite2site.citations.batch import read_batch
from cite2site.sources.exchange.reading import entry_of, parse

SIZES = (1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20)
MOST_SECONDS = 8  # of processor time, so that a busy machine is no fault


def in_package(module, body):
    made = __import__(module)
    return made.book([body]) if module == "test_epub" else made.package(body)


def shaped(run, shape=str):
    return lambda text: attempt(Target(run, list), data if isinstance(data := shape(text), bytes) else data.encode())


def shapes():
    """For each reader: how text becomes its input, and forms in which «…» is repeated."""
    notebook = lambda text: json.dumps({"cells": [{"source": text, "outputs": [{"data": {"text/plain": text}}]}]})  # noqa: E731
    slack = lambda text: json.dumps([{"type": "message", "ts": "1772000000.000100", "text": text}])  # noqa: E731
    docx, odt = (partial(in_package, module) for module in ("test_docx", "test_odt"))
    yield (
        "pointers",
        shaped(partial(pointers, name="a.mdx")),
        [
            *("«[^»", "«[src:»", "«[src:a»", "«[^a]»", "«[^a] » b", "«[^a]x»", "«[»[^a]", "«[a](»[^a]", "«`»[^a]"),
            *(
                "«<»[^a]`",
                "«<a »[^a]",
                "«*a »[^a]`",
                "«>»[^a]",
                "«{/*»",
                "«.»[^a]",
                "«!»a[^a]",
                "!«)»a[^a]",
                "a.« »b[^a]",
            ),
            *(
                "<div>«<!--»[^a]",
                "<div>«<pre»",
                "«- [src:A]\n»",
                "## Sources\n«- [src:A]\n»",
                "«[^a]: »",
                "«[^a]: x\n»",
            ),
            *("[^a]: http://a«)»", "[^a]: «[»](://", "[^a]: `://« a»", "[^a]: «http://a »", "---\na: «[»\n---\n"),
            *("## sources« »x", "«[a]: b\n»", "«[a\n»", "«![»[^a]`", "«!!! a\n»", "«=== »", "«. [^a]»a", "«\\»[^a]"),
            *("«&#»[^a]`", "a«<!--»[^a]", "a«<?»[^a]", "«_a»[^a]`", "«^[»[^a]`"),
        ],
    )
    yield (
        "manuscript",
        shaped(TARGETS["manuscript"].run),
        [
            *("«“»[@lund]", '«"a »[@lund]', "«‘a »[@lund]", "«[@»", "[«@a; »]", "«@a »", "«(Lund »", "«[1]»", "«^[»"),
            *(
                "“«a … »” [@lund]",
                "“«[a] »” [@lund]",
                "«It is 1 [@lund]. »",
                "«> »a [@lund]",
                "«<!--»",
                "«%%»",
                "«{{< »",
            ),
            *(
                "«“The wall is not safe” [@lund].\n\n»",
                "«[a](»",
                "«`»[@lund]",
                "«1,»000 [@lund]",
                "«“a b c d” »[@lund]",
            ),
        ],
    )
    yield (
        "latex",
        shaped(TARGETS["latex"].run),
        [
            *(
                "«{»",
                "«\\emph{»",
                "«\\cite[»",
                "«\\cite{a}»",
                "«\\begin{quote}»",
                "«$»",
                "«``»",
                "«\\iffalse»",
                "«\\verb|»",
            ),
            *("\\def\\a{\\a\\a}«\\a»", "«\\footnote{»", "«\\input{a}»", "«%\n»", "«\\newcommand{\\a}{»", "«\\end{a}»"),
        ],
    )
    yield (
        "references",
        shaped(TARGETS["references"].run),
        ["«a.py:1 »", "«a/»", "«[a](»", "«```\n»", "«::\n\n »", "«http://a/»"],
    )
    yield (
        "notes",
        shaped(TARGETS["notes"].run),
        ["«[src:A] »\n## Sources\n«- [src:B]\n»", "«It is so [cite:a]. »", "«A[^a]. »\n\n[^a]: https://example.org/"],
    )
    field = [
        "«{»",
        "«\\»",
        "«$»",
        "«$a»",
        "«\\url{»",
        "«$^{»",
        "$^«{»",
        "«%»",
        "«-»",
        "« »",
        "«\\a{»",
        "«\\'a»",
        "«a,»",
    ]
    yield (
        "library",
        shaped(lambda data: list(map(entry_of, parse(data).entries))),
        [
            *(f"@misc{{a, title = {{{form}}}}}" for form in field),
            *("@misc{a, author = {«a and »b}}", "@misc{a, author = {«a »b}}", "@misc{a, title = «{a} # »{a}}", "«@»"),
            *(
                "«@a{»",
                "«@a »",
                "@«a»",
                "«\n»x",
                "«,»",
                "«a»",
                "@misc{a, «keywords = {a},»}",
                "@misc{a, year = {«1 »}}",
            ),
            *(
                "«[»",
                '[{"title": "«<span »"}]',
                '[{"title": "«<sub>1»"}]',
                '[{"title": "a«\u0301\u0323»"}]',
                "«@misc{a,}\n»",
            ),
        ],
    )
    yield "keyfile", shaped(TARGETS["keyfile"].run), ["«tag = a\n»", "title = «&a»", "«_ »= a"]
    yield "metadata", shaped(TARGETS["metadata"].run), ["<html>«<meta »", "<html>«<div>»", "<html><title>«<span »"]
    yield (
        "batch",
        shaped(partial(read_batch, mode=None)),
        [
            *(
                "« »x",
                "[« »x",
                "«[»",
                "«{\n»",
                "artifact«,quote»",
                '«"»',
                "artifact,lines\na,«1»x",
                "artifact,lines\na,1« »1",
            ),
            *("artifact,lines\na,«1-»", "artifact,quote«,»\n«a\n»", "«sep=»"),
        ],
    )
    yield (
        "links",
        shaped(TARGETS["links"].run),
        ["page,lines,citation,judgement,confidence\nguide.md,1,a,partly,«1»x", "page,lines,citation\nguide.md,1,«a»"],
    )
    yield "urls", shaped(TARGETS["urls"].run), ["http://a/?«-»", "http://a/?utm_«a»!", "http://a/«;jsessionid»"]
    yield (
        "quotes",
        shaped(TARGETS["quotes"].run),
        [
            "«a »b\0«a »",
            "«a»b\0«a»",
            "«a-»b\0«a»",
            "a b\0a«[1]»",
            "«1»x\0«1 »",
            "ab cd\0«ab\n\f»",
            "«ab »\0x",
            "«a»b\0c«a»",
            "«a »\0«a »b",
        ],
    )
    yield (
        "text",
        shaped(partial(adapter, "a.md")),
        [
            "«`»",
            "«> »",
            "---\n«a\n»",
            "«```\n»",
            "a«\u0301»",
            "a«\u0301\u0323»",
            "«\u1100\u1161»",
            "«\xad»",
            "« »a",
            "«ab »",
        ],
    )
    yield "code", shaped(partial(adapter, "a.py")), ["«a\n»", "« »a", "«\u0f73»"]
    yield (
        "html",
        shaped(partial(adapter, "a.html")),
        [
            *(
                "«<»",
                "«<a »",
                "«<a>»",
                "«<b><p>»",
                "«<div>»",
                "«<!--»",
                "«<meta »",
                "«<meta charset= »",
                "«a:b\n»",
                "«a»",
            ),
            *(
                "«<table>»",
                "«<li>»",
                "«<div/>»",
                "«<b/>»",
                "«</p>»",
                '<p style="«; »">',
                '<p style=";« »">',
                "<sup>« »a",
            ),
            *(
                "<sup>«1»a",
                "«<dd><div>»",
                "«<b x=1><i></b>»",
                "«<rt>»",
                "«<optgroup>»",
                "<select>«<option>a»",
                "«<!DOCTYPE »",
            ),
            *("<math><msup><mi>a<mn>«1»a", "«<svg>»", "«<td>»", "«<form><div></form>»", "«<span><div></span>»", "«&a»"),
            *("content-type: text/html\n« a\n»\n", 'content-type: multipart/a; b="«;»\n\n', "«<body a>»"),
            *("«<li><dd>»", "«<span/>»«<p>»", "«<svg><div/>»", "«<a><table><a>»", "«<p><b x>»", "«<h1><div></h2>»"),
        ],
    )
    yield (
        "delimited",
        shaped(partial(adapter, "a.csv")),
        ["«a,»", "«a,»\n«a,»\n«a,»", "«1,»\n«1,»", "«a\n»", "«1»x,b\n1,2", "1« »x,b\n1,2", '«"»'],
    )
    yield "notebook", shaped(partial(adapter, "a.ipynb"), notebook), ["«\x1b]»", "«\x1b[0»", "«\n»a", "« »a", "«<»"]
    yield "conversation", shaped(partial(adapter, "a.json"), slack), ["«<a»", "«<a|»", "```«a»", "<«a»"]
    cue = "1\n00:00:01,000 --> 00:00:02,000\n"
    shapes = [cue + shape for shape in ("«<i »", "«<c.»", "«{\\»", "«<v a>b»", "«<s>»a", "«&a»", "«\n»a", "« »a")]
    yield "subtitles", shaped(partial(adapter, "a.srt")), [*shapes, f"«{cue}a\n\n»", "WEBVTT\n\n«NOTE\n\n»"]
    mixed = "From: a\nContent-Type: multipart/mixed; boundary=b\n\n"
    shapes = ["«To: a\n»", "Subject: «=?utf-8?q?a?= »", "From: «<»", "To: a\n\n«> »", "To: a\n\n«>a\nb\n»"]
    yield (
        "email",
        shaped(partial(adapter, "a.eml")),
        [*shapes, mixed + "«--b\n\na\n»", "«Content-Type: message/rfc822\n\n»"],
    )
    yield "json", shaped(partial(adapter, "conversations.json")), ["«[»", "«{}»", '["«\\»', "[«{},»"]
    yield (
        "docx",
        shaped(partial(adapter, "a.docx"), docx),
        ["«<w:p/>»", "«<w:sectPr/>»", "<w:p>«<w:r><w:t>a</w:t></w:r>»</w:p>", "«<w:tbl><w:tr><w:tc/></w:tr></w:tbl>»"],
    )
    yield "odt", shaped(partial(adapter, "a.odt"), odt), ["«<text:p>a</text:p>»", "<text:p>«<text:s/>»a</text:p>"]


def filled(form, size):
    pieces = form.replace("»", "«").split("«")
    return "".join(
        piece * (size // len(piece) // (len(pieces) // 2)) if at % 2 else piece for at, piece in enumerate(pieces)
    )


def _stop(*args):
    raise TimeoutError


def growth(only=()):
    """Whether any form is at fault. A form stops growing once its time shows whether it is linear."""
    signal.signal(signal.SIGPROF, _stop)
    faults = tried = 0
    for name, run, forms in shapes():
        for form in forms if not only or name in only else ():
            tried, before, fault = tried + 1, 0.0, None
            for size in SIZES:
                began = time.process_time()
                signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
                try:
                    run(filled(form, size))
                except Exception as error:
                    fault = f"{error!r:.100} at {size:,}"
                finally:
                    signal.setitimer(signal.ITIMER_PROF, 0)
                took = time.process_time() - began
                # Four times the input takes four times as long, or sixteen.
                if not fault and before and took > 0.4 and took > 9 * before:
                    fault = f"{before:.2f} s, then {took:.2f} s at {size:,}"
                if fault or (before and took > 0.4):
                    break
                before = took
            if fault:
                faults += 1
                print(f"{name} {form!r}: {fault}", flush=True)
    print(f"growth: {tried} forms, {faults} faults", flush=True)
    return bool(faults)
