"""The Python-Markdown extension, on the user's own pages."""

import json
import logging
import shutil

import markdown
import pytest
from harbour import GUIDE, RULES
from harness import Project
from lxml import html

from cite2site.errors import C2SError

BODY = GUIDE.split("---\n")[2]


@pytest.fixture
def copy(harbour, tmp_path):
    return Project(shutil.copytree(harbour.path, tmp_path / "harbour"))


def render(project, text, **settings):
    configs = {"cite2site": {"repo": str(project.path), **settings}}
    return html.fromstring(markdown.markdown(text, extensions=["extra", "cite2site"], extension_configs=configs))


def states(page):
    return [label.rpartition(", ")[2] for label in page.xpath("//a[@data-c2s]/@aria-label")]


def card(page, number):
    return page.get_element_by_id(f"c2s-card-{number}").text_content()


def test_a_page_gets_one_list_with_an_entry_for_each_source_and_links_back_to_every_use(built):
    page = html.fromstring((built / "guide/index.html").read_text("utf-8"))
    assert states(page) == ["checked"] * 3 + ["out of date", "failing", "checked", "not checked"]
    (listing,) = page.find_class("c2s-references")
    tides, rules, fees, history = listing.find("ol")
    for said in ("Tides at the north quay", "Harbour Office", "Notices to Mariners", "1998", "article", "high"):
        assert said in tides.text_content()
    for said in ("Ten years of gauge", "At neaps, three will do.", "Neap tides rise", "supports, 90% confidence"):
        assert said in tides.find(".//details").text_content()
    assert "Failing" in rules.find_class("c2s-line")[0].text_content()
    assert rules.xpath(".//*[@class='c2s-back']/a/@href") == ["#c2s-use-3", "#c2s-use-4", "#c2s-use-5"]
    assert "18 euros as of 2021-04" in fees.text_content() and "Not checked" in history.text_content()
    assert len(page.xpath("//*[@class='footnote']//li")) == 6
    assert "[^tides]" in page.xpath("//code/text()")


def test_the_sites_own_search_does_not_index_the_cards_code(built):
    (index,) = (built / "guide").rglob("search*.json")
    assert "north quay" in index.read_text("utf-8") and "c2s" not in index.read_text("utf-8")


def test_the_exported_cards_are_those_of_the_page(built, harbour):
    (page,) = json.loads((built / "citations/data/pages.json").read_bytes())["pages"]
    assert [each["state"].replace("_", " ") for each in page["cards"]] == states(render(harbour, BODY))
    first = page["cards"][0]
    assert (first["name"], page["references"][first["reference"] - 1]["title"]) == ("tides", "Tides at the north quay")


def test_a_pointer_with_nothing_behind_it_fails_on_the_page_and_in_the_export(copy):
    text = "So [cite:lights]. And [cite:nothing], [src:AAAAAAAAAA] and.[^kb-nothing]\n"
    copy.write("more.md", text)
    copy.ok("export", "--out", "public")
    exported = json.loads((copy.path / "public/docs/data/pages.json").read_bytes())["pages"][1]
    assert states(render(copy, text)) == [each["state"] for each in exported["cards"]] == ["checked"] + ["failing"] * 3


def test_a_source_pointer_keeps_its_locator_and_its_bibliography_line_moves_into_its_entry(harbour):
    key = next(each["key"] for each in harbour.ok("sources")["sources"] if each["title"] == "Harbour rules")
    page = render(harbour, f"So [src:{key}, p. 4].\n\n## Sources\n\n- [src:{key}] Old line.\n\n## After\n")
    assert page.xpath("//a[@data-c2s]/@aria-label") == ["Reference 1, p. 4, not checked"]
    assert page.xpath("//h2/text()") == ["Sources", "After"] and page.xpath("//h2/following-sibling::ul") == []
    assert "Old line" in page.get_element_by_id("c2s-ref-1").text_content()


