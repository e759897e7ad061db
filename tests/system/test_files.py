import errno
import os

import pytest

from panoplan.errors import DatasetError, ExportError, LayoutError
from panoplan.system.files import read_json, read_text, write_atomic


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "a.txt"
    path.write_bytes(f"Küche 客厅{line_end}2{line_end}".encode(encoding))
    assert read_text(path, 100) == "Küche 客厅\n2\n"


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b" \n", "empty_file", "empty"),
        (b'{\n"a": 1,\n}', "bad_json", "line"),
        (b'{"a": NaN}', "bad_json", "NaN"),
        (b'{"a": 1, "a": 2}', "bad_json", "twice"),
        (b"[" * 90_000, "bad_json", "nested"),
        (b"1" * 9_000, "bad_json", "digits"),
        ('{\n"a": "Küche"}'.encode("cp1252"), "bad_encoding", "line 2"),
        (b" " * 100_001, "file_too_large", "100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_is_refused_with_file_and_cause(tmp_path, data, code, cause):
    path = tmp_path / "a.json"
    path.write_bytes(data)
    with pytest.raises(DatasetError, match=cause) as caught:
        read_json(path, 100_000, DatasetError)
    assert (caught.value.code, caught.value.source) == (code, str(path))


def test_missing_file_and_folder_are_refused(tmp_path):
    for path, code in ((tmp_path / "none", "file_not_found"), (tmp_path, "unreadable_file")):
        with pytest.raises(LayoutError) as caught:
            read_text(path, 10)
        assert caught.value.code == code


def test_a_full_disk_keeps_the_old_file_and_leaves_nothing(tmp_path, monkeypatch):
    path = tmp_path / "new folder" / "a.json"
    write_atomic(path, b"old")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ExportError) as caught:
        write_atomic(path, b"new")
    assert caught.value.code == "disk_full"
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"old"]
