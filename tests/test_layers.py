"""Imports point down the layers of docs/design.md, and the pure layers touch no disk."""

import ast
from importlib.util import resolve_name

from harness import ROOT

LAYERS = [
    "cite2site_adapters",
    "errors findings requests",
    "ledger",
    "anchoring",
    "replay",
    "notes",
    "exchange",
    "publish",
    "answers workspace",
    "web",
    "operations",
    "api",
    "repository",
    "integrations schema",
    "cli",
    "__main__ __init__",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
PURE = {"anchoring", "replay", "notes", "exchange", "publish"}


def layer(module):
    top, _, rest = module.partition(".")
    return rest.partition(".")[0] if top == "cite2site" else top


def imports():
    """Each module's layer with each name that it imports, inside functions too."""
    for base, package in ((ROOT, "cite2site"), (ROOT / "adapters", "cite2site_adapters")):
        for path in (base / package).rglob("*.py"):
            module = ".".join(path.relative_to(base).with_suffix("").parts)
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from ((module, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    home = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
                    yield from ((module, f"{home}.{alias.name}") for alias in node.names)


def test_no_module_imports_from_its_own_rank_or_above_outside_its_layer():
    ours = [(module, name) for module, name in imports() if name.startswith("cite2site") and "__version__" not in name]
    assert ("cite2site.replay.state", "cite2site.errors.C2SError") in ours
    crossing = [pair for pair in ours if layer(pair[0]) != layer(pair[1])]
    assert [(module, name) for module, name in crossing if RANKS[layer(name)] >= RANKS[layer(module)]] == []


def test_the_pure_layers_import_nothing_that_reaches_the_system():
    system = {"os", "pathlib.Path", "subprocess", "socket", "shutil", "sqlite3", "tempfile"}
    assert [
        (module, name) for module, name in imports() if layer(module) in PURE and {layer(name), name} & system
    ] == []


def test_only_the_web_layer_can_fetch():
    assert {layer(module) for module, name in imports() if layer(name) in ("httpx", "socket")} == {"web"}
