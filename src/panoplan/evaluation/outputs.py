"""Where an evaluation's files go. Their names are checked before the long run, not after it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from panoplan.datasets.folders import photo_size
from panoplan.errors import DatasetError, ExportError, SettingsError
from panoplan.evaluation.page import page_bytes
from panoplan.evaluation.report import REPORT_LIMIT_BYTES
from panoplan.evaluation.run import Evaluation
from panoplan.evaluation.sheet import check_sheet_name, sheet_bytes
from panoplan.system.files import read_text, write_atomic


@dataclass(frozen=True)
class Outputs:
    json: Path | None = None
    html: Path | None = None
    sheet: Path | None = None

    def __post_init__(self) -> None:
        paths = [path for path in (self.json, self.html, self.sheet) if path is not None]
        if len({path.resolve() for path in paths}) < len(paths):
            raise SettingsError("bad_option", "each output needs a file of its own")
        for path in paths:
            if path.is_dir():
                raise ExportError("write_failed", "is a folder; name a file in it", path)
        if self.sheet:
            check_sheet_name(self.sheet)
        for path in paths:
            if path.is_file() and (_is_label(path) or _is_panorama(path)):
                raise ExportError("would_overwrite", "is a layout, a label or a panorama", path)

    def write(self, evaluation: Evaluation) -> Iterator[Path]:
        """Write each file, the scores first, and yield its path."""
        if self.json:
            evaluation.report.save(self.json)
            yield self.json
        if self.html:
            write_atomic(self.html, page_bytes(evaluation))
            yield self.html
        if self.sheet:
            write_atomic(self.sheet, sheet_bytes(evaluation, self.sheet))
            yield self.sheet


def _is_label(path: Path) -> bool:
    try:
        text = read_text(path, REPORT_LIMIT_BYTES, DatasetError)
    except DatasetError:
        return False
    marks = '"floor_polygon"', '"layoutPoints"', '"merger"', '"uv"'
    return '"report_version"' not in text and any(mark in text for mark in marks)


def _is_panorama(path: Path) -> bool:
    size = photo_size(path)
    return size is not None and size[0] == 2 * size[1]
