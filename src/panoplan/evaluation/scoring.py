"""All of one room's scores."""

from panoplan.datasets.groups import groups_of
from panoplan.datasets.sample import Sample
from panoplan.errors import PanoplanError
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.frames import Placed, place
from panoplan.evaluation.metrics import depth_scores, iou_3d, ious, visible_ious
from panoplan.evaluation.openings import count_openings
from panoplan.evaluation.pixel_metrics import (
    Picture,
    corner_error,
    junction_f,
    picture_of,
    pixel_error,
    plane_f,
    wireframe_f,
)
from panoplan.evaluation.report import RAW, CameraHeights, Problem, RoomRow, Scores
from panoplan.layout.layout import Layout

_NEED_CAMERA_INSIDE = (
    "visible_iou_2d",
    "visible_iou_3d",
    "delta_1",
    "junction",
    "wireframe",
    "plane",
)
_NEED_WALLS = ("corner_error", "junction", "wireframe", "plane", "corner_count_error")


class RoomScorer:
    """Scores answers against one label. `depth_width` is the grid of RMSE and δ1."""

    def __init__(self, sample: Sample, depth_width: int = 1024) -> None:
        self._sample, self._depth_width = sample, depth_width
        self._picture: Picture | None = None
        if sample.room.contains_camera:
            self._picture = picture_of(sample.room, corners=sample.corner_pixels)

    def scores(self, placed: Placed | None, fitted: bool = True) -> Scores:
        """With no room, every score is 0 and every error undefined.

        An outline that was not `fitted` has no corners or walls to count.
        """
        truth = self._sample.room
        values: dict[str, float | None] = {"iou_2d": 0, "iou_3d": 0, "reprojected_iou_3d": 0}
        if self._picture is not None:
            values |= dict.fromkeys(_NEED_CAMERA_INSIDE, 0)
        if placed is not None:
            room, reprojected = placed.room, placed.reprojected()
            flat, solid = ious(truth, room)
            values |= {
                "iou_2d": 100 * flat,
                "iou_3d": 100 * solid,
                "reprojected_iou_3d": 100 * iou_3d(truth, reprojected or room),
                "corner_count_error": abs(len(room.floor_polygon) - len(truth.floor_polygon)),
            }
            if self._picture is not None and room.contains_camera:
                values |= self._scores_in_sight(self._picture, placed, fitted)
        return Scores(**(values if fitted else values | dict.fromkeys(_NEED_WALLS)))

    def _scores_in_sight(self, true: Picture, placed: Placed, fitted: bool) -> dict[str, float]:
        truth, picture = self._sample.room, picture_of(placed.room, placed.frame)
        flat, solid = visible_ious(truth, placed.room)
        rmse, delta_1 = depth_scores(truth, placed.room, self._depth_width)
        values = {
            "visible_iou_2d": 100 * flat,
            "visible_iou_3d": 100 * solid,
            "rmse": rmse,
            "delta_1": delta_1,
            "pixel_error": 100 * pixel_error(true, picture),
        }
        if fitted:
            values["junction"] = junction_f(true, picture)
            values["wireframe"] = wireframe_f(true, picture)
            values["plane"] = plane_f(true, picture)
            if (error := corner_error(true, picture)) is not None:
                values["corner_error"] = 100 * error
        return values

    def _row(self, placed: Placed | None, fitted: bool) -> RoomRow:
        sample = self._sample
        room = placed.room if placed else None
        return RoomRow(
            **dict(self.scores(placed, fitted)),
            name=sample.name,
            groups=groups_of(sample),
            tags=list(sample.tags),
            true_area=sample.room.area,
            openings=count_openings(sample.room, room) if sample.openings_labelled else None,
        )

    def answered(self, answer: Answer, fitted: bool = True) -> tuple[RoomRow, Placed]:
        sample, record = self._sample, answer.record
        placed = place(record.room, answer.levelling, sample)
        row = self._row(placed, fitted)
        row.area, row.corners = placed.room.area, len(placed.room.floor_polygon)
        row.tilt_degrees, row.confidence = placed.tilt_degrees, record.confidence
        row.warnings = [warning.code for warning in record.warnings]
        row.fallback_fits = _fallback(record)
        for name, other in answer.other_fits.items():
            refitted = place(other.room, answer.levelling, sample) if other else None
            scores = self.scores(refitted, name != RAW)
            row.fitters[name] = scores.model_copy(update={"fallback_fits": _fallback(other)})
        if sample.has_true_scale and record.scale.source == "estimated":
            row.camera_height = CameraHeights(
                true=sample.room.camera_height,
                estimated=record.room.camera_height,
                interval=record.scale.camera_height_interval,
            )
        return row, placed

    def unanswered(self, error: PanoplanError, fitters: tuple[str, ...], fitted: bool) -> RoomRow:
        row = self._row(None, fitted)
        row.error = Problem(name=row.name, code=error.code, message=error.message)
        row.fitters = {name: self.scores(None, name != RAW) for name in fitters}
        return row


def _fallback(record: Layout | None) -> float | None:
    return (
        None if record is None else 100.0 * any(it.code == "fallback_fit" for it in record.warnings)
    )
