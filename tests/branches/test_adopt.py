"""`adopt`: each reference is read as it was meant, and nothing that has drifted passes."""

import pytest
from harness import Project

from cite2site.adopt.references import Page

CODE = "def retry(job):\n    return run(job, times=3)\n\n\ndef stop(job):\n    job.cancel(reason='asked to stop')\n"
SHIFTED = "import os\n\n\n" + CODE
DOC = "# Jobs\n\nJobs run at night. The count is set at `a.py:2`. That is all.\n"
HOST = "https://github.com/team/tool/blob"


@pytest.fixture
def code(project):
    project.write("a.py", CODE)
    project.commit()
    project.git("remote", "add", "origin", "git@github.com:team/tool.git")
    return project


def commit(project, **files):
    for name, text in files.items():
        project.write(name.replace("_", "."), text)
    return project.commit()


def adopted(project, *args):
    rows = project.ok("adopt", *args or ["."])["adopted"]
    return [(row["status"], row["current"] and row["current"]["line"]) for row in rows]


def reasons(project):
    return [row["reason"] for row in project.ok("adopt", ".")["skipped"]]


def test_a_reference_is_read_at_the_commit_that_wrote_it_and_its_sentence_is_linked(code):
    wrote = commit(code, doc_md=DOC)
    commit(code, a_py=SHIFTED)
    (row,) = code.ok("adopt", "doc.md")["adopted"]
    assert (row["commit"], row["cited"]["line"], row["current"]["line"], row["correction"]) == (wrote, 2, 5, "a.py:5")
    (claim,) = code.repo.impact("a.py").claims
    assert (claim.state, claim.text) == ("checked", "The count is set at `a.py:2`.")
    assert (code.path / "doc.md").read_text() == DOC
    assert code.check()[0] == 0


def test_what_has_drifted_arrives_failing_and_stays_so(code):
    commit(code, doc_md=DOC)
    commit(code, a_py=SHIFTED.replace("=3", "=9"))
    for _ in range(2):
        assert adopted(code, ".", "--write") == [("changed", None)]
        assert code.check()[0] == 1
    assert (code.path / "doc.md").read_text() == DOC
    (key,) = code.records()
    code.ok("accept-current", key, "--lines", "5")
    code.ok("adopt", ".", "--write")
    assert "a.py:5" in (code.path / "doc.md").read_text()
    assert [claim.state for claim in code.repo.impact("a.py").claims] == ["out_of_date"]


@pytest.mark.parametrize("committed", [True, False])
def test_rewrapping_rewording_and_renaming_do_not_make_a_stale_reference_new(code, committed):
    commit(code, doc_md=DOC)
    commit(code, a_py=SHIFTED)
    commit(code, doc_md=DOC.replace("is set at", "is\nchosen at"))
    code.git("mv", "doc.md", "guide.md")
    code.commit()
    code.write("guide.md", "New words.\n\n" + DOC.replace("count is set", "number is chosen"))
    if committed:
        code.commit()
    assert adopted(code) == [("resolved", 5)]


def test_a_reference_from_a_merged_branch_is_read_on_that_branch(code):
    code.git("switch", "-c", "docs")
    commit(code, doc_md=DOC)
    code.git("switch", "main")
    commit(code, a_py=SHIFTED)
    code.git("merge", "--no-edit", "docs")
    assert adopted(code) == [("resolved", 5)]


def test_the_same_numbers_at_two_times_are_two_passages(code):
    commit(code, doc_md=DOC)
    commit(code, a_py="import os\nLIMIT = 'the most jobs that may run at once'\n" + CODE)
    commit(code, doc_md=DOC + "\nThe limit is at a.py:2.\n")
    assert adopted(code) == [("resolved", 4), ("resolved", 2)]


def test_numbers_that_were_corrected_by_hand_are_new(code):
    commit(code, doc_md="Retrying is at a.py:2.\n\nStopping is at a.py:5.\n")
    commit(code, a_py=SHIFTED, doc_md="Retrying is at a.py:5.\n\nStopping is at a.py:8.\n")
    assert adopted(code) == [("resolved", 5), ("resolved", 8)]


