import errno
import json
import os
import shutil
import threading

import pytest

from panoplan import ExportError, Layout, LengthError, Predictor, SettingsError
from panoplan.inference import batch as batch_module
from panoplan.inference.batch import Batch
from panoplan.inference.batch_options import BatchOptions


def visible(folder):
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in paths if ".panoplan/" not in path)


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


def fail_writing(monkeypatch, ending, error):
    """Makes the next write of a file with this ending fail as the system would."""
    real = os.replace

    def failing(source, target):
        if str(target).endswith(ending):
            monkeypatch.setattr(os, "replace", real)
            raise error
        real(source, target)

    monkeypatch.setattr(os, "replace", failing)


def test_bad_files_are_named_and_the_rest_is_finished(run, photos, out, make_photo):
    make_photo(photos / "upstairs/bed room.jpg", 1)
    (photos / "empty.jpg").touch()
    (photos / "cut.jpg").write_bytes((photos / "room.jpg").read_bytes()[:3000])
    (photos / "room.xmp").touch()
    run([photos, photos / "gone.jpg"], threads=2, camera_height="150cm")

    rooms = [f"{name}.{end}" for name in ("room", "upstairs/bed room") for end in ("json", "svg")]
    assert visible(out) == ["panoplan-log.jsonl", *rooms]
    log = (out / "panoplan-log.jsonl").read_text()
    rows = {row["photo"]: row for row in map(json.loads, log.splitlines())}
    assert {photo: row["status"] for photo, row in rows.items()} == {
        "../in/gone.jpg": "failed",
        "../in/room.xmp": "passed_over",
        "../in/cut.jpg": "failed",
        "../in/empty.jpg": "failed",
        "../in/room.jpg": "done",
        "../in/upstairs/bed room.jpg": "done",
    }
    assert rows["../in/empty.jpg"]["code"] == "empty_file"
    assert rows["../in/room.jpg"]["area"] == pytest.approx(17, rel=0.02)
    assert rows["../in/room.jpg"]["scale_source"] == "measured"
    assert str(out.parent) not in log


def test_a_fault_on_one_photo_costs_only_that_photo(run, photos, make_photo, monkeypatch):
    make_photo(photos / "huge.jpg", 1)
    analyse = Predictor.analyse

    def exhausted(self, source, *args, **options):
        if source.name == "huge.jpg":
            raise MemoryError("no room")
        return analyse(self, source, *args, **options)

    monkeypatch.setattr(Predictor, "analyse", exhausted)
    assert [(each.status, each.code) for each in run()] == [
        ("failed", "unexpected"),
        ("done", None),
    ]


@pytest.mark.parametrize("formats", ["json,svg", "svg"])
def test_a_second_run_does_nothing(run, out, predicted, formats):
    run(formats=formats)
    written = (out / "room.svg").stat().st_ino
    assert statuses(run(formats=formats)) == ["unchanged"]
    assert predicted == ["room.jpg"]
    assert (out / "room.svg").stat().st_ino == written


def test_a_changed_photo_model_or_height_is_done_again(run, photos, make_photo, make_model):
    (first,) = run()
    make_photo(photos / "room.jpg", 1)
    (second,) = run()
    assert second.record.photo.sha256 != first.record.photo.sha256
    (third,) = run(model=make_model("other"))
    assert third.record.model.startswith("other@")
    (fourth,) = run(model=make_model("other"), camera_height=1.2)
    assert fourth.record.room.camera_height == 1.2
    assert statuses([second, third, fourth]) == ["done"] * 3


def test_missing_formats_and_new_units_need_no_model(run, out, predicted):
    run()
    layout = (out / "room.json").read_bytes()
    (out / "room.json").unlink()
    assert statuses(run(formats="json,svg,glb", units="imperial")) == ["done"]
    assert predicted == ["room.jpg"]
    assert (out / "room.json").read_bytes() == layout
    assert "ft²" in (out / "room.svg").read_text(encoding="utf-8")
    assert (out / "room.glb").read_bytes()[:4] == b"glTF"


def test_earlier_formats_follow_the_layout_in_their_own_style(run, out):
    run(formats="json,glb", with_photo=False, camera_height=1.5)
    before = (out / "room.glb").read_bytes()
    run(formats="json", camera_height=1.2, force=True)
    after = (out / "room.glb").read_bytes()
    assert after != before
    assert b"image/jpeg" not in after


def test_a_format_is_finished_only_with_its_companions(run, out):
    assert run(formats="obj")[0].files == ("room.obj", "room.mtl", "room.texture.png")
    (out / "room.mtl").unlink()
    assert statuses(run(formats="obj") + run(formats="obj")) == ["done", "unchanged"]


def test_a_corrected_layout_is_kept_and_feeds_the_other_formats(
    run, out, make_model, predicted, correct
):
    run()
    corrected = correct(out / "room.json")
    assert statuses(run(model=make_model("other"), camera_height=1.1)) == ["corrected"]
    assert (out / "room.json").read_bytes() == corrected
    assert "3.33 m" in (out / "room.svg").read_text(encoding="utf-8")
    assert predicted == ["room.jpg"]

    assert statuses(run(force=True)) == ["done"]
    assert not Layout.load(out / "room.json").edited
    assert "3.33 m" not in (out / "room.svg").read_text(encoding="utf-8")


