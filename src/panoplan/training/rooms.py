"""Which rooms a run learns from and validates on."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import Field

from panoplan.datasets.reading import open_dataset
from panoplan.datasets.sample import Dataset, Sample
from panoplan.errors import DatasetError
from panoplan.system.cpus import available_cpus
from panoplan.training.recipe import Reporter
from panoplan.training.settings import LoopSettings

_HELD_OUT_SHARE = 0.1
_RENDERED_ROOMS = 5000
PHOTOS_PER_HOME = 4


class RoomSettings(LoopSettings):
    rooms: int | None = Field(None, gt=1)
    """How many to render, or the most to take from a dataset."""
    homes: int = Field(0, ge=0)
    """How many homes to render as well, with `PHOTOS_PER_HOME` photos from each."""
    render_seed: int = Field(1, ge=0)
    render_width: int = Field(896, ge=256, multiple_of=8)
    render_on_table: float = Field(0.04, ge=0, le=1)
    """The share of renders whose camera stands on furniture."""
    render_outdoors: float = Field(0.02, ge=0, le=1)
    validation: str | None = None
    """A dataset to validate on. By default the `val` split, or else rooms held out of training."""
    validation_rooms: int = Field(100, gt=0)
    """The most to hold out; never more than a tenth."""
    layout: str | None = None
    subset: str | None = None


@dataclass(frozen=True)
class RoomSplit:
    train: tuple[Sample, ...]
    validation: tuple[Sample, ...]
    non_rooms: tuple[Sample, ...] = ()

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for each in (*self.train, *self.validation):
            shape = each.room.floor_polygon.round(3).tolist(), round(each.room.room_height, 3)
            digest.update(repr((each.name, shape)).encode())
        return digest.hexdigest()[:16]


def choose_rooms(
    dataset: Path | None, settings: RoomSettings, run: Path, reporter: Reporter
) -> RoomSplit:
    """Split a dataset, or rooms rendered into `run`. Whatever is left out is reported."""
    path = _render(run / "rooms", settings, reporter) if dataset is None else dataset
    read = partial(open_dataset, layout=settings.layout, subset=settings.subset)

    def read_split(root: Path, split: str) -> Dataset | None:
        try:
            return read(root, split)
        except DatasetError as error:
            if error.code != "no_such_split" and (error.code, split) != ("no_labels", "val"):
                raise
            return None

    official = read_split(path, "train")
    if official is None and path.name != "test" and read_split(path, "test") is not None:
        message = "it has a test split but no train split; name the folder to train on"
        raise DatasetError("no_such_split", message, path)
    if official is None and dataset is not None:
        reporter.note("the dataset has no train split, so all of it is used")
    source = official or read(path)
    train = _usable(source, reporter, fewest=2)[: None if dataset is None else settings.rooms]
    held: Dataset | None
    if settings.validation is not None:
        held = read_split(Path(settings.validation), "val") or read(settings.validation)
    else:
        held = official and read_split(path, "val")
    if held is None:
        train, validation = _hold_out(train, settings.validation_rooms)
    else:
        validation = _usable(held, reporter)
    reporter.note(f"{len(train):,} rooms to learn from, {len(validation):,} to validate on")
    return RoomSplit(tuple(train), tuple(validation), source.non_rooms)


def _render(folder: Path, settings: RoomSettings, reporter: Reporter) -> Path:
    # Imported here, so that training on a dataset does not wait for Numba.
    from panoplan.synthetic.settings import HomeSettings, SynthSettings
    from panoplan.synthetic.writing import write_homes, write_rooms

    count = settings.rooms or _RENDERED_ROOMS
    write_rooms(
        folder,
        count,
        settings.render_seed,
        SynthSettings(
            width=settings.render_width,
            on_table=settings.render_on_table,
            outdoors=settings.render_outdoors,
        ),
        settings.threads or available_cpus(),
        lambda done, total: reporter.progress("rendering", done, total),
    )
    if settings.homes:
        write_homes(
            folder / "shots",
            settings.homes,
            settings.render_seed,
            HomeSettings(width=settings.render_width, shoot="scattered", photos=PHOTOS_PER_HOME),
            settings.threads or available_cpus(),
            lambda done, total: reporter.progress("rendering homes", done, total),
        )
    return folder


def _usable(dataset: Dataset, reporter: Reporter, fewest: int = 1) -> list[Sample]:
    usable, left_out = [], [str(each) for each in dataset.skipped]
    for sample in dataset.samples:
        if sample.image is None:
            left_out.append(f"{sample.name}: its photo is absent")
        elif not sample.room.contains_camera:
            left_out.append(f"{sample.name}: the camera is outside the room")
        else:
            usable.append(sample)
    for line in left_out:
        reporter.note(f"skipped {line}")
    counts = Counter(each.code for each in dataset.dropped)
    messages = {each.code: each.message for each in dataset.dropped}
    causes = [f"{count:,} left out: {messages[code]}" for code, count in counts.most_common()]
    for cause in causes:
        reporter.note(cause)
    if causes and len(usable) < fewest:
        raise DatasetError("no_rooms", f"too few rooms are left; {'; '.join(causes)}", dataset.path)
    if left_out or dataset.dropped:
        reporter.note(f"{len(left_out):,} labels skipped, {len(dataset.dropped):,} filtered out")
    return usable


def _hold_out(samples: Sequence[Sample], most: int) -> tuple[list[Sample], list[Sample]]:
    """By the names' hashes, so that runs with different seeds share one validation set."""
    count = min(most, max(1, int(len(samples) * _HELD_OUT_SHARE)))
    ranked = sorted(samples, key=lambda each: hashlib.sha256(ascii(each.name).encode()).digest())
    held = {each.name for each in ranked[:count]}
    return (
        [each for each in samples if each.name not in held],
        [each for each in samples if each.name in held],
    )