def test_a_reference_that_is_not_committed_means_the_working_tree(code):
    code.write("a.py", SHIFTED)
    code.write("doc.md", "See a.py:5-6 for the count.\n")
    (row,) = code.ok("adopt", "doc.md")["adopted"]
    assert (row["commit"], row["current"]["line"], row["correction"]) == (None, 5, None)


def test_permalinks_are_read_at_their_commit_and_only_those_to_a_branch_are_corrected(code):
    first = code.git("rev-parse", "HEAD")
    code.git("tag", "v1.0")
    doc = f"It [retries]({HOST}/main/a.py#L1-L2) a job.\n"
    commit(code, doc_md=doc)
    pinned = f"\nSee [a.py:6]({HOST}/{first}/a.py#L6).\n\nIt [stops][s] too.\n\n[s]: {HOST}/v1.0/a.py#L5-L6\n"
    commit(code, a_py=SHIFTED, doc_md=doc + pinned)
    assert adopted(code, ".", "--write") == [("resolved", 4), ("resolved", 9), ("resolved", 8)]
    assert (code.path / "doc.md").read_text() == doc.replace("L1-L2", "L4-L5") + pinned
    assert "It [stops][s] too." in [claim.text for claim in code.repo.impact("a.py").claims]


def test_what_cannot_be_adopted_is_listed_with_the_reason(code):
    for folder in "xy":
        code.write(f"{folder}/b.py", CODE)
    lines = [
        "https://github.com/others/tool/blob/main/a.py#L1",
        f"{HOST}/{'f' * 40}/a.py#L1",
        "a.py:99",
        "gone.py:1",
        "b.py:1",
        "../outside/a.py:1",
        "localhost:8000 at 10:30 on example.org:443",
    ]
    commit(code, doc_md="\n\n".join(lines))
    expected = ["remotes", "lacks the commit", "does not fit", "no such file", "2 files", "no such file"]
    assert all(words in reason for words, reason in zip(expected, reasons(code), strict=True))
    assert code.segments() == []


def test_a_shallow_clone_does_not_guess(code):
    commit(code, doc_md=DOC)
    commit(code, a_py=SHIFTED)
    code.git("clone", "--depth=1", code.path.as_uri(), code.path.parent / "shallow")
    (reason,) = reasons(Project(code.path.parent / "shallow"))
    assert "--unshallow" in reason


BLOCKS = {
    "doc.md": "Intro. It retries so:\n\n```python\ndef retry(job):\n    return run(job, times=3)\n```\n",
    "list.md": "- It retries so:\n\n  ```\n  def retry(job):\n\n    return run(job, times=3)\n  ```\n",
    "doc.rst": "It retries so:\n\n.. code-block:: python\n   :linenos:\n\n   def retry(job):\n"
    "       return run(job, times=3)\n\nMore.\n",
    "plain.rst": "It retries so::\n\n    def retry(job):\n        return run(job, times=3)\n\nMore.\n",
}


@pytest.mark.parametrize("name", BLOCKS)
def test_a_copied_block_is_cited_where_it_came_from(code, name):
    code.write(name, BLOCKS[name])
    code.commit()
    commit(code, a_py=SHIFTED)
    assert adopted(code) == [("resolved", 4)]
    (claim,) = code.repo.impact("a.py").claims
    assert (claim.state, claim.text[:13]) == ("checked", "It retries so")
    code.write(name, BLOCKS[name].replace("=3", "=4"))
    assert "claim_out_of_date" in code.check()[1]


def test_a_block_that_drifted_fails_though_a_later_copy_has_its_words(code):
    commit(code, doc_md=BLOCKS["doc.md"])
    commit(code, a_py=CODE.replace("=3", "=9"), old_py=CODE)
    assert adopted(code) == [("changed", None)]


