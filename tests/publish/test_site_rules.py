"""Rules, caps, the dry run, and the three kinds of link."""

import json

import pytest
from pdf_maker import pdf

LINES = [f"Sentence number {word} has just these few words in it." for word in ("one", "two", "six", "ten")]
TEXT = "\n\n".join(LINES) + "\n"


def export(project, name="citations.json"):
    project.ok("export", "--out", "public")
    return json.loads((project.path / "public/docs" / name).read_bytes())


def everything(project):
    project.ok("export", "--out", "public")
    return b" ".join(path.read_bytes() for path in (project.path / "public").rglob("*") if path.is_file()).decode()


def cite_lines(project, name="a.md", *args):
    project.write(name, TEXT)
    return [project.cite(name, "--quote", line, *args) for line in LINES]


@pytest.mark.parametrize("order", [1, -1])
def test_the_strictest_matching_rule_wins_in_any_order(project, publish, order):
    for name, tags in (("pub/a.md", []), ("pub/b.md", ["--tag", "Draft"]), ("pub/hr/c.md", []), ("d.md", [])):
        project.write(name, f"The words of {name}.\n")
        project.cite(name, "--lines", 1, *tags)
    rules = [{"path": "pub/", "mode": "snippet"}, {"tag": "draft", "mode": "hash_only"}, {"path": "HR", "hide": True}]
    publish(project, *rules[::order])
    found = {each["artifact"]: ("text" in each, "content_hash" in each) for each in export(project)["citations"]}
    assert found == {"pub/a.md": (True, True), "pub/b.md": (False, True), "d.md": (False, False)}


@pytest.mark.parametrize(
    "rule",
    [
        {"hide": True},
        {"path": "!a.md"},
        {"path": "a", "hidden": True},
        {"tag": "a", "max_share": 10},
        {"path": " "},
        {"path": "[z-a]"},
    ],
)
def test_a_rule_that_would_protect_nothing_is_refused(project, publish, rule):
    publish(project, rule)
    assert project.refused("export")["code"] == "policy_invalid"


def test_a_snippet_is_cut_at_its_cap_and_then_has_no_diff_or_selector(project, publish):
    cite_lines(project)
    project.write("a.md", TEXT.replace("two has just", "two has newly"))
    publish(project, mode="snippet", max_snippet=15)
    assert [each["text"] for each in export(project)["citations"]] == ["Sentence number…"] * 4
    assert not [word for word in ("newly", "few words", "TextQuoteSelector") if word in everything(project)]


def test_an_artifacts_share_goes_to_its_earliest_citations_whichever_are_listed(project, publish):
    cite_lines(project)
    project.ok("set-handle", cite_lines(project, "b.md")[3], "--handle", "last")
    publish(project, {"path": "b.md", "max_share": 0.4}, mode="snippet")
    texts = [each.get("text") for each in export(project)["citations"]]
    assert texts[:5] == [*LINES, LINES[0]] and texts[5].endswith("…") and texts[6:] == [None, None]
    assert len(texts[4] + texts[5][:-1]) <= 0.4 * len(TEXT)
    assert "text" not in project.ok("citations", "--handle", "last")["citations"][0]


def test_a_retracted_citation_keeps_its_page_and_loses_its_words(project, publish):
    first = cite_lines(project)[0]
    project.ok("retract", first)
    publish(project, mode="snippet")
    assert export(project, f"data/citations/{first}.json")["citation"]["status"] == "retracted"
    assert "number one" not in everything(project)


@pytest.mark.parametrize("last", [LINES[3], "Utterly other things stand here."])
def test_words_that_moved_into_a_hidden_file_do_not_give_it_away(project, publish, last):
    cite_lines(project)
    publish(project, {"path": "private/", "hide": True}, mode="snippet")
    (project.path / "a.md").unlink()
    project.write("private/merger.md", TEXT.replace(LINES[3], last))
    assert "merger" not in everything(project)


def test_a_citation_relocated_out_of_a_hidden_file_does_not_name_it(project, publish):
    first = cite_lines(project, "private/merger.md")[0]
    project.write("a.md", TEXT)
    project.repo.relocate(first, artifact="a.md", quote=LINES[0])
    publish(project, {"path": "private/", "hide": True})
    assert [each["artifact"] for each in export(project)["citations"]] == ["a.md"]
    assert "merger" not in everything(project)


