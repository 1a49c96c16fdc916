"""What is fuzzed. A target may refuse its input with C2SError or AdapterError; anything else is a fault."""

import json
import random
import re
import shutil
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import manuscripts
import msgspec
import seeds

from cite2site import Repository
from cite2site.anchoring.locate import Anchor, locate
from cite2site.anchoring.passages import Passages
from cite2site.anchoring.stream import loosen
from cite2site.citations.reading import Reading
from cite2site.citations.requests import ADDRESSES, Selection
from cite2site.errors import C2SError
from cite2site.ledger.urls import public_url, work_url
from cite2site.notes.bibliography import bibliography_line
from cite2site.notes.note import front_matter_keys, reading
from cite2site.notes.statements import statements
from cite2site.notes.syntax import parse_note, read_manuscript
from cite2site.sources.exchange import keyfile, metadata, writing
from cite2site.sources.exchange.reading import entry_of, parse
from cite2site.sources.exchange.refusal import BadEntry
from cite2site.sources.importing import checked
from cite2site.sources.intake import Intake
from cite2site.workspace.artifacts import Opened, open_bytes
from cite2site.workspace.folder import Folder
from cite2site.workspace.snapshot import Workspace
from cite2site.workspace.transaction import begin
from cite2site_adapters import AdapterError, Document, adapter_named

ROOT = Path(__file__).resolve().parents[2]
FIXTURE = ROOT / "tests" / "fixtures" / "format-1"


class Target(NamedTuple):
    run: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]
    tokens: Sequence[str] = ()


def attempt(target, data):
    with suppress(C2SError, AdapterError):
        target.run(data)


def strings_in(*patterns):
    """The short strings in a parser's source are the words that it cares about."""
    files = [sorted(ROOT.glob(pattern)) for pattern in patterns]
    assert all(files), f"no such source: {patterns}"
    source = "".join(path.read_text("utf-8") for paths in files for path in paths)
    return sorted(set(re.findall(r'"([^"\s]{1,24})"', source)))


def answered(*calls):
    """Each answer must be one that `--json` can print."""
    for call in calls:
        with suppress(C2SError):
            msgspec.json.encode(call())


@cache
def project():
    """A copy, in the scratch folder, of the repository that has every event type. It may fetch nothing."""
    from cite2site.workspace.web import fetcher

    def refuse(*args, **settings):
        raise C2SError("fetch_failed", "The fuzzer uses no network.")

    mock.patch.object(fetcher.Fetcher, "get", refuse).start()
    return Path(shutil.copytree(FIXTURE, "project", ignore=shutil.ignore_patterns("local"))).resolve()


def event_seeds():
    return [b"".join(path.read_bytes() for path in sorted(FIXTURE.glob(".c2s/events/*.jsonl")))]


def events(data):
    for path in project().glob(".c2s/events/*"):
        path.unlink()
    bodies = [re.sub(rb'^\{"id":"\w*",', b"", line.strip()) for line in data.splitlines() if line.strip()]
    lines = (b'{"id":"%s",%s\n' % (sha256(b"{" + body).hexdigest().encode(), body) for body in bodies)
    (project() / ".c2s/events/all.jsonl").write_bytes(b"".join(lines))
    repo = Repository(project())
    msgspec.json.encode(repo.check())
    others = [repo.status, repo.review, repo.sources, repo.facts, repo.coverage, repo.bib, repo.log]
    others += [partial(repo.export, dry_run=True), *(partial(repo.export_sources, to) for to in ("bibtex", "csl-json"))]
    answered(*random.Random(zlib.crc32(data)).sample(others, 3))


def batch_seeds():
    rows = [
        {"artifact": "notes.md", "lines": "1-3", "handle": "top", "tags": ["a"], "client_item_id": 7},
        {"artifact": {"uri": "fees.py"}, "locator": {"start": 0, "end": 9}, "metadata": {"label": "x"}},
        {"artifact": "crops.csv", "cell": "B2:C3", "key_column": "A", "encoding": "cp1252", "note": "n"},
        {"artifact": "minutes.docx", "paragraph": 1, "quote": "the", "occurrence": 1, "handle_from_first_line": "y"},
    ]
    table = "Title\n\nArtifact;Lines;Start;End;Tag\nnotes.md;1-2;;;a,b\nfees.py;;0;12.0;\n"
    whole = json.dumps({"mode": "partial", "items": rows})
    return [whole.encode(), "\n".join(map(json.dumps, rows)).encode(), table.encode()]


