"""What kind of place a photo shows."""

from collections.abc import Mapping

from panoplan.layout.layout import ROOM_TYPES, Layout, RoomType

SURE_TYPE = 0.3
"""Low, because an open plan rightly shares its chances among living, dining and kitchen."""


def is_room(layout: Layout) -> bool:
    """False for a garden or a street, whose outline and area mean nothing."""
    return all(warning.code != "not_a_room" for warning in layout.warnings)


def likeliest_type(chances: Mapping[str, float] | None) -> RoomType | None:
    """None when no type stands out, or the model gives no chances."""
    if not chances:
        return None
    best = max(ROOM_TYPES, key=lambda room_type: chances.get(room_type, 0.0))
    return best if chances.get(best, 0.0) >= SURE_TYPE else None
