"""Whatever a page shows without the extension, it shows with it."""

import re
from collections import Counter
from itertools import count

import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

EXTENSIONS = ["extra", "admonition", "smarty", "toc", "pymdownx.magiclink"]
URLS = [
    "https://example.org/tides",
    "https://example.org/tides#neaps",
    "https://example.org/report.pdf#page=42",
    "https://example.org/report.pdf#page=7",
    "https://example.org/app/?utm_source=mail#/upgrade",
]
# Each W becomes a word that the page has only once, and each M one of the markers.
BLOCKS = [
    "W W.M W W.M",
    "W *W*M and **W.**M",
    "## W WM",
    "## References",
    "## Sources\n\n- [src:KEY] W, W: <URL>\n- W",
    "### W {#W}\n\n[TOC]",
    "![WM](W.png) WM",
    "[WM](URL) W",
    "W\n:   WM\n\n    W WM",
    "- WM\n    - W.M\n- W",
    '> "W W W W W"M\n>\n> W',
    "| W | W |\n| - | - |\n| WM | WM |",
    "!!! note\n    W WM",
    "```\nWM\n```",
    "W `M` WM",
    "    WM",
    "<div>WM</div>",
    '<div markdown="1">\nWM\n</div>',
    "<!-- M -->",
    "W \\M W",
    "W <code>M</code> & <b>WM</b>",
    "///Footnotes Go Here///",
]
MARKERS = [
    *["[^a]", "[^b]", "[^c]"] * 2,
    "[^undefined]",
    "[^kb-wall-fee]",
    " [cite:lights]",
    " [cite:nothing, W]",
    " [src:KEY, W W; W cite:lights]",
    " [src:KEY, *W* [W](URL)]",
    " [src:KEY, *W*]",
    " [W @marsh, W; W @marsh]",
    " [@marsh; @W]",
]
FOOTNOTES = [
    "W, W, p. W: URL",
    "[W](URL)",
    "[W][ref] W",
    "W (<URL>)",
    "W *W*.",
    "W: URL\n\n    W W.M",
    "[W](URL) and [W](URL)",
]


@st.composite
def pages(draw):
    blocks = draw(st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=6))
    blocks += [f"[^{label}]: {draw(st.sampled_from(FOOTNOTES))}" for label in "abc"] + ["[ref]: URL"]
    text = re.sub("M", lambda _: draw(st.sampled_from(MARKERS)), "\n\n".join(blocks))
    text = re.sub("URL", lambda _: draw(st.sampled_from(URLS)), text)
    words = ("".join(chr(ord("a") + int(digit)) for digit in str(number)) for number in count())
    return re.sub("W", lambda _: f"Zq{next(words)}x", text)


@pytest.fixture(scope="module")
def convert(harbour, tmp_path_factory):
    library = tmp_path_factory.mktemp("library") / "works.bib"
    library.write_text("@book{marsh, author = {Marsh, Ann}, title = {Charts}, year = 1990}", "utf-8")
    key = harbour.ok("sources")["sources"][0]["key"]

    def convert(text, *more):
        configs = {"cite2site": {"repo": str(harbour.path), "bibliography": str(library)}}
        converter = markdown.Markdown(extensions=[*EXTENSIONS, *more], extension_configs=configs)
        page = html.fragment_fromstring(converter.convert(text.replace("KEY", key)), "div")
        # A card needs JavaScript, so nothing counts that is only there.
        for template in page.findall(".//template"):
            template.drop_tree()
        return page, converter.toc_tokens

    return convert


def words(page):
    return Counter(re.findall(r"\w+", " ".join([*page.itertext(), *page.xpath("//@alt | //@title")])))


def anchors(tokens):
    return [each for token in tokens for each in [(token["id"], token["name"]), *anchors(token["children"])]]


@settings(max_examples=100, deadline=None)
@given(text=pages())
def test_every_word_link_and_anchor_of_a_page_is_still_there(convert, text):
    (plain, plain_contents), (carded, contents) = convert(text), convert(text, "cite2site")
    assert words(plain) - words(carded) == Counter()
    targets = "//a/@href | //img/@src"
    assert Counter(plain.xpath(targets)) - Counter(carded.xpath(targets)) == Counter()
    assert [each for each in carded.xpath("//@id") if not each.startswith("c2s-")] in (
        plain.xpath("//@id"),
        [*plain.xpath("//@id"), "references"],
    )
    assert anchors(contents) in (anchors(plain_contents), [*anchors(plain_contents), ("references", "References")])
    assert [html.tostring(each, with_tail=False) for each in plain.xpath("//code | //img")] == [
        html.tostring(each, with_tail=False) for each in carded.xpath("//code | //img")
    ]
    ours = carded.xpath("//a[starts-with(@href, '#c2s-')]/@href")
    assert {each[1:] for each in ours} <= set(carded.xpath("//@id"))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(text=pages())
def test_a_marker_never_gets_the_card_of_another_sentence(convert, text):
    page, _ = convert(text, "cite2site")
    for marker in page.xpath("//a[@data-c2s]"):
        before = re.findall(r"Zq\w+?x", "".join(marker.xpath("preceding::text()[not(ancestor::a[@data-c2s])]")))
        row = page.xpath(f"//li[@class='c2s-rows']/a[@href='#{marker.get('id')}']")[0]
        opens_line = marker.xpath("parent::sup[parent::li and not(preceding-sibling::node())]")
        if not opens_line and not marker.xpath("preceding::*[@class='c2s-references']"):
            assert set(before[-4:]) & set(re.findall(r"Zq\w+?x", row.text)), row.text
