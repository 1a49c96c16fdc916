"""Run every benchmark, and exit with 1 if a goal is missed."""

import sys
import tempfile
from pathlib import Path

from . import opens, scaling
from .report import print_machine, print_report

BENCHMARKS = (scaling.run, opens.run)


def main() -> int:
    print_machine()
    met = True
    for benchmark in BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="c2s-bench-") as folder:
            report = benchmark(Path(folder).resolve())
        print_report(report)
        met &= all(goal.met for goal in report.goals)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
