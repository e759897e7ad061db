"""A scene: solids, materials and lights, in metres, with the lowest floor at z = 0."""

from dataclasses import dataclass, field
from math import atan, cos, sin
from typing import NamedTuple

Colour = tuple[float, float, float]
"""Linear RGB."""

Vector = tuple[float, float, float]
UP, DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)

BOX, WEDGE, CUSHION, BALL, CONE = range(5)
"""Kinds of solid. A cushion is a box with rounded edges, and a wedge half a box, cut on a diagonal
of its plan. Only a wedge's top and bottom are meant to show."""

# Columns of the table of solids.
KIND, CENTRE, HALF, YAW, TILT, FORM, MATERIAL, ZONE, ROLE = 0, 1, 4, 7, 8, 9, 10, 11, 12

SOLID, SHADOWLESS, FLOOR, SHELL = range(4)
"""Roles. Lamps and thin trim cast no shadow, and floors are left out of their own reflection.
Floors and the shell (walls, ceilings and shut doors) decide which zones a camera can see."""

INSIDE, OUTSIDE = 0, 1
"""Zones, each with its own lights. Other rooms take the next numbers."""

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

    @property
    def is_sun(self) -> bool:
        """Far away, and dark outside a narrow beam."""
        return self.all_round == 0 and self.beam_cosine > 0.8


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
    elevation: float = 0.0
    """The floor of the storey that is being built, from which spots count their heights."""
    floor_gloss: dict[int, float] = field(default_factory=dict)
    """By zone."""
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
        wear: float = 0.0,
    ) -> int:
        """Add a material. A texture blends up to three colours and repeats every `size` metres.

        `wear` mottles it at another scale, so that no two places look quite the same.
        """
        colours = (*colour, *(second or colour), *(third or colour))
        finish = gloss, glow, mirror, wear
        self.materials.append((*colours, texture, size, cos(turn), sin(turn), *finish))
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
            middle = self.scene.elevation + self.z + z + height / 2
            self.scene.solids.append((
                kind, *self.point(x, y), middle, width / 2, depth / 2, height / 2,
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

    def light(
        self,
        z: float,
        colour: Colour,
        *,
        radius: float = 0.4,
        all_round: float = 1.0,
        aim: Vector = (0.0, 0.0, 0.0),
        beam_cosine: float = 0.0,
        sharpness: float = 1.0,
        back_beam: float = 0.0,
    ) -> None:
        """Add a light `z` above the spot. Its `aim` is along the spot's own axes."""
        x, y = aim[0] * self.cos - aim[1] * self.sin, aim[0] * self.sin + aim[1] * self.cos
        place = self.x, self.y, self.scene.elevation + self.z + z
        beam = x, y, aim[2], beam_cosine, sharpness, back_beam
        self.scene.lights.append(Light(*place, *colour, radius, all_round, *beam, self.zone))

    def sunlight(self, strength: float, heading: float, height: float, radius: float) -> None:
        """Light all within `radius` of the spot. The rays run along `heading`, counter-clockwise
        from the spot's +y, and come down at the angle `height`."""
        distance = max(14.0, 5 * radius)
        source = self.at(0, 0, 0, heading).at(0, -distance * cos(height))
        power = strength * distance**2
        source.light(
            distance * sin(height),
            (power, 0.92 * power, 0.76 * power),
            radius=0.1,
            all_round=0,
            aim=(0, cos(height), -sin(height)),
            beam_cosine=cos(atan(radius / distance)),
            sharpness=1e4,
        )
