"""Keeping a layout's or a home's outputs up to date from run to run.

Where the rule for overwriting keeps a file, the new one goes beside it, as `room.panoplan.svg`.
"""

import glob
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.exports import ledger
from panoplan.exports.exporters import FORMATS, export_bytes, export_files
from panoplan.exports.options import ExportOptions
from panoplan.exports.output_names import HOME_PIECE, ending_of
from panoplan.exports.output_styles import Style, in_style, keep_logo, style_of
from panoplan.exports.overwriting import (
    SPARE_MARK,
    FilesSeen,
    may_replace,
    remove_if_ours,
    spare_names,
    write_files,
)
from panoplan.exports.own_pictures import may_be_photo
from panoplan.exports.pictured import marks_of, shows_another
from panoplan.exports.saving import Subject
from panoplan.layout.home import Home
from panoplan.layout.persons_work import is_persons_work
from panoplan.system.files import digest_of, file_digest, is_file


@dataclass
class Updated:
    files: list[Path] = field(default_factory=list)
    """Every output, new or not."""
    changed: bool = False
    remarks: list[str] = field(default_factory=list)
    """What a person should be told, such as where a file went."""


def update_outputs(
    subject: Subject,
    base: Path,
    formats: Iterable[str],
    options: ExportOptions,
    *,
    force: bool = False,
    is_copy: bool = False,
) -> Updated:
    """Makes whichever of `<base>.<format>` is missing or shows an earlier state of `subject`.

    Formats that earlier runs made follow too, in the style that they were made in. `json` is
    written only if it is among `formats`. It has no spare name: unless `subject` was loaded from
    it, or it is ours, it is refused. `is_copy` says that the person's work in it is kept
    elsewhere. `force` makes everything again, and replaces anything but a photo.
    """
    formats = list(formats)
    shown = export_bytes(subject, "json", ExportOptions())
    drawings = [format for format in formats if format != "json"]
    if drawings and not force:
        options = _with_earlier_sheet(options, subject, base, drawings)
    outputs = _Outputs(subject, base, options, digest_of(shown)[:16], force)
    for format in drawings:
        outputs.want(format, style_of(options))
    for format in FORMATS:
        if format not in (*drawings, "json"):
            outputs.follow(format)
    outputs.make()
    if "json" in formats:
        outputs.add_layout_file()
    outputs.write(subject.files_seen, original=is_persons_work(subject) and not is_copy)
    order = dict.fromkeys([*formats, *FORMATS])
    outputs.result.files = [path for format in order for path in outputs.paths.get(format, ())]
    return outputs.result


def _with_earlier_sheet(
    options: ExportOptions, subject: Subject, base: Path, formats: list[str]
) -> ExportOptions:
    """A run that gives no sheet keeps the earlier one, and one that gives no address keeps that."""
    marks = set(marks_of(subject))
    labels = (
        ledger.made_from(paths[0])
        for format in dict.fromkeys([*formats, *FORMATS])
        for paths in reversed(list(_versions(base, format, isinstance(subject, Home))))
    )
    for label in labels:
        if isinstance(label, dict) and marks.intersection(label.get("photos", ())):
            earlier = in_style(options, label, base.parent).sheet
            if options.sheet == SheetSettings():
                return replace(options, sheet=earlier)
            if options.sheet.address is None:
                return replace(options, sheet=replace(options.sheet, address=earlier.address))
            break
    return options


def move_outputs(old: Path, new: Path) -> None:
    """Clears the way for a layout's new name. The next update makes the same formats there."""
    for format in FORMATS.keys() - {"json"}:
        for paths in _versions(old, format, in_pieces=False):
            for path in paths:
                if ledger.knows(path) and may_replace(path):
                    _hand_over(
                        path,
                        new.with_name(f"{new.name}.{ending_of(path.name.removeprefix(old.name))}"),
                    )


def _hand_over(path: Path, target: Path) -> None:
    if may_replace(target):
        style = ledger.made_from(path) or {}
        write_files({target: path.read_bytes()}, made_from={target: style | {"shows": None}})
    remove_if_ours(path)


