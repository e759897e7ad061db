"""The plan on an A4 page with its heading, figures, key, scale bar and notes, for SVG and PDF.

Lengths here are millimetres of paper, with the origin at the page's lower left.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from panoplan.drawing.plan import Plan, camera_symbol, door_symbol, draw_plan, squared
from panoplan.drawing.primitives import Label, Line, Shape, flattened, text_width
from panoplan.geometry.frame import Array
from panoplan.geometry.units import FOOT
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import cautions, printable, room_figures, scale_note

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 210.0, 297.0, 15.0
_RIGHT = PAGE_WIDTH - MARGIN
_TEXT_WIDTH = _RIGHT - MARGIN
_PLAN_TOP = 259.0
_TEXT_SIZES = (3.2, 2.6, 2.1)  # Of dimensions: the first at which all of them find a place.
_LARGEST_SCALE = 14.0
_NOTE_SIZE, _NOTE_STEP, _MOST_NOTE_LINES = 2.7, 4.0, 16

Mark = Shape | Line | Label


@dataclass(frozen=True)
class Style:
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.18
    dash: tuple[float, ...] = ()
    bold: bool = False


INK, GREY, RULE, _BLUE, _AMBER = "#232a33", "#5f6975", "#c9ced4", "#1f6fb2", "#9a5200"
STYLES = {
    "floor": Style(fill="#f6f2ea"),
    "wall": Style(INK, INK),
    "inferred": Style("#d5d9de", INK, dash=(0.9, 0.6)),
    "doubtful": Style("#f3b562", _AMBER),
    "window": Style("#dcedf8", INK),
    "glass": Style(stroke=INK),
    "door": Style(stroke=INK, width=0.45),
    "swing": Style(stroke=GREY),
    "passage": Style(stroke=GREY, dash=(1.0, 0.8)),
    "open": Style(stroke=INK, width=0.3, dash=(2.4, 0.9, 0.4, 0.9)),
    "camera": Style(fill=_BLUE),
    "view": Style(stroke=_BLUE, width=0.25),
    "dimension": Style(stroke=GREY),
    "extension": Style(stroke=GREY, width=0.13),
    "tick": Style(stroke=INK, width=0.35),
    "rule": Style(stroke=RULE, width=0.25),
    "bar": Style(INK, INK),
    "bar-gap": Style("#ffffff", INK),
}
TEXT_STYLES = {
    "title": Style(INK, bold=True),
    "name": Style(INK, bold=True),
    "figure": Style(INK, bold=True),
    "area": Style(INK),
    "dimension": Style(INK),
    "scale": Style(INK),
    "caution": Style(_AMBER),
    "camera": Style(_BLUE),
    "width": Style(GREY),
    "note": Style(GREY),
}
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
class Sheet:
    title: str
    marks: list[Mark]
    ratio: float
    """The plan's scale is 1:ratio."""


def compose_sheet(
    layout: Layout, units: str, ratios: Iterable[float] | None = None, numbered: bool = False
) -> Sheet:
    """The plan fills its space, or takes the first of the standard `ratios` at which it fits."""
    notes, notes_top = footnotes(layout, units)
    figures_y = notes_top + 7
    key_y = figures_y + 18
    bar_y = key_y + 10
    space = np.array([[MARGIN, bar_y + 8], [_RIGHT, _PLAN_TOP]])
    plan, ratio = _fit_plan(layout, units, space[1] - space[0], ratios, numbered)
    shift = space.mean(axis=0) - plan.bounds.mean(axis=0) * 1000 / ratio

    title = printable(layout.name) or "Floor plan"
    subtitle = "Floor plan from a 360° photo" if layout.name else "From a 360° photo"
    if not plan.is_fully_dimensioned:
        subtitle += "; some walls are not dimensioned"
    marks = heading(title, subtitle)
    if ratios is not None:
        marks.append(Label("scale", _ratio_text(ratio, units), (_RIGHT, 268), 3.2, anchor="end"))
    marks += [_placed(mark, 1000 / ratio, shift) for mark in flattened(plan.primitives)]
    marks += _scale_bar(ratio, units, bar_y)
    marks += _key({each.role for each in plan.primitives}, key_y)
    marks += _figures(room_figures(layout, units), figures_y)
    return Sheet(title, marks + notes, ratio)


def heading(title: str, subtitle: str) -> list[Mark]:
    # Bold type is wider than the estimate.
    size = min(max(0.9 * _TEXT_WIDTH / text_width(title, 1), 4.0), 7.5)
    first, *rest = _wrap(title, size / 0.9)
    return [
        Label("title", first + "…" * bool(rest), (MARGIN, 277), size, anchor="start"),
        Label("note", subtitle, (MARGIN, 268), 3.2, anchor="start"),
        _rule(263.5),
    ]


def _fit_plan(
    layout: Layout, units: str, space: Array, ratios: Iterable[float] | None, numbered: bool
) -> tuple[Plan, float]:
    extent = np.ptp(squared(layout.room).floor_polygon, axis=0) + 0.3
    # Dimensions take paper, not metres, and how much is known only once they are placed.
    margin = 8 * _TEXT_SIZES[0] if ratios is None else 6 * _TEXT_SIZES[-1]
    least = max(float((extent * 1000 / (space - margin)).max()), _LARGEST_SCALE)
    for ratio in ratios or (least * 1.1**step for step in range(20)):
        for size in _TEXT_SIZES if ratio >= least else ():
            plan = draw_plan(layout, units, size * ratio / 1000, numbered=numbered)
            fits = (np.ptp(plan.bounds, axis=0) * 1000 / ratio <= space).all()
            if fits and (plan.is_fully_dimensioned or size == _TEXT_SIZES[-1]):
                return plan, ratio
    return plan, ratio


