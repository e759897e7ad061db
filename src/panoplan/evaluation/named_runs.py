"""The reports that `compare` is given, each with the name of its row."""

import glob
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from panoplan.evaluation.report import Report


def load_runs(arguments: Sequence[str]) -> list[tuple[str, Report]]:
    """Each argument is `FILE` or `NAME=FILE`, where FILE may be a pattern.

    Only a name that is given pools runs. Two runs that merely share a label stay two rows.
    """
    runs: list[tuple[str, Path, Report]] = []
    for argument in arguments:
        name, pattern = "", argument
        if "=" in argument and not Path(argument).exists():
            name, _, pattern = argument.partition("=")
        # A shell leaves a pattern after `NAME=` as it is.
        matches = [] if Path(pattern).exists() else sorted(glob.glob(pattern))  # noqa: PTH207
        runs += [(name, Path(file), Report.load(Path(file))) for file in matches or [pattern]]
    labels = Counter(name or report.label for name, _, report in runs)
    stems = Counter(path.stem for _, path, _ in runs)
    named = []
    for index, (name, path, report) in enumerate(runs, start=1):
        mark = path.stem if stems[path.stem] == 1 else index
        unique = report.label if labels[report.label] == 1 else f"{report.label} ({mark})"
        named.append((name or unique, report))
    return named
