"""From the evidence on each edge to shares of belief in up, down and no effect.

Documents are the sources, and each edge's direction is the object. On one edge, documents that belong to one group or
repeat one another's sentences form a voice, and a voice has one vote.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, field_validator
from scipy import sparse

from whyfore.common import progress
from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError, unknown_name
from whyfore.graph.edge import Edge, Evidence, Standing
from whyfore.truth.methods import DEFAULT_METHOD, method_name, score
from whyfore.truth.network import Network
from whyfore.truth.sentences import linked, originals
from whyfore.truth.voting import track_record

_HEDGED = 0.5
# A track record moves a tied vote to 60:40 at most.
_LEAN = 0.2
# Other methods can be certain on thin evidence, so this part of the belief is spread evenly over the reported sides.
_DOUBT = 0.2
_SIGNS = (1, -1, 0)
_SOURCE_COLUMNS = ["document", "group", "rating", "statements", "edges", "trust", "copied", "copy_of"]


class WeighingSettings(BaseModel):
    """The [sources] table of whyfore.toml. A document goes by its path, its file name, its stem or a pattern with *."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    method: str = Field(default=DEFAULT_METHOD, description="How conflicting documents are weighed.")
    groups: dict[str, list[str]] = Field(default={}, description="Documents that share an origin, and so one vote.")
    ratings: dict[str, Annotated[float, Field(ge=0, le=10)]] = Field(
        default={}, description="The votes that a document or group has: 1 by default, 0 to ignore it."
    )

    _listed_method = field_validator("method")(method_name)


@dataclass(frozen=True, eq=False)
class Weighing:
    """The weighed edges, sorted by cause and effect, and a table with a row for each document.

    `copied` is the part of a document's statements whose sentence another document has too, and `copy_of` names the
    document that it is suspected of copying.
    """

    edges: tuple[Edge, ...]
    sources: pd.DataFrame


@dataclass(frozen=True)
class _Origin:
    group: str | None
    rating: float
    source: int  # shared by the documents of a group


@dataclass(frozen=True)
class _Ballot:
    """One edge's evidence, re-weighted, with each statement's sentence and the source that casts its vote."""

    evidence: tuple[Evidence, ...]
    sentences: list[int]
    voters: list[int]


def weigh(
    evidence: Mapping[tuple[str, str], Sequence[Evidence]],
    settings: WeighingSettings | None = None,
    documents: Collection[str] | None = None,
) -> Weighing:
    """Weigh the evidence for each (cause, effect). An edge whose documents are all rated 0 is left out.

    `documents` lists every document that was read. With it, a setting that names none of them is an error; without
    it, that is a note, since the document may just hold no statement.
    """
    settings = settings or WeighingSettings()
    cited = {item.statement.document for items in evidence.values() for item in items}
    origins = _origins(sorted(cited.union(documents or ())), settings, complete=documents is not None)
    ballots = {pair: _ballot(evidence[pair], origins) for pair in sorted(evidence)}
    cast = {pair: ballot for pair, ballot in ballots.items() if any(item.weight for item in ballot.evidence)}
    shares, trust = _count(list(cast.values()), len(origins), settings.method)
    edges = tuple(_edge(*pair, ballot, row) for (pair, ballot), row in zip(cast.items(), shares, strict=True))
    return Weighing(edges, _source_table(list(ballots.values()), origins, trust))


def _origins(documents: list[str], settings: WeighingSettings, complete: bool) -> dict[str, _Origin]:
    def named(pattern: str, table: str, others: Collection[str] = ()) -> list[str]:
        found = [document for document in documents if _matches(document, pattern)]
        if not found and complete:
            raise unknown_name("document", pattern, [*documents, *others], f"[sources.{table}]")
        if not found:
            progress.note(f"[sources.{table}]: no statement comes from a document named {pattern!r}.")
        return found

    groups: dict[str, str] = {}
    for group, patterns in settings.groups.items():
        for document in (document for pattern in patterns for document in named(pattern, "groups")):
            if groups.setdefault(document, group) != group:
                raise InputError(
                    f"[sources.groups]: {document!r} is in both {groups[document]!r} and {group!r}. Keep it in one."
                )
    ratings: dict[str, float] = {}
    # Broad names go first, so that a document's own rating overrides its group's or a pattern's.
    for name in sorted(settings.ratings, key=lambda name: (name not in settings.groups, "*" not in name)):
        members = [document for document, group in groups.items() if group == name]
        rated = members if name in settings.groups else named(name, "ratings", settings.groups)
        ratings |= dict.fromkeys(rated, settings.ratings[name])
    sources = linked(len(documents), ((place, groups[name]) for place, name in enumerate(documents) if name in groups))
    return {
        name: _Origin(groups.get(name), ratings.get(name, 1.0), source)
        for name, source in zip(documents, sources, strict=True)
    }


def _matches(document: str, pattern: str) -> bool:
    path = PurePosixPath(document.casefold().replace("\\", "/"))
    pattern = pattern.casefold().replace("\\", "/").removeprefix("reports/").rstrip("/").replace("[", "[[]")
    names = (str(path).removeprefix("reports/"), path.name, path.stem, *path.parts[:-1])
    return any(fnmatchcase(name, pattern) for name in names)


