"""A batch on Ray Data: the same function for each photo, on as many machines as there are."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import pyarrow as pa
import pyarrow.parquet as pq
import ray.data
from pyarrow.fs import FileSystem

from panoplan.errors import ModelError, SettingsError
from panoplan.inference.batch import as_list
from panoplan.inference.batch.discovery import CLUTTER, find_photos
from panoplan.inference.batch.naming import TABLE_NAME, FoundPhoto
from panoplan.inference.batch.outcome import Outcome, unprocessed
from panoplan.inference.batch.photo import process_photo
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.models import model_folder
from panoplan.inference.predictor import Predictor
from panoplan.inference.ray_batch.stores import Place, Stores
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


class RayBatch:
    """As `Batch`, on the Ray cluster that this process has joined.

    Paths are local (then shared by all the machines), URIs such as `s3://bucket/tours`, or paths
    within `filesystem`. `remote_args`, such as `num_gpus=0.25`, go to each Ray task.
    """

    single = False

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
        self._photos: list[Any]
        self._work: Callable[[Any], Outcome]
        if all(place.is_local for place in (*sources, self._out)):
            self.found = find_photos([place.path for place in sources], self.out)
            self._photos, self._work = self.found.photos, partial(work, out=self.out)
        else:
            stores = Stores(sources, self._out)
            self._photos, self.found = stores.find_photos()
            self._work = partial(stores.process, work=work)
        self.count = self.steps = len(self._photos)

    def run(self, on_step: Callable[[], object] = lambda: None) -> Iterator[Outcome]:
        """An outcome for each input, in any order. The Parquet table is written at the end."""
        table = pa.BufferOutputStream()
        with pq.ParquetWriter(table, SCHEMA, compression="zstd") as writer:
            rows = []
            for outcome in chain(unprocessed(self.found), self._outcomes(on_step)):
                yield outcome
                rows.append(_encodable(outcome.row(self.out)))
                if len(rows) == _ROWS_PER_GROUP:
                    writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
                    rows = []
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
        self._out.put(TABLE_NAME, table.getvalue().to_pybytes())

    def _outcomes(self, on_step: Callable[[], object]) -> Iterator[Outcome]:
        if not self._photos:
            return
        cores = int(ray.cluster_resources().get("CPU", 1))
        tasks = max(min(self.count, 2 * cores), self.count // _PHOTOS_PER_TASK)
        items = [{"pickle": pickle.dumps(photo)} for photo in self._photos]
        dataset = ray.data.from_items(items, override_num_blocks=tasks)
        # Ray runs a dead worker's task again, which then finds its finished photos done.
        results = dataset.map(partial(_on_row, work=self._work), **self._remote_args)
        for row in results.iter_rows():
            outcome = pickle.loads(row["pickle"])
            on_step()
            if outcome.code != CLUTTER:
                yield outcome


def _on_row(row: dict[str, bytes], work: Callable[[Any], Outcome]) -> dict[str, bytes]:
    return {"pickle": pickle.dumps(work(pickle.loads(row["pickle"])))}


def _process(
    photo: FoundPhoto, out: Path, model: str | Path | None, model_id: str, options: BatchOptions
) -> Outcome:
    try:
        predictor = _predictor(model, model_id)
    except ModelError as error:
        return Outcome.failure(photo.path, error, photo.name)
    return process_photo(photo, out, predictor, options)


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
