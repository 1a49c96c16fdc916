"""The page that `verify --html` writes, as Chromium shows it."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from chromium import QUIET, chromium_path
from harness import Project
from pdf_maker import pdf
from playwright.sync_api import expect, sync_playwright

from cite2site.writing.verify.report import pictures
from cite2site.writing.verify.report.wording import difference, without_folders

LIBRARY = """
@report{lund, author={Lund, Eva}, title={The Wall}, year={2001}, file={wall.pdf}}
@book{berg, author={Berg, Ola and Dahl, Per}, title={The Port}, year={1990}, file={port.txt}}
@book{shelf, title={Never Copied}}
"""
WALL = [
    [
        "The engineers found that the wall is not safe for heavy traffic.",
        "Repairs would cost 1.2 million crowns in all.",
    ],
    ["The northern gate was rebuilt in granite after the flood."],
]
PAPER = """---
bibliography: refs.bib
---

# The harbour

We read that "the wall is not safe for heavy traffic" [@lund, p. 1].

We read that "the wall is not fit for heavy traffic" [@lund, p. 1].

We read that "the wall is ... safe for heavy traffic" [@lund].

We read that "The northern gate was rebuilt in granite" [@lund, p. 1].

We read that "ships of every nation came to the port" [@lund].

We read that "nobody ever counted the gulls of the bay" [@berg].

We read that "the shelf holds many other books" [@shelf].

Repairs would cost 3 million crowns [@lund]. A plain sentence follows.[^a] See also [@nobody].

