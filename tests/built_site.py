"""Read a built site's pages."""

from urllib.parse import unquote, urljoin, urlsplit

from lxml import html


def pages(site):
    return {
        "/" + path.relative_to(site).as_posix().removesuffix("index.html"): html.fromstring(path.read_text("utf-8"))
        for path in site.rglob("index.html")
    }


def words(page):
    return " ".join(page.text_content().split())


def assert_whole_and_alone(site):
    """Every link within the site leads somewhere, and nothing is loaded from outside it."""
    for address, page in pages(site).items():
        for element, _, link, _ in page.iterlinks():
            target = urlsplit(urljoin(address, link))
            if target.scheme or target.netloc:
                assert element.tag == "a" or element.get("rel") == "schema.DC" or link == "data:,", (address, link)
                assert target.scheme in ("http", "https", "data")
            else:
                assert (site / unquote(target.path).lstrip("/")).exists(), (address, link)
    for path in (site / "assets").glob("s*.*"):
        assert "://" not in path.read_text("utf-8")
