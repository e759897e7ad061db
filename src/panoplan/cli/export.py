"""`panoplan export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from panoplan.exports.exporters import FORMATS, parse_formats


def export(
    layouts: Annotated[
        list[Path], typer.Argument(metavar="LAYOUT...", help="Layout files, or folders of them.")
    ],
    out: Annotated[
        Path, typer.Option("--out", "-o", help="The folder to write to. Subfolders are mirrored.")
    ] = Path("out"),
    format: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Any of {', '.join(FORMATS)}, joined by commas.", show_default="svg,glb"
        ),
    ] = None,
    image: Annotated[
        Path | None,
        typer.Option(help="The photo, if it has moved; for several layouts, their photos' folder."),
    ] = None,
    units: Annotated[str, typer.Option(help="metric or imperial.")] = "metric",
    no_photo: Annotated[
        bool, typer.Option("--no-photo", help="Leave the photo out of the GLB, OBJ and HTML.")
    ] = False,
    allow_changed_photo: Annotated[
        bool,
        typer.Option("--allow-changed-photo", help="Accept a retouched or resized copy of it."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace layouts that a person corrected, and pictures.")
    ] = False,
) -> None:
    """Make plans, models and tables from saved layouts."""
    from panoplan.exports.options import ExportOptions
    from panoplan.inference.batch.exporting import export_layouts

    formats = parse_formats(format or "svg,glb")
    options = ExportOptions(units, not no_photo, image, allow_changed_photo)
    done = failed = 0
    for result in export_layouts(layouts, out, formats, options, force):
        if error := result.error:
            failed += 1
            cause = error.message if error.source == str(result.layout) else error
            _say(f"error: {result.layout}: {cause}", failure=True)
        else:
            done += 1
            written = ", ".join(map(str, result.written)) or "nothing new to write"
            _say(f"{result.layout} -> {written}")
    if done + failed > 1:
        _say(f"{done} exported, {failed} failed")
    raise typer.Exit(1 if failed else 0)


def _say(line: str, failure: bool = False) -> None:
    """Escaping whatever in a file's name the terminal can't encode."""
    stream = sys.stderr if failure else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
