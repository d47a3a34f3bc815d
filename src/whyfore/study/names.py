"""The names that the user gave: which concept each stands for, and which indicators measure it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from whyfore.common.errors import InputError, unknown_name
from whyfore.graph.stated import EdgeTable, StatedEdge, name_key
from whyfore.reading.grounding import Concept
from whyfore.study.settings import Settings
from whyfore.study.tomlfile import heading


@dataclass(frozen=True)
class Link:
    """An indicator's concept, and whether it rises (+1) or falls (-1) with it."""

    concept: str
    direction: int = 1


class Names:
    """Concepts' names, aliases and opposites, and linked indicators, without regard to letter case or underscores."""

    def __init__(self, settings: Settings, indicators: Collection[str], where: str) -> None:
        self._where = where
        self._indicators = {name_key(name): name for name in indicators} | {name: name for name in indicators}
        self._meanings: dict[str, Link] = {}
        self._wordings: dict[str, str] = {}
        self.links: dict[str, Link] = {}
        self.settings = {
            self.indicator(name, heading("indicators", name)): given for name, given in settings.indicators.items()
        }
        self.directions = {name: given.direction for name, given in self.settings.items() if given.direction}
        for concept in settings.concepts:
            self._declare(concept, Link(concept))
        for concept, given in settings.concepts.items():
            for word, sign in [*((alias, 1) for alias in given.aliases), *((other, -1) for other in given.opposites)]:
                self._declare(word, Link(concept, sign))
            for name in given.indicators:
                self._link(self.indicator(name, heading("concepts", concept)), Link(concept))
        for name, one in self.settings.items():
            if one.concept is not None:
                self._link(name, self._declared(one.concept))
        for name, link in self.links.items():
            self._mean(name, link)

    @property
    def concepts(self) -> list[str]:
        """The concepts that have been named so far."""
        return list(dict.fromkeys(link.concept for link in self._meanings.values()))

    def meaning(self, name: str) -> Link:
        """The concept that a name stands for, with -1 for an opposite. An unknown name stands for itself."""
        return self._meanings.get(name_key(name), Link(name))

    def indicator(self, name: str, table: str) -> str:
        """The data's spelling of an indicator that whyfore.toml names in `table`."""
        if found := self._indicators.get(name) or self._indicators.get(name_key(name)):
            return found
        if not self._indicators:
            raise InputError(f"{self._where}: {table} names the indicator {name!r}, but data/ holds no table. Add one.")
        raise unknown_name("indicator", name, self._indicators.values(), f"{self._where}, {table}")

    def adopt(self, table: EdgeTable) -> EdgeTable:
        """Learn the edge table's concepts, and return it with aliases, opposites and indicators as concepts."""
        for name in table.concepts:
            self._declared(name)
        rows: dict[tuple[str, str], StatedEdge] = {}
        # Where merging concepts makes two rows one, the row in the concepts' own names stands.
        for row in sorted(table.rows, key=lambda row: self._translated(row) == row):
            row = self._translated(row)
            rows[row.edge.cause, row.edge.effect] = row
        return EdgeTable(tuple(rows.values()), tuple({self.meaning(name).concept for name in table.concepts}))

    def link_namesakes(self) -> None:
        """Link each free indicator that has the name of a concept, an alias or an opposite."""
        for name in sorted(set(self._indicators.values()) - set(self.links), key=self._is_alias):
            if link := self._meanings.get(name_key(name)):
                self._link(name, link)

    def vocabulary(self) -> list[Concept]:
        """The named concepts, with all the words for each."""
        words: dict[Link, list[str]] = {}
        for key, link in self._meanings.items():
            if key != name_key(link.concept):
                words.setdefault(link, []).append(self._wordings[key])
        return [Concept(name, words.get(Link(name), ()), words.get(Link(name, -1), ())) for name in self.concepts]

    def _is_alias(self, name: str) -> tuple[bool, str]:
        return name_key(self.meaning(name).concept) != name_key(name), name

    def _mean(self, word: str, link: Link) -> Link:
        self._wordings.setdefault(name_key(word), word)
        return self._meanings.setdefault(name_key(word), link)

    def _declared(self, name: str) -> Link:
        return self._mean(name, Link(name))

    def _declare(self, word: str, link: Link) -> None:
        if (earlier := self._mean(word, link)) != link:
            raise InputError(
                f"{self._where}: {word!r} is both {_role(word, earlier)} and {_role(word, link)}. Keep one."
            )

    def _link(self, indicator: str, link: Link) -> None:
        link = replace(link, direction=self.directions.get(indicator, link.direction))
        if (earlier := self.links.setdefault(indicator, link)).concept != link.concept:
            raise InputError(
                f"{self._where}: the indicator {indicator!r} is linked to both {earlier.concept!r} and "
                f"{link.concept!r}. It can measure only one."
            )

    def _translated(self, row: StatedEdge) -> StatedEdge:
        cause, effect = self.meaning(row.edge.cause), self.meaning(row.edge.effect)
        edge = replace(row.edge, cause=cause.concept, effect=effect.concept)
        if cause.direction != effect.direction:
            edge = replace(edge, up=edge.down, down=edge.up, strength=edge.strength and -edge.strength)
        return replace(row, edge=edge)


def _role(word: str, link: Link) -> str:
    if link.direction > 0 and name_key(word) == name_key(link.concept):
        return f"the concept {link.concept!r}"
    return f"an {'alias' if link.direction > 0 else 'opposite'} of {link.concept!r}"
