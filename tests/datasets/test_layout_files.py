import hashlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from panoplan.datasets.pixels import level_pixels
from panoplan.datasets.reading import open_dataset
from panoplan.editing.edits import apply_edit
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


def test_a_prediction_is_no_label_until_its_outline_is_corrected_or_checked(tmp_path, l_room):
    answer = Layout(l_room, model="fast@0", confidence=0.8)
    measured = answer.renamed("Hall").rescaled(camera_height=1.4)
    checked = apply_edit(answer, "set_checked", checked=True)
    layouts = {
        "answer": answer,
        "measured": apply_edit(measured, "type_room_height", text=2.5),
        "with_door": apply_edit(answer, "add_opening", kind="door", at=(0, 2.5)),
        "checked": checked,
        "left_out": apply_edit(checked, "set_left_out", left_out=True),
        "moved": apply_edit(answer, "move_wall", wall=1, grab=(0, 0), to=(-1, 0)),
        "older": replace(answer, confidence=None, edited=True),
    }
    for name, layout in layouts.items():
        write_layout(layout, tmp_path / f"{name}.json")
    labels = open_dataset(tmp_path)
    assert [sample.name for sample in labels.samples] == ["checked", "moved", "older"]
    assert sorted(entry.code for entry in labels.dropped) == ["left_out", *["model_made"] * 3]
    noted = open_dataset(tmp_path, subset="all").notes
    assert [note.name for note in noted] == ["answer", "measured", "with_door"]
    assert [it.name for it in open_dataset(tmp_path, subset="checked").samples] == ["checked"]
