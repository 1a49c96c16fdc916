"""What is taken from a web page, and what is left."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cite2site.ledger.source import SourceFields
from cite2site.sources.exchange.metadata import of_page


def page(markup):
    return of_page(markup.encode(), "text/html", None)


def meta(*pairs):
    return "".join(f'<meta name="{name}" content="{content}">' for name, content in pairs)


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_a_publishers_citation_tags_come_first():
    tags = meta(
        ("og:title", "For sharing"),
        ("citation_title", "Molecular Structure of Nucleic Acids"),
        ("citation_author", "Watson, J. D."),
        ("citation_author", "Crick, F. H. C."),
        ("citation_publication_date", "1953/4/25"),
        ("citation_journal_title", "Nature"),
        ("DC.Publisher", "Macmillan"),
        ("dcterms.identifier", "doi:10.1038/171737a0"),
    )
    assert page(f"<title>Tab</title>{tags}") == SourceFields(
        title="Molecular Structure of Nucleic Acids",
        authors=("Watson, J. D.", "Crick, F. H. C."),
        year=1953,
        date="1953-04-25",
        container="Nature",
        publisher="Macmillan",
        doi="10.1038/171737a0",
    )


def test_linked_data_is_followed_through_its_graph():
    article = {"@type": ["NewsArticle"], "headline": "R&amp;D", "author": {"@id": "#us"}, "isPartOf": {"@id": "#p"}}
    graph = [
        {"@type": "WebPage", "@id": "#p", "name": "Tab"},
        {"@type": "Organization", "@id": "#us", "name": "Example, Inc."},
        article | {"datePublished": "2021-03-09T23:00:00-05:00"},
    ]
    expected = SourceFields(title="R&D", authors=("{Example, Inc.}",), year=2021, date="2021-03-09")
    assert page(linked({"@graph": graph})) == expected


def test_the_sites_name_is_taken_off_the_title():
    markup = '<title>Tides\n | Example</title><meta property="og:site_name" content="Example">'
    assert page(markup) == SourceFields(title="Tides", container="Example")


def test_the_charset_of_the_response_is_used():
    assert of_page("<title>Война и мир</title>".encode("koi8-r"), None, "koi8-r").title == "Война и мир"


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Just a moment...</title>",
        "<body><svg><title>Menu</title></svg>",
        f"<title>{'long ' * 200}</title>",
        meta(("article:author", "https://example.org/profile"), ("dc.date", "0001-01-01"), ("citation_date", "soon")),
        linked([{"@type": "Article", "headline": "One"}, {"@type": "Article", "headline": "Two"}]),
        '<script type="application/ld+json">{broken</script><meta name content>',
        pytest.param("<div>" * 200_000, id="deep"),
    ],
)
def test_what_is_doubtful_is_left_out(markup):
    assert page(markup) == SourceFields()


@pytest.mark.parametrize("media_type", ["application/pdf", "text/plain", None])
def test_only_html_is_read(media_type):
    assert of_page(b"Write <title>T</title> in the head.", media_type, None) == SourceFields()


keys = st.sampled_from(["@id", "@graph", "@type", "name", "headline", "author", "datePublished", "identifier"])
values = st.recursive(
    st.none() | st.integers() | st.text() | st.just("\ud800"),
    lambda inner: st.lists(inner) | st.dictionaries(keys, inner),
    max_leaves=8,
)


@given(st.dictionaries(keys, values), st.binary(), st.none() | st.text())
def test_no_page_raises_or_gives_text_that_cannot_be_stored(data, tail, charset):
    found = of_page(linked({"@type": "Article", **data}).encode() + tail, "text/html", charset)
    assert all(len(text.encode()) <= 2000 for text in (found.title or "", *found.authors))
