"""What the two judges learn from: poses and fits in rendered homes, marked right or wrong."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from panoplan.geometry.frame import Array
from panoplan.joining.fitting import find_fits
from panoplan.joining.floors import Floor
from panoplan.joining.footprints import Footprint
from panoplan.joining.links import Links
from panoplan.joining.pairs import glimpses
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import disagreement
from panoplan.joining.settling import LARGEST_FLOORS
from panoplan.training.verifier.judges import Choice
from panoplan.training.verifier.shoots import Shoot

_CLEARLY_WRONG = 1.6
_LEAST_CHANCES = (0.6, 0.9, 0.98, 0.998)
_STRANGERS = 2


def _either_way(sense: int, *names: str) -> dict[str, int]:
    return {f"{side}_{name}": sense for name in names for side in ("least", "most")}


_GLIMPSE_SENSES = dict.fromkeys(glimpses.NAMES, -1) | dict.fromkeys(glimpses.ALIKE, 1)
_GLIMPSE_SENSES |= _either_way(0, "glimpsed")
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
    | _GLIMPSE_SENSES
)
FIT_SENSES = (
    dict.fromkeys(["link", "snug", "in_hull", "flush", "alike"], 1)
    | dict.fromkeys(["door_met", "door_widths_match", "doors_alike"], 1)
    | dict.fromkeys(["overlap", "beyond_box", "windows_blocked", "ceiling_step"], -1)
    | {"in_sight": 1, "few_doors": 1}
    | _GLIMPSE_SENSES
)


def _marked(features: Array, misses: Array) -> Choice:
    """Near misses are left out: they are no harm, but no lesson either."""
    clear = (misses < 1) | (misses > _CLEARLY_WRONG)
    return Choice(features[clear], misses[clear] < 1)


def _misses(shoot: Shoot, first: Array | int, second: Array | int, offsets: Offsets) -> Array:
    return disagreement(offsets, shoot.poses[first].inverse().then(shoot.poses[second]))


def pair_choices(shoot: Shoot) -> Iterator[Choice]:
    for ends, pair in shoot.pairs.items():
        # From the stairs, any floor may pass for a photo's own, so its lengths have no true unit.
        if not any("on_steps" in shoot.shots[end].tags for end in ends):
            yield _marked(pair.features, _misses(shoot, *ends, pair.offsets))


def fit_choices(shoot: Shoot, links: Links, stranger: Shoot) -> Iterator[Choice]:
    """The parts that would be loose without the doubtful links, each tried beside the larger ones.

    Some are also tried beside another home.
    """
    tried = set()
    storeys = np.array([shot.storey for shot in shoot.shots])
    for least in _LEAST_CHANCES:
        parts = [_footprint(shoot, members) for members in _parts(shoot, links, least)]
        for rank, moved in enumerate(parts[1:], 1):
            key = tuple(moved.members), len(parts[0].members)
            if key in tried:
                continue
            tried.add(key)
            features, misses = [], []
            for fixed in parts[: min(rank, LARGEST_FLOORS)]:
                fits = find_fits(fixed, moved, links)
                middle = Offsets.level(np.array(0.0), np.array(moved.box.mean()))
                off = disagreement(
                    middle.inverse().then(fits.moves.then(middle)), Offsets.unmoved()
                )
                level = storeys[fixed.members[0]] == storeys[moved.members[0]]
                features.append(fits.features)
                misses.append(off / 1.5 if level else off + np.inf)
            yield _marked(np.concatenate(features), np.concatenate(misses))
    elsewhere = _footprint(stranger, _parts(stranger, links[:0], None)[0])
    for members in _parts(shoot, links, _LEAST_CHANCES[-1])[:_STRANGERS]:
        misfits = find_fits(elsewhere, _footprint(shoot, members), links[:0]).features
        yield Choice(misfits, np.zeros(len(misfits), bool))


def _parts(shoot: Shoot, links: Links, least: float | None) -> list[Array]:
    """The photos that right links of this chance hold together, or else each storey's."""
    storeys = np.array([shot.storey for shot in shoot.shots])
    indoors = np.array([shot.room_id and "on_steps" not in shot.tags for shot in shoot.shots], bool)
    together = storeys[:, None] == storeys
    if least is not None:
        right = _misses(shoot, links.first, links.second, links.offsets) < 1
        sure = links[right & (links.chances > least)]
        linked = np.zeros_like(together)
        linked[sure.first, sure.second] = True
        together &= linked
    labels = connected_components(together & indoors & indoors[:, None], directed=False)[1]
    parts = [np.flatnonzero(labels == label) for label in np.unique(labels[indoors])]
    return sorted(parts, key=len, reverse=True)


def _footprint(shoot: Shoot, chosen: Array) -> Footprint:
    """At the true poses, in usual camera heights."""
    rows = shoot.poses.rows[chosen]
    rows[:, 1:] /= np.median(shoot.poses.scale)
    poses = Offsets.from_rows(rows)
    floor = Floor(chosen, replace(poses, rise=poses.scale), np.zeros(len(chosen), bool))
    return Footprint(shoot.photos, floor)
