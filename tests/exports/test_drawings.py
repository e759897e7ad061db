"""SVG, PDF, DXF and CSV, each read back."""

import csv
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
from pypdf import PdfReader

from panoplan.errors import LayoutWarning
from panoplan.exports.exporters import export_bytes
from panoplan.exports.options import ExportOptions
from panoplan.layout.layout import Scale
from panoplan.layout.measurements import Measurement

METRIC, IMPERIAL = ExportOptions(), ExportOptions("imperial")


def read_dxf(data):
    return ezdxf.read(io.StringIO(data.decode()))


def read_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def text_of(record, format, options=METRIC):
    data = export_bytes(record, format, options)
    if format.endswith("svg"):
        parts = [each.text for each in ElementTree.fromstring(data).iterfind("{*}text")]
    elif format.endswith("pdf"):
        parts = [page.extract_text() for page in PdfReader(io.BytesIO(data)).pages]
    elif format == "dxf":
        parts = [each.plain_text() for each in read_dxf(data).modelspace().query("TEXT")]
    else:
        parts = [data.decode()]
    return " ".join(" ".join(parts).split())


def test_svg_shows_the_room_from_above_at_its_scale_bars_scale(record, l_room):
    root = ElementTree.fromstring(export_bytes(record, "technical.svg", METRIC))

    def points(role):
        found = root.find(f"{{*}}polygon[@class='{role}']").get("points")
        return np.array([pair.split(",") for pair in found.split()], float)

    assert "0 0.5 1 1.5 2 m" in text_of(record, "technical.svg")
    per_metre = np.ptp(points("bar")[:, 0]) / 0.5
    floor = (points("floor") - points("camera").mean(axis=0)) * [1, -1] / per_metre
    assert floor == pytest.approx(l_room.floor_polygon, abs=0.005)


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_plans_give_lengths_area_and_height_in_either_units(record, format):
    metric, imperial = text_of(record, format), text_of(record, format, IMPERIAL)
    for text in ("Kitchen", "4.00 m", "17.0 m²", "2.60 m", "44.2 m³", "measured camera height"):
        assert text in metric
    for text in ("13' 1\"", "183 ft²", "8' 6\""):
        assert text in imperial
    assert not re.search(r"\d m\b", imperial)


@pytest.mark.parametrize("format", ["svg", "pdf", "technical.pdf", "dxf", "csv"])
def test_an_estimate_shows_its_uncertainty_and_fewer_digits(record, format):
    record = replace(
        record,
        scale=Scale("estimated", "doors", (1.41, 1.59)),
        warnings=(LayoutWarning("sloped_ceiling", "The ceiling slopes."),),
    )
    text = text_of(record, format)
    assert "estimated from door heights" in text
    assert "±6%" in text
    assert "volume is unreliable: sloped ceiling" in text
    assert not re.search(r"\d\.\d\d", text)
    assert "Scale assumed" in text_of(replace(record, scale=Scale()), format)


@pytest.mark.parametrize(("options", "ratio"), [(METRIC, 50), (IMPERIAL, 32)])
def test_pdf_is_drawn_at_the_standard_scale_that_it_states(record, l_room, options, ratio):
    plan, table, *_ = PdfReader(io.BytesIO(export_bytes(record, "technical.pdf", options))).pages
    assert f"Scale 1:{ratio} " in plan.extract_text()
    operations = plan.get_contents().operations
    paths = "".join(name.decode() if name in (b"m", b"l") else "" for _, name in operations)
    points = np.array([values for values, name in operations if name in (b"m", b"l")], float)
    floor = points[paths.index("mlllllm") :][:6] * 25.4 / 72
    expected = l_room.floor_polygon - l_room.floor_polygon[0]
    assert (floor - floor[0]) * ratio / 1000 == pytest.approx(expected, abs=1e-3)
    for text in ("Door in W1", "Elevations from inside", "WN2"):
        assert text in table.extract_text()


@pytest.mark.parametrize("name", ["Кухня Łódź", "客厅", "거실 リビング", "غرفة", "חדר", "ห้อง"])
def test_pdf_shows_a_name_in_any_script(record, name):
    reader = PdfReader(io.BytesIO(export_bytes(replace(record, name=f"{name}🙂"), "pdf", METRIC)))
    assert reader.metadata.title == f"{name}🙂"
    heading = reader.pages[0].extract_text().split("Floor plan")[0]
    assert sorted("".join(heading.split())) == sorted("".join(name.split()))
    fonts = reader.pages[0]["/Resources"]["/Font"].values()
    descriptors = [font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts]
    assert all({"/FontFile2", "/FontFile3"} & set(descriptor) for descriptor in descriptors)


