"""The renderer puts things where geometry/frame.py says they are."""

import numpy as np
import pytest

from panoplan.geometry.frame import PhotoFrame, yaw_rotation
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.render.camera import develop
from panoplan.synthetic.render.raycast import FAR, View, cast
from panoplan.synthetic.render.rendering import Stage
from panoplan.synthetic.render.scene import BALL, BOX, CONE, CUSHION, FLOOR, Ambient, Scene, Spot

GREY = (0.4, 0.4, 0.4)
EYE = (0.0, 0.0, 1.5)


def bare_scene():
    scene = Scene(ambients={0: Ambient(GREY, GREY, GREY, (0, 0, 0))})
    scene.sky = scene.material(GREY, glow=1)
    Spot(scene, 0, 0).light(2.5, (0.0, 0.0, 0.0))
    return scene


def pixel_of(point, width):
    x, y = PhotoFrame.whole(width, width // 2).to_pixels(np.subtract(point, EYE))
    return round(y), round(x)


@pytest.mark.parametrize("supersample", [1, 2])
@pytest.mark.parametrize(("centre", "yaw"), [((1.5, 2.0, 2.4), 0.0), ((-2.0, 0.7, 0.5), 2.1)])
def test_a_ball_lands_on_its_pixel(centre, yaw, supersample):
    scene = bare_scene()
    x, y, z = centre
    Spot(scene, x, y).ball(0, 0, z - 0.15, 0.3, 0.3, 0.3, scene.material((0.0, 0.0, 0.0)))
    image = develop(
        Stage(scene).expose(EYE, yaw, 512 * supersample), Dice("a"), Dice("b"), 512, flaws=False
    )

    ink = np.clip(0.9 * np.median(image[..., 1]) - image[..., 1], 0, None)
    rows, columns = np.indices(ink.shape)
    found = np.average(columns, weights=ink), np.average(rows, weights=ink)
    expected = PhotoFrame.whole(512, 256).to_pixels(yaw_rotation(yaw) @ np.subtract(centre, EYE))
    assert found == pytest.approx(expected, abs=0.15)


def inside(kind, form, points, half):
    x, y, z = np.moveaxis(points / half, -1, 0)
    if kind == BALL:
        return x * x + y * y + z * z <= 1
    if kind == CONE:
        radius = 1 + (abs(form) - 1) * (np.sign(form) * z + 1) / 2
        return (abs(z) <= 1) & (np.hypot(x, y) <= radius)
    return np.linalg.norm(np.maximum(abs(points) - half + form, 0), axis=-1) <= form


@pytest.mark.parametrize("place", [(0.9, 0.8, 1.0), (0.0, -1.2, 1.2), (0.1, 0.0, 2.3)])
@pytest.mark.parametrize(
    ("kind", "form"), [(BOX, 0), (CUSHION, 0.1), (BALL, 0), (CONE, 1), (CONE, 0.3), (CONE, -0.5)]
)
def test_solids_match_a_march_along_each_ray(kind, form, place):
    """Beside the camera, across the seam and over the pole."""
    scene, turn, tilt, half = Scene(), 0.6, 0.4, np.array([0.5, 0.3, 0.35])
    Spot(scene, *place, turn).box(0, 0, 0, *2 * half, 0, tilt, kind=kind, form=form)
    depth, _ = cast(np.array(scene.solids, np.float32), View.sphere(EYE, 64))

    rays = PhotoFrame.whole(64, 32).to_directions(np.arange(64), np.arange(32)[:, None])
    steps = np.arange(0.4, 2.0, 0.01)
    points = np.subtract(EYE, place) - (0, 0, half[2]) + rays[..., None, :] * steps[:, None]
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), -np.sin(tilt)], [0, np.sin(tilt), np.cos(tilt)]])
    within = inside(kind, form, points @ yaw_rotation(-turn) @ lean, half)
    met, drawn = within.any(axis=-1), depth < FAR
    # A cushion is traced in a few steps only, which blurs its outline by a fraction of a pixel.
    assert (met != drawn).sum() <= (0.12 if kind == CUSHION else 0.06) * met.sum()
    errors = abs(steps[within.argmax(axis=-1)] - depth)[met & drawn]
    assert np.quantile(errors, 0.9) < 0.012


def floor_scene():
    scene = bare_scene()
    Spot(scene, 0, 0).box(0, 0, -0.1, 12, 12, 0.1, scene.material(GREY), role=FLOOR)
    return scene


def test_a_lamp_casts_a_shadow():
    scene = floor_scene()
    Spot(scene, 0, 2).light(3, (40.0, 40.0, 40.0))
    Spot(scene, 0.8, 2).box(0, 0, 1.5, 0.7, 0.7, 0.05, 0)
    green = Stage(scene).expose(EYE, 0, 256).radiance[1]
    assert green[pixel_of((1.6, 2, 0), 256)] < 0.3 * green[pixel_of((-1.6, 2, 0), 256)]


def test_a_glossy_floor_and_a_mirror_show_a_red_wall():
    scene = floor_scene()
    scene.floor_gloss[0] = 0.6
    Spot(scene, 0, 3).box(0, 0, 0, 3, 0.1, 3, scene.material((1.0, 0.0, 0.0), glow=3))
    Spot(scene, 0, -1).box(0, 0, 1, 1, 0.02, 1, scene.material(GREY, mirror=0.9))
    red, green, _ = Stage(scene).expose(EYE, 0, 256).radiance
    redness = red / (green + 1e-6)
    assert redness[pixel_of((0, 2, 0), 256)] > 2
    assert redness[pixel_of((0.05, -1, 1.5), 256)] > 2
    assert redness[pixel_of((2, 0, 0), 256)] == pytest.approx(1, abs=0.01)
