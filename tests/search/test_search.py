import errno
import shlex
import shutil

import pytest
from harness import Project
from pdf_maker import pdf

from cite2site.integrations.mcp.server import call
from cite2site.integrations.mcp.tools import TOOLS

UNSAFE = "The wall is not safe for heavy traffic."


@pytest.fixture
def library(project):
    project.write("wall.txt", f"Boats leave at dawn. {UNSAFE} It moved by 1,200 mm.\n")
    project.write("more/port.md", "# The port\n\nTraffic in the port is safe, not heavy.\n")
    return project


def hits(project, *args):
    return project.ok("search", *args)["hits"]


def texts(project, *args):
    return [hit["text"] for hit in hits(project, *args)]


def cached(project):
    return list((project.path / ".c2s/local/cache").glob("*"))


def test_the_passage_with_most_of_the_words_comes_first(library):
    assert texts(library, "WALLS", "traffic") == [UNSAFE, "Traffic in the port is safe, not heavy."]
    assert texts(library, '"not safe" traffic') == [UNSAFE]
    assert texts(library, "1200") == ["It moved by 1,200 mm."]
    assert texts(library, "penguins") == []
    assert library.ok("search", "traffic", "--limit", "1")["more"]


@pytest.mark.parametrize("text", ['wall AND (NEAR "', "wall* ^ terms: -x", "wall'; DROP TABLE files"])
def test_no_query_is_syntax(library, text):
    assert texts(library, text)[0] == UNSAFE


def test_bad_requests_are_refused(library):
    assert library.refused("search", " ?! ")["code"] == "selection_empty"
    assert library.refused("search", "wall", "--artifact", "nowhere")["code"] == "artifact_missing"


@pytest.mark.parametrize("text", ["城墙", "墙", "全", '"发现城墙"', "城墙 安全"])
def test_chinese_needs_no_spaces(project, text):
    project.write("zh.txt", "渔船黎明出海。工程师发现城\n墙不安全。\n")
    assert texts(project, text) == ["工程师发现城\n墙不安全。"]


def test_japanese_is_found_in_either_width(project):
    project.write("ja.txt", "漁船は夜明けに出る。データによると防波堤は危険だ。\n")
    assert texts(project, "ﾃﾞｰﾀ") == texts(project, "防波堤") == ["データによると防波堤は危険だ。"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("it's a $file.txt", "Calm. The quay has cracked.\n"),
        ("a.csv", "part,state\nmole,The quay has cracked\n"),
        ("a.py", "def state():\n    return 'the quay has cracked'\n"),
        ("a.html", "<p>Calm. The <b>quay</b> has cracked.</p>"),
        ("a.pdf", pdf(["Calm. The quay has"], ["cracked badly."], ["The end."], head="Harbour News")),
    ],
    ids=lambda value: value if len(value) < 18 else "",
)
def test_a_hit_is_cited_by_its_command(project, name, content):
    project.write(name, content)
    (hit,) = hits(project, "quay")
    cited = project.ok(*shlex.split(hit["cite"])[1:])
    assert cited["text"] == hit["text"]
    (again,) = hits(project, "quay")
    assert (again["kind"], again["id"], again["citations"][0]["status"]) == (
        "citation",
        cited["citation_id"],
        "resolved",
    )
    assert hits(project, "quay", "--kind", "passage")[0]["citations"] == again["citations"]


def test_the_command_is_refused_once_the_words_have_changed(library, edit):
    command = hits(library, "wall")[0]["cite"]
    edit("not safe", "now safe", "wall.txt")
    assert library.refused(*shlex.split(command)[1:])["code"] == "content_hash_mismatch"


def test_a_changed_citation_is_found_by_its_old_words_beside_the_new(library, edit):
    library.cite("wall.txt", "--quote", UNSAFE, "--tag", "risk")
    assert texts(library, "wall", "--status", "resolved") == texts(library, "traffic", "--tag", "risk") == [UNSAFE]
    edit("not safe", "now safe", "wall.txt")
    old, new = hits(library, "wall")
    assert (old["text"], old["citations"][0]["status"]) == (UNSAFE, "changed")
    assert (new["text"], new["citations"]) == (UNSAFE.replace("not", "now"), [])
    assert texts(library, "wall", "--status", "resolved") == []


def test_claims_and_sources_are_found(library):
    library.write("paper.md", "Lorries must keep off the wall.\n")
    citation = library.cite("wall.txt", "--quote", UNSAFE)
    library.ok("link", citation, "--note", "paper.md", "--quote", "Lorries must keep off the wall.")
    key = library.repo.add_source(type="report", title="Lorries on quays", retrieval_status="none").key
    found = {hit["kind"]: hit for hit in hits(library, "lorries")}
    assert found.keys() == {"claim", "source"}
    assert found["claim"]["citations"][0]["citation_id"] == citation
    assert found["source"]["cite"] == f"[src:{key}]"
    assert texts(library, "lorries", "--kind", "source") == ["Lorries on quays"]


