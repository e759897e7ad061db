"""JSON with a line to each corner, wall and opening, so that a person can edit it."""

import json
from typing import Any

from panoplan.errors import LayoutError

_SPREAD_OUT = ("storeys", "loose", "rooms")
"""The lists whose entries take a line for each key."""


def readable_json(document: dict[str, Any]) -> bytes:
    try:
        text = _spread(document, "")
    except ValueError as cause:
        raise LayoutError("bad_layout", "the layout holds a value that is not a number") from cause
    # A file name that is not Unicode comes out as a JSON escape, which reads back the same.
    return f"{text}\n".encode("utf-8", "backslashreplace")


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _spread(keys: dict[str, Any], indent: str) -> str:
    inner = f"{indent}  "
    lines = [f"{inner}{_line(key)}: {_value(key, value, inner)}" for key, value in keys.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _value(key: str, value: object, indent: str) -> str:
    if not (isinstance(value, list) and value and isinstance(value[0], list | dict)):
        return _line(value)
    inner = f"{indent}  "
    entries = (
        _spread(entry, inner) if key in _SPREAD_OUT and isinstance(entry, dict) else _line(entry)
        for entry in value
    )
    return "[\n" + ",\n".join(inner + entry for entry in entries) + f"\n{indent}]"
