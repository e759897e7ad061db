"""A real server on a free loopback port, with a model that sees `l_room` in every photo."""

import hashlib
import http.client
import json
import threading
from dataclasses import dataclass, replace
from urllib.parse import urlencode, urlsplit

import pytest

from panoplan.layout.layout import Layout, PhotoReference, Scale
from panoplan.viewer.finding import find_rooms
from panoplan.viewer.launch import Launch
from panoplan.viewer.server import Server
from panoplan.viewer.workspace import Workspace


class KnownRoom:
    def __init__(self, room):
        self.record = Layout(room, Scale("estimated", "doors", (1.4, 1.6)), model="toy@0")
        self.changes = {}
        """By a photo's stem, the fields in which its record differs."""
        self.seen = []

    def predict(self, photo):
        stem = photo.path and photo.path.stem
        self.seen.append(stem)
        known = {"frame": photo.frame, "photo": PhotoReference(photo.path, photo.sha256)}
        return replace(self.record, **({"confidence": 0.8} | known | self.changes.get(stem, {})))


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Editor:
    def __init__(self, paths, out, model):
        self.workspace = Workspace(find_rooms(paths, out), lambda: model)
        self.server = Server(self.workspace, launch=Launch(model="fast"))
        self.url = self.server.url
        self._thread = threading.Thread(target=self.server.run)
        self._thread.start()

    def stop(self):
        self.server.stop()
        self._thread.join()

    def request(self, method, path, body=None, headers=None, **query):
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=30)
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        address = f"{path}?{urlencode({'token': self.server.token} | query)}"
        try:
            connection.request(method, address, data, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def rooms(self):
        return {row["file"]: row for row in self.request("GET", "/api/rooms").json["rooms"]}

    def open(self, file):
        return self.request("GET", f"/api/rooms/{self.rooms()[file]['id']}").json

    def post(self, room, action, tab="", focus=None, **body):
        body = {"revision": room["revision"]} | body
        return self.request(
            "POST", f"/api/rooms/{room['id']}/{action}", body, tab=tab, **focus or {}
        )

    def edit(self, room, op, /, **arguments):
        answer = self.post(room, "edit", edit={"op": op} | arguments)
        assert answer.status == 200, answer.body
        return answer.json

    def drop(self, name, data):
        return self.request("POST", "/api/rooms", data, name=name)


@pytest.fixture
def model(l_room):
    return KnownRoom(l_room)


@pytest.fixture
def start(model, tmp_path, monkeypatch):
    """Starts an editor on some paths, with the test's own folder as the current one."""
    monkeypatch.chdir(tmp_path)
    editors = []

    def start(*paths, out=None, model=model):
        editors.append(Editor(paths, out, model))
        return editors[-1]

    yield start
    for editor in editors:
        editor.server.stop()
    for editor in editors:
        editor.stop()


@pytest.fixture
def folder(tmp_path, make_photo):
    """Three photos: a, b and c."""
    for variant, name in enumerate("abc"):
        make_photo(tmp_path / "flat" / f"{name}.jpg", variant)
    return tmp_path / "flat"


@pytest.fixture
def record_of(l_room):
    def record_of(photo, **fields):
        reference = PhotoReference(photo, hashlib.sha256(photo.read_bytes()).hexdigest())
        return Layout(**({"room": l_room, "photo": reference, "model": "toy@0"} | fields))

    return record_of
