"""A training run's progress in the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import MofNCompleteColumn, Progress, TaskID

from panoplan.cli.terminal import shown
from panoplan.training.recipe import Reporter


class _TerminalReporter(Reporter):
    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._stages: dict[str, TaskID] = {}

    def progress(self, stage: str, done: int, total: int) -> None:
        if stage not in self._stages:
            self._stages[stage] = self._bars.add_task(stage, total=total, completed=done)
        self._bars.update(self._stages[stage], completed=done, total=total)

    def note(self, text: str) -> None:
        text = "\n".join(map(shown, text.split("\n")))
        self._bars.console.print(text, markup=False, emoji=False, highlight=False, soft_wrap=True)


@contextmanager
def terminal_reporter() -> Iterator[Reporter]:
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, refresh_per_second=2) as bars:
        yield _TerminalReporter(bars)
