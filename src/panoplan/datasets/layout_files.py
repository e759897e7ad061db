"""Our own format: layout files that lie beside their photos or refer to them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from panoplan.datasets.folders import photos_by_stem, relative_name, split_folders
from panoplan.datasets.sample import Entry, Sample, Selection, attempt, dropped
from panoplan.errors import DatasetError, LayoutError, LayoutWarning
from panoplan.layout.finding import peek
from panoplan.layout.home_file import HOME_FILE
from panoplan.layout.layout import LEFT_OUT, PhotoReference
from panoplan.layout.layout_file import read_layout
from panoplan.panorama.identity import identify
from panoplan.system.files import is_file
from panoplan.system.folders import NOTES_FOLDER, files_under

SUBSETS = ("checked", "all")

_MODEL_MADE = LayoutWarning(
    "model_made",
    "The shape is a model's own unchecked answer, so scoring against it flatters that model.",
)
_NO_LABEL = (
    "nobody corrected or checked the predicted outline; do so in panoplan view, or ask for the "
    "subset 'all'"
)


def read_layout_files(root: Path, selection: Selection) -> Iterator[Entry]:
    entries: list[Entry] = []
    photos: dict[Path, dict[str, Path]] = {}
    for top in split_folders(root, selection.splits):
        for label in files_under(top, ".json"):
            if label.name == HOME_FILE and peek(label)[0] == "home":
                continue
            if label.parent not in photos:
                photos[label.parent] = photos_by_stem(label.parent)
            name = relative_name(label, root)
            entries.append(
                attempt(name, _read_sample, name, label, photos[label.parent], selection)
            )
        for photo, label in _labels_elsewhere(top, root):
            name = relative_name(photo, root)
            entries.append(attempt(name, _read_sample, name, label, {label.stem: photo}, selection))
    # One file can't tell "no openings" from "openings not labelled", but a whole dataset can.
    labelled = any(isinstance(each, Sample) and each.room.openings for each in entries)
    for each in entries:
        yield replace(each, openings_labelled=labelled) if isinstance(each, Sample) else each


def _labels_elsewhere(folder: Path, root: Path) -> Iterator[tuple[Path, Path]]:
    """Each photo whose layouts all lie in output folders outside `root`, and the one to use."""
    if not (folder / NOTES_FOLDER).is_dir():
        return
    from panoplan.inference.batch.discovery import Discovery
    from panoplan.inference.batch.locating import locate

    for found in locate([folder], None, Discovery()):
        files = [saved.file for saved in found.current if is_file(saved.file)]
        if files and not any(file.is_relative_to(root) for file in files):
            yield found.photo, files[0]


def _read_sample(name: str, label: Path, photos: dict[str, Path], selection: Selection) -> Entry:
    try:
        record = read_layout(label)
    except LayoutError as error:
        if error.code == "not_a_layout" and label.stem not in photos:
            return dropped(name, error.code, "the file is no layout, and has no photo")
        raise
    if selection.subset == "checked" and not record.checked:
        return dropped(name, "not_checked", "no one has marked it as right")
    if LEFT_OUT in record.tags:
        return dropped(name, LEFT_OUT, "a person left it out")
    model_made = record.model is not None and not (record.reshaped or record.checked)
    if model_made and selection.subset != "all":
        return dropped(name, _MODEL_MADE.code, _NO_LABEL)
    notes = (_MODEL_MADE,) if model_made else ()
    image = _find_photo(record.photo, photos.get(label.stem))
    label_alone = replace(record, model=None, confidence=None, edited=False, checked=False)
    return Sample(name, replace(label_alone, photo=PhotoReference(image), warnings=notes))


def _find_photo(reference: PhotoReference, beside: Path | None) -> Path | None:
    places = [beside]
    if reference.path is not None:
        # `predict` puts an overlay named <stem>.png here, which must not pass for a moved photo.
        moved = beside is not None and beside.name == reference.path.name
        places = [reference.path, beside if moved else None]
    found = [place for place in places if place is not None and is_file(place)]
    digests = reference.sha256, reference.picture_sha256
    for place in found:
        if reference.sha256 is None or identify(place).matches(*digests):
            return place
    if found:
        raise DatasetError(
            "photo_changed",
            f"{found[0].name} is not the photo that was labelled; if it was only resized or saved "
            "again, set the label's photo.sha256 to null",
        )
    return None
