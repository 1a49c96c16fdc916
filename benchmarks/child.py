"""Run as a script: be `c2s`, and on the way out write down what the process used."""

import gc
import json
import os
import resource
import sys


def peak_bytes() -> int:
    if sys.platform == "linux":
        # Here ru_maxrss starts from the parent's size.
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    report, mode = sys.argv.pop(1), sys.argv.pop(1)
    opened: list[str] = []

    def hook(event: str, args: tuple[object, ...]) -> None:
        if event == "open" and isinstance(args[0], str | bytes | os.PathLike):
            opened.append(os.path.abspath(os.fsdecode(args[0])))

    if mode == "audit":
        sys.addaudithook(hook)
    from cite2site.cli.app import run

    gc.disable()
    try:
        sys.exit(run(sys.argv[1:]))
    finally:
        usage = json.dumps({"peak": peak_bytes(), "opened": opened})
        with open(report, "w") as file:
            file.write(usage)


if __name__ == "__main__":
    main()
