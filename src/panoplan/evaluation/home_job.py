"""Scoring whole homes, as `panoplan evaluate --homes` does."""

import json
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from panoplan.datasets.homes import LabelledHome, open_homes
from panoplan.datasets.sample import Skipped
from panoplan.errors import DatasetError, PanoplanError
from panoplan.evaluation.home_scoring import HomeScore, score_home
from panoplan.evaluation.tables import UNDEFINED, Table
from panoplan.layout.home import Home
from panoplan.layout.home_file import HOME_FILE

FORMAT_VERSION = 1
_FIGURES = {
    "placed": "Photos placed, %",
    "wrong": "Photos wrong, %",
    "position_error": "Median error of a position, cm",
    "storeys_right": "Homes with the storeys right, %",
    "floor_iou": "Floor IoU",
    "rooms_found": "Rooms found, %",
    "every_room_once": "Homes with every room found once, %",
    "length_error": "Median error of a room's length, %",
    "area_error": "Median error of a home's area, %",
    "types_right": "Photos whose room has the right type, %",
}


def summarise(scores: Sequence[HomeScore]) -> dict[str, float | None]:
    """The `_FIGURES`, over all the homes together."""

    def share(part: str, whole: str | None = None) -> float | None:
        total = sum(getattr(score, whole) for score in scores) if whole else len(scores)
        return 100 * sum(getattr(score, part) for score in scores) / total if total else None

    def middle(values: list[float]) -> float | None:
        return 100 * float(np.median(values)) if values else None

    return {
        "placed": share("placed", "photos"),
        "wrong": share("wrong", "photos"),
        "position_error": middle([error for score in scores for error in score.position_errors]),
        "storeys_right": share("storeys_right"),
        "floor_iou": share("shared_floor", "united_floor"),
        "rooms_found": share("rooms_found", "rooms"),
        "every_room_once": share("every_room_once"),
        "length_error": middle([error for score in scores for error in score.length_errors]),
        "area_error": middle([score.area_error for score in scores]),
        "types_right": share("types_right", "typed"),
    }


@dataclass(frozen=True)
class HomeReport:
    scores: tuple[HomeScore, ...]
    skipped: tuple[Skipped, ...]
    """Homes whose labels can't be read, and so are not scored."""
    failed: tuple[Skipped, ...]
    """Homes with no answer, which score nothing."""

    @property
    def figures(self) -> dict[str, float | None]:
        return summarise(self.scores)

    def table(self) -> Table:
        rows = [
            [_FIGURES[key], UNDEFINED if value is None else f"{value:.1f}"]
            for key, value in self.figures.items()
        ]
        title = f"{len(self.scores)} homes, {sum(score.photos for score in self.scores)} photos"
        return Table(title, ["Measure", "Result"], rows)

    def to_json(self) -> str:
        homes = [asdict(score) | {"figures": summarise([score])} for score in self.scores]
        document = {
            "kind": "home_report",
            "format_version": FORMAT_VERSION,
            "figures": self.figures,
        }
        left = {
            "skipped": list(map(asdict, self.skipped)),
            "failed": list(map(asdict, self.failed)),
        }
        return json.dumps(document | {"homes": homes} | left, indent=1)


@dataclass(frozen=True)
class HomeJob:
    """Each home is joined given its camera's usual height, unless `predictions` holds the answers.

    That is a folder like the dataset's, with a `home.json` for each home.
    """

    dataset: str | Path
    _: KW_ONLY
    model: str | Path | None = None
    predictions: str | Path | None = None
    split: str | None = None
    limit: int | None = None
    threads: int | None = None

    def run(self, progress: Callable[[int, int], None] = lambda done, total: None) -> HomeReport:
        entries = list(islice(open_homes(self.dataset, self.split), self.limit))
        if not entries:
            raise DatasetError("no_labels", "it holds no labelled homes", self.dataset)
        homes = [entry for entry in entries if isinstance(entry, LabelledHome)]
        scores, failed = [], []
        for done, home in enumerate(homes):
            progress(done, len(homes))
            try:
                joined = self._answer(home)
            except PanoplanError as error:
                if error.code in ("no_such_model", "bad_model", "newer_model"):
                    raise
                failed.append(Skipped(home.name, error.code, error.message))
                joined = Home(())
            scores.append(score_home(home.name, home.truth, joined))
        skipped = tuple(entry for entry in entries if isinstance(entry, Skipped))
        return HomeReport(tuple(scores), skipped, tuple(failed))

    def _answer(self, home: LabelledHome) -> Home:
        if self.predictions is not None:
            return Home.load(Path(self.predictions, home.name, HOME_FILE))
        from panoplan.joining.joiner import join_unseen

        photos = {photo.name: photo.photo.path for photo in home.truth.photos if photo.photo.path}
        return join_unseen(photos, home.truth.camera_height, self.model, self.threads)
