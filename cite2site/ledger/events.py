"""Every event of the ledger. `docs/format.md` specifies them; `schemas/event.json` is generated from them."""

# ruff: noqa: F403, F405
from .envelope import *
from .receipt import FORMAT as FORMAT
from .subjects.citations import *
from .subjects.claims import *
from .subjects.facts import *
from .subjects.losses import *
from .subjects.sources import *

AnyEvent = CitationEvent | SourceEvent | ClaimEvent | FactEvent | LossRecorded
