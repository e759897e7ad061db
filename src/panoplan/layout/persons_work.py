"""Whether a layout or a home holds anything that predicting again would not bring back."""

from panoplan.errors import LayoutError
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.layout.room_names import name_from_file
from panoplan.system.files import StrPath


def is_persons_work(subject: Layout | Home) -> bool:
    """True once it is edited, checked or annotated, and for one that no model made."""
    rooms = subject.rooms if isinstance(subject, Home) else (subject,)
    named = isinstance(subject, Layout) and subject.name not in (
        None,
        name_from_file(subject.photo.path),
    )
    if subject.edited or subject.other_keys or subject.model is None or named:
        return True
    return any(
        room.edited or room.checked or room.tags or room.other_keys or room.other_part_keys
        for room in rooms
    )


def holds_persons_work(path: StrPath) -> bool:
    """The same for a layout file. True also for any other file with something in it."""
    try:
        return is_persons_work(Layout.load(path))
    except LayoutError as error:
        return error.code not in ("file_not_found", "empty_file")
