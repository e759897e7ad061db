"""The layout file, as one format among the others."""

from panoplan.exports.options import ExportOptions
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import layout_bytes


def write_json(layout: Layout, options: ExportOptions) -> bytes:
    return layout_bytes(layout, options.folder)
