import pytest

from cite2site.notes.markdown import read
from cite2site.notes.prose import MARK, OPAQUE


def paragraphs(text, path="p.md"):
    return [each.text.replace(MARK, "†").replace(OPAQUE, "□") for each in read(path, text, b"").paragraphs]


def references(text, path="p.qmd"):
    marks = [each for paragraph in read(path, text, b"").paragraphs for each in paragraph.marks.values()]
    return [(each.kind, each.name, each.locator) for mark in marks for each in mark]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("[@lund, p. 4; see @berg]", [("key", "lund", "p. 4"), ("key", "berg", "")]),
        ("[-@lund, 4-6, emphasis added]", [("key", "lund", "4-6")]),
        ("@lund [ch. 2] says", [("key", "lund", "ch. 2")]),
        ("As in @lund:2001.", [("key", "lund:2001", "")]),
        ("@{odd key}", [("key", "odd key", "")]),
        ("[[@lund]]", [("key", "lund", "")]),
        ("[[wall.pdf#page=3|the report]]", [("url", "wall.pdf", "p. 3")]),
        ("a [cite:x][src:ab][^kb-fee]", [("cite", "x", ""), ("src", "ab", ""), ("fact", "fee", "")]),
        (
            "[a](my%20wall.pdf) [b][r]\n\n[r]: https://a.org/b",
            [("url", "my wall.pdf", ""), ("url", "https://a.org/b", "")],
        ),
        ("(https://a.org/b_(c)).", [("url", "https://a.org/b_(c)", "")]),
        (
            "a[1][2]\n\n[1]: https://a.org\n[2]: https://b.org",
            [("url", "https://a.org", ""), ("url", "https://b.org", "")],
        ),
        ("[@ann](https://a.org)", [("url", "https://a.org", "")]),
    ],
)
def test_references_are_read(text, found):
    assert references(text) == found


@pytest.mark.parametrize(
    "text",
    [
        "desk@example.org, [desk@example.org] and [us](mailto:desk@example.org)",
        "@fig-wall, [@tbl-fees; @sec-two] and @eq:one",
        "(@good) An example.\n\nAs (@good) shows",
        "[above](#tides) and [[Another note]]",
        "`@lund` and $@lund$ and \\@lund",
        "```\n[@lund]\n```\n\n    [@lund]",
        "a <!-- [@lund]\n\n[@lund] --> b",
        "a %% [@lund]\n\n[@lund] %% b",
        "<pre>\n\n[@lund]\n</pre>",
    ],
)
def test_what_only_looks_like_a_reference_is_none(text):
    assert references(text) == []


def test_a_bare_name_is_a_key_only_where_the_manuscript_cites_by_keys():
    assert references("Thanks to @ann.", "p.md") == []
    assert references("@lund2001 says so.", "p.md") == [("key", "lund2001", "")]
    assert len(references("@ann says so [@berg].", "p.md")) == 2


def test_mdx_code_holds_nothing():
    text = 'import A from "@a/b"\n\n<A b={{c: "[@d]"}} e="f > g">Words {"[@h]"} {/* [@i] */}</A>'
    assert paragraphs(text, "p.mdx") == ["Words □ "]


def test_markup_goes_and_each_word_keeps_its_place():
    text = "# T\n\n- > The *tide* &amp; [the **wall**](a.pdf) \\[sic\\]\n  >   rise `x` $y^2$.\n\n"
    text += "| a | b |\n|-|-|\n| c | d |\n"
    assert paragraphs(text) == ["T", "The tide & the wall† [sic]\nrise x □.", "\t a \t b \t", "\t c \t d \t"]
    quote = read("p.md", text, b"").paragraphs[1]
    for word in ("tide", "wall", "sic", "rise"):
        at = quote.text.index(word)
        assert quote.span(at, at + len(word)) == (text.index(word), text.index(word) + len(word))


def test_a_comment_sign_in_code_hides_nothing():
    assert references("`5 %% 2` is odd [@lund], and so is\n\n```r\n7 %% 2\n```\n") == [("key", "lund", "")]


def test_callouts_and_admonitions_are_no_block_quotes():
    text = "> a\n\n> [!quote] b\n> c\n\n!!! note\n    d\n\n::: {.callout-tip}\ne\n:::\n\n"
    text += "<blockquote>\n\nf\n\n</blockquote>\n\ng"
    assert [each.text for each in read("p.md", text, b"").paragraphs if each.kind == "block_quote"] == ["a", "f"]


def test_the_files_that_it_names_are_listed():
    text = "---\nbibliography: [a.bib, b.json]\n---\n\n{{< include _one.qmd >}}\n\n`{{< include no.qmd >}}`\n"
    manuscript = read("p.qmd", text, b"")
    assert [each.text for each in manuscript.bibliographies + manuscript.includes] == ["a.bib", "b.json", "_one.qmd"]


def test_broken_front_matter_is_named_and_the_rest_is_read():
    manuscript = read("p.md", "---\nbibliography: [a\n---\n\nWords.", b"")
    assert (len(manuscript.problems), [each.text for each in manuscript.paragraphs]) == (1, ["Words."])


@pytest.mark.parametrize(
    "listed",
    [
        "## References\n\n1. Wall\n2. Port",
        "## Notes\n\n1. Wall\n1. Port",
        "**Sources:**\n[1] Wall\n[2] Port",
        "### Sources\n\n- [1] Wall\n- [2] Port",
        "[1] Wall\n\n[2] Port",
    ],
)
def test_a_list_of_references_becomes_entries(listed):
    manuscript = read("p.md", f"Body.\n\n{listed}\n\n## After\n\n1. Step", b"")
    assert {name: each.text.strip() for name, each in manuscript.entries.items()} == {"1": "Wall", "2": "Port"}
    assert [each.text for each in manuscript.paragraphs if each.kind == "text"] == ["Body.", "Step"]
