"""A room's walls, and the trim on them."""

from math import tan

from panoplan.synthetic.building.plans import turn_at
from panoplan.synthetic.furnishing.site import Site, WallSite, outline_of
from panoplan.synthetic.render.scene import SHADOWLESS, SHELL, SOLID

FLOOR_THICKNESS = 0.05
"""Walls begin this far below the floor's surface."""


def build_shell(site: Site) -> None:
    dice, style = site.dice, site.style
    feature = style.wall_finish(feature=True)
    share = dice.pick((0, 0, 0, 0, 0.25) if style.modern else (0, 0, 0, 0.2, 0.3))
    finishes = [feature if dice.chance(share) else style.wall for _ in site.walls]
    build_walls(site.walls, finishes, -FLOOR_THICKNESS, site.top)
    _skirting(site)
    _rails(site)
    _pilasters(site)


def build_walls(walls: list[WallSite], materials: list[int], bottom: float, top: float) -> None:
    outline = outline_of(walls)
    for index, (wall, material) in enumerate(zip(walls, materials, strict=True)):
        # Walls overlap behind a corner, but stop short where their end would show in the room.
        before, after = (0.02 if turn_at(outline, index + k) > 0 else -0.0005 for k in (0, 1))
        start, blocks = -before, []
        for hole in sorted(wall.holes, key=lambda hole: hole.start):
            blocks += [(start, hole.start, bottom, top), (hole.start, hole.end, hole.top, top)]
            blocks.append((hole.start, hole.end, bottom, hole.bottom or -FLOOR_THICKNESS))
            start = hole.end
        for left, right, low, high in [*blocks, (start, wall.length + after, bottom, top)]:
            size = right - left + 2e-4, wall.thickness, high - low
            wall.spot.box((left + right) / 2, -wall.thickness / 2, low, *size, material, role=SHELL)


def run_round(
    site: Site, bottom: float, height: float, depth: float, material: int, tilt: float = 0.0
) -> None:
    """A strip along every wall, broken at the holes."""
    for index, wall in enumerate(site.walls):
        if wall.cupboards:
            continue
        start, end = (depth * tan(max(-turn_at(site.outline, index + k), 0) / 2) for k in (0, 1))
        crossed = (h for h in wall.holes if h.bottom < bottom + height and h.top > bottom + 0.01)
        edges = [-start, *sorted(x for h in crossed for x in (h.start, h.end)), wall.length + end]
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            y = 0 if tilt else depth / 2
            wall.spot.box(
                (left + right) / 2,
                y,
                bottom,
                right - left,
                depth,
                height,
                material,
                tilt,
                SOLID if depth > 0.24 else SHADOWLESS,
            )


def _skirting(site: Site) -> None:
    style, height = site.style, site.style.skirting_height
    if style.kind in ("bathroom", "garage") and site.dice.chance(0.6):
        return
    if style.skirting in ("board", "floor"):
        run_round(site, 0, height, 0.015, style.trim if style.skirting == "board" else style.floor)
    elif style.skirting == "moulded":
        run_round(site, 0, height, 0.01, style.trim)
        run_round(site, 0, height * 0.72, 0.022, style.trim)
    if style.skirting == "gap":
        run_round(site, 0, 0.015, 0.002, style.dark)
    elif style.skirting_seam:
        run_round(site, 0, 0.004, 0.023, style.dark)


def _rails(site: Site) -> None:
    dice, style = site.dice, site.style
    ornate = 0.4 if style.modern else 1.0
    if style.kind == "bathroom" and dice.chance(0.4):
        height = dice.pick((dice(1.0, 1.4), dice(1.9, 2.1)))
        run_round(site, 0, height, 0.007, style.tiling(dice(0.5, 1.6)))
    elif dice.chance(0.04):
        # Paint that stops part of the way up, or comes down from the ceiling.
        edge, paint = dice(0.8, site.height - 0.2), style.scene.material(style.any_colour())
        low, high = (0.0, edge) if edge < 1.7 else (edge, site.height)
        run_round(site, low, high - low, 0.001, paint)
    elif dice.chance(0.13 * ornate):
        dado = dice(0.75, 1.3)
        run_round(site, dado, dice(0.03, 0.08), 0.022, style.trim)
        if dice.chance(0.75):
            panels = style.grained(style.trim_colour, "panel", dado)
            run_round(site, 0, dado, 0.008, dice.pick((panels, style.wall_finish(feature=True))))
    if dice.chance(0.09 * ornate):
        rail = site.height - dice(0.2, 0.55)
        run_round(site, rail, 0.04, 0.02, style.trim)
        if dice.chance(0.6):
            run_round(
                site, rail, site.height - rail, 0.005, dice.pick((style.ceiling, style.fabric()))
            )


def _pilasters(site: Site) -> None:
    """Piers, ducts and columns that are too slight to count in the plan."""
    dice, style = site.dice, site.style
    for _ in range(dice.pick((0, 0, 0, 0, 0, 1, 2, 4)) * (site.area > 12)):
        wall, width, depth = site.choose_wall(), dice(0.2, 0.6), dice(0.05, 0.18)
        at = wall.spot.at(
            min(max(dice(-1, wall.length + 1), width / 2), wall.length - width / 2), 0
        )
        if wall.length > width and site.is_free(at, width, depth, site.height):
            site.take(at, width, depth, site.height)
            at.box(0, depth / 2, 0, width, depth, site.top, style.wall)
    if site.area > 40 and dice.chance(0.3):
        width, rounded = dice(0.2, 0.45), dice.chance(0.4)
        for _ in range(dice.count(1, 4)):
            at = site.anywhere()
            if site.is_free(at.at(0, -0.7), 1.4, 1.4, site.height):
                site.take(at.at(0, -width / 2), width, width, site.height)
                if rounded:
                    at.cone(0, 0, 0, width, site.top, style.wall)
                else:
                    at.box(0, 0, 0, width, width, site.top, style.wall)
