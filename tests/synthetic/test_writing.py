"""A folder of rooms is repeatable and resumable, and loses nobody's work."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from panoplan.datasets.reading import open_dataset
from panoplan.errors import DatasetError, SettingsError
from panoplan.layout.home import Home
from panoplan.layout.layout_file import read_layout, write_layout
from panoplan.synthetic.generate import SynthSettings, render_room
from panoplan.synthetic.homes import HomeSettings, build_home
from panoplan.synthetic.writing import MANIFEST, write_homes, write_rooms

SMALL = SynthSettings(width=128)
HOMES = HomeSettings(width=128, shoot="scattered", photos=3)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_files_hold_the_render_and_its_label(tmp_path):
    assert write_rooms(tmp_path, 2, 3, SMALL) == 2
    rendered, photo = render_room(3, 1, SMALL), tmp_path / "room-3-000001.jpg"
    label = read_layout(photo.with_suffix(".json"))
    assert label.room.floor_polygon == pytest.approx(rendered.room.floor_polygon, abs=1e-3)
    assert len(label.room.openings) == len(rendered.room.openings)
    assert (label.tags, label.scale.source, label.frame.width) == (rendered.tags, "measured", 128)
    assert label.photo.sha256 == hashlib.sha256(photo.read_bytes()).hexdigest()
    assert abs(np.asarray(Image.open(photo), float) - rendered.image).mean() < 7


def test_workers_and_interruptions_change_nothing(tmp_path):
    write_rooms(tmp_path / "parallel", 7, 0, SMALL, workers=2)
    resumed, reports = tmp_path / "resumed", []
    write_rooms(resumed, 4, 0, SMALL)
    (resumed / "room-0-000002.json").unlink()
    assert write_rooms(resumed, 7, 0, SMALL, progress=lambda *now: reports.append(now)) == 4
    assert reports == [(done, 7) for done in range(3, 8)]
    assert contents(resumed) == contents(tmp_path / "parallel")


def test_a_corrected_label_is_kept_even_if_its_photo_is_rendered_again(tmp_path):
    write_rooms(tmp_path, 1, 0, SMALL)
    label = tmp_path / "room-0-000000.json"
    record = read_layout(label)
    write_layout(replace(record, room=record.room.scaled(1.1), edited=True), label)
    before = contents(tmp_path)
    label.with_suffix(".jpg").unlink()
    assert write_rooms(tmp_path, 1, 0, SMALL) == 1
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("seed", "settings", "cause"),
    [(1, SMALL, "seed 0"), (0, replace(SMALL, empty=0.5), "empty 0.1"), (0, SMALL, MANIFEST)],
)
def test_a_folder_never_mixes_settings(tmp_path, seed, settings, cause):
    write_rooms(tmp_path, 1, 0, SMALL)
    if cause == MANIFEST:
        (tmp_path / MANIFEST).unlink()
    before = contents(tmp_path)
    with pytest.raises(DatasetError, match=cause) as refusal:
        write_rooms(tmp_path, 2, seed, settings)
    assert refusal.value.code == "mixed_settings"
    assert contents(tmp_path) == before


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(DatasetError) as refusal:
        write_rooms(tmp_path / "notes", 1, 0, SMALL)
    assert refusal.value.code == "bad_folder"


@pytest.mark.parametrize(("count", "workers"), [(0, 1), (10**7, 1), (1, 0)])
def test_absurd_counts_write_nothing(tmp_path, count, workers):
    with pytest.raises(SettingsError):
        write_rooms(tmp_path / "rooms", count, 0, SMALL, workers)
    assert not (tmp_path / "rooms").exists()


def test_a_folder_of_homes_holds_their_plans_and_is_a_dataset_of_rooms(tmp_path):
    assert write_homes(tmp_path, 2, 5, HOMES) == 2
    built, folder = build_home(5, 1, HOMES), tmp_path / "home-5-000001"
    truth = Home.load(folder / "home.json")
    assert truth.area == pytest.approx(built.truth().area, abs=0.05)
    for photo in truth.photos:
        label = read_layout(folder / f"{photo.name}.json")
        assert photo.photo == label.photo and label.type is not None
        assert truth.layout_of(photo).floor_polygon == pytest.approx(label.floor_polygon, abs=0.01)
    dataset = open_dataset(tmp_path)
    assert len(dataset.samples) + len(dataset.non_rooms) == 6 and not dataset.skipped


@pytest.mark.parametrize("lost", ["home.json", "photo-002.jpg", "photo-001.json"])
def test_an_unfinished_home_is_finished(tmp_path, lost):
    write_homes(tmp_path, 1, 0, HOMES)
    folder = tmp_path / "home-0-000000"
    before = contents(folder)
    (folder / lost).unlink()
    assert [write_homes(tmp_path, 1, 0, HOMES) for _ in range(2)] == [1, 0]
    assert contents(folder) == before


def test_an_older_renderers_folder_is_read_but_never_added_to(tmp_path):
    write_rooms(tmp_path, 1, 0, SMALL)
    with pytest.raises(DatasetError, match="holds lone rooms"):
        write_homes(tmp_path, 1, 0, HOMES)
    (tmp_path / MANIFEST).write_text('{"renderer": 1, "seed": 0, "width": 128}')
    with pytest.raises(DatasetError, match="from renderer 1"):
        write_rooms(tmp_path, 2, 0, SMALL)
    assert len(open_dataset(tmp_path).samples) == 1
