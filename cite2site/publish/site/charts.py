"""The front page's charts, as HTML whose figures can also be read as text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from cite2site_adapters.protocol import number_of

from ...ledger.subjects.sources import is_date
from ...replay.outcome import Status

_COLUMNS = 24


def status_bar(summary: Mapping[Status, int]) -> str:
    parts = "".join(f'<span class="{status}" style="flex:{number}"></span>' for status, number in summary.items())
    told = ", ".join(f"{number} {status}" for status, number in summary.items())
    return f'<div class="bar" role="img" aria-label="{told}">{parts}</div>'


def activity(times: Iterable[str]) -> str:
    """By day, month or year: the finest that fits."""
    days = Counter(time[:10] for time in times)
    days = Counter({day: number for day, number in days.items() if len(day) == 10 and is_date(day) and day > "1000"})
    if not days:
        return ""
    first, last = date.fromisoformat(min(days)), date.fromisoformat(max(days))
    month = last.year * 12 + last.month - 1
    if (last - first).days < _COLUMNS:
        unit, periods = "day", [str(last - timedelta(back)) for back in range(_COLUMNS)]
    elif month - (first.year * 12 + first.month - 1) < _COLUMNS:
        unit, periods = "month", [f"{each // 12}-{each % 12 + 1:02}" for each in range(month, month - _COLUMNS, -1)]
    else:
        unit, periods = "year", [str(year) for year in range(last.year, max(first.year, last.year - 60) - 1, -1)]
    totals = {period: sum(n for day, n in days.items() if day.startswith(period)) for period in reversed(periods)}
    most = max(totals.values())
    columns = "".join(
        f'<span style="height:{100 * n / most:.0f}%" title="{period}: {n}"></span>' for period, n in totals.items()
    )
    told = ", ".join(f"{period}: {number}" for period, number in totals.items() if number)
    return (
        f'<figure class="activity"><div role="img" aria-label="{told}">{columns}</div><figcaption>'
        f"<span>{periods[-1]}</span>"
        f"<span>Up to {number_of(most, 'event')} a {unit}</span><span>{periods[0]}</span></figcaption></figure>"
    )
