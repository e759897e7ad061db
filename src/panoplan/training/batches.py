"""Batches that depend only on the seed and the step, so that a resumed run sees the same ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from torch.utils.data import DataLoader, Dataset, default_collate

from panoplan.geometry.frame import Array
from panoplan.training.recipe import Batch, Examples


class Stream(IntEnum):
    """Independent uses of one seed."""

    ORDER = 0
    EXAMPLE = 1
    WEIGHTS = 2
    STEP = 3


def derived_seed(seed: int, stream: Stream, *place: int) -> int:
    return int(np.random.SeedSequence(seed, spawn_key=(stream, *place)).generate_state(1)[0])


@lru_cache(maxsize=2)
def _epoch_order(seed: int, epoch: int, count: int) -> Array:
    return np.random.default_rng(derived_seed(seed, Stream.ORDER, epoch)).permutation(count)


@dataclass(frozen=True, eq=False)
class TrainingBatches(Dataset[Batch]):
    """One process's share of each step. Shuffled epochs follow one another without a gap."""

    examples: Examples
    batch_size: int
    seed: int
    process: int = 0
    processes: int = 1

    def __getitem__(self, step: int) -> Batch:
        places = range(step * self.batch_size, (step + 1) * self.batch_size)
        return default_collate([self._at(each) for each in places[self.process :: self.processes]])

    def _at(self, place: int) -> Batch:
        epoch, offset = divmod(place, len(self.examples))
        index = int(_epoch_order(self.seed, epoch, len(self.examples))[offset])
        return self.examples.example(
            index, np.random.default_rng([self.seed, Stream.EXAMPLE, place])
        )


@dataclass(frozen=True, eq=False)
class ValidationBatches(Dataset[Batch]):
    examples: Examples
    batch_size: int

    def __len__(self) -> int:
        return -(-len(self.examples) // self.batch_size)

    def __getitem__(self, number: int) -> Batch:
        first = number * self.batch_size
        indices = range(first, min(first + self.batch_size, len(self.examples)))
        return default_collate(
            [self.examples.example(index, np.random.default_rng(index)) for index in indices]
        )


def load_batches(batches: Dataset[Batch], numbers: Sequence[int], workers: int) -> Iterable[Batch]:
    return DataLoader(batches, batch_size=None, sampler=numbers, num_workers=workers)
