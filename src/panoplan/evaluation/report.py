"""What an evaluation found: the content of its JSON file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from panoplan.datasets.documents import Document, parse
from panoplan.errors import DatasetError
from panoplan.exports.overwriting import write_files
from panoplan.system.files import read_json

REPORT_LIMIT_BYTES = 256 << 20
RAW = "raw"
"""The fitter that fits nothing, and so gives the scores before wall fitting."""
AVERAGE = "average"
"""iBARLE's group average: the unweighted mean of a division's groups."""


@dataclass(frozen=True)
class Metric:
    title: str
    digits: int
    unit: str = ""


METRICS = {
    "iou_2d": Metric("2D IoU", 2, " %"),
    "iou_3d": Metric("3D IoU", 2, " %"),
    "visible_iou_2d": Metric("Visible 2D IoU", 2, " %"),
    "visible_iou_3d": Metric("Visible 3D IoU", 2, " %"),
    "reprojected_iou_3d": Metric("Reprojected 3D IoU", 2, " %"),
    "rmse": Metric("RMSE", 3, " m"),
    "delta_1": Metric("δ1", 3),
    "corner_error": Metric("CE", 2, " %"),
    "pixel_error": Metric("PE", 2, " %"),
    "junction": Metric("Junction", 3),
    "wireframe": Metric("Wireframe", 3),
    "plane": Metric("Plane", 3),
    "corner_count_error": Metric("Corners off", 2),
    "fallback_fits": Metric("Fallback fits", 1, " %"),
}
MAIN_METRICS = ("iou_2d", "iou_3d", "rmse", "delta_1", "corner_count_error")


class Scores(Document):
    """IoUs, CE and PE are in percent, and RMSE in metres. None means that it is undefined."""

    iou_2d: float | None = None
    iou_3d: float | None = None
    visible_iou_2d: float | None = None
    visible_iou_3d: float | None = None
    reprojected_iou_3d: float | None = None
    rmse: float | None = None
    delta_1: float | None = None
    corner_error: float | None = None
    pixel_error: float | None = None
    junction: float | None = None
    wireframe: float | None = None
    plane: float | None = None
    corner_count_error: float | None = None
    fallback_fits: float | None = None
    """Where the fitter found no room, and the outline was traced instead."""

    def value(self, metric: str) -> float | None:
        return getattr(self, metric)


class Means(Scores):
    rooms: int
    answered: int
    boxes: int
    """The rooms that have a corner error."""
    iou_3d_standard_error: float | None = None


class Problem(Document):
    name: str
    code: str
    message: str


class OpeningCounts(Document):
    true: int
    predicted: int
    matched: int


class OpeningScores(OpeningCounts):
    precision: float | None
    recall: float | None
    f1: float | None


class CameraHeights(Document):
    true: float
    estimated: float
    interval: tuple[float, float] | None


class RoomRow(Scores):
    name: str
    groups: dict[str, str]
    tags: list[str]
    true_area: float
    """In the label's own metres."""
    area: float | None = None
    corners: int | None = None
    tilt_degrees: float | None = None
    """Between the label's vertical and the answer's."""
    error: Problem | None = None
    """Why there is no answer."""
    confidence: float | None = None
    warnings: list[str] = Field(default=[])
    camera_height: CameraHeights | None = None
    openings: dict[str, OpeningCounts] | None = None
    fitters: dict[str, Scores] = Field(default={})
    """The same analysis, fitted in the other ways."""


class ScaleScores(Document):
    """Errors of the camera height, and so of every length, in percent."""

    rooms: int
    median_error: float
    mean_error: float
    flat_median_error: float
    flat_mean_error: float
    interval_coverage: float | None


class ConfidenceScores(Document):
    rooms: int
    rank_correlation: float | None
    mean_gap: float
    """Mean confidence less mean 3D IoU, in points."""
    mean_absolute_gap: float


class WarningCounts(Document):
    """How often a warning fired, on scenes with and without the tag of the same name."""

    tagged: int
    fired_on_tagged: int
    untagged: int
    fired_on_untagged: int


class DatasetFacts(Document):
    name: str
    format: str
    split: str | None
    layout: str | None
    subset: str | None
    kept: int
    """Rooms that can be scored, before any limit."""
    skipped: list[Problem]
    dropped: list[Problem]
    notes: list[Problem]


class ModelFacts(Document):
    name: str
    id: str | None = None
    parameters: int | None = None
    budget: str | None = None
    fitters: list[str] = Field(default=[])
    """As asked for. The first gives the main scores."""


class Report(Document):
    report_version: Literal[1] = 1
    label: str
    overall: Means
    model: ModelFacts
    dataset: DatasetFacts
    protocol: str | None = None
    tilt_degrees: float | None = None
    seed: int = 0
    fitters: dict[str, Means] = Field(default={})
    groups: dict[str, dict[str, Means]] = Field(default={})
    openings: dict[str, OpeningScores] | None = None
    scale: ScaleScores | None = None
    confidence: ConfidenceScores | None = None
    warnings: dict[str, WarningCounts] = Field(default={})
    rooms: list[RoomRow] = Field(min_length=1)

    def to_bytes(self) -> bytes:
        text = json.dumps(self.model_dump(), indent=1, ensure_ascii=False, allow_nan=False)
        return f"{text}\n".encode(errors="backslashreplace")

    def save(self, path: Path) -> None:
        write_files({path: self.to_bytes()})

    @classmethod
    def load(cls, path: Path) -> "Report":
        document = read_json(path, REPORT_LIMIT_BYTES, DatasetError)
        if not isinstance(document, dict) or "report_version" not in document:
            raise DatasetError("not_a_report", "this is no report of `evaluate --json`", path)
        try:
            return parse(cls, document)
        except DatasetError as cause:
            raise DatasetError("bad_report", cause.message, path) from cause
