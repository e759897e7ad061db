"""A shoot that is dropped on the page becomes a home."""

import time

import pytest

from panoplan.layout.home import Home


def drop(editor, repository, *names):
    photos = (repository / "examples" / "home" / f"{name}.jpg" for name in names)
    return [editor.drop(photo.name, photo.read_bytes()).json["id"] for photo in photos]


def built(editor, **asked):
    """The build's last state."""
    state = editor.request("POST", "/api/build-home", asked).json
    while not (state["id"] or state["error"]):
        time.sleep(0.05)
        state = editor.request("GET", "/api/rooms").json["building"]
    return state


def test_a_shoot_is_joined_takes_more_photos_and_stays_apart_from_the_next(
    start, repository, tmp_path
):
    editor, kept = start(), tmp_path / "panoplan-rooms"
    state = built(editor, rooms=drop(editor, repository, "Hall", "Kitchen"), camera_height="1,45")
    assert (state["error"], editor.rooms()["home"]["id"]) == (None, state["id"])
    named = editor.edit(editor.open("home"), "rename_home", name="Elm Row")
    editor.edit(named, "remove_photo", photo="Hall")
    built(editor, rooms=drop(editor, repository, "Office", "Hall"), into=state["id"])
    home = Home.load(kept / "home.json")
    assert {photo.name for photo in home.photos} == {"Hall", "Kitchen", "Office"}
    assert (home.name, home.camera_height) == ("Elm Row", pytest.approx(1.45))
    assert built(editor, rooms=drop(editor, repository, "Bedroom"))["id"] != state["id"]
    assert Home.load(kept / "home.json").to_dict() == home.to_dict()
    assert [file for file, row in start().rooms().items() if row.get("home")] == [
        "home",
        "home-2/home",
    ]


@pytest.mark.parametrize(
    ("asked", "code"), [({}, "no_photos"), ({"camera_height": "145"}, "absurd_length")]
)
def test_a_build_that_cannot_start_says_why(start, asked, code):
    assert start().request("POST", "/api/build-home", asked).json["code"] == code


def test_a_stopped_build_leaves_no_home(start, folder):
    editor = start(folder)
    editor.request("POST", "/api/build-home", {})
    editor.request("POST", "/api/stop-building", {})
    assert editor.request("GET", "/api/rooms").json["building"] is None
    assert not (folder / "home.json").exists()
