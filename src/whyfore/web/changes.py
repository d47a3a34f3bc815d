"""The edits that a request can ask for."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from whyfore.common.errors import InputError
from whyfore.graph.edge import Edge
from whyfore.study.edits import ChangedByHandError, Editor
from whyfore.web.snapshot import stamp

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class Asked(BaseModel):
    """A request's body. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class _Stamped(Asked):
    stamp: str | None = None

    def check(self, now: str, what: str) -> None:
        if self.stamp == "" and now:
            raise ChangedByHandError(f"{what} already exists, so nothing was saved. Open it to change it.")
        if self.stamp not in (None, now):
            raise ChangedByHandError(
                f"{what} was changed meanwhile, by hand or in another window, so nothing was saved. "
                "Look at it and try again."
            )


class _OnEdge(_Stamped):
    cause: Name
    effect: Name

    def check_edge(self, editor: Editor) -> None:
        if self.stamp is not None:
            self.check(stamp(self._edge(editor)), f"The edge {self.cause} → {self.effect}")

    def _edge(self, editor: Editor) -> Edge | None:
        try:
            structure = editor.study.structure()
            return structure.graph.edge(structure.name(self.cause), structure.name(self.effect))
        except InputError:
            return None


class SetEdge(_OnEdge):
    edit: Literal["set_edge"]
    polarity: Literal[1, -1] | None
    adjective: str | None = None
    delay: int | None = None
    strength: float | None = None
    fixed: bool = False
    curved: bool = False

    def apply(self, editor: Editor) -> str:
        self.check_edge(editor)
        stated = self.model_dump(include={"adjective", "delay", "strength", "fixed", "curved"}, exclude_unset=True)
        return editor.set_edge(self.cause, self.effect, self.polarity, **stated)


class FlipOrRemoveEdge(_OnEdge):
    edit: Literal["flip_edge", "remove_edge"]

    def apply(self, editor: Editor) -> str:
        self.check_edge(editor)
        return (editor.flip_edge if self.edit == "flip_edge" else editor.remove_edge)(self.cause, self.effect)


class RejectOrRestoreSentence(Asked):
    edit: Literal["reject_sentence", "restore_sentence"]
    sentence: str

    def apply(self, editor: Editor) -> str:
        return (editor.reject_sentence if self.edit == "reject_sentence" else editor.restore_sentence)(self.sentence)


class MergeConcepts(Asked):
    edit: Literal["merge_concepts"]
    concept: Name
    into: Name
    opposite: bool = False

    def apply(self, editor: Editor) -> str:
        return editor.merge_concepts(self.concept, self.into, self.opposite)


class KeepConcept(Asked):
    edit: Literal["keep_concept"]
    concept: Name

    def apply(self, editor: Editor) -> str:
        return editor.keep_concept(self.concept)


class LinkIndicator(Asked):
    edit: Literal["link_indicator"]
    indicator: str
    concept: Name
    direction: Literal[1, -1] = 1

    def apply(self, editor: Editor) -> str:
        return editor.link_indicator(self.indicator, self.concept, self.direction)


class _OnScenario(_Stamped):
    name: Annotated[str, StringConstraints(min_length=1, max_length=500)]

    def check_scenario(self, editor: Editor) -> None:
        self.check(stamp(editor.study.settings.scenarios.get(self.name)), f"The scenario {self.name!r}")


class SaveScenario(_OnScenario):
    edit: Literal["save_scenario"]
    levers: dict[str, dict[str, Any]]

    def apply(self, editor: Editor) -> str:
        self.check_scenario(editor)
        return editor.save_scenario(self.name, self.levers)


class DeleteScenario(_OnScenario):
    edit: Literal["delete_scenario"]

    def apply(self, editor: Editor) -> str:
        self.check_scenario(editor)
        return editor.delete_scenario(self.name)


class UndoOrRedo(_Stamped):
    """Its stamp is the description of the edit that the user was offered."""

    edit: Literal["undo", "redo"]

    def apply(self, editor: Editor) -> str:
        edits, replay = (editor.history, editor.undo) if self.edit == "undo" else (editor.undone, editor.redo)
        if edits:
            self.check(edits[-1], f"The edit to {self.edit}")
        return replay()


Change = Annotated[
    SetEdge
    | FlipOrRemoveEdge
    | RejectOrRestoreSentence
    | MergeConcepts
    | KeepConcept
    | LinkIndicator
    | SaveScenario
    | DeleteScenario
    | UndoOrRedo,
    Field(discriminator="edit"),
]
