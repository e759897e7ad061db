import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from panoplan.benchmark.drawn_home import drawn_home
from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.errors import ExportError, LayoutWarning
from panoplan.exports.options import ExportOptions
from panoplan.exports.tour.links import link_stops
from panoplan.exports.tour.pictures import PhotoPacker
from panoplan.exports.tour.stops import plan_tour
from panoplan.layout.layout import PhotoReference
from panoplan.panorama.resample import sphere_directions

MARKUP = "</script><b>$x"


def changed(home, change):
    """With `change` made to every photo."""
    storeys, loose = (
        tuple(replace(part, photos=tuple(map(change, part.photos))) for part in parts)
        for parts in (home.storeys, home.loose)
    )
    return replace(home, storeys=storeys, loose=loose)


def ways(home):
    links = link_stops(plan_tour(home, ExportOptions()))
    return {
        (stop.photo.name, link.kind, link.to.photo.name): link
        for stop, own in links.items()
        for link in own
    }


def data_of(page):
    return json.loads(re.search(rb'<script id="data"[^>]*>(.*?)</script>', page)[1])


@pytest.fixture
def shot_home(small_home, record, photographed):
    photo = photographed(record)
    return changed(small_home, lambda spot: replace(spot, photo=photo.photo, frame=photo.frame))


def test_links_go_through_doors_up_stairs_and_to_loose_rooms(small_home):
    found = ways(small_home)
    assert {way for way in found if way[1] != "walk"} == {
        ("hall", "door", "kitchen"),
        ("kitchen", "door", "hall"),
        ("hall", "stairs", "bedroom"),
        ("bedroom", "stairs", "hall"),
        ("kitchen", "jump", "closet"),
        ("closet", "jump", "kitchen"),
    }
    assert found["hall", "door", "kitchen"].at[:2] == pytest.approx([2, 1])
    assert found["hall", "stairs", "bedroom"].text == "Up to First floor"
    assert found["kitchen", "jump", "closet"].text == "Not joined: Closet"


def test_a_room_whose_photos_are_hidden_is_walked_through(record, photographed):
    home = drawn_home([photographed(record).photo.path] * 9)
    numbers = iter(range(9))
    home = changed(home, lambda spot: replace(spot, name=str(next(numbers)), hidden=spot.room == 2))
    found = ways(home)
    assert {end for way in found for end in way[::2]} == set("012678")
    assert ("1", "door", "6") in found
    assert ("1", "walk", "7") not in found, "two walls stand between them"


def test_a_hidden_photo_is_not_even_read_and_the_tour_starts_where_asked(shot_home, tmp_path):
    gone = PhotoReference(tmp_path / "gone.jpg", "0" * 64)
    home = changed(
        replace(shot_home, first_photo="bedroom"),
        lambda spot: replace(spot, hidden=True, photo=gone) if spot.name == "kitchen" else spot,
    )
    page = home.to_bytes("html")
    data = data_of(page)
    assert [stop["name"] for stop in data["stops"]] == ["Hall", "Bedroom", "Closet"]
    assert data["first"] == 1
    assert "Kitchen" in [room["name"] for room in data["levels"][0]["rooms"]]
    assert page.count(b'<script id="photo-') == 3
    assert tmp_path.name.encode() not in page


def test_with_no_photo_there_is_no_picture_and_text_stays_text(shot_home):
    home = replace(shot_home, name=MARKUP, warnings=(LayoutWarning("odd", "Look <twice>."),))
    sheet = SheetSettings(address=MARKUP, agency=MARKUP, colour="navy")
    page = home.to_bytes("html", with_photo=False, sheet=sheet)
    assert b"data:image" not in page
    assert b"<b>" not in page
    assert b"Look &lt;twice&gt;." in page
    assert b"--accent: #000080" in page
    archive = zipfile.ZipFile(io.BytesIO(home.to_bytes("pannellum.zip", with_photo=False)))
    assert archive.namelist() == ["tour.json"]


def test_a_home_with_every_photo_hidden_still_has_its_house(shot_home):
    home = changed(shot_home, lambda spot: replace(spot, hidden=True))
    data = data_of(home.to_bytes("html"))
    assert (data["first"], data["texture"], len(data["levels"])) == (None, "", 3)
    with pytest.raises(ExportError, match="no photo to show"):
        home.to_bytes("pannellum.zip")


def test_a_photo_keeps_to_its_share_however_fine_its_detail():
    noise = np.random.default_rng(0).integers(0, 256, (1024, 2048, 3), np.uint8)
    assert len(PhotoPacker(30).pack(noise)) <= 500_000
    assert Image.open(io.BytesIO(PhotoPacker(30).pack(noise // 64))).width == 2048


def test_pannellum_gets_level_pictures_and_true_bearings(small_home, record, photographed, frame):
    photo = photographed(record, frame)
    home = changed(small_home, lambda spot: replace(spot, photo=photo.photo, frame=frame))
    archive = zipfile.ZipFile(io.BytesIO(home.to_bytes("pannellum.zip")))
    tour = json.loads(archive.read("tour.json"))
    assert tour["escapeHTML"] is True
    hall = tour["scenes"]["photo-1"]
    # The door is due +X of a camera that faces 30°.
    assert 60 in [spot["yaw"] for spot in hall["hotSpots"] if spot["sceneId"] == "photo-2"]
    assert hall["northOffset"] == 30
    picture = archive.read(hall["panorama"])
    assert b"GPS-SECRET" not in picture
    errors = np.asarray(Image.open(io.BytesIO(picture))) - (128 + 100 * sphere_directions(768, 384))
    assert np.abs(errors[100:280]).mean() < 1.5


def test_a_stop_knows_where_a_wall_is_too_close_to_face(small_home):
    hall = plan_tour(small_home, ExportOptions()).stops[0]
    # It stands 0.7 m from the wall at +X, and further from those at -X and +Y.
    assert [hall.blind[len(hall.blind) * quarter // 4] for quarter in (1, 2, 3)] == [0, 0, 1]
