"""Whatever stands in for a value of a label, it is read or named, and never ends the run."""

import json

import pytest

from panoplan.datasets.reading import open_dataset
from tests.datasets import trees

ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1e-300,
    1e308,
    10**400,
    "",
    "..",
    "a" * 300,
    "\ud800",
    [],
    {},
    [[0, 0]] * 3,
]


def damaged(value, rng):
    """A copy with one part, at any depth, replaced."""
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        copy = value.copy()
        key = (
            list(value)[rng.integers(len(value))]
            if isinstance(value, dict)
            else rng.integers(len(value))
        )
        copy[key] = damaged(value[key], rng)
        return copy
    return ODD_VALUES[rng.integers(len(ODD_VALUES))]


@pytest.mark.filterwarnings("error")
def test_damaged_zind_records(tmp_path, rng):
    records = {n: damaged(trees.zind_record(n, trees.L_SHAPE), rng) for n in range(300)}
    trees.zind_home(tmp_path, "000", records, photos=False)
    dataset = open_dataset(tmp_path)
    assert len(dataset.samples) + len(dataset.skipped) + len(dataset.dropped) == 300
    assert len(dataset.samples) > 50 < len(dataset.skipped)


@pytest.mark.filterwarnings("error")
def test_damaged_matterport_labels(tmp_path, rng):
    for index in range(200):
        label = damaged(trees.matterport_label(trees.L_SHAPE), rng)
        trees.write(tmp_path / f"label_data/{index}.json", json.dumps(label))
    dataset = open_dataset(tmp_path)
    assert len(dataset.samples) + len(dataset.skipped) == 200
    assert len(dataset.samples) > 30 < len(dataset.skipped)
