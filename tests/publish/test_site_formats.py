"""Each format for machines, as read by someone else's tool."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import extruct
import pytest
import yaml
from harbour import TIDES
from harness import ROOT, need
from iiif_prezi3 import AnnotationPage
from jsonschema import Draft202012Validator
from llms_txt import parse_llms_file
from prov import model
from pydantic import ValidationError
from rdflib import PROV, RDF, Graph


@pytest.fixture(scope="module")
def docs(harbour, tmp_path_factory):
    harbour.repo.export(out := tmp_path_factory.mktemp("formats"))
    return out / "docs"


def load(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize(
    ("schema", "pattern", "number"),
    [
        ("export", "citations.json", 1),
        ("export-citation", "data/citations/*.json", 6),
        ("export-grouping", "data/[!p]*s.json", 7),
        ("export-pages", "data/pages.json", 1),
    ],
)
def test_the_json_fits_the_schema_that_is_exported_with_it(docs, schema, pattern, number):
    Draft202012Validator.check_schema(loaded := load(docs / f"data/schemas/{schema}.json"))
    validator, files = Draft202012Validator(loaded), [load(path) for path in docs.glob(pattern)]
    assert len(files) == number
    for each in files:
        validator.validate(each)
        assert each["format"] == 1 and not validator.is_valid(each | {"format": "one"})


def test_llms_txt_parses_and_its_links_lead_to_files(docs):
    parsed = parse_llms_file((docs / "llms.txt").read_text("utf-8"))
    assert (parsed.title, list(parsed.sections)) == ("Citations", ["Data", "Optional"])
    assert parsed.summary.startswith("6 citations")
    links = [link["url"] for section in parsed.sections.values() for link in section]
    assert "citations.json" in links and all((docs / link).is_file() for link in links)


def test_the_annotations_fit_iiifs_model_of_web_annotations_and_select_the_words(docs, harbour):
    collection = load(docs / "data/annotations.jsonld")
    assert collection["total"] == len(AnnotationPage(**collection["first"]).items) == 6
    targets = [each["target"] for each in collection["first"]["items"]]
    position, quote = targets[2]["selector"]
    assert (harbour.path / "rules.md").read_text()[position["start"] : position["end"]] == quote["exact"]
    # Where the words have gone, no position is given.
    assert [each["type"] for each in targets[3]["selector"]] == ["TextQuoteSelector"]
    del quote["exact"]
    with pytest.raises(ValidationError):
        AnnotationPage(**collection["first"])


@pytest.mark.parametrize("mode", ["metadata_only", "hash_only"])
def test_annotations_quote_only_under_snippet(harbour, tmp_path, mode):
    harbour.repo.export(tmp_path, privacy=mode)
    path = tmp_path / "docs/data/annotations.jsonld"
    assert len(AnnotationPage(**load(path)["first"]).items) == 6 and "TextQuoteSelector" not in path.read_text()


def test_the_history_is_prov_o(docs):
    graph = Graph().parse(docs / "data/provenance.jsonld", format="json-ld")
    terms = {term for triple in graph for term in triple if str(term).startswith(str(PROV))}
    assert terms and all(term in PROV for term in terms)
    ((later, earlier),) = graph.subject_objects(PROV.wasRevisionOf)
    assert graph.value(later, PROV.specializationOf) == graph.value(earlier, PROV.specializationOf)
    assert (graph.value(later, PROV.wasGeneratedBy), RDF.type, PROV.Activity) in graph
    document = model.ProvDocument.deserialize(
        content=graph.serialize(format="turtle"), format="rdf", rdf_format="turtle"
    )
    activities = list(document.get_records(model.ProvActivity))
    assert len(activities) == len(list(document.get_records(model.ProvGeneration))) == 7
    assert all(each.get_endTime() for each in activities)


def test_pages_carry_schema_org_and_dublin_core(built, harbour):
    def read(path):
        found = extruct.extract(
            (built / "citations" / path / "index.html").read_bytes(), syntaxes=["json-ld", "dublincore"]
        )
        (thing,), (core,) = found["json-ld"], found["dublincore"]
        return thing, {each["URI"].rpartition("/")[2]: each["content"] for each in core["elements"]}

    thing, core = read(f"citations/{harbour.ok('show', 'spring-range')['citation']['citation_id']}")
    assert (thing["@type"], thing["text"], core["source"]) == ("Quotation", TIDES[1], "tides.pdf")
    thing, core = read(f"sources/{thing['isBasedOn']['identifier']}")
    assert (thing["@type"], thing["datePublished"], core["creator"]) == ("ScholarlyArticle", "1998", "Harbour Office")
    thing, core = read(".")
    assert thing["@type"] == core["type"] == "Dataset"


WORKFLOW = ROOT / ".github/workflows/pages.yml"


def test_the_pages_workflow_passes_actionlint():
    # .ci/run installs it here.
    path = os.pathsep.join([str(Path(sys.prefix, "actionlint", "bin")), os.environ["PATH"]])
    need(actionlint := shutil.which("actionlint", path=path), "actionlint")
    done = subprocess.run([actionlint, WORKFLOW], capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_the_pages_workflow_builds_what_it_uploads(harbour, tmp_path):
    need(shutil.which("bash"), "bash")
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["publish"]["steps"]
    (script,) = [step["run"] for step in steps if "c2s export" in step.get("run", "")]
    (upload,) = [step["with"]["path"] for step in steps if "upload" in step.get("uses", "")]
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"RUNNER_TEMP": str(tmp_path), "PATH": path}
    subprocess.run(["bash", "-ec", script], cwd=harbour.path, env=environment, check=True, capture_output=True)
    assert Path(upload.replace("${{ runner.temp }}", str(tmp_path)), "handles/range/index.html").is_file()