def test_a_sentence_that_was_reworded_or_copied_does_not_inherit_a_tick(copy):
    assert states(render(copy, BODY.replace("six metres", "two metres")))[0] == "not checked"
    text = "At neaps, three will do.[^neaps]\n\n[^neaps]: [The same tables](https://example.org/tides#neaps)\n"
    copy.write("docs/other.md", text)
    render(copy, text)
    assert states(render(copy, text)) == ["not checked"]


def test_the_next_build_sees_an_edit_to_the_evidence(copy):
    assert states(render(copy, BODY))[2] == "checked"
    copy.write("rules.md", RULES.replace("white", "red"))
    assert states(render(copy, BODY))[2] == "failing"


def test_evidence_that_contradicts_a_claim_earns_no_tick(copy):
    copy.repo.link("spring-range", "docs/index.md", footnote="tides", judgement="contradicts")
    page = render(copy, BODY)
    assert states(page)[0] == "contradicted" and "Contradicted" in page.find_class("c2s-line")[0].text_content()
    copy.ok("export", "--out", "public")
    assert "3 claims need attention" in (copy.path / "public/docs/index.md").read_text("utf-8")


@pytest.mark.parametrize(
    "footnote",
    [
        "URL",
        "<URL>",
        "See [Tides](URL).",
        "Tides: a study: URL",
        "[Tides](URL), but only in summer.",
        "[Tides][tables]\n\n[tables]: URL",
        "Tides: URL and https://example.org/other",
    ],
)
def test_a_footnote_that_links_to_a_work_stays_a_footnote_and_gets_its_card(harbour, footnote):
    for url, title in (("https://example.org/tides", "Tides at the north quay"), ("https://example.org/new", "")):
        page = render(harbour, f"So.[^1]\n\n[^1]: {footnote.replace('URL', url)}\n")
        own = page.get_element_by_id("fn:1").text_content().split("\xa0")[0].strip()
        assert states(page) == ["not checked"] and own in card(page, 1) and title in card(page, 1)


def test_a_card_has_the_words_only_where_the_policy_allows_and_nothing_of_hidden_evidence(copy, publish):
    assert "The spring tide rises" in card(render(copy, BODY), 1)
    publish(copy, {"path": "fees.csv", "hide": True})
    page = render(copy, BODY, site="https://example.org/citations/")
    assert "spring tide" not in card(page, 1) and "receipt of 20" in card(page, 1)
    assert page.xpath("//*[@id='c2s-card-1']//a[starts-with(@href, 'https://example.org/citations/citations/')]")
    assert "Checked" in card(page, 6) and "18" not in card(page, 6) and "fees" not in card(page, 6)


def test_a_page_without_citations_is_left_as_it_is(harbour):
    text = "A remark.[^1]\n\n```\n[cite:lights]\n```\n\n[^1]: Only that.\n"
    assert html.tostring(render(harbour, text)) == html.tostring(
        html.fromstring(markdown.markdown(text, extensions=["extra"]))
    )


def test_outside_a_project_the_error_names_the_setting(tmp_path):
    with pytest.raises(C2SError, match="`repo` setting"):
        render(Project(tmp_path), "So [cite:lights].")


def test_with_no_project_named_or_found_the_page_is_left_as_it_is_with_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    with caplog.at_level(logging.WARNING):
        assert markdown.markdown("So [cite:lights].", extensions=["cite2site"]) == "<p>So [cite:lights].</p>"
    assert "c2s init" in caplog.text


def test_one_converter_serves_page_after_page(harbour):
    converter = markdown.Markdown(extensions=["cite2site"], extension_configs={"cite2site": {"repo": harbour.path}})
    first = converter.convert(BODY)
    assert converter.reset().convert("Plain.") == "<p>Plain.</p>" and converter.reset().convert(BODY) == first


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("## Notes\n\nSo [cite:lights].", ["Notes", "References"]),
        ("So [cite:lights].\n\n## 7. Bibliography\n\n### Books\n\n## After", ["7. Bibliography", "Books", "After"]),
        ("So [cite:lights].\n\n<h2>References</h2>", ["References"]),
    ],
)
def test_the_list_ends_the_pages_own_section_of_references_or_gets_a_heading(harbour, text, headings):
    page = render(harbour, text)
    assert page.xpath("//h2/text() | //h3/text()") == headings
    assert page.xpath("//*[@class='c2s-references']/following::h2/text()") == ["After"] * ("After" in text)


