"""Bundle adjustment: moves a group's cameras until their keypoints and their walls meet.

A camera has a position, a small rotation from its merged pose, and the growth that its outline
needs. A point has one unknown, its inverse depth from its anchor, so the points drop out of each
Gauss-Newton step at little cost.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial.transform import Rotation

from panoplan.geometry.frame import Array, wrap_angle
from panoplan.joining.links import Links
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.patches import unit
from panoplan.joining.plan.viewpoint import trust_in
from panoplan.joining.signature import Signature, as_complex, ray_index
from panoplan.joining.tracks import Tracks
from panoplan.joining.wall_ties import WallTies, wall_ties

# Standard errors, in radians and camera heights.
SIGHTING_ERROR = np.radians(0.15)
TILT_ERROR = np.radians(0.3)
TURN_ERROR = np.radians(0.7)
FLOOR_ERROR = 0.015
WALL_ERROR = 0.05
WALL_SAY = 4.0
"""A photo's walls share their error, so together they count as this many points."""
FEW_ON_THE_FLOOR = 7
"""So few points near a photo's floor may as well be on a rug, or on the feet of furniture."""
GROWTH_ERROR = 0.025
ALONG_ERROR = 0.07
"""Of a link's length, as a share."""
TIE_SAY = 4.0
"""Above 1, since walls are better known than their sightings allow for."""
LINK_SHORTFALL = 1.03
"""The search favours overlap, and so puts photos a little too near each other."""
_LOOSENESS = (12, 8, 5, 3, 2, 1.5)
_WALL_TOLERANCES = (4.0, 3.0, 2.0, 2.0, 1.5, 1.5, 1.5)
_UNKNOWNS, _GROWTH = 7, 6
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Equations:
    """Rows of a linearised least-squares problem, each with as many unknowns as the next."""

    misses: Array
    unknowns: Array
    slopes: Array
    weights: Array

    def weighted(self, size: int) -> tuple[sparse.csr_array, Array]:
        roots = np.sqrt(self.weights)
        values = self.slopes * roots[:, None]
        starts = np.arange(len(values) + 1) * values.shape[1]
        matrix = (values.ravel(), self.unknowns.ravel(), starts)
        return sparse.csr_array(matrix, shape=(len(values), size)), self.misses * roots


def _robust(misses: Array, errors: Array | float) -> Array:
    """Geman and McClure's weights, which leave a gross miss no pull."""
    return 1 / (errors * (1 + (misses / (2.5 * errors)) ** 2)) ** 2


