"""Cards for `[@key]` references, and the verdicts of quotations."""

import markdown
import pytest
from lxml import html
from pdf_maker import pdf

LIBRARY = """
@report{lund, author = {Lund, A.}, year = 2001, title = {The Harbour Wall}, file = {wall.pdf}, note = {Lent by Eva}}
@book{marsh, author = {Marsh, B.}, year = 1990, title = {Charts}}
"""
TRUE = 'It says, "The wall moved by 12 mm in one winter" [@lund, p. 1].'


@pytest.fixture
def render(project):
    project.write("works.bib", LIBRARY)
    pages = ["The wall moved by 12 mm in one winter."], ["We conclude that the wall is not safe for heavy traffic."]
    project.write("wall.pdf", pdf(*pages))

    def render(text, **settings):
        project.write("page.md", f"---\nbibliography: works.bib\n---\n{text}\n")
        configs = {"cite2site": {"repo": project.path, **settings}}
        return html.fromstring(markdown.markdown(text, extensions=["cite2site"], extension_configs=configs))

    return render


def states(page):
    return [label.rpartition(", ")[2] for label in page.xpath("//a[@data-c2s]/@aria-label")]


def cards(page):
    return [each.text_content() for each in page.iter("template")]


@pytest.mark.parametrize(
    ("text", "state", "said"),
    [
        (TRUE, "not checked", "is in the source, word for word"),
        (TRUE.replace("p. 1", "p. 2"), "failing", "not on the page given. It is on page 1."),
        ('It says that "the wall is safe for heavy traffic" [@lund].', "failing", "differs from the words"),
        ('It says that "the wall is ... safe for heavy traffic" [@lund].', "not checked", "may change what"),
        ('It says that "gulls nest on every ledge of it" [@lund].', "failing", "is not in the source"),
        ('It says that "gulls nest on every ledge of it" [@marsh].', "not checked", "could not be compared"),
        ('It says that "gulls nest on every ledge of it".[^1]\n\n[^1]: Lund 2001.', "failing", "is not in the source"),
    ],
)
def test_a_card_gives_the_verdict_and_never_the_works_words(project, publish, render, text, state, said):
    publish(project, mode="snippet")
    page = render(text)
    assert states(page) == [state] and said in cards(page)[0]
    assert not any(words in page.text_content() for words in ("not safe", "conclude", "Lent by"))


def test_a_verdict_goes_to_the_work_that_it_is_about(render):
    page = render(TRUE.replace("@lund", "see @marsh, ch. 2; also @lund"))
    assert [each.text_content() for each in page.xpath("//a[@data-c2s]")] == ["[see 1, ch. 2]?", "[also 2, p. 1]?"]
    assert ["word for word" in each for each in cards(page)] == [False, True]
    assert "Marsh, B." in cards(page)[0] or "B. Marsh" in cards(page)[0]


def test_a_recorded_quotation_earns_a_tick_for_its_own_sentence_and_work_only(project, render):
    text = f"{TRUE.replace('p. 1', 'p. 1; @marsh')} It is old [@lund]."
    render(text)
    project.ok("verify", "page.md", "--record")
    assert states(render(text)) == ["checked", "not checked", "not checked"]
    assert "checked" not in states(render(text.replace("It says", "It never says")))


def test_a_hidden_work_shows_only_its_state(project, publish, render):
    publish(project, {"path": "wall.pdf", "hide": True})
    page = render(TRUE.replace("p. 1", "p. 2"))
    assert states(page) == ["failing"]
    assert not any(words in page.text_content() for words in ("Harbour", "2001", "page 1", "wall.pdf"))


def test_an_unknown_key_stays_as_written_and_fails_only_where_there_is_a_library(project, render):
    page = render("Thanks to [@eva].")
    assert "Thanks to [@eva]" in page.text_content() and states(page) == ["failing"]
    bare = markdown.markdown(
        "By [@eva].", extensions=["cite2site"], extension_configs={"cite2site": {"repo": project.path}}
    )
    assert bare == "<p>By [@eva].</p>"


def test_a_library_that_cannot_be_read_is_a_warning_and_fails_no_key(project, render, caplog):
    (project.path / "works.bib").unlink()
    assert states(render("So [@lund].")) == [] and "works.bib does not exist" in caplog.text


def test_a_link_to_another_page_is_not_taken_for_a_block_quotes_source(project, render):
    project.write("setup.md", "How to install it.\n")
    assert states(render("> You need a compiler of your own for this.[^1]\n\n[^1]: [Setting up](setup.md)")) == []
