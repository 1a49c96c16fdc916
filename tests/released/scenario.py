"""One project's life, as commands, and a transcript of what they print."""

import json
import re
import shlex

NOTES = """# Harbour

The gate closes at six, and opens again at dawn.

Dogs stay on a lead between March and July. Ask at the office.

The spring tide rises by six metres at the quay. Ask at the office.
"""
GUIDE = """# Guide

Leave plenty of slack in your lines [src:7K2MQ9XWBD]. Be back before dusk [cite:gate].

Keep your dog close to you in the spring.[^1] The bean crop was a good one.[^kb-beans]

[^1]: Bylaws: https://example.invalid/bylaws

## Sources

- [src:7K2MQ9XWBD] Harbour Office. "Tides". 1989. read in full.
"""
RECORD = "type = article\ntitle = Tides\nauthor = Harbour Office\nyear = 1998\nretrieval_status = full\n"
FERRY = "The ferry leaves at noon from the north quay.\nIt carries forty people and their bicycles.\n"
PAGE = "<h1>Bylaws</h1><p>Dogs must be kept on a lead in the nesting season.</p>"
URL = "https://example.invalid/bylaws"

# A step is a command line, or files to write; None deletes one.
STEPS = [
    "status",
    "init",
    {
        "notes.md": NOTES,
        "ferry.txt": FERRY,
        "fees.py": "def fare(age):\n    return 0 if age < 5 else 12\n",
        "crops.csv": "crop,plot,kilos\nleek,north,40\nbean,south,75\n",
        "rows.csv": "artifact,lines,handle\nferry.txt,1,ferry\nferry.txt,9,none\n",
        "saved.html": PAGE,
        "records/7K2MQ9XWBD.txt": RECORD,
    },
    "read notes.md --lines 3-5",
    "read crops.csv --cell A3:C3",
    "find notes.md office",
    "preflight-selection --artifact notes.md --lines 3",
    "cite-selection --artifact notes.md --lines 3 --handle gate --tag hours --label Closing --note 'Later in June.'",
    "cite --artifact notes.md --lines 3",
    "cite --artifact notes.md --quote 'The spring tide rises by six metres at the quay.' --handle tide",
    "cite --artifact notes.md --quote 'Ask at the office.'",
    "cite --artifact notes.md --quote 'The gate closes at ten'",
    "cite --artifact absent.md --lines 1",
    "cite --artifact fees.py --symbol fare --handle fare",
    "cite --artifact crops.csv --cell C3 --handle beans",
    f"cite --artifact {URL} --snapshot saved.html --paragraph 2 --handle dogs",
    f"recheck --artifact {URL} --snapshot saved.html",
    "cite-batch --request rows.csv",
    "cite-batch --request rows.csv --mode partial",
    "set-handle gate --handle north-gate --action rename",
    "set-handle fare --handle gate",
    "note fare --note 'Children go free.'",
    "tag fare --tag prices",
    "retract fare --reason 'Under review.'",
    "restore fare",
    "citations --tag prices --privacy hash_only",
    "citations --privacy snippet",
    "lookup-actions --artifact notes.md --lines 3",
    "show gate",
    "show nothing",
    "log fare",
    "check",
    {"guide.md": GUIDE},
    "source add --from records",
    "source amend 7K2MQ9XWBD --publisher 'Quay Press'",
    "sources",
    "sources --format bibtex",
    "register guide.md",
    "fact set beans --value 75 --unit kg --as-of 2021 --citation beans",
    "fact list",
    "link tide --note guide.md --quote 'Leave plenty of slack in your lines' --judgement supports --confidence 0.9",
    "link dogs --note guide.md --footnote 1",
    "check",
    "bib guide.md --write",
    "coverage",
    "impact tide",
    "unlink --note guide.md --footnote 1",
    {"notes.md": NOTES.replace("six metres", "eight metres"), "ferry.txt": None, "boats/ferry.txt": FERRY},
    "status",
    "check",
    "check --format github",
    "review",
    "accept-current tide",
    "accept tide --lines 7",
    "relocate --moved --yes",
    "impact notes.md",
    "export --dry-run",
    "forget fare",
    "fact remove beans",
    "source withdraw 7K2MQ9XWBD",
    "root list",
    "repair --dry-run",
    "status --colour",
]

MASKS = {
    "<time>": r"\b20[2-9]\d-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?",
    "<id>": r"\b(?!7K2MQ9XWBD)[2-9A-NP-Z]{10}\b",
    "<hash>": r"\b[0-9a-f]{8,}\b",
}
# A later release may raise a version, and add pages to the site.
COUNTERS = ("v", "normaliser", "adapter_version", "files")


def masked(value, folder):
    if isinstance(value, dict):
        return {key: type(each).__name__ if key in COUNTERS else masked(each, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [masked(each, folder) for each in value]
    if isinstance(value, str):
        value = re.sub(re.escape(str(folder)) + r"(\S*)", lambda path: "<project>" + path[1].replace("\\", "/"), value)
        for mask, pattern in MASKS.items():
            value = re.sub(pattern, mask, value)
    return value


def play(folder, run, *flags):
    """Each command line, with the exit status and the two streams that `run` returns for its arguments."""
    for step in STEPS:
        if isinstance(step, str):
            yield step, *run(*flags, *shlex.split(step))
            continue
        for name, text in step.items():
            path = folder / name
            path.parent.mkdir(exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_bytes(text.encode())


def answers(folder, run):
    """Each command line with its exit status and JSON. A --format is not JSON, and is left to the transcript."""
    played = play(folder, run, "--json")
    return [[line, code, masked(json.loads(out), folder)] for line, code, out, _ in played if "--format" not in line]


def transcript(folder, run):
    """As a console shows it, with `!` before each line of standard error."""
    return "".join(
        f"$ c2s {line}\n{masked(out + re.sub('(?m)^(?=.)', '! ', err), folder)}[exit {code}]\n"
        for line, code, out, err in play(folder, run)
    )
