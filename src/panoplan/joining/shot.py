"""What is known of one photo of a home, before it is placed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from panoplan.layout.layout import Layout, RoomType
from panoplan.layout.room_types import is_room


@dataclass(frozen=True, eq=False)
class Shot:
    name: str
    layout: Layout
    types: Mapping[RoomType, float] = field(default_factory=dict)
    """The probability of each type of room."""

    @property
    def is_corrected(self) -> bool:
        """A person vouches for its outline."""
        return self.layout.reshaped or self.layout.checked

    @property
    def is_outdoors(self) -> bool:
        return not (is_room(self.layout) or self.is_corrected)
