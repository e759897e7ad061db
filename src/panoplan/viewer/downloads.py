"""The files that the page offers, each named after its room or home."""

import io
import zipfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.errors import PhotoError
from panoplan.exports.exporters import FORMATS, export_bytes, export_files, parse_formats
from panoplan.exports.options import ExportOptions
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import printable
from panoplan.viewer import home_api
from panoplan.viewer.dropping import safe_stem
from panoplan.viewer.visit import Visit

_EXTRAS_MODULES = {"ifc": "ifcopenshell"}


class Download(NamedTuple):
    name: str
    media_type: str
    data: bytes


def formats() -> list[tuple[str, str, str | None]]:
    """An OBJ needs the files beside it, which a download gets as `obj.zip`."""
    return [
        (name, entry.description, _missing_extra(entry.extra))
        for name, entry in FORMATS.items()
        if not entry.companions
    ]


def _missing_extra(extra: str | None) -> str | None:
    if extra is None or find_spec(_EXTRAS_MODULES[extra]):
        return None
    return f'pip install "panoplan[{extra}]"'


def download(visit: Visit, format: str, with_photo: bool, sheet: SheetSettings) -> Download:
    format, document = parse_formats(format)[0], visit.document
    with document.lock:
        content = document.require_content()
        stem = safe_stem(printable(content.name) or PurePosixPath(document.place.name).name)
        image = None
        if isinstance(content, Layout):
            try:
                image = visit.workspace.photo_path(document)
            except PhotoError:
                if FORMATS[format].shows_photo:
                    raise
                # Whatever file the layout names is not to be shown, so it is not exported either.
                with_photo = False
    options = ExportOptions(
        units=visit.units, with_photo=with_photo, image=image, stem=stem, sheet=sheet
    )
    if isinstance(content, Home):
        return _of_home(visit, content, format, options)
    return _one_file(content, format, options)


def _one_file(subject: Layout | Home, format: str, options: ExportOptions) -> Download:
    data = export_bytes(subject, format, options)
    return Download(f"{options.stem}.{format}", FORMATS[format].media_type, data)


def _of_home(visit: Visit, home: Home, format: str, options: ExportOptions) -> Download:
    """What belongs to one photo is of the photo on show. Files for several storeys are zipped."""
    entry = FORMATS[format]
    if entry.per_storey and len(home.storeys) > 1:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path, data in export_files(home, Path(options.stem), [format], options).items():
                zipped.writestr(path.name, data)
        return Download(f"{options.stem}.{format}.zip", "application/zip", archive.getvalue())
    if format != "json":
        home = home_api.with_photos_to_show(visit, home)
    if entry.writer:
        return _one_file(home, format, options)
    photo = home_api.shown_photo(visit, home)
    layout = home.layout_of(photo)
    stem = safe_stem(printable(layout.name) or photo.name)
    return _one_file(layout, format, replace(options, stem=stem))
