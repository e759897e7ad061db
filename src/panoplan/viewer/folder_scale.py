"""One tripod has one height: giving it to all the rooms of a folder, in one step."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from panoplan.editing.edits import NeedsConfirmation
from panoplan.editing.holding import broken, what_would_change
from panoplan.errors import ExportError, LengthError
from panoplan.geometry.units import format_length
from panoplan.layout.layout import LEFT_OUT, Layout, Scale
from panoplan.layout.rescaling import at_scale
from panoplan.layout.scale_check import with_scale_checked
from panoplan.layout.scale_estimate import pool_scale
from panoplan.viewer.document import Document
from panoplan.viewer.history import Step

_COPIED = Scale("measured", "tripod")


def on_tripod(layout: Layout, camera_height: float, scale: Scale = _COPIED) -> Layout:
    rescaled = at_scale(layout, layout.room.at_camera_height(camera_height), scale)
    return with_scale_checked(rescaled.changed("scale"))


def rooms_text(count: int) -> str:
    return "1 room" if count == 1 else f"{count} rooms"


@dataclass(eq=False)
class FolderStep:
    """It is in the history of every room that it changed, and of the one that it was made in."""

    steps: list[tuple[Document, Step[Layout]]] = field(default_factory=list)

    def undo(self) -> str:
        count = 0
        for document, step in self.steps:
            with document.lock:
                document.sync()
                if document.history.to_undo is step:
                    document.history.undo()
                elif not _set_back(document, step, step.after, step.before):
                    continue
                count += step.before is not step.after
        return f"Undone: {rooms_text(count)} went back to the earlier scale."

    def redo(self) -> str:
        count = 0
        for document, step in self.steps:
            with document.lock:
                document.sync()
                if document.history.to_redo is step:
                    document.history.redo()
                elif not _set_back(document, step, step.before, step.after):
                    continue
                count += step.before is not step.after
        return f"Rescaled {rooms_text(count)} again."


def _set_back(document: Document, step: Step[Layout], was: Layout, wanted: Layout) -> bool:
    """A room that was edited since keeps those edits, and gets only the `wanted` scale."""
    now = document.record
    if now is None or was is wanted:
        return False
    if (now.scale, now.camera_height) != (was.scale, was.camera_height):
        return False
    document.commit(on_tripod(now, wanted.camera_height, wanted.scale), "rescale", step.tab)
    return True


@dataclass(frozen=True)
class Folder:
    """The rooms to rescale, all read or predicted, and the request that asks for it."""

    source: Document
    documents: Sequence[Document]
    elsewhere: int
    """How many rooms are open in other folders."""
    units: str
    tab: str
    confirm: bool

    def share(self, measured: Layout) -> str:
        """Gives the rooms a measured room's camera height. Returns what was done, with counts."""
        if not measured.has_own_scale:
            raise LengthError("not_measured", "type one length that you know first")
        return self._rescale(measured.camera_height, _COPIED, "rescale the folder")

    def pool(self) -> str:
        """Gives the rooms the one camera height that they suggest together."""
        layouts = [layout for _, layout in self._rooms()]
        pairs = zip(layouts, pool_scale(layouts), strict=True)
        pooled = next((new for old, new in pairs if new is not old), None)
        if pooled is None:
            return "Nothing changed: no room here needs a scale."
        return self._rescale(pooled.camera_height, pooled.scale, "pool the folder")

    def _rooms(self) -> list[tuple[Document, Layout]]:
        known = ((document, document.record) for document in self.documents)
        return [(document, layout) for document, layout in known if layout is not None]

    def _rescale(self, height: float, scale: Scale, label: str) -> str:
        rooms = self._rooms()
        if not self.confirm:
            self._ask_about_openings([room for room in rooms if _takes_part(room[1])], height)
        shared, count = FolderStep(), 0
        try:
            for document, _ in rooms:
                with document.lock:
                    document.sync()
                    old = document.record
                    if old and (_takes_part(old) or document is self.source):
                        new = on_tripod(old, height, scale) if _takes_part(old) else old
                        step = Step(old, new, label, self.tab, shared)
                        document.history.make(step)
                        shared.steps.append((document, step))
                        count += new is not old
        except ExportError:
            shared.undo()
            raise
        camera = format_length(height, self.units, precise=scale.source == "measured")
        done = f"Rescaled {rooms_text(count)}, to a camera height of {camera}."
        return " ".join([done, *self._unchanged()])

    def _ask_about_openings(self, rooms: list[tuple[Document, Layout]], height: float) -> None:
        changes = []
        for document, old in rooms:
            new = on_tripod(old, height)
            lost = broken(new.changed(measurements=old.measurements))
            sentences = (what_would_change(known, old.room, new.room, self.units) for known in lost)
            changes += [f"{old.name or document.place.name}: {text}" for text in sentences]
        if changes:
            raise NeedsConfirmation("This changes what you measured.", changes)

    def _unchanged(self) -> list[str]:
        others = [document for document in self.documents if document is not self.source]
        layouts = [document.record for document in others if document.record]
        errors = [document.error for document in others if document.error]
        own = sum(layout.has_own_scale for layout in layouts)
        counts = {
            "measured separately": own,
            "left out": sum(not _takes_part(layout) for layout in layouts) - own,
            "that could not be read": sum(error.code != "not_a_layout" for error in errors),
            "in other folders": self.elsewhere,
        }
        reasons = [f"{rooms_text(count)} {why}" for why, count in counts.items() if count]
        return [f"Unchanged: {', '.join(reasons)}."] if reasons else []


def _takes_part(layout: Layout) -> bool:
    return not layout.has_own_scale and LEFT_OUT not in layout.tags


def stale_copies(documents: Sequence[Document], old: Layout, new: Layout) -> str | None:
    """A notice, if an edit has corrected a camera height that other rooms hold a copy of."""
    if not old.has_own_scale or abs(old.camera_height - new.camera_height) < 5e-3:
        return None
    layouts = (document.record for document in documents if document.record)
    copy = _COPIED, old.camera_height
    count = sum((layout.scale, layout.camera_height) == copy for layout in layouts)
    stale = f"The earlier camera height is still in {rooms_text(count)}. Rescale the folder again."
    return stale if count else None