def test_an_edit_in_a_text_editor_counts_and_a_typo_is_left_alone(run, out):
    run()
    document = json.loads((out / "room.json").read_text()) | {"room_height": 3.1}
    (out / "room.json").write_text(json.dumps(document))
    assert run(camera_height=1.2)[0].record.room.room_height == 3.1

    (out / "room.json").write_text(json.dumps(document)[:-1])
    assert run()[0].code == "bad_json"
    assert (out / "room.json").read_text() == json.dumps(document)[:-1]


def test_edits_are_neither_lost_nor_given_to_a_new_photo(run, photos, out, make_photo, correct):
    run()
    corrected = correct(out / "room.json")
    (photos / "room.jpg").write_bytes(b"no photo")
    assert statuses(run()) == ["failed"]
    assert (out / "room.json").read_bytes() == corrected

    make_photo(photos / "room.jpg", 1)
    (outcome,) = run()
    (kept,) = out.glob("room.corrected-*.json")
    assert kept.read_bytes() == corrected
    assert kept.name in outcome.message
    assert not Layout.load(out / "room.json").edited
    assert [(each.status, each.name) for each in run()] == [("unchanged", "room")]


def test_an_edit_made_during_the_run_wins(run, out, make_model, monkeypatch, correct):
    run()
    predict, saved = Predictor.predict, []

    def edited_meanwhile(*args, **options):
        saved.append(correct(out / "room.json"))
        return predict(*args, **options)

    monkeypatch.setattr(Predictor, "predict", edited_meanwhile)
    assert run(model=make_model("other"))[0].code == "edited_meanwhile"
    assert [(out / "room.json").read_bytes()] == saved


def test_moved_photos_keep_their_results(run, photos, out, predicted):
    run()
    moved = shutil.move(photos, photos.with_name("moved"))
    run(moved)
    assert Layout.load(out / "room.json").photo.path == moved / "room.jpg"
    assert predicted == ["room.jpg"]


@pytest.mark.parametrize("inside", [".", "out"])
def test_outputs_among_the_photos_neither_replace_nor_join_them(run, photos, make_photo, inside):
    original = make_photo(photos / inside / "room.png", 1).read_bytes()
    first = run(out=photos / inside, formats="json,png")
    assert [each.files[1] for each in first if each.name == "room"] == ["room.panoplan.png"]
    assert (photos / inside / "room.png").read_bytes() == original
    assert statuses(run(out=photos / inside, formats="json,png")) == ["unchanged"] * 2


def test_a_full_disk_stops_cleanly_and_a_rerun_finishes(run, photos, out, make_photo, monkeypatch):
    make_photo(photos / "attic.jpg", 1)
    fail_writing(monkeypatch, "room.json", OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(ExportError, match="disk is full"):
        run()
    assert visible(out) == ["attic.json", "attic.svg", "panoplan-log.jsonl"]
    assert statuses(run()) == ["unchanged", "done"]


def test_a_half_replaced_set_is_never_taken_for_finished(run, out, monkeypatch):
    run(camera_height=1.5)
    plan = (out / "room.svg").read_bytes()
    fail_writing(monkeypatch, "room.json", SystemExit())  # As a kill does, this skips all tidying.
    with pytest.raises(SystemExit):
        run(camera_height=1.2)
    assert (out / "room.svg").read_bytes() != plan
    (out / ".panoplan-0123.tmp").touch()
    os.utime(out / ".panoplan-0123.tmp", (0, 0))
    run(camera_height=1.5)
    assert (out / "room.svg").read_bytes() == plan
    assert visible(out) == ["panoplan-log.jsonl", "room.json", "room.svg"]


def test_one_tripod_gives_one_height(run, photos, out, make_photo, predicted, correct):
    make_photo(photos / "attic.jpg", 1)
    outcomes = run(same_tripod=True, force=True)
    assert [each.record.scale.basis for each in outcomes] == ["pooled"] * 2
    assert statuses(run(same_tripod=True)) == ["unchanged"] * 2

    correct(out / "attic.json")
    run(same_tripod=True)
    attic, room = Layout.load(out / "attic.json"), Layout.load(out / "room.json")
    assert (room.camera_height, room.scale.basis) == (attic.camera_height, "tripod")
    assert run()[1].record.camera_height == attic.camera_height
    assert sorted(predicted) == ["attic.jpg", "room.jpg"]


def test_photos_run_side_by_side_but_not_far_ahead(photos, out, make_model, monkeypatch):
    for index in range(40):
        (photos / f"{index}.jpg").touch()
    together, started = threading.Barrier(2, timeout=30), []

    def process(photo, job):
        started.append(photo)
        if len(started) <= 2:
            together.wait()
        return batch_module.Outcome(photo.path, "done")

    monkeypatch.setattr(batch_module, "process_photo", process)
    outcomes = Batch(photos, out, model=make_model(), threads=2).run()
    next(outcomes)
    outcomes.close()
    assert 2 <= len(started) <= 8


def test_a_file_is_no_output_folder(run, photos):
    with pytest.raises(ExportError, match="is a file"):
        run(out=photos / "room.jpg/plans")


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"camera_height": "160"}, LengthError),
        ({"camera_height": 2.0, "room_height": 1.9}, LengthError),
        ({"formats": "json,gif"}, ExportError),
        ({"units": "cubits"}, SettingsError),
        ({"coverage": "wide"}, SettingsError),
    ],
)
def test_bad_options_are_refused_before_any_photo(options, error):
    with pytest.raises(error):
        BatchOptions(**options)