def _ballot(evidence: Sequence[Evidence], origins: Mapping[str, _Origin]) -> _Ballot:
    origin = [origins[item.statement.document] for item in evidence]
    sentences = _sentences(evidence)
    heard = [place for place in range(len(evidence)) if origin[place].rating > 0]
    bonds = [(place, key) for place in heard for key in (("from", origin[place].source), ("says", sentences[place]))]
    voice = linked(len(evidence), bonds)
    voices = defaultdict(list)
    for place in heard:
        voices[voice[place]].append(place)

    weights, voters = [0.0] * len(evidence), [-1] * len(evidence)
    for places in voices.values():
        voter = min((origin[place] for place in places), key=lambda origin: (-origin.rating, origin.source))
        if any(evidence[place].sign for place in places):
            places = [place for place in places if evidence[place].sign is not None]  # "affects" adds nothing
        copies = Counter(sentences[place] for place in places)
        force = {place: origin[place].rating * (_HEDGED if evidence[place].statement.hedged else 1) for place in places}
        parts = {place: force[place] / copies[sentences[place]] for place in places}
        scale = max(force.values()) / sum(parts.values())
        for place in places:
            weights[place], voters[place] = parts[place] * scale, voter.source
    weighed = tuple(replace(item, weight=weight) for item, weight in zip(evidence, weights, strict=True))
    return _Ballot(weighed, sentences, voters)


def _sentences(evidence: Sequence[Evidence]) -> list[int]:
    """A number for each statement, shared by its copies. A sentence edited to say the opposite is no copy."""
    numbers = list(range(len(evidence)))
    for sign in {item.sign for item in evidence}:
        places = [place for place, item in enumerate(evidence) if item.sign == sign]
        if len(places) > 1:
            for place, first in zip(places, originals([evidence[p].statement.sentence for p in places]), strict=True):
                numbers[place] = places[first]
    return numbers


def _count(ballots: list[_Ballot], source_count: int, method: str) -> tuple[FloatArray, FloatArray]:
    """Shares (edges, 3) of up, down and none among the statements that take a side, and each source's trust."""
    shares, trust = np.zeros((len(ballots), len(_SIGNS))), np.full(source_count, np.nan)
    claims = [
        (edge * len(_SIGNS) + _SIGNS.index(item.sign), voter, item.weight)
        for edge, ballot in enumerate(ballots)
        for item, voter in zip(ballot.evidence, ballot.voters, strict=True)
        if item.weight and item.sign is not None
    ]
    if not claims:
        return shares, trust
    cells, voters, weights = zip(*claims, strict=True)
    cell, fact = np.unique(cells, return_inverse=True)
    backing = sparse.csr_array((weights, (fact, voters)), shape=(len(cell), source_count))
    network = Network(backing, *np.divmod(cell, len(_SIGNS)))
    scores, belief = score(network, method), network.shares(network.votes)
    leading = network.leading(-scores.facts.tier.astype(float))
    if scores.trust is None:
        record = track_record(network)
        lean = network.shares(np.where(leading, np.maximum(record.probability, 1e-300), 0.0)) * network.object_total(
            belief * leading
        )
        belief, estimate = np.where(leading, belief + _LEAN * (lean - belief), belief), record.accuracy
    else:
        found, estimate = network.shares(scores.belief), scores.trust
        # Where the method's scores have faded to 0, the sides that it ranks first share by their votes.
        found = np.where(network.object_total(found) > 0, found, network.shares(belief * leading))
        belief = (1 - _DOUBT) * found + _DOUBT * network.shares(np.ones(len(cell)))
    shares.flat[cell] = belief.round(12)
    return shares, np.where(network.activity > 0, estimate, trust)


def _edge(cause: str, effect: str, ballot: _Ballot, shares: FloatArray) -> Edge:
    votes: defaultdict[int | None, float] = defaultdict(float)
    for item in ballot.evidence:
        votes[item.sign] += item.weight
    total, directed = sum(votes.values()), votes[1] + votes[-1]
    # "Affects" speaks against "no effect", and leaves the direction to the others.
    direction = shares[:2] / shares[:2].sum() if directed else np.array([0.5, 0.5])
    up, down, none = (shares * (total - votes[None]) + np.append(direction, 0) * votes[None]) / total
    voters = {
        voter
        for item, voter in zip(ballot.evidence, ballot.voters, strict=True)
        if item.weight and (item.sign is not None or not directed)
    }
    contested = (votes[1] and votes[-1]) or (votes[0] and (directed or votes[None]))
    standing: Standing = "contested" if contested else "corroborated" if len(voters) > 1 else "single-source"
    sources = total - votes[None] if directed else total
    up, down, none = (round(float(share), 12) for share in (up, down, none))
    return Edge(cause, effect, up, down, none, round(sources, 9), standing, ballot.evidence)


def _source_table(ballots: list[_Ballot], origins: Mapping[str, _Origin], trust: FloatArray) -> pd.DataFrame:
    held: dict[str, list[tuple[int, int]]] = {document: [] for document in origins}
    holders: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for edge, ballot in enumerate(ballots):
        for item, sentence in zip(ballot.evidence, ballot.sentences, strict=True):
            held[item.statement.document].append((edge, sentence))
            holders[edge, sentence].add(item.statement.document)
    # Nothing says which document came first, so the fuller one is taken as the original.
    precedence = {document: (-len(set(sentences)), document) for document, sentences in held.items()}
    first = {sentence: min(documents, key=precedence.__getitem__) for sentence, documents in holders.items()}
    rows = []
    for document, sentences in held.items():
        origin, own = origins[document], set(sentences)
        lenders = Counter(first[sentence] for sentence in sorted(own) if first[sentence] != document)
        original = next((name for name, shared in lenders.most_common(1) if 2 * shared >= len(own)), None)
        trusted = trust[origin.source]
        if np.isnan(trusted) and original is not None and origin.rating:
            trusted = trust[origins[original].source]
        copied = sum(len(holders[sentence]) > 1 for sentence in sentences) / max(len(sentences), 1)
        edges = len({edge for edge, _ in own})
        rows.append((document, origin.group, origin.rating, len(sentences), edges, trusted, copied, original))
    return pd.DataFrame(rows, columns=_SOURCE_COLUMNS)
