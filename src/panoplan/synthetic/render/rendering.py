"""From a scene to the light that reaches a camera."""

from dataclasses import dataclass
from math import asin, atan2, degrees, pi

import cv2
import numpy as np

from panoplan.geometry.frame import Array, x_to_longitude, y_to_latitude
from panoplan.synthetic.render import reflections, shading, shadows
from panoplan.synthetic.render.kernels import f32
from panoplan.synthetic.render.raycast import View, cast
from panoplan.synthetic.render.scene import (
    CENTRE,
    FLOOR,
    HALF,
    INSIDE,
    ROLE,
    SHADOWLESS,
    SOLID,
    YAW,
    ZONE,
    Light,
    Scene,
    Vector,
)
from panoplan.synthetic.render.surfaces import TEXTURE, describe
from panoplan.synthetic.render.textures import texture_bank

_SHADOW_LIGHTS = 4
_SHADOW_WIDTH = 256
_SUN_TEXELS = 128
_FLOOR_CELL, _FLOOR_CELLS = 0.05, 320


@dataclass(frozen=True)
class Exposure:
    radiance: Array
    """Linear light, (3, rows, columns)."""
    seen: Array
    """The solid at each pixel's centre."""
    corners: Array
    """The solid at each pixel's top left corner, with one more row."""


def render(scene: Scene, camera: Vector, yaw: float, width: int) -> Exposure:
    """The panorama from `camera`, with `yaw` added to the scene's longitudes."""
    solids, materials = np.array(scene.solids, f32), np.array(scene.materials, f32)
    ambients = np.array([scene.ambients[zone] for zone in range(len(scene.ambients))], f32)
    lamps = sorted(scene.lights, key=lambda light: (light.zone, -light.green))
    lights = np.array([scene.sun, *lamps] if scene.sun else lamps, f32)

    view = View.sphere(camera, width, yaw)
    depth, seen = cast(solids, view)
    surface = describe(solids, materials, texture_bank().texels, scene.sky, view, depth, seen)
    coarse = View.sphere(camera, width // 4 * 2, yaw)
    reach = _light_reach(scene, solids, materials, lamps, coarse, depth.shape)
    radiance = shading.illuminate(view, depth, surface, lights, ambients, reach)
    if scene.floor_gloss:
        floors = solids[:, ROLE] == FLOOR
        above = solids[~floors & (solids[:, CENTRE + 2] + solids[:, HALF + 2] > 0.005)]
        below = View.sphere((camera[0], camera[1], -camera[2]), width // 8 * 2, yaw)
        upper = len(below.latitudes) // 2
        below = View.through(below.origin, below.longitudes, below.latitudes[:upper])
        reflection = _plain_view(scene, above, materials, np.array(lamps, f32), ambients, below)
        reflection = cv2.GaussianBlur(
            reflection, (0, 0), 0.6 * scene.floor_blur, sigmaY=1.6 * scene.floor_blur
        )
        reflection = cv2.resize(reflection[::-1], (width, width // 4))
        reflections.reflect_floor(radiance, reflection, seen, floors, view, scene.floor_gloss)
    reflections.reflect_mirrors(radiance, view, depth, surface)

    longitudes = x_to_longitude(np.arange(width) - 0.5, width) - yaw
    latitudes = y_to_latitude(np.arange(width // 2 + 1) - 0.5, width // 2)
    return Exposure(radiance, seen, cast(solids, View.through(camera, longitudes, latitudes))[1])


def _plain_view(
    scene: Scene, solids: Array, materials: Array, lights: Array, ambients: Array, view: View
) -> Array:
    """Radiance (rows, columns, 3) with no shadows."""
    depth, seen = cast(solids, view)
    surface = describe(solids, materials, texture_bank().texels, scene.sky, view, depth, seen)
    reach = np.full((1, *depth.shape), 0.8, f32)
    return cv2.merge(list(shading.illuminate(view, depth, surface, lights, ambients, reach)))


def _light_reach(
    scene: Scene,
    solids: Array,
    materials: Array,
    lamps: list[Light],
    view: View,
    shape: tuple[int, int],
) -> Array:
    """Openness, then the shadows of the sun and of the brightest lamps, enlarged to `shape`."""
    bulky = solids[solids[:, ROLE] != SHADOWLESS]
    depth, seen = cast(bulky, view)
    untextured = materials.copy()
    untextured[:, TEXTURE] = -1
    surface = describe(bulky, untextured, texture_bank().texels, scene.sky, view, depth, seen)
    planes = shadows.geometry_planes(view, depth, surface)
    blockers = solids[(solids[:, ROLE] == SOLID) & (solids[:, ZONE] == INSIDE)]
    layers = [shadows.openness(planes, view.flat, scene.occlusion)]
    if scene.sun:
        beam = _sun_view(scene.sun)
        layers.append(shadows.shadow(planes, view.origin, beam, cast(blockers, beam)[0], 0.7))
    for lamp in lamps[:_SHADOW_LIGHTS]:
        around = View.sphere(lamp[:3], _SHADOW_WIDTH)
        blur = 1.0 + 3.0 * min(lamp.radius, 1.0)
        layers.append(shadows.shadow(planes, view.origin, around, cast(blockers, around)[0], blur))
    smoothed = shadows.smooth(np.stack(layers), planes)
    smoothed[0] = np.maximum(smoothed[0], 0.2) * _floor_openness(blockers, planes, view.origin)
    reach = np.empty((len(layers), *shape), f32)
    for layer, full in zip(smoothed, reach, strict=True):
        cv2.resize(layer, shape[::-1], full)
    return reach


def _floor_openness(solids: Array, planes: Array, camera: Array) -> Array:
    """The gloom under and beside low furniture, which the camera's own view can't reveal."""
    tops = solids[:, CENTRE + 2] + solids[:, HALF + 2]
    low = solids[(tops > 0.3) & (tops < 1.3) & (solids[:, HALF : HALF + 2].min(axis=1) > 0.15)]
    cover = np.zeros((_FLOOR_CELLS, _FLOOR_CELLS), f32)
    for solid in low:
        middle = (solid[CENTRE : CENTRE + 2] - camera[:2]) / _FLOOR_CELL + _FLOOR_CELLS / 2
        size = 2 * solid[HALF : HALF + 2] / _FLOOR_CELL
        corners = cv2.boxPoints((middle.tolist(), size.tolist(), degrees(solid[YAW])))
        cv2.fillConvexPoly(cover, corners.round().astype(np.int32), (0.7,))
    x, y = planes[:2] / _FLOOR_CELL + _FLOOR_CELLS / 2
    gloom = cv2.remap(cv2.GaussianBlur(cover, (0, 0), 2.6), x, y, cv2.INTER_LINEAR)
    return 1 - gloom * np.clip(1 - (planes[2] + camera[2]) / 0.4, 0, 1)


def _sun_view(sun: Light) -> View:
    spread = np.linspace(-1, 1, _SUN_TEXELS) * min(np.arccos(sun.beam_cosine), pi / 4)
    longitude, latitude = atan2(sun.aim_x, sun.aim_y), asin(sun.aim_z)
    return View.through(sun[:3], longitude + spread / np.cos(latitude), latitude - spread)
