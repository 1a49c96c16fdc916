"""Cite2Site 1.0.6, in an environment of its own."""

import json
import subprocess
import sys
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from .measure import timed

HOME = Path(sys.prefix, "peer")
C2S = str(HOME / "bin" / "c2s")


def install() -> None:
    if not Path(C2S).exists():
        subprocess.run([sys.executable, "-m", "venv", HOME], check=True)
        subprocess.run([HOME / "bin" / "python", "-m", "pip", "install", "--quiet", "cite2site==1.0.6"], check=True)


def _hash(text: str) -> str:
    return f"sha256:{sha256(text.encode()).hexdigest()}"


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def fill(folder: Path, items: Sequence[dict[str, Any]]) -> None:
    """Its batches cost their size squared, so it writes one event, and the rest are made in that one's image."""
    timed(folder, C2S, "init")
    (folder / "first.json").write_text(json.dumps({"mode": "all_or_nothing", "items": items[:1]}))
    timed(folder, C2S, "cite-batch", "--request", "first.json")
    history = folder / ".c2s" / "citation-history.jsonl"
    event = json.loads(history.read_text())
    lines, previous = [], event["previous_event_hash"]
    for item in items:
        name, (start, end) = item["artifact"]["uri"], item["locator"].values()
        whole = (folder / name).read_text()
        text, line = whole[start:end], whole.count("\n", 0, start) + 1
        evidence = {
            "text": text,
            "byte_count": len(text),
            "content_hash": _hash(text),
            "line_hashes": [_hash(f"{text}\n")],
        }
        event["accepted_evidence"] |= evidence
        event["artifact"] |= {"uri": name, "artifact_id": _hash(name)}
        event["locator"] |= {"start": start, "end": end, "start_line": line, "end_line": line}
        event |= {"citation_id": _hash(f"{name}:{start}"), "previous_event_hash": previous}
        del event["event_id"]
        previous = event["event_id"] = _hash(_canonical(event))
        lines.append(f"{_canonical(event)}\n")
    history.write_text("".join(lines))
