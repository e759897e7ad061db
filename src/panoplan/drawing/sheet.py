"""A home's plans on paper, all at one standard scale, as a listing plan or a technical drawing."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from panoplan.drawing.captions import (
    TAPED_NOTE,
    home_cautions,
    home_name,
    home_scale_note,
    part_name,
    rough_area_text,
)
from panoplan.drawing.dimensions import MAX_DIMENSIONS
from panoplan.drawing.page import (
    BAR_HEIGHT,
    FIGURES_HEIGHT,
    KEY_HEIGHT,
    MARGIN,
    Page,
    read_logo,
)
from panoplan.drawing.panels import Panel, arrange, in_register
from panoplan.drawing.plan import Look, Plan, draw_storey
from panoplan.drawing.primitives import Label, flattened, shortened
from panoplan.drawing.sheet_settings import PAPERS, SheetSettings
from panoplan.drawing.walls import area_within_outer_walls, outer_thickness
from panoplan.geometry.frame import Array
from panoplan.layout.home import LISTED_APART, Home, Storey
from panoplan.layout.quantities import printable, room_figures
from panoplan.layout.spreading import floor_bounds, is_lone_room, squared, turned
from panoplan.layout.storeys import is_named

Groups = Sequence[Sequence[int]]
"""For each page, the parts on it, as indices into `Home.parts`."""

_LARGE = [step * 10**power for power in range(5) for step in (250, 500, 1000)]
_RATIOS = {
    "metric": [20, 25, 30, 40, 50, 60, 75, 100, 125, 150, 200, *_LARGE],
    # Inches to the foot: 3/4, 1/2, 3/8, 1/4, 3/16, 1/8, 3/32, 1/16; then the engineer's scales.
    "imperial": [16, 24, 32, 48, 64, 96, 128, 192, *(ratio * 24 // 25 for ratio in _LARGE)],
}
_ANY_RATIO = [round(16 * 1.08**step) for step in range(160)]
_ON_NO_RULER = (30, 40, 60)  # Fine for a listing, but a technical drawing is measured from.
_SMALLEST_LEGIBLE = 128
_LOOSE_PER_PAGE = 4
_ROOM_TEXT_SIZES = (3.0, 2.5, 2.1)  # The first at which all of the dimensions find a place.
_LEAST_DIMENSION_REACH = 7.0
_OUTWARD = np.array([[-1.0], [1.0]])
_MOST_NOTE_LINES = {False: 8, True: 16}


@dataclass(frozen=True, eq=False)
class _Choice:
    home: Home
    paper: tuple[float, float]
    ratio: float


class Sheets:
    """Composes the pages of one home. `subtitle` says what kind of drawing they are."""

    def __init__(self, home: Home, look: Look, settings: SheetSettings, subtitle: str) -> None:
        self.home, self.look, self.settings = squared(home), look, settings
        self._subtitle, self._logo = subtitle, read_logo(settings)
        self._is_lone = len(home.rooms) == 1
        self._outer_areas = [area_within_outer_walls(part) for part in home.parts]
        self._storeys = list(range(len(home.storeys)))
        self._loose = list(range(len(home.storeys), len(home.parts)))
        self.name = home_name(home)
        self.states_scale = True
        """False for a picture, which has no size on paper, and so may be at any scale."""

    def on_one_sheet(self) -> Page:
        """On paper as large as it takes to keep several storeys legible."""
        group = self._storeys + self._loose
        return self._compose([group], _SMALLEST_LEGIBLE if len(group) > 1 else math.inf)[0]

    def for_print(self) -> list[Page]:
        """All on one page if that is legible, and else as `apart`."""
        return self._on_paper([self._storeys + self._loose], 0, _SMALLEST_LEGIBLE) or self.apart()

    def apart(self) -> list[Page]:
        """A page for each storey and each loose group of rooms, then the single loose rooms."""
        singles = [index for index in self._loose if len(self.home.parts[index].rooms) < 2]
        own = [[index] for index in self._storeys + self._loose if index not in singles]
        starts = range(0, len(singles), _LOOSE_PER_PAGE)
        return self._compose([*own, *(singles[start:][:_LOOSE_PER_PAGE] for start in starts)])

    def by_storey(self) -> list[Page]:
        """A page for each storey, with the loose parts beside the first."""
        others = ([storey] for storey in self._storeys[1:])
        return self._compose(
            [self._storeys[:1] + self._loose, *others], 200 if self._loose else math.inf
        )

    def blank_page(
        self, subtitle: str, paper: tuple[float, float] | None = None
    ) -> tuple[Page, float]:
        """With the heading and the notes; and how far up those reach."""
        page = Page(*(paper or PAPERS[self.settings.paper]))
        title, *rest = filter(None, [printable(self.settings.address), self.name, subtitle])
        page.add_heading(title, "  ·  ".join(rest) or "From 360° photos", self.settings, self._logo)
        return page, page.add_notes(self._notes(), _MOST_NOTE_LINES[self.look.working_marks])

    def _compose(self, groups: Groups, smallest: float = math.inf) -> list[Page]:
        """Captions and labels keep their size, so very many parts fit no A4 at any scale."""
        growth = 0
        while not (pages := self._on_paper(groups, growth, smallest if growth < 3 else math.inf)):
            growth += 1
        return pages

    def _on_paper(self, groups: Groups, growth: int, smallest: float) -> list[Page]:
        """At the largest scale that fits, on paper `growth` sizes up. Empty if none does."""
        width, height = (side * 2 ** (growth / 2) for side in PAPERS[self.settings.paper])
        papers = [(width, height)] if self._is_lone else [(width, height), (height, width)]
        spaces = {paper: self._framed(paper)[1] for paper in papers}
        homes = [self.home] if self._is_lone else [self.home, turned(self.home, 90)]
        walls = {part: _wall_bounds(home, part) for home in homes for part in home.parts}
        # How far labels reach beyond the walls, in millimetres, is known only once they are placed.
        reach = dict.fromkeys(walls, _OUTWARD * (_LEAST_DIMENSION_REACH * self._is_lone))
        for ratio in self._ratios(smallest):
            for home, paper in itertools.product(homes, papers):
                rough = [
                    self._panel(index, walls[part] + reach[part] * ratio / 1000)
                    for index, part in enumerate(home.parts)
                ]
                if not all(
                    arrange([rough[i] for i in group], ratio, spaces[paper]) for group in groups
                ):
                    continue
                choice = _Choice(home, paper, ratio)
                plans = [self._plan(choice, part, spaces[paper]) for part in home.parts]
                pages = [self._page(choice, group, [plans[i] for i in group]) for group in groups]
                if all(pages):
                    return list(filter(None, pages))
                for part, plan in zip(home.parts, plans, strict=True):
                    reach[part] = (plan.bounds - walls[part]) * 1000 / ratio * 0.9
        return []

    def _ratios(self, smallest: float) -> list[int]:
        ratios = _RATIOS[self.look.units] if self.states_scale else _ANY_RATIO
        unwanted = _ON_NO_RULER if self.look.working_marks else ()
        return [ratio for ratio in ratios if ratio <= smallest and ratio not in unwanted]

    def _page(self, choice: _Choice, group: Sequence[int], plans: list[Plan]) -> Page | None:
        page, space = self._framed(choice.paper)
        panels = [self._panel(i, plan.bounds) for i, plan in zip(group, plans, strict=True)]
        feet = arrange(panels, choice.ratio, space)
        if not feet:
            return None
        storeys = sum(index in self._storeys for index in group)
        panels, feet = in_register(panels, storeys, feet, choice.ratio, space)
        for panel, plan, foot in zip(panels, plans, feet, strict=True):
            page.marks += panel.marks(flattened(plan.primitives), choice.ratio, foot)
        self._add_scale(page, choice, space[0, 1] - BAR_HEIGHT, plans, group)
        return page

    def _plan(self, choice: _Choice, part: Storey, space: Array) -> Plan:
        per_millimetre = choice.ratio / 1000
        sizes: tuple[float, ...] = (
            _ROOM_TEXT_SIZES if self._is_lone else (2.7 if choice.ratio <= 64 else 2.3,)
        )
        if len(self.home.rooms[0].walls) > MAX_DIMENSIONS:
            sizes = sizes[-1:]
        for size in sizes:
            plan = draw_storey(choice.home, part, self.look, size * per_millimetre)
            fits = np.ptp(plan.bounds, axis=0) <= np.ptp(space, axis=0) * per_millimetre
            if plan.is_fully_dimensioned and fits.all():
                break
        return plan

    def _framed(self, paper: tuple[float, float]) -> tuple[Page, Array]:
        """A page with all that the scale does not change, and the space left for plans."""
        page, bottom = self.blank_page(self._subtitle, paper)
        page.add_figures(self._figures(), bottom)
        bottom += FIGURES_HEIGHT + KEY_HEIGHT * self.look.working_marks + BAR_HEIGHT
        return page, np.array([[MARGIN, bottom], [page.right, page.top]])

    def _add_scale(
        self, page: Page, choice: _Choice, bottom: float, plans: list[Plan], group: Sequence[int]
    ) -> None:
        page.ratio, x, y = choice.ratio, MARGIN + 1, bottom + 3.6
        for units in self.look.all_units:
            x = page.add_scale_bar(choice.ratio, units, x, y)
        facts = [self._ratio_text(choice)] * self.states_scale
        if not all(plan.is_fully_dimensioned for plan in plans):
            facts.append("some walls are not dimensioned")
        for row, fact in enumerate(facts):
            page.write("note", fact, x, y - 1.2 + 3.2 * (len(facts) - 1 - row), 2.4)
        # A loose part has a frame of its own, in which north is not known.
        if choice.home.north is not None and group[0] in self._storeys:
            page.add_north(choice.home.north, y)
        if self.look.working_marks:
            roles = {
                mark.role
                for plan in plans
                for mark in plan.primitives
                if not isinstance(mark, Label)
            }
            page.add_key(roles, bottom - KEY_HEIGHT / 2 + 0.5)

    def _ratio_text(self, choice: _Choice) -> str:
        text = f"Scale 1:{choice.ratio:.0f}"
        if self.look.units == "imperial":
            text += f' ({Fraction(12, round(choice.ratio))}" = 1\' 0")'
        is_standard = sorted(choice.paper) == sorted(PAPERS[self.settings.paper])
        size = "{:.0f} × {:.0f} mm".format(*choice.paper)
        return f"{text} at {self.settings.paper if is_standard else size}"

    def _panel(self, index: int, bounds: Array) -> Panel:
        part = self.home.parts[index]
        if self._is_lone:
            return Panel(bounds)
        name = shortened(part_name(self.home, part), 1, 20)
        if len(self.home.parts) == 1:  # Its areas are the totals.
            return Panel(bounds, name if is_named(part) else "")
        if not part.area:
            return Panel(bounds, name)
        if len(part.rooms) == 1:
            return Panel(bounds, name, (self._area(part.area),))
        facts = (
            f"{self._area(part.area)} within the rooms",
            f"{self._area(self._outer_areas[index])} within the outer walls",
        )
        return Panel(bounds, name, facts)

    def _area(self, square_metres: float) -> str:
        room = self.home.rooms[0]
        first, *others = (rough_area_text(room, square_metres, u) for u in self.look.all_units)
        return " / ".join([first, *(other.removeprefix("≈ ") for other in others)])

    def _figures(self) -> list[tuple[str, str]]:
        home = self.home
        if self._is_lone:
            rows = zip(*(room_figures(home.rooms[0], u) for u in self.look.all_units), strict=True)
            return [(row[0][0], " / ".join(value for _, value in row)) for row in rows]
        apart = [room for room in home.rooms if room.type in LISTED_APART and not room.may_repeat]
        kinds = " and ".join(sorted({str(room.type) for room in apart})).capitalize()
        areas = {
            "Total within the rooms": home.area,
            "Total within the outer walls": sum(self._outer_areas),
            "Of which not joined": home.loose_area,
            f"{kinds}, not in the totals": sum(room.area for room in apart),
        }
        return [(label, self._area(area)) for label, area in areas.items() if area]

    def _notes(self) -> list[tuple[str, str]]:
        home, look = self.home, self.look
        method = (
            "Measured between the walls' inside faces from 360° photos, to no surveying standard."
        )
        if any(room.model and not room.checked for room in home.rooms):
            method += " Drawn automatically: check on site before relying on it."
        notes = [("note", method)]
        notes.append(("note", f"{home_scale_note(home, look.units)} Wall thickness is indicative."))
        if look.dimensions and any(room.taped_walls for room in home.rooms):
            notes.append(("note", TAPED_NOTE))
        role = "caution" if look.working_marks else "note"
        return notes + [
            (role, caution) for caution in home_cautions(home, with_volumes=look.working_marks)
        ]


def _wall_bounds(home: Home, part: Storey) -> Array:
    return floor_bounds([part]) + _OUTWARD * outer_thickness(home, part)


def listing_sheets(home: Home, look: Look, settings: SheetSettings) -> Sheets:
    """For a buyer: names and sizes, and no working marks. A lone room keeps its dimensions."""
    return Sheets(home, replace(look, dimensions=is_lone_room(home)), settings, "Floor plan")


def technical_sheets(home: Home, look: Look, settings: SheetSettings) -> Sheets:
    look = replace(look, working_marks=True, numbered=True, dimensions=True)
    return Sheets(home, look, settings, "Technical drawing")
