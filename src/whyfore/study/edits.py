"""Edits to a study's own files. They keep comments, can be undone, and never overwrite a change made by hand."""

import threading
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

import tomlkit

from whyfore.common.delimited import decoded
from whyfore.common.errors import InputError, unknown_name
from whyfore.common.files import replacing
from whyfore.graph.edge import Edge
from whyfore.graph.stated import COLUMNS, EdgeTable, name_key, read_edges
from whyfore.study import edgefile, outfolder, tomledit
from whyfore.study.cache import digest
from whyfore.study.names import Names
from whyfore.study.study import Study
from whyfore.study.tomledit import Document
from whyfore.study.tomlfile import parse_settings, settings_text

_MOST_UNDONE = 200
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class ChangedByHandError(InputError):
    """The edit would overwrite a change that was made outside this editor. Nothing was written."""


@dataclass(frozen=True)
class _Change:
    """A file's bytes before and after an edit. None stands for no file."""

    label: str
    path: Path
    before: bytes | None
    after: bytes | None


class Editor:
    """Edits one study. Threads may share it, and each edit returns a short description of itself.

    An edit is made to the file as it is on disk, so changes made by hand elsewhere in that file stay. If the very
    row or key was changed by hand since the editor last looked, the edit raises `ChangedByHandError`, and the editor
    then counts the change as seen. An edit that would break the study raises `InputError` and changes nothing.
    """

    def __init__(self, study: Study) -> None:
        self.study = study
        self._lock = threading.RLock()
        self._done: list[_Change] = []
        self._undone: list[_Change] = []
        self._seen: dict[Path, bytes | None] = {}
        self.look()

    @property
    def revision(self) -> str:
        """A name for the study's files as they are. It changes with any edit, by hand or not."""
        return digest(self.study.files.inputs())

    @property
    def history(self) -> tuple[str, ...]:
        """The edits that can be undone, the latest last."""
        return tuple(change.label for change in self._done)

    @property
    def undone(self) -> tuple[str, ...]:
        """The edits that can be made again, the next one last."""
        return tuple(change.label for change in self._undone)

    def look(self) -> None:
        """Count the files as seen. Call it whenever the user is shown the study afresh."""
        with self._lock:
            files = self.study.files
            self._seen = {path: _content(path) for path in (files.edges, files.settings)}

    def set_edge(self, cause: str, effect: str, polarity: int | None, **stated: object) -> str:
        """Add an edge or restate one. None is an unknown direction; `stated` takes the other columns of edges.csv."""
        if unknown := set(stated) - set(COLUMNS[3:]):
            raise unknown_name("column", min(unknown), COLUMNS[3:])
        return self._edit_edge("Set", cause, effect, {"polarity": "?" if polarity is None else polarity, **stated})

    def remove_edge(self, cause: str, effect: str) -> str:
        """Take an edge out, whatever the reports say."""
        with self._lock:
            edge = self._edge(cause, effect)
            return self._edit_edge("Remove", edge.cause, edge.effect, {"polarity": 0})

    def flip_edge(self, cause: str, effect: str) -> str:
        """Turn a positive edge negative, or the reverse. An edge without a direction becomes positive."""
        with self._lock:
            edge = self._edge(cause, effect)
            cells = {"polarity": -edge.polarity or 1, "strength": edge.strength and -edge.strength}
            return self._edit_edge("Flip", edge.cause, edge.effect, cells)

    def reject_sentence(self, sentence: str) -> str:
        """Take no evidence from this sentence, in any report."""
        if not (sentence := " ".join(sentence.split())):
            raise InputError("Give the sentence to reject.")

        def change(document: Document) -> None:
            tomledit.extend(tomledit.table_at(document, "graph"), "reject", [sentence]).multiline(True)

        return self._edit_settings("Reject a sentence", change)

    def restore_sentence(self, sentence: str) -> str:
        """Take a sentence, as whyfore.toml has it, off the rejected ones."""

        def change(document: Document) -> None:
            if sentence not in tomledit.listed(document.get("graph", {}).get("reject")):
                raise InputError("That sentence is not among the rejected ones.")
            tomledit.extend(tomledit.table_at(document, "graph"), "reject", [sentence]).remove(sentence)

        return self._edit_settings("Restore a sentence", change)

    def merge_concepts(self, concept: str, into: str, opposite: bool = False) -> str:
        """Make `concept` another word for `into`, or for its opposite. Its aliases and indicators go with it."""
        with self._lock:
            structure = self.study.structure()
            concept, into = (structure.mentioned(name) for name in (concept, into))
            if concept == into:
                raise InputError(f"{concept!r} cannot be merged with itself. Choose another concept.")
            links = {name: link for name, link in structure.indicators.items() if link["concept"] in (concept, into)}
            same, other = ("opposites", "aliases") if opposite else ("aliases", "opposites")

            def change(document: Document) -> None:
                old = tomledit.table_at(document, "concepts").pop(
                    tomledit.spelling_in(tomledit.table_at(document, "concepts"), concept), {}
                )
                new = tomledit.table_at(document, "concepts", into)
                tomledit.extend(new, same, [concept, *tomledit.listed(old.get("aliases"))])
                tomledit.extend(new, other, tomledit.listed(old.get("opposites")))
                for name, link in sorted(links.items(), key=lambda item: item[1]["concept"] != into):
                    tomledit.link(
                        document, name, into, link["direction"] * (-1 if opposite and link["concept"] != into else 1)
                    )

            return self._edit_settings(f"Merge {concept} into {into}", change, ("concepts", concept))

    def link_indicator(self, indicator: str, concept: str, direction: Literal[1, -1] = 1) -> str:
        """Say that an indicator measures a concept, rising with it (+1) or falling (-1)."""
        with self._lock:
            if indicator not in (known := self.study.data().names):
                raise unknown_name("indicator", indicator, known)
            concept = self.study.structure().mentioned(concept)

            def change(document: Document) -> None:
                tomledit.link(document, indicator, concept, direction)
                tomledit.table_at(document, "indicators", indicator)["direction"] = direction

            return self._edit_settings(f"Link {indicator} to {concept}", change, ("indicators", indicator))

    def keep_concept(self, concept: str) -> str:
        """Bring in a concept that was left out."""
        concept = self.study.structure().mentioned(concept)
        return self._edit_settings(
            f"Bring in {concept}", lambda document: tomledit.table_at(document, "concepts", concept)
        )

    def save_scenario(self, name: str, levers: Mapping[str, Mapping[str, Any]]) -> str:
        """Add or replace a scenario, given as {"rain": {"change": "-40%", "from": "2019-03"}}."""

        def change(document: Document) -> None:
            table = tomledit.table_at(document, "scenarios", name, exact=True)
            for key in set(table) - set(levers):
                del table[key]
            for key, lever in levers.items():
                if table.get(key) != (given := {field: value for field, value in lever.items() if value is not None}):
                    table[key] = tomledit.inline(given)

        self.study.levers(levers)
        return self._edit_settings(f"Save the scenario {name}", change, ("scenarios", name))

    def delete_scenario(self, name: str) -> str:
        """Delete a scenario."""

        def change(document: Document) -> None:
            if name not in document.get("scenarios", {}):
                raise unknown_name("scenario", name, document.get("scenarios", {}))
            del document["scenarios"][name]

        return self._edit_settings(f"Delete the scenario {name}", change, ("scenarios", name), checked=False)

    def add_file(self, name: str, content: bytes) -> str:
        """Add a report or a table, as its ending says. A file that is already there is never replaced."""
        from whyfore.common.sheets import TABLE_ENDINGS
        from whyfore.reading import SUFFIXES

        if name != PureWindowsPath(name).name or name.startswith((".", "~$")) or not name.isprintable():
            raise InputError(f"{name!r} is not a plain file name. Rename the file.")
        if (ending := Path(name).suffix.lower()) not in (endings := (*SUFFIXES, *TABLE_ENDINGS, ".zip")):
            raise unknown_name("file ending", ending, endings, name)
        with self._editing():
            path = (self.study.files.reports if ending in SUFFIXES else self.study.files.data) / name
            if path.is_symlink() or path.exists():
                raise InputError(f"{path.parent.name}/ already has a file named {name!r}. Rename the new one.")
            return self._commit(_Change(f"Add {name}", path, None, content), lambda: self._check_file(path))

    def undo(self) -> str:
        """Take back the latest edit."""
        return self._replay(self._done, self._undone, "undo")

    def redo(self) -> str:
        """Make the latest undone edit again."""
        return self._replay(self._undone, self._done, "redo")

    def _replay(self, source: list[_Change], target: list[_Change], verb: str) -> str:
        with self._editing():
            if not source:
                raise InputError(f"There is nothing to {verb}.")
            change = source[-1]
            self._write(back := _Change(change.label, change.path, change.after, change.before))
            source.pop()
            target.append(back)
            return change.label

    def _edge(self, cause: str, effect: str) -> Edge:
        return self.study.graph().edge(cause, effect)

    def _edit_edge(self, verb: str, cause: str, effect: str, cells: Mapping[str, object]) -> str:
        with self._editing():
            names = Names(self.study.settings, self.study.data().names, str(self.study.files.settings))
            ends = [names.meaning(" ".join(name.split())) for name in (cause, effect)]
            if any(end.direction < 0 for end in ends):
                raise InputError(f"Name the concepts themselves, {ends[0].concept!r} and {ends[1].concept!r}.")
            pair = [name_key(end.concept) for end in ends]
            if not all(pair) or pair[0] == pair[1]:
                raise InputError("An edge joins two different concepts. Name both.")

            def is_edge(*typed: str) -> bool:
                return [name_key(names.meaning(name).concept) for name in typed] == pair

            path = self.study.files.edges
            before = _content(path)
            text, seen = (decoded(it or b"", str(path)) for it in (before, self._seen.get(path)))
            self._check_seen(path, before, edgefile.rows_of(text, is_edge), edgefile.rows_of(seen, is_edge))
            stated = read_edges(path) if before else EdgeTable()
            row = {"cause": ends[0].concept, "effect": ends[1].concept, **cells}
            after = edgefile.with_row(text, (one.edge for one in stated.rows), is_edge, row).encode()
            # Excel reads UTF-8 only if it is marked.
            if (before or b"").startswith(_BYTE_ORDER_MARK) or not after.isascii():
                after = _BYTE_ORDER_MARK + after
            label = f"{verb} {ends[0].concept} → {ends[1].concept}"
            return self._commit(_Change(label, path, before, after), self.study.structure)

    def _edit_settings(
        self, label: str, change: Callable[[Document], object], keys: Sequence[str] = (), checked: bool = True
    ) -> str:
        with self._editing():
            path = self.study.files.settings
            before, text = _content(path), settings_text(path)
            try:
                document = tomlkit.parse(text.replace("\r\n", "\n"))
            except ValueError:
                parse_settings(text, path)
                raise
            if keys:
                self._check_seen(path, before, _value_at(keys, before), _value_at(keys, self._seen.get(path)))
            change(document)
            after = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
            if parse_settings(after, path) != parse_settings(tomlkit.dumps(document.unwrap()), path):
                raise InputError(f"{path}: its layout would not survive this edit. Make the change by hand.")
            check = self.study.structure if checked else None
            mark = _BYTE_ORDER_MARK if (before or b"").startswith(_BYTE_ORDER_MARK) else b""
            return self._commit(_Change(label, path, before, mark + after.encode()), check)

    def _check_file(self, path: Path) -> None:
        for reading in self.study.readings():
            if reading.unread and self.study.files.reports / reading.name == path:
                raise InputError(f"{path.name} was not added: {reading.unread}")
        self.study.data()

    def _check_seen(self, path: Path, content: bytes | None, now: object, seen: object) -> None:
        if now != seen:
            self._seen[path] = content
            raise ChangedByHandError(
                f"{path.name} was changed by hand in the same place, so nothing was saved. Look at it and try again."
            )

    def _commit(self, change: _Change, check: Callable[[], object] | None) -> str:
        if change.after == change.before:
            return change.label
        self._write(change)
        try:
            if check:
                check()
        except InputError:
            self._write(_Change(change.label, change.path, change.after, change.before))
            raise
        self._done = [*self._done[-_MOST_UNDONE:], change]
        self._undone.clear()
        return change.label

    def _write(self, change: _Change) -> None:
        def check_untouched() -> None:
            if _content(change.path) != change.before:
                raise ChangedByHandError(f"{change.path.name} was changed by hand meanwhile, so it is left as it is.")

        if change.after is None:
            check_untouched()
            change.path.unlink()
        else:
            with replacing(change.path.resolve()) as scratch:
                scratch.write_bytes(change.after)
                check_untouched()
                if change.before is not None:
                    scratch.chmod(change.path.stat().st_mode)
        if change.path in self._seen:
            self._seen[change.path] = change.after

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with self._lock, outfolder.editing(self.study.files.out):
            yield


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _value_at(keys: Sequence[str], content: bytes | None) -> object:
    try:
        value: Any = tomllib.loads((content or b"").decode("utf-8-sig"))
        for key in keys:
            value = value.get(key, {})
    except ValueError, AttributeError:
        return None
    return value
