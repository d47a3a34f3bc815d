"""Over which steps each concept's equation runs, and how well the concept is seen there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whyfore.model.gauges import Gauge

_ENOUGH_OVERLAP = 120  # with this many steps beside its causes, an effect's earlier history is not worth its cost
_MOST_UNKNOWNS = 4_000
_FEWEST_KEPT = 12
_MOST_GAPS, _FEW_GAPS = 0.3, 24


@dataclass(frozen=True)
class Span:
    """Rows run from `start` up to `stop`. Values past the last that any observation depends on are simulated instead.

    An `exact` concept is its one indicator, step by step and without error. `spacing` is None if it is never seen.
    """

    start: int
    stop: int
    exact: bool
    spacing: int | None
    known: int = 0

    @property
    def regular(self) -> bool:
        return self.exact and self.spacing == 1

    @property
    def dense(self) -> bool:
        """Few of its values are unknown, so it can afford a long memory and long delays."""
        return self.regular and self.stop - self.start - self.known <= max(
            _FEW_GAPS, _MOST_GAPS * (self.stop - self.start)
        )


def find_spans(
    gauges: Sequence[Sequence[Gauge]], exact: Sequence[bool], links: Sequence[tuple[int, int]], length: int
) -> list[Span]:
    """One for each concept. `links` are (cause, effect). A concept that no observation depends on has no rows."""
    seen = [_seen(own, is_exact, length) for own, is_exact in zip(gauges, exact, strict=True)]
    starts = [span.start for span in seen]
    for cause, effect in links:
        if seen[cause].regular and seen[effect].spacing:
            starts[effect] = max(starts[effect], min(seen[cause].start, seen[effect].stop - _ENOUGH_OVERLAP))
    spans = _extended(seen, starts, gauges, links)

    # Where most values are unknown, the cost is bounded by leaving out the oldest steps.
    unknowns = np.zeros(length)
    for span in spans:
        unknowns[span.start : span.stop] += not span.dense
    cut = int(np.count_nonzero(unknowns[::-1].cumsum() > _MOST_UNKNOWNS))
    costly = {effect for cause, effect in links if not spans[cause].dense}
    for index, (span, own) in enumerate(zip(spans, seen, strict=True)):
        if own.spacing and (index in costly or not span.dense):
            starts[index] = max(starts[index], min(cut, own.stop - _FEWEST_KEPT * own.spacing))
    return _extended(seen, starts, gauges, links)


def _seen(gauges: Sequence[Gauge], exact: bool, length: int) -> Span:
    used = [gauge for gauge in gauges if len(gauge.steps)]
    if not used:
        return Span(length, 0, exact, None)
    start = min(int(gauge.steps[0]) - gauge.width + 1 for gauge in used)
    return Span(start, max(int(gauge.steps[-1]) for gauge in used) + 1, exact, min(gauge.spacing for gauge in used))


def _extended(
    seen: Sequence[Span], own_starts: Sequence[int], gauges: Sequence[Sequence[Gauge]], links: Sequence[tuple[int, int]]
) -> list[Span]:
    """Each cause runs for as long as its effects do, unless it is observed there anyway."""
    starts, stops, changed = list(own_starts), [span.stop for span in seen], True
    while changed:
        changed = False
        for cause, effect in links:
            observed = seen[cause].regular and starts[effect] >= seen[cause].start
            start = starts[cause] if observed else min(starts[cause], starts[effect])
            stop = max(stops[cause], stops[effect])
            changed |= (start, stop) != (starts[cause], stops[cause])
            starts[cause], stops[cause] = start, stop
    return [
        replace(span, start=start, stop=max(start, stop), known=sum(int((g.steps >= start).sum()) for g in own))
        for span, start, stop, own in zip(seen, starts, stops, gauges, strict=True)
    ]
