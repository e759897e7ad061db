"""Which photo belongs to a layout."""

from collections.abc import Sequence
from pathlib import Path

from panoplan.errors import PhotoError
from panoplan.exports.images import jpeg_bytes
from panoplan.inference.batch.drafting import pointing_at
from panoplan.inference.batch.saved_layouts import load_saved
from panoplan.layout.layout import Layout
from panoplan.panorama.identity import identify
from panoplan.panorama.loading import load_photo
from panoplan.viewer.finding import Place


def shows(record: Layout, photo: Path) -> bool:
    """Whether the layout was made from this picture, whatever its name and tags are now."""
    return identify(photo).matches(record.photo.sha256, record.photo.picture_sha256)


def earlier_layout(place: Place) -> Layout | None:
    """For a room with no file of its own, what another folder or a batch's receipt has."""
    for saved in place.saved:
        layout = load_saved(saved.file)
        if layout and place.photo and shows(layout, place.photo):
            return pointing_at(layout, identify(place.photo))
    return None


def at_its_photo(record: Layout, place: Place) -> Layout | None:
    """The layout for its photo as that is now, if it was renamed, moved or retagged."""
    named, photo = record.photo.path, place.photo
    if named is None or photo is None or not shows(record, photo):
        return None
    # A bare name stays so, since it was left without its folders on purpose.
    in_place = named in (photo, place.layout.with_name(photo.name))
    if in_place and record.photo.sha256 == identify(photo).sha256:
        return None
    return pointing_at(record, identify(photo))


def photo_of(record: Layout, place: Place, folders: Sequence[Path]) -> Path:
    """The file that the layout was made from, never another.

    A layout may come from someone else, so a path that it names is followed out of the opened
    folders only if the layout proves, by the hash, that it knows that file.
    """
    named, digest = record.photo.path, record.photo.sha256
    present = [path for path in (named, place.photo) if path and path.is_file()]
    for path in present:
        if digest is None:
            homes = (place.layout.parent, *folders)
            if path == place.photo or any(path.resolve().is_relative_to(it) for it in homes):
                return path
        elif shows(record, path):
            return path
    if not present:
        cause = f"The photo {named.name} was not found" if named else "The layout names no photo"
        raise PhotoError("photo_missing", f"{cause}. Drop it on this page to see it here.")
    if digest is None:
        message = f"{present[0].name} lies outside what was opened. Open its folder too to see it."
        raise PhotoError("photo_not_opened", message)
    message = (
        f"{present[0].name} is not the photo that this layout was made from, so it is not shown."
    )
    raise PhotoError("photo_changed", message)


def photo_jpeg(path: Path, record: Layout, width: int) -> bytes:
    """The whole sphere, not levelled. The file itself, with its tags, is never sent."""
    return jpeg_bytes(load_photo(path, width=width, check=False, frame=record.frame).pixels)
