"""The server answers only its own page, and only about what was opened."""

import io
from dataclasses import replace

import pytest
from PIL import Image

from panoplan.layout.layout import PhotoReference
from panoplan.layout.layout_file import write_layout
from panoplan.viewer.dropping import MAX_UPLOAD_BYTES, safe_name


def test_host_origin_and_token_are_checked(start, folder):
    editor = start(folder)
    assert editor.url.startswith("http://127.0.0.1:")

    def code(path="/api/rooms", method="GET", headers=None, **query):
        answer = editor.request(method, path, None, headers, **query)
        return answer.json["code"] if answer.status == 403 else answer.status

    assert code(headers={"Host": "localhost:9000", "Origin": "http://localhost:9000"}) == 200
    for host in ("rooms.example", "localhost.example", "127.0.0.1:80@rooms.example"):
        assert code(headers={"Host": host}) == code("/", headers={"Host": host}) == "bad_host"
    for origin in ("http://rooms.example", "http://127.0.0.1:1", "null"):
        assert code(method="POST", headers={"Origin": origin}) == "bad_origin"
    assert code(token="") == code(token="é") == "bad_token"
    page = editor.request("GET", "/", token="")
    assert page.status == 200 and editor.server.token.encode() not in page.body
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_no_address_names_a_file(start, folder):
    editor = start(folder / "a.jpg")
    assert list(editor.rooms()) == ["a"]
    for path in ("/b.jpg", "/page/../app.py", "/web/scene.py", "/api/rooms/..%2Fb.jpg/photo"):
        assert editor.request("GET", path).status == 404
    assert editor.request("GET", "/api/rooms/b/photo").json["code"] == "no_such_room"


def test_a_layout_cannot_bring_in_a_photo_that_it_does_not_know(start, folder, record_of, tmp_path):
    record = replace(record_of(folder / "a.jpg"), photo=PhotoReference(folder / "a.jpg"))
    write_layout(record, tmp_path / "sent" / "room.json")
    editor = start(tmp_path / "sent")
    room = editor.open("room")
    assert room["photo_problem"]["code"] == "photo_not_opened"
    address = f"/api/rooms/{room['id']}"
    assert editor.request("GET", f"{address}/photo").status == 422
    assert editor.request("GET", f"{address}/download", format="png").status == 422
    assert (
        b"data:image/jpeg" not in editor.request("GET", f"{address}/download", format="html").body
    )


def test_the_photo_is_sent_without_its_tags(start, folder):
    tags = Image.Exif()
    tags[0x010F] = "A maker's name"
    Image.open(folder / "a.jpg").save(folder / "a.jpg", exif=tags)
    editor = start(folder)
    sent = editor.request("GET", f"/api/rooms/{editor.open('a')['id']}/photo").body
    assert Image.open(io.BytesIO(sent)).size == (512, 256)
    assert b"maker" not in sent


def test_large_and_malformed_requests_are_refused(start, folder):
    editor = start(folder)
    room = editor.open("a")
    too_long = {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}
    assert editor.request("POST", "/api/rooms", b"", too_long, name="a.jpg").status == 413
    address = f"/api/rooms/{room['id']}/edit"
    assert editor.request("POST", address, b"", {"Content-Length": "2000000"}).status == 413
    assert editor.request("POST", address, b"{").status == 400
    for edit, status in [
        ({"op": "paint"}, 400),
        ({"op": "remove_corner", "corner": -1}, 400),
        ({"op": "remove_corner", "corner": 7}, 422),
        ({"op": "move_corner", "corner": 1, "to": {"plan": [float("nan"), 0]}}, 400),
        ({"op": "move_corner", "corner": 1, "to": {"ray": [0, 0, 0]}}, 422),
        ({"op": "rename", "name": "x" * 201}, 400),
    ]:
        assert editor.post(room, "edit", edit=edit).status == status, edit
    assert not (folder / "a.json").exists()


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../up.jpg", "up.jpg"),
        ("C:\\photos\\Küche.JPG", "Küche.JPG"),
        ('<b>"a"?\n.png', "_b__a___.png"),
        ("NUL.jpg", "_NUL.jpg"),
        (".hidden.jpg", "hidden.jpg"),
        ("é" * 300 + ".jpg", "é" * 75 + ".jpg"),
    ],
)
def test_a_dropped_name_is_made_safe(given, kept):
    assert "".join(safe_name(given)) == kept
