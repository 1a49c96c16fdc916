"""What was cited while quotes were private stays out of Git, whatever a policy says later or elsewhere."""

import pytest

PUSHING = "[publish]\npush_quotes = true\n"


@pytest.fixture(params=[1, 20], ids=["files", "packed"])
def secret(project, request):
    """A private file of which the first lines are cited."""
    project.write(".gitignore", "a.txt\n")
    project.write("a.txt", "".join(f"Clerk {n} earns SECRET sums.\n" for n in range(20)) + "The gate closes at six.\n")
    project.repo.cite_batch(
        b"artifact,lines,handle\n" + b"".join(b"a.txt,%d,h%d\n" % (n + 1, n) for n in range(request.param))
    )
    project.commit()
    return project


def staged_quotes(project):
    project.git("add", "-A")
    return [project.git("show", f":{name}") for name in project.git("ls-files", ".c2s/quotes").split()]


@pytest.mark.parametrize("added", [[".c2s"], [".c2s/events", ".c2s/policy.toml"]])
def test_a_branch_that_pushes_quotes_exposes_no_private_one(secret, added):
    secret.git("switch", "-c", "try")
    secret.write(".c2s/policy.toml", PUSHING)
    secret.cite("a.txt", "--lines", 21)
    secret.git("add", *added)
    secret.git("commit", "-m", "try")
    secret.git("switch", "main")
    assert "SECRET" not in str(staged_quotes(secret))


def test_going_back_and_forth_pushes_only_what_was_cited_to_be_pushed(secret):
    secret.git("switch", "-c", "try")
    secret.write(".c2s/policy.toml", PUSHING)
    secret.cite("a.txt", "--lines", 21)
    secret.commit()
    secret.git("switch", "main")
    secret.cite("a.txt", "--quote", "Clerk 7 earns SECRET")
    assert staged_quotes(secret) == []
    secret.commit()
    secret.git("switch", "try")
    secret.cite("a.txt", "--quote", "The gate closes")
    assert sorted(staged_quotes(secret)) == ["The gate closes", "The gate closes at six."]


def test_private_quotes_still_explain_and_can_be_forgotten_once_others_are_pushed(secret):
    secret.write(".c2s/policy.toml", PUSHING)
    secret.cite("a.txt", "--lines", 21)
    secret.write("a.txt", "Nothing is left.\n")
    assert "Clerk 0 earns SECRET" in secret.run("show", "h0").out
    assert secret.ok("forget", "h0")["erased"] == 1
    assert "SECRET" not in secret.run("show", "h0").out