def _ratio_text(ratio: float, units: str) -> str:
    inches = f' ({Fraction(12, round(ratio))}" = 1\' 0")' if units == "imperial" else ""
    return f"Scale 1:{ratio:.0f}{inches} at A4"


def _placed(mark: Mark, scale: float, shift: Array) -> Mark:
    if isinstance(mark, Shape):
        return replace(mark, rings=tuple(ring * scale + shift for ring in mark.rings))
    if isinstance(mark, Line):
        return replace(mark, points=mark.points * scale + shift)
    x, y = np.array(mark.position) * scale + shift
    return replace(mark, position=(x, y), size=mark.size * scale)


def footnotes(layout: Layout, units: str) -> tuple[list[Mark], float]:
    """The scale's source and the cautions, at the foot of a page; and how far up they reach."""
    general = "Lengths are between inside faces. Wall thickness and door swings are indicative."
    if layout.model and not layout.checked:
        general += " Drawn automatically: check on site before ordering."
    notes = [("scale", scale_note(layout, units))]
    notes += [("caution", text) for text in cautions(layout)] + [("note", general)]
    lines = [(role, line) for role, text in notes for line in _wrap(text, _NOTE_SIZE)]
    if len(lines) > _MOST_NOTE_LINES:
        lines[_MOST_NOTE_LINES - 1 :] = [("caution", "The layout file has further warnings.")]
    top = MARGIN + _NOTE_STEP * len(lines)
    return [
        Label(role, text, (MARGIN, top - row * _NOTE_STEP), _NOTE_SIZE, anchor="start")
        for row, (role, text) in enumerate(lines, 1)
    ], top


def _wrap(text: str, size: float) -> Iterator[str]:
    """Lines that fit the page, broken at spaces where the script has them."""
    line, used = "", 0.0
    for character in text:
        line, used = line + character, used + text_width(character, size)
        if used > _TEXT_WIDTH:
            cut = line.rfind(" ") + 1 or len(line) - 1
            yield line[:cut].rstrip()
            line = line[cut:]
            used = text_width(line, size)
    yield line


def _rule(y: float) -> Line:
    return Line("rule", np.array([[MARGIN, y], [_RIGHT, y]]))


def _box(role: str, left: float, right: float, y: float, half: float) -> Shape:
    corners = [[left, y - half], [right, y - half], [right, y + half], [left, y + half]]
    return Shape(role, (np.array(corners),))


def _figures(figures: list[tuple[str, str]], y: float) -> list[Mark]:
    marks: list[Mark] = [_rule(y + 12.5), _rule(y - 5.5)]
    for column, (label, value) in enumerate(figures):
        x = MARGIN + column * _TEXT_WIDTH / len(figures)
        role = "caution" if "unreliable" in label else "note"
        size = min(5.0, 31 / text_width(value, 1))
        marks.append(Label(role, label, (x, y + 7.3), 2.9, anchor="start"))
        marks.append(Label("figure", value, (x, y + 0.7), size, anchor="start"))
    return marks


def _scale_bar(ratio: float, units: str, y: float) -> list[Mark]:
    name, metres = ("ft", FOOT) if units == "imperial" else ("m", 1.0)
    paper = metres * 1000 / ratio
    power = 10 ** math.floor(math.log10(65 / paper))
    total, parts = max(
        (n * power, parts) for n, parts in ((1, 2), (2, 4), (5, 5)) if n * power * paper <= 65
    )
    marks: list[Mark] = []
    for part in range(parts + 1):
        x, step = MARGIN + part * total / parts * paper, total / parts * paper
        if part < parts:
            marks.append(_box("bar-gap" if part % 2 else "bar", x, x + step, y - 1.5, 0.6))
        text = f"{part * total / parts:g}" + (f" {name}" if part == parts else "")
        marks.append(Label("note", text, (x, y + 1.6), 2.6))
    return marks


def _key(roles: set[str], y: float) -> list[Mark]:
    marks: list[Mark] = []
    x = MARGIN
    for role, text in _KEY.items():
        if role in roles:
            marks += _key_symbol(role, x, y)
            marks.append(Label("note", text, (x + 7.5, y), _NOTE_SIZE, anchor="start"))
            x += 11 + text_width(text, _NOTE_SIZE)
    return marks


def _key_symbol(role: str, x: float, y: float) -> list[Mark]:
    across = np.array([[x, y], [x + 6, y]])
    up = np.array([0.0, 1.0])
    if role == "camera":
        return [*camera_symbol(np.array([x + 1.5, y]), 2.8, np.pi / 2)]
    if role == "door":
        return [*door_symbol(np.array([x + 2, y - 1.8]), np.array([x + 5.6, y - 1.8]), up)]
    if role == "passage":
        return [Line(role, across + up), Line(role, across - up)]
    if role == "open":
        return [Line(role, across)]
    return [_box(role, x, x + 6, y, 1), *([Line("glass", across)] if role == "window" else [])]