def test_each_call_of_a_footnote_gets_its_own_sentences_state_past_calls_that_are_not_shown(copy):
    text = (
        "![Chart[^1]](x.png) and `so[^1]`\n\nIt is red.[^1] It is white.[^1] It is green.[^1]\n\n"
        "Term\n:   One.\n\n    It is blue.[^1]\n\n[^1]: Rules: https://example.org/rules\n"
    )
    copy.write("docs/calls.md", text)
    copy.repo.link("lights", "docs/calls.md", footnote="1", occurrence=2)
    assert states(render(copy, text)) == ["not checked", "checked", "not checked", "not checked"]


def test_a_pointer_that_check_takes_for_code_earns_no_tick_and_an_escaped_one_no_card(harbour):
    page = render(harbour, "Write \\[cite:lights].\n\n- One.\n\n      So [cite:lights].\n")
    assert states(page) == ["not checked"] and "Write [cite:lights]." in page.text_content()


def test_a_pointer_in_a_definitions_second_paragraph_earns_its_tick(harbour):
    assert states(render(harbour, "Term\n:   One.\n\n    So [cite:lights].\n")) == ["checked"]


def test_a_footnote_that_is_defined_twice_gets_no_card_since_the_page_shows_the_second(harbour):
    assert len(states(render(harbour, f"{BODY}\n[^tides]: Another: https://example.org/other\n"))) == 6


@pytest.mark.parametrize("name", ["part.md", "part.md:1:4"])
def test_a_sentence_keeps_its_tick_on_a_page_that_includes_it(copy, name):
    copy.write("part.md", "Show a light.[^1]\n\n[^1]: Rules: https://example.org/rules\n\nThe end.\n")
    copy.repo.link("lights", "part.md", footnote="1")
    configs = {"cite2site": {"repo": copy.path}, "pymdownx.snippets": {"base_path": [str(copy.path)]}}
    page = markdown.markdown(f'{BODY}\n--8<-- "{name}"\n', extensions=list(configs), extension_configs=configs)
    assert states(html.fromstring(page)) == [*states(render(copy, BODY)), "checked"]


def test_a_card_tells_a_reader_what_is_wrong_without_ids_or_commands(copy):
    page = render(copy, BODY)
    assert "The cited passage has been reworded since" in card(page, 4) and "passage has changed" in card(page, 5)
    (copy.path / "tides.pdf").unlink()
    copy.repo.retract("lights")
    page = render(copy, BODY)
    assert "The cited document is gone." in card(page, 1) and "withdrawn this evidence" in card(page, 3)
    assert "citation" not in page.text_content()


def test_a_hidden_citations_name_is_not_copied_from_a_footnote_into_its_card(copy, publish):
    publish(copy, {"path": "rules.md", "hide": True})
    page = render(copy, "So.[^1]\n\n[^1]: Tides: https://example.org/tides and [cite:lights]\n")
    assert states(page) == ["not checked", "checked"] and "lights" not in page.text_content()


@pytest.mark.parametrize("url", ["https://example.org/report.pdf#page=42", "https://example.org/app/?a=1&b=2#/upgrade"])
@pytest.mark.parametrize("footnote", ["Title: {}.", "[Title]({})"])
def test_a_card_and_an_entry_lead_to_the_place_that_the_footnote_names(harbour, footnote, url):
    page = render(harbour, f"So.[^1]\n\n[^1]: {footnote.format(url)}\n")
    for place in ("//template", "//*[@class='c2s-line']"):
        assert page.xpath(f"{place}//a[starts-with(@href, 'http')]/@href") == [url]
