"""What the head is taught about a room's type, door leaves and fixtures, and its loss."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from panoplan.datasets.sample import Sample
from panoplan.geometry.fixtures import FIXTURE_KINDS, Fixture
from panoplan.geometry.frame import Array, column_longitudes, plan_points, turn_plan
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Room
from panoplan.layout.layout import OPEN_DOOR, ROOM_TYPES
from panoplan.panorama.view import view_latitudes
from panoplan.training.shipped.objective import ON_STEPS, weighted_mean
from panoplan.walls.evidence import FIXTURE_BOX, LEAF_KINDS, SWINGS
from panoplan.walls.targets import column_openings

WEIGHTS = {
    "fixture_kinds": 6.0,
    "fixture_boxes": 1.5,
    "leaf_kinds": 0.2,
    "swings": 0.3,
    "hinge": 0.3,
    "types": 0.4,
}
UNKNOWN = -100
"""The class that torch's cross-entropy passes over."""

# A label gives only a footprint, so each kind is taken to fill its usual heights, in metres.
_HEIGHTS = {
    "wc": (0.0, 0.65),
    "basin": (0.45, 0.95),
    "bath": (0.0, 0.6),
    "shower": (0.0, 1.9),
    "kitchen_units": (0.0, 0.93),
    "stairs": (0.0, 1.3),
}
_MARGIN = 0.04
"""Added to a footprint all round, so that a small, far fixture still meets a patch's centre."""
_NEAREST = 0.15


def _reach(fixture: Fixture, room: Room, longitudes: Array, slopes: Array) -> Array:
    """(rows, columns): the distance in plan at which each ray enters the fixture, or infinity."""
    origin = turn_plan(np.negative(fixture.centre), -fixture.facing)
    rays = plan_points(longitudes - fixture.facing) + 1e-9
    half = np.array([fixture.width, fixture.depth]) / 2 + _MARGIN
    sides = np.sort([(-half - origin) / rays, (half - origin) / rays], axis=0)
    heights = np.subtract(_HEIGHTS[fixture.kind], room.camera_height)
    if heights[1] > 0 and (np.abs(origin) < half).all():
        heights[1] = heights[0] / 2  # From inside a shower, only its foot counts as seeing it.
    ends = np.sort(heights[:, None] / slopes, axis=0)
    enters = np.maximum(sides[0].max(axis=1), ends[0, :, None]).clip(min=_NEAREST)
    leaves = np.minimum(sides[1].min(axis=1), ends[1, :, None])
    return np.where(enters < leaves, enters, np.inf)


def fixture_targets(room: Room, rows: int, columns: int) -> tuple[Array, Array]:
    """For each patch, the class of what its centre shows, and that fixture's `FIXTURE_BOX`."""
    kinds, boxes = np.zeros((rows, columns), int), np.zeros((rows, columns, len(FIXTURE_BOX)))
    longitudes, slopes = column_longitudes(columns), np.tan(view_latitudes(rows)) + 1e-9
    walls = cast_rays(room.floor_polygon, longitudes)[0]
    nearest = np.full((rows, columns), np.inf)
    for fixture in room.fixtures:
        reach = _reach(fixture, room, longitudes, slopes)
        # A shower is mostly air and glass, so whatever lies behind it shows.
        order = reach + 100 * (fixture.kind == "shower")
        shown = (reach < walls) & (order < nearest)
        nearest[shown], kinds[shown] = order[shown], 1 + FIXTURE_KINDS.index(fixture.kind)
        ahead = longitudes[np.nonzero(shown)[1]]
        lengths = [
            np.log(reach[shown] / room.camera_height),
            (plan_points(ahead) @ fixture.centre - reach[shown]) / room.camera_height,
            plan_points(ahead + np.pi / 2) @ fixture.centre / room.camera_height,
            np.full_like(ahead, np.log(fixture.width / room.camera_height)),
            np.full_like(ahead, np.log(fixture.depth / room.camera_height)),
        ]
        turn = fixture.facing - ahead
        boxes[shown] = np.stack([*lengths, np.cos(turn), np.sin(turn)], axis=-1)
    return kinds, boxes


def leaf_targets(room: Room, tags: tuple[str, ...], columns: int) -> Array:
    """(3, columns) of classes: the leaf's kind, its swing where it stands open, and its hinge."""
    classes = np.full((len(room.openings) + 1, 3), UNKNOWN)
    for row, opening in zip(classes, room.openings, strict=False):
        if opening.kind == "door":
            row[:2] = 0
        if (leaf := opening.leaf) is None:
            continue
        row[0] = 1 + LEAF_KINDS.index(leaf.kind)
        if leaf.opens and f"{OPEN_DOOR}{opening.id}" in tags:
            row[1] = 1 + SWINGS.index(leaf.opens)
            row[2] = UNKNOWN if leaf.hinge is None else leaf.hinge == "end"
    return classes[column_openings(room, column_longitudes(columns))].T


def detail_targets(
    sample: Sample, room: Room, furnished: bool, grid: tuple[int, int], columns: int
) -> dict[str, Tensor]:
    """For `sample`, seen as `room`. `furnished` says that its label has every leaf and fixture."""
    kinds, boxes = fixture_targets(room, *grid)
    leaves = leaf_targets(room, sample.tags, columns)
    if not furnished:
        leaves[:] = UNKNOWN
    if not furnished or ON_STEPS in sample.tags:
        kinds[:] = UNKNOWN
    room_type = sample.layout.type
    return {
        "fixture_kinds": torch.from_numpy(kinds),
        "fixture_boxes": torch.from_numpy(boxes).float(),
        "leaves": torch.from_numpy(leaves),
        "type": torch.tensor(UNKNOWN if room_type is None else ROOM_TYPES.index(room_type)),
    }


def _cross_entropy(logits: Tensor, classes: Tensor, smoothing: float = 0.0) -> Tensor:
    total = functional.cross_entropy(
        logits.flatten(0, -2), classes.flatten(), reduction="sum", label_smoothing=smoothing
    )
    return total / (classes != UNKNOWN).sum().clamp(min=1)


def detail_losses(logits: dict[str, Tensor], targets: dict[str, Tensor]) -> dict[str, Tensor]:
    """The weighted terms."""
    leaf_kinds, swings, hinges = targets["leaves"].unbind(1)
    hinge = functional.binary_cross_entropy_with_logits(
        logits["hinge"][..., 0], hinges.clamp(min=0).float(), reduction="none"
    )
    boxes = (logits["fixture_boxes"] - targets["fixture_boxes"]).abs()
    # A near fixture fills many patches, and a far one few.
    nearness = targets["fixture_boxes"][..., 0].exp().clamp(0.3, 2)
    terms = {
        "fixture_kinds": _cross_entropy(logits["fixture_kinds"], targets["fixture_kinds"]),
        "fixture_boxes": weighted_mean(boxes, (targets["fixture_kinds"] > 0) * nearness),
        "leaf_kinds": _cross_entropy(logits["leaf_kinds"], leaf_kinds),
        "swings": _cross_entropy(logits["swings"], swings),
        "hinge": weighted_mean(hinge, (hinges != UNKNOWN).float()),
        "types": _cross_entropy(logits["types"], targets["type"], smoothing=0.05),
    }
    return {name: WEIGHTS[name] * value for name, value in terms.items()}
