"""Run as a script in a project: read, hash and decode its ledger and artifacts, and do nothing with them."""

import gc
from glob import glob
from hashlib import sha256

import msgspec

gc.disable()
decode = msgspec.json.Decoder().decode
for path in glob(".c2s/events/*.jsonl"):
    with open(path, "rb") as file:
        for line in file.read().splitlines():
            sha256(line).hexdigest()
            decode(line)
for path in glob("*.md"):
    with open(path, "rb") as file:
        sha256(data := file.read()).hexdigest()
        data.decode()
