"""From a table of claims, with groups, ratings and known answers, to a network and its names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from whyfore.common import progress
from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.errors import InputError, unknown_name
from whyfore.truth.labels import Table, TableLike, find, load
from whyfore.truth.network import Network, Sparse

Conflicts = Literal["error", "first", "last"]
MOST_RATING = 1000


@dataclass(frozen=True, eq=False)
class Claims:
    """A network and its names. The network's sources are voters: groups, and the sources in no group.

    `backing` (facts, sources) holds the claims before grouping and rating. For each source, `voters` gives its voter
    and `groups` its group's name.
    """

    network: Network
    backing: Sparse
    sources: pd.Index
    objects: pd.Index
    values: pd.Index
    voters: IntArray
    groups: pd.Series | None = None

    @classmethod
    def of_network(cls, network: Network) -> Claims:
        """With numbers for names."""
        counts = network.source_count, network.object_count, int(network.labels.max()) + 1
        sources, objects, values = map(pd.RangeIndex, counts)
        return cls(network, network.backing, sources, objects, values, np.arange(network.source_count))


def read_claims(claims: TableLike | Network, conflicts: Conflicts = "error", match_case: bool = False) -> Claims:
    """Number a table's sources, objects and values. A blank value is no claim, and a repeated claim counts once."""
    if isinstance(claims, Network):
        return Claims.of_network(claims)
    if conflicts not in ("error", "first", "last"):
        raise unknown_name("choice", conflicts, ("error", "first", "last"), "conflicts")
    table = load(claims, ("source", "object", "value"), "The claims")
    fold_case = table.row_word == "line" and not match_case
    value, values = table.numbered("value", fold_case)
    if not len(values):
        raise InputError(
            f"{table.where}: there are no claims. Add a row for each, with a source, an object and a value."
        )
    if blank := int((value < 0).sum()):
        progress.note(f"{table.where}: left out {blank:,} row{'s' * (blank > 1)} without a value.")
        table, value = replace(table, rows=table.rows[value >= 0]), value[value >= 0]
    (source, sources), (subject, objects) = (_named(table, column, fold_case) for column in ("source", "object"))
    kept = _one_claim_each(table, source * len(objects) + subject, value, conflicts)
    fact, keys = _ranks(subject[kept] * len(values) + value[kept])
    places = fact.astype(np.int32), source[kept].astype(np.int32)
    backing = sparse.csr_array((np.ones(len(fact)), places), shape=(len(keys), len(sources)))
    network = Network(backing, *np.divmod(keys, len(values)))
    return Claims(network, backing, sources, objects, values, np.arange(len(sources)))


def with_known(claims: Claims, known: TableLike) -> Claims:
    """Mark the known answers. One that no source gave becomes a fact without backers."""
    table = load(known, ("object", "value"), "The known answers")
    table = replace(table, rows=table.rows[table.numbered("value")[0] >= 0])
    subject = find(claims.objects, table.rows["object"])
    if len(strays := np.flatnonzero(subject < 0)):
        stray = table.cell(strays[0], "object")
        if len(strays) == len(subject):
            raise unknown_name("object", stray, claims.objects[:10_000], table.place(strays[0]))
        progress.note(f"{table.where}: left out {len(strays):,} for objects that have no claims, such as {stray!r}.")
        table, subject = replace(table, rows=table.rows[subject >= 0]), subject[subject >= 0]
    answers, network = table.rows["value"], claims.network
    unclaimed = pd.Index(answers[find(claims.values, answers) < 0].unique(), tupleize_cols=False)
    values = claims.values.append(unclaimed) if len(unclaimed) else claims.values
    value = find(values, answers)
    if clash := _first_clash(subject, value):
        raise InputError(f"{table.place(*clash)}: {table.cell(clash[0], 'object')!r} has two answers. Keep one.")
    keys, wanted = network.objects * len(values) + network.labels, np.unique(subject * len(values) + value)
    keys = np.append(keys, np.setdiff1d(wanted, keys))
    backing = claims.backing.copy()
    backing.resize(len(keys), backing.shape[1])
    objects, labels = np.divmod(keys, len(values))
    network = Network(backing, objects, labels, tuple(np.flatnonzero(np.isin(keys, wanted)).tolist()))
    return replace(claims, network=network, backing=backing, values=values)


