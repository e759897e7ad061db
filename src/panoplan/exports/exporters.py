"""The table of output formats. Light to import: each writer is loaded when it is first used."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard, cast

from panoplan.errors import ExportError, missing_extra_message
from panoplan.system.files import StrPath

if TYPE_CHECKING:
    from panoplan.exports.options import ExportOptions
    from panoplan.layout.home import Home
    from panoplan.layout.layout import Layout

    Subject = Layout | Home


@dataclass(frozen=True)
class Format:
    """Writers are named `module:function` within this package, and return the file's bytes."""

    media_type: str
    description: str
    writer: str | None = None
    """Takes (home, options). A lone room is given as a home of one."""
    photo_writer: str | None = None
    """Takes (layout, options), for what belongs to one photo. It is preferred for a layout."""
    per_storey: bool = False
    """A home gets a file for each storey."""
    shows_photo: bool = False
    """It is a picture of the room, whatever the options."""
    extra: str | None = None
    companions: tuple[str, ...] = ()
    """Extensions of the further files that saving may write beside the main one."""
    files_writer: str | None = None
    """For a format with companions: returns every file's bytes, by extension."""


_SVG, _PDF, _PNG = "image/svg+xml", "application/pdf", "image/png"
FORMATS: dict[str, Format] = {
    "json": Format(
        "application/json", "The layout file", "json_file:write_home_json", "json_file:write_json"
    ),
    "png": Format(
        _PNG, "The walls drawn over the photo", photo_writer="overlay:write_png", shows_photo=True
    ),
    "svg": Format(_SVG, "Floor plan", "plans:write_svg", per_storey=True),
    "pdf": Format(_PDF, "Floor plan to scale", "plans:write_pdf"),
    "plan.png": Format(_PNG, "Floor plan as a picture", "plans:write_plan_png"),
    "plan.jpg": Format("image/jpeg", "Floor plan for portals", "plans:write_plan_jpg"),
    "technical.pdf": Format(
        _PDF, "Dimensions, quantities and elevations", "plans:write_technical_pdf"
    ),
    "technical.svg": Format(
        _SVG, "Plan with dimensions and working marks", "plans:write_technical_svg", per_storey=True
    ),
    "dxf": Format("image/vnd.dxf", "CAD drawing", "dxf:write_dxf", per_storey=True),
    "ifc": Format("application/x-step", "BIM model", "ifc:write_ifc", extra="ifc"),
    "csv": Format("text/csv", "Quantities for a spreadsheet", "table:write_csv"),
    "glb": Format("model/gltf-binary", "Textured 3D model", "glb:write_glb"),
    "obj": Format(
        "model/obj",
        "3D mesh, with its material and texture beside it",
        "obj:write_obj",
        companions=("mtl", "texture.png"),
        files_writer="obj:write_obj_files",
    ),
    "obj.zip": Format("application/zip", "Textured 3D mesh, zipped", "obj:write_obj_zip"),
    "html": Format(
        "text/html",
        "One page with the home's tour, or the room in 3D",
        "tour.page:write_tour",
        "html:write_html",
    ),
    "pannellum.zip": Format(
        "application/zip", "The tour for Pannellum", "tour.pannellum:write_pannellum"
    ),
    "depth.png": Format(_PNG, "Depth in millimetres", photo_writer="depth:write_depth"),
    "markers.js": Format(
        "text/javascript", "Photo Sphere Viewer markers", photo_writer="markers:write_markers"
    ),
}
"""By name, which is also the file's extension."""

DEFAULT_FORMATS = ("json", "png", "svg", "glb")


def parse_formats(names: str | Iterable[str]) -> tuple[str, ...]:
    """Known formats, each once, from names that commas may join, as in `json,.SVG`."""
    joined = names if isinstance(names, str) else ",".join(names)
    parsed = [name.lstrip(".") for name in joined.lower().replace(",", " ").split()]
    for name in parsed or [""]:
        if name not in FORMATS:
            message = f"{name!r} is not a format; choose from {', '.join(FORMATS)}"
            raise ExportError("unknown_format", message)
    return tuple(dict.fromkeys(parsed))


def format_of(path: StrPath, subject: "Subject | None" = None) -> str:
    """The format that a file's extension picks. The longest wins: `.depth.png` over `.png`.

    Any `.jpg` is the plan, and so is any `.png` of a home, which has no one photo to draw over.
    """
    name = Path(path).name.lower()
    if matches := [each for each in FORMATS if name.endswith(f".{each}")]:
        longest = max(matches, key=len)
        return "plan.png" if longest == "png" and subject and _is_home(subject) else longest
    if name.endswith((".jpg", ".jpeg")):
        return "plan.jpg"
    message = f"its extension names no format; choose from {', '.join(FORMATS)}"
    raise ExportError("unknown_format", message, path)


