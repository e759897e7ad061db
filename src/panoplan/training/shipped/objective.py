"""What the head is taught about a room, and its loss."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from panoplan.datasets.sample import NOT_A_ROOM
from panoplan.geometry.frame import plan_longitude
from panoplan.geometry.room import Room
from panoplan.panorama.view import view_latitudes
from panoplan.walls.evidence import SCENE_KINDS
from panoplan.walls.targets import room_evidence

ON_STEPS = "on_steps"
"""The tag of a photo whose tripod stood on stairs, so that it has no one floor to learn."""
WEIGHTS = {
    "lines": 1.0,
    "expected_rows": 0.15,
    "edges": 0.25,
    "kinds": 1.5,
    "corner": 1.5,
    "slanted": 0.5,
    "facing": 0.5,
    "ratio": 2.0,
    "scene": 1.0,
}


def room_targets(
    room: Room, tags: tuple[str, ...], openings_labelled: bool, rows: int, columns: int
) -> dict[str, Tensor]:
    """Targets for maps of `rows` × `columns`. Rows are fractional indices, as the head counts."""
    truth = room_evidence(room, columns)
    assert truth.openings and truth.ratio and truth.normal is not None
    latitudes = view_latitudes(rows)
    half = rows // 2
    facing = plan_longitude(-truth.normal) - truth.longitudes
    edges = [truth.openings.top, truth.openings.bottom]
    targets = {
        "lines": np.interp([truth.ceiling, -truth.floor], -latitudes[half:], np.arange(half)),
        "edges": np.interp(np.negative(edges), -latitudes, np.arange(rows)),
        "kinds": truth.openings.kinds.T,
        "corner": np.power(truth.corner, 4),  # type: ignore[arg-type]
        "slanted": truth.slanted,
        "facing": np.stack([np.cos(facing), np.sin(facing)], axis=-1),
        "log_ratio": np.log(truth.ratio),
        "scene": [kind in tags for kind in SCENE_KINDS],
        "is_room": not {NOT_A_ROOM, ON_STEPS} & set(tags),
        # Only our renders say which scenes and openings are absent.
        "fully_labelled": openings_labelled,
    }
    return {
        name: torch.tensor(np.asarray(each, dtype=np.float32)) for name, each in targets.items()
    }


def _row_cross_entropy(log_chances: Tensor, rows: Tensor) -> Tensor:
    """Against a target shared between the two rows that a fractional index lies between."""
    lower = rows.long().clamp(max=log_chances.shape[-1] - 2)
    pair = log_chances.gather(-1, torch.stack([lower, lower + 1], dim=-1))
    return -torch.lerp(pair[..., 0], pair[..., 1], rows - lower)


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    weights = weights.reshape(*weights.shape, *[1] * (values.ndim - weights.ndim)).expand_as(values)
    return (values * weights).sum() / weights.sum().clamp(min=1)


def head_losses(logits: dict[str, Tensor], targets: dict[str, Tensor]) -> dict[str, Tensor]:
    """The weighted terms, whose sum is the loss."""
    binary = functional.binary_cross_entropy_with_logits
    is_room, known = targets["is_room"], targets["fully_labelled"]
    lines = logits["lines"].log_softmax(-1)
    expected = (lines.exp() * torch.arange(lines.shape[-1], device=lines.device)).sum(-1)
    edges = _row_cross_entropy(logits["edges"].log_softmax(-1), targets["edges"])
    kinds = -(logits["kinds"].log_softmax(-1) * targets["kinds"]).sum(-1)
    terms = {
        "lines": weighted_mean(_row_cross_entropy(lines, targets["lines"]), is_room),
        "expected_rows": weighted_mean((expected - targets["lines"]).abs(), is_room),
        "edges": weighted_mean(edges.mean(dim=1), 1 - targets["kinds"][..., 0]),
        "kinds": weighted_mean(kinds, known),
        "facing": weighted_mean((logits["facing"] - targets["facing"]).abs(), is_room),
        "ratio": weighted_mean((logits["log_ratio"] - targets["log_ratio"]).abs(), is_room),
        "scene": weighted_mean(binary(logits["scene"], targets["scene"], reduction="none"), known),
    }
    for name in ("corner", "slanted"):
        terms[name] = weighted_mean(
            binary(logits[name][..., 0], targets[name], reduction="none"), is_room
        )
    return {name: WEIGHTS[name] * value for name, value in terms.items()}
