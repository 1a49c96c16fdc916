"""Secrets are planted everywhere, and under any policy only those that it allows come out."""

import html
import json
import random
import re
import shutil

import markdown
import pytest
from harness import Project

FOLDERS = ["open", "inner", "deep", "vault"]
TAGS = ["red", "blue"]
MODES = ["metadata_only", "hash_only", "private_link", "snippet"]
SECRET = re.compile(r"zq[a-z]+\d+x")


def place(folder, name):
    return f"vault:{name}" if folder == "vault" else f"{folder}/{name}"


@pytest.fixture(scope="module")
def planted(tmp_path_factory, own_environment):
    """The project; each secret's kind and the (folder, tag) pairs that govern it; and a page that uses them all."""
    base, secrets, pointers = tmp_path_factory.mktemp("planted"), {}, []
    project = Project(base / "work")
    project.ok("init")
    (base / "vault").mkdir()
    repo = project.repo
    repo.add_root("vault", base / "vault")

    def secret(kind, *owners):
        secrets[word := f"zq{kind}{len(secrets)}x"] = (kind, owners)
        return word

    def write(artifact, text):
        return project.write(artifact.replace("vault:", "../vault/"), text)

    for number, (folder, tag) in enumerate((folder, tag) for folder in FOLDERS for tag in [*TAGS, None]):
        own, tags = (folder, tag), [tag] * bool(tag)
        prose, table = (place(folder, secret("path", own) + suffix) for suffix in (".md", ".csv"))
        steady, edited = (f"The {secret('text', own)} is {how} by the harbour master." for how in ("kept", "altered"))
        text = f"# {secret('never')}\n\n{steady}\n\nBeside them {secret('never')} stands.\n\n{edited}\n"
        write(prose, text)
        write(table, f"{secret('never')},{secret('never')}\n{secret('never')},{secret('text', own)}\nother,1\n")
        remarks = {"note": secret("note", own), "label": secret("label", own)}
        handle = secret("name", own)
        cited = repo.cite_selection(prose, quote=steady, handle=handle, tags=tags, **remarks)
        repo.set_handle(handle, retired := secret("name", own), action="alias")
        repo.set_handle(handle, retired, action="retire")
        secrets[cited.content_hash[7:]] = ("hash", (own,))
        changed = repo.cite_selection(prose, quote=edited, tags=tags).citation_id
        cell = repo.cite_selection(table, cell="B2", tags=tags).citation_id
        whole = repo.cite_selection(table, cell="B3", tags=tags).citation_id
        repo.retract(whole, reason=secret("note", own))
        write(prose, text.replace("altered", secret("text", own)))
        # A batch, whose file then moves to another folder.
        there = (FOLDERS[(number + 2) % 3], tag)
        both = (own, there) if folder != "vault" else (own,)
        old = place(folder, secret("path", *both) + ".md")
        write(old, f"Opening {number} is plain.\n\nThe {secret('text', *both)} has gone away.\n\nSo ends {number}.\n")
        row = {"artifact": old, "lines": "3", **({"tag": tag} if tag else {})}
        project.ok("cite-batch", "--actor-id", secret("name", *both), stdin=json.dumps([row]).encode())
        new = place(there[0] if folder != "vault" else folder, secret("path", *both) + ".md")
        (project.path / old.replace("vault:", "../vault/")).replace(write(new, ""))
        repo.set_fact(f"f{number}", value=secret("value", own), as_of="2021", citation=cell)
        pointers.append(f"So [cite:{cited.citation_id}], so [cite:{changed}], and so.[^kb-f{number}]")

        # A note in another folder stands on them.
        home = (FOLDERS[(number + 1) % 3], None)
        note = place(home[0], secret("notepath", home) + ".md")
        claim = f"We hold that {secret('claim', home)} is so."
        pointing = f"Also.[cite:{handle}] And.[^kb-f{number}]\n\nA problem.[cite:{retired}]"
        write(note, f"# {secret('never')}\n\n{claim} Not {secret('never')}.\n\n{pointing}\n")
        repo.link(handle, note, quote=claim, judgement="supports")
    return project, secrets, "\n\n".join(pointers)


def random_policy(chance):
    def some(odds, **choices):
        return {key: chance.choice(values) for key, values in choices.items() if chance.random() < odds}

    def rule():
        selectors = [{"path": f"{folder}/"} for folder in FOLDERS[:3]] + [{"root": "vault"}]
        selectors += [{"tag": tag} for tag in TAGS] + [{"path": "inner/", "tag": "red"}]
        return chance.choice(selectors) | some(0.5, mode=MODES) | some(0.2, hide=[True], **switches)

    switches = {"allow_notes": [True, False], "allow_labels": [True, False], "max_snippet": [0, 4], "max_share": [0.0]}
    settings = some(0.9, mode=[*MODES, "snippet"]) | some(0.6, allow_notes=[True], allow_labels=[True])
    return [rule() for _ in range(chance.randint(0, 4))], settings | some(0.1, max_snippet=[0])


