"""The layout file and the home file, as one format among the others."""

from panoplan.exports.options import ExportOptions
from panoplan.layout.home import Home
from panoplan.layout.home_file import home_bytes
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import layout_bytes


def write_json(layout: Layout, options: ExportOptions) -> bytes:
    return layout_bytes(layout, options.folder)


def write_home_json(home: Home, options: ExportOptions) -> bytes:
    return home_bytes(home, options.folder)
