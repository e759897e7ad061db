"""The tour for Pannellum: `tour.json` and a level picture for each of its scenes, in one ZIP."""

import json
import math
from typing import Any

import numpy as np

from panoplan.drawing.captions import description
from panoplan.errors import ExportError
from panoplan.exports.archive import zip_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import has_photo, sharp_pixels
from panoplan.exports.tour.links import Link, link_stops
from panoplan.exports.tour.pictures import WIDEST, jpeg_at
from panoplan.exports.tour.stops import Stop, plan_tour, tour_title
from panoplan.geometry.frame import direction_to_angles, wrap_angle
from panoplan.layout.home import Home
from panoplan.layout.quantities import printable
from panoplan.panorama.resample import rotate_panorama

_QUALITY = 85
_FADE_MILLISECONDS = 600
_CLOSEST_SPOTS = 6.0  # Degrees: nearer hot spots would cover each other.


def write_pannellum(home: Home, options: ExportOptions) -> bytes:
    tour = plan_tour(home, options)
    if tour.first is None:
        raise ExportError("no_photos", "the tour has no photo to show; some must not be hidden")
    names = {stop: f"photo-{number}" for number, stop in enumerate(tour.stops, 1)}
    scenes = {}
    for stop, links in link_stops(tour).items():
        is_named = len(tour.levels) > 1 or stop.level.is_loose
        scenes[names[stop]] = {
            "title": f"{stop.name} · {stop.level.name}" if is_named else stop.name,
            "panorama": f"{names[stop]}.jpg",
            "yaw": _yaw(stop, stop.bearing),
            "northOffset": round((stop.photo.heading - (tour.home.north or 0)) % 360, 2),
            "compass": tour.home.north is not None and not stop.level.is_loose,
            "hotSpots": _hot_spots(stop, links, names),
        }
    usual = {"firstScene": names[tour.first], "type": "equirectangular", "autoLoad": True}
    agency = printable(options.sheet.agency)
    settings = {
        # Pannellum reads this key only at the top. Without it, names would be taken as markup.
        "escapeHTML": True,
        "name": tour_title(home, options),
        "description": description(home, options.units),
        "default": usual | {"sceneFadeDuration": _FADE_MILLISECONDS} | _author(agency),
        "scenes": scenes,
    }
    files = {"tour.json": json.dumps(settings, indent=1).encode()}
    for stop in tour.stops:
        if options.with_photo and has_photo(stop.photo, options):
            files[f"{names[stop]}.jpg"] = _level_picture(stop, options)
    return zip_bytes(files)


def _author(agency: str) -> dict[str, str]:
    return {"author": agency} if agency else {}


def _yaw(stop: Stop, bearing: float) -> float:
    """Degrees clockwise from the middle of the stop's picture."""
    return round(float(wrap_angle(math.degrees(bearing) - stop.photo.heading, 360)), 2)


def _hot_spots(stop: Stop, links: list[Link], names: dict[Stop, str]) -> list[dict[str, Any]]:
    spots: list[dict[str, Any]] = []
    for link in links:
        bearing, latitude = direction_to_angles(link.at - stop.eye)
        yaw, pitch = _yaw(stop, float(bearing)), round(math.degrees(latitude), 2)
        while any(
            math.hypot(wrap_angle(yaw - spot["yaw"], 360), pitch - spot["pitch"]) < _CLOSEST_SPOTS
            for spot in spots
        ):
            pitch += 1
        spot = {"type": "scene", "sceneId": names[link.to], "text": link.text}
        keeps_heading = {"targetYaw": "sameAzimuth"} if link.kind in ("walk", "door") else {}
        spots.append(spot | {"yaw": yaw, "pitch": pitch} | keeps_heading)
    return spots


def _level_picture(stop: Stop, options: ExportOptions) -> bytes:
    pixels, levelling = sharp_pixels(stop.photo, options, WIDEST), stop.photo.frame.levelling
    if not np.allclose(levelling, np.eye(3), atol=1e-4):
        pixels = rotate_panorama(pixels, levelling)
    return jpeg_at(pixels, _QUALITY)
