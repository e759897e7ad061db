"""Opening a dataset, whose format is recognised from its files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from panoplan.datasets import label_cor, layout_files, matterport, structured3d, subsets, zind
from panoplan.datasets.sample import (
    NOT_A_ROOM,
    SPLITS,
    Dataset,
    Entry,
    Sample,
    Selection,
    Skipped,
)
from panoplan.errors import DatasetError, SettingsError
from panoplan.layout.finding import peek
from panoplan.system.folders import NOTES_FOLDER, files_under, walk


@dataclass(frozen=True)
class Reader:
    read: Callable[[Path, Selection], Iterator[Entry]]
    layouts: tuple[str, ...] = ()
    subsets: tuple[str, ...] = ()
    """Beside those that every dataset has."""


READERS = {
    "panoplan": Reader(layout_files.read_layout_files, subsets=layout_files.SUBSETS),
    "label_cor": Reader(label_cor.read_label_cor),
    "matterport": Reader(matterport.read_matterport),
    "structured3d": Reader(structured3d.read_structured3d, structured3d.FURNISHINGS),
    "zind": Reader(zind.read_zind, zind.LAYOUTS, zind.SUBSETS),
}

_SPLIT_SPELLINGS = {"valid": "val", "validation": "val"}


def recognise(root: Path) -> str:
    """The format's name in `READERS`. The first sign of one, from the top down, decides."""
    if not root.exists():
        raise DatasetError("no_dataset", "there is no such folder", root)
    if root.name == label_cor.LABELS:
        return "label_cor"
    places = [(root.parent, [], [root.name])] if root.is_file() else walk(root)
    for folder, subfolders, files in places:
        if zind.HOME_FILE in files:
            return "zind"
        if structured3d.RENDERINGS in subfolders:
            return "structured3d"
        if label_cor.LABELS in subfolders:
            return "label_cor"
        if matterport.LABEL_FOLDERS[0] in (folder.name, *subfolders):
            return "matterport"
        for name in files:
            if name.lower().endswith(".json") and (kind := _json_format(folder / name)):
                return kind
    # A folder of photos that `predict` has seen has its layouts elsewhere.
    was_predicted = (root / NOTES_FOLDER).is_dir() and not any(files_under(root, ".txt"))
    return "panoplan" if was_predicted or any(files_under(root, ".json")) else "label_cor"


def _json_format(path: Path) -> str | None:
    """None for a damaged file too, which its reader will name."""
    kind, document = peek(path)
    if kind in ("layout", "home"):
        return "panoplan"
    return (
        "matterport" if isinstance(document, dict) and matterport.POINTS_KEY in document else None
    )


def open_dataset(
    path: str | Path,
    split: str | None = None,
    *,
    layout: str | None = None,
    subset: str | None = None,
    label_width: int | None = None,
    seed: int = 0,
) -> Dataset:
    """Read the labels. `split` is `train`, `val`, `test` or a sum like `val+test`; None is all."""
    root = Path(path).resolve()
    kind = recognise(root)
    reader = READERS[kind]
    _check_choice("layout", layout, reader.layouts, kind)
    _check_choice("subset", subset, subsets.SUBSETS + reader.subsets, kind)
    if label_width is not None and not 2 <= label_width <= 65_536:
        raise SettingsError("bad_option", "the label width must be 2 to 65,536 pixels")
    selection = Selection(splits_named(split), layout, subset, label_width, seed)
    entries = list(_with_unique_names(reader.read(root, selection)))
    if not entries:
        where = f" in the {split} split" if split else " in any known format"
        raise DatasetError("no_labels", f"it holds no labels{where}", path)
    non_rooms = [it for it in entries if isinstance(it, Sample) and NOT_A_ROOM in it.tags]
    entries = [it for it in entries if isinstance(it, Skipped) or NOT_A_ROOM not in it.tags]
    if subset == "inside":
        entries = subsets.inside(entries)
    elif subset == "balanced":
        entries = subsets.balanced(entries, seed, kind == "structured3d")
    left_out = [each for each in entries if isinstance(each, Skipped)]
    return Dataset(
        root,
        kind,
        selection,
        samples=tuple(each for each in entries if isinstance(each, Sample)),
        skipped=tuple(each for each in left_out if each.bad),
        dropped=tuple(each for each in left_out if not each.bad),
        non_rooms=tuple(non_rooms),
    )


def _check_choice(option: str, value: str | None, choices: tuple[str, ...], kind: str) -> None:
    if value is not None and value not in choices:
        offer = f"choose from {', '.join(choices)}" if choices else "it has only one"
        message = f"a {kind} dataset has no {option} {value!r}; {offer}"
        raise SettingsError(f"no_such_{option}", message)


def splits_named(text: str | None) -> tuple[str, ...]:
    names = [name.strip().lower() for name in text.split("+")] if text else []
    splits = tuple(dict.fromkeys(_SPLIT_SPELLINGS.get(name, name) for name in names))
    if not set(splits) <= set(SPLITS):
        message = f"there is no split {text!r}; choose from {', '.join(SPLITS)}"
        raise SettingsError("no_such_split", message)
    return splits


def _with_unique_names(entries: Iterator[Entry]) -> Iterator[Entry]:
    names: set[str] = set()
    for each in entries:
        if isinstance(each, Skipped):
            yield each
        elif each.name in names:
            yield Skipped(each.name, "duplicate_name", "another label has the same name")
        else:
            names.add(each.name)
            yield each
