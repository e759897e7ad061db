"""The tour as one page that needs nothing but a browser."""

from html import escape
from string import Template

from PIL import ImageColor

from panoplan.drawing.captions import (
    NOT_JOINED,
    home_cautions,
    home_name,
    home_scale_note,
    part_name,
    rough_area_text,
)
from panoplan.drawing.page import read_logo
from panoplan.exports.images import png_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import has_photo, sharp_pixels
from panoplan.exports.plans import write_svg
from panoplan.exports.tour.describing import TEXTURE_ID, describe_tour, photo_id
from panoplan.exports.tour.pictures import WIDEST, PhotoPacker, jpeg_at, narrowed, thumbnail
from panoplan.exports.tour.stops import Stop, Tour, main_stop, plan_tour, tour_title
from panoplan.exports.web.embedding import data_url, packed_script, script_json, source_text
from panoplan.geometry.frame import Array
from panoplan.layout.home import Home, HomePhoto
from panoplan.layout.quantities import printable
from panoplan.meshes.atlas import PHOTO_WIDTH, Atlas, bake_atlas
from panoplan.meshes.mesh import RoomMesh, home_meshes

_TEXTURE_QUALITY = 65
_LARGEST_TEXTURE = 2_500_000
_LIGHT = 150  # Of 255: on a lighter colour, text is dark.


def write_tour(home: Home, options: ExportOptions) -> bytes:
    tour = plan_tour(home, options)
    meshes = home_meshes(tour.home)
    pictures = _Pictures(tour, options)
    atlas = pictures.read_all(meshes)
    data = describe_tour(tour, meshes, atlas, pictures.thumbnails, options)
    # The first photo comes before the script, so that the tour starts while the rest is read.
    elements = {
        stop: _element(photo_id(number), pictures.jpegs[stop])
        for number, stop in enumerate(tour.stops)
        if stop in pictures.jpegs
    }
    first = elements.pop(tour.first, "") if tour.first else ""
    texture = [_element(TEXTURE_ID, _texture_jpeg(atlas))] if atlas else []
    page = Template(source_text("tour/tour.html")).substitute(
        _words(home, options),
        styles=source_text("theme.css") + source_text("tour/tour.css") + _colours(options),
        # For mail programs and file previews, which run no scripts.
        plan=write_svg(home, options).decode().partition("?>")[2],
        data=script_json(data),
        first_picture=first,
        packed=packed_script("tour"),
        unpack=source_text("unpack.js"),
        pictures="".join([*texture, *elements.values()]),
    )
    return page.encode()


class _Pictures:
    """Decodes each photo once, for the walk, the list of rooms and the doll's house."""

    def __init__(self, tour: Tour, options: ExportOptions) -> None:
        self.jpegs: dict[Stop, bytes] = {}
        self.thumbnails: dict[Stop, str] = {}
        self._options = options
        self._stops = {
            stop.photo: stop
            for stop in tour.stops
            if options.with_photo and has_photo(stop.photo, options)
        }
        self._listed = {main_stop(room, tour.stops) for room in tour.home.rooms} | {tour.first}
        self._packer = PhotoPacker(len(self._stops))

    def read_all(self, meshes: list[RoomMesh]) -> Atlas | None:
        if not self._stops:
            return None
        atlas = bake_atlas(meshes, self._read)
        for photo, stop in self._stops.items():
            if stop not in self.jpegs:
                self._read(photo)
        return atlas

    def _read(self, photo: HomePhoto) -> Array:
        stop, pixels = self._stops[photo], sharp_pixels(photo, self._options, WIDEST)
        self.jpegs[stop] = self._packer.pack(pixels)
        pixels = narrowed(pixels, PHOTO_WIDTH)
        if stop in self._listed:
            self.thumbnails[stop] = data_url("image/jpeg", thumbnail(stop, pixels))
        return pixels


def _texture_jpeg(atlas: Atlas) -> bytes:
    for quality in range(_TEXTURE_QUALITY, 0, -20):
        if len(data := jpeg_at(atlas.pixels, quality)) <= _LARGEST_TEXTURE:
            break
    return data


def _element(name: str, jpeg: bytes) -> str:
    """As text, which a browser leaves alone until the script asks for it."""
    return f'<script id="{name}" type="text/plain">{data_url("image/jpeg", jpeg)}</script>\n'


def _words(home: Home, options: ExportOptions) -> dict[str, str]:
    """The page's text, as markup."""
    sheet, logo = options.sheet, read_logo(options.sheet)
    areas = [(part_name(home, part), part.area) for part in home.storeys if part.rooms]
    areas += [(NOT_JOINED, home.loose_area)] * bool(home.loose)
    areas += [("Total", home.area)] * (len(areas) > 1)
    cautions, agency = home_cautions(home, with_volumes=False), escape(printable(sheet.agency))
    details = [home_name(home) if sheet.address else "", sheet.agency, sheet.date_text]
    source = data_url("image/png", png_bytes(logo)) if logo else None
    return {
        "title": escape(tour_title(home, options)),
        "details": escape(" · ".join(filter(None, map(printable, details)))),
        "brand": f'<img src="{source}" alt="{agency}">' if source else agency,
        "figures": "".join(
            f"<div><dt>{escape(name)}</dt>"
            f"<dd>{escape(rough_area_text(home.rooms[0], area, options.units))}</dd></div>"
            for name, area in areas
        ),
        "cautions": "".join(f'<p class="caution">{escape(text)}</p>' for text in cautions),
        "caution_count": str(len(cautions) or ""),
        "scale_note": escape(home_scale_note(home, options.units)),
    }


def _colours(options: ExportOptions) -> str:
    if not (colour := options.sheet.colour):
        return ""
    is_light = ImageColor.getcolor(colour, "L") > _LIGHT  # type: ignore[operator]
    return f":root {{ --accent: {colour}; --on-accent: var(--{'ink' if is_light else 'paper'}); }}"
