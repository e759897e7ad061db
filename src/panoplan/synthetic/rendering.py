"""From a scene to the light that reaches a camera."""

from dataclasses import dataclass
from math import asin, atan2, pi

import cv2
import numpy as np

from panoplan.geometry.frame import Array, row_latitudes, x_to_longitude, y_to_latitude
from panoplan.synthetic import shading
from panoplan.synthetic.raycast import Vector, View, cast, f32
from panoplan.synthetic.scene import FLOOR, INSIDE, ROLE, SOLID, ZONE, Light, Scene
from panoplan.synthetic.surfaces import describe
from panoplan.synthetic.textures import texture_bank

_SHADOW_LIGHTS = 3
_SHADOW_WIDTH = 256
_SUN_TEXELS = 128
_REACH_WIDTH = 400
"""Shadows and occlusion are smooth, so they are worked out at about this width."""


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
    reach = _light_reach(scene, solids, lamps, view, depth, surface)
    radiance = shading.illuminate(view, depth, surface, lights, ambients, reach)
    if scene.floor_gloss:
        floors = solids[:, ROLE] == FLOOR
        above = solids[~floors & (solids[:, 3] > 0)]
        below = View.sphere((camera[0], camera[1], -camera[2]), width // 8 * 2, yaw)
        upper = len(below.latitudes) // 2
        below = View.through(below.origin, below.longitudes, below.latitudes[:upper])
        reflection = _plain_view(scene, above, materials, np.array(lamps, f32), ambients, below)
        reflection = cv2.GaussianBlur(
            reflection, (0, 0), 0.6 * scene.floor_blur, sigmaY=1.6 * scene.floor_blur
        )
        reflection = cv2.resize(reflection[::-1], (width, width // 4))
        shading.reflect_floor(radiance, reflection, seen, floors, view, scene.floor_gloss)
    shading.reflect_mirrors(radiance, view, depth, surface)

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
    scene: Scene, solids: Array, lamps: list[Light], view: View, depth: Array, surface: Array
) -> Array:
    """Openness, then the shadows of the sun and of the brightest lamps, at full size."""
    rows, columns = depth.shape
    planes = shading.geometry_planes(view, depth, surface, max(round(columns / _REACH_WIDTH), 1))
    flat = np.cos(row_latitudes(planes.shape[1])).astype(f32)
    layers = [shading.openness(planes, flat, scene.occlusion)]
    blockers = solids[(solids[:, ROLE] == SOLID) & (solids[:, ZONE] == INSIDE)]
    if scene.sun:
        beam = _sun_view(scene.sun)
        layers.append(shading.shadow(planes, view.origin, beam, cast(blockers, beam)[0], 0.7))
    for lamp in lamps[:_SHADOW_LIGHTS]:
        around = View.sphere(lamp[:3], _SHADOW_WIDTH)
        blur = 1.0 + 2.5 * min(lamp.radius, 1.0)
        layers.append(shading.shadow(planes, view.origin, around, cast(blockers, around)[0], blur))
    smoothed = shading.smooth(np.stack(layers), planes)
    np.maximum(smoothed[0], 0.15, out=smoothed[0])
    reach = np.empty((len(layers), rows, columns), f32)
    for layer, full in zip(smoothed, reach, strict=True):
        cv2.resize(layer, (columns, rows), full)
    return reach


def _sun_view(sun: Light) -> View:
    spread = np.linspace(-1, 1, _SUN_TEXELS) * min(np.arccos(sun.beam_cosine), pi / 4)
    longitude, latitude = atan2(sun.aim_x, sun.aim_y), asin(sun.aim_z)
    return View.through(sun[:3], longitude + spread / np.cos(latitude), latitude - spread)
