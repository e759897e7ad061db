"""What stands in gardens and garages."""

from math import pi

from panoplan.synthetic.furnishing.furniture import legs
from panoplan.synthetic.furnishing.site import Site, piece
from panoplan.synthetic.render.scene import Spot


@piece((1.7, 1.85), (3.8, 4.5), (1.4, 1.6))
def car(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    style = site.style
    paint = site.scene.material(style.any_colour(), gloss=1.0)
    at.cushion(0, depth / 2, 0.2, width, depth, 0.72, paint, 0.22)
    at.cushion(0, depth * 0.42, 0.7, width - 0.16, depth * 0.58, height - 0.73, style.dark, 0.25)
    at.cushion(0, depth * 0.42, height - 0.12, width - 0.35, depth * 0.46, 0.12, paint, 0.06)
    for side in (-1, 1):
        at.cushion(side * (width / 2 - 0.3), depth - 0.06, 0.62, 0.35, 0.1, 0.13, style.white)
        for y in (0.75, depth - 0.8):
            wheel = at.at(side * (width / 2 - 0.09), y, 0.32, pi / 2)
            wheel.cone(0, 0, -0.1, 0.64, 0.2, style.dark, tilt=pi / 2)
            wheel.cone(0, 0, -0.105, 0.4, 0.21, style.metal, tilt=pi / 2)


@piece((0.7, 1.2), (0.5, 0.55), (1.05, 1.15))
def barbecue(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    legs(at.at(0, depth / 2), 0.55, depth - 0.1, 0.8, 0.04, site.style.dark)
    at.box(0, depth / 2, 0.8, width, depth - 0.1, 0.03, site.style.metal)
    at.cushion(0, depth / 2, 0.62, 0.62, depth, height - 0.62, site.style.dark, 0.16)
