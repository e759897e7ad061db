"""Where an evaluation's files go. Their names are checked before the long run, not after it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from panoplan.errors import ExportError, SettingsError
from panoplan.evaluation.page import page_bytes
from panoplan.evaluation.run import Evaluation
from panoplan.evaluation.sheet import check_sheet_name, sheet_bytes
from panoplan.exports.overwriting import check_replaceable, write_files


@dataclass(frozen=True)
class Outputs:
    json: Path | None = None
    html: Path | None = None
    sheet: Path | None = None
    force: bool = False

    def __post_init__(self) -> None:
        paths = [path for path in (self.json, self.html, self.sheet) if path is not None]
        if len({path.resolve() for path in paths}) < len(paths):
            raise SettingsError("bad_option", "each output needs a file of its own")
        for path in paths:
            if path.is_dir():
                raise ExportError("write_failed", "is a folder; name a file in it", path)
        if self.sheet:
            check_sheet_name(self.sheet)
        if not self.force:
            check_replaceable(paths)

    def write(self, evaluation: Evaluation) -> Iterator[Path]:
        """Write each file, the scores first, and yield its path."""
        if self.json:
            yield from write_files({self.json: evaluation.report.to_bytes()}, force=self.force)
        if self.html:
            yield from write_files({self.html: page_bytes(evaluation)}, force=self.force)
        if self.sheet:
            sheet = sheet_bytes(evaluation, self.sheet)
            yield from write_files({self.sheet: sheet}, force=self.force)
