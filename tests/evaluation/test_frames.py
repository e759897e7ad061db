from dataclasses import replace

import numpy as np
import pytest

from panoplan.datasets.corner_list import room_from_corners
from panoplan.datasets.sample import Sample
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.frames import random_pose
from panoplan.evaluation.scoring import RoomScorer
from panoplan.geometry.frame import PhotoFrame, direction_to_angles, pose_rotation, yaw_rotation
from panoplan.layout.layout import Layout


def tilted(pitch, roll):
    return replace(PhotoFrame.whole(), levelling=pose_rotation(pitch, roll))


def test_a_perfect_answer_on_a_posed_photo_is_perfect(l_room):
    for seed in range(5):
        sample = Sample("a", Layout(l_room, frame=tilted(7, -20)))
        pose = random_pose(sample, 12, seed)
        # A perfect leveller finds the vertical, and keeps the posed photo's centre at +Y.
        to_level = sample.layout.frame.levelling @ pose.T
        heading, pitch = direction_to_angles(to_level[:, 1])
        levelling = yaw_rotation(-heading) @ to_level
        assert abs(np.degrees(pitch)) <= 12
        answer = Answer(Layout(l_room.turned(-heading)), levelling @ pose)
        row, _ = RoomScorer(sample).answered(answer)
        assert (row.iou_3d, row.tilt_degrees, row.junction) == pytest.approx((100, 0, 1), abs=1e-4)


def test_a_pose_depends_only_on_the_name_and_the_seed(l_room):
    def pose(name, seed):
        return random_pose(Sample(name, Layout(l_room)), 12, seed)

    assert (pose("a", 1) == pose("a", 1)).all()
    assert not np.allclose(pose("a", 1), pose("a", 2))
    assert not np.allclose(pose("a", 1), pose("b", 1))


def test_a_label_clicked_on_a_tilted_photo(l_room):
    """Read as if level, the label is a warped room. The true room still meets it in the photo."""
    frame = tilted(1.5, -1)
    corners = frame.to_pixels(l_room.corners_3d())
    sample = Sample("a", Layout(room_from_corners(corners)), corner_pixels=corners)
    row, _ = RoomScorer(sample).answered(Answer(Layout(l_room), frame.levelling))
    assert 85 < row.iou_3d < 95
    assert (row.reprojected_iou_3d, row.junction) == pytest.approx((100, 1))
    assert row.tilt_degrees == pytest.approx(1.80, abs=0.01)
