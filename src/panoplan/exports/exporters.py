"""The table of output formats. Light to import: each writer is loaded when it is first used."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from panoplan.errors import ExportError, missing_extra_message
from panoplan.system.files import StrPath, write_atomic

if TYPE_CHECKING:
    from panoplan.exports.options import ExportOptions
    from panoplan.layout.layout import Layout


@dataclass(frozen=True)
class Format:
    """Writers are named `module:function` within this package, and take (layout, options)."""

    writer: str
    """Returns the file's bytes."""
    media_type: str
    description: str
    extra: str | None = None
    companions: tuple[str, ...] = ()
    """Extensions of the further files that saving may write beside the main one."""
    files_writer: str | None = None
    """For a format with companions: returns every file's bytes, by extension."""


FORMATS: dict[str, Format] = {
    "json": Format("json_file:write_json", "application/json", "The layout file"),
    "png": Format("overlay:write_png", "image/png", "The walls drawn over the photo"),
    "svg": Format("svg:write_svg", "image/svg+xml", "Floor plan"),
    "pdf": Format("pdf:write_pdf", "application/pdf", "Floor plan to scale, with quantities"),
    "dxf": Format("dxf:write_dxf", "image/vnd.dxf", "CAD drawing"),
    "ifc": Format("ifc:write_ifc", "application/x-step", "BIM model", extra="ifc"),
    "csv": Format("table:write_csv", "text/csv", "Quantities for a spreadsheet"),
    "glb": Format("glb:write_glb", "model/gltf-binary", "Textured 3D model"),
    "obj": Format(
        "obj:write_obj",
        "model/obj",
        "3D mesh, with its material and texture beside it",
        companions=("mtl", "texture.png"),
        files_writer="obj:write_obj_files",
    ),
    "obj.zip": Format("obj:write_obj_zip", "application/zip", "Textured 3D mesh, zipped"),
    "html": Format("html:write_html", "text/html", "The 3D room and the plan in one page"),
    "depth.png": Format("depth:write_depth", "image/png", "Depth in millimetres"),
    "markers.js": Format("markers:write_markers", "text/javascript", "Photo Sphere Viewer markers"),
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


def format_of(path: StrPath) -> str:
    """The format that a file's extension picks. The longest wins: `.depth.png` over `.png`."""
    name = Path(path).name.lower()
    if matches := [each for each in FORMATS if name.endswith(f".{each}")]:
        return max(matches, key=len)
    message = f"its extension names no format; choose from {', '.join(FORMATS)}"
    raise ExportError("unknown_format", message, path)


def check_installed(formats: Iterable[str]) -> None:
    """Refuse a format whose extra is missing, before a batch starts and not once per file."""
    for name in formats:
        if FORMATS[name].extra:
            _load(FORMATS[name], FORMATS[name].writer)


def export_bytes(layout: "Layout", format: str, options: "ExportOptions") -> bytes:
    """One file's bytes. For `obj` that is the mesh alone; `obj.zip` has its texture too."""
    entry = FORMATS[parse_formats(format)[0]]
    return _load(entry, entry.writer)(*_attached(layout, options))


def export_files(
    layout: "Layout", base: StrPath, formats: Iterable[str], options: "ExportOptions"
) -> dict[Path, bytes]:
    """Every file of the formats, by its path `<base>.<extension>`. Nothing is written."""
    base = Path(base)
    options = replace(options, folder=base.parent, stem=base.name, decoded={})
    original, (layout, options) = layout, _attached(layout, options)
    contents: dict[str, bytes] = {}
    for name in formats:
        entry = FORMATS[name]
        if entry.files_writer:
            contents |= _load(entry, entry.files_writer)(layout, options)
        else:
            contents[name] = export_bytes(layout, name, options)
    files = {base.with_name(f"{base.name}.{ending}"): data for ending, data in contents.items()}
    for path in files:
        refuse_own_photo(path, original, options)
    return files


def save_formats(
    layout: "Layout", base: StrPath, formats: Iterable[str], options: "ExportOptions"
) -> list[Path]:
    """Write `<base>.<extension>` for each format, or nothing if any of them can't be made.

    This replaces whatever has those names: ask `holds_persons_work` first.
    """
    return write_files(export_files(layout, base, formats, options))


def write_files(files: dict[Path, bytes]) -> list[Path]:
    """The layout file goes last, so that its presence means that the rest is there."""
    for path in sorted(files, key=lambda path: path.suffix == ".json"):
        write_atomic(path, files[path])
    return list(files)


def refuse_own_photo(path: Path, layout: "Layout", options: "ExportOptions") -> None:
    """`room.png` is both a likely photo and the name of its overlay."""
    for photo in (layout.photo.path, getattr(options.image, "path", options.image)):
        with suppress(OSError):  # One of the two is not there.
            if isinstance(photo, str | Path) and path.samefile(photo):
                message = "is the photo itself, and is not overwritten; save to another folder"
                raise ExportError("would_overwrite_photo", message, path)


def _attached(layout: "Layout", options: "ExportOptions") -> tuple["Layout", "ExportOptions"]:
    if options.image is None:
        return layout, options
    from panoplan.exports.photo_pixels import attach_image

    return attach_image(layout, options)


def _load(entry: Format, writer: str) -> Any:
    module, function = writer.split(":")
    try:
        return getattr(import_module(f"{__package__}.{module}"), function)
    except ModuleNotFoundError as cause:
        if entry.extra is None:
            raise
        raise ExportError(
            "missing_extra", missing_extra_message(entry.extra, cause.name)
        ) from cause
