"""What the two judges learn from: poses and fits in rendered homes, marked right or wrong."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.fitting import find_fits
from panoplan.joining.floors import Floor
from panoplan.joining.footprints import Footprint
from panoplan.joining.links import Links
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import disagreement
from panoplan.training.verifier.shoots import Shoot

Examples = tuple[Array, Array]
"""Features, and whether each is right."""

_CLEARLY_WRONG = 1.6
_SURE_LINK = 0.8


def _either_way(sense: int, *names: str) -> dict[str, int]:
    return {f"{side}_{name}": sense for name in names for side in ("least", "most")}


PAIR_SENSES = (
    _either_way(1, "keypoint_spread", "keypoints_on_surfaces", "wall_evidence", "wall_cosine")
    | _either_way(1, "evidence_through_doors", "level_evidence", "door_on_door", "line_of_sight")
    | _either_way(-1, "keypoints_behind_walls", "off_tint", "worst_regret", "wall_regret")
    | _either_way(-1, "wall_unlike", "level_regret", "in_free_space", "openings_differ")
    | _either_way(0, "wall_in_view", "wall_on_wall", "camera_outside")
    | dict.fromkeys(["keypoints", "exact_keypoints", "keypoint_share", "best_keypoints"], 1)
    | dict.fromkeys(["wide_keypoints", "still_keypoints"], 1)
    | dict.fromkeys(["score_lead", "keypoints_lead", "least_wall_evidence_lead"], 1)
    | dict.fromkeys(["skew", "ceiling_step"], -1)
    | dict.fromkeys(["distance", "rise", "score", "least_confidence"], 0)
)
FIT_SENSES = (
    dict.fromkeys(["link", "snug", "in_hull", "flush", "alike"], 1)
    | dict.fromkeys(["door_met", "door_widths_match", "doors_alike"], 1)
    | dict.fromkeys(["overlap", "beyond_box", "windows_blocked", "ceiling_step"], -1)
)


def joined(examples: list[Examples]) -> Examples:
    features, right = zip(*examples, strict=True)
    return np.concatenate(features), np.concatenate(right)


def _marked(features: Array, misses: Array) -> Examples:
    """Near misses are left out: they are no harm, but no lesson either."""
    clear = (misses < 1) | (misses > _CLEARLY_WRONG)
    return features[clear], misses[clear] < 1


def pair_examples(shoot: Shoot) -> Iterator[Examples]:
    for (first, second), pair in shoot.pairs.items():
        truth = shoot.poses[first].inverse().then(shoot.poses[second])
        yield _marked(pair.features, disagreement(pair.offsets, truth))


def fit_examples(shoot: Shoot, links: Links, stranger: Shoot) -> Iterator[Examples]:
    """Each room that leads nowhere, taken out and tried on every storey, and on another home's."""
    storeys = np.array([shot.storey for shot in shoot.shots])
    rooms = np.array([shot.room_id or 0 for shot in shoot.shots])
    elsewhere = [_footprint(stranger, _on_storey(stranger, 0))]
    for room in np.unique(rooms[rooms > 0]):
        own = rooms == room
        moved = _footprint(shoot, own)
        if shoot.shots[moved.members[0]].type in ("hall", "stairs"):
            continue
        across = own[links.first] != own[links.second]
        # A room with a sure link would not be loose, so it stands in for one that has none.
        doubtful = links[across] if (links.chances[across] < _SURE_LINK).all() else links[:0]
        for storey in np.unique(storeys):
            if (rest := _on_storey(shoot, storey) & ~own).any():
                fits = find_fits(_footprint(shoot, rest), moved, doubtful)
                camera = moved.poses[0]
                misses = disagreement(
                    camera.inverse().then(fits.moves.then(camera)), Offsets.unmoved()
                )
                yield _marked(fits.features, misses / 1.5 + 9 * (storey != storeys[own][0]))
        for fixed in elsewhere:
            features = find_fits(fixed, moved, links[:0]).features
            yield features, np.zeros(len(features), bool)


def _on_storey(shoot: Shoot, storey: int) -> Array:
    return np.array([shot.storey == storey and shot.room_id is not None for shot in shoot.shots])


def _footprint(shoot: Shoot, chosen: Array) -> Footprint:
    """At the true poses, in usual camera heights."""
    rows = shoot.poses.rows[chosen]
    rows[:, 1:] /= np.median(shoot.poses.scale)
    poses = Offsets.from_rows(rows)
    on_steps = np.array(["on_steps" in shot.tags for shot in shoot.shots])[chosen]
    floor = Floor(np.flatnonzero(chosen), replace(poses, rise=poses.scale), on_steps)
    return Footprint(shoot.photos, floor)