def test_a_source_whose_file_moved_into_a_hidden_folder_is_hidden(project, publish):
    cite_lines(project)
    project.repo.add_source(type="report", title="The merger", retrieval_status="full", artifacts=["a.md"])
    publish(project, {"path": "private/", "hide": True})
    assert [each["title"] for each in export(project)["sources"]] == ["The merger"]
    (project.path / "a.md").unlink()
    project.write("private/b.md", TEXT)
    project.ok("relocate", "--moved")
    assert "merger" not in everything(project)


def test_a_source_registered_from_hidden_notes_alone_is_hidden(project, publish):
    project.write("private/plan.md", "So.[^1] So.[^2]\n\n[^1]: Merger: https://a.invalid/\n[^2]: https://b.invalid/\n")
    project.write("open.md", "So.[^1]\n\n[^1]: https://b.invalid/\n")
    project.repo.register()
    publish(project, {"path": "private/", "hide": True})
    assert [each["url"] for each in export(project)["sources"]] == ["https://b.invalid/"]


def test_a_dry_run_names_what_would_be_public_and_the_rule_and_writes_nothing(project, publish):
    for name in ("a.md", "b.md", "private/c.md"):
        project.write(name, f"The words of {name}.\n")
        project.cite(name, "--lines", 1, "--note", "mine", "--handle", name[-4])
    project.repo.set_fact("fee", value="1", as_of="2021", citation="b")
    key = project.repo.add_source(type="book", title="T", retrieval_status="none").source.key
    publish(project, {"path": "a.md", "mode": "snippet", "allow_notes": True}, {"path": "private/", "hide": True})
    exposures = project.ok("export", "--out", "public", "--dry-run")["exposures"]
    assert [(each["artifact"], each["mode"], each["public"], each["rules"]) for each in exposures] == [
        ("a.md", "snippet", ["metadata", "hash", "words", "notes"], ["rule 1 (path a.md)"]),
        ("b.md", "metadata_only", ["metadata", "fact"], []),
        ("private/c.md", "hidden", [], ["rule 2 (path private/)"]),
        (f"src:{key}", "metadata_only", ["source record"], []),
    ]
    assert "rule 2 (path private/)" in project.run("export", "--dry-run").out
    assert not (project.path / "public").exists() and not (project.path / ".c2s/site").exists()


def links(project):
    return [each.get("link") for each in export(project)["citations"]]


def test_a_link_to_a_file_is_a_permalink_with_a_line_while_the_commit_has_that_line(project, publish):
    project.write("my notes.md", TEXT)
    project.write("a.pdf", pdf(["A cover."], LINES))
    project.cite("my notes.md", "--quote", LINES[1])
    project.cite("a.pdf", "--quote", LINES[1])
    publish(project, mode="private_link")
    commit = project.commit()
    project.git("remote", "add", "origin", "https://me:password@github.com/team/notes.git")
    project.write("new.md", TEXT)
    project.cite("new.md", "--lines", 1)
    base = f"https://github.com/team/notes/blob/{commit}/"
    assert links(project) == [f"{base}my%20notes.md?plain=1#L3", f"{base}a.pdf#page=2", None]
    assert f'href="{base}a.pdf#page=2"' in everything(project)
    project.write("my notes.md", f"An opening.\n\n{TEXT}")
    publish(project, mode="private_link", link_base="https://git.invalid/at/{commit}")
    assert links(project)[0] == f"https://git.invalid/at/{commit}/my%20notes.md"


@pytest.mark.parametrize(
    ("words", "caps", "fragment"),
    [
        (LINES[0], {}, "#:~:text=Sentence%20number%20one,words%20in%20it."),
        ("Well-kept boats, ropes & sails", {}, "#:~:text=Well%2Dkept%20boats%2C%20ropes,%26%20sails"),
        (f"Say {'o' * 50} now and then again", {}, "#:~:text=Say,and%20then%20again"),
        (LINES[0], {"max_snippet": 10}, ""),
        (LINES[0], {"max_share": 0.5}, ""),
    ],
)
def test_a_link_to_a_page_has_a_text_fragment_of_whole_words_within_the_caps(
    project, publish, site, words, caps, fragment
):
    url = site.set("/page", f"<p>Before.</p><p>{words}</p>")
    project.cite(url, "--quote", words)
    publish(project, mode="private_link", **caps)
    assert links(project) == [url + fragment]
