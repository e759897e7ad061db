"""The photos projected onto a home's surfaces, packed into one texture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.layout.home import HomePhoto
from panoplan.meshes.mesh import COLOURS, PLAIN_KINDS, Plane, RoomMesh, Surface
from panoplan.meshes.views import TRIPOD_REACH, View, storey_views, views_of
from panoplan.panorama.resample import sample_sphere

PHOTO_WIDTH = 2048
_LARGEST_SIDE = 4096  # What phones take.
_PADDING = 4  # Texels round each plane, so that filtering does not reach its neighbour.
_CELL = 4  # Texels along the side of a square that is given to photos as one.
_TEXELS_PER_PIXEL = 0.8  # Most of a panorama's pixels are spent near its poles.
_MOST_GAIN = 1.2
_BLEND = 0.3  # Metres over which one photo fades into the next.


@dataclass(frozen=True, eq=False)
class Atlas:
    pixels: Array
    """RGB."""
    density: float
    """Texels per metre."""
    corners: dict[Plane, tuple[int, int]]
    """The (x, y) of each plane's padded top left texel."""

    def uv(self, surface: Surface) -> Array:
        """Texture coordinates (N, 2), with (0, 0) at the top left as in glTF."""
        from_top = surface.points * [1, -1] + [0, surface.plane.size[1]]
        texels = from_top * self.density + self.corners[surface.plane] + _PADDING
        return texels / self.pixels.shape[1::-1]


