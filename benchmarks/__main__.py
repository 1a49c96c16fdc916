"""Run the named benchmarks, or all, and exit with 1 if a goal is missed."""

import compileall
import sys
import tempfile
from pathlib import Path

from . import branches, features, large, manuscripts, opens, preview, real, rivals, scaling, search, shapes
from .report import print_machine, print_report

BENCHMARKS = {
    "scaling": scaling.run,
    "real": real.run,
    "shapes": shapes.run,
    "opens": opens.run,
    "peer": rivals.run,
    "features": features.run,
    "serve": preview.run,
    "verify": manuscripts.run,
    "search": search.run,
    "branches": branches.run,
    "large": large.run,
    "million": large.million,
}


def main(names: list[str]) -> int:
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"There is no benchmark {min(unknown)!r}. Choose from: {', '.join(BENCHMARKS)}.")
    # An installed package has its bytecode, and a checkout may not.
    for package in ("cite2site", "adapters"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    print_machine()
    met = True
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="c2s-bench-") as folder:
            report = BENCHMARKS[name](Path(folder).resolve())
        print_report(report)
        met &= all(goal.met for goal in report.goals)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
