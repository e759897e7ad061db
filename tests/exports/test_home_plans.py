"""A home's walls, labels and sheets."""

import io
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from PIL import Image
from pypdf import PdfReader
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.drawing.plan import Look, draw_storey
from panoplan.drawing.primitives import Label, outline_of
from panoplan.drawing.sheet import listing_sheets
from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.drawing.walls import area_within_outer_walls, build_walls
from panoplan.errors import LayoutWarning, PanoplanError
from panoplan.exports.exporters import export_bytes, export_files
from panoplan.exports.options import ExportOptions
from panoplan.geometry.fixtures import FIXTURE_KINDS, Fixture
from panoplan.geometry.room import Leaf, Opening, Room
from panoplan.layout.home import Home, HomeRoom, Storey
from panoplan.layout.layout import Layout


def box_room(number, left, bottom, right, top, name=None, **features):
    corners = np.array([(left, bottom), (left, top), (right, top), (right, bottom)])
    return HomeRoom(Room(corners, 1.5, 2.6, **features), id=number, name=name)


def crowded_home(storeys=1):
    """Rooms from 0.9 to 4 m wide, with swinging doors, fixtures and long names."""
    edges, numbers = [0, 1, 5.1, 7, 8.4], iter(range(1, 999))
    parts = []
    for level in range(storeys):
        rooms = []
        for row, column in np.ndindex(4, 4):
            number = next(numbers)
            left, right, bottom, top = *edges[column : column + 2], *edges[row : row + 2]
            door = Opening("door", 0, 0.05, 0.75, 0, 2, Leaf("single", "start", "in"), id=number)
            fixture = Fixture(FIXTURE_KINDS[number % 6], (right - 0.4, top - 0.4), 0.5, 0.5, 0)
            name = ["WC", "Bedroom 2", "Open-plan kitchen and dining room", "客厅"][number % 4]
            features = {"openings": (door,), "fixtures": (fixture,)}
            rooms.append(box_room(number, left, bottom, right - 0.1, top - 0.1, name, **features))
        parts.append(Storey(f"Level {level}", tuple(rooms)))
    return Home(tuple(parts), entrance=1, north=30)


def svg_texts(data):
    return [each.text for each in ElementTree.fromstring(data).iterfind("{*}text")]


def test_walls_fill_the_space_between_rooms_and_are_heavier_outside(small_home):
    walls = build_walls(small_home.storeys[0].rooms, 0.26)
    across = walls.pierced & shapely.LineString([(-1, 3.5), (6, 3.5)])
    spans = sorted(part.bounds[::2] for part in shapely.get_parts(across))
    assert np.array(spans) == pytest.approx(np.array([(-0.26, 0), (2, 2.12), (5.12, 5.38)]))
    assert not walls.pierced.intersects(shapely.LineString([(1, 1), (3, 1)]))
    assert [(gap.opening.id, round(gap.depth, 3)) for gap in walls.gaps] == [
        (1, 0.12),
        (2, 0.26),
        (3, 0.26),
    ]
    assert area_within_outer_walls(small_home.storeys[0]) == pytest.approx(5.12 * 4)


def test_a_facade_is_straight_and_rooms_that_touch_have_a_wall_unless_open():
    rooms = [box_room(1, 0, 0, 3, 4), box_room(2, 3, 0, 6, 4.05)]
    solid = build_walls(rooms, 0.26).solid
    assert solid.contains(shapely.Point(3, 2))
    assert shapely.Polygon(solid.exterior).area == pytest.approx(solid.envelope.area)
    opened = [box_room(1, 0, 0, 3, 4, open_walls=frozenset({2})), rooms[1]]
    assert not build_walls(opened, 0.26).solid.contains(shapely.Point(3, 2))


def test_jogs_and_a_chimney_breast_do_not_show_outside():
    breast = [(0, 0), (0, 1), (0.4, 1), (0.4, 2.6), (0, 2.6), (0, 4), (3, 4), (3, 0)]
    rooms = [HomeRoom(Room(breast, 1.5, 2.6), id=1), box_room(2, 3.1, 0.2, 6, 4.25)]
    outline = build_walls(rooms, 0.26).envelope
    assert outline.area == pytest.approx(outline.envelope.area, abs=0.05)