def with_groups(claims: Claims, groups: TableLike) -> Claims:
    """Make each group one voter, which counts once for every fact that any of its members backs."""
    if isinstance(groups, Mapping):
        for name, members in groups.items():
            if isinstance(members, str) or not isinstance(members, Iterable):
                raise InputError(f"The groups: {name!r} must map to a list of its sources, not to {members!r}.")
        groups = [(source, name) for name, members in groups.items() for source in members]
    table = load(groups, ("source", "group"), "The groups")
    table = replace(table, rows=table.rows[table.numbered("group")[0] >= 0])
    group, names = table.numbered("group", fold_case=table.row_word == "line")
    member = _sources_named(table, claims.sources)
    if clash := _first_clash(member, group):
        raise InputError(f"{table.place(*clash)}: {table.cell(clash[0], 'source')!r} is in two groups. Keep one.")
    count = len(claims.sources)
    keys, named = np.arange(count) + len(names), np.full(count, None)
    keys[member], named[member] = group, names.to_numpy(dtype=object)[group]
    voters, _ = _ranks(keys)
    backing = (claims.backing @ sparse.csr_array((np.ones(count), (np.arange(count), voters)))).sign()
    return replace(claims, network=replace(claims.network, backing=backing), voters=voters, groups=pd.Series(named))


def with_ratings(claims: Claims, ratings: TableLike) -> Claims:
    """Multiply each voter's claims by its rating. A group takes its own rating, or else its best member's."""
    table = load(ratings, ("source", "rating"), "The ratings")
    rating = pd.to_numeric(table.rows["rating"], errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if len(bad := np.flatnonzero(~((rating >= 0) & (rating <= MOST_RATING)))):
        raise InputError(
            f"{table.place(bad[0])}: a rating must be a number from 0 to {MOST_RATING}, "
            f"not {table.cell(bad[0], 'rating')!r}."
        )
    groups = pd.Series() if claims.groups is None else claims.groups.dropna().drop_duplicates()
    groups = groups[find(claims.sources, groups) < 0]
    rated = _sources_named(table, claims.sources.append(pd.Index(groups, dtype=object, tupleize_cols=False)))
    if clash := _first_clash(rated, rating):
        raise InputError(f"{table.place(*clash)}: {table.cell(clash[0], 'source')!r} has two ratings. Keep one.")
    given = np.full(len(claims.sources) + len(groups), np.nan)
    given[rated] = rating
    own, shared = np.split(given, [len(claims.sources)])
    weight, voters = np.zeros(claims.network.source_count), claims.voters[groups.index]
    np.maximum.at(weight, claims.voters, np.nan_to_num(own, nan=1))
    weight[voters] = np.where(np.isnan(shared), weight[voters], shared)
    if not weight.any():
        raise InputError(f"{table.where}: every source is rated 0, so no claim is left. Raise a rating.")
    backing = claims.network.backing.copy()
    backing.data *= weight[backing.indices]
    backing.eliminate_zeros()
    return replace(claims, network=replace(claims.network, backing=backing))


def _named(table: Table, column: str, fold_case: bool) -> tuple[IntArray, pd.Index]:
    codes, labels = table.numbered(column, fold_case)
    if (codes < 0).any():
        raise InputError(
            f"{table.place(int(codes.argmin()))}: this claim has no {column}. Fill it in or remove the row."
        )
    return codes, labels


def _sources_named(table: Table, sources: pd.Index) -> IntArray:
    found = find(sources, table.rows["source"])
    if len(strays := np.flatnonzero(found < 0)):
        raise unknown_name("source", table.cell(strays[0], "source"), sources[:10_000], table.place(strays[0]))
    return found


def _one_claim_each(table: Table, pair: IntArray, value: IntArray, conflicts: Conflicts) -> IntArray | slice:
    """The rows to keep, so that each pair of a source and an object has one."""
    if np.diff(np.sort(pair)).all():
        return slice(None)
    if conflicts == "error" and (clash := _first_clash(pair, value)):
        source, subject = (table.cell(clash[0], column) for column in ("source", "object"))
        option = "--conflicts last" if table.row_word == "line" else 'conflicts="last"'
        raise InputError(
            f"{table.place(*clash)}: the source {source!r} gives the object {subject!r} two values, "
            f"{table.cell(clash[0], 'value')!r} and {table.cell(clash[1], 'value')!r}. Remove one, or pass {option} "
            "to keep each source's last value."
        )
    return np.flatnonzero(~pd.Index(pair).duplicated("last" if conflicts == "last" else "first"))


def _first_clash(key: IntArray, value: IntArray | FloatArray) -> tuple[int, int] | None:
    """The first two rows that have one key and different values."""
    _, first, group = np.unique(key, return_index=True, return_inverse=True)
    clashes = np.flatnonzero(value != value[first[group]])
    return (int(first[group[clashes[0]]]), int(clashes[0])) if len(clashes) else None


def _ranks(keys: IntArray) -> tuple[IntArray, IntArray]:
    """Each key's position among the distinct keys, and those keys in order."""
    if keys.max() > 4 * len(keys):
        distinct, ranks = np.unique(keys, return_inverse=True)
        return ranks, distinct
    present = np.bincount(keys) > 0
    return (present.cumsum() - 1)[keys], np.flatnonzero(present)
