"""Which layout a photo of a batch has now: a person's, an earlier run's or a new prediction."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from panoplan.errors import LayoutError
from panoplan.inference.batch.by_product import ByProduct
from panoplan.inference.batch.folder_links import read_links
from panoplan.inference.batch.naming import FoundPhoto
from panoplan.inference.batch.receipt import Run, place_of, read_receipt
from panoplan.inference.batch.saved_layouts import load_saved, original_among
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.predictor import Analysis, Predictor
from panoplan.layout.layout import LEFT_OUT, Layout, PhotoReference
from panoplan.layout.persons_work import is_persons_work
from panoplan.layout.rescaling import at_scale, with_option_heights
from panoplan.layout.room_names import name_from_file
from panoplan.panorama.identity import Identity, identify, stamp
from panoplan.system.once import once

Heights = tuple[float | None, float | None]
"""The camera's and the room's, in metres."""

_NO_HEIGHTS: Heights = (None, None)


@dataclass(frozen=True)
class Job:
    """What is the same for every photo of a batch."""

    out: Path
    predictor: Predictor
    options: BatchOptions
    by_product: ByProduct | None = None


@dataclass(frozen=True)
class Draft:
    """A photo's layout, before anything is written."""

    photo: FoundPhoto
    layout: Layout
    run: Run
    saved: Layout | None = None
    """What its layout file in OUT holds."""
    original: tuple[Path, Layout] | None = None
    """The file elsewhere that a person works on, of which OUT gets a copy."""
    reshot: bool = False
    """`saved` is of the photo that this one has replaced."""
    first: bool = False
    """Nothing in OUT has its name yet."""
    by_product: bytes | None = None
    remarks: list[str] = field(default_factory=list)


class NameTaken(Exception):
    """Since the photos were named, another run has given this name to another photo."""


def is_corrected(layout: Layout) -> bool:
    """Whether predicting again would lose something of a person's."""
    return layout.model is None or not layout.only_notes_changed


def pointing_at(layout: Layout, photo: Identity) -> Layout:
    """The layout, for its photo as that is now. A name that the file gave follows the file."""
    old = layout.photo
    picture = (old.sha256 == photo.sha256 and old.picture_sha256) or photo.picture
    renamed = old.path is not None and old.path.name != photo.path.name
    from_file = layout.name == name_from_file(old.path) if renamed else not is_persons_work(layout)
    name = name_from_file(photo.path) if from_file else layout.name
    reference = PhotoReference(photo.path.absolute(), photo.sha256, picture)
    return replace(layout, photo=reference, name=name)


