"""Generate `schemas/` from the types: `python -m cite2site.schema FOLDER`."""

import sys
from pathlib import Path

from . import answers
from .citations.requests import BatchRequest, CiteRequest
from .ledger.events import AnyEvent
from .publish.site.data import SCHEMAS, schema_of
from .replay.policy import Policy
from .workspace.folder import Config
from .writing.requests import LinkRequest


def schemas() -> dict[str, bytes]:
    """Each schema by its file name."""
    types: dict[str, object] = {
        "event": AnyEvent,
        "config": Config,
        "policy": Policy,
        **SCHEMAS,
        "request-cite": CiteRequest,
        "request-batch": BatchRequest,
        "request-link": LinkRequest,
        "answer-refusal": answers.Refusal,
    }
    for name, kind in vars(answers).items():
        if isinstance(kind, type) and issubclass(kind, answers.Answer) and kind is not answers.Answer:
            types[f"answer-{name.removesuffix('Answer').lower()}"] = kind
    return {f"{name}.json": schema_of(kind) for name, kind in types.items()}


if __name__ == "__main__":
    for file_name, data in schemas().items():
        Path(sys.argv[1], file_name).write_bytes(data)
