import json

import jsonschema
import pytest

from panoplan import Home, LayoutError
from panoplan.layout import home_schema
from panoplan.layout.home_file import from_document, home_bytes
from panoplan.layout.layout_schema import json_schema


def test_a_home_survives_a_round_trip(small_home, tmp_path):
    document = json.loads(home_bytes(small_home)) | {"listing_id": "A-17"}
    (tmp_path / "home.json").write_text(json.dumps(document))
    assert Home.load(tmp_path / "home.json").to_dict() == document


def test_the_published_schema_is_current_and_fits_what_is_written(small_home):
    published = json.loads(home_schema.SCHEMA_PATH.read_bytes())
    assert published == json_schema(home_schema.HomeDocument)
    jsonschema.validate(json.loads(home_bytes(small_home)), published)


def test_areas_leave_out_the_balcony_and_take_in_the_loose_room(small_home):
    assert small_home.storeys[0].area == pytest.approx(8 + 12)
    assert (small_home.area, small_home.loose_area) == pytest.approx((20 + 20.48 + 2, 2))
    assert small_home.storeys[0].connections == {1: (1, 2)}


def test_a_photo_sees_its_room_from_where_it_stands(small_home):
    photo = small_home.storeys[1].photos[0]  # At (3, 2), facing +X.
    layout = small_home.layout_of(photo)
    assert layout.floor_polygon[0] == pytest.approx([2, -3])
    assert layout.camera_height == 1.4
    assert photo.places(layout.room).floor_polygon == pytest.approx(
        small_home.rooms[3].floor_polygon
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda home: home.update(format_version=2), "upgrade panoplan"),
        (lambda home: home.pop("kind"), "not a panoplan home"),
        (lambda home: home["loose"][0]["rooms"][0].update(id=1), "an id of its own"),
        (lambda home: home["loose"][0]["photos"][0].update(room=9), "room 9"),
        (lambda home: home["loose"][0]["rooms"][0].update(room_height=1), r"loose\[0\].rooms\[0\]"),
    ],
)
def test_a_bad_home_is_refused_with_its_cause(small_home, change, cause):
    document = small_home.to_dict()
    change(document)
    with pytest.raises(LayoutError, match=cause):
        from_document(document)