class Drafter:
    """Reads what is there for one photo, and runs the model only if it must."""

    def __init__(self, photo: FoundPhoto, job: Job) -> None:
        self._photo, self._job, self._options = photo, job, job.options
        self._base = job.out / photo.name
        self._file = self._base.with_name(f"{self._base.name}.json")
        self._receipt = read_receipt(self._base)
        self._saved = self._read_saved()
        self._remarks: list[str] = []
        self._earlier, self._reshot = self._find_earlier()
        noted = self._receipt.run if self._receipt and not self._reshot else Run()
        self._coverage = self._options.coverage or (None if self._options.force else noted.coverage)
        self._same_coverage = self._coverage == noted.coverage

    def draft(self) -> Draft:
        path, original = self._photo.path, self._find_original()
        place = place_of(path, read_links(path.parent).mark)
        run = Run(place, stamp(path), self._coverage, self._options.with_photo)
        layout = self._layout(original and original[1])
        seen = self._saved.files_seen if self._saved else {}
        return Draft(
            self._photo,
            replace(layout, files_seen=dict(seen)),
            run,
            self._saved,
            original,
            self._reshot,
            first=not (self._saved or self._receipt or self._photo.holds_name),
            by_product=self._by_product(layout),
            remarks=self._remarks,
        )

    @once
    def _identity(self) -> Identity:
        return identify(self._photo.path)

    @once
    def _analysis(self) -> Analysis:
        return self._job.predictor.analyse(self._photo.path, coverage=self._coverage)

    @once
    def _prediction(self) -> Layout:
        return self._job.predictor.predict(self._analysis)

    def _read_saved(self) -> Layout | None:
        try:
            return Layout.load(self._file)
        except LayoutError as cause:
            missing = cause.code in ("file_not_found", "empty_file") or not self._file.exists()
            if missing or self._options.force:
                return None
            message = f"{cause.message}. It is left as it is: mend or delete it, or pass --force"
            raise LayoutError(cause.code, message, self._file) from cause

    def _find_earlier(self) -> tuple[Layout | None, bool]:
        """This name's layout if it is of this photo, and whether it is of one that it replaced."""
        noted = self._receipt.layout if self._receipt else None
        # Deleting a person's layout file asks for a new prediction.
        earlier = self._saved or (None if noted and is_persons_work(noted) else noted)
        if earlier is None:
            return None, False
        owner = earlier.photo
        # A typed layout names no photo, so it goes with the first one that it was used for.
        if noted and owner.sha256 in (None, noted.photo.sha256):
            owner = noted.photo
        if owner.sha256 is None or self._identity.matches(owner.sha256, owner.picture_sha256):
            return (_with_options_known(earlier, noted) if noted else earlier), False
        if not self._photo.holds_name:
            raise NameTaken
        return None, True

    @once
    def _others(self) -> dict[Path, Layout]:
        """The photo's layouts elsewhere. A dataset's label must not pass for the model's answer."""
        files = () if self._options.force else self._photo.other_layouts
        return {
            file: layout
            for file in files
            if (layout := load_saved(file))
            and (layout.model is not None or layout.edited)
            and self._identity.matches(layout.photo.sha256, layout.photo.picture_sha256)
        }

    def _find_original(self) -> tuple[Path, Layout] | None:
        if not self._others:
            return None
        files = [*([self._file] if self._saved and not self._reshot else []), *self._others]
        file = original_among(files, self._file)
        if file == self._file and original_among(files) != file:
            self._remarks.append("Another folder has a later correction; this one's own is used.")
        return (file, self._others[file]) if file and file in self._others else None

    def _given_before(self) -> Heights:
        """The heights of an earlier run, into this folder or else into another."""
        layouts = filter(None, [self._earlier, *self._others.values()])
        return next(filter(any, map(_option_heights, layouts)), _NO_HEIGHTS)

    def _layout(self, original: Layout | None) -> Layout:
        kept, heights = original or self._earlier, self._options.heights
        measured = kept is not None and kept.scale.source == "measured"
        if heights == _NO_HEIGHTS and not (measured or self._options.force):
            heights = self._given_before()
        if kept is None or self._options.force:
            return with_option_heights(self._afresh(), *heights)
        if original or is_corrected(kept) or self._stands(kept):
            layout = pointing_at(kept, self._identity)
        else:
            layout = self._predicted_again(pointing_at(kept, self._identity))
        if heights in (_NO_HEIGHTS, _option_heights(layout)):
            return layout
        if layout.has_typed_scale:
            self._remarks.append("A length typed for this room outranks the height given here.")
        return with_option_heights(layout, *heights)

    def _stands(self, layout: Layout) -> bool:
        """Whether the model would give the same room again."""
        given = _option_heights(layout)
        # Two heights move the ceiling, and only the model knows where it was.
        moved_ceiling = all(given) and self._options.heights not in (_NO_HEIGHTS, given)
        same_model = layout.model == self._job.predictor.model_id
        return same_model and self._same_coverage and not moved_ceiling

    def _afresh(self) -> Layout:
        """A new prediction. Tags and other programs' keys are no corrections, so they stay."""
        layout, saved = self._prediction, self._saved
        if saved is None:
            return layout
        tags = tuple(tag for tag in saved.tags if tag != LEFT_OUT)
        return replace(layout, tags=tags, other_keys=saved.other_keys)

    def _predicted_again(self, earlier: Layout) -> Layout:
        layout = self._prediction.with_notes_of(earlier)
        if self._options.heights != _NO_HEIGHTS:
            return layout
        if (given := _option_heights(earlier)) != _NO_HEIGHTS:
            return with_option_heights(layout, *given)
        if earlier.scale.basis in ("tripod", "pooled"):
            room = layout.room.at_camera_height(earlier.camera_height)
            return at_scale(layout, room, earlier.scale)
        return layout

    def _by_product(self, layout: Layout) -> bytes | None:
        if (wanted := self._job.by_product) is None:
            return None
        picture = layout.photo.picture_sha256 or layout.photo.sha256
        sources = picture, self._job.predictor.model_id, self._coverage
        data = None if self._options.force else wanted.read(self._base, *sources)
        if data is None:
            data = wanted.make(self._analysis, self._prediction)
            if self._options.with_photo:
                wanted.keep(self._base, data, *sources)
        if not self._options.with_photo:
            wanted.path(self._base).unlink(missing_ok=True)
        return data


def _with_options_known(layout: Layout, noted: Layout) -> Layout:
    """An edited first-version file does not say whether its height was typed. Its receipt may."""
    if layout.changes or not layout.edited or noted.edited or len(layout.measurements) != 1:
        return layout
    as_options = (replace(layout.measurements[0], source="option"),)
    return replace(layout, measurements=as_options) if as_options == noted.measurements else layout


def _option_heights(layout: Layout) -> Heights:
    given = {known.of: known.metres for known in layout.measurements if known.source == "option"}
    return given.get("camera_height"), given.get("room_height")
