"""Build the extension: `python -m cite2site.integrations.vscode [FILE.vsix]`. Needs npm, and Node 20 or later."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ... import __version__
from ...workspace.programs import find_program


def build(out: Path) -> None:
    if (npm := find_program("npm.cmd" if sys.platform == "win32" else "npm")) is None:
        sys.exit("Building the extension needs npm, which comes with Node.")
    here = Path(__file__).parent
    # In a copy, so that no node_modules lands in the package.
    with tempfile.TemporaryDirectory() as folder:
        manifest = json.loads((here / "package.json").read_bytes()) | {"version": __version__}
        Path(folder, "package.json").write_text(json.dumps(manifest, indent=2))
        shutil.copy(here / "extension.js", folder)
        install = ["install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
        package = ["exec", "--no", "--", "vsce", "package", "--allow-missing-repository", "--skip-license"]
        for step in (install, [*package, "--out", str(out.resolve())]):
            if subprocess.run([npm, *step], cwd=folder, stdin=subprocess.DEVNULL).returncode:
                sys.exit(f"`npm {step[0]}` failed, so no extension was built.")


if __name__ == "__main__":
    build(Path(sys.argv[1] if sys.argv[1:] else "cite2site.vsix"))
