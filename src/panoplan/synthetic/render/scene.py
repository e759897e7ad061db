"""A scene: solids, materials and lights, in metres, with the floor at z = 0."""

from dataclasses import dataclass, field
from math import cos, sin
from typing import NamedTuple

Colour = tuple[float, float, float]
"""Linear RGB."""

Vector = tuple[float, float, float]

BOX, CUSHION, BALL, CONE = range(4)
"""Kinds of solid. A cushion is a box with rounded edges."""

# Columns of the table of solids.
KIND, CENTRE, HALF, YAW, TILT, FORM, MATERIAL, ZONE, ROLE = 0, 1, 4, 7, 8, 9, 10, 11, 12

SOLID, SHADOWLESS, FLOOR = range(3)
"""Roles. Lamps and thin trim cast no shadow, and floors are left out of their own reflection."""

INSIDE, OUTSIDE = 0, 1
"""Zones, each with its own lights. Rooms behind doors take the next numbers."""

FITTED = 0.0
"""The texture size that stretches one copy over each face, as for a picture."""


class Light(NamedTuple):
    x: float
    y: float
    z: float
    red: float
    green: float
    blue: float
    radius: float = 0.4
    all_round: float = 1.0
    """Strength in every direction; the beam adds to it."""
    aim_x: float = 0.0
    aim_y: float = 0.0
    aim_z: float = 0.0
    beam_cosine: float = 0.0
    beam_sharpness: float = 1.0
    back_beam: float = 0.0
    zone: float = INSIDE


class Ambient(NamedTuple):
    """Light that comes from everywhere, by the way that a surface faces."""

    sides: Colour
    upward: Colour
    downward: Colour
    lean: Colour
    """Extra share for surfaces facing +X and +Y, and per metre of height."""


@dataclass
class Scene:
    solids: list[tuple[float, ...]] = field(default_factory=list)
    materials: list[tuple[float, ...]] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    ambients: dict[int, Ambient] = field(default_factory=dict)
    sky: int = 0
    sun: Light | None = None
    """Aimed at one window, and dark outside its beam."""
    floor_gloss: float = 0.0
    floor_blur: float = 1.0
    occlusion: float = 1.0

    def material(
        self,
        colour: Colour,
        texture: int = -1,
        size: float = 1.0,
        second: Colour | None = None,
        third: Colour | None = None,
        *,
        gloss: float = 0.0,
        glow: float = 0.0,
        turn: float = 0.0,
        mirror: float = 0.0,
    ) -> int:
        """Add a material. A texture blends up to three colours and repeats every `size` metres."""
        colours = (*colour, *(second or colour), *(third or colour))
        self.materials.append((*colours, texture, size, cos(turn), sin(turn), gloss, glow, mirror))
        return len(self.materials) - 1


class Spot:
    """A place to build at. Against a wall, x runs along it and y into the room.

    Solids are given by the middle of their base, then width, depth and height.
    """

    __slots__ = ("angle", "cos", "scene", "sin", "x", "y", "z", "zone")

    def __init__(
        self, scene: Scene, x: float, y: float, z: float = 0, angle: float = 0, zone: int = INSIDE
    ) -> None:
        self.scene, self.zone = scene, zone
        self.x, self.y, self.z, self.angle = x, y, z, angle
        self.cos, self.sin = cos(angle), sin(angle)

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.cos - y * self.sin, self.y + x * self.sin + y * self.cos

    def offset_of(self, x: float, y: float) -> tuple[float, float]:
        """The inverse of `point`."""
        x, y = x - self.x, y - self.y
        return x * self.cos + y * self.sin, y * self.cos - x * self.sin

    def at(self, x: float, y: float, z: float = 0, turn: float = 0) -> "Spot":
        return Spot(self.scene, *self.point(x, y), self.z + z, self.angle + turn, self.zone)

    def in_zone(self, zone: int) -> "Spot":
        return Spot(self.scene, self.x, self.y, self.z, self.angle, zone)

    def box(
        self,
        x: float,
        y: float,
        z: float,
        width: float,
        depth: float,
        height: float,
        material: int,
        tilt: float = 0.0,
        role: int = SOLID,
        kind: int = BOX,
        form: float = 0.0,
    ) -> None:
        """Add a solid. A positive `tilt` leans its top towards -y, about its centre."""
        if width > 0 and depth > 0 and height > 0:
            self.scene.solids.append((
                kind, *self.point(x, y), self.z + z + height / 2, width / 2, depth / 2, height / 2,
                self.angle, tilt, form, material, self.zone, role,
            ))  # fmt: skip

    def cushion(
        self,
        x: float,
        y: float,
        z: float,
        width: float,
        depth: float,
        height: float,
        material: int,
        radius: float = 0.06,
        tilt: float = 0.0,
    ) -> None:
        radius = min(radius, 0.49 * min(width, depth, height))
        self.box(x, y, z, width, depth, height, material, tilt, SOLID, CUSHION, radius)

    def ball(
        self,
        x: float,
        y: float,
        z: float,
        width: float,
        depth: float,
        height: float,
        material: int,
        tilt: float = 0.0,
        role: int = SOLID,
    ) -> None:
        self.box(x, y, z, width, depth, height, material, tilt, role, BALL)

    def cone(
        self,
        x: float,
        y: float,
        z: float,
        width: float,
        height: float,
        material: int,
        taper: float = 1.0,
        tilt: float = 0.0,
        role: int = SOLID,
    ) -> None:
        """A cylinder whose top (or base, if negative) is `taper` times as wide."""
        self.box(x, y, z, width, width, height, material, tilt, role, CONE, taper)

    def light(self, x: float, y: float, z: float, colour: Colour, *beam: float) -> None:
        """Add a light; `beam` continues the fields of Light from its radius."""
        light = Light(*self.point(x, y), self.z + z, *colour, *beam)
        self.scene.lights.append(light._replace(zone=self.zone))
