"""The layout file and the home file, as one format among the others."""

from pathlib import Path

from panoplan.exports.options import ExportOptions
from panoplan.layout.home import Home
from panoplan.layout.home_file import home_bytes
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import layout_bytes


def write_json(layout: Layout, options: ExportOptions) -> bytes:
    return layout_bytes(layout, _folder(options))


def write_home_json(home: Home, options: ExportOptions) -> bytes:
    return home_bytes(home, _folder(options))


def _folder(options: ExportOptions) -> Path | None:
    """What is handed on without its photo does not say in which folders that lies."""
    return options.folder if options.with_photo else None
