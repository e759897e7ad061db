import hashlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from panoplan.datasets.pixels import level_pixels
from panoplan.datasets.reading import open_dataset
from panoplan.geometry.frame import PhotoFrame, pose_rotation
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.layout_file import write_layout
from tests.datasets import trees


def reference(path):
    return PhotoReference(path, hashlib.sha256(path.read_bytes()).hexdigest())


def test_photos_are_found_beside_their_labels_or_by_reference(tmp_path, l_room):
    root = tmp_path / "rooms"
    beside = trees.photo(root / "flat/beside.jpg", 64)
    elsewhere = trees.photo(tmp_path / "photos/far.jpg", 64)
    write_layout(Layout(l_room, tags=("closet",)), root / "flat/beside.json")
    write_layout(Layout(l_room, photo=reference(elsewhere)), root / "far.json")
    write_layout(Layout(l_room, photo=PhotoReference(tmp_path / "a/gone.jpg")), root / "gone.json")
    write_layout(Layout(l_room, tags=("not_a_room",)), root / "park.json")
    for overlay in ("far.png", "gone.png", "flat/beside.png", "unlabelled.jpg"):
        trees.photo(root / overlay, 64)
    trees.write(root / "notes.json", {"seed": 1})
    trees.write(root / "cut.json", '{"floor_polygon": [')
    dataset = open_dataset(root)
    found = {each.name: each.image for each in dataset.samples}
    assert found == {"far": elsewhere, "gone": None, "flat/beside": beside}
    assert dataset.samples[-1].tags == ("closet",)
    assert all(each.openings_labelled for each in dataset.samples)
    parts = dataset.non_rooms, dataset.dropped, dataset.skipped
    assert [[each.name for each in part] for part in parts] == [["park"], ["notes"], ["cut"]]


def test_a_label_is_never_paired_with_another_photo(tmp_path, l_room):
    photo = trees.photo(tmp_path / "a.jpg", 64)
    write_layout(Layout(l_room, photo=reference(photo)), tmp_path / "a.json")
    trees.photo(photo, 128)
    assert [each.code for each in open_dataset(tmp_path).skipped] == ["photo_changed"]


def test_level_pixels_undo_the_labels_tilt(tmp_path, l_room):
    pixels = np.zeros((256, 512, 3), np.uint8)
    pixels[140:144, 254:258] = 255  # Level and ahead, for a camera that looks up by 10°.
    Image.fromarray(pixels).save(tmp_path / "a.png")
    frame = replace(PhotoFrame.whole(512, 256), levelling=pose_rotation(10, 0))
    write_layout(Layout(l_room, frame=frame), tmp_path / "a.json")
    level = level_pixels(open_dataset(tmp_path).samples[0], 1024)
    assert level.shape == (512, 1024, 3)
    assert np.argwhere(level[..., 0] > 128).mean(axis=0) == pytest.approx((255.5, 511.5), abs=0.7)


def test_a_models_own_answers_are_noted_and_can_be_left_out(tmp_path, l_room):
    answer = Layout(l_room, model="fast@0", confidence=0.8)
    write_layout(answer, tmp_path / "answer.json")
    write_layout(replace(answer, checked=True), tmp_path / "checked.json")
    write_layout(replace(answer, confidence=None, edited=True), tmp_path / "edited.json")
    assert [(it.name, it.code) for it in open_dataset(tmp_path).notes] == [("answer", "model_made")]
    assert [it.name for it in open_dataset(tmp_path, subset="checked").samples] == ["checked"]
