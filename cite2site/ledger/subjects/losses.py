"""Recorded losses. They change no state: `Ledger` stops asking for what they name."""

from ..envelope import Event, Summary


class LossRecorded(Event, tag="loss-recorded"):
    """Someone accepted that these events, or the rest of these segments, are gone."""

    events: tuple[str, ...] = ()
    segments: tuple[str, ...] = ()

    def summary(self) -> Summary:
        return [*(lost[:12] for lost in self.events), *self.segments]
