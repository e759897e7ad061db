import json
import unicodedata
from pathlib import Path

import pytest
from PIL import Image

from panoplan.exports.images import png_bytes
from panoplan.inference.batch.discovery import find_photos
from panoplan.system.files import digest_of

COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))
NOWHERE = Path("no such folder")


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name, encoding="utf-8")


def names(paths, out=NOWHERE):
    return {each.path.name: each.name for each in find_photos(paths, out).photos}


def write_layout(path, photo, content=None):
    """`touch` gives each file its own name as its content."""
    reference = {"path": photo, "sha256": digest_of((content or Path(photo).name).encode())}
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"floor_polygon": [], "photo": reference}))


def test_subfolders_are_mirrored_and_only_the_suffix_is_dropped(tmp_path):
    touch(tmp_path, "A.JPG", "flat 2/客厅.v1.heic", ".dotted.jpg")
    assert names([tmp_path]) == {
        ".dotted.jpg": ".dotted",
        "A.JPG": "A",
        "客厅.v1.heic": "flat 2/客厅.v1",
    }


def test_clutter_is_ignored_and_everything_else_is_accounted_for(tmp_path):
    touch(tmp_path, "room.jpg", "._room.jpg", ".DS_Store", "room.glb", ".panoplan/room.receipt")
    touch(tmp_path, "room.xmp", "room.dng", ".thumbnails/room.jpg", "@eaDir/room.jpg")
    (tmp_path / "room.png").write_bytes(png_bytes(Image.new("RGB", (1024, 512))))
    for name, size in {
        "small.jpg": (320, 160),
        "room_thumb.jpg": (640, 480),
        "Tom Thumb.jpg": (1024, 512),
        "snapshot.jpg": (400, 300),
        "other.png": (512, 256),
    }.items():
        Image.new("RGB", size).save(tmp_path / name)
    found = find_photos([tmp_path], NOWHERE)
    assert [each.name for each in found.photos] == ["other", "room", "snapshot", "Tom Thumb"]
    assert {each.path.name: each.code for each in found.passed_over} == {
        ".thumbnails": "hidden_folder",
        "@eaDir": "hidden_folder",
        "room.dng": "other_file",
        "room.xmp": "other_file",
        "room_thumb.jpg": "thumbnail",
        "small.jpg": "thumbnail",
    }


def test_a_named_file_is_taken_whatever_it_is_called_and_only_once(tmp_path):
    touch(tmp_path, "room.jpg", "upload")
    found = find_photos([tmp_path / "upload", tmp_path / "room.jpg", tmp_path], NOWHERE)
    assert [each.name for each in found.photos] == ["upload", "room"]


def test_missing_paths_and_empty_folders_are_errors(tmp_path):
    errors = find_photos([tmp_path / "gone.jpg", tmp_path], NOWHERE).errors
    assert [error.code for error in errors] == ["file_not_found", "no_photos"]


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    touch(tmp_path, "in/a.jpg", "elsewhere/b.jpg")
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/circle").symlink_to(tmp_path / "in")
    assert names([tmp_path / "in"]) == {"a.jpg": "a", "b.jpg": "linked/b"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["room.jpg", "room.png"], ["room", "room~2"]),
        (["Room.jpg", "room.jpg"], ["Room", "room~2"]),
        ([f"{DECOMPOSED}.jpg", f"{COMPOSED}.jpg"], [DECOMPOSED, f"{COMPOSED}~2"]),
        (["room.jpg", "room.png", "room~2.jpg"], ["room", "room~3", "room~2"]),
        (["...jpg", "..jpg"], ["photo", "photo~2"]),
        (["客" * 80 + "1.jpg", "客" * 80 + "2.jpg"], ["客" * 76, "客" * 76 + "~2"]),
        (["Home.jpg", "home-1.jpg", "home office.jpg"], ["Home~2", "home-1~2", "home office"]),
        (["room.jpg", "room.depth.jpg"], ["room", "room.depth~2"]),
    ],
)
def test_names_never_clash_whatever_the_order(tmp_path, files, expected):
    # A folder each, since some file systems can't hold these names side by side.
    paths = [tmp_path / str(index) / name for index, name in enumerate(files)]
    for path in paths:
        touch(path.parent, path.name)
    assert names(paths) == names(paths[::-1]) == dict(zip(files, expected, strict=True))


def test_a_photo_keeps_its_name_when_a_rival_arrives_or_leaves(tmp_path):
    touch(tmp_path / "in", "room.jpg", "room.png")
    write_layout(tmp_path / "out/room.json", "../in/room.png")
    assert names([tmp_path / "in"], tmp_path / "out") == {"room.png": "room", "room.jpg": "room~2"}
    assert names([tmp_path / "in/room.jpg"], tmp_path / "out") == {"room.jpg": "room~2"}

    write_layout(tmp_path / "out/room~2.json", "../in/room.jpg")
    (tmp_path / "in/room.png").unlink()
    assert names([tmp_path / "in"], tmp_path / "out") == {"room.jpg": "room~2"}


def test_names_survive_moving_the_photos(tmp_path):
    touch(tmp_path / "moved", "room.jpg", "room.png")
    write_layout(tmp_path / "out/room.json", "../in/room.png")
    write_layout(tmp_path / "out/room~2.json", "../in/room.jpg")
    expected = {"room.png": "room", "room.jpg": "room~2"}
    assert names([tmp_path / "moved"], tmp_path / "out") == expected


def test_a_namesake_from_another_folder_gets_its_own_name_and_a_copy_does_not(tmp_path):
    touch(tmp_path, "flat/room.jpg", "house/room.jpg", "copy/room.jpg")
    (tmp_path / "copy/room.jpg").write_bytes((tmp_path / "flat/room.jpg").read_bytes())
    write_layout(tmp_path / "out/room.json", "../flat/room.jpg", "flat/room.jpg")
    assert names([tmp_path / "house"], tmp_path / "out") == {"room.jpg": "room~2"}
    assert names([tmp_path / "copy"], tmp_path / "out") == {"room.jpg": "room"}


def test_a_json_sidecar_is_not_written_over(tmp_path):
    touch(tmp_path, "room.jpg")
    (tmp_path / "room.json").write_text('{"title": "Kitchen"}')
    assert names([tmp_path], tmp_path) == {"room.jpg": "room~2"}