def test_walls_and_openings_are_named_by_id_and_taped_walls_marked(record):
    door, window = record.openings
    room = replace(record.room, wall_ids=(9, 2, 3, 4, 5, 6), openings=(replace(door, id=7), window))
    record = replace(record, room=room, measurements=(Measurement("wall", 4.0, 9),))
    for format in ("technical.svg", "technical.pdf"):
        for text in ("W9: 4.00 m*", "W2: 3.00 m ", "D7", "was taped"):
            assert text in text_of(record, format)
    assert "4.00 m*" in text_of(record, "svg")
    assert (
        read_dxf(export_bytes(record, "dxf", METRIC)).query("DIMENSION")[0].dxf.text == "W9: <> m*"
    )
    rows = read_csv(export_bytes(record, "csv", METRIC))
    assert (rows[1]["wall"], rows[1]["note"]) == ("9", "seen, taped")
    assert (rows[7]["wall"], rows[7]["opening"]) == ("9", "D7")


@pytest.mark.parametrize(("options", "metres"), [(METRIC, 1), (IMPERIAL, 0.0254)])
def test_dxf_header_gives_librecad_its_dimension_style_and_page(record, options, metres):
    document = read_dxf(export_bytes(record, "dxf", options))
    header = document.header
    assert header["$DIMTXT"] * header["$DIMSCALE"] * metres == pytest.approx(0.086, abs=0.001)
    assert (header["$DIMLFAC"], header["$DIMLUNIT"]) == (1, 2 if metres == 1 else 4)
    assert sorted(np.multiply(header["$PLIMMAX"], metres)) == pytest.approx([0.21, 0.297])
    assert all("<>" in each.dxf.text for each in document.modelspace().query("DIMENSION"))


@pytest.mark.parametrize(("options", "code", "metres"), [(METRIC, 6, 1), (IMPERIAL, 1, 0.0254)])
def test_dxf_has_units_a_closed_room_layers_and_dimensions(record, l_room, options, code, metres):
    document = read_dxf(export_bytes(record, "dxf", options))
    audit = document.audit()
    assert not audit.errors
    assert not audit.fixes
    assert document.header["$INSUNITS"] == code
    space = document.modelspace()
    (outline,) = space.query("LWPOLYLINE[layer=='ROOM']")
    assert outline.closed
    corners = np.array(outline.get_points("xy")) * metres
    assert corners == pytest.approx(l_room.floor_polygon, abs=1e-6)
    measured = [each.get_measurement() * metres for each in space.query("DIMENSION")]
    assert measured == pytest.approx([4, 3, 1.5, 2, 2.5, 5])
    assert {each.dxf.layer for each in space} >= {"WALLS", "DOORS", "WINDOWS", "CAMERA"}


def test_csv_has_the_room_its_walls_and_its_openings(record):
    room, *rows = read_csv(export_bytes(record, "csv", METRIC))
    keys = ["floor_area_m2", "perimeter_m", "wall_area_m2", "openings_area_m2", "volume_m3"]
    assert [float(room[key]) for key in keys] == pytest.approx(
        [17, 18, 46.8, 3.645, 44.2], abs=0.006
    )
    assert [float(row["length_m"]) for row in rows] == [4, 3, 1.5, 2, 2.5, 5, 0.9, 1.5]
    assert [(row["item"], row["wall"]) for row in rows[-2:]] == [("door", "1"), ("window", "6")]
    assert rows[5]["net_wall_area_m2"] == "11.20"
    assert (room["room"], room["skirting_m"], rows[7]["from_corner_m"]) == (
        "Kitchen",
        "17.10",
        "1.00",
    )
    assert read_csv(export_bytes(record, "csv", IMPERIAL))[1]["length_ft"] == "13.12"
    assert read_csv(export_bytes(record, "csv", IMPERIAL))[0]["floor_area_ft2"] == "182.99"


@pytest.mark.parametrize(
    ("name", "cell"), [("=1+1", "'=1+1"), ("\t@A1", "'@A1"), ("a;-2", "a;'-2"), ("a-b", "a-b")]
)
def test_csv_holds_no_formula(record, name, cell):
    assert read_csv(export_bytes(replace(record, name=name), "csv", METRIC))[0]["room"] == cell


def test_a_name_stays_text(record):
    record = replace(record, name="<b>&\x00\n0\nEOF ^J")
    for format in ("svg", "pdf", "dxf", "csv"):
        assert "<b>& 0 EOF ^J" in text_of(record, format)
    assert "5% %c" in text_of(replace(record, name="5%%c"), "dxf")
