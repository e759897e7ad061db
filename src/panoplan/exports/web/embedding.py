"""Putting scripts, data and pictures inside a page, so that it needs no other file."""

import base64
import json

from panoplan.exports.web import FOLDER, bundled


def source_text(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def packed_script(name: str) -> str:
    """A page's bundle, as `unpack.js` takes it."""
    return data_url("application/gzip", bundled(FOLDER, f"{name}.js.gz"))


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def script_json(value: object) -> str:
    """With no `<`, nothing in it can end the script element."""
    return json.dumps(value, separators=(",", ":"), sort_keys=True).replace("<", "\\u003c")