def batch(data):
    msgspec.json.encode(Repository(project()).cite_batch(data, mode="partial", dry_run=True))


def link_seeds():
    repo = Repository(project())
    label = next(iter(parse_note("guide.md", (project() / "guide.md").read_text("utf-8")).definitions))
    rows = [
        {"page": "guide.md", "footnote": label, "citation": repo.names()[0], "judgement": "partly", "confidence": 1},
        {"page": "guide.md", "lines": "1", "source": "crops.csv", "quote": "crop", "judged_by": "a", "occurrence": 1},
    ]
    return [json.dumps(rows).encode(), f"page,claim,handle,confidence\nguide.md,the,{repo.names()[0]},80%\n".encode()]


def links(data):
    try:
        msgspec.json.encode(Repository(project()).link_batch(data, mode="partial"))
    finally:
        for path in project().glob(".c2s/events/*"):
            if not (FIXTURE / ".c2s/events" / path.name).exists():
                path.unlink()
        shutil.rmtree(project() / ".c2s/local", ignore_errors=True)


def settings(name, data):
    (project() / f".c2s/{name}.toml").write_bytes(data)
    repo = Repository(project())
    answered(repo.check, partial(repo.export, dry_run=True) if name == "policy" else repo.status)


POLICY = b"""[publish]
mode = "snippet"
allow_snippet = true
allow_private_link = true
link_base = "https://example.org/"
max_share = 0.5
title = "T"
rules = [{path = "*.[m]d", mode = "private_link"}, {tag = "a", hide = true}, {root = "r", max_snippet = 3}]
[check]
max_age_days = 1
severity = {E05 = "off"}
"""
CONFIG = b"""format = 1
[search]
max_files = 9
max_megabytes = 1.5
[notes]
include = ["**/*.[m]d", "*.py"]
exclude = ["!a/"]
"""


def note_seeds():
    key = Repository(project()).sources().sources[0].key
    short = f"One [src:{key}; cite:a] `[^b]` <!-- [^c] -->.[^b]\r\n\r\n## Sources\r\n\r\n- [src:{key}] x\r\n  y\r\n"
    return [(project() / "guide.md").read_bytes(), short.encode(), f"> - It is so [src:{key}]".encode()]


