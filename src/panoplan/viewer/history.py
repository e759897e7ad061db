"""The steps that can be undone in one file, and the tab that made each."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from panoplan.editing.edits import NeedsConfirmation

UNDO_STEPS = 200

State = TypeVar("State")


class SharedStep(Protocol):
    """A step that changed many files. Each method returns a notice, and takes their locks."""

    def undo(self) -> str: ...

    def redo(self) -> str: ...


@dataclass(eq=False)
class Step(Generic[State]):
    before: State
    after: State
    label: str
    """What was done, as in "Undo: move wall"."""
    tab: str = ""
    shared: SharedStep | None = None


class History(Generic[State]):
    """Undo and redo hand a state to `save`. If that fails, nothing has changed."""

    def __init__(self, save: Callable[[State], object]) -> None:
        self._save = save
        self._past: deque[Step[State]] = deque(maxlen=UNDO_STEPS)
        self._undone: list[Step[State]] = []

    @property
    def to_undo(self) -> Step[State] | None:
        return self._past[-1] if self._past else None

    @property
    def to_redo(self) -> Step[State] | None:
        return self._undone[-1] if self._undone else None

    def make(self, step: Step[State]) -> None:
        self._save(step.after)
        self._past.append(step)
        self._undone.clear()

    def undo(self) -> None:
        self._save(self._past[-1].before)
        self._undone.append(self._past.pop())

    def redo(self) -> None:
        self._save(self._undone[-1].after)
        self._past.append(self._undone.pop())

    def clear(self) -> None:
        self._past.clear()
        self._undone.clear()


def check_tab(step: Step[State], tab: str, action: str) -> None:
    """One tab must not take back another's work unasked."""
    if step.tab != tab:
        message = f"That step ({step.label}) was made in another tab. {action} it here?"
        raise NeedsConfirmation(message)
