"""The package as users install it. Its dependencies are borrowed from this environment, to save time."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.util import find_spec

import pytest
from harness import ROOT, Project
from packaging.requirements import Requirement

# Without the build back end here, pip fetches it.
PIP_FLAGS = ["--quiet", "--no-deps", "--disable-pip-version-check"]
PIP_FLAGS += ["--no-build-isolation"] if find_spec("hatchling") else []


def pip(command, *args):
    done = subprocess.run([sys.executable, "-m", "pip", command, *PIP_FLAGS, *args], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def checkout(tmp_path):
    """The working tree, committed afresh, so that uncommitted work is tested and ignored files are not."""
    copy = Project(tmp_path / "checkout")
    for path in ROOT.iterdir():
        if path.is_file() and path.name != ".git":
            shutil.copy(path, copy.path)
    for name in ("cite2site", "adapters", "policy", "schemas"):
        shutil.copytree(ROOT / name, copy.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    copy.commit()
    return copy.path


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_main_job_outside_the_checkout(checkout, tmp_path, source):
    target, requirement = tmp_path / "installed", f"git+{checkout.as_uri()}"
    if source == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, checkout)
        (requirement,) = tmp_path.glob("*.whl")
    pip("install", "--no-compile", "--target", target, requirement)
    checkout.rename(tmp_path / "gone")
    for shipped in ("cite2site/py.typed", "cite2site_adapters/py.typed", "cite2site/schemas/event.json"):
        assert (target / shipped).is_file()

    work = Project(tmp_path / "work")
    (script,) = target.glob("*/c2s*")
    folders = [str(target), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]

    def c2s(*args):
        # -S keeps an editable install of the checkout from standing in for a file that was not shipped.
        env = os.environ | {"PYTHONPATH": os.pathsep.join(folders), "C2S_FORMAT": "json"}
        done = subprocess.run([sys.executable, "-S", script, *args], cwd=work.path, env=env, capture_output=True)
        assert done.stderr == b""
        return done.returncode, json.loads(done.stdout)

    work.write("notes.md", "The gate closes at six, and opens again at dawn.\n")
    assert c2s("init", "--policy", "snippet")[0] == 0
    assert c2s("cite-selection", "--artifact", "notes.md", "--lines", "1")[0] == 0
    assert c2s("check")[0] == 0
    work.write("notes.md", "The gate closes at seven, and opens again at dawn.\n")
    code, answer = c2s("check")
    assert (code, answer["summary"]) == (1, {"changed": 1})
    assert c2s("export", "--out", "public")[1]["citations"] == 1
    assert (work.path / "public" / "mkdocs.yml").is_file()


def test_the_extra_named_all_brings_everything_optional():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]

    def brought(extra):
        names = set()
        for each in map(Requirement, extras[extra]):
            names |= set().union(*map(brought, each.extras)) if each.name == "cite2site" else {each.name}
        return names

    assert brought("all") >= {"mkdocs"}.union(*(brought(extra) for extra in extras if extra != "dev"))