def test_a_cupboard_is_hollow_and_keeps_its_back_wall():
    door = Opening("door", 2, 1, 2, 0, 2, id=1)
    rooms = (box_room(1, 0, 0, 3, 4, openings=(door,)), box_room(2, 3.6, 0, 6, 4))
    walls = build_walls(rooms, 0.26)
    across = walls.pierced & shapely.LineString([(1, 2.5), (5, 2.5)])
    assert across.bounds[::2] == pytest.approx((3.48, 3.6))
    assert walls.voids.contains(shapely.Point(3.3, 2.5))


def test_a_slot_between_rooms_is_indoors_and_a_porch_is_not():
    for gap, indoors in ((1.2, True), (2.0, False)):
        rooms = (
            box_room(1, 0, 0, 3, 4),
            box_room(2, 3 + gap, 0, 8, 4),
            box_room(3, 0, 4.1, 8, 7),
        )
        assert build_walls(rooms, 0.26).voids.contains(shapely.Point(3.6, 2)) == indoors
        assert (area_within_outer_walls(Storey("", rooms)) == pytest.approx(56)) == indoors


def test_a_garden_has_no_sizes_until_it_is_checked(l_room):
    garden = Layout(l_room, warnings=(LayoutWarning("not_a_room", "Outdoors."),))
    for format in ("svg", "technical.svg"):
        texts = svg_texts(garden.to_bytes(format))
        assert "Not a room" in texts and not any("²" in text or "×" in text for text in texts)
    assert "≈ 17 m²" in svg_texts(replace(garden, checked=True).to_bytes("svg"))


def test_a_listing_drops_the_doubts_about_a_checked_room_s_volume():
    room = replace(box_room(1, 0, 0, 3, 4), warnings=(LayoutWarning("stairs", "Stairs."),))
    for checked, format, shown in ((False, "svg", 1), (True, "svg", 0), (True, "technical.svg", 1)):
        home = Home((Storey("", (replace(room, checked=checked), box_room(2, 3.1, 0, 6, 4))),))
        assert ("Room 1: Stairs." in svg_texts(home.to_bytes(format))) == shown


@pytest.mark.parametrize(("storeys", "both"), [(1, False), (2, True)])
def test_every_room_is_labelled_clear_of_walls_swings_and_other_labels(storeys, both):
    home = crowded_home(storeys)
    pages = listing_sheets(home, Look(both_units=both), SheetSettings()).for_print()
    assert len({page.ratio for page in pages}) == 1
    sized = []
    for page in pages:
        labels = [mark for mark in page.marks if isinstance(mark, Label)]
        sized += [label.room for label in labels if label.role == "size"]
        boxes = np.array([label.box for label in labels])
        pairs = np.array(list(combinations(boxes, 2)))
        assert not shapely.intersects(*pairs.T).any()
        roles = ("wall", "swing", "door", "fixture", "window")
        drawn = [outline_of(mark) for mark in page.marks if mark.role in roles]
        assert not shapely.intersects(boxes[:, None], drawn).any()
        assert shapely.box(8, 8, page.width - 8, page.height - 8).contains([*boxes, *drawn]).all()
    assert sorted(sized) == sorted([room.id for room in home.rooms] * (1 + both))


def test_the_listing_has_names_sizes_and_areas_but_no_working_marks(small_home):
    home = replace(small_home, north=90)
    data = export_bytes(home, "svg", ExportOptions("both"))
    texts = svg_texts(data)
    wanted = {"Kitchen", "4.00 × 3.00 m", "13' 1\" × 9' 10\"", "Entrance", "N", "Not joined"}
    assert wanted | {"Closet", "42.5 m² / 457 ft²", "43.0 m² / 462 ft²"} <= set(texts)
    assert "20.5 m² / 220 ft² within the outer walls" in texts
    roles = {element.get("class") for element in ElementTree.fromstring(data)}
    assert not roles & {"camera", "doubtful", "inferred", "dimension", "number"}
    assert "N" not in svg_texts(export_bytes(small_home, "svg", ExportOptions()))
    technical = svg_texts(export_bytes(home, "technical.svg", ExportOptions(storey=1)))
    assert {"R2 Kitchen", "W2: 3.00 m"} <= set(technical)


def test_a_plan_without_labels_tells_whose_each_floor_is(small_home):
    plan = draw_storey(
        small_home, small_home.storeys[0], Look(working_marks=True, labels=False), 0.2
    )
    assert [mark.room for mark in plan.primitives if mark.role == "floor"] == [1, 2, 3]
    assert not any(isinstance(mark, Label) for mark in plan.primitives)


