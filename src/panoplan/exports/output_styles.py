"""The options that shape an output, in a form that its note can hold: with no path in it."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.exports.options import ExportOptions
from panoplan.system.files import file_digest, is_file, write_atomic
from panoplan.system.folders import NOTES_FOLDER

Style = dict[str, Any]

_PLAIN_OPTIONS = ("units", "both_units", "with_photo")


def style_of(options: ExportOptions) -> Style:
    sheet = asdict(options.sheet) | {"logo": _logo_digest(options)}
    return {name: getattr(options, name) for name in _PLAIN_OPTIONS} | {"sheet": sheet}


def in_style(options: ExportOptions, style: Style, folder: Path) -> ExportOptions:
    """`options`, but in the style of an output that is in `folder`."""
    logo = options.sheet.logo
    if (digest := style["sheet"]["logo"]) != _logo_digest(options):
        kept = _kept_logo(folder, digest)
        logo = kept if is_file(kept) else None
    sheet = SheetSettings(**style["sheet"] | {"logo": logo})
    return replace(options, sheet=sheet, **{name: style[name] for name in _PLAIN_OPTIONS})


def keep_logo(options: ExportOptions, folder: Path) -> None:
    """So that drawings which follow a correction keep it, wherever its file has gone."""
    if options.sheet.logo and not is_file(kept := _kept_logo(folder, _logo_digest(options))):
        write_atomic(kept, Path(options.sheet.logo).read_bytes())


def _logo_digest(options: ExportOptions) -> str | None:
    return file_digest(options.sheet.logo) if options.sheet.logo else None


def _kept_logo(folder: Path, digest: str | None) -> Path:
    return folder / NOTES_FOLDER / f"{digest}.logo"
