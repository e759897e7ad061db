"""All that joining needs to know of one photo.

It is in the model's frame, which faces a wall, with lengths in the photo's own camera height.
Plan points are complex numbers, Y + iX: a point's angle is its longitude, and a turn is a product.
"""

import io
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from hashlib import sha256

import numpy as np
from scipy.ndimage import minimum_filter1d

from panoplan.geometry.frame import (
    Array,
    angles_to_direction,
    column_longitudes,
    plan_longitude,
    yaw_rotation,
)
from panoplan.geometry.polygon import cast_rays, inward_normals
from panoplan.geometry.room import Room
from panoplan.inference.models import model_folder
from panoplan.inference.network import Network
from panoplan.inference.predictor import Analysis
from panoplan.joining import keypoints
from panoplan.joining.miniature import miniature
from panoplan.joining.patches import PatchBasis, full_patches, patch_tints, patches_at, unit
from panoplan.joining.verifier import shipped_verifier
from panoplan.layout.layout import ROOM_TYPES, Layout

VERSION = 2
"""Rises whenever stored signatures or pairs would no longer equal new ones."""
RAYS = 192
LONGITUDES = column_longitudes(RAYS)
BYTE_SCALE = 127
"""Unit vectors are stored as bytes, which keeps 500 photos within 400 MB."""
CONTEXT_LENGTH, CONTEXT_SAY = 64, 0.5
_UNKNOWN_CONFIDENCE = 0.7


def as_complex(points: Array) -> Array:
    return points[..., 1] + 1j * points[..., 0]


def ray_index(points: Array) -> Array:
    """Which of the `RAYS` each plan point is nearest to."""
    return ((np.angle(points) + np.pi) * (RAYS / (2 * np.pi))).astype(int) % RAYS


@dataclass(frozen=True, eq=False)
class Signature:
    yaw: float
    """The longitude in the photo of this frame's +Y."""
    ceiling: float
    """Above the camera."""
    confidence: float
    stairs: float
    """The chance that stairs are in sight."""
    outdoors: float
    types: Array
    """The chance of each of `ROOM_TYPES`, or zeros if the model gives none."""
    corners: Array
    """The floor's outline."""
    doors: Array
    """(D, 2): the ends of each door or passage, with the room on the right."""
    staircases: Array
    """The middle of each."""
    distances: Array
    """(RAYS,) to the nearest wall."""
    normals: Array
    """(RAYS,) of that wall, inward."""
    doorways: Array
    """(RAYS,) the chance of a door or a passage."""
    windows: Array
    patches: Array
    """(ROWS, COLUMNS, length) bytes."""
    tints: Array
    """(ROWS, COLUMNS, 2) each patch's log red and log blue over its green."""
    miniature: Array
    rays: Array
    """(N, 3) towards each keypoint."""
    descriptors: Array
    """(N, length) bytes: the mark itself, then what the backbone sees round it."""
    kinds: Array

    @cached_property
    def key(self) -> str:
        """Equal for equal photos, whatever their names."""
        digest = sha256(str(VERSION).encode())
        for field in fields(self):
            digest.update(np.asarray(getattr(self, field.name)).tobytes())
        return digest.hexdigest()

    @cached_property
    def wall_points(self) -> Array:
        return self.distances * np.exp(1j * LONGITUDES)

    @cached_property
    def clear_doorways(self) -> Array:
        """`doorways`, less their edges, where a frame or a leaf may be in the way."""
        return minimum_filter1d(self.doorways, 3, mode="wrap").astype(np.float32)

    def depths(self, rays: Array) -> Array:
        """How far unit rays (..., 3) go in the empty room."""
        flat = as_complex(rays)
        to_wall = self.distances[ray_index(flat)] / np.abs(flat).clip(min=1e-6)
        rise = rays[..., 2]
        return np.minimum(to_wall, np.where(rise > 0, self.ceiling, 1) / np.abs(rise).clip(1e-6))

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, **{field.name: getattr(self, field.name) for field in fields(self)})
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Signature":
        with np.load(io.BytesIO(data)) as stored:
            return cls(**{name: value[()] for name, value in stored.items()})


def signature(analysis: Analysis, layout: Layout, basis: PatchBasis | None = None) -> Signature:
    """`layout` is the one made from `analysis`, at any scale. Only training gives a `basis`."""
    room = layout.room.at_camera_height(1.0).turned(-analysis.yaw)
    scene = analysis.evidence.scene or {}
    patches = (basis or shipped_verifier().basis).shorten(full_patches(analysis))
    rotation = yaw_rotation(-analysis.yaw) @ analysis.frame.levelling
    angles, marks, kinds = keypoints.find_keypoints(
        analysis.photo.at_width(keypoints.WIDTH), rotation
    )
    context = unit(patches_at(patches[..., :CONTEXT_LENGTH], *angles.T))
    distances, walls = cast_rays(room.floor_polygon, LONGITUDES)
    stairs = [fixture.centre for fixture in room.fixtures if fixture.kind == "stairs"]
    doorways, windows = _opening_chances(analysis, rotation)
    return Signature(
        yaw=float(analysis.yaw),
        ceiling=round(room.ceiling_z, 4),
        confidence=_UNKNOWN_CONFIDENCE if layout.confidence is None else layout.confidence,
        stairs=scene.get("stairs", 0.0),
        outdoors=scene.get("not_a_room", 0.0),
        types=np.array([(analysis.evidence.types or {}).get(kind, 0.0) for kind in ROOM_TYPES]),
        corners=_rounded(as_complex(room.floor_polygon)),
        doors=_rounded(_door_ends(room)),
        staircases=_rounded(as_complex(np.reshape(stairs, (-1, 2)))),
        distances=_rounded(np.where(walls < 0, 1, distances).clip(min=0.05)),
        normals=_rounded(np.exp(1j * plan_longitude(inward_normals(room.floor_polygon))[walls])),
        doorways=doorways,
        windows=windows,
        patches=_as_bytes(patches),
        tints=patch_tints(analysis.photo.pixels, rotation),
        miniature=miniature(analysis.photo.pixels, rotation),
        rays=angles_to_direction(*angles.T).astype(np.float32),
        descriptors=_as_bytes(unit(np.hstack([marks, CONTEXT_SAY * context]))),
        kinds=kinds,
    )


def _rounded(values: Array) -> Array:
    """Free of what rescaling a layout leaves in the last digits, and of negative zeros."""
    return values.round(4) + values.dtype.type(0)


def _as_bytes(vectors: Array) -> Array:
    return np.rint(vectors * BYTE_SCALE).astype(np.int8)


def _door_ends(room: Room) -> Array:
    ends = [
        [room.point_on_wall(door.wall, along) for along in (door.start, door.end)]
        for door in room.openings
        if door.kind != "window"
    ]
    return as_complex(np.reshape(ends, (-1, 2, 2)))


@lru_cache(maxsize=1)
def _door_finder() -> Network:
    return Network(model_folder("fast"), threads=1)


def _opening_chances(analysis: Analysis, rotation: Array) -> tuple[Array, Array]:
    """Rooms join through their doors, so `fast` finds them for a model that can't."""
    evidence = analysis.evidence
    if evidence.openings is None:
        evidence, _ = _door_finder().look(analysis.photo.pixels, rotation)
    assert evidence.openings is not None
    _, door, window, passage = (
        np.interp(LONGITUDES, evidence.longitudes, chances, period=2 * np.pi)
        for chances in evidence.openings.kinds
    )
    return door + passage, window