def test_each_storey_has_its_file_at_one_scale_and_loose_rooms_are_in_the_first(small_home):
    files = export_files(small_home, "home", ["svg", "pdf"], ExportOptions())
    assert [path.name for path in files] == ["home-1.svg", "home-2.svg", "home.pdf"]
    first, second = map(svg_texts, list(files.values())[:2])
    assert {"Hall", "Closet"} <= set(first) - set(second)
    assert "Bedroom" in set(second) - set(first)
    assert {text for text in first if text.startswith("Scale 1:")} & set(second)


def test_a_long_home_is_turned_to_fit():
    rooms = (box_room(1, 0, 0, 12, 3), box_room(2, 12.1, 0, 24, 3))
    (page,) = listing_sheets(Home((Storey("", rooms),)), Look(), SheetSettings()).for_print()
    assert (page.ratio, page.width) == (100, 297)


def test_very_many_loose_rooms_are_all_drawn():
    loose = tuple(Storey("", (box_room(n, 0, 0, 4, 3, f"Part {n}"),)) for n in range(1, 41))
    texts = svg_texts(export_bytes(Home((), loose), "svg", ExportOptions(storey=1)))
    assert texts.count("Not joined") == 40


@pytest.fixture
def settings_file(tmp_path):
    tags = Image.Exif()
    tags[0x010E] = "LOGO-SECRET"
    Image.new("RGB", (300, 100), (200, 0, 0)).save(tmp_path / "logo.jpg", exif=tags)
    lines = ["address = '1 <High> St'", "date = 2026-03-01", "logo = 'logo.jpg'", "color = 'navy'"]
    path = tmp_path / "agency.toml"
    path.write_text("\r\n".join([*lines, "paper = 'letter'"]), "utf-8-sig")
    return path


def test_the_heading_comes_from_a_settings_file(small_home, settings_file):
    options = ExportOptions(sheet=SheetSettings.load(settings_file))
    svg, pdf = (export_bytes(small_home, format, options) for format in ("svg", "pdf"))
    assert svg_texts(svg)[:2] == ["1 <High> St", "Floor plan  ·  2026-03-01"]
    assert b'fill="#000080"' in svg
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    assert sorted([page.mediabox.width, page.mediabox.height]) == pytest.approx([612, 792])
    assert page.images[0].image.size == (300, 100)
    assert b"LOGO-SECRET" not in svg + pdf
    picture = np.asarray(Image.open(io.BytesIO(export_bytes(small_home, "plan.jpg", options))))
    assert max(picture.shape) == 3000
    assert picture[200, -300] == pytest.approx([200, 0, 0], abs=6)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("adress = 'x'", "'adress' is no setting"),
        ("address = x", "line 1"),
        ("colour = 'bleu'", "no colour"),
        ("paper = 'A0'", "A4 or Letter"),
        ("logo = 'gone.png'", "not there"),
        ("logo = 'agency.toml'", "PNG or JPEG"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(small_home, settings_file, line, cause):
    settings_file.write_text(line)
    with pytest.raises(PanoplanError, match=cause) as caught:
        export_bytes(small_home, "svg", ExportOptions(sheet=SheetSettings.load(settings_file)))
    assert caught.value.source == str(settings_file)


def test_options_outrank_the_settings_file(small_home, settings_file, tmp_path, monkeypatch):
    saved = small_home.save(tmp_path / "home.json")
    monkeypatch.setenv("PANOPLAN_SETTINGS", str(settings_file))
    arguments = ["export", saved, "-o", tmp_path / "client", "--format", "svg", "--units", "both"]
    result = CliRunner().invoke(app, [*map(str, arguments), "--address", "2 Low Rd"])
    assert result.exit_code == 0, result.output
    texts = svg_texts((tmp_path / "client" / "home-2.svg").read_bytes())
    assert texts[:2] == ["2 Low Rd", "Floor plan  ·  2026-03-01"]
    assert "16' 10\" × 13' 1\"" in texts
    assert svg_texts(small_home.to_bytes("svg", storey=2))[0] == "1 <High> St"
    plain = small_home.save(tmp_path / "plan.svg", sheet=SheetSettings()).read_bytes()
    assert {"Floor plan", "Hall", "Bedroom", "Closet"} <= set(svg_texts(plain))
    with pytest.raises(PanoplanError, match="no storey 3"):
        small_home.to_bytes("svg", storey=3)
