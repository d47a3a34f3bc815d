"""What a reader of a fit must be told, in sentences."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from whyfore.graph.edge import Edge
from whyfore.model.convergence import ENOUGH_DRAWS, WORST_RHAT, converged
from whyfore.model.gauges import listed
from whyfore.model.network import Network
from whyfore.model.posterior import Drawn
from whyfore.model.structure import Structure
from whyfore.model.summary import EdgeFacts
from whyfore.model.timeline import Timeline

_NOTABLE_DIVERGENCES = 0.1
_NOTABLE_DAMPING = 0.001


def on_sampling(
    edges: Sequence[Edge], facts: Sequence[EdgeFacts], drawn: Sequence[Sequence[Drawn]], quick: bool
) -> Iterator[str]:
    if quick:
        yield "This is a quick, approximate fit. Run the full fit before acting on it."
        return
    if behind := [f"{e.cause} → {e.effect}" for e, f in zip(edges, facts, strict=True) if not converged(f.ess, f.rhat)]:
        yield (
            f"Not converged: the sampler's budget ended before these edges had {ENOUGH_DRAWS} effective draws and an "
            f"R-hat of {WORST_RHAT} or less: {listed(behind)}. Treat the results as rough. Fewer unmeasured concepts, "
            "or a longer step, will help."
        )
    if (worst := max(one.divergent for region in drawn for one in region)) > _NOTABLE_DIVERGENCES:
        yield f"In part of the model {worst:.0%} of the sampler's moves diverged, so its bands may be too narrow."


def on_structure(network: Network, structures: Sequence[Structure], timeline: Timeline) -> Iterator[str]:
    if resting := [network.concepts[concept] for concept in sorted(structures[0].resting)]:
        yield f"With no data or measured cause, these stay as usual unless a scenario moves them: {listed(resting)}."
    trimmed: dict[str, int] = {}
    for structure in structures:
        for name, span, anchor in zip(network.concepts, structure.spans, structure.anchors, strict=True):
            if anchor and len(anchor.steps) and span.start - anchor.steps[0] >= timeline.per_year:
                trimmed[name] = max(span.start, trimmed.get(name, 0))
    if trimmed:
        since = [f"{name} from {timeline.periods([start])[0]}" for name, start in trimmed.items()]
        yield f"The oldest values are not fitted where little else was measured then. The fit uses {listed(since)}."
    if raised := [
        f"{e.cause} → {e.effect}"
        for e, looped in zip(network.edges, network.in_loop, strict=True)
        if looped and e.delay == 0
    ]:
        yield f"An edge in a feedback loop takes at least one step, so the delay of 0 became 1 for {listed(raised)}."


def on_loops(network: Network, unstable: Sequence[Mapping[tuple[int, ...], float]]) -> Iterator[str]:
    for members in sorted({members for region in unstable for members in region}):
        share = float(np.mean([region.get(members, 0) for region in unstable]))
        if share >= _NOTABLE_DAMPING:
            names = listed([network.concepts[member] for member in members])
            percent = "under 1%" if share < 0.01 else f"{share:.0%}"
            yield f"The feedback among {names} would grow without limit in {percent} of draws. Those draws are damped."