def allowed(secrets, rules, settings, asked, owner=False):
    """The policy as docs/policy.md states it. `owner` is for `status`, which lists hidden citations too."""

    def kinds(folder, tag):
        matching = [
            rule
            for rule in rules
            if rule.get("path", f"{folder}/") == f"{folder}/"
            and rule.get("root", folder) == folder
            and rule.get("tag", tag) == tag
        ]

        def values(key, default):
            return [rule[key] for rule in matching if key in rule] or [default]

        if any(values("hide", False)):
            return {"path", "name"} if owner else set()
        modes = {*values("mode", asked or settings.get("mode", "metadata_only")), *filter(None, [asked])}
        found = {"path", "name", "value", "notepath"}
        if "metadata_only" not in modes:
            found |= {"hash"}
            found |= {k for k in ("note", "label") if all(values(f"allow_{k}s", settings.get(f"allow_{k}s")))}
        caps = values("max_snippet", settings.get("max_snippet")) + values("max_share", None)
        return found | ({"text", "claim"} if modes == {"snippet"} and set(caps) == {None} else set())

    return {word for word, (kind, owners) in secrets.items() if owners and all(kind in kinds(*each) for each in owners)}


def found_in(text, secrets):
    text = html.unescape(text).lower()
    return {*SECRET.findall(text), *re.findall("[0-9a-f]{64}", text)} & secrets.keys()


def everything_in(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return " ".join([*map(str, folder.rglob("*")), *(path.read_bytes().decode(errors="replace") for path in files)])


@pytest.mark.parametrize("seed", range(40))
def test_no_output_has_a_secret_that_the_policy_does_not_allow(planted, publish, seed):
    """All seeds export to one folder, so each must also leave nothing of the one before."""
    (project, secrets, page), chance = planted, random.Random(seed)
    rules, settings = random_policy(chance)
    asked = chance.choice([None] * 6 + MODES)
    publish(project, *rules, link_base="https://files.invalid/", **settings)
    flags = ("--privacy", asked) if asked else ()

    project.ok("export", "--out", "public", *flags)
    exported = found_in(everything_in(project.path / "public"), secrets)
    permitted = allowed(secrets, rules, settings, asked)
    assert exported <= permitted
    # A note is left out with its evidence. All else that is allowed is there, so silence cannot pass.
    assert {secrets[word][0] for word in permitted - exported} <= {"claim", "notepath"}
    # The pages and the search index each have all of it, so neither passes by leaving things out.
    docs = project.path / "public/docs"
    assert found_in(" ".join(path.read_text("utf-8") for path in docs.rglob("*.md")), secrets) == exported
    unsearched = exported - found_in((docs / "data/search.json").read_text("utf-8"), secrets)
    assert {secrets[word][0] for word in unsearched} <= {"hash"}

    for line in (["status"], ["status", "--json"], ["citations", "--format", "jsonl"]):
        assert found_in(project.run(*line, *flags).out, secrets) <= allowed(secrets, rules, settings, asked, True)
    rendered = markdown.markdown(
        page, extensions=["cite2site"], extension_configs={"cite2site": {"repo": project.path}}
    )
    carded, permitted = found_in(rendered, secrets), allowed(secrets, rules, settings, None)
    assert carded <= permitted
    assert {secrets[word][0] for word in permitted} & {"text", "value"} <= {secrets[word][0] for word in carded}


def test_a_site_built_again_after_tightening_has_nothing_of_the_looser_one(planted, publish, build, tmp_path):
    project, secrets = Project(shutil.copytree(planted[0].path, tmp_path / "work")), planted[1]
    shutil.rmtree(project.path / "public", ignore_errors=True)
    (project.path / ".c2s/local/roots.json").unlink()  # a copy's mappings are not trusted
    project.ok("root", "add", "vault", planted[0].path.parent / "vault")
    loose = {"mode": "snippet", "allow_notes": True, "allow_labels": True}
    for rules, settings in ([], loose), ([{"path": "inner/", "hide": True}], {}):
        publish(project, *rules, **settings)
        project.ok("export", "--out", "public")
        site = build(project.path / "public")
        assert found_in(everything_in(site), secrets) == found_in(everything_in(site.parent / "docs"), secrets)
        assert found_in(everything_in(site.parent), secrets) <= allowed(secrets, rules, settings, None)
        if not rules:
            assert found_in(everything_in(site), secrets) == allowed(secrets, rules, settings, None)


def test_a_hidden_folder_is_not_named_where_a_passage_has_left_a_file_that_moved_there(project, publish):
    bodies = {name: f"def {name}(boat):\n    return boat.{name}_rate * boat.nights\n" for name in ("aft", "mid", "bow")}
    old = project.write("fees.py", "\n\n".join(bodies.values()))
    cited = {name: project.cite("fees.py", "--symbol", name) for name in bodies}
    old.unlink()
    project.write("zqhidden/fees.py", f"{bodies['aft']}\n\n{bodies['bow']}")
    project.write("other.py", f"import os\n\n\n{bodies['mid']}\n\nLAST = 1\n")
    assert "zqhidden" in project.records()[cited["mid"]]["reason"]
    publish(project, {"path": "zqhidden/", "hide": True})
    assert project.ok("export", "--out", "public")["citations"] == 1
    assert "zqhidden" not in everything_in(project.path / "public")