class Bundle:
    """The photos `members`, at `poses`. Links and tracks name photos as `photos` does."""

    def __init__(
        self,
        photos: Sequence[Signature],
        members: Array,
        poses: Offsets,
        links: Links,
        tracks: Tracks,
    ) -> None:
        self._photos = [photos[index] for index in members]
        self._links, self._tracks = links, tracks
        self._ends = np.searchsorted(members, [links.first, links.second])
        self._anchors = np.searchsorted(members, tracks.anchors)
        self._viewers = np.searchsorted(members, tracks.viewers)
        self._scales = poses.scale
        self._turns = poses.turn
        self._cameras = np.column_stack([poses.travel, np.zeros((len(members), 4))])
        self._nearness = np.zeros(len(tracks.anchors))
        self._room_depths = np.ones(len(tracks.anchors))
        self._misses = np.zeros(len(tracks.points))
        self._solid = np.ones(len(tracks.anchors))
        for index, photo in enumerate(self._photos):
            own = self._anchors == index
            self._room_depths[own] = photo.depths(tracks.anchor_rays[own])
            solid = 1 - photo.doorways - photo.windows
            self._solid[own] = solid[ray_index(as_complex(tracks.anchor_rays[own]))]

    @property
    def poses(self) -> Offsets:
        turns = self._turns - self._cameras[:, 5]
        return Offsets.from_rows(np.column_stack([turns, self._cameras[:, :3], self._scales]))

    def adjust(self) -> None:
        for _ in range(3):
            self._step([self._link_equations(), self._tilt_equations()])
        self._triangulate()
        for looseness in _LOOSENESS:
            self._step(self._keypoint_equations(looseness))
        levels, start = wall_ties(self._photos, self.poses), self._cameras.copy()
        for tolerance in _WALL_TOLERANCES:
            self._step(
                [
                    *self._keypoint_equations(1),
                    *(self._wall_equations(ties, start, tolerance) for ties in levels),
                    self._surface_equations(tolerance / _WALL_TOLERANCES[-1]),
                    self._growth_equations(),
                ]
            )

    def _keypoint_equations(self, looseness: float) -> list[Equations]:
        return [self._link_equations(), self._tilt_equations(), self._sighting_equations(looseness)]

    def _wall_equations(self, ties: WallTies, start: Array, tolerance: float) -> Equations:
        """`start` holds the cameras as they were when the walls were tied."""
        unknowns = np.hstack([_UNKNOWNS * own[:, None] + [0, 1, _GROWTH] for own in ties.owners])
        moved = (self._cameras - start).ravel()[unknowns]
        misses = ties.walls.misfits + (ties.slopes * moved).sum(axis=1)
        weights = TIE_SAY * ties.walls.weights(misses, tolerance)
        # Misses count as shares of the outlines' size, or a smaller home would always fit better.
        slopes = ties.slopes - misses[:, None] * [0, 0, 0.5, 0, 0, 0.5]
        return Equations(misses, unknowns, slopes, weights)

    def _growth_equations(self) -> Equations:
        growth = self._cameras[:, _GROWTH]
        trust = np.array([trust_in(photo.confidence) for photo in self._photos])
        weights = trust / (GROWTH_ERROR**2 + growth**2 / 2.25)
        unknowns = _UNKNOWNS * np.arange(len(growth))[:, None] + _GROWTH
        return Equations(growth, unknowns, np.ones(unknowns.shape), weights)

    def height_votes(self, heights: Array) -> Array:
        """(photos, heights): how many points each camera height puts on the room's surfaces."""
        own, _, baselines = self._rays()
        points, met = self._tracks.points, self._misses < 3 * SIGHTING_ERROR
        depths = np.linalg.norm(own / self._nearness[points, None] + baselines, axis=1)
        found = np.isin(np.arange(len(self._nearness)), points[met])
        photos = np.append(self._viewers[met], self._anchors[found])
        rays = np.vstack([self._tracks.viewer_rays[met], self._tracks.anchor_rays[found]])
        depths = np.append(depths[met], 1 / self._nearness[found])
        votes = np.zeros((len(self._photos), len(heights)))
        for index, photo in enumerate(self._photos):
            implied = depths[photos == index] / photo.depths(rays[photos == index])
            votes[index] = np.exp(-np.abs(np.log(heights[:, None] / implied)) / WALL_ERROR).sum(
                axis=1
            )
        return votes

    def _step(self, equations: list[Equations]) -> None:
        cameras, size = self._cameras.size, self._cameras.size + len(self._nearness)
        matrices, misses = zip(*(part.weighted(size) for part in equations), strict=True)
        slopes = sparse.vstack(matrices, format="csr")
        normal, pull = (slopes.T @ slopes).tocsr(), slopes.T @ np.concatenate(misses)
        # A little damping also holds the group as a whole, which nothing else does.
        spread = 1 / (1.001 * normal.diagonal()[cameras:] + 1)
        mixed = normal[:cameras, cameras:]
        reduced = (
            normal[:cameras, :cameras] + sparse.eye_array(cameras) - (mixed * spread) @ mixed.T
        )
        moves = spsolve(reduced.tocsc(), mixed @ (spread * pull[cameras:]) - pull[:cameras])
        self._cameras += moves.reshape(-1, _UNKNOWNS)
        self._nearness -= spread * (pull[cameras:] + mixed.T @ moves)
        self._nearness = self._nearness.clip(0.01, 8)

    def _rays(self) -> tuple[Array, Array, Array]:
        """For each sighting: the anchor's ray, the viewer's, and the way from viewer to anchor."""
        turned = Rotation.from_rotvec(-self._turns[:, None] * _UP)
        matrices = (Rotation.from_rotvec(self._cameras[:, 3:6]) * turned).as_matrix()
        points = self._tracks.points
        anchors = self._anchors[points]
        own = np.einsum("nij,nj->ni", matrices[anchors], self._tracks.anchor_rays[points])
        seen = np.einsum("nij,nj->ni", matrices[self._viewers], self._tracks.viewer_rays)
        return own, seen, self._cameras[anchors, :3] - self._cameras[self._viewers, :3]

    def _triangulate(self) -> None:
        own, seen, baselines = self._rays()
        slopes, misses = np.cross(seen, baselines), np.cross(seen, own)
        count, points = len(self._nearness), self._tracks.points
        pull = np.bincount(points, (slopes * misses).sum(axis=1), count)
        self._nearness = (
            -pull / (np.bincount(points, (slopes**2).sum(axis=1), count) + 1e-9)
        ).clip(0.01, 8)

    def _sighting_equations(self, looseness: float) -> Equations:
        own, seen, baselines = self._rays()
        points = self._tracks.points
        nearness = self._nearness[points, None]
        towards = own + nearness * baselines
        lengths = np.linalg.norm(towards, axis=1)[:, None, None]
        across = unit(np.cross(seen, _UP))
        axes = np.stack([across, np.cross(seen, across)], axis=1)
        misses = (axes @ towards[..., None] / lengths)[..., 0]
        flat = (axes - misses[..., None] * towards[:, None] / lengths) / lengths
        shift = flat * nearness[..., None]
        slopes = [
            shift,
            np.cross(own[:, None], flat),
            -shift,
            np.cross(axes, seen[:, None]),
            flat @ baselines[..., None],
        ]
        unknowns = [
            _UNKNOWNS * photos[:, None] + np.arange(6)
            for photos in (self._anchors[points], self._viewers)
        ]
        unknowns.append(self._cameras.size + points[:, None])
        self._misses = np.linalg.norm(unit(towards) - seen, axis=1)
        weights = _robust(self._misses, SIGHTING_ERROR * looseness)
        return Equations(
            misses.ravel(),
            np.hstack(unknowns).repeat(2, axis=0),
            np.dstack(slopes).reshape(-1, 13),
            weights.repeat(2),
        )

    def _surface_equations(self, looseness: float) -> Equations:
        """Points that lie about on their anchor's floor, or on its walls, should lie just there."""
        drops = -self._tracks.anchor_rays[:, 2]
        on_floor = drops * self._room_depths > 0.999
        misses = np.log(self._nearness * self._room_depths * self._scales[self._anchors])
        misses += self._cameras[self._anchors, _GROWTH] * ~on_floor
        near_floor = on_floor & (np.abs(misses) < 1.3 * FLOOR_ERROR * looseness)
        floors = np.bincount(self._anchors, near_floor, len(self._photos))
        walls = np.bincount(self._anchors, ~on_floor, len(self._photos))
        floor_say = floors**2 / (floors**2 + FEW_ON_THE_FLOOR**2)
        wall_say = WALL_SAY / walls.clip(min=WALL_SAY)
        say = np.where(on_floor, floor_say[self._anchors], self._solid * wall_say[self._anchors])
        errors = np.where(on_floor, FLOOR_ERROR * looseness, WALL_ERROR)
        usual = np.abs(self._scales[self._anchors] - 1) < 0.02
        weights = _robust(misses, errors) * say * usual
        unknowns = [
            self._cameras.size + np.arange(len(misses)),
            _UNKNOWNS * self._anchors + _GROWTH,
        ]
        slopes = [1 / self._nearness, ~on_floor]
        return Equations(misses, np.column_stack(unknowns), np.column_stack(slopes), weights)

    def _tilt_equations(self) -> Equations:
        unknowns = (_UNKNOWNS * np.arange(len(self._photos))[:, None] + [3, 4]).reshape(-1, 1)
        weights = np.full(len(unknowns), TILT_ERROR**-2)
        return Equations(self._cameras[:, 3:5].ravel(), unknowns, np.ones(unknowns.shape), weights)

    def _link_equations(self) -> Equations:
        """Each link's own reading: along its travel, across it, upwards, and in its turn."""
        poses, (first, second) = self.poses, self._ends
        wanted = poses[first].then(self._links.offsets)
        travel = (wanted.shift - poses.shift[first]) * LINK_SHORTFALL
        lengths, along = np.abs(travel), np.exp(1j * np.angle(travel))
        off = (poses.shift[second] - poses.shift[first] - travel) / along
        misses = np.stack(
            [
                off.real,
                off.imag,
                poses.rise[second] - wanted.rise,
                wrap_angle(poses.turn[second] - wanted.turn),
            ],
            axis=1,
        )
        slopes = np.zeros((len(lengths), 4, 4))
        slopes[:, 0, :2] = np.stack([along.imag, along.real], axis=1)
        slopes[:, 1, :2] = np.stack([along.real, -along.imag], axis=1)
        slopes[:, 2, 2], slopes[:, 3, 3] = 1, -1
        rises, climbs = np.abs([self._links.offsets.rise, self._links.offsets.step])
        errors = np.stack(
            [
                0.06 + ALONG_ERROR * lengths + 0.5 * climbs,
                0.02 + 0.02 * lengths,
                0.02 + 0.1 * rises + 0.4 * climbs,
                np.full(len(lengths), TURN_ERROR),
            ],
            axis=1,
        )
        weights = self._links.chances[:, None] / (errors**2 + misses**2 / 2)
        unknowns = np.hstack(
            [_UNKNOWNS * photos[:, None] + [0, 1, 2, 5] for photos in (second, first)]
        )
        return Equations(
            misses.ravel(),
            unknowns.repeat(4, axis=0),
            np.dstack([slopes, -slopes]).reshape(-1, 8),
            weights.ravel(),
        )
