"""An author's own pages in Chromium, with each theme. All the tests share one build for each."""

import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from axe_playwright_python.sync_playwright import Axe
from harness import Project, need
from playwright.sync_api import expect

PALETTE = [
    {"media": f"(prefers-color-scheme: {name})", "scheme": scheme}
    for name, scheme in (("light", "default"), ("dark", "slate"))
]
# The builder, and its theme, told to load nothing from elsewhere.
THEMES = {
    "mkdocs": ("mkdocs", {"name": "mkdocs", "highlightjs": False, "color_mode": "auto"}),
    "material": ("mkdocs", {"name": "material", "font": False, "palette": PALETTE}),
    "zensical": ("zensical", {"font": False, "palette": PALETTE}),
}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
PAGES = {
    "docs/index.md": """# Charts

The bar lies north of the buoy.[^1] It moves each winter.[^2] It is two metres deep.[^3] Update the plotter.[^4]

## Depths[^1]

![Figure[^2]](x.svg)

Bar
:   A bank of sand.

    It dries at low water.[^5]

--8<-- "parts/light.md"

## References

Ask at the office for more.

## After

See [the depths](#depths).

[^1]: Marsh, Charts, p. 14: <https://example.org/report.pdf#page=14>
[^2]: Marsh, Charts, p. 88: <https://example.org/report.pdf#page=88>
[^3]: This figure is disputed and was withdrawn in 2021, see the erratum: <https://example.org/report.pdf>
[^4]: [Upgrading](https://example.org/app/#/upgrade)
[^5]: [Drying heights][heights]

[heights]: https://example.org/heights#bar
""",
    "docs/x.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>',
    "parts/light.md": "Show a light at night.[^light]\n\n[^light]: Rules: <https://example.org/rules>\n",
    "docs/wall.md": """---
bibliography: ../works.bib
---
# The wall

The survey says, "The wall moved by 12 mm in one winter" [@lund2001].

It adds that "the wall is safe for heavy traffic" [see @lund2001, sec. 2].

The notice gave the hours [cite:hours].
""",
    "works.bib": "@report{lund2001, author = {Lund, A.}, year = 2001, title = {The Harbour Wall}, file = {wall.txt}}",
    "wall.txt": "The wall moved by 12 mm in one winter. We conclude that the wall is not safe for heavy traffic.\n",
    "rules.txt": "Every boat must show a white light between dusk and dawn.\n",
    "notice.txt": "The office is open from nine until four on weekdays.\n",
}


@pytest.fixture(scope="module")
def author(tmp_path_factory, own_environment):
    project = Project(tmp_path_factory.mktemp("author"))
    project.ok("init")
    for name, text in PAGES.items():
        project.write(name, text)
    project.repo.register()
    project.repo.cite_selection("rules.txt", lines="1", handle="light")
    project.repo.cite_selection("notice.txt", lines="1", handle="hours")
    project.repo.link("light", "parts/light.md", footnote="light")
    project.run("verify", "docs/wall.md", "--record")
    (project.path / "notice.txt").unlink()
    return project


def build(theme, folder, *flags):
    """From another folder, as `-f` allows."""
    builder, settings = THEMES[theme]
    need(find_spec(theme), theme)
    extensions = ["cite2site", "footnotes", "def_list", {"pymdownx.snippets": {"base_path": [str(folder)]}}]
    config = {"site_name": "Guide", "theme": settings, "markdown_extensions": extensions}
    (folder / "mkdocs.yml").write_text(json.dumps(config), "utf-8")
    command = [sys.executable, "-m", builder, "build", "--clean", "-f", folder / "mkdocs.yml", *flags]
    return subprocess.run(command, cwd=folder.parent, capture_output=True, encoding="utf-8", errors="replace")


@pytest.fixture(scope="module", params=list(THEMES))
def site(request, author, tmp_path_factory):
    folder = shutil.copytree(author.path, tmp_path_factory.mktemp(request.param) / "project")
    done = build(request.param, folder, "--strict")
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "site"


def card_at(page, marker):
    page.keyboard.press("Escape")
    marker.hover()
    return page.locator(".c2s-card")


def after(page, footnote):
    return page.locator(f'[id="fnref:{footnote}"] + .c2s-marker a')


