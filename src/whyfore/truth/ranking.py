"""Ranking conflicting claims: the one entry to every method, and the tables that it gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common import progress
from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.errors import unknown_name
from whyfore.truth.claims import Claims, Conflicts, read_claims, with_groups, with_known, with_ratings
from whyfore.truth.labels import TableLike, find
from whyfore.truth.methods import DEFAULT_METHOD, method_name, score
from whyfore.truth.network import Network
from whyfore.truth.scores import Order, Scores
from whyfore.truth.voting import TrackRecord, track_record

_STATUSES = ("known", "unclaimed", "unresolved", "contested", "uncorroborated", "unanimous", "leading")


def rank(
    claims: TableLike | Network,
    method: str = DEFAULT_METHOD,
    *,
    groups: TableLike | None = None,
    ratings: TableLike | None = None,
    known: TableLike | None = None,
    rounds: int | None = None,
    conflicts: Conflicts = "error",
    match_case: bool = False,
) -> Ranking:
    """Rank facts and sources.

    `claims` is a DataFrame or a file with the columns source, object and value (or worker, task and label), or rows
    of those three. `groups` maps a name to sources that share an origin and so one vote, `ratings` maps a source or
    group to its number of votes, and `known` maps an object to its true value; each may also be a table. `rounds`
    replaces an iterative method's limit. `conflicts` says what to keep where a source gives one object two values.
    In a file, labels that differ only in letter case or spacing are one label, unless `match_case` is set.

    >>> rank([("a", "x", 1), ("b", "x", 1), ("c", "x", 2)]).answers["value"].tolist()
    [1]
    """
    method = method_name(method)
    table = read_claims(claims, conflicts, match_case)
    for add, given in ((with_known, known), (with_groups, groups), (with_ratings, ratings)):
        table = table if given is None else add(table, given)
    scores = score(table.network, method, rounds)
    if not scores.converged:
        progress.note(f"{method} was still changing when it stopped after {scores.rounds} rounds.")
    return Ranking(method, table, scores)


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """What one method concludes. Each table is built when it is first read."""

    method: str
    claims: Claims
    scores: Scores

    @cached_property
    def facts(self) -> pd.DataFrame:
        """Every object and value, most believed first, with its votes, score and tier (0 the top, across objects).

        Facts in one tier tie, unless it is `unresolved`: then their order is not known.
        """
        return self._fact_table(np.argsort(self._order.tier, kind="stable"))

    @cached_property
    def sources(self) -> pd.DataFrame:
        """Every source, most trusted first. `agreement` is the part of its claims that no rival outranks."""
        claims, order, voters = self.claims, self.scores.sources, self.claims.voters
        counts = np.bincount(claims.backing.indices, minlength=len(voters))
        table = pd.DataFrame(
            {
                "source": claims.sources,
                **({} if claims.groups is None else {"group": claims.groups}),
                "claims": counts,
                "agreement": (claims.backing.T @ self._leading) / np.maximum(counts, 1),
                "trust": (self._record.accuracy if self.scores.trust is None else self.scores.trust)[voters],
                "tier": order.tier[voters],
                "unresolved": order.unresolved[voters],
            }
        )
        return table.sort_values(["tier", "trust"], ascending=[True, False], ignore_index=True)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """Every object, with the value to believe, its status, and the votes for and against it.

        Where the top values tie, `value` is missing, `tied` lists them, and `lean` is the one whose backers have the
        better track record, if any.
        """
        network, leading = self.claims.network, self._leading
        leaders = self._by_object(leading)
        best = np.zeros(network.object_count, dtype=np.int64)
        best[network.objects[leading]] = np.flatnonzero(leading)
        backers = np.diff(network.backing.indptr)
        all_backers = self._by_object(backers)
        silent = (all_backers == 0) & ~network.settled[best]  # its sources are all rated 0
        split = (leaders > 1) & ~silent
        unresolved = split & self._order.unresolved[best]
        status = [network.settled[best], silent, unresolved, split, all_backers <= 1, all_backers == backers[best]]
        votes, total = network.votes[best], self._by_object(network.votes)
        tied = np.flatnonzero(leading & split[network.objects])
        return pd.DataFrame(
            {
                "object": self.claims.objects,
                "value": self._values(np.where(split | silent, -1, network.labels[best])),
                "status": pd.Index(_STATUSES).take(np.select(status, range(len(status)), len(status))),
                "votes": _tidy(votes),
                "against": _tidy(total - votes),
                "lean": self._values(self._leans(tied)),
                "tied": self._listed(tied),
            }
        )

    @cached_property
    def copiers(self) -> pd.DataFrame:
        """Pairs of sources, not grouped already, that may copy one another. They are only suggestions for `groups`."""
        from whyfore.truth.copying import suspects

        claims = self.claims
        ungrouped = Network(claims.backing, claims.network.objects, claims.network.labels)
        pairs = suspects(ungrouped, self._leading)
        pairs = pairs[claims.voters[pairs["source"]] != claims.voters[pairs["other"]]].reset_index(drop=True)
        return pairs.assign(source=claims.sources[pairs["source"]], other=claims.sources[pairs["other"]])

    def explain(self, name: Any) -> pd.DataFrame:
        """The rows of `facts` for one object, with the sources that back each value."""
        claims = self.claims
        (subject,) = find(claims.objects, [name])
        if subject < 0:
            raise unknown_name("object", name, claims.objects[:10_000])
        facts = np.flatnonzero(claims.network.objects == subject)
        facts = facts[np.argsort(self._order.tier[facts], kind="stable")]
        backers = [tuple(claims.sources[claims.backing[[fact]].indices].tolist()) for fact in facts]
        return self._fact_table(facts).assign(backers=backers)

    def __repr__(self) -> str:
        claims = self.claims
        sizes = f"{claims.backing.nnz:,} claims by {len(claims.sources):,} sources on {len(claims.objects):,} objects"
        return f"<Ranking by {self.method} of {sizes}: see .answers, .facts, .sources and .copiers>"

    @cached_property
    def _order(self) -> Order:
        """The method's order of facts, with known answers on top and their rivals at the bottom."""
        network, order = self.claims.network, self.scores.facts
        if not network.known:
            return order
        tier = np.where(network.settled, network.fact_count, order.tier)
        tier[list(network.known)] = -1
        return Order(np.unique(tier, return_inverse=True)[1], order.unresolved & ~network.settled)

    @cached_property
    def _leading(self) -> BoolArray:
        return self.claims.network.leading(-self._order.tier.astype(float))

    @cached_property
    def _record(self) -> TrackRecord:
        return track_record(self.claims.network)

    def _by_object(self, values: Any) -> FloatArray:
        return np.asarray(np.bincount(self.claims.network.objects, values), dtype=float)

    def _fact_table(self, facts: IntArray) -> pd.DataFrame:
        claims, network = self.claims, self.claims.network
        return pd.DataFrame(
            {
                "object": claims.objects[network.objects[facts]],
                "value": claims.values[network.labels[facts]],
                "votes": _tidy(network.votes[facts]),
                "score": self.scores.belief[facts],
                "tier": self._order.tier[facts],
                "unresolved": self._order.unresolved[facts],
            }
        )

    def _values(self, labels: IntArray) -> pd.Series:
        """Values in a type that can be missing, as −1 is, without turning integers into floats."""
        values = self.claims.values
        if values.dtype == object:
            return pd.Series(np.where(labels < 0, np.array(None), values.to_numpy()[labels]), dtype=object)
        return pd.Series(
            (pd.array(values) if values.dtype.kind in "iub" else values.array).take(labels, allow_fill=True)
        )

    def _leans(self, tied: IntArray) -> IntArray:
        network = self.claims.network
        leans = np.full(network.object_count, -1)
        if len(tied):
            evidence = np.full(network.fact_count, -np.inf)
            evidence[tied] = self._record.evidence[tied]
            ahead = tied[evidence[tied] >= network.object_best(evidence)[tied] - 1e-9]
            ahead = ahead[np.bincount(network.objects[ahead])[network.objects[ahead]] == 1]
            leans[network.objects[ahead]] = network.labels[ahead]
        return leans

    def _listed(self, tied: IntArray) -> np.ndarray:
        network = self.claims.network
        listed = np.empty(network.object_count, dtype=object)
        listed.fill(())
        for subject, value in zip(
            network.objects[tied].tolist(), self.claims.values[network.labels[tied]].tolist(), strict=True
        ):
            listed[subject] += (value,)
        return listed


def _tidy(votes: FloatArray) -> np.ndarray:
    """Whole votes as integers."""
    whole = votes.astype(np.int64)
    return whole if (whole == votes).all() else votes.round(12)
