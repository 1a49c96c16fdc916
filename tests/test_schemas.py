import json
import tomllib

import pytest
from harness import ROOT
from jsonschema import Draft202012Validator

from cite2site.schema import schemas

FOLDER = ROOT / "schemas"


def errors(name, value):
    validator = Draft202012Validator(json.loads((FOLDER / f"{name}.json").read_bytes()))
    return [error.message for error in validator.iter_errors(value)]


def test_the_published_schemas_are_the_generated_ones():
    published = {path.name: json.loads(path.read_bytes()) for path in FOLDER.glob("*.json")}
    generated = {name: json.loads(data) for name, data in schemas().items()}
    stale = {name for name in published.keys() | generated.keys() if published.get(name) != generated.get(name)}
    assert not stale, "Run `make schemas`."


@pytest.mark.parametrize("name", schemas())
def test_each_is_a_valid_schema_that_does_not_accept_everything(name):
    schema = json.loads(schemas()[name])
    Draft202012Validator.check_schema(schema)
    assert not Draft202012Validator(schema).is_valid(7)


def test_real_answers_events_and_exports_fit_their_schemas(project):
    def answers(lines):
        for line, name in lines.items():
            assert errors(f"answer-{name}", project.run("--json", *line.split()).json) == [], line

    text = "The gate closes at six, and opens again at dawn.\n\nDogs stay on a lead between March and July.\n"
    project.write("a.md", text)
    project.write("rows.csv", "artifact,lines\na.md,3\na.md,9\n")
    answers(
        {
            "init": "init",
            "preflight-selection --artifact a.md --lines 1": "cite",
            "cite-selection --artifact a.md --lines 1 --handle gate --tag t --note n --label l": "cite",
            "cite-batch --request rows.csv": "refusal",
            "cite-batch --request rows.csv --mode partial": "batch",
            "set-handle gate --handle door --action alias": "change",
            "set-handle gate --handle door --action retire": "change",
            "retract gate --reason r": "change",
            "restore gate": "change",
            "root add papers ..": "roots",
            "nonsense": "refusal",
        }
    )
    project.write("a.md", text.replace("six", "seven"))
    answers(
        {
            "status --privacy hash_only": "status",
            "check": "check",
            "show gate": "show",
            "lookup-actions --artifact a.md --lines 1-3": "lookup",
            "export --privacy hash_only": "export",
            "accept-current gate": "refusal",
            "accept-current gate --lines 1": "accept",
        }
    )
    (project.path / "a.md").rename(project.path / "b.md")
    answers({"relocate --moved": "moves", f"log --at {project.ok('log')['heads'][0]}": "log", "repair": "repair"})

    events = [json.loads(line) for path in project.segments() for line in path.read_bytes().splitlines()]
    assert len({event["type"] for event in events}) == 7
    assert [error for event in events for error in errors("event", event)] == []
    assert errors("event", events[0] | {"citation_id": "../up"})
    assert errors("export", json.loads(next(project.path.rglob("citations.json")).read_bytes())) == []
    assert errors("config", tomllib.loads((project.path / ".c2s" / "config.toml").read_text("utf-8"))) == []


@pytest.mark.parametrize("path", sorted((ROOT / "policy").glob("*.toml")), ids=lambda path: path.stem)
def test_each_shipped_policy_fits_the_schema(path):
    assert errors("policy", tomllib.loads(path.read_text("utf-8"))) == []


def test_a_batch_that_fits_the_schema_is_accepted_and_a_misspelt_one_fits_neither(project):
    project.write("a.md", "The gate closes at six.\n")
    good, bad = ({"mode": "all_or_nothing", "items": [{"artifact": "a.md", key: "gate"}]} for key in ("quote", "qoute"))
    assert errors("request-batch", good) == []
    assert len(project.ok("cite-batch", stdin=json.dumps(good).encode())["created"]) == 1
    assert errors("request-batch", bad)
    assert project.refused("cite-batch", stdin=json.dumps(bad).encode())["code"] == "batch_rejected"
