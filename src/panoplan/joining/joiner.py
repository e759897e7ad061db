"""From photos to a home, in memory: `panoplan.join`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from panoplan.errors import PanoplanError, PhotoError
from panoplan.geometry.units import Length
from panoplan.inference.batch.discovery import Discovery
from panoplan.inference.batch.locating import locate
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.predictor import Predictor
from panoplan.joining.assembling import assemble
from panoplan.joining.links import Cache
from panoplan.joining.place import check_count, place
from panoplan.joining.shot import Shot
from panoplan.joining.signature import Signature, signature
from panoplan.layout.home import Home, LeftOut
from panoplan.layout.layout import ROOM_TYPES, Layout
from panoplan.layout.persons_work import is_persons_work
from panoplan.panorama.loading import PhotoSource
from panoplan.system.cpus import cores_to_use
from panoplan.system.files import StrPath
from panoplan.system.in_order import map_in_order

Heights = tuple[float | None, float | None]
"""The camera's and the rooms', in metres, as far as they were given."""


@dataclass(frozen=True, eq=False)
class Seen:
    """A photo that the model has looked at."""

    name: str
    layout: Layout
    signature: Signature


def join_seen(
    photos: Sequence[Seen | LeftOut],
    heights: Heights,
    *,
    threads: int = 1,
    progress: Callable[[int, int], None] | None = None,
    cache: Cache | None = None,
    earlier: Home | None = None,
) -> Home:
    """What a person changed in an `earlier` home of these photos is kept."""
    seen = [photo for photo in photos if isinstance(photo, Seen)]
    failed = [photo for photo in photos if isinstance(photo, LeftOut)]
    if not seen:
        code, cause = (
            (failed[0].code, f": {failed[0].name}: {failed[0].message}")
            if failed
            else ("no_photos", "")
        )
        raise PhotoError(code, f"there is no usable photo{cause}")
    placing = place([photo.signature for photo in seen], threads, progress, cache)
    shots = [
        Shot(
            photo.name,
            photo.layout,
            dict(zip(ROOM_TYPES, photo.signature.types.tolist(), strict=True)),
        )
        for photo in seen
    ]
    home = assemble(shots, placing, *heights, earlier)
    return replace(home, left_out=(*home.left_out, *failed))


def join(
    photos: StrPath | Iterable[PhotoSource],
    camera_height: Length | None = None,
    room_height: Length | None = None,
    *,
    model: str | Path | None = None,
    coverage: str | None = None,
    threads: int | None = None,
) -> Home:
    """The home that 360° photos show, as one plan for each storey. Nothing is written.

    A photo that can't be used is in the home's `left_out`, with the cause. Where a person has
    corrected or measured a photo's layout, that layout is used.

    Args:
        photos: A folder, or a list of at most 500 photos in any order. Each is a path, bytes, a
            stream, a PIL image or an RGB array.
        camera_height: The lens's usual height above the floor: metres, or text such as
            `"4 ft 9 in"`. With no height, the scale is estimated from the doors and ceilings.
        room_height: From floor to ceiling, in most rooms.
        model: `"accurate"` (the default), `"fast"`, `"large"`, `"ibarle"`, `"ricoh"` or a
            training run's folder.
        coverage: What untagged photos that are not 2:1 cover, such as `"360x120"`.
        threads: Cores to use; by default, all that the process is allowed.

    Raises:
        PhotoError: No photo can be read, or none shows a room.
        LengthError: A height is unreadable or absurd.
        SettingsError: There are too many photos.
        ModelError: The model is missing or unreadable.
    """
    heights = BatchOptions(
        camera_height=camera_height, room_height=room_height, coverage=coverage
    ).heights
    given = [photos] if isinstance(photos, str | os.PathLike | bytes) else list(photos)
    found = Discovery()
    paths = [Path(photo) for photo in given if isinstance(photo, str | os.PathLike)]
    located = locate(paths, None, found)
    sources: dict[str, PhotoSource] = {photo.name: photo.photo for photo in located}
    for number, photo in enumerate(given, 1):
        if not isinstance(photo, str | os.PathLike):
            sources[f"photo {number}"] = photo
    if found.errors and not sources:
        raise found.errors[0]
    check_count(len(sources))
    saved = {photo.name: photo.current[0].file for photo in located if photo.current}
    cores = cores_to_use(threads)
    seen = list(_look_at(sources, saved, model, coverage, cores))
    missing = (
        LeftOut(Path(error.source or "?").name, error.code, error.message) for error in found.errors
    )
    return join_seen([*seen, *missing], heights, threads=cores)


def join_unseen(
    photos: Mapping[str, PhotoSource],
    camera_height: float,
    model: str | Path | None,
    threads: int | None,
) -> Home:
    """As `join`, but blind to any layouts that lie with the photos, as a fair score needs."""
    check_count(len(photos))
    cores = cores_to_use(threads)
    return join_seen(
        list(_look_at(photos, {}, model, None, cores)), (camera_height, None), threads=cores
    )


def _look_at(
    photos: Mapping[str, PhotoSource],
    saved: Mapping[str, Path],
    model: str | Path | None,
    coverage: str | None,
    cores: int,
) -> Iterator[Seen | LeftOut]:
    workers = max(1, min(cores, len(photos)))
    predictor = Predictor(model, threads=cores // workers)

    def look(name: str) -> Seen | LeftOut:
        try:
            analysis = predictor.analyse(photos[name], coverage=coverage)
            layout = predictor.predict(analysis)
            marks = signature(analysis, layout)
            if name in saved and is_persons_work(corrected := Layout.load(saved[name])):
                layout = replace(corrected, photo=layout.photo)
        except PanoplanError as error:
            return LeftOut(name, error.code, error.message)
        # A photo with a path is read again when it is needed, which keeps memory flat.
        return Seen(
            name, replace(layout, loaded_photo=None) if layout.photo.path else layout, marks
        )

    return map_in_order(look, list(photos), workers)
