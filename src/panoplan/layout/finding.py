"""Telling layout files from home files and from other JSON, and finding them in folders."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from panoplan.errors import LayoutError
from panoplan.system.files import is_file, read_json
from panoplan.system.folders import files_under

MAX_JSON_BYTES = 32_000_000

Kind = Literal["layout", "home", "other", "damaged"]
"""A damaged file may be either of ours, so it is reported with its cause and never replaced."""


def kind_of(document: object) -> Kind:
    """What a JSON value claims to be. Whether it is valid is for its reader to say."""
    if not isinstance(document, dict):
        return "other"
    if document.get("kind") == "home":
        return "home"
    return "layout" if {"format_version", "floor_polygon"} & document.keys() else "other"


def peek(path: Path) -> tuple[Kind, Any]:
    """A JSON file's kind and its value, which is not checked."""
    try:
        document = read_json(path, MAX_JSON_BYTES) if is_file(path) else None
    except LayoutError:
        return "damaged", None
    return kind_of(document), document


def layouts_under(root: Path, apart_from: Path | None = None) -> Iterator[tuple[Path, Kind, Any]]:
    """The layout, home and damaged JSON files in a folder and its subfolders, as `peek` gives."""
    for path in files_under(root, ".json", apart_from):
        kind, document = peek(path)
        if kind != "other":
            yield path, kind, document
