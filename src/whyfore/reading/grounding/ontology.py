"""Ontologies in the World Modelers format."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whyfore.common.errors import InputError

_MOST_NODES = 50_000


@dataclass(frozen=True)
class Node:
    """`name` is the last part of `path`, with spaces. `opposite` is a path; `polarity` is -1 for a bad thing."""

    path: str
    name: str
    examples: tuple[str, ...] = ()
    opposite: str | None = None
    polarity: int = 0
    leaf: bool = True


@dataclass(frozen=True)
class Ontology:
    nodes: tuple[Node, ...]


def read_ontology(path: Path | str) -> Ontology:
    """Read a YAML tree of `node` entries, each with a `name` and any of `children`, `examples` and `opposite`."""
    import yaml

    try:
        tree = yaml.load(Path(path).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except OSError as error:
        raise InputError(f"{path}: the ontology cannot be opened ({error.strerror}). Check its name.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: the ontology is not valid YAML ({' '.join(str(error).split())}).") from error
    nodes: list[Node] = []
    try:
        for node in _nodes(tree if isinstance(tree, list) else [tree], ""):
            nodes.append(node)
            if len(nodes) > _MOST_NODES:
                raise InputError(f"{path}: the ontology has more than {_MOST_NODES:,} concepts. Use a part of it.")
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        place = f"after {nodes[-1].path}" if nodes else "at its top"
        raise InputError(
            f"{path}: not a World Modelers ontology, {place}. Each entry must be `- node:` with a `name`."
        ) from error
    return Ontology(tuple(nodes))


def _nodes(entries: list[Any], parent: str) -> Iterator[Node]:
    for entry in entries:
        node = entry["node"]
        name, children = str(node["name"]), node.get("children") or []
        examples = node.get("examples") or []
        examples = tuple(map(str, examples if isinstance(examples, list) else [examples]))
        polarity = -1 if node.get("polarity") == -1 else 0
        yield Node(parent + name, name.replace("_", " "), examples, node.get("opposite"), polarity, not children)
        yield from _nodes(children, f"{parent}{name}/")
