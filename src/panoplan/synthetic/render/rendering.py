"""From a scene to the light that reaches a camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import asin, atan2, degrees, pi

import cv2
import numpy as np

from panoplan.geometry.frame import Array, x_to_longitude, y_to_latitude
from panoplan.synthetic.render import reflections, shading, shadows
from panoplan.synthetic.render.kernels import f32
from panoplan.synthetic.render.raycast import SKY, View, cast, grid_of
from panoplan.synthetic.render.scene import (
    CENTRE,
    FLOOR,
    HALF,
    OUTSIDE,
    ROLE,
    SHADOWLESS,
    SHELL,
    SOLID,
    YAW,
    ZONE,
    Light,
    Scene,
    Vector,
)
from panoplan.synthetic.render.surfaces import TEXTURE, describe
from panoplan.synthetic.render.textures import texture_bank

_SHADOW_LIGHTS = 3
_SHADOW_WIDTH = 256
_SURVEY_WIDTH, _WIDEST_SHADING = 320, 1280
_FLOOR_CELL, _FLOOR_CELLS = 0.07, 230
_FOOTING = 2.0


@dataclass(frozen=True)
class Exposure:
    radiance: Array
    """Linear light, (3, rows, columns)."""
    seen: Array
    """The solid at each pixel's centre."""
    corners: Array
    """The solid at each pixel's top left corner, with one more row."""


class Stage:
    """A finished scene, ready to be photographed. Its photos share their shadow maps."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.solids, self._materials = np.array(scene.solids, f32), np.array(scene.materials, f32)
        self._untextured = self._materials.copy()
        self._untextured[:, TEXTURE] = -1
        self._zones = self.solids[:, ZONE].astype(int)
        self._structure = np.isin(self.solids[:, ROLE], (FLOOR, SHELL))
        count = max(*scene.ambients, OUTSIDE) + 1
        self._gloss = np.array([scene.floor_gloss.get(zone, 0) for zone in range(count)], f32)
        ambients = np.zeros((count, 4, 3), f32)
        ambients[list(scene.ambients)] = list(scene.ambients.values())
        self._lights = sorted(scene.lights, key=lambda light: (light.zone, -light.green))
        table = np.array(self._lights, f32).reshape(-1, len(Light._fields))
        firsts = np.searchsorted(table[:, -1], np.arange(count + 1))
        self._lighting = shading.Lighting(table, firsts, ambients)
        self._mapped: set[int] = set()
        self._casters = np.zeros((_SHADOW_LIGHTS, count, 8), f32)
        self._maps = np.empty((_SHADOW_LIGHTS, count, _SHADOW_WIDTH // 2, _SHADOW_WIDTH), f32)

    def expose(
        self,
        camera: Vector,
        yaw: float,
        width: int,
        floor: float = 0.0,
        props: Sequence[tuple[float, ...]] = (),
    ) -> Exposure:
        """The panorama from `camera`, with `yaw` added to the scene's longitudes.

        `floor` is the level of the camera's storey, and `props` are solids for this photo alone.
        """
        nearby = np.vstack([self._in_sight(camera), *props], dtype=f32)
        view = View.sphere(camera, width, yaw)
        depth, seen = cast(nearby, view)
        # The later passes need only what this one saw.
        shown = np.zeros(len(nearby) + 1, bool)
        shown[seen[::2]] = shown[seen[1::2, ::3]] = True
        surface = self._describe(nearby, self._materials, view, depth, seen)
        coarse = View.sphere(camera, min(width * 3 // 14 * 2, _WIDEST_SHADING), yaw)
        reach = self._light_reach(nearby, shown[:-1], coarse, depth.shape, floor)
        radiance = shading.illuminate(view, depth, surface, self._lighting, reach)
        level = (nearby[:, ROLE] == FLOOR) & (abs(_tops(nearby) - floor) < 0.01)
        gloss = self._gloss[nearby[:, ZONE].astype(int)] * (level & shown[:-1])
        if gloss.any():
            reflection = self._floor_reflection(nearby, camera, yaw, width, floor)
            reflections.reflect_floor(radiance, reflection, seen, gloss, view)
        reflections.reflect_mirrors(radiance, view, depth, surface)

        longitudes = x_to_longitude(np.arange(width) - 0.5, width) - yaw
        latitudes = y_to_latitude(np.arange(width // 2 + 1) - 0.5, width // 2)
        indices = np.flatnonzero(shown[:-1])
        corners = cast(nearby[indices], View.through(camera, longitudes, latitudes))[1]
        return Exposure(radiance, seen, np.append(indices, SKY).astype(np.int32)[corners])

    def _in_sight(self, camera: Vector) -> Array:
        """The solids of every zone that shows, and the shell at eye level, for chinks."""
        structure = self.solids[self._structure]
        seen = cast(structure, View.sphere(camera, _SURVEY_WIDTH))[1]
        showing = np.zeros(len(self._gloss), bool)
        showing[np.append(self._zones[self._structure], OUTSIDE)[seen]] = True
        if not len(structure):
            return self.solids
        eye_level = abs(self.solids[:, CENTRE + 2] - camera[2]) < self.solids[:, HALF + 2]
        return self.solids[showing[self._zones] | (self._structure & eye_level)]

    def _describe(
        self, solids: Array, materials: Array, view: View, depth: Array, seen: Array
    ) -> Array:
        return describe(
            solids, materials, texture_bank().texels, self._scene.sky, view, depth, seen
        )

    def _floor_reflection(
        self, solids: Array, camera: Vector, yaw: float, width: int, floor: float
    ) -> Array:
        """The view from under the floor, with no shadows: (width / 4, width, 3)."""
        solids = solids[_tops(solids) > floor + 0.005]
        # Without footings, what lies outside the room would leak into the blur.
        standing = (solids[:, ROLE] == SHELL) & (_bottoms(solids) < floor + 0.005)
        solids[standing, CENTRE + 2] -= _FOOTING / 2
        solids[standing, HALF + 2] += _FOOTING / 2
        below = View.sphere((camera[0], camera[1], 2 * floor - camera[2]), width // 8 * 2, yaw)
        upper = below.latitudes[: len(below.latitudes) // 2]
        view = View.through(below.origin, below.longitudes, upper)
        depth, seen = cast(solids, view)
        surface = self._describe(solids, self._materials, view, depth, seen)
        # The sun, whose shadows are not worked out here, would flood the room.
        lighting = self._lighting._replace(lights=self._lighting.lights.copy())
        lighting.lights[[light.is_sun for light in self._lights], 3:6] = 0
        reach = np.full((1, *depth.shape), 0.8, f32)
        image = cv2.merge(list(shading.illuminate(view, depth, surface, lighting, reach)))
        blur = self._scene.floor_blur
        image = cv2.GaussianBlur(image, (0, 0), 0.6 * blur, sigmaY=1.6 * blur)
        return cv2.resize(image[::-1], (width, width // 4))

    def _light_reach(
        self, solids: Array, shown: Array, view: View, shape: tuple[int, int], floor: float
    ) -> Array:
        """Openness, then the shadows of each zone's brightest lights, enlarged to `shape`."""
        bulky = solids[shown & (solids[:, ROLE] != SHADOWLESS)]
        depth, seen = cast(bulky, view)
        surface = self._describe(bulky, self._untextured, view, depth, seen)
        planes = shadows.geometry_planes(view, depth, surface)
        for zone in set(bulky[:, ZONE].astype(int).tolist()) - self._mapped:
            self._map_shadows(zone)
        layers = [shadows.openness(planes, view.flat, self._scene.occlusion)]
        for casters, maps in zip(self._casters, self._maps, strict=True):
            layers.append(shadows.shadow(planes, view.origin, casters, maps))
        smoothed = shadows.smooth(np.stack(layers), planes)
        furniture = solids[solids[:, ROLE] == SOLID]
        gloom = _floor_openness(furniture, planes, view.origin, floor)
        smoothed[0] = np.maximum(smoothed[0], 0.2) * gloom
        reach = np.empty((len(layers), *shape), f32)
        for layer, full in zip(smoothed, reach, strict=True):
            cv2.resize(layer, shape[::-1], full)
        return reach

    def _map_shadows(self, zone: int) -> None:
        self._mapped.add(zone)
        blockers = self.solids[(self._zones == zone) & (self.solids[:, ROLE] != SHADOWLESS)]
        first, end = self._lighting.first_lights[zone : zone + 2]
        for slot, light in enumerate(self._lights[first:end][:_SHADOW_LIGHTS]):
            if light.is_sun:
                view, blur = _sun_view(light), 1.0
            else:
                view, blur = View.sphere(light[:3], _SHADOW_WIDTH), 1 + 5 * min(light.radius, 1)
            self._maps[slot, zone] = cast(blockers, view)[0]
            self._casters[slot, zone] = *light[:3], *grid_of.py_func(view), blur


