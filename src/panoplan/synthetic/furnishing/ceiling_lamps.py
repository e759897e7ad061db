"""What hangs from a ceiling, and the light that it gives."""

from collections.abc import Callable
from math import pi

from panoplan.synthetic.furnishing.site import OVERHEAD, Site
from panoplan.synthetic.furnishing.style import dim
from panoplan.synthetic.render.scene import DOWN, SHADOWLESS, Spot

LAMP_LAYER = OVERHEAD + 0.5
"""Where lamps reserve their places, clear of all else."""


def hang_lamps(site: Site, lowest: float) -> None:
    """None hangs below `lowest`, where a camera may be."""
    dice, style = site.dice, site.style
    design = dice.weighted(
        {
            "dome": 24,
            "pendant": 17 if site.area > 5 else 3,
            "chandelier": 12 * (site.area > 7),
            "fan": 8 * (site.area > 8),
            "spots": 60 if style.modern else 22,
            "none": 10 * (site.area > 9),
            "panels": 30 if style.kind in ("office", "garage") else 3,
        }
    )
    count = min(int(site.area / (3.5 if design in ("spots", "panels") else 20)) + 1, 12)
    power = dice.scale(0.04, 0.3) * (site.area + 6) * style.lamps_on
    lit = 0
    for _ in range(count):
        at = _ceiling_place(site, 0.9 if design == "spots" else 2.2)
        if at is None:
            continue
        drop = max(min(dice(0.3, 1.0), at.z - lowest), 0.2)
        below = _FITTINGS[design](site, at, drop)
        if power and lit < 4:
            lit += 1
            colour = dim(style.lamp_colour, power / min(count, 4))
            if design in ("spots", "panels"):
                at.light(
                    -0.1,
                    dim(colour, 1.5),
                    radius=0.5,
                    all_round=0.03,
                    aim=DOWN,
                    beam_cosine=dice(0.1, 0.55),
                    sharpness=3,
                )
            else:
                at.light(
                    -below,
                    colour,
                    radius=dice(0.3, 0.8),
                    all_round=dice(0.25, 1),
                    aim=DOWN,
                    beam_cosine=-0.1,
                    sharpness=2,
                )
    for _ in range(dice.count(0, 3)):
        if at := _ceiling_place(site, 0.4):
            if dice.chance(0.6):
                at.cone(0, 0, -0.04, 0.11, 0.04, style.white)
            else:
                at.box(
                    0,
                    0,
                    -0.01,
                    dice(0.15, 0.4),
                    0.15,
                    0.01,
                    style.textured("slats", style.off_white(), 0.5),
                )


def _ceiling_place(site: Site, clearance: float) -> Spot | None:
    for _ in range(25):
        at, clearance = site.anywhere(), clearance * 0.95
        if site.is_free(at.at(0, -clearance / 2, LAMP_LAYER), clearance, clearance, 0.1):
            site.take(at.at(0, -0.3, LAMP_LAYER), 0.6, 0.6, 0.1)
            return Spot(site.scene, at.x, at.y, site.headroom(at), 0, site.zone)
    return None


def _dome(site: Site, at: Spot, drop: float) -> float:
    width = site.dice(0.25, 0.5)
    at.cone(0, 0, -0.03, width + 0.04, 0.03, site.style.metal, role=SHADOWLESS)
    at.ball(0, 0, -0.13, width, width, 0.2, site.style.shade, role=SHADOWLESS)
    return 0.35


def _pendant(site: Site, at: Spot, drop: float) -> float:
    dice, style = site.dice, site.style
    at.cone(0, 0, -drop, 0.015, drop, style.dark, role=SHADOWLESS)
    at.cone(0, 0, -0.04, 0.12, 0.04, style.metal, role=SHADOWLESS)
    shade = dice.pick((style.shade, style.shade, style.plain()))
    at.cone(0, 0, -drop, dice(0.2, 0.55), dice(0.14, 0.3), shade, dice(0.15, 1), role=SHADOWLESS)
    return drop + 0.05


def _chandelier(site: Site, at: Spot, drop: float) -> float:
    dice, style = site.dice, site.style
    arms, reach = dice.count(3, 8), dice(0.18, 0.4)
    at.cone(0, 0, -drop, 0.025, drop, style.metal, role=SHADOWLESS)
    at.ball(0, 0, -drop - 0.08, 0.13, 0.13, 0.2, style.metal, role=SHADOWLESS)
    for index in range(arms):
        arm = at.at(0, 0, -drop, 2 * pi * index / arms)
        arm.box(0, reach / 2, 0, 0.015, reach, 0.015, style.metal, 0.2, SHADOWLESS)
        arm.cone(0, reach, 0.03, 0.11, 0.11, style.shade, -0.4, role=SHADOWLESS)
    return drop


def _fan(site: Site, at: Spot, drop: float) -> float:
    style, blades = site.style, site.dice.count(3, 5)
    material = site.dice.pick((style.wood, style.white, style.dark))
    at.cone(0, 0, -0.28, 0.22, 0.28, material, 0.3, role=SHADOWLESS)
    at.ball(0, 0, -0.38, 0.2, 0.2, 0.14, style.shade, role=SHADOWLESS)
    for index in range(blades):
        at.at(0, 0, -0.24, 2 * pi * index / blades + drop).ball(
            0, 0.38, 0, 0.15, 0.58, 0.015, material
        )
    return 0.45


def _spot(site: Site, at: Spot, drop: float) -> float:
    at.cone(0, 0, -0.008, 0.13, 0.008, site.style.metal, role=SHADOWLESS)
    at.cone(0, 0, -0.012, 0.09, 0.012, site.style.bulb, role=SHADOWLESS)
    return 0.1


def _panel(site: Site, at: Spot, drop: float) -> float:
    at.box(
        0,
        0,
        -0.02,
        0.58,
        0.58 if site.height < 2.7 else 1.15,
        0.02,
        site.style.shade,
        role=SHADOWLESS,
    )
    return 0.1


_FITTINGS: dict[str, Callable[[Site, Spot, float], float]] = {
    "dome": _dome, "pendant": _pendant, "chandelier": _chandelier, "fan": _fan, "spots": _spot,
    "panels": _panel, "none": lambda site, at, drop: 0.8,
}  # fmt: skip
