"""Tables and left-out labels in the terminal."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import rich.box
import rich.table
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from panoplan.datasets.sample import Skipped
from panoplan.evaluation.report import Problem
from panoplan.evaluation.tables import Table
from panoplan.formats.quantities import printable

_NAMED_EXAMPLES = 5


def say(text: str, stderr: bool = False) -> None:
    Console(stderr=stderr, soft_wrap=True).print(Text(printable(text)))


def print_table(table: Table) -> None:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(table.header):
        words = index < table.text_columns
        drawn.add_column(
            Text(printable(title)), justify="left" if words else "right", overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    console.print(Text(printable(table.title), "bold"), drawn)
    console.print(Text(table.note, "dim"), end="\n\n" if table.note else "\n")


def name_each(verb: str, problems: Sequence[Skipped | Problem]) -> None:
    for each in problems:
        say(f"{verb} {each.name}: {each.message}", stderr=True)


def count_by_cause(verb: str, problems: Sequence[Skipped | Problem]) -> None:
    """For what may run to thousands: a line for each cause, with its first few names."""
    causes = defaultdict(list)
    for each in problems:
        causes[each.code].append(each)
    for code, group in causes.items():
        names = ", ".join(each.name for each in group[:_NAMED_EXAMPLES])
        more = " and others" if len(group) > _NAMED_EXAMPLES else ""
        say(f"{verb} {len(group):,} ({code}): {names}{more}: {group[0].message}", stderr=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
