"""Tables and left-out labels in the terminal."""

from collections import defaultdict
from collections.abc import Sequence

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from panoplan.datasets.sample import Skipped
from panoplan.evaluation.report import Problem, Report
from panoplan.evaluation.report_tables import all_tables
from panoplan.evaluation.tables import Table
from panoplan.layout.quantities import printable

_NAMED_EXAMPLES = 5


def _text(console: Console, text: str, style: str = "") -> Text:
    """No markup, and nothing that the stream can't encode: on Windows a pipe has no δ."""
    encoded = printable(text).encode(console.encoding, "backslashreplace")
    return Text(encoded.decode(console.encoding), style)


def say(text: str, stderr: bool = False) -> None:
    console = Console(stderr=stderr, soft_wrap=True)
    console.print(_text(console, text))


def print_table(table: Table) -> None:
    console = Console()
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(table.header):
        words = index < table.text_columns
        drawn.add_column(
            _text(console, title), justify="left" if words else "right", overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(*(_text(console, cell) for cell in row))
    console.print(_text(console, table.title, "bold"), drawn)
    console.print(_text(console, table.note, "dim"), end="\n\n" if table.note else "\n")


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


def print_report(report: Report) -> None:
    for table in all_tables(report):
        print_table(table)
    facts, errors = report.dataset, [row.error for row in report.rooms if row.error]
    count_by_cause("dropped", facts.dropped)
    count_by_cause("noted", facts.notes)
    count_by_cause("no answer for", [it for it in errors if it.code == "no_prediction"])
    name_each("no answer for", [it for it in errors if it.code != "no_prediction"])
    name_each("skipped", facts.skipped)
    counts = f"{len(facts.dropped):,} dropped, {len(facts.skipped):,} skipped as bad"
    say(f"{report.overall.rooms:,} scored of {facts.kept:,} kept; {counts}.")