def test_roots_are_searched_and_a_folder_or_root_narrows_it(library):
    Project(library.path.parent / "papers").write("x.txt", "Traffic has grown.\n")
    library.ok("root", "add", "papers", library.path.parent / "papers")
    assert len(hits(library, "traffic")) == 3
    for under, artifact in (("papers:", "papers:x.txt"), ("more", "more/port.md")):
        assert [hit["place"]["artifact"] for hit in hits(library, "traffic", "--artifact", under)] == [artifact]


def test_hidden_ignored_and_linked_files_are_left_out_unless_cited(project):
    Project(project.path.parent).write("outside.txt", "The key is outside.\n")
    (project.path / "link.txt").symlink_to(project.path.parent / "outside.txt")
    project.write(".env", "KEY=1\n")
    project.write(".gitignore", "private.txt\n")
    project.write("private.txt", "Nothing to see here at all. The key is private.\n")
    assert texts(project, "key") == []
    project.cite("private.txt", "--quote", "Nothing to see here at all.")
    assert texts(project, "key") == ["The key is private."]


def test_an_unreadable_file_is_named_and_spoils_nothing(library):
    library.write("torn.pdf", b"%PDF-1.4 torn")
    library.write("tool.bin", b"\0\1\2" * 50)
    for _ in range(2):
        answer = library.ok("search", "wall")
        assert [hit["text"] for hit in answer["hits"]] == [UNSAFE]
        assert ["torn.pdf" in warning for warning in answer["warnings"]] == [True]


def test_an_updated_damaged_or_deleted_cache_gives_the_same_answer(library, edit):
    library.cite("wall.txt", "--quote", UNSAFE)
    library.write("gone.txt", "Heavy traffic has gone.\n")
    hits(library, "traffic")
    (library.path / "gone.txt").unlink()
    edit("The port", "Heavy boats", "more/port.md")
    answer = library.ok("search", "heavy traffic")
    assert len(answer["hits"]) == 3
    for path in cached(library):
        path.write_bytes(path.read_bytes().replace(b"safe", b"fine"))
    assert library.ok("search", "heavy traffic") == answer
    shutil.rmtree(library.path / ".c2s/local")
    assert library.ok("search", "heavy traffic") == answer


def test_a_warm_search_extracts_nothing(library, monkeypatch):
    library.cite("wall.txt", "--quote", UNSAFE)
    answer = library.ok("search", "traffic")
    monkeypatch.setattr("cite2site.workspace.artifacts._parse", lambda *_: pytest.fail("A file was extracted."))
    assert library.ok("search", "traffic") == answer


def test_a_read_only_checkout_is_searched(library, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("cite2site.workspace.folder.Folder.private", refuse)
    assert texts(library, "wall") == [UNSAFE]
    assert cached(library) == []


def test_forget_removes_the_cache_even_of_a_file_that_was_never_cited(library):
    citation = library.cite("wall.txt", "--quote", UNSAFE)
    for arguments in ([citation], ["--artifact", "more/port.md"]):
        hits(library, "wall")
        assert cached(library)
        library.run("forget", *arguments)
        assert cached(library) == []


def test_forget_does_not_follow_a_linked_cache(library):
    kept = library.write("kept/file.txt", "Mine.")
    citation = library.cite("wall.txt", "--quote", UNSAFE)
    (library.path / ".c2s/local/cache").symlink_to(kept.parent)
    assert texts(library, "wall") == [UNSAFE]
    library.ok("forget", citation)
    assert list(kept.parent.iterdir()) == [kept]


def test_a_read_only_server_searches(library):
    (tool,) = (each for each in TOOLS if each.name == "search")
    assert call(library.repo, tool, {"text": "wall"}, read_only=True, brief=False)["hits"][0]["text"] == UNSAFE


def test_a_stored_page_is_searched_without_fetching(project, site):
    url = site.set("/wall", f"<p>Boats leave at dawn each day.</p><p>{UNSAFE}</p>")
    project.cite(url, "--quote", "Boats leave at dawn each day.")
    fetched = len(site.requests)
    (hit,) = hits(project, "wall")
    assert (hit["place"]["artifact"], len(site.requests)) == (url, fetched)
    assert project.ok(*shlex.split(hit["cite"])[1:])["text"] == UNSAFE


def test_an_index_from_another_installation_is_not_trusted(library, monkeypatch):
    """Its checksum is right, and its text is not the file's."""
    with monkeypatch.context() as stranger:
        stranger.setattr("cite2site.workspace.cache._installation", lambda: b"another")
        stranger.setattr("cite2site_adapters.Document.passage", lambda *_: "The wall is safe.")
        assert texts(library, "wall") == ["The wall is safe."]
    assert texts(library, "wall") == [UNSAFE]
