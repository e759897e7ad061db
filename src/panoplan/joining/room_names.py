"""Names for rooms and storeys: from the photos' files, or else from what the rooms are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from panoplan.joining.spare_rooms import cooks
from panoplan.layout.home import LISTED_APART, Home, HomeRoom, Storey
from panoplan.layout.layout import MAX_NAME_LENGTH, Layout, RoomType
from panoplan.layout.room_names import name_from_file
from panoplan.layout.room_types import is_room_word, type_named
from panoplan.layout.storeys import with_parts_numbered

_TITLES: dict[RoomType | None, str] = {
    "living": "Living room",
    "dining": "Dining room",
    "utility": "Utility room",
    None: "Room",
}
_MOST_NAMES = 3
_NEARLY_ALL = 0.8


def room_names(layouts: Sequence[Layout]) -> list[str | None]:
    """Their names, less the address or the job's number that nearly all their files share."""
    from_files = {
        layout.name: re.split(r"[\s-]+", layout.name)
        for layout in layouts
        if layout.name and layout.name == name_from_file(layout.photo.path)
    }
    named = [from_files[layout.name] for layout in layouts if layout.name in from_files]
    counts = Counter(word for words in named for word in {word.casefold() for word in words})
    shared = {word for word, times in counts.items() if times >= max(3, _NEARLY_ALL * len(named))}
    is_one_kind = all(is_room_word(word) or word.isdigit() for word in shared)
    if is_one_kind and all(type_named(word) not in LISTED_APART for word in shared):
        return [layout.name for layout in layouts]

    def own(name: str | None) -> str | None:
        if name not in from_files:
            return name
        words = [word for word in from_files[name] if word.casefold() not in shared]
        return name_from_file(" ".join(words) + ".jpg") if words != from_files[name] else name

    return [own(layout.name) for layout in layouts]


def name_from_photos(names: Sequence[str]) -> str | None:
    """`Kitchen 1` and `Kitchen 2` show the Kitchen; with `Dining` too, the Kitchen / Dining."""
    by_stem: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        by_stem.setdefault(_stem(name).casefold(), []).append(name)
    chosen = [alike[0] if len(alike) == 1 else _common(alike) for alike in by_stem.values()]
    return " / ".join(chosen[:_MOST_NAMES])[:MAX_NAME_LENGTH] or None


def _stem(name: str) -> str:
    return re.sub(r"([\s_~-]*\(?\d+\)?[a-z]?)+$", "", name) or name


def _common(names: list[str]) -> str:
    """`Bedroom 2` for `Bedroom 2a` and `Bedroom 2b`, and `Bedroom` where the numbers differ."""
    numbers = {tuple(re.findall(r"\d+", name[len(_stem(name)) :])[:1]) for name in names}
    return " ".join([_stem(names[0]), *(numbers.pop() if len(numbers) == 1 else ())])


def with_names(home: Home) -> Home:
    """Rooms with no name are called by their type, and numbered if the home has several."""

    def title(room: HomeRoom) -> str:
        own = _TITLES.get(room.type) or str(room.type).capitalize()
        return f"{own} / Kitchen" if room.type in ("living", "dining") and cooks(room) else own

    taken = {room.name for room in home.rooms}
    rivals = Counter(_stem(room.name) if room.name else title(room) for room in home.rooms)

    def named(room: HomeRoom) -> HomeRoom:
        if room.name:
            return room
        numbered = (f"{title(room)} {number}" for number in count(1 + (title(room) in taken)))
        name = (
            next(name for name in numbered if name not in taken)
            if rivals[title(room)] > 1
            else title(room)
        )
        taken.add(name)
        return replace(room, name=name)

    def all_named(parts: tuple[Storey, ...]) -> tuple[Storey, ...]:
        return tuple(replace(part, rooms=tuple(map(named, part.rooms))) for part in parts)

    return with_parts_numbered(
        replace(home, storeys=all_named(home.storeys), loose=all_named(home.loose))
    )
