"""A layout's confidence in a photographer's words.

The number is an expected overlap, which people take for a chance of being right. So it is shown
as one of three words, with the walls to check.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from panoplan.geometry.frame import plan_longitude
from panoplan.geometry.room import Room, Wall
from panoplan.layout.home import HomeRoom
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import length_text

CLEAR = 0.85
LOW_CONFIDENCE = 0.7

Level = Literal["clear", "mostly clear", "unclear"]
_SIDES = ("in the middle of", "on the right of", "at the two ends of", "on the left of")
_MOST_NAMED = 3


@dataclass(frozen=True)
class Clarity:
    level: Level
    advice: str
    """Whole sentences, which name the walls to check."""


def describe_confidence(layout: Layout, units: str = "metric") -> Clarity | None:
    """How clearly the photo shows the walls. None where there is no confidence to put in words."""
    if layout.confidence is None:
        return None
    doubtful = [wall for wall in layout.walls if wall.doubtful]
    level: Level = "mostly clear"
    if layout.confidence < LOW_CONFIDENCE:
        level = "unclear"
    elif layout.confidence >= CLEAR and not doubtful:
        level = "clear"
    if not doubtful:
        return Clarity(level, f"The walls are {level} in the photo.")
    doubtful.sort(key=lambda wall: -wall.length)
    named = [_described(layout, wall, units) for wall in doubtful[:_MOST_NAMED]]
    if more := len(doubtful) - len(named):
        named.append(f"{more} shorter {'walls' if more > 1 else 'wall'}")
    return Clarity(level, f"Check {_listed(named)}.")


def unclear_walls(room: Room) -> str:
    """The warning for a room of low confidence. It holds no lengths, so it outlasts rescaling."""
    numbers = [str(room.wall_ids[wall]) for wall in sorted(room.doubtful_walls)]
    if not numbers or len(numbers) == len(room.wall_ids):
        return "All the walls are unclear in this photo. Check the plan."
    subject = f"Walls {_listed(numbers)} are" if len(numbers) > 1 else f"Wall {numbers[0]} is"
    return f"{subject} unclear in this photo. Check the plan."


def _described(layout: Layout, wall: Wall, units: str) -> str:
    facts = [length_text(layout, wall.length, units)]
    if not isinstance(layout, HomeRoom):  # Whose frame is no photo's.
        quarter = round(float(plan_longitude(np.add(wall.start, wall.end))) / (np.pi / 2))
        facts.append(f"{_SIDES[quarter % 4]} the photo")
    return f"wall {wall.id} ({', '.join(facts)})"


def _listed(items: list[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
