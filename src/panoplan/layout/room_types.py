"""What kind of place a photo shows."""

import re
from collections.abc import Mapping
from itertools import takewhile

from panoplan.layout.home import LISTED_APART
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
_ASIDE = re.compile(r"with|to|towards?|from|off|facing|overlooking|above|over|by|near|next")
_WHICH_ONE = re.compile(
    r"room|area|the|front|back|rear|side|main|upper|lower|top|roof|rooftop|ground|first|second|"
    r"floor|up|upstairs|downstairs|north|east|south|west|left|right|big|large|small|single|double|"
    r"covered|open|private|sun|garden|pool|car|[a-z]"
)


def type_named(name: str | None) -> RoomType | None:
    """The type that an English name gives away. `Bedroom with balcony` is a bedroom."""
    words = list(takewhile(lambda word: not _ASIDE.fullmatch(word), _words_of(name or "")))
    for kind, pattern in _WORDS.items():
        is_named = re.search(rf"\b({pattern})\b", " ".join(words))
        if is_named and (kind not in LISTED_APART or _names_only(kind, words)):
            return kind
    return None


def is_room_word(word: str) -> bool:
    """Whether it is English for a room, or for which one is meant."""
    return bool(re.fullmatch("|".join([*_WORDS.values(), _WHICH_ONE.pattern]), word.casefold()))


def _words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.casefold())


def _names_only(kind: RoomType, words: list[str]) -> bool:
    """A room leaves the total as `Bedroom balcony`, but not as `Park Terrace` or `Deck lounge`."""
    nouns = [word for word in words if not _WHICH_ONE.fullmatch(word)]
    return all(map(is_room_word, nouns)) and bool(re.fullmatch(_WORDS[kind], nouns[-1]))


def is_room(layout: Layout) -> bool:
    """False for a garden or a street, whose outline and area mean nothing."""
    return all(warning.code != "not_a_room" for warning in layout.warnings)


def likeliest_type(chances: Mapping[str, float] | None) -> RoomType | None:
    """None when no type stands out, or the model gives no chances."""
    if not chances:
        return None
    best = max(ROOM_TYPES, key=lambda room_type: chances.get(room_type, 0.0))
    return best if chances.get(best, 0.0) >= SURE_TYPE else None
