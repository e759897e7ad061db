"""Keypoints that several photos of a group agree on."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from panoplan.geometry.frame import Array
from panoplan.joining.keypoints import MOST_KEYPOINTS
from panoplan.joining.links import Links, Survey
from panoplan.joining.pairs.epipolar import TOLERANCE, Sightings
from panoplan.joining.pairs.matching import Matches
from panoplan.joining.patches import unit

FEWEST_AGREEING, _LEAST_CHANCE = 18, 0.1
"""A dozen matches agree with a pose by chance, and would hold a camera as firmly as true ones."""


@dataclass(frozen=True, eq=False)
class Tracks:
    """Each point lies on a ray of the photo nearest to it, its anchor, and is sighted by others."""

    anchors: Array
    anchor_rays: Array
    points: Array
    """Which point each sighting is of."""
    viewers: Array
    viewer_rays: Array


def find_tracks(survey: Survey, links: Links) -> Tracks:
    found = [np.empty((0, 4))]
    for index in np.flatnonzero(links.chances > _LEAST_CHANCE):
        found.append(_agreeing_matches(survey, links[index : index + 1]))
    table = np.vstack(found)
    keypoints, ends = np.unique(table[:, :2].astype(int), return_inverse=True)
    ends = ends.reshape(-1, 2)
    graph = coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(keypoints),) * 2)
    points = connected_components(graph, directed=False)[1]
    depths = np.bincount(ends.ravel(), table[:, 2:].ravel()) / np.bincount(ends.ravel())
    order = np.lexsort([depths, points])
    points, (photos, indices) = points[order], np.divmod(keypoints[order], MOST_KEYPOINTS)
    rays = np.empty((len(photos), 3))
    for photo in np.unique(photos):
        rays[photos == photo] = survey.photos[photo].rays[indices[photos == photo]]
    nearest = np.diff(points, prepend=-1) > 0
    others = ~nearest & (photos != photos[nearest][points])
    return Tracks(photos[nearest], rays[nearest], points[others], photos[others], rays[others])


def _agreeing_matches(survey: Survey, link: Links) -> Array:
    """(M, 4): the two keypoints, numbered over all photos, and their log depths."""
    ends = int(link.first[0]), int(link.second[0])
    indices = survey.matches[ends].astype(int)
    first, second = (survey.photos[end].rays[own] for end, own in zip(ends, indices.T, strict=True))
    matches = Matches(indices, np.ones(len(indices)), first, second)
    seen = Sightings.of(matches, link.offsets.turn, unit(link.offsets.travel))
    agree = seen.agreement(TOLERANCE)[0, 0] > 0.1
    if agree.sum() < FEWEST_AGREEING:
        return np.empty((0, 4))
    depths = np.stack([seen.first_depths[0, 0, agree], seen.second_depths[0, 0, agree]], axis=1)
    length = np.linalg.norm(link.offsets.travel)
    return np.hstack([indices[agree] + np.multiply(ends, MOST_KEYPOINTS), np.log(depths * length)])
