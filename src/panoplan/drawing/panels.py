"""Lays storeys and loose parts out on a page, each over its caption. Lengths are millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from panoplan.drawing.primitives import Label, Mark, placed, text_width
from panoplan.geometry.frame import Array

_GAP = 7.0
_NAME_SIZE, _FACT_SIZE = 3.6, 2.5
_NAME_STEP, _FACT_STEP = 8.0, 3.6


@dataclass(frozen=True, eq=False)
class Panel:
    bounds: Array
    """Of its plan, in metres."""
    name: str = ""
    facts: tuple[str, ...] = ()

    @property
    def caption_height(self) -> float:
        return _NAME_STEP + _FACT_STEP * len(self.facts) if self.name else 0.0

    def size(self, ratio: float) -> Array:
        width, height = np.ptp(self.bounds, axis=0) * 1000 / ratio
        widths = [text_width(fact, _FACT_SIZE) for fact in self.facts]
        width = max(width, text_width(self.name, _NAME_SIZE, bold=True), *widths)
        return np.array([width, height + self.caption_height])

    def marks(self, plan: Sequence[Mark], ratio: float, foot: Array) -> list[Mark]:
        """The plan and the caption, standing on the middle of the panel's lower edge."""
        x, top = foot[0], foot[1] + self.caption_height
        origin = np.array([self.bounds[:, 0].mean(), self.bounds[0, 1]]) * 1000 / ratio
        marks = placed(plan, 1000 / ratio, [x, top] - origin)
        if self.name:
            marks.append(Label("title", self.name, (x, top - _NAME_STEP + 2.6), _NAME_SIZE))
        for row, fact in enumerate(self.facts):
            y = top - _NAME_STEP - (row + 0.5) * _FACT_STEP
            marks.append(Label("note", fact, (x, y), _FACT_SIZE))
        return marks


def arrange(panels: Sequence[Panel], ratio: float, space: Array) -> list[Array] | None:
    """Each panel's foot, in centred rows in [[left, bottom], [right, top]]; None if too full."""
    width, height = space[1] - space[0]
    rows: list[list[Array]] = []
    for size in (panel.size(ratio) for panel in panels):
        if size[0] > width:
            return None
        if rows and sum(other[0] + _GAP for other in rows[-1]) + size[0] <= width:
            rows[-1].append(size)
        else:
            rows.append([size])
    heights = [max(size[1] for size in row) for row in rows]
    if sum(heights) + _GAP * (len(rows) - 1) > height:
        return None
    feet = []
    down, y = _spread(heights, height)
    for row, row_height in zip(rows, heights, strict=True):
        across, x = _spread([size[0] for size in row], width)
        y += row_height
        for size in row:
            feet.append(np.array([space[0, 0] + x + size[0] / 2, space[1, 1] - y]))
            x += size[0] + across
        y += down
    return feet


def in_register(
    panels: list[Panel], count: int, feet: list[Array], ratio: float, space: Array
) -> tuple[list[Panel], list[Array]]:
    """The first `count` panels share a frame, so their walls line up if there is space for that."""
    if count < 2:
        return panels, feet
    axis = int(feet[0][1] == feet[1][1])
    spans = np.array([panel.bounds[:, axis] for panel in panels[:count]])
    common = [spans.min(), spans.max()]
    if np.ptp(common) > 1.3 * np.ptp(spans, axis=1).min():  # A small one would stray from its name.
        return panels, feet
    aligned = [replace(panel, bounds=panel.bounds.copy()) for panel in panels]
    for panel in aligned[:count]:
        panel.bounds[:, axis] = common
    moved = arrange(aligned, ratio, space)
    return (aligned, moved) if moved else (panels, feet)


def _spread(lengths: list[float], whole: float) -> tuple[float, float]:
    """The gap between the lengths, and the margin before the first."""
    spare = whole - sum(lengths)
    gap = min(max(spare / (len(lengths) + 1), _GAP), 3 * _GAP)
    return gap, (spare - gap * (len(lengths) - 1)) / 2
