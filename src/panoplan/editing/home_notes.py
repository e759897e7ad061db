"""Edits to a home's photos, and to what is noted about it."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

from panoplan.editing.edit import Degrees, Id, Name
from panoplan.editing.home_parts import HomeEdit, HomeProposal, locate_photo, with_part, with_rooms
from panoplan.editing.pointer import PlanPoint
from panoplan.errors import LayoutError
from panoplan.layout.home import Home, LeftOut
from panoplan.layout.home_file import LEFT_OUT_BY_HAND


def _with(home: Home, **values: Any) -> HomeProposal:
    same = all(getattr(home, name) == value for name, value in values.items())
    return HomeProposal(home if same else replace(home, **values))


def _with_photo(home: Home, name: str, **values: Any) -> Home:
    part, old = locate_photo(home, name)
    if all(getattr(old, key) == value for key, value in values.items()):
        return home
    photos = tuple(replace(old, **values) if photo is old else photo for photo in part.photos)
    return with_part(home, part, with_rooms(replace(part, photos=photos), part.rooms))


def without_photos(home: Home, names: Collection[str]) -> Home:
    """The rooms stay. The photos are listed as left out, so that joining again skips them."""
    pictures = {photo.name: photo.photo.picture_sha256 for photo in home.photos}
    for part in home.parts:
        photos = tuple(photo for photo in part.photos if photo.name not in names)
        home = with_part(home, part, replace(part, photos=photos))
    left_out = (
        LeftOut(name, LEFT_OUT_BY_HAND, "a person left it out", pictures.get(name))
        for name in names
    )
    return replace(home, left_out=(*home.left_out, *left_out))


class RenameHome(HomeEdit):
    op: Literal["rename_home"]
    name: Name

    def propose(self, home: Home, units: str) -> HomeProposal:
        return _with(home, name=" ".join(self.name.split()) or None)


class SetNorth(HomeEdit):
    op: Literal["set_north"]
    degrees: Degrees | None
    """Clockwise from +Y."""

    def propose(self, home: Home, units: str) -> HomeProposal:
        return _with(home, north=None if self.degrees is None else self.degrees % 360)


class SetEntrance(HomeEdit):
    op: Literal["set_entrance"]
    opening: Id | None

    def propose(self, home: Home, units: str) -> HomeProposal:
        kinds = {hole.id: hole.kind for room in home.rooms for hole in room.openings}
        if self.opening is not None and kinds.get(self.opening, "window") == "window":
            raise LayoutError("no_such_opening", "the entrance must be a door or a passage")
        return _with(home, entrance=self.opening)


class SetFirstPhoto(HomeEdit):
    """Where the tour starts. A hidden photo is shown again."""

    op: Literal["set_first_photo"]
    photo: str | None

    def propose(self, home: Home, units: str) -> HomeProposal:
        shown = home if self.photo is None else _with_photo(home, self.photo, hidden=False)
        return _with(shown, first_photo=self.photo)


class HidePhoto(HomeEdit):
    """From the tour. It still serves the plan."""

    op: Literal["hide_photo"]
    photo: str
    hidden: bool = True

    def propose(self, home: Home, units: str) -> HomeProposal:
        after = _with_photo(home, self.photo, hidden=self.hidden)
        if all(photo.hidden for photo in after.photos):
            raise LayoutError("last_photo", "the tour needs at least one photo")
        return HomeProposal(after)


class MovePhoto(HomeEdit):
    """Corrects where a photo stood, or turns it clockwise."""

    op: Literal["move_photo"]
    photo: str
    to: PlanPoint | None = None
    degrees: Degrees = 0.0

    def propose(self, home: Home, units: str) -> HomeProposal:
        old = locate_photo(home, self.photo)[1]
        values: dict[str, Any] = {"heading": (old.heading + self.degrees) % 360}
        if self.to is not None:
            values |= {"position": self.to, "room": None}
        return HomeProposal(_with_photo(home, self.photo, **values))


class RemovePhoto(HomeEdit):
    op: Literal["remove_photo"]
    photo: str

    def propose(self, home: Home, units: str) -> HomeProposal:
        return HomeProposal(without_photos(home, [locate_photo(home, self.photo)[1].name]))
