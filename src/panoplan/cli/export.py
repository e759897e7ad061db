"""`panoplan export`."""

from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Annotated

import typer

from panoplan.cli import sheet_options
from panoplan.cli.photo_options import Units
from panoplan.cli.terminal import say
from panoplan.exports.exporters import FORMATS, parse_formats
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import is_file, real_path

if TYPE_CHECKING:
    from panoplan.exports.from_files import Source


def export(
    layouts: Annotated[
        list[Path],
        typer.Argument(metavar="LAYOUT...", help="Layout or home files, their photos, or folders."),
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
    units: Units = "metric",
    no_photo: Annotated[
        bool, typer.Option("--no-photo", help="Leave out the photo, and the names of folders.")
    ] = False,
    allow_changed_photo: Annotated[
        bool,
        typer.Option("--allow-changed-photo", help="Accept a retouched or resized copy of it."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that are not ours, or were changed.")
    ] = False,
    settings: sheet_options.SettingsFile = None,
    address: sheet_options.Address = None,
    date: sheet_options.Date = None,
    agency: sheet_options.Agency = None,
    logo: sheet_options.Logo = None,
    colour: sheet_options.Colour = None,
    paper: sheet_options.Paper = None,
) -> None:
    """Make plans, models and tables from saved layouts and homes."""
    from panoplan.exports.from_files import export_layouts
    from panoplan.exports.options import ExportOptions

    formats = parse_formats(format or "svg,glb")
    sheet = sheet_options.sheet_of(settings, address, date, agency, logo, colour, paper)
    options = ExportOptions(units, not no_photo, image, allow_changed_photo, sheet=sheet)
    done = failed = 0
    for result in export_layouts(layouts, out, formats, options, force, _sources):
        if error := result.error:
            failed += 1
            cause = error.message if error.source == str(result.layout) else error
            say(f"error: {result.layout}: {cause}", stderr=True)
        else:
            done += 1
            written = ", ".join(map(str, result.written)) or "nothing new to write"
            say(f"{result.layout} -> {written}")
    if done + failed > 1:
        say(f"{done} exported, {failed} failed")
    raise typer.Exit(1 if failed else 0)


def _sources(given: Path, out: Path) -> "list[Source]":
    """A photo, or a folder of them, stands for their layouts, wherever those lie."""
    from panoplan.exports.from_files import Source, sources_in

    is_photo = given.suffix.lower() in PHOTO_SUFFIXES and is_file(given)
    sources = [] if is_photo else sources_in(given, out)
    if not (is_photo or given.is_dir()):
        return sources

    # These bring in the network's runtime, which a file's export need not wait for.
    from panoplan.inference.batch.discovery import Discovery
    from panoplan.inference.batch.folder_links import read_links
    from panoplan.inference.batch.locating import locate
    from panoplan.inference.batch.saved_layouts import load_saved

    if sources and not read_links(given).outputs:
        return sources
    found, theirs = [], set()
    for photo in locate([given], None, Discovery()):
        file = photo.layout if is_file(photo.layout) or not photo.current else photo.current[0].file
        noted = None if is_file(file) else load_saved(file)
        if noted or is_file(file):
            place = PurePosixPath(f"{photo.name}.json")
            found.append(Source(_shortened(file), place, photo.photo, noted))
            theirs.update([file, *(saved.file for saved in photo.current)])
    return [*found, *(source for source in sources if real_path(source.path) not in theirs)]


def _shortened(path: Path) -> Path:
    here = real_path(Path())
    return path.relative_to(here) if path.is_relative_to(here) else path
