"""What kind of place a photo shows."""

import re
from collections.abc import Mapping

from panoplan.layout.layout import ROOM_TYPES, Layout, RoomType

SURE_TYPE = 0.3
"""Low, because an open plan rightly shares its chances among living, dining and kitchen."""
_WORDS: dict[RoomType, str] = {
    "bathroom": "bath(room)?|shower|toilet|wc|en.?suite|powder",
    "closet": "closet|wardrobe|cupboard|pantry|storage|store(room)?|walk.?in|robe",
    "balcony": "balcony|terrace|deck|patio|porch|verandah?|loggia",
    "hall": "hall(way)?|corridor|landing|entry|entrance|foyer|lobby",
    "stairs": "stairs?|staircase|stairway",
    "bedroom": "bed(room)?|master|nursery",
    "kitchen": "kitchen(ette)?",
    "living": "living(room)?|lounge|sitting|family|reception",
    "dining": "dining",
    "utility": "utility|laundry",
    "office": "office|study",
    "garage": "garage|carport",
}
"""The first that fits counts, so that a master bath is no bedroom."""


def type_named(name: str | None) -> RoomType | None:
    """The type that an English name gives away."""
    for kind, words in _WORDS.items():
        if re.search(rf"(?<![a-z])({words})(?![a-z])", name or "", re.IGNORECASE):
            return kind
    return None


def is_room(layout: Layout) -> bool:
    """False for a garden or a street, whose outline and area mean nothing."""
    return all(warning.code != "not_a_room" for warning in layout.warnings)


def likeliest_type(chances: Mapping[str, float] | None) -> RoomType | None:
    """None when no type stands out, or the model gives no chances."""
    if not chances:
        return None
    best = max(ROOM_TYPES, key=lambda room_type: chances.get(room_type, 0.0))
    return best if chances.get(best, 0.0) >= SURE_TYPE else None
