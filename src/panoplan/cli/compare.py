"""`panoplan compare`."""

from pathlib import Path
from typing import Annotated

import typer

from panoplan.errors import SettingsError

_FORMATS = {".md": "markdown", ".csv": "csv", ".tex": "latex"}


def compare(
    reports: Annotated[
        list[str],
        typer.Argument(
            metavar="REPORT...",
            help="Files of evaluate --json, the baseline first. NAME=FILE names a row, and files "
            "of one NAME are pooled as seeds.",
        ),
    ],
    by: Annotated[
        str | None, typer.Option(help="Add groups: corners, room_type, pose, manhattan or tags.")
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            help="Any of a report's metrics, joined by commas.", show_default="iou_2d,iou_3d"
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help="markdown, csv or latex.", show_default="by extension, else markdown"),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A file to write, instead of printing.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that is not ours, or was changed.")
    ] = False,
) -> None:
    """Merge evaluations into one table, with paired intervals."""
    from panoplan.evaluation import comparing, tables
    from panoplan.evaluation.named_runs import load_runs
    from panoplan.exports.overwriting import write_files

    format = format or _FORMATS.get(out.suffix.lower() if out else "", "markdown")
    format = _FORMATS.get(f".{format}", format)
    if format not in _FORMATS.values():
        raise SettingsError("bad_option", f"the format is markdown, csv or latex, not {format!r}")
    if out and out.suffix.lower() == ".json":
        raise SettingsError("bad_option", "a table's name ends in .md, .csv or .tex", out)
    names = (name.strip() for each in metric or ["iou_2d,iou_3d"] for name in each.split(","))
    comparison = comparing.compare_reports(load_runs(reports), list(dict.fromkeys(names)), by)
    if format == "csv":
        text = comparing.to_csv(comparison)
    else:
        write = tables.to_latex if format == "latex" else tables.to_markdown
        text = write(comparing.to_table(comparison))
    data = text.encode(errors="backslashreplace")
    if out:
        write_files({out: data}, force=force)
    else:
        typer.echo(data, nl=False)  # As bytes, so that a redirected table is UTF-8 everywhere.