def pointers(data, name="note.md"):
    note = parse_note(name, data.decode(errors="replace").replace("\r", "\n"))
    for marker in note.markers[:: len(note.markers) // 5 + 1]:
        start, end = note.claim_at(marker)
        assert note.text[marker.start] == "[" and note.reach(end) >= end
        reading(note.text[start:end])
    return [*(each.link for each in note.definitions.values()), front_matter_keys(note)]


def response(data):
    text = data.decode(errors="replace")
    for each in statements(read_manuscript("a.json", text, data))[0]:
        assert 0 <= each.span[0] <= each.span[1] <= len(text)


def response_seeds():
    said = "Tides “rise by six metres at the quay”. So é\n\n- 🌊 it says."
    cited = {"type": "web_search_result_location", "url": "https://a.example", "cited_text": "It is. ... So · it ri..."}
    placed = {"file_id": "f", "start_index": 3, "end_index": 40}
    support = {"segment": {"endIndex": 9}, "groundingChunkIndices": [0]}
    grounding = {"groundingChunks": [{"retrievedContext": {"text": said}}], "groundingSupports": [support]}
    shapes = [
        {"role": "assistant", "content": [{"text": said, "citations": [cited]}]},
        {
            "object": "response",
            "output": [{"content": [{"type": "output_text", "text": said, "annotations": [placed]}]}],
        },
        {"choices": [{"message": {"content": said, "annotations": [{"url_citation": placed}]}}]},
        {"candidates": [{"content": {"parts": [{"text": said}]}, "groundingMetadata": grounding}]},
    ]
    return [json.dumps(each).encode() for each in shapes]


def notes(data):
    name = "note.mdx" if zlib.crc32(data) % 4 == 0 else "note.md"
    pointers(data, name)
    (path := project() / name).write_bytes(data)
    try:
        repo = Repository(project())
        answered(repo.check, partial(repo.impact, name))
        if repo.bib(name, write=True).written:
            kept = path.read_bytes()
            repo.bib(name, write=True)
            assert path.read_bytes() == kept, "bib --write does not settle"
    finally:
        path.unlink()


BIB = rb"""@string{j = "J. of " # {Tides}}
@article{a, title = {The $10^{2}$ \emph{t\"ides}}, author = {van der Berg, Jr, A. and {The Office} and others},
  journal = j, year = 2020, month = mar, pages = {1--2}, url = {\url{https://example.org/a\_b}}, crossref = {b}}
@book{b, title = "B", editor = {family=A, given=B}, date = {2020-03-09}, keywords = {a, b}, doi = {10.1/x}}
"""


def library_seeds():
    return [BIB, *(Repository(project()).export_sources(to).encode() for to in ("bibtex", "csl-json"))]


def library(data):
    try:
        entries = [entry_of(raw) for raw in parse(data).entries]
    except BadEntry:
        return
    records = [("23456789AB", entry.fields) for entry in entries]
    for _, fields in records:
        bibliography_line("23456789AB", fields).encode()
    for form in ("bibtex", "csl"):
        writing.write(form, records).encode()
    if records:
        take_in(entries, "imported")


def take_in(entries, origin):
    with begin(Workspace(Folder(project() / ".c2s")), dry_run=True) as transaction:
        msgspec.json.encode(Intake(transaction, origin).take([checked(transaction, each, origin) for each in entries]))


def key_file(data):
    take_in([keyfile.read_record("23456789AB.txt", data)], "added")


KEY_FILE = b"""type = book
title = T
authors = A, B; C
year = 2020
date = 2020-03
retrieval status = full
artifact = notes.md
peer-reviewed = yes
url = https://u:p@example.org/?token=1#f
doi = doi:10.1/x
"""
DESCRIBED = b"""<html><title>T | S</title><meta property="og:site_name" content="S">
<meta name="dc.date" content="9 March 2020"><meta name="citation_doi" content="10.1000/x">
<script type="application/ld+json">{"@graph": [{"@type": "Article", "name": "N", "author": [{"@id": "a"}]}]}</script>"""


def urls(data):
    url = data.decode(errors="replace")
    if work := work_url(url):
        assert work_url(work), "a recorded URL is refused"
    public_url(url)


def reading_of(opened):
    return Reading(SimpleNamespace(read=lambda *args: opened), "artifact", None, {})


def cite_at_random(read, chance):
    """Cite ranges of a document, and find each again in a second reading, with no help from its offsets."""
    first, again = reading_of(read()), Passages(read().document)
    document = first.document
    assert again.document.text == document.text, "two readings differ"
    document.text.encode()
    for span in list(document.parts(0, len(document.text)))[:50]:
        document.address(*span).encode()
    for _ in range(3):
        start = chance.randint(0, len(document.text))
        end = min(len(document.text), start + chance.choice([1, 5, 40, 400]))
        address = {chance.choice(ADDRESSES): chance.choice(["1", "2", "1-2", "B2", "A1:C3", "1:output", "open"])}
        for selection in (Selection(start=start, end=end), Selection(**address)):
            try:
                region = first.select(selection)
            except C2SError:
                continue
            (receipt,) = first.receipts([(region, selection)], by_syntax=[True])
            msgspec.json.decode(msgspec.json.encode(receipt), type=type(receipt))
            mark = receipt.fingerprint
            (verdict,) = locate(again, [Anchor(mark, 0, 0)])
            parts = mark.parts or [mark]
            # A table's heading has no keys, so the same heading of another table is its twin.
            twin = verdict.reason == "twins" or (
                verdict.reason == "keys" and any(len(each.scope) == 1 for each in parts)
            )
            if all(part.left or part.right for part in parts) and not twin:
                assert verdict.span, f"{region} is lost: {verdict.reason}"
                assert loosen(document.passage(*verdict.span)) == loosen(first.text(region)), f"{region} is misplaced"
            with suppress(C2SError):
                first.select(Selection(quote=first.text(region)[:200], occurrence=1))


def adapter(names, data, wrap=bytes):
    chance, file = random.Random(zlib.crc32(data)), wrap(data)
    cite_at_random(partial(open_bytes, chance.choice(names.split()), file, None, {}), chance)


class Typeset(Document):
    """Pages parted by form feeds, with none of PDFium's cost."""

    typeset = hyphenated = True

    def __init__(self, text):
        from cite2site_adapters.blocks import clean
        from cite2site_adapters.pdf.margins import find_margins

        pages = [page and f"{page}\n" for page in (clean(page).strip() for page in text.split("\f"))]
        self.text, self.breaks, self.margins = "".join(pages), [], []
        at = 0
        for page, spans in zip(pages, find_margins(pages, [""] * len(pages)), strict=True):
            self.breaks.append(at)
            self.margins += [(at + start, at + end) for start, end in spans]
            at += len(page)

    def address(self, start, end):
        return "page"


def quotes(data):
    quote, _, text = data.decode(errors="replace").partition("\0")
    opened = Opened(adapter_named("pdf"), Typeset(text))
    with suppress(C2SError):
        found = reading_of(opened)
        found.receipts([(found.select(selection := Selection(quote=quote, occurrence=1)), selection)])
    cite_at_random(lambda: opened, random.Random(zlib.crc32(data)))


def quote_seeds():
    text = "Rules 1\nA well-\nknown rule¹ holds 10² times, and the ﬁne\n1 A note.\n\fRules 2\nis due in March.[3] So"
    asked = ["well-known rule holds 102 times", "times, and the fine is due in March.", "in March. So", "Rules 1 A"]
    return [f"{quote}\0{text}".encode() for quote in asked]


def highlights(data, wrap=bytes):
    (project() / "marked").write_bytes(wrap(data))
    msgspec.json.encode(Repository(project()).highlights("marked", comments=True, tags=True, dry_run=True))


def hypothesis_seeds():
    from highlight_maker import annotation, export

    uri, words = (project() / "notes.md").as_uri(), (project() / "notes.md").read_text("utf-8")
    cut = annotation(uri, words[22:45], words[:22], words[45:70], text="Why?", tags=["a"])
    return [export(cut, annotation("urn:x-pdf:0", "the"), {"uri": uri, "target": [{"source": uri}]}).encode()]


def zotero_seeds():
    from highlight_maker import Zotero
    from pdf_maker import pdf

    with Zotero(project() / "library") as made:
        paper = made.attach("a.pdf", pdf(["The gate closes at six."]))
        made.mark(paper, "The <i>gate</i>", [[60, 777, 104, 790]], comment="Why?", tags=["a"])
    return [made.path.read_bytes()]


def commented_seeds():
    from highlight_maker import comment, commented
    from test_docx import p, package, run

    body = p("The ", commented(0, run("gate") + "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>")) + commented(1, p("Dogs"))
    return [seeds.unpacked(package(body, comments=comment(0, "Why?") + comment(1, "")))]


def marked_pdf_seeds():
    from pdf_maker import Line, pdf

    return [pdf([Line("The ~{gate clo}ses.", annotation="Highlight")], pageCompression=0, invariant=1)]


def adapter_target(names, made, *modules, wrap=bytes):
    tokens = strings_in(*(f"adapters/cite2site_adapters/**/{module}.py" for module in modules))
    return Target(partial(adapter, names, wrap=wrap), made, tokens)


def manuscript_target(name, seed, *modules):
    tokens = strings_in(*(f"cite2site/notes/{module}.py" for module in modules))
    return Target(partial(manuscripts.verify, name), lambda: [seed.encode()], [*tokens, *MARKDOWN, *LATEX])


MARKUP = ["<pre>", "<table>", "<td>", "<math>", "<svg>", "<sup>", "<br>", "<select>", "<template>", "</p>", "&#0;"]
MARKDOWN = ["[^a]", "[^a]: ", "[src:", "[cite:", "[^kb-", "## Sources\n", "```\n", "<!--", "---\n", "- ", "> ", "!!! a"]
LATEX = ["\\'", "\\url{", "\\href", "\\begin{a}", "\\verb", "\\frac", "\\input{a}", "$", " and ", " # ", "@misc{"]
EXCHANGE = strings_in("cite2site/sources/exchange/*.py")
REQUESTS = strings_in("cite2site/citations/batch.py", "schemas/request-*.json")
TARGETS = {
    "events": Target(events, event_seeds, strings_in("cite2site/ledger/**/*.py", "adapters/*/registry.py")),
    "batch": Target(batch, batch_seeds, REQUESTS),
    "links": Target(links, link_seeds, REQUESTS),
    "policy": Target(partial(settings, "policy"), lambda: [POLICY], ["nan", "inf", "[", "**", "\\\\", "[z-a]"]),
    "config": Target(partial(settings, "config"), lambda: [CONFIG], ["nan", "inf", "[", "**", "\\\\", "[z-a]"]),
    "pointers": Target(pointers, note_seeds, MARKDOWN),
    "response": Target(response, response_seeds, [*MARKDOWN, *strings_in("cite2site/notes/response/*.py")]),
    "notes": Target(notes, note_seeds, MARKDOWN),
    "manuscript": manuscript_target("a.md", manuscripts.MARKDOWN, "markdown/*", "quot*"),
    "latex": manuscript_target("a.tex", manuscripts.LATEX, "latex/*"),
    "word": Target(partial(manuscripts.verify, "a.docx", wrap=seeds.packed), manuscripts.word_seeds, MARKDOWN),
    "references": Target(manuscripts.references, lambda: [manuscripts.DOCS.encode()], [*MARKDOWN, "#L1", "::\n"]),
    "library": Target(library, library_seeds, [*EXCHANGE, *LATEX]),
    "keyfile": Target(key_file, lambda: [KEY_FILE], EXCHANGE),
    "metadata": Target(lambda data: msgspec.json.encode(metadata.of_page(data, None, None)), lambda: [DESCRIBED]),
    "urls": Target(urls, lambda: [b"HTTPS://u:p@[::1]:80/a b;jsessionid=1?token=1&utm_a=2&x#f"], ["@", "?", "%00"]),
    "hypothesis": Target(highlights, hypothesis_seeds, strings_in("cite2site/citations/highlights/*.py")),
    "zotero": Target(highlights, zotero_seeds, ["storage:", "attachments:", "nextPageRects", "1e999", "-1"]),
    "commented": Target(partial(highlights, wrap=seeds.packed), commented_seeds, strings_in("adapters/*/office/docx*")),
    "highlighted": Target(highlights, marked_pdf_seeds, ["/QuadPoints", "/Rotate 90", "/Squiggly", "/Contents"]),
    "quotes": Target(quotes, quote_seeds, ["\f", "-\n", "¹", "[1]", " 1 "]),
    "text": adapter_target("a.txt a.md a.py a.rs a.ts a.go", seeds.text, "markdown"),
    "html": Target(partial(adapter, "a.html"), seeds.html, [*MARKUP, *strings_in("adapters/**/visible.py")]),
    "docx": adapter_target("a.docx", seeds.docx, "docx*", "ooxml", "formulas", wrap=seeds.packed),
    "odt": adapter_target("a.odt", seeds.odt, "odt*", "formulas", wrap=seeds.packed),
    "pptx": adapter_target("a.pptx", seeds.pptx, "pptx", "ooxml", wrap=seeds.packed),
    "epub": adapter_target("a.epub", seeds.epub, "epub", "visible", wrap=seeds.packed),
    "notebook": adapter_target("a.ipynb", seeds.notebook, "notebook"),
    "conversation": adapter_target("conversations.json a.jsonl", seeds.conversation, "chats/*"),
    "email": adapter_target("a.eml", seeds.email, "mail/*"),
    "subtitles": adapter_target("a.srt a.vtt", seeds.subtitles, "text/subtitles"),
    "delimited": adapter_target("a.csv a.tsv", seeds.delimited, "delimited"),
    "workbook": adapter_target("a.xlsx", seeds.workbook, "calamine", wrap=seeds.packed),
    "pdf": adapter_target("a.pdf", seeds.pdf, "pdf/*"),
    "image": adapter_target("a.png", lambda: [b"\x89PNG\r\n", b"....ftyp"], "image"),
}
