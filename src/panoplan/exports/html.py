"""One page that shows the 3D room and the plan, and needs nothing but a browser."""

import base64
import json
from html import escape
from string import Template

from panoplan.exports import web
from panoplan.exports.images import jpeg_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import texture_pixels
from panoplan.exports.plans import write_svg
from panoplan.exports.web.scene import SheetData, room_scene
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import printable

_TEXTS_ACROSS = 28


def write_html(layout: Layout, options: ExportOptions) -> bytes:
    scene = room_scene(layout, options.units, _TEXTS_ACROSS)
    pixels = texture_pixels(layout, options)
    photo = None if pixels is None else _data_url("image/jpeg", jpeg_bytes(pixels))
    data: SheetData = {"scene": scene, "photo": photo}
    page = Template(_text("sheet.html")).substitute(
        title=escape(printable(layout.name) or "Room"),
        styles=_text("theme.css") + _text("sheet.css"),
        figures="".join(
            f"<div><dt>{escape(label)}</dt><dd>{escape(value)}</dd></div>"
            for label, value in scene["figures"]
        ),
        # For mail programs and file previews, which run no scripts.
        plan=write_svg(Home.of(layout), options).decode().partition("?>")[2],
        cautions="".join(f'<p class="caution">{escape(each)}</p>' for each in scene["cautions"]),
        scale_note=escape(scene["scale_note"]),
        data=_script_json(data),
        packed=_data_url("application/gzip", web.bundled(web.FOLDER, "sheet.js.gz")),
        unpack=_text("unpack.js"),
    )
    return page.encode()


def _text(name: str) -> str:
    return (web.FOLDER / name).read_text(encoding="utf-8")


def _data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _script_json(value: object) -> str:
    """With no `<`, nothing in it can end the script element."""
    return json.dumps(value, separators=(",", ":"), sort_keys=True).replace("<", "\\u003c")
