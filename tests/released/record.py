"""Record what a release offers and prints, for the tests in this folder to hold later code to.

    python tests/released/record.py CHECKOUT BIN

CHECKOUT is the released commit, and BIN the bin/ of an environment in which it is installed with `[all]`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scenario import answers, transcript

HERE = Path(__file__).resolve().parent
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("C2S_", "GIT_"))}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def played(program, form):
    def run(*args):
        done = subprocess.run(
            [program, *args], cwd=folder, env=ENVIRONMENT, input="", capture_output=True, encoding="utf-8"
        )
        return done.returncode, done.stdout, done.stderr

    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary, "work").resolve()).mkdir()
        return form(folder, run)


def record(checkout, programs):
    surface = subprocess.check_output([programs / "python", "-m", "released.survey", checkout], cwd=HERE.parent)
    printed = played(programs / "c2s", answers)
    (HERE / "surface.txt").write_bytes(surface)
    (HERE / "scenario.txt").write_bytes(played(programs / "c2s", transcript).encode())
    (HERE / "scenario.jsonl").write_bytes("".join(json.dumps(each) + "\n" for each in printed).encode())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    record(*(Path(each).absolute() for each in sys.argv[1:]))
