"""A page and what stands around its drawing: heading, figures, key, scale bar and notes.

Lengths here are millimetres of paper, with the origin at the page's lower left.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageOps

from panoplan.drawing.primitives import (
    Label,
    Line,
    Mark,
    rectangle,
    shortened,
    text_width,
    wrapped,
)
from panoplan.drawing.sheet_settings import SheetSettings, open_logo
from panoplan.drawing.styles import STYLES, Style
from panoplan.drawing.symbols import DOOR_LINES, camera_symbol, north_symbol
from panoplan.geometry.frame import plan_points
from panoplan.geometry.units import FOOT
from panoplan.layout.quantities import printable

MARGIN = 12.0
HEADING_HEIGHT, FIGURES_HEIGHT, KEY_HEIGHT, BAR_HEIGHT = 21.0, 15.0, 7.0, 11.0

_NOTE_SIZE, _NOTE_STEP = 2.4, 3.4
_LOGO_SPACE = (48.0, 14.0)
_LOGO_PIXELS = 900
_LONGEST_BAR = 45
_KEY = {
    "camera": "Camera",
    "door": "Door",
    "window": "Window",
    "passage": "Passage",
    "open": "Open edge",
    "inferred": "Inferred wall (hidden)",
    "doubtful": "Doubtful wall",
}


@dataclass(frozen=True, eq=False)
class Logo:
    image: Image.Image
    """RGBA, with none of its file's tags."""
    left: float
    top: float
    width: float
    height: float


