"""Subsets that can be taken of any dataset."""

import hashlib
from collections import defaultdict

from panoplan.datasets.groups import room_type
from panoplan.datasets.sample import Entry, Sample, dropped
from panoplan.datasets.structured3d import split_of
from panoplan.errors import DatasetError

SUBSETS = ("inside", "balanced")

_CLASSES = ("cuboid", "general Manhattan", "non-Manhattan")
_STRUCTURED3D_PER_CLASS = {"train": 313, "val": 25, "test": 25}
"""A third of Strd3D_non_M's 939, 75 and 75 rooms."""


def inside(entries: list[Entry]) -> list[Entry]:
    """Only rooms that hold their camera, since elsewhere depth is undefined."""
    return [
        dropped(each.name, "camera_outside", "the camera is outside the room")
        if isinstance(each, Sample) and not each.room.contains_camera
        else each
        for each in entries
    ]


def balanced(entries: list[Entry], seed: int, structured3d: bool) -> list[Entry]:
    """As many cuboid, general Manhattan and non-Manhattan rooms as the rarest class allows.

    Each of Structured3D's splits is drawn by itself, up to Strd3D_non_M's size.
    """
    pools: dict[str, dict[str, list[str]]] = defaultdict(lambda: {key: [] for key in _CLASSES})
    for each in entries:
        if isinstance(each, Sample):
            kind = {"cuboid": 0, "non_manhattan": 2}.get(room_type(each.room), 1)
            pools[(structured3d and split_of(each.name)) or ""][_CLASSES[kind]].append(each.name)
    kept: set[str] = set()
    for split, pool in pools.items():
        rarest = min(pool, key=lambda key: len(pool[key]))
        if not pool[rarest]:
            message = f"no balanced subset exists: it has no {rarest} {split}".strip() + " room"
            raise DatasetError("no_such_subset", message)
        count = min(len(pool[rarest]), _STRUCTURED3D_PER_CLASS.get(split, len(entries)))
        for names in pool.values():
            kept.update(sorted(names, key=lambda name: lot(name, seed))[:count])
    return [
        dropped(each.name, "not_drawn", "it was not drawn for the balanced subset")
        if isinstance(each, Sample) and each.name not in kept
        else each
        for each in entries
    ]


def lot(name: str, seed: int) -> int:
    """A room's own random number: the same on every machine, whatever other rooms there are."""
    digest = hashlib.sha256(f"{seed}/{name}".encode(errors="backslashreplace")).digest()
    return int.from_bytes(digest[:8])
