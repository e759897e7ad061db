"""A batch on Ray Data: the same function for each photo, on as many machines as there are."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import pyarrow as pa
import pyarrow.parquet as pq
import ray.data
from pyarrow.fs import FileSystem

from panoplan.errors import ModelError, PhotoError, SettingsError
from panoplan.inference.batch import as_list, prepare
from panoplan.inference.batch.discovery import CLUTTER, TABLE_NAME, find_photos
from panoplan.inference.batch.drafting import Job
from panoplan.inference.batch.naming import FoundPhoto
from panoplan.inference.batch.outcome import Outcome, unprocessed
from panoplan.inference.batch.photo import process_photo
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.models import model_folder
from panoplan.inference.predictor import Predictor
from panoplan.inference.ray_batch.attempts import MOST_ATTEMPTS, attempt, start_counting
from panoplan.inference.ray_batch.stores import Namesakes, Place, Stores, failures
from panoplan.system.files import StrPath

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("photo", "status", "code", "message", "name")]
    + [("files", pa.list_(pa.string()))]
    + [(name, pa.float64()) for name in ("area", "room_height", "camera_height")]
    + [("walls", pa.int32()), ("scale_source", pa.string()), ("confidence", pa.float64())]
    + [("warnings", pa.list_(pa.string())), ("model", pa.string()), ("sha256", pa.string())]
)
_PHOTOS_PER_TASK = 32
_ROWS_PER_GROUP = 10_000

Item = FoundPhoto | Namesakes


class RayBatch:
    """As `Batch`, on the Ray cluster that this process has joined.

    Paths are local (then shared by all the machines), URIs such as `s3://bucket/tours`, or paths
    within `filesystem`. `remote_args`, such as `num_gpus=0.25`, go to each Ray task.
    """

    single = False
    linked = True

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        out: StrPath,
        options: BatchOptions | None = None,
        *,
        model: str | Path | None = None,
        filesystem: FileSystem | None = None,
        **remote_args: Any,
    ) -> None:
        self.options = options or BatchOptions()
        if self.options.same_tripod:
            raise SettingsError("bad_options", "run the photos of one tripod without Ray")
        sources = [Place.parse(path, filesystem) for path in as_list(paths)]
        self._out, self._remote_args = Place.parse(out, filesystem), remote_args
        self.out = Path(self._out.path)
        self.table = self.out / TABLE_NAME
        model_id = Predictor(model, threads=1).model_id
        if model is not None and model_folder(model) == Path(model):
            model = Path(model).absolute()
        work = partial(_process, model=model, model_id=model_id, options=self.options)
        self._items: Sequence[Item]
        self._work: Callable[[Any], Outcome | list[Outcome]]
        self._local_inputs: list[Path] = []
        if all(place.is_local for place in (*sources, self._out)):
            self._local_inputs = [Path(place.path) for place in sources]
            self.found = find_photos(self._local_inputs, self.out)
            self._items, self._work = self.found.photos, partial(work, out=self.out)
            self.count = self.steps = len(self._items)
        else:
            stores = Stores(sources, self._out)
            groups, self.found = stores.find_photos()
            self._items, self._work = groups, partial(stores.process, work=work)
            self.count = self.steps = sum(len(group.photos) for group in groups)

    def run(self, on_step: Callable[[], object] = lambda: None) -> Iterator[Outcome]:
        """An outcome for each input, in any order. The Parquet table is written at the end."""
        self.linked = prepare(self.found.photos, self._local_inputs, self.out)
        table = pa.BufferOutputStream()
        with pq.ParquetWriter(table, SCHEMA, compression="zstd") as writer:
            rows = []
            for outcome in chain(unprocessed(self.found), self._outcomes(on_step)):
                yield outcome
                rows.append(_encodable(outcome.row(self.out, self.options.with_photo)))
                if len(rows) == _ROWS_PER_GROUP:
                    writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
                    rows = []
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
        self._out.put(TABLE_NAME, table.getvalue().to_pybytes())

    def _outcomes(self, on_step: Callable[[], object]) -> Iterator[Outcome]:
        if not self._items:
            return
        cores = int(ray.cluster_resources().get("CPU", 1))
        rows = [
            {"index": index, "pickle": pickle.dumps(it)} for index, it in enumerate(self._items)
        ]
        tasks = max(min(len(rows), 2 * cores), len(rows) // _PHOTOS_PER_TASK)
        dataset = ray.data.from_items(rows, override_num_blocks=tasks)
        # Ray runs a dead worker's task again, which then finds its finished photos done.
        on_row = partial(_on_row, work=self._work, counter=start_counting())
        for row in dataset.map(on_row, **self._remote_args).iter_rows():
            for outcome in pickle.loads(row["pickle"]):
                on_step()
                if outcome.code != CLUTTER:
                    yield outcome


def _on_row(
    row: dict[str, Any], work: Callable[[Any], Outcome | list[Outcome]], counter: Any
) -> dict[str, bytes]:
    item = pickle.loads(row["pickle"])
    result = attempt(counter, int(row["index"]), partial(work, item)) or _given_up(item)
    return {"pickle": pickle.dumps(result if isinstance(result, list) else [result])}


def _given_up(item: Item) -> list[Outcome]:
    message = f"its worker died {MOST_ATTEMPTS} times on it, perhaps for lack of memory"
    error = PhotoError("worker_died", message)
    if isinstance(item, Namesakes):
        return failures(item, error)
    return [Outcome.failure(item.path, error, item.name)]


def _process(
    photo: FoundPhoto, out: Path, model: str | Path | None, model_id: str, options: BatchOptions
) -> Outcome:
    try:
        predictor = _predictor(model, model_id)
    except ModelError as error:
        return Outcome.failure(photo.path, error, photo.name)
    return process_photo(photo, Job(out, predictor, options))


@lru_cache(maxsize=1)
def _predictor(model: str | Path | None, model_id: str) -> Predictor:
    """Ray keeps its worker processes, one to a core, so each loads the model once."""
    cv2.setNumThreads(1)
    predictor = Predictor(model, threads=1)
    if predictor.model_id != model_id:
        raise ModelError("other_model", f"a worker has {predictor.model_id}, not {model_id}")
    return predictor


def _encodable(value: Any) -> Any:
    """Parquet holds only Unicode, and a file's name may be other bytes."""
    if isinstance(value, dict):
        return {key: _encodable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_encodable(each) for each in value]
    return value.encode("utf-8", "backslashreplace").decode() if isinstance(value, str) else value