@dataclass(eq=False)
class Page:
    width: float
    height: float
    title: str = ""
    marks: list[Mark] = field(default_factory=list)
    logo: Logo | None = None
    colour: str | None = None
    ratio: float | None = None
    """Its plan's scale is 1:ratio."""

    @property
    def right(self) -> float:
        return self.width - MARGIN

    @property
    def text_width(self) -> float:
        return self.width - 2 * MARGIN

    @property
    def top(self) -> float:
        """Of the space under the heading."""
        return self.height - MARGIN - HEADING_HEIGHT

    def style(self, role: str) -> Style:
        return Style(fill=self.colour) if role == "accent" and self.colour else STYLES[role]

    def write(self, role: str, text: str, x: float, y: float, size: float) -> None:
        if text:
            self.marks.append(Label(role, text, (x, y), size, anchor="start"))

    def add_rule(self, y: float, role: str = "rule") -> None:
        self.marks.append(Line(role, np.array([[MARGIN, y], [self.right, y]])))

    def add_heading(
        self, title: str, subtitle: str, settings: SheetSettings, logo: Image.Image | None
    ) -> None:
        top, space = self.height - MARGIN, self.text_width
        if logo:
            scale = min(_LOGO_SPACE[0] / logo.width, _LOGO_SPACE[1] / logo.height)
            width, height = logo.width * scale, logo.height * scale
            lowered = (_LOGO_SPACE[1] - height) / 2
            self.logo = Logo(logo, self.right - width, top - lowered, width, height)
            space -= width + 6
        self.title, self.colour = title, settings.colour
        size = min(max(space / text_width(title, 1, bold=True) - 0.01, 3.4), 6.6)
        self.write("title", shortened(title, size, space, bold=True), MARGIN, top - 3.6, size)
        facts = [subtitle, printable(settings.agency), printable(settings.date_text)]
        line = shortened("  ·  ".join(filter(None, facts)), 3.0, space - 3)
        self.write("note", line, MARGIN, top - 11.4, 3.0)
        self.marks.append(rectangle("accent", MARGIN, top - 16.8, self.right, top - 16.1))

    def add_notes(self, notes: Sequence[tuple[str, str]], most_lines: int) -> float:
        """Each role and text, at the foot. Returns how far up they reach."""
        lines = [
            (role, line)
            for role, text in notes
            for line in wrapped(text, _NOTE_SIZE, self.text_width)
        ]
        if len(lines) > most_lines:
            lines[most_lines - 1 :] = [(lines[-1][0], "The CSV lists further warnings.")]
        top = MARGIN + _NOTE_STEP * len(lines)
        for row, (role, text) in enumerate(lines):
            self.write(role, text, MARGIN, top - (row + 0.7) * _NOTE_STEP, _NOTE_SIZE)
        return top + 1.5

    def add_figures(self, figures: Sequence[tuple[str, str]], bottom: float) -> None:
        """Each label over its value, in a row."""
        self.add_rule(bottom)
        self.add_rule(bottom + FIGURES_HEIGHT - 1)
        step = self.text_width / max(len(figures), 3)
        size = min(4.6, *((step - 5) / text_width(value, 1, bold=True) for _, value in figures))
        for column, (label, value) in enumerate(figures):
            x = MARGIN + column * step
            self.write("note", label, x, bottom + 10.2, min(2.6, (step - 3) / text_width(label, 1)))
            self.write("figure", value, x, bottom + 4.6, size)

    def add_scale_bar(self, ratio: float, units: str, x: float, y: float) -> float:
        """Returns where it ends."""
        name, metres = ("ft", FOOT) if units == "imperial" else ("m", 1.0)
        paper = metres * 1000 / ratio
        power = 10 ** math.floor(math.log10(_LONGEST_BAR / paper))
        totals = ((n * power, parts) for n, parts in ((1, 2), (2, 4), (3, 3), (5, 5)))
        total, parts = max(option for option in totals if option[0] * paper <= _LONGEST_BAR)
        step = total / parts * paper
        for part in range(parts + 1):
            left = x + part * step
            if part < parts:
                role = "bar-gap" if part % 2 else "bar"
                self.marks.append(rectangle(role, left, y - 1.9, left + step, y - 0.9))
            text = f"{part * total / parts:g}" + (f" {name}" if part == parts else "")
            if part in (0, parts) or step > 1.2 * text_width(f"{text} {name}", 2.3):
                self.marks.append(Label("note", text, (left, y + 1.3), 2.3))
        return x + total * paper + 10

    def add_north(self, degrees: float, y: float) -> None:
        centre = np.array([self.right - 6.5, y + 1.5])
        x, y = centre + plan_points(math.radians(degrees), 5.3)
        self.marks += [*north_symbol(centre, 3.2, degrees), Label("name", "N", (x, y), 2.6)]

    def add_key(self, roles: set[str], y: float) -> None:
        x = MARGIN
        for role, text in _KEY.items():
            if role in roles:
                is_shut = role == "door" and "swing" not in roles
                self.marks += _key_symbol("shut" if is_shut else role, x, y)
                self.write("note", text, x + 7.5, y, _NOTE_SIZE)
                x += 11 + text_width(text, _NOTE_SIZE)


def read_logo(settings: SheetSettings) -> Image.Image | None:
    """Only its pixels, so that nothing else in the file reaches a plan."""
    if not settings.logo:
        return None
    with open_logo(settings.logo) as file:
        file.draft("RGB", (_LOGO_PIXELS, _LOGO_PIXELS))
        image = ImageOps.exif_transpose(file).convert("RGBA")
    image.thumbnail((_LOGO_PIXELS, _LOGO_PIXELS))
    return Image.fromarray(np.asarray(image))


def _key_symbol(role: str, x: float, y: float) -> list[Mark]:
    across = np.array([[x, y], [x + 6, y]])
    up = np.array([0.0, 1.0])
    if role == "camera":
        return [*camera_symbol(np.array([x + 1.5, y]), 2.8, np.pi / 2)]
    if role == "door":
        corner = np.array([x + 2, y - 1.8])
        return [Line(line.role, line.points * 3.6 + corner) for line in DOOR_LINES["single"]]
    if role == "passage":
        return [Line(role, across + up), Line(role, across - up)]
    if role in ("open", "shut"):
        return [Line("door" if role == "shut" else role, across)]
    glass = [Line("glass", across)] if role == "window" else []
    return [rectangle(role, x, y - 1, x + 6, y + 1), *glass]
