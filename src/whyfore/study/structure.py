"""What a study will fit: its graph, the indicators of each concept, and the account of how they were chosen."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from whyfore.common.errors import InputError, unknown_name
from whyfore.graph.adjectives import load_adjectives
from whyfore.graph.assembly import Placement, assemble, is_rejected
from whyfore.graph.graph import OFF_THE_PATHS, Graph
from whyfore.graph.matching import IndicatorMatches, match_indicators
from whyfore.graph.stated import EdgeTable, name_key, read_edges
from whyfore.reading.grounding import Vocabulary, read_ontology
from whyfore.reading.statement import Reading, Statement, statements_table
from whyfore.study.cache import digest
from whyfore.study.layout import Layout
from whyfore.study.names import Link, Names
from whyfore.study.settings import Settings
from whyfore.study.spelling import Spellings
from whyfore.study.tables import passed_over
from whyfore.study.tomlfile import heading

_MOST_NAMED = 6


@dataclass(frozen=True, eq=False)
class Structure:
    """The graph and its `indicators`, as `whyfore.fit` takes them.

    `matches` holds the links that Whyfore made and its open questions, `placements` says where each of the study's
    statements went, `sources` has a record for each document, and `aliases` maps the user's other words to concepts.
    """

    graph: Graph
    indicators: dict[str, dict[str, Any]]
    matches: IndicatorMatches
    placements: tuple[Placement, ...]
    sources: list[dict[str, Any]]
    aliases: dict[str, str]
    notes: tuple[str, ...]

    @cached_property
    def key(self) -> str:
        """A name for all that a fit takes from here."""
        return digest([self.graph.to_dict(), self.indicators])

    def name(self, given: str, where: str = "") -> str:
        """The indicator or concept that a scenario or a question means by `given`."""
        known = [*self.indicators, *self.graph.concepts]
        if given in known:
            return given
        if found := (self.aliases | {name_key(name): name for name in reversed(known)}).get(name_key(given)):
            return found
        if name_key(given) in self._mentioned:
            raise InputError(
                f"{where + ': ' if where else ''}{given!r} was left out of the graph. To bring it in, add the line "
                f"{heading('concepts', given)} to whyfore.toml."
            )
        raise unknown_name("concept or indicator", given, known, where)

    def mentioned(self, given: str) -> str:
        """The concept that `given` names, whether it is in the graph or was left out."""
        if found := self._mentioned.get(name_key(given)):
            return found
        raise unknown_name("concept", given, self._mentioned.values())

    @cached_property
    def _mentioned(self) -> dict[str, str]:
        ends = [name for left in self.graph.left_out for name in (left.edge.cause, left.edge.effect)]
        return {name_key(name): name for name in (*ends, *self.graph.concepts)}

    def statements_table(self, statements: Sequence[Statement]) -> pd.DataFrame:
        """The study's statements, each with its concepts, its sign between them, and whether it is used."""
        status = {(left.edge.cause, left.edge.effect): left.reason for left in self.graph.left_out}
        status |= {(edge.cause, edge.effect): "used" for edge in self.graph.edges}
        rows = [
            (cause, effect, sign, unused or status.get((cause or "", effect or ""), "its documents are rated 0"))
            for cause, effect, sign, unused in self.placements
        ]
        placed = pd.DataFrame(rows, columns=["cause_concept", "effect_concept", "edge_sign", "status"])
        return statements_table(statements).join(placed.astype({"edge_sign": "Int64"}))

    def to_json(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return plain | {"graph": self.graph.to_dict(), "matches": self.matches.to_json()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Structure:
        return cls(
            Graph.from_dict(saved["graph"]),
            saved["indicators"],
            IndicatorMatches.from_json(saved["matches"]),
            tuple(Placement(*placement) for placement in saved["placements"]),
            saved["sources"],
            saved["aliases"],
            tuple(saved["notes"]),
        )


def build(files: Layout, settings: Settings, readings: Sequence[Reading], indicators: Mapping[str, str]) -> Structure:
    """Join the reports, edges.csv, the settings and the `indicators`, which map each name to its description."""
    statements = [statement for reading in readings for statement in reading.statements]
    names = Names(settings, indicators, str(files.settings))
    stated = names.adopt(read_edges(files.edges) if files.edges.exists() else EdgeTable())
    _check_substance(files, readings, stated, indicators)
    _check_adjectives(files, settings, stated)
    names.link_namesakes()
    free = [name for name in indicators if name not in names.links]
    vocabulary = _vocabulary(files.folder, settings, names, free)
    documents = [reading.name for reading in readings]
    assembly = assemble(statements, vocabulary, settings.sources, settings.graph.reject, documents)
    reported = Graph.of(assembly.edges, assembly.merged)
    whole = reported.overridden(stated)
    matches = _match(indicators, names, whole) if settings.graph.match_indicators else IndicatorMatches()
    links = names.links | {name: Link(name) for name in free if name in whole.concepts}
    links |= {match.indicator: Link(match.concept, match.direction) for match in matches.matches}
    links |= {name: Link(name) for name in free if name not in links}
    measured = {link.concept for link in links.values()}
    _check_spelling(files, settings, stated, reported, whole, measured)
    graph = whole.trimmed({*names.concepts, *measured}, settings.graph.extra_concepts).within_limit()
    return Structure(
        graph,
        {name: _indicator_settings(name, link, names) for name, link in links.items()},
        matches,
        assembly.placements,
        assembly.sources.astype(object).where(assembly.sources.notna(), None).to_dict("records"),
        {name_key(word): concept.name for concept in vocabulary.concepts for word in concept.aliases},
        (*_reading_notes(readings), *passed_over(files), *_graph_notes(graph, matches, settings, statements)),
    )


def _vocabulary(folder: Path, settings: Settings, names: Names, indicators: Sequence[str]) -> Vocabulary:
    given = settings.graph
    ontology = read_ontology(folder / given.ontology) if given.ontology else None
    return Vocabulary(names.vocabulary(), indicators, ontology, given.embeddings, given.ignore, given.apart)


def _match(indicators: Mapping[str, str], names: Names, graph: Graph) -> IndicatorMatches:
    linked = {name: name for name in indicators if name in graph.concepts}
    linked |= {name: link.concept for name, link in names.links.items()}
    directions = {name: -1 for name, link in names.links.items() if link.direction < 0} | names.directions
    # An indicator with its concept's very name leaves nothing to ask.
    asked = {name: about for name, about in indicators.items() if name_key(linked.get(name, "")) != name_key(name)}
    concepts: dict[str, tuple[Sequence[str], Sequence[str]]] = dict.fromkeys(graph.concepts, ((), ()))
    for concept in names.vocabulary():
        aliases, opposites = (
            [w for w in words if w not in indicators] for words in (concept.aliases, concept.opposites)
        )
        concepts[concept.name] = aliases, opposites
    return match_indicators(asked, concepts, linked, directions) if asked and concepts else IndicatorMatches()


def _indicator_settings(name: str, link: Link, names: Names) -> dict[str, Any]:
    given = names.settings[name].model_dump(exclude_unset=True) if name in names.settings else {}
    return {"direction": link.direction} | given | {"concept": link.concept}


def _check_substance(files: Layout, readings: Sequence[Reading], stated: EdgeTable, data: Collection[str]) -> None:
    if stated.concepts or any(reading.statements for reading in readings) or (data and not readings):
        return
    if not readings:
        raise InputError(
            f"{files.folder}: there is nothing to study yet. Put reports in reports/ and tables in data/, or list "
            "cause,effect,polarity in edges.csv. `whyfore new FOLDER --example us-economy` makes an example."
        )
    unread = [
        f"{files.reports / reading.name} was not read: {reading.unread}" for reading in readings if reading.unread
    ]
    silent = [reading.name for reading in readings if not reading.unread]
    none_found = (
        f"{files.reports}: no sentence in {_listed(silent)} says that one thing drives another, as in "
        '"Conflict raises food prices". Add other reports, or list cause,effect,polarity in edges.csv.'
    )
    raise InputError(" ".join([*[none_found] * bool(silent), *unread[:_MOST_NAMED]]))


def _check_adjectives(files: Layout, settings: Settings, stated: EdgeTable) -> None:
    if sized := [row for row in stated.rows if row.edge.adjective]:
        known = load_adjectives(files.folder / settings.adjectives if settings.adjectives else None)
        for row in sized:
            known.require(str(row.edge.adjective), f"{files.edges}, line {row.line}")


def _check_spelling(
    files: Layout, settings: Settings, stated: EdgeTable, reported: Graph, whole: Graph, measured: set[str]
) -> None:
    """A slip in a name would quietly make a second concept, with the data on one and the edges on the other."""
    declared = set(settings.concepts)
    places = {
        "edges.csv": stated.concepts,
        "the reports": reported.concepts,
        "the data": measured,
        "whyfore.toml": declared,
    }
    homes = {name: place for place, names in places.items() for name in names}
    others = Spellings(set(whole.concepts) - declared)
    for name in sorted(declared.difference(whole.concepts)):
        if meant := others.likely_meant(name):
            raise _misspelt(f"{files.settings}", name, meant, homes[meant], meant)
    vouched = {*declared, *measured, *reported.concepts}
    typed = [(name, row.line) for row in stated.rows for name in (row.edge.cause, row.edge.effect)]
    uses, known = Counter(name for name, _ in typed), Spellings({*vouched, *stated.concepts})
    for name, line in sorted(typed, key=lambda found: (uses[found[0]], -found[1])):  # the rarer spelling is the slip
        if name not in vouched and (meant := known.likely_meant(name)):
            raise _misspelt(f"{files.edges}, line {line}", name, meant, homes[meant], name)


def _misspelt(where: str, name: str, meant: str, home: str, to_declare: str) -> InputError:
    return InputError(
        f"{where}: the concept {name!r} is spelt {meant!r} in {home}. Make the two agree. If they are two concepts, "
        f"add the line {heading('concepts', to_declare)} to whyfore.toml."
    )


def _reading_notes(readings: Sequence[Reading]) -> Iterator[str]:
    for reading in readings:
        if reading.unread:
            yield f"reports/{reading.name} was not read: {reading.unread}"
        yield from (f"reports/{reading.name}: {note.rstrip('.')}." for note in reading.notes)
    if silent := [reading.name for reading in readings if not reading.unread and not reading.statements]:
        yield f"No sentence in {_listed(silent)} says that one thing drives another."


def _graph_notes(
    graph: Graph, matches: IndicatorMatches, settings: Settings, statements: Sequence[Statement]
) -> Iterator[str]:
    for match in matches.matches:
        way = "" if match.direction > 0 else ", falling as it rises"
        yield f"The indicator {match.indicator!r} is taken to measure {match.concept!r}{way}."
    if alone := sorted(set(graph.concepts) - {name for edge in graph.edges for name in (edge.cause, edge.effect)}):
        yield f"No edge touches {_listed(alone)}, so no other concept bears on {'them' if alone[1:] else 'it'}."
    if left_out := sum(left.reason == OFF_THE_PATHS for left in graph.left_out):
        yield (
            f"To keep the graph readable, it leaves out {left_out:,} of the reports' edges. "
            "`whyfore graph --left-out` lists them, and says how to bring one in."
        )
    for sentence in settings.graph.reject:
        if not any(is_rejected(statement.sentence, [sentence]) for statement in statements):
            yield f"whyfore.toml rejects {sentence!r}, but no statement comes from such a sentence."


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(repr, names[:_MOST_NAMED])) + more
