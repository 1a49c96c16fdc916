"""Fuzz our parsers: `python tests/fuzz/run.py TARGET|all SECONDS`. Needs atheris.

`run.py TARGET FILE` repeats one input. The target `growth` looks for time that grows faster than the input.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
KEPT = Path(tempfile.gettempdir(), "c2s-fuzz")
"""The corpus grows here from run to run, beside the inputs that found faults."""
MOST_MEMORY = 4 << 30
SLOW = 5.0

sys.path += [str(TESTS), *map(str, (TESTS / "adapters").glob("**/"))]
os.environ["C2S_DEBUG"] = "1"


def fuzz(name, seconds):
    import atheris

    # The product imports lazily, so the whole run stays inside.
    with atheris.instrument_imports(include=["cite2site", "cite2site_adapters"]):
        from mutations import mutator
        from targets import TARGETS, attempt

        target, corpus = TARGETS[name], KEPT / name
        corpus.mkdir(parents=True, exist_ok=True)
        seeds = target.seeds()
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed)
        faults, runs, deadline = set(), 0, time.monotonic() + seconds

        def keep(kind, data, why):
            if kind not in faults:
                faults.add(kind)
                (path := KEPT / f"fault-{name}-{len(faults)}").write_bytes(data)
                print(f"{path}\n{why}", flush=True)

        def one(data):
            nonlocal runs
            runs, began = runs + 1, time.monotonic()
            try:
                attempt(target, data)
            except Exception as error:
                # It goes on after a fault, and tells of each place once.
                frames = traceback.extract_tb(error.__traceback__)
                place = [frame[:2] for frame in frames if frame.filename.startswith(str(TESTS.parent))][-1]
                keep((type(error), place), data, "".join(traceback.format_exception(error, limit=-4))[-1500:])
            if (now := time.monotonic()) - began > SLOW and runs > len(seeds) + 1:
                keep("slow", data, f"It took {now - began:.0f} s.")
            if now > deadline:
                print(f"{name}: {runs:,} executions, {len(faults)} faults", flush=True)
                os._exit(bool(faults))

        size = max(512, 2 * max(map(len, seeds)))
        flags = [f"-max_len={size}", "-len_control=0", "-timeout=30", f"-artifact_prefix={KEPT}/fault-{name}-"]
        atheris.Setup([name, str(corpus), *flags], one, custom_mutator=mutator(seeds, target.tokens))
        atheris.Fuzz()


def main(name, how):
    from growth import growth
    from targets import TARGETS, attempt

    known = [*TARGETS, "growth"]
    if name not in (*known, "all"):
        sys.exit(f"The targets are all, {', '.join(known)}.")
    if not how.isdigit():
        attempt(TARGETS[name], Path(how).read_bytes())
        return 0
    failed = False
    KEPT.mkdir(exist_ok=True)
    for each in known if name == "all" else [name]:
        if each == "growth":
            failed |= growth()
            continue
        with tempfile.TemporaryDirectory() as scratch, open(log := KEPT / f"{each}.log", "wb") as errors:
            command = [sys.executable, TESTS / "fuzz" / "run.py", "--child", each, how]
            status = subprocess.run(command, stderr=errors, cwd=scratch).returncode
        if status:
            failed = True
            print(f"{each} failed. Its log is {log}.", flush=True)
    return int(failed)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    match sys.argv[1:]:
        case ["--child", name, seconds]:
            fuzz(name, int(seconds))
        case [name, how]:
            with tempfile.TemporaryDirectory() as scratch:
                how = how if how.isdigit() else os.path.abspath(how)
                os.chdir(scratch)
                sys.exit(main(name, how))
        case _:
            sys.exit(__doc__)
