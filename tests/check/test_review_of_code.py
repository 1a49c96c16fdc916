import json
from unittest import mock

import pytest

BODY = "".join(f"    step_{n}(job)\n" for n in range(12))
EDITS = {
    "layout": ("run(job, 3)", "run(\n        job,\n        3,\n    )"),
    "comments": ("run(job, 3)", "run(job, 3)  # at most"),
    "annotations": ("(job):", "(job: Job) -> int:"),
    "logic": ("job, 3", "job, 9"),
}


def function(name, kind=None):
    text = f"def {name}(job):\n{BODY}    return run(job, 3)\n\n\n"
    return text.replace(*EDITS[kind]) if kind else text


def cite_and_edit(project, **kinds):
    project.write("a.py", "".join(map(function, kinds)))
    project.write("doc.md", "\n\n".join(f"The function {name} tries three times [cite:{name}]." for name in kinds))
    for name in kinds:
        project.cite("a.py", "--symbol", name, "--handle", name)
    project.write("a.py", "".join(function(name, kind) for name, kind in kinds.items()))


def press(project, keys):
    with (
        mock.patch("cite2site.cli.call.Call.interactive", True),
        mock.patch("typer.getchar", side_effect=list(keys)),
    ):
        return project.run("review")


def statuses(project):
    return {record["preferred_handle"]: record["status"] for record in project.records().values()}


def test_review_groups_by_kind_and_shows_only_the_changed_lines(project):
    cite_and_edit(project, d="logic", c="annotations", b="comments", a="layout")
    assert [item["change"] for item in project.ok("review")["items"]] == list(reversed(EDITS))
    out = project.run("review").out
    titles = ["Only the layout", "Only comments", "Only type annotations", "The logic"]
    assert sorted(titles, key=out.index) == titles
    assert "| -     return run(job, 3)\n  | +     return run(job, 9)" in out
    assert "step_5" not in out


def test_one_key_accepts_a_group_in_one_segment(project):
    cite_and_edit(project, a="layout", b="logic", c="layout")
    before = len(project.segments())
    assert "Mended 2 of 3" in press(project, "as").out
    assert statuses(project) == {"a": "resolved", "b": "changed", "c": "resolved"}
    assert len(project.segments()) == before + 1


def test_a_group_can_be_taken_one_by_one(project):
    cite_and_edit(project, a="logic", b="logic")
    press(project, "osa")
    assert statuses(project) == {"a": "changed", "b": "resolved"}


def test_a_batch_with_a_stale_token_accepts_nothing(project):
    cite_and_edit(project, a="logic", b="logic")
    first, second = (edit["token"] for edit in project.ok("review", "--brief")["edits"])
    project.ok("accept-current", "a", "--token", first)
    assert project.refused("accept-batch", "--token", second, "--token", first)["code"] == "token_stale"
    assert project.refused("accept-batch")["code"] == "usage"


def test_a_candidate_is_widened_and_narrowed_by_lines(project):
    project.write("a.py", "first()\nsecond()\nthe_limit = compute(3, 'tries')\nfourth()\nfifth()\n")
    citation = project.cite("a.py", "--lines", "3")
    project.write("a.py", "first()\nsecond()\nthe_limit = compute(4, 'tries')\nfourth()\nfifth()\n")
    press(project, "[[]++-a")
    assert project.ok("show", citation)["text"] == "second()\nthe_limit = compute(4, 'tries')\nfourth()"


def test_the_claim_opens_in_the_editor_at_its_line(project, monkeypatch):
    cite_and_edit(project, a=None, b="logic")
    monkeypatch.setenv("VISUAL", "my-editor --wait")
    with mock.patch("cite2site.cli.editor.subprocess") as programs:
        press(project, "es")
    assert programs.run.call_args.args[0] == ["my-editor", "--wait", "+3", str(project.path.resolve() / "doc.md")]


@pytest.mark.parametrize("kind", EDITS)
def test_accepting_layout_or_comments_leaves_a_judgement_standing(project, kind):
    cite_and_edit(project, a=None)
    project.write("why.md", "Jobs are tried three times.\n")
    project.repo.link("a", "why.md", lines="1", judgement="supports")
    project.write("a.py", function("a", kind))
    project.ok("accept-current", "a", "--symbol", "a")
    project.write("a.py", "import os\n" + function("a", kind))
    project.ok("relocate", "a")
    outdated = {claim["out_of_date"] for claim in project.ok("impact", "a")["claims"]}
    assert outdated == {kind in ("annotations", "logic")}


@pytest.mark.parametrize(
    ("old", "new"), [("# Jobs are tried three times.", "# Jobs are tried nine times."), ("run(3)", "# run(3)")]
)
def test_a_change_to_a_cited_comment_or_into_one_is_never_minor(project, old, new):
    project.write("a.py", f"import os\n{old}\n")
    project.cite("a.py", "--lines", "2", "--handle", "a")
    project.write("doc.md", "Jobs are tried three times [cite:a].\n")
    project.write("a.py", f"import os\n{new}\n")
    project.ok("accept-current", "a", "--lines", "2")
    assert project.ok("impact", "a")["claims"][0]["out_of_date"]


def test_the_brief_form_is_a_tenth_of_the_full_one(project):
    cite_and_edit(project, **{f"job_{n}": "logic" for n in range(17)})
    brief = project.ok("review", "--brief")
    assert len(json.dumps(brief)) < len(json.dumps(project.ok("review"))) / 10
    first = brief["edits"][0]
    assert first.pop("token")
    diff = "-    return run(job, 3)\n+    return run(job, 9)"
    assert first == {"citation": "job_0", "at": "a.py:1", "change": "logic", "diff": diff, "claims": ["doc.md:1"]}


def test_the_brief_form_of_prose_has_the_words_around_each_change(project):
    text = "One two three four five six seven eight nine ten eleven twelve thirteen fourteen."
    project.write("a.md", text)
    project.cite("a.md", "--lines", "1")
    project.write("a.md", text.replace("twelve", "dozen"))
    (edit,) = project.ok("review", "--brief")["edits"]
    assert edit["diff"] == "… seven eight nine ten eleven [-twelve-]{+dozen+} thirteen fourteen."


def test_the_groups_are_shown_in_colour(project, monkeypatch):
    project.write("a.py", "def f():\n    return run(times=3)\n")
    project.cite("a.py", "--symbol", "f")
    project.write("a.py", "def f():\n    return run(times = 3)\n")
    monkeypatch.setattr("cite2site.cli.output.coloured", lambda _: True)
    shown = project.run("review").out
    assert "Only the layout changed" in shown and "1 citation to review" in shown
