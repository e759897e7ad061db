import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image

from panoplan.errors import ExportError, LayoutWarning
from panoplan.exports.exporters import (
    FORMATS,
    check_installed,
    export_bytes,
    format_of,
    parse_formats,
)
from panoplan.exports.options import ExportOptions
from panoplan.exports.saving import save_formats
from panoplan.layout.layout_file import write_layout

OPTIONS = ExportOptions()


def refusal(function, *arguments):
    with pytest.raises(ExportError) as caught:
        function(*arguments)
    return caught.value


def test_the_longest_extension_picks_the_format():
    names = ["a.png", "a.depth.png", "A.Markers.JS", "a.b.obj.zip", "depth.png"]
    assert [format_of(name) for name in names] == [
        "png",
        "depth.png",
        "markers.js",
        "obj.zip",
        "png",
    ]
    assert parse_formats(["json, .SVG", "json"]) == ("json", "svg")
    assert refusal(format_of, "a.js").code == refusal(parse_formats, "dwg").code == "unknown_format"


def test_no_output_holds_a_path_or_the_photos_tags(record, photographed, tmp_path):
    record = photographed(record)
    assert b"GPS-SECRET" in record.photo.path.read_bytes()
    paths = save_formats(record, tmp_path / "out" / "room", FORMATS, OPTIONS)
    assert len(paths) == len(FORMATS) + 2
    for path in paths:
        data = path.read_bytes()
        assert b"GPS-SECRET" not in data
        assert tmp_path.name.encode() not in data
        assert path.suffix != ".png" or b"tEXtSoftware\0panoplan" in data[:512]


def test_every_format_holds_the_name_and_the_warnings(record, photographed):
    record = photographed(replace(record, warnings=(LayoutWarning("not_a_room", "Outdoors."),)))
    unnamed, unwarned = replace(record, name=None), replace(record, warnings=())
    for format in FORMATS:
        data = export_bytes(record, format, OPTIONS)
        if format in ("png", "plan.jpg"):
            assert data != export_bytes(unnamed, format, OPTIONS)
            assert data != export_bytes(unwarned, format, OPTIONS)
        elif format.endswith("png"):
            assert "Outdoors." in Image.open(io.BytesIO(data)).info["Description"]
        elif not format.endswith(".zip"):
            assert b"Outdoors." in data, format
            assert b"Kitchen" in data, format


def test_a_moved_photo_is_named_with_image_and_nothing_is_half_written(
    record, photographed, tmp_path
):
    record = photographed(record)
    expected = export_bytes(record, "glb", OPTIONS)
    moved = record.photo.path.rename(tmp_path / "moved.png")
    error = refusal(save_formats, record, tmp_path / "out" / "a", ["svg", "glb"], OPTIONS)
    assert (error.code, "--image" in error.message) == ("photo_missing", True)
    assert not (tmp_path / "out").exists()
    assert export_bytes(record, "glb", ExportOptions(image=moved)) == expected
    assert b"image/jpeg" not in export_bytes(record, "glb", ExportOptions(with_photo=False))


def test_a_changed_photo_is_refused_unless_allowed(record, photographed):
    record = photographed(record)
    Image.new("RGB", (600, 300)).save(record.photo.path)
    for options in (OPTIONS, ExportOptions(image=record.photo.path)):
        error = refusal(export_bytes, record, "png", options)
        assert (error.code, "--image" in error.message) == ("photo_changed", True)
    allowed = replace(options, allow_changed_photo=True)
    assert Image.open(io.BytesIO(export_bytes(record, "png", allowed))).size == (600, 300)


def test_a_typed_layout_takes_the_size_of_the_image_that_it_is_given(record, photographed):
    options = ExportOptions(image=photographed(record).photo.path)
    photo = json.loads(export_bytes(record, "json", options))["photo"]
    assert (photo["path"], photo["width"]) == ("photo.png", 512)


def test_the_overlay_never_replaces_its_own_photo(record, photographed, tmp_path):
    record = photographed(record)
    error = refusal(save_formats, record, tmp_path / "photo", ["png"], OPTIONS)
    assert error.code == "would_overwrite_photo"


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "panoplan.exports.ifc", raising=False)
    monkeypatch.setitem(sys.modules, "ifcopenshell.api", None)
    assert 'pip install ".[ifc]"' in refusal(check_installed, ["svg", "ifc"]).message


def test_the_default_outputs_import_no_heavy_library(record, photographed, tmp_path):
    write_layout(photographed(record), tmp_path / "a.json")
    program = (
        "import sys, panoplan\n"
        "layout = panoplan.Layout.load(sys.argv[1])\n"
        "for format in ('json', 'png', 'svg', 'glb'): layout.to_bytes(format)\n"
        "print(sorted({'trimesh', 'scipy', 'ezdxf', 'fpdf'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", program, tmp_path / "a.json"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b"[]"
