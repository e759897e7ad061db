"""One page that shows the 3D room and the plan, and needs nothing but a browser."""

from html import escape
from string import Template

from panoplan.exports.images import jpeg_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import texture_pixels
from panoplan.exports.plans import write_svg
from panoplan.exports.web.embedding import data_url, packed_script, script_json, source_text
from panoplan.exports.web.scene import SheetData, room_scene
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import printable

_TEXTS_ACROSS = 28


def write_html(layout: Layout, options: ExportOptions) -> bytes:
    scene = room_scene(layout, options.units, _TEXTS_ACROSS)
    pixels = texture_pixels(layout, options)
    photo = None if pixels is None else data_url("image/jpeg", jpeg_bytes(pixels))
    data: SheetData = {"scene": scene, "photo": photo}
    page = Template(source_text("sheet.html")).substitute(
        title=escape(printable(layout.name) or "Room"),
        styles=source_text("theme.css") + source_text("sheet.css"),
        figures="".join(
            f"<div><dt>{escape(label)}</dt><dd>{escape(value)}</dd></div>"
            for label, value in scene["figures"]
        ),
        # For mail programs and file previews, which run no scripts.
        plan=write_svg(Home.of(layout), options).decode().partition("?>")[2],
        cautions="".join(f'<p class="caution">{escape(each)}</p>' for each in scene["cautions"]),
        scale_note=escape(scene["scale_note"]),
        data=script_json(data),
        packed=packed_script("sheet"),
        unpack=source_text("unpack.js"),
    )
    return page.encode()