def test_a_block_in_two_files_needs_its_sentence_to_name_one(code):
    commit(code, b_py=CODE, doc_md=BLOCKS["doc.md"] + "\n```python\nprint('an example, and a copy of nothing')\n```\n")
    answer = code.ok("adopt", ".")
    assert ("2 places" in answer["skipped"][0]["reason"], answer["other_blocks"]) == (True, 1)
    commit(code, doc_md=BLOCKS["doc.md"].replace("It", "`b.py`"))
    assert code.ok("adopt", ".")["adopted"][0]["current"]["artifact"] == "b.py"


def test_the_lines_of_a_template_are_those_of_its_source(code):
    page = '<html>\n<body>\n<a href="/jobs">All of the jobs that run</a>\n</body>\n'
    commit(code, page_html=page, doc_md="The link is at page.html:3.\n")
    commit(code, page_html="<!doctype html>\n" + page)
    assert code.ok("adopt", ".")["adopted"][0]["correction"] == "page.html:4"
    commit(code, page_html=page.replace("/jobs", "/tasks"))
    assert adopted(code) == [("changed", None)]


def test_a_dry_run_writes_nothing_and_tells_the_same(code):
    commit(code, doc_md=DOC)
    commit(code, a_py=SHIFTED)
    (row,) = code.ok("adopt", ".", "--write", "--dry-run")["adopted"]
    assert (row["citation_id"], row["claim_id"], row["correction"], row["corrected"]) == (None, None, "a.py:5", False)
    assert code.git("status", "--porcelain") == ""


def test_repeating_adds_nothing_and_one_passage_has_one_citation(code):
    commit(code, doc_md=DOC + f"\nAlso [a.py:2]({HOST}/main/a.py#L2).\n", block_md=BLOCKS["doc.md"])
    commit(code, a_py=SHIFTED, other_rst="The count is at ``a.py:5``.\n")
    code.cite("a.py", "--lines", "5")
    assert len(adopted(code)) == 5
    assert (len(code.records()), len(code.repo.impact("a.py").claims)) == (2, 4)
    for args in (["."], [".", "--write"]):
        code.ok("adopt", *args)
        before = code.segments()
        assert all(row["existing"] for row in code.ok("adopt", *args)["adopted"])
        assert code.segments() == before


def test_correcting_keeps_the_bytes_around_and_the_judgement(code):
    doc = "\ufeffCafé: see a.py:1-2, and [stop](a.py#L5-L6) too.\r\n\r\nNo more.\r\n"
    commit(code, doc_md=doc)
    first, _ = code.ok("adopt", ".")["adopted"]
    code.ok("link", first["citation_id"], "--note", "doc.md", "--lines", "1", "--judgement", "supports")
    for shift in (10, 100):
        commit(code, a_py="\n" * shift + CODE)
        assert code.ok("adopt", ".", "--write")["written"] == ["doc.md"]
        right = doc.replace("1-2", f"{shift + 1}-{shift + 2}").replace("L5-L6", f"L{shift + 5}-L{shift + 6}")
        assert (code.path / "doc.md").read_bytes() == right.encode()
        claims = code.repo.impact("a.py").claims
        assert sorted((each.state, each.judgement or "") for each in claims) == [
            ("checked", ""),
            ("checked", "supports"),
        ]


def test_correcting_one_reference_does_not_excuse_its_neighbour(code):
    commit(code, doc_md="See a.py:2 and a.py:6 for both.\n")
    commit(code, a_py=SHIFTED.replace("=3", "=9"))
    for _ in range(2):
        assert adopted(code, ".", "--write") == [("changed", None), ("resolved", 9)]
        code.commit()
    assert (code.path / "doc.md").read_text() == "See a.py:2 and a.py:9 for both.\n"


def test_the_text_of_a_link_is_corrected_with_it(code):
    code.write("src/a.py", CODE)
    commit(code, doc_md="See [`a.py:2`](src/a.py#L2).\n")
    code.write("src/a.py", SHIFTED)
    assert adopted(code, ".", "--write") == [("resolved", 5)] * 2
    assert (code.path / "doc.md").read_text() == "See [`a.py:5`](src/a.py#L5).\n"
    assert len(code.records()) == 1