def check_installed(formats: Iterable[str]) -> None:
    """Refuse a format whose extra is missing, before a batch starts and not once per file."""
    for name in formats:
        if FORMATS[name].extra:
            _load(FORMATS[name], FORMATS[name].writer)


def export_bytes(subject: "Subject", format: str, options: "ExportOptions") -> bytes:
    """One file's bytes, with every storey unless `options.storey` picks one.

    For `obj` that is the mesh alone; `obj.zip` has its texture too.
    """
    return _write(parse_formats(format)[0], *_prepared(subject, options))


def export_file(subject: "Subject", path: StrPath, options: "ExportOptions") -> dict[Path, bytes]:
    """The one file that a path names, and any companions. Nothing is written."""
    path = Path(path)
    name = format_of(path, subject)
    stem = path.name[: -len(name) - 1] if path.name.lower().endswith(f".{name}") else path.stem
    subject, options = _prepared(subject, replace(options, folder=path.parent, stem=stem))
    return {
        path if ending == name else path.with_name(f"{stem}.{ending}"): data
        for ending, data in _with_companions(name, subject, options).items()
    }


def export_files(
    subject: "Subject", base: StrPath, formats: Iterable[str], options: "ExportOptions"
) -> dict[Path, bytes]:
    """Every file of the formats, by its path `<base>.<extension>`. Nothing is written.

    A home has `<base>-<n>.<extension>` where a file holds one storey, and
    `<base>.photo-<name>.<extension>` where it belongs to one photo.
    """
    base = Path(base)
    options = replace(options, folder=base.parent, stem=base.name, decoded={})
    subject, options = _prepared(subject, options)
    files = {}
    for name in formats:
        for suffix, part, own_options in _pieces(FORMATS[name], subject, options):
            for ending, data in _with_companions(name, part, own_options).items():
                files[base.with_name(f"{base.name}{suffix}.{ending}")] = data
    return files


def _pieces(
    entry: Format, subject: "Subject", options: "ExportOptions"
) -> Iterator[tuple[str, "Subject", "ExportOptions"]]:
    """For each file of a format: what follows the base in its name, and what it is made of."""
    if not _is_home(subject) or (entry.writer and not entry.per_storey):
        yield "", subject, options
    elif entry.per_storey:
        for number in range(1, max(len(subject.storeys), 1) + 1):
            yield f"-{number}", subject, replace(options, storey=number)
    else:
        for photo in subject.photos:
            if photo.room is not None and (layout := subject.layout_of(photo)).room.contains_camera:
                name = re.sub(r"[^\w~. -]", "-", photo.name)[:150]
                yield f".photo-{name}", layout, replace(options, image=photo.loaded_photo)


def _with_companions(name: str, subject: "Subject", options: "ExportOptions") -> dict[str, bytes]:
    entry = FORMATS[name]
    if entry.files_writer:
        return _load(entry, entry.files_writer)(_as_home(subject), options)
    return {name: _write(name, subject, options)}


def _write(name: str, subject: "Subject", options: "ExportOptions") -> bytes:
    entry = FORMATS[name]
    if entry.photo_writer and not _is_home(subject):
        return _load(entry, entry.photo_writer)(subject, options)
    if not entry.writer:
        message = f"{name} belongs to one photo: make it from home.layout_of(photo)"
        raise ExportError("belongs_to_photo", message)
    home = subject if name == "json" else _as_home(subject)
    if options.storey is not None and not entry.per_storey:
        raise ExportError("no_such_storey", f"a {name} file holds every storey")
    return _load(entry, entry.writer)(home, options)


def _is_home(subject: "Subject") -> TypeGuard["Home"]:
    from panoplan.layout.home import Home

    return isinstance(subject, Home)


def _as_home(subject: "Subject") -> "Home":
    from panoplan.layout.home import Home

    home = subject if isinstance(subject, Home) else Home.of(subject)
    if not home.rooms:
        raise ExportError("no_rooms", "the home has no room to draw")
    return home


def _prepared(subject: "Subject", options: "ExportOptions") -> tuple["Subject", "ExportOptions"]:
    """Pointing at the photos that `options.image` names."""
    storeys = max(len(subject.storeys), 1) if _is_home(subject) else 1
    if options.storey is not None and not 1 <= options.storey <= storeys:
        message = f"there is no storey {options.storey}; they count from 1 to {storeys}"
        raise ExportError("no_such_storey", message)
    if options.decoded is None:
        options = replace(options, decoded={})
    if options.image is None:
        return subject, options
    from panoplan.exports.photo_pixels import attach_folder, attach_image

    if _is_home(subject):
        return attach_folder(subject, options)
    return attach_image(cast("Layout", subject), options)


def _load(entry: Format, writer: str | None) -> Any:
    module, function = str(writer).split(":")
    try:
        return getattr(import_module(f"{__package__}.{module}"), function)
    except ModuleNotFoundError as cause:
        if entry.extra is None:
            raise
        raise ExportError(
            "missing_extra", missing_extra_message(entry.extra, cause.name)
        ) from cause