[^a]: @berg says that "ships of every nation came to the port".
"""


def furnish(project, paper=PAPER):
    project.write("refs.bib", LIBRARY)
    project.write("wall.pdf", pdf(*WALL))
    project.write("port.txt", "In those years ships of every nation came to the port for timber.\n")
    project.write("paper.md", paper)
    return project


def report(project, *args):
    result = project.run("verify", *(args or ["paper.md"]), "--html", "report.html")
    assert result.code in (0, 1), result
    return project.path / "report.html"


@pytest.fixture(scope="module")
def written(tmp_path_factory, own_environment):
    return report(furnish(Project(tmp_path_factory.mktemp("report"))))


@pytest.fixture(scope="module")
def chromium():
    path = chromium_path()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(chromium):
    """Open a report. The test fails if it asks for anything, or breaks its own policy."""
    pages, wrongs = [], []

    def show(path, **settings):
        pages.append(page := chromium.new_page(offline=True, **settings))
        page.on("request", lambda request: request.url == path.as_uri() or wrongs.append(request.url))
        page.on("console", lambda message: wrongs.append(message.text))
        page.goto(path.as_uri())
        return page

    yield show
    for page in pages:
        page.close()
    assert wrongs == []


def test_the_top_counts_the_verdicts_and_leads_to_each_fault(written, show):
    page = show(written)
    expect(page.locator("h1")).to_have_text("4 of 8 quotations need correcting")
    expect(page.locator(".counts li.unchecked").first).to_contain_text("1 ? Not checked")
    expect(page.locator(".findings").first).to_contain_text("No work or citation has the key nobody.")
    page.locator(".index").get_by_role("link", name="Wrong page").click()
    expect(page.locator(".card:target")).to_contain_text("The words are on page 2, and the manuscript gives p. 1.")
    expect(page.locator(".card:target")).to_be_in_viewport()
    assert page.evaluate("[...document.links].filter(link => !document.querySelector(link.hash)).length") == 0


def test_each_statement_is_marked_in_the_manuscript_beside_its_evidence(written, show):
    page = show(written)
    altered = page.locator(".row", has=page.locator("#item-2"))
    expect(altered.locator(".prose")).to_contain_text("(Lund 2001, p. 1).")
    expect(altered.locator(".prose mark")).to_have_text("the wall is not fit for heavy traffic")
    expect(altered.locator(".difference del")).to_have_text("safe")
    expect(altered.locator(".difference ins")).to_have_text("fit")
    expect(altered.locator(".source")).to_contain_text("The engineers found that the wall is not safe")
    expect(page.locator("#item-3 .hidden-words")).to_contain_text("not")
    expect(page.locator("#item-8 .figure")).to_contain_text("3 million")
    expect(page.locator("#item-8 .source mark").first).to_contain_text("1.2 million")
    expect(page.locator("#note-1-1 .prose")).to_contain_text("Berg and Dahl (1990) says")
    expect(page.locator("#note-1-1 .card")).to_contain_text("Word for word")


def test_a_quotation_of_two_paragraphs_is_marked_to_its_end(project, show):
    paper = "> In those years ships of every nation\n>\n> came to the port for timber. [@berg]\n\nThe end.\n"
    page = show(report(furnish(project, paper), "paper.md", "--bibliography", "refs.bib"))
    expect(page.locator("h1")).to_have_text("Every quotation was found in its source")
    marks = page.locator(".row").first.locator(".prose mark")
    expect(marks).to_have_text(["In those years ships of every nation", "came to the port for timber."])


def test_an_unchecked_quotation_is_never_headlined_as_a_pass(project):
    furnish(project, 'We read that "the shelf holds many other books" [@shelf].\n')
    assert "1 of 1 quotation could not be checked" in report(
        project, "paper.md", "--bibliography", "refs.bib"
    ).read_text("utf-8")


def test_each_page_is_embedded_once_and_only_faults_have_it_open(written, show):
    assert written.read_text("utf-8").count("data:image/png") == 2
    page = show(written)
    expect(page.locator("#item-1 .excerpt")).to_be_hidden()
    expect(page.locator("#item-2 .excerpt rect")).to_be_visible()
    page.locator("#item-2").get_by_text("The whole page").click()
    expect(page.locator("#item-2 .whole")).to_be_visible()


def test_a_source_that_changes_meanwhile_gets_no_picture(project, monkeypatch):
    monkeypatch.setattr(pictures, "read_bytes", lambda *_: pdf(["Other words altogether. " * 4], ["More of them."]))
    text = report(furnish(project)).read_text("utf-8")
    assert "data:image/png" not in text and "Wording differs" in text


def test_the_filter_leaves_only_faults_or_only_the_unchecked(written, show):
    page = show(written)
    page.get_by_label("Faults and doubts").check()
    expect(page.locator(".card:visible .number")).to_have_text(["2", "3", "4", "5", "6", "8"])
    page.get_by_role("radio", name="Not checked").check()
    expect(page.locator(".card:visible .number")).to_have_text(["7", "10"])
    page.locator(".index").get_by_role("link", name="Wrong page").click()
    expect(page.locator("#item-4")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 340)])
def test_it_is_accessible_and_fits_the_window(written, show, scheme, width):
    page = show(written, color_scheme=scheme, viewport={"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    found = Axe().run(page).response["violations"]
    assert [(each["id"], node["html"]) for each in found for node in each["nodes"]] == []


def test_markup_in_any_field_stays_text(project, show):
    markup = "<img src=x onerror=alert(1)></style><script>alert(2)</script>{{7*7}}&amp;"
    escaped = "".join(f"\\{each}" if each in "<>*&{}" else each for each in markup)
    name = "a&lt;'b.txt" if os.name == "nt" else "<img src=y>'.txt"
    project.write(name, f"{markup} the old wall {markup} is not safe for heavy traffic {markup}\n")
    project.write("refs.bib", f"@book{{w, author={{<i>A</i>, B}}, title={{<img src=z>}}, file={{{name}}}}}")
    project.write(
        "paper.md",
        f'# {escaped}\n\nSo "the old wall {escaped} is not fit for heavy traffic" [@w, p. \\<u\\>4].\n\n'
        f"The wall `{markup}` is old [@w].[^<b>]\n\n"
        'So "the gate is shut all year" ([a](https://example.org/"onclick="x"<b>)). [b](javascript:alert(3))\n\n'
        f"[^<b>]: {escaped}\n",
    )
    page = show(report(project, "paper.md", "--bibliography", "refs.bib"))
    assert page.locator("img, script, i, u, [onclick], [onerror], a:not([href^='#'])").count() == 0
    expect(page.locator(".prose h3")).to_have_text(markup)
    expect(page.locator("#item-1 .source")).to_contain_text(markup)
    expect(page.locator("#item-1 .label").last).to_contain_text(name)


def test_it_names_no_folder_of_this_machine(project, tmp_path_factory):
    outside = furnish(Project(tmp_path_factory.mktemp("elsewhere") / "My Papers"))
    outside.write(
        "refs.bib", LIBRARY.replace("Copied}", f"Copied}}, file={{{outside.path.parent.as_posix()}/x/y.pdf}}")
    )
    text = report(project, outside.path / "paper.md").read_text("utf-8")
    assert "…/wall.pdf" in text and "data:image/png" in text
    assert [each for each in ("elsewhere", "My Papers", str(project.path)) if each in text] == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "/home/eva/My Papers/a.pdf differs from it (/srv/b.pdf, page 2).",
            "…/a.pdf differs from it (…/b.pdf, page 2).",
        ),
        (r"C:\Users\Eva Lund\a.pdf is gone", "…/a.pdf is gone"),
        ("file:///home/eva/a.pdf", "…/a.pdf"),
        ("https://example.org/a/b and/or papers/a.pdf, 1 / 2", "https://example.org/a/b and/or papers/a.pdf, 1 / 2"),
    ],
)
def test_only_the_folders_of_absolute_paths_are_dropped(message, shown):
    assert without_folders(message) == shown


def test_the_difference_leaves_out_what_the_typesetter_did():
    found = difference("Inall, the ﬁrst re-\nport’s well-\nknown\nwall", "In all, the first report's well-known gate")
    assert [each for each in found if each[0] != "same"] == [("gone", "wall"), ("come", "gate")]


@pytest.mark.parametrize(
    "name", ["paper.md", "refs.bib", "wall.pdf", "unread.html", ".c2s/r.html", ".git/r.html", "no/r.html", "."]
)
def test_it_is_written_over_nothing_but_a_report(project, name):
    furnish(project).write("unread.html", "<!doctype html><p>A source that no one cites yet.")
    (project.path / ".git").mkdir(exist_ok=True)
    before = {path: path.read_bytes() for path in project.path.iterdir() if path.is_file()}
    assert project.refused("verify", "paper.md", "--html", name)["code"] == "report_blocked"
    assert {path: path.read_bytes() for path in project.path.iterdir() if path.is_file()} == before
    assert list(project.path.rglob("r.html")) == []


def test_an_earlier_report_is_replaced_whole_or_not_at_all(project, monkeypatch):
    earlier = report(furnish(project)).read_bytes()
    project.write("paper.md", PAPER.replace("The harbour", "The quay"))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: (_ for _ in ()).throw(OSError(28, "No space left on device")))
        assert project.refused("verify", "paper.md", "--html", "report.html")["code"] == "disk_full"
    assert (project.path / "report.html").read_bytes() == earlier
    assert list(project.path.glob(".c2s-*")) == []
    assert b"The quay" in report(project).read_bytes()
