"""Opening a dataset, whose format is recognised from its files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from panoplan.datasets.folders import walk
from panoplan.datasets.label_cor import LABELS, read_label_cor
from panoplan.datasets.layout_files import read_layout_files
from panoplan.datasets.sample import NOT_A_ROOM, Dataset, Entry, Sample, Selection, Skipped
from panoplan.errors import DatasetError

READERS: dict[str, Callable[[Path, Selection], Iterator[Entry]]] = {
    "label_cor": read_label_cor,
    "panoplan": read_layout_files,
}


def recognise(root: Path) -> str:
    if not root.exists():
        raise DatasetError("no_dataset", "there is no such folder", root)
    if root.name == LABELS or any(LABELS in folders for _, folders, _ in walk(root)):
        return "label_cor"
    return "panoplan"


def open_dataset(
    path: str | Path,
    split: str | None = None,
    *,
    layout: str | None = None,
    subset: str | None = None,
    label_width: int | None = None,
    seed: int = 0,
) -> Dataset:
    """Read every label, but no photo. `split` is `train`, `val` or `test`; None reads all."""
    root = Path(path).absolute()
    kind = recognise(root)
    entries = list(READERS[kind](root, Selection(split, layout, subset, label_width, seed)))
    if not entries:
        raise DatasetError("no_labels", "it holds no labels in any known format", path)
    samples = [each for each in entries if isinstance(each, Sample)]
    left_out = [each for each in entries if isinstance(each, Skipped)]
    return Dataset(
        root,
        kind,
        samples=tuple(each for each in samples if NOT_A_ROOM not in each.tags),
        skipped=tuple(each for each in left_out if each.bad),
        dropped=tuple(each for each in left_out if not each.bad),
        non_rooms=tuple(each for each in samples if NOT_A_ROOM in each.tags),
    )
