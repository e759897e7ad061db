"""On a private cluster on loopback. The object store is a folder behind pyarrow's interface."""

import json
import sys
from dataclasses import replace

import psutil
import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from panoplan import Layout, SettingsError
from panoplan.inference.batch import predict_batch
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.ray_session import ray_session

OPTIONS = {"formats": "json,svg,png", "camera_height": 1.4}
TABLES = ("panoplan-log.jsonl", "panoplan-results.parquet")


@pytest.fixture(scope="module")
def ray_batch(make_model):
    assert "ray" not in sys.modules, "Ray reads its loopback setting when it is first imported"
    with ray_session("local", cpus=1):
        from panoplan.inference.ray_batch import RayBatch

        def ray_batch(paths, out, **more):
            return RayBatch(paths, out, BatchOptions(**OPTIONS), model=make_model(), **more)

        yield ray_batch


@pytest.fixture
def photos(tmp_path, make_photo):
    for variant, name in enumerate(["a.jpg", "a.png", "b.jpg", "flat/c.jpg"]):
        make_photo(tmp_path / "in" / name, variant)
    make_photo(tmp_path / "in/b_thumb.jpg", width=320)
    (tmp_path / "in/empty.jpg").touch()
    return tmp_path / "in"


@pytest.fixture
def plain(photos, make_model):
    predict_batch(photos, photos.with_name("plain"), model=make_model(), threads=1, **OPTIONS)
    return photos.with_name("plain")


def outputs(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in TABLES)
    visible = (path for path in files if path.parent.name != ".panoplan")
    return {path.relative_to(folder): path.read_bytes() for path in visible}


def by_photo(rows):
    return {row["photo"]: row for row in rows}


def test_the_cluster_stays_on_loopback(ray_batch):
    import ray

    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]


def test_a_killed_worker_loses_nothing(ray_batch, photos, plain, tmp_path):
    batch = ray_batch(photos, tmp_path / "out")
    work, killed = batch._work, tmp_path / "killed"

    def die_once(photo):
        if photo.name == "b" and not killed.exists():
            killed.touch()
            psutil.Process().kill()
        return work(photo)

    batch._work = die_once
    assert len(list(batch.run())) == 6
    assert killed.exists()
    assert outputs(tmp_path / "out") == outputs(plain)


@pytest.mark.parametrize("object_store", [False, True])
def test_files_and_rows_equal_the_plain_run(ray_batch, photos, plain, tmp_path, object_store):
    store = fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem())
    paths = ("in", "out") if object_store else (photos, tmp_path / "out")
    list(ray_batch(*paths, filesystem=store if object_store else None).run())
    assert outputs(tmp_path / "out") == outputs(plain)
    log, table = (plain / TABLES[0]).read_text(), pq.read_table(tmp_path / "out" / TABLES[1])
    assert by_photo(table.to_pylist()) == by_photo(map(json.loads, log.splitlines()))


def test_an_object_store_keeps_names_and_edits(ray_batch, photos, tmp_path, make_photo):
    store, out = fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem()), tmp_path / "out"
    list(ray_batch("in", "out", filesystem=store).run())
    (out / "b.svg").write_text("retouched")
    for name in ("b", "flat/c"):
        replace(Layout.load(out / f"{name}.json"), checked=True).save(out / f"{name}.json")
    before = outputs(out)
    make_photo(photos / "flat/c.jpg", 7)
    (photos / "a.jpg").unlink()

    outcomes = ray_batch("in", "out", filesystem=store).run()
    assert {each.name: each.status for each in outcomes if each.record} == {
        "a~2": "unchanged",
        "b": "corrected",
        "flat/c": "done",
    }
    assert all(
        data in outputs(out).values() for path, data in before.items() if path.suffix == ".json"
    )
    assert not Layout.load(out / "flat/c.json").checked
    assert (out / "b.svg").read_text() == "retouched"
    with pytest.raises(SettingsError, match="apart"):
        ray_batch("in", "in/out", filesystem=store)


def test_two_collections_share_one_store(ray_batch, tmp_path, make_photo):
    store = fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem())
    names = []
    for variant, folder in enumerate(["one", "two"]):
        make_photo(tmp_path / folder / "R0010001.JPG", variant)
        names += (outcome.name for outcome in ray_batch(folder, "out", filesystem=store).run())
        (tmp_path / folder / "R0010001.JPG").unlink()
    assert names == ["R0010001", "R0010001~2"]
    assert len({Layout.load(tmp_path / f"out/{name}.json").photo.sha256 for name in names}) == 2


def test_a_photo_that_kills_its_worker_is_given_up_and_named(ray_batch, photos, tmp_path):
    batch = ray_batch([photos / "a.jpg", photos / "b.jpg", photos / "flat"], tmp_path / "out")
    work, deaths = batch._work, tmp_path / "deaths"

    def die_always(photo):
        if photo.name == "b":
            with deaths.open("a") as file:
                file.write("x")
            psutil.Process().kill()
        return work(photo)

    batch._work = die_always
    codes = {outcome.photo.name: outcome.code for outcome in batch.run()}
    assert codes == {"a.jpg": None, "b.jpg": "worker_died", "c.jpg": None}
    assert deaths.read_text() == "xxx"