def _tops(solids: Array) -> Array:
    return solids[:, CENTRE + 2] + solids[:, HALF + 2]


def _bottoms(solids: Array) -> Array:
    return solids[:, CENTRE + 2] - solids[:, HALF + 2]


def _floor_openness(solids: Array, planes: Array, camera: Array, floor: float) -> Array:
    """The gloom under and beside low furniture, which the camera's own view can't reveal."""
    tops = _tops(solids) - floor
    low = solids[(tops > 0.3) & (tops < 1.3) & (solids[:, HALF : HALF + 2].min(axis=1) > 0.15)]
    cover = np.zeros((_FLOOR_CELLS, _FLOOR_CELLS), f32)
    for solid in low:
        middle = (solid[CENTRE : CENTRE + 2] - camera[:2]) / _FLOOR_CELL + _FLOOR_CELLS / 2
        size = 2 * solid[HALF : HALF + 2] / _FLOOR_CELL
        corners = cv2.boxPoints((middle.tolist(), size.tolist(), degrees(solid[YAW])))
        cv2.fillConvexPoly(cover, corners.round().astype(np.int32), (0.7,))
    x, y = planes[:2] / _FLOOR_CELL + _FLOOR_CELLS / 2
    gloom = cv2.remap(cv2.GaussianBlur(cover, (0, 0), 1.9), x, y, cv2.INTER_LINEAR)
    return 1 - gloom * np.clip(1 - abs(planes[2] + (camera[2] - f32(floor))) / 0.4, 0, 1)


def _sun_view(sun: Light) -> View:
    spread = min(np.arccos(sun.beam_cosine), pi / 4)
    longitude, latitude = atan2(sun.aim_x, sun.aim_y), asin(sun.aim_z)
    across = np.linspace(-spread, spread, _SHADOW_WIDTH) / np.cos(latitude)
    down = np.linspace(spread, -spread, _SHADOW_WIDTH // 2)
    return View.through(sun[:3], longitude + across, latitude + down)
