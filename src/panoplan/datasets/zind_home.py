"""A ZInD home as a whole: its floors, their complete rooms, and each panorama's pose."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import median

from panoplan.datasets import zind
from panoplan.datasets.documents import parse
from panoplan.datasets.sample import TRUE_SCALE
from panoplan.datasets.zind_record import ZindLayout, ZindRecord, zind_room
from panoplan.errors import DatasetError
from panoplan.geometry.frame import ASSUMED_CAMERA_HEIGHT
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey
from panoplan.layout.layout import PhotoReference, Scale
from panoplan.layout.room_types import type_named


def read_zind_home(folder: Path) -> Home:
    """Each storey is in a frame of its own, since ZInD does not stack them."""
    floors: dict[str, list[zind.Panorama]] = {}
    for panorama in zind.panoramas_of(folder).values():
        floors.setdefault(panorama.floor, []).append(panorama)
    room_ids = count(1)
    storeys = tuple(_storey(floors[floor], room_ids) for floor in sorted(floors))
    heights = [photo.camera_height for storey in storeys for photo in storey.photos]
    if not heights:
        raise DatasetError("bad_label", "none of its panoramas has a floor_plan_transformation")
    has_scale = all(panoramas[0].floor_scale for panoramas in floors.values())
    return Home(storeys, camera_height=median(heights), scale=TRUE_SCALE if has_scale else Scale())


def _storey(panoramas: list[zind.Panorama], room_ids: Iterator[int]) -> Storey:
    records = [(panorama, parse(ZindRecord, panorama.record)) for panorama in panoramas]
    # A room was drawn in its primary panorama, so that one gives its outline.
    records.sort(key=lambda pair: not pair[1].is_primary)
    metres = panoramas[0].floor_scale
    rooms: dict[str, HomeRoom] = {}
    photos = []
    for panorama, record in records:
        pose = record.floor_plan_transformation
        if pose is None or pose.translation is None or pose.rotation is None:
            continue
        metres = metres or ASSUMED_CAMERA_HEIGHT / (pose.scale * record.camera_height)
        image = zind.photo_in(panorama.home, record.image_path)
        # ZInD's plan is mirrored, which makes its counter-clockwise rotation our heading.
        photo = HomePhoto(
            Path(record.image_path).stem,
            (-pose.translation[0] * metres, pose.translation[1] * metres),
            pose.rotation % 360,
            record.camera_height * pose.scale * metres,
            photo=PhotoReference(image),
        )
        label = panorama.record.get("layout_complete") or panorama.record.get("layout_raw")
        if label is not None and panorama.complete_room not in rooms:
            room, _ = zind_room(record, parse(ZindLayout, label), pose.scale * metres)
            rooms[panorama.complete_room] = HomeRoom(
                replace(photo.places(room), openings=()),
                name=record.label,
                type=type_named(record.label),
                id=next(room_ids),
            )
        own = rooms.get(panorama.complete_room)
        photos.append(replace(photo, room=own.id if own else None))
    return Storey(panoramas[0].floor, tuple(rooms.values()), tuple(photos))
