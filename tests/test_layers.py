"""Imports point down the layers of docs/design.md and never in a circle, and the pure folders do no I/O."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from typing import get_type_hints

import pytest
from harness import ROOT

from cite2site.repository import OPERATIONS

LAYERS = [
    "cite2site_adapters",
    "errors findings",
    "operation ledger",
    "anchoring",
    "replay",
    "notes",
    "workspace",
    "publish",
    "citations sources",
    "search",
    "writing",
    "check editor legacy diff adopt",
    "answers",
    "repository",
    "integrations schema",
    "cli",
    "__main__ __init__",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
PURE_FOLDERS = ("ledger.subjects", "anchoring", "replay", "notes", "sources.exchange", "publish.site")
PURE = tuple(f"cite2site.{name}." for name in PURE_FOLDERS)
TREES = {
    ".".join(path.relative_to(base).with_suffix("").parts): ast.parse(path.read_bytes())
    for base, package in ((ROOT, "cite2site"), (ROOT / "adapters", "cite2site_adapters"))
    for path in (base / package).rglob("*.py")
}


def layer(module):
    top, _, rest = module.partition(".")
    return rest.partition(".")[0] if top == "cite2site" else top


def imports():
    """Each module with each name that it imports, inside functions too."""
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                home = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
                yield from ((module, f"{home}.{alias.name}") for alias in node.names)


OURS = [(module, name) for module, name in imports() if name.startswith("cite2site") and "__version__" not in name]


def test_no_module_imports_from_its_own_rank_or_above_outside_its_layer():
    assert ("cite2site.replay.state", "cite2site.errors.C2SError") in OURS
    crossing = [pair for pair in OURS if layer(pair[0]) != layer(pair[1])]
    assert [(module, name) for module, name in crossing if RANKS[layer(name)] >= RANKS[layer(module)]] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = TopologicalSorter()
    for module, name in OURS:
        home = name.rpartition(".")[0]
        graph.add(module, next(each for each in (name, f"{name}.__init__", home, f"{home}.__init__") if each in TREES))
    assert len(list(graph.static_order())) > 100


def test_the_pure_folders_do_no_input_or_output():
    system = {"os", "pathlib.Path", "subprocess", "socket", "shutil", "sqlite3", "tempfile", "workspace", "sys.stdin"}
    assert [pair for pair in imports() if pair[0].startswith(PURE) and {layer(pair[1]), pair[1]} & system] == []
    calls = [
        (module, ast.unparse(node.func))
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and module.startswith(PURE)
    ]
    io = ("open", "print", "input", "read_bytes", "read_text", "write_bytes", "write_text")
    assert calls
    assert [(module, name) for module, name in calls if name.rpartition(".")[2] in io] == []


def test_only_the_web_folder_can_fetch():
    fetching = {module.rpartition(".")[0] for module, name in imports() if layer(name) in ("httpx", "socket")}
    assert fetching == {"cite2site.workspace.web"}


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=lambda each: each.name)
def test_each_operation_names_a_function_that_takes_its_request_and_gives_its_answer(operation):
    assert list(get_type_hints(operation.function).values())[1:] == [operation.request, operation.answer]