def test_correcting_keeps_the_claims_beside_the_numbers(code):
    key = code.cite("a.py", "--symbol", "stop")
    commit(code, doc_md="| a.py:1 |\n| It stops |\n| a.py:5 |\n\nEvery job can be stopped at will, see a.py:6.\n")
    for words in ("It stops", "Every job can be stopped at will"):
        code.ok("link", key, "--note", "doc.md", "--quote", words)
    commit(code, a_py=SHIFTED)
    assert code.ok("adopt", ".", "--write")["written"] == ["doc.md"]
    assert [claim.state for claim in code.repo.impact("a.py").claims] == ["checked"] * 5


def test_a_repository_without_a_commit(project):
    project.git("init")
    project.write("a.py", CODE)
    project.write("doc.md", DOC)
    assert adopted(project) == [("resolved", 2)]


def test_a_sentence_with_a_pointer_is_not_edited(code):
    code.cite("a.py", "--symbol", "stop", "--handle", "stop")
    commit(code, doc_md="See a.py:2 for it. [cite:stop]\n")
    commit(code, a_py=SHIFTED)
    answer = code.ok("adopt", ".", "--write")
    assert (answer["written"], "pointer" in answer["warnings"][0]) == ([], True)


def test_a_repeat_undoes_no_ones_decision(code):
    doc = "Retrying is done at a.py:2.\n\nStopping is done at a.py:6.\n\nIt all begins at a.py:1.\n"
    commit(code, doc_md=doc)
    retried, stopped, _ = code.ok("adopt", ".")["adopted"]
    code.ok("retract", retried["citation_id"])
    code.ok("unlink", stopped["claim_id"])
    commit(code, doc_md=doc.replace("all begins", "never begins"))
    before = code.segments()
    assert reasons(code) == ["its claim was unlinked"]
    assert code.segments() == before


def test_a_project_below_the_top(tmp_path):
    top, inner = Project(tmp_path), Project(tmp_path / "my pröject")
    inner.ok("init")
    inner.write("src/a.py", CODE)
    inner.write("docs/é.md", "See a.py:2.\n\nAnd [this](../src/a.py#L6).\n")
    top.commit()
    inner.write("src/a.py", SHIFTED)
    top.commit()
    assert adopted(inner, "docs", "--tag", "docs") == [("resolved", 5), ("resolved", 9)]
    assert [record["tags"] for record in inner.records().values()] == [["docs"]] * 2


def test_refusals(project):
    project.write("doc.md", DOC)
    assert project.refused("adopt", "doc.md")["code"] == "git_ref_unknown"
    project.commit()
    assert project.refused("adopt", "none.md")["code"] == "artifact_missing"
    assert project.refused("adopt", "a.pdf")["code"] == "path_invalid"


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.md", "At a.py:3:14, (b/c.py:4–6) and d.py:L7-L9.", [("a.py", 3, 3), ("b/c.py", 4, 6), ("d.py", 7, 9)]),
        ("a.md", "https://h.org/a.py:3 at 10:30 with python:3.12", []),
        ("a.md", "```\na.py:3\n```\n\n<!-- a.py:4 -->\n\n    a.py:5\n", []),
        ("a.md", "<https://h.org/o/r/src/main/a.py#lines-3:5>", [("https://h.org/o/r/src/main/a.py", 3, 5)]),
        ("a.md", "https://h.org/o/r/blob/x/a.md?plain=1#L3C2-L5C9", [("https://h.org/o/r/blob/x/a.md", 3, 5)]),
        ("a.rst", ".. a comment, a.py:1\n   a.py:2\n\n.. note::\n\n   a.py:3\n\nSo::\n\n  a.py:4\n", [("a.py", 3, 3)]),
    ],
)
def test_which_text_is_a_reference(name, text, found):
    assert [(each.target, *each.lines) for each in Page(name, text).references()] == found