def test_footnotes_that_share_a_source_keep_their_own_words_page_and_link(site, visit):
    page = visit(site, "")
    for label, said, target in (
        (2, "Marsh, Charts, p. 88", "report.pdf#page=88"),
        (3, "disputed and was withdrawn in 2021", "report.pdf"),
        (4, "Upgrading", "app/#/upgrade"),
        (5, "Drying heights", "heights#bar"),
    ):
        card = card_at(page, after(page, label))
        for place in (card, page.locator(f'[id="fn:{label}"]')):
            expect(place).to_contain_text(said)
            expect(place.locator("a").first).to_have_attribute("href", f"https://example.org/{target}")
        expect(card).not_to_contain_text("p. 14")
    expect(page.locator("#c2s-ref-1 .c2s-line")).not_to_contain_text("p. 14")


def test_headings_images_and_definition_lists_are_unharmed_and_there_is_one_references_section(site, visit):
    page = visit(site, "")
    assert page.locator("h2[id]:not(.md-nav *)").evaluate_all("all => all.map(each => each.id)") == [
        "depths",
        "references",
        "after",
    ]
    expect(page.locator("h2#depths .c2s-marker")).to_have_count(1)
    assert {each.strip() for each in page.locator('a[href$="#depths"]').all_text_contents()} == {"Depths", "the depths"}
    assert page.locator('img[src$="x.svg"]').evaluate("image => image.naturalWidth") == 40
    expect(page.locator("dd .footnote-ref + *, dd .c2s-marker")).to_have_count(1)
    expect(page.locator("body")).not_to_contain_text("[^", use_inner_text=True)
    expect(page.locator("#references + p + .c2s-references + #after")).to_have_count(1)


def test_an_included_sentence_keeps_its_tick(site, visit):
    expect(after(visit(site, ""), "light")).to_have_accessible_name(re.compile(", checked$"))


def test_a_key_has_a_card_with_its_quotations_verdict_and_no_word_of_the_source(site, visit):
    page = visit(site, "wall/")
    markers = page.locator("a[data-c2s]")
    expect(markers).to_have_text(["[1]✓", "[see 1, sec. 2]✕", "[2]✕"])
    card = card_at(page, markers.nth(0))
    for said in ("The Harbour Wall", "2001", "is in the source, word for word"):
        expect(card).to_contain_text(said)
    expect(card_at(page, markers.nth(1))).to_contain_text("differs from the words of the source")
    expect(card_at(page, markers.nth(2))).to_contain_text("The cited document is gone.")
    for file in (each for each in site.rglob("*") if each.suffix in (".html", ".json")):
        assert not re.search("not safe|We conclude|nine until|its citation", file.read_text("utf-8")), file


def test_a_card_opens_by_keyboard_and_by_tap_and_is_accessible(site, visit):
    page = visit(site, "wall/")
    page.focus("#c2s-use-1")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator(".c2s-card")).to_contain_text("differs")
    page = visit(site, "", color_scheme="dark", **PHONE)
    after(page, 3).tap()
    expect(page.locator(".c2s-card")).to_be_in_viewport(ratio=1)
    page.evaluate("document.querySelectorAll('.c2s-references details').forEach(each => each.open = true)")
    assert page.locator(".c2s-references").evaluate("list => list.scrollWidth") <= 360
    found = Axe().run(page, context=".c2s-marker, .c2s-card, .c2s-references").response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []


@pytest.mark.parametrize(("theme", "flags", "status"), [("mkdocs", ["--strict"], 1), ("zensical", [], 0)])
def test_without_a_repository_a_build_warns_once_and_has_no_traceback(tmp_path, theme, flags, status):
    project = Project(tmp_path / "project")
    for name in ("index", "other"):
        project.write(f"docs/{name}.md", "So.[^1]\n\n[^1]: Tides, p. 4: <https://example.org/tides>\n")
    done = build(theme, project.path, *flags)
    said = done.stdout + done.stderr
    assert (done.returncode, said.count("No cards were added. There is no .c2s")) == (status, 1)
    assert "Traceback" not in said
    assert "Tides, p. 4" in (project.path / "site/index.html").read_text("utf-8")


def test_a_mark_stays_on_the_line_of_its_footnotes_number_at_any_width(site, visit):
    """At the start of the next line, it would seem to speak for the next sentence."""
    parted = """paragraph => [...Array(300).keys()].filter(more => {
        paragraph.style.width = `${150 + more}px`;
        return [...paragraph.querySelectorAll('.c2s-marker')].some(marker =>
            marker.querySelector('.c2s-mark').getBoundingClientRect().left
                < marker.previousElementSibling.getBoundingClientRect().left);
    })"""
    paragraph = visit(site, "").locator("p:has(.c2s-marker)").first
    expect(paragraph.locator(".c2s-mark")).to_have_count(4)
    assert paragraph.evaluate(parted) == []
