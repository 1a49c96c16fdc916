"""A definition is followed to another file, and never to a copy that was there before."""

from textwrap import indent

import pytest

GUARD = 'def guard(self):\n    if self.started:\n        raise SetupError("too late")\n'
RESET = "def reset(self):\n    self.started = False\n"
LOOKALIKE = GUARD.replace("guard", "guard_stop").replace("late", "soon")


@pytest.fixture(params=["no Git", "uncommitted", "committed"])
def save(request, project):
    """Call it after each step. Only the first is committed in the second of the three ways."""
    steps = []

    def save():
        if request.param == "committed" or (request.param == "uncommitted" and not steps):
            project.commit()
        steps.append(None)

    return save


def cited(project, save, *selection, **others):
    project.write("app.py", f"{GUARD}\n\n{RESET}")
    for name, text in others.items():
        project.write(f"{name}.py", text)
    key = project.cite("app.py", *(selection or ("--symbol", "guard")))
    save()
    return key


def other_files(record):
    return {each["artifact"] for each in record["candidates"]} - {"app.py"}


def moves(project):
    return [move["current"]["artifact"] for move in project.ok("relocate", "--moved")["moves"]]


@pytest.mark.parametrize("selection", [("--symbol", "guard"), ("--lines", "2-3")])
def test_a_definition_that_moved_intact_is_offered(project, save, selection):
    key = cited(project, save, *selection, base="import os\n")
    project.write("app.py", RESET).with_name("base.py").write_text(f"import os\n\n{GUARD}")
    save()
    record = project.records()[key]
    assert (record["status"], record["flags"][-1]) == ("changed", "definition_moved")
    finding = project.run("--json", "check").json["findings"][0]
    assert "intact at base.py:" in finding["message"] and "relocate --moved" in finding["hint"]
    assert (moves(project), project.status(key)) == (["base.py"], "resolved")


def test_a_copy_that_was_there_before_is_never_offered(project, save):
    key = cited(project, save, twin=GUARD)
    project.write("app.py", RESET)
    save()
    record = project.records()[key]
    assert (record["elsewhere"], other_files(record), moves(project)) == ([], set(), [])
    assert project.refused("relocate", key)["code"] == "no_candidate"
    assert project.ok("relocate", key, "--artifact", "twin.py")["recorded"]


def test_an_older_copy_does_not_hide_the_new_place(project, save):
    key = cited(project, save, twin=GUARD)
    project.write("app.py", RESET).with_name("base.py").write_text(GUARD)
    save()
    assert project.ok("relocate", key)["current"]["artifact"] == "base.py"


@pytest.mark.parametrize("name", ["twin.py", "renamed.py"])
def test_git_knows_an_older_copy_in_a_file_that_was_edited_or_renamed(project, name):
    cited(project, project.commit, twin=f"{GUARD}\n{RESET}")
    if name != "twin.py":
        project.git("mv", "twin.py", name)
    project.write("app.py", RESET).with_name(name).write_text(f"{GUARD}\n{RESET}\nx = 1\n")
    project.commit()
    assert moves(project.clone()) == []


def test_a_lost_file_is_not_relocated_to_its_older_copy(project):
    key = cited(project, project.commit, backup=f"{GUARD}\n\n{RESET}")
    (project.path / "app.py").unlink()
    answer = project.ok("relocate", "--moved")
    assert (answer["moves"], "backup.py" in answer["warnings"][0]) == ([], True)
    assert (project.status(key), project.records()[key]["flags"]) == ("moved", ["older_copy"])
    assert project.refused("relocate", key)["code"] == "no_candidate"


def test_the_exact_words_elsewhere_rank_above_a_lookalike_here(project, save):
    key = cited(project, save)
    project.write("app.py", f"{LOOKALIKE}\n\n{RESET}").with_name("base.py").write_text(GUARD)
    save()
    first, *others = project.ok("show", key)["candidates"]
    assert (first["artifact"], first["text"]) == ("base.py", GUARD.strip())
    assert all(each["artifact"] == "app.py" for each in others)
    project.ok("accept-current", key, "--token", first["token"])
    assert project.status(key) == "resolved"


@pytest.mark.parametrize("here", [GUARD.replace("late", "soon"), GUARD.replace("late", "soon") * 2, "def guard(:\n"])
def test_a_definition_that_is_edited_in_its_place_has_not_moved(project, save, here):
    cited(project, save)
    project.write("app.py", here).with_name("legacy.py").write_text(GUARD)
    save()
    assert moves(project) == []


def test_two_new_copies_single_out_neither(project, save):
    cited(project, save)
    for name, text in (("app.py", RESET), ("a.py", GUARD), ("b.py", GUARD)):
        project.write(name, text)
    save()
    assert moves(project) == []


def test_a_note_that_shows_the_code_is_not_its_new_place(project, save):
    key = cited(project, save)
    project.write("app.py", RESET).with_name("changes.md").write_text(f"Removed:\n\n```python\n{GUARD}```\n")
    save()
    assert (moves(project), other_files(project.records()[key])) == ([], set())


def in_class(heading, *methods):
    return f"class {heading}:\n" + indent("\n".join(methods), "    ")


@pytest.mark.parametrize("selection", [("--symbol", "App.guard"), ("--lines", "3-4", "--compare", "syntax")])
def test_a_method_that_went_to_another_class_is_the_first_candidate_unless_it_was_there(project, save, selection):
    project.write("app.py", in_class("App", GUARD, RESET))
    project.write("twin.py", in_class("Twin", GUARD))
    key = project.cite("app.py", *selection)
    save()
    project.write("app.py", in_class("App(Base)", LOOKALIKE, RESET))
    project.write("base.py", in_class("Base", GUARD))
    save()
    assert (other_files(project.records()[key]), moves(project)) == ({"base.py"}, [])
    first = project.ok("review")["items"][0]["candidates"][0]
    assert project.ok("accept-current", key, "--token", first["token"])["current"]["artifact"] == "base.py"
    assert project.status(key) == "resolved"