class _Outputs:
    """The work of one update."""

    def __init__(
        self, subject: Subject, base: Path, options: ExportOptions, shows: str, force: bool
    ) -> None:
        self._subject, self._base, self._options = subject, base, options
        self._shows, self._force = shows, force
        self._in_pieces = isinstance(subject, Home)
        self._marks = marks_of(subject)
        self._stale: dict[str, Style] = {}
        self._contents: dict[Path, bytes] = {}
        self._labels: dict[Path, Any] = {}
        self.paths: dict[str, list[Path]] = {}
        self.result = Updated()

    def want(self, format: str, style: Style) -> None:
        for paths in () if self._force else _versions(self._base, format, self._in_pieces):
            label = self._label(style, paths)
            if all(path.stat().st_size and ledger.made_from(path) == label for path in paths):
                self.paths[format] = paths
                return
        self._stale[format] = style

    def follow(self, format: str) -> None:
        ours = [
            (paths[0], label)
            for paths in _versions(self._base, format, self._in_pieces)
            if isinstance(label := ledger.made_from(paths[0]), dict)
            and not self._is_anothers(paths[0])
        ]
        if not ours:
            return
        path, label = ours[-1]
        style = {key: label.get(key, usual) for key, usual in style_of(ExportOptions()).items()}
        if not self._options.with_photo:
            if FORMATS[format].shows_photo:
                self.result.remarks.append(f"{path.name}, from an earlier run, shows the photo.")
                return
            style["with_photo"] = False
        self.want(format, style)

    def make(self) -> None:
        for base in spare_names(self._base):
            if not self._stale:
                return
            alike: dict[str, list[str]] = {}  # Formats that are made together share one photo.
            for format, style in self._stale.items():
                alike.setdefault(json.dumps(style), []).append(format)
            for key, formats in alike.items():
                options = in_style(self._options, json.loads(key), base.parent)
                files = export_files(self._subject, base, formats, options)
                for format in formats:
                    self._place(
                        format, {it: files[it] for it in files if _belongs(it, base, format)}
                    )

    def add_layout_file(self) -> None:
        files = export_files(self._subject, self._base, ["json"], self._options)
        self.paths["json"] = list(files)
        self._contents |= files

    def write(self, seen: FilesSeen, original: bool) -> None:
        self.result.changed = bool(self._labels) or any(
            file_digest(path) != digest_of(data) for path, data in self._contents.items()
        )
        write_files(
            self._contents,
            seen=seen,
            force=self._force,
            originals=self.paths.get("json", ()) if original else (),
            made_from=self._labels,
        )
        if self._labels:
            keep_logo(self._options, self._base.parent)
        for format in self.paths.keys() - {"json"}:
            self._tidy(format)

    def _place(self, format: str, files: dict[Path, bytes]) -> None:
        if all(self._may_write(path, data) for path, data in files.items()):
            self._labels |= dict.fromkeys(files, self._label(self._stale.pop(format), files))
            self._contents |= files
            self.paths[format] = list(files)

    def _may_write(self, path: Path, data: bytes) -> bool:
        forced = self._force and is_file(path) and not may_be_photo(path)
        return forced or (may_replace(path, data) and not self._is_anothers(path))

    def _is_anothers(self, path: Path) -> bool:
        """Exported here from another room of this name. Our own runs' files follow a new shot."""
        label = ledger.made_from(path)
        return isinstance(label, dict) and "exported" in label and shows_another(path, self._marks)

    def _label(self, style: Style, files: Iterable[Path]) -> dict[str, Any]:
        return {"shows": self._shows, "photos": self._marks, "files": len(list(files)), **style}

    def _tidy(self, format: str) -> None:
        """Removes our versions that are now outdated, and says which files stand in the way."""
        current = self.paths[format]
        for paths in list(_versions(self._base, format, self._in_pieces)):
            for path in paths:
                if path not in current and not self._is_anothers(path):
                    remove_if_ours(path)
        kept = _files_at(self._base, format, self._in_pieces)
        if kept and current[0] not in kept and _is_spare(current[0], self._base):
            why = "was changed by someone" if ledger.knows(kept[0]) else "is not panoplan's"
            why = "is of another photo" if self._is_anothers(kept[0]) else why
            remark = f"{kept[0].name} {why}, so it is kept. The new one is {current[0].name}."
            self.result.remarks.append(remark)


def _endings(format: str) -> tuple[str, ...]:
    return format, *FORMATS[format].companions


def _is_spare(path: Path, base: Path) -> bool:
    return path.name.startswith(base.name + SPARE_MARK)


def _belongs(path: Path, base: Path, format: str) -> bool:
    ending = ending_of(path.name.removeprefix(base.name))
    name = f"{re.escape(base.name)}{HOME_PIECE}\\.{re.escape(ending)}"
    return ending in _endings(format) and bool(re.fullmatch(name, path.name))


def _files_at(base: Path, format: str, in_pieces: bool) -> list[Path]:
    """The format's files that are there. A home may have one for each storey or photo."""
    if in_pieces:
        paths = sorted(base.parent.glob(f"{glob.escape(base.name)}[-.]*"))
        return [path for path in paths if _belongs(path, base, format) and is_file(path)]
    return list(filter(is_file, (base.with_name(f"{base.name}.{it}") for it in _endings(format))))


def _versions(base: Path, format: str, in_pieces: bool) -> Iterator[list[Path]]:
    """The format's files under `base`, then under each spare name that is in use."""
    for spare in spare_names(base):
        if paths := _files_at(spare, format, in_pieces):
            yield paths
        elif spare != base:
            return