@dataclass(eq=False)
class _Chart:
    """One plane's part of the atlas."""

    plane: Plane
    pixels: Array
    density: float
    painted: Array = field(init=False)
    """For each cell, the weight of the photos on it so far."""

    def __post_init__(self) -> None:
        self.painted = np.zeros(np.array(self.pixels.shape[:2]) // _CELL, np.float32)

    def grid(self, step: int) -> tuple[Array, Array]:
        """Where on the plane the columns and rows of `step` texels have their middles."""
        rows, columns = (np.arange(step / 2, count, step) for count in self.pixels.shape[:2])
        width, height = self.plane.size
        across = ((columns - _PADDING) / self.density).clip(0, width)
        return across, (height - (rows - _PADDING) / self.density).clip(0, height)

    def share_out(self, views: dict[View, float]) -> dict[View, Array]:
        """Each photo's weight in each cell: where it sees best, fading out a little beyond."""
        across, upward = self.grid(_CELL)
        slack = 2 * _CELL / self.density
        scores = {}
        for view, trust in views.items():
            quality = trust * view.quality(self.plane, across, upward, slack)
            if quality.any():
                # A seam across a wall shows at once, so a wall goes whole to one photo if it can.
                whole = 1 if self.plane.wall is None else float(np.sqrt(quality).mean()) ** 6
                scores[view] = quality.astype(float) * whole
        if len(scores) < 2:
            return {view: (score > 0).astype(np.float32) for view, score in scores.items()}
        side = 2 * round(_BLEND * self.density / _CELL / 2) + 1
        # A photo gives way before the edge of what it sees, so that it has room to fade out.
        square = np.ones((side, side), np.uint8)
        ranks = [
            score * (1e-6 + cv2.erode((score > 0).view(np.uint8), square))
            for score in scores.values()
        ]
        winners = np.argmax(ranks, axis=0)
        weights = {}
        for index, (view, score) in enumerate(scores.items()):
            won = (winners == index) & (score > 0)
            if won.any():
                faded = cv2.blur(won.astype(np.float32), (side, side))
                weights[view] = faded * ((score > 0) & (faded > 0.5 / side**2))
        return weights

    def paint(self, view: View, photo: Array, weight: Array) -> None:
        left, top, columns, rows = cv2.boundingRect((weight > 0).view(np.uint8))
        cells = np.s_[top : top + rows, left : left + columns]
        down, along = (slice(span.start * _CELL, span.stop * _CELL) for span in cells)
        across, upward = self.grid(1)
        offsets = view.offsets(self.plane, across[along], upward[down])
        by_column, by_row = ((part @ view.to_image).astype(np.float32) for part in offsets)
        directions = cv2.merge([by_row[:, None, axis] + by_column[:, axis] for axis in range(3)])
        samples, target = sample_sphere(photo, directions), self.pixels[down, along]
        if self.painted[cells].any():
            if self.plane.wall is None:
                samples = _exposed_like(samples, target, self.painted[cells] * weight[cells] > 0)
            shares = (_per_texel(values[cells]) for values in (self.painted, weight))
            samples = cv2.blendLinear(target, samples, *(1e4 * share for share in shares))
        target[:] = samples
        self.painted += weight

    def samples(self) -> Array:
        return self.pixels[:: 2 * _CELL, :: 2 * _CELL][self.painted[::2, ::2] > 0]

    def fill_hidden(self, colour: Array) -> None:
        hidden = self.painted == 0
        if hidden.any():
            plain = cv2.repeat(colour.reshape(1, 1, 3), *self.pixels.shape[:2])
            cv2.copyTo(plain, _per_texel(hidden.view(np.uint8)), self.pixels)

    def fill_under(self, view: View) -> None:
        """Floor that only a tripod's own photo faces takes its colours from the floor around."""
        by_column, by_row = view.offsets(self.plane, *self.grid(_CELL))
        distance = np.hypot(*(by_row[:, None, axis] + by_column[:, axis] for axis in range(2)))
        radius = TRIPOD_REACH * view.photo.camera_height + _CELL / self.density
        left, top, columns, rows = cv2.boundingRect((distance < 1.4 * radius).view(np.uint8))
        cells = np.s_[top : top + rows, left : left + columns]
        unseen = self.painted[cells] == 0
        hole = (unseen & (distance[cells] < radius)).view(np.uint8)
        if not hole.any() or unseen.all():
            return
        target = self.pixels[top * _CELL :, left * _CELL :][: rows * _CELL, : columns * _CELL]
        small = cv2.resize(target, (columns, rows), interpolation=cv2.INTER_AREA)
        filled = cv2.blur(cv2.inpaint(small, unseen.view(np.uint8), 3, cv2.INPAINT_NS), (3, 3))
        fade = cv2.blur(cv2.dilate(hole, np.ones((5, 5), np.uint8)).astype(np.float32), (3, 3))
        patch, share = (cv2.resize(values, target.shape[1::-1]) for values in (filled, fade))
        target[:] = cv2.blendLinear(target, patch, 1 - share, share)


def bake_atlas(
    meshes: Sequence[RoomMesh], read: Callable[[HomePhoto], Array | None]
) -> Atlas | None:
    """Each surface from the photo that sees it best. None if no photo has pixels.

    `read` gives a photo's whole sphere, and is called once at most for each. What no camera saw
    gets a plain colour, never the pixels of what hides it.
    """
    planes = {
        mesh: list(dict.fromkeys(s.plane for s in mesh.surfaces if s.kind not in PLAIN_KINDS))
        for mesh in meshes
    }
    views = {part: storey_views(part) for part in dict.fromkeys(mesh.part for mesh in meshes)}
    every_view = [view for group in views.values() for view in group]
    if not every_view:
        return None
    photo_width = min(max(view.photo.frame.width for view in every_view), PHOTO_WIDTH)
    atlas = _empty_atlas(
        [plane for group in planes.values() for plane in group], photo_width, len(meshes)
    )
    charts: dict[RoomMesh, list[_Chart]] = {}
    jobs: dict[View, list[tuple[_Chart, Array]]] = {view: [] for view in every_view}
    for mesh in meshes:
        charts[mesh] = [_chart(atlas, plane) for plane in planes[mesh]]
        near = views_of(mesh.room, views[mesh.part])
        for chart in charts[mesh]:
            for view, weight in chart.share_out(near).items():
                jobs[view].append((chart, weight))
    has_pixels = False
    for view, work in jobs.items():
        if (work or len(jobs) == 1) and (photo := read(view.photo)) is not None:
            has_pixels = True
            for chart, weight in work:
                chart.paint(view, photo, weight)
    for mesh in meshes:
        _fill_unseen(charts[mesh], views[mesh.part])
    return atlas if has_pixels else None


def _empty_atlas(planes: list[Plane], photo_width: int, rooms: int) -> Atlas:
    photo_width = max(photo_width, 256)
    width = min(photo_width * (1 if rooms <= 2 else 2), _LARGEST_SIDE)
    texels = min(_TEXELS_PER_PIXEL * rooms * photo_width**2 / 2, 0.8 * _LARGEST_SIDE**2)
    density = min(
        math.sqrt(texels / sum(math.prod(plane.size) for plane in planes)),
        (width - 2 * _PADDING - 2 * _CELL) / max(max(plane.size) for plane in planes),
    )
    for _ in range(8):
        corners, height = _pack({plane: _size(plane, density) for plane in planes}, width)
        atlas = Atlas(np.full((height, width, 3), 128, np.uint8), density, corners)
        if height <= _LARGEST_SIDE:
            break
        density *= 0.98 * math.sqrt(_LARGEST_SIDE / height)
    return atlas


def _size(plane: Plane, density: float) -> list[int]:
    """Columns and rows of texels, in whole cells."""
    return [_CELL * math.ceil((side * density + 2 * _PADDING) / _CELL) for side in plane.size]


def _chart(atlas: Atlas, plane: Plane) -> _Chart:
    (x, y), (columns, rows) = atlas.corners[plane], _size(plane, atlas.density)
    return _Chart(plane, atlas.pixels[y : y + rows, x : x + columns], atlas.density)


def _pack(sizes: dict[Plane, list[int]], width: int) -> tuple[dict[Plane, tuple[int, int]], int]:
    """Tallest first, each on the first shelf with room for it. Also the height used."""
    corners, height = {}, 0
    shelves: dict[int, int] = {}
    for plane in sorted(sizes, key=lambda plane: -sizes[plane][1]):
        columns, rows = sizes[plane]
        y = next((y for y, used in shelves.items() if used + columns <= width), height)
        corners[plane] = shelves.get(y, 0), y
        shelves[y] = shelves.get(y, 0) + columns
        height = max(height, y + rows)
    return corners, height


def _exposed_like(samples: Array, painted: Array, overlap: Array) -> Array:
    """Photos differ in exposure and white balance, which would show as patches on a floor."""
    if overlap.sum() < 20:
        return samples
    own, other = (np.median(p[::_CELL, ::_CELL][overlap], axis=0) + 1 for p in (samples, painted))
    return cv2.transform(samples, np.diag((other / own).clip(1 / _MOST_GAIN, _MOST_GAIN)))


def _per_texel(cells: Array) -> Array:
    return cv2.resize(cells, None, fx=_CELL, fy=_CELL, interpolation=cv2.INTER_NEAREST)


def _fill_unseen(charts: list[_Chart], views: list[View]) -> None:
    """Hidden floor and ceiling take their own usual colour, and hidden walls that of all walls."""
    floor, ceiling, *walls = charts
    for kind, group in (("floor", [floor]), ("ceiling", [ceiling]), ("wall", walls)):
        samples = np.concatenate([np.empty((0, 3)), *(chart.samples() for chart in group)])
        usual = np.median(samples, axis=0) if len(samples) else COLOURS[kind]  # type: ignore[index]
        for chart in group:
            chart.fill_hidden(np.array(usual, np.uint8))
    for view in views:
        floor.fill_under(view)
