"""iBARLE's classes of rooms: by corner count, by room type and by camera pose."""

import numpy as np

from panoplan.datasets.sample import Sample
from panoplan.geometry.frame import plan_longitude, wrap_angle
from panoplan.geometry.polygon import edge_vectors
from panoplan.geometry.room import Room

GROUPS = {
    "corners": ("3", "4", "5", "6", "7", "8", "9", "10+"),
    "room_type": ("cuboid", "manhattan_l", "manhattan_g", "non_manhattan"),
    "pose": ("primary", "secondary"),
    "manhattan": ("manhattan", "non_manhattan"),
}
"""Each way of dividing a dataset, with its groups in order. The last is Ricoh's."""

_MANHATTAN_TOLERANCE = np.radians(10)


def corner_group(room: Room) -> str:
    """Corners as labelled: those in the middle of a straight wall count too."""
    count = len(room.floor_polygon)
    return str(count) if count < 10 else "10+"


def room_type(room: Room) -> str:
    headings = plan_longitude(edge_vectors(room.floor_polygon))
    skew = wrap_angle(headings - np.roll(headings, 1), np.pi / 2)
    if np.abs(skew).max() > _MANHATTAN_TOLERANCE:
        return "non_manhattan"
    return {4: "cuboid", 6: "manhattan_l"}.get(len(headings), "manhattan_g")


def groups_of(sample: Sample) -> dict[str, str]:
    """The sample's group in each division that applies to it."""
    kind = room_type(sample.room)
    poses = next(({"pose": tag} for tag in GROUPS["pose"] if tag in sample.tags), {})
    manhattan = kind if kind == "non_manhattan" else "manhattan"
    return {
        "corners": corner_group(sample.room),
        "room_type": kind,
        **poses,
        "manhattan": manhattan,
    }
