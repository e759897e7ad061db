"""Flights of stairs and balustrades."""

from math import atan2, hypot, pi

from panoplan.synthetic.furnishing.site import Site, piece
from panoplan.synthetic.furnishing.style import Style, dim
from panoplan.synthetic.render.scene import FITTED, Spot

_RAIL = 0.9


class Staircase:
    """A matching set of flights and balustrades."""

    def __init__(self, style: Style) -> None:
        dice, self.style = style.dice, style
        carpet = style.textured("pile", dim(dice.pick((style.beige, style.grey))(), 0.7), 1.5)
        timber = style.grained(style.timber)
        self.tread = dice.pick((timber, style.floor, carpet))
        self.riser = self.tread if self.tread == carpet else dice.pick((self.tread, style.trim))
        self.post = dice.pick((style.trim, style.trim, style.white, style.dark, timber))
        self.rail = dice.pick((self.post, timber))
        self.infill = dice.weighted({"spindles": 6, "wall": 2, "glass": 1.5})
        self.underside = dice.weighted({"filled": 5, "sloped": 4, "open": 1.2})

    def flight(
        self, at: Spot, width: float, count: int, run: float, rise: float, grounded: bool
    ) -> None:
        """`count` treads that climb along +y from the middle of the first one's front edge.

        Under a `grounded` flight there is a floor, and no other flight.
        """
        length, climb = count * run, count * rise
        for step in range(count):
            y, z = (step + 0.5) * run, (step + 1) * rise
            at.box(0, y - 0.012, z - 0.035, width, run + 0.025, 0.035, self.tread)
            if self.underside != "open":
                at.box(0, step * run + 0.01, z - rise, width - 0.01, 0.02, rise - 0.035, self.riser)
            if self.underside == "filled" and grounded:
                at.box(0, y + 0.01, 0, width - 0.02, run, z - 0.035, self.style.wall)
        at.box(0, length - 0.004, climb, width - 0.01, 0.012, rise - 0.002, self.riser)
        span, slope = hypot(length, climb), atan2(climb, length)
        middle = at.at(0, length / 2, climb / 2)
        if self.underside != "open":
            middle.box(0, 0, -0.06, width - 0.03, span, 0.03, self.style.ceiling, slope)
        for side in (-1, 1):
            x = side * (width / 2 - 0.012)
            middle.box(x, 0, -0.06, 0.035, span, 0.26, self.style.trim, slope)

    def balustrade(self, at: Spot, length: float, climb: float = 0.0) -> None:
        """Along +y from `at`, rising by `climb`."""
        span, slope = hypot(length, climb), atan2(climb, length)
        middle = at.at(0, length / 2, climb / 2)
        middle.box(
            0, 0, _RAIL, 0.1 if self.infill == "wall" else 0.06, span, 0.05, self.rail, slope
        )
        for end in (0, 1):
            foot = end * climb - (0.2 if climb else 0)
            tall = end * climb + _RAIL + 0.15 - foot
            at.box(0, end * length, foot, 0.085, 0.085, tall, self.post)
        count = max(round(length / (1.0 if self.infill == "glass" else 0.12)), 1)
        thick, long, material = 0.03, 0.03, self.post
        if self.infill == "wall":
            count = count if climb else 1
            thick, long, material = 0.08, length / count + 0.001, self.style.wall
        for index in range(count):
            share = (index + 0.5) / count
            at.box(0, share * length, share * climb - 0.1, thick, long, _RAIL + 0.11, material)


@piece((2.3, 3.8), (0.8, 1.0), (2.0, 9.0))
def false_flight(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    """A flight along a lone room's wall. It ends at the ceiling, in a painted well."""
    way, count, stairs = site.dice.sign(), round(height / 0.19), Staircase(site.style)
    foot = at.at(-way * width / 2, depth / 2, 0, -way * pi / 2)
    site.note_fixture("stairs", foot, depth, width)
    stairs.flight(foot, depth, count, width / count, height / count, grounded=True)
    stairs.balustrade(foot.at(-way * (depth / 2 - 0.04), 0, 0.15), width, height)
    well = site.style.textured("plaster", dim(site.style.wall_colour, 0.35), FITTED)
    at.box(way * width * 0.2, depth / 2, height, width * 0.6, depth, 0.05, well)
