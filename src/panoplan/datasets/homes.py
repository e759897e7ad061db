"""Whole labelled homes: ours, as `synth --homes` writes them, and ZInD's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from panoplan.datasets import zind
from panoplan.datasets.reading import splits_named
from panoplan.datasets.sample import Skipped
from panoplan.datasets.zind_home import read_zind_home
from panoplan.errors import DatasetError, PanoplanError
from panoplan.layout.home import Home
from panoplan.layout.home_file import HOME_FILE
from panoplan.system.folders import walk


@dataclass(frozen=True, eq=False)
class LabelledHome:
    name: str
    """Its folder, within the dataset's."""
    truth: Home


def holds_our_homes(path: str | Path) -> bool:
    """Whether the folder is a labelled home, or holds some. One that we joined is no label."""
    root = Path(path)
    first = next(chain(root.glob(HOME_FILE), root.glob(f"*/{HOME_FILE}")), None)
    try:
        return first is not None and Home.load(first).model is None
    except PanoplanError:
        return False


def open_homes(path: str | Path, split: str | None = None) -> Iterator[LabelledHome | Skipped]:
    """Each home under `path`, or why it can't be read. `split` is for ZInD."""
    root = Path(path).resolve()
    if not root.is_dir():
        raise DatasetError("no_dataset", "there is no such folder", path)
    wanted = zind.homes_in_splits(root, splits_named(split))
    for folder, subfolders, files in walk(root):
        if not {HOME_FILE, zind.HOME_FILE} & set(files):
            continue
        subfolders.clear()
        if wanted is not None and folder.name not in wanted:
            continue
        name = folder.relative_to(root).as_posix()
        try:
            is_zind = zind.HOME_FILE in files
            yield LabelledHome(
                name, read_zind_home(folder) if is_zind else Home.load(folder / HOME_FILE)
            )
        except PanoplanError as error:
            yield Skipped(name, error.code, error.message)
