"""What `panoplan home` does: photos in, a folder of outputs out, and no work done twice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from panoplan.errors import ExportError
from panoplan.exports.updating import Updated, update_outputs
from panoplan.inference.batch import Batch
from panoplan.inference.batch.by_product import ByProduct
from panoplan.inference.batch.moving import make_way_for_home
from panoplan.inference.batch.outcome import Outcome
from panoplan.inference.batch_options import BatchOptions
from panoplan.joining import signature
from panoplan.joining.joiner import Seen, join_seen
from panoplan.joining.pair_store import PairStore
from panoplan.joining.place import check_count
from panoplan.joining.twins import is_retouched
from panoplan.joining.verifier import shipped_verifier
from panoplan.layout.home import Home, LeftOut
from panoplan.layout.home_file import HOME_FILE, LEFT_OUT_BY_HAND
from panoplan.layout.layout import LEFT_OUT
from panoplan.panorama.identity import identify
from panoplan.system.cpus import cores_to_use
from panoplan.system.files import StrPath, digest_of, is_file
from panoplan.system.folders import NOTES_FOLDER


def _signatures() -> ByProduct:
    version = f"{signature.VERSION} {digest_of(shipped_verifier().basis.components.tobytes())}"
    return ByProduct(".signature", lambda *seen: signature.signature(*seen).to_bytes(), version)


def _unless_unwanted(photo: Seen | LeftOut, unwanted: Sequence[LeftOut]) -> Seen | LeftOut:
    """A photo that a person left out stays out, whether it was retouched or renamed since."""
    picture = photo.layout.photo.picture_sha256 if isinstance(photo, Seen) else None
    for old in unwanted:
        if old.name == photo.name or (picture and picture == old.picture_sha256):
            return replace(old, name=photo.name)
    if isinstance(photo, Seen) and LEFT_OUT in photo.layout.tags:
        return LeftOut(photo.name, LEFT_OUT_BY_HAND)
    return photo


class HomeJob:
    """Iterate over `predict`, then call `join` and `save`. `options.formats` are the home's."""

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        out: StrPath,
        options: BatchOptions,
        *,
        model: str | Path | None = None,
        threads: int | None = None,
    ) -> None:
        self.options, self._cores = options, cores_to_use(threads)
        make_way_for_home(Path(out))
        # A person's corrections to a photo's own layout outlast even a forced join.
        for_photos = replace(options, formats="json", force=False)
        self.batch = Batch(
            paths, out, for_photos, model=model, threads=threads, by_product=_signatures()
        )
        check_count(self.batch.count)
        self.path = self.batch.out / HOME_FILE
        self._photos: list[Seen | LeftOut] = []
        earlier = self._earlier()
        # The same files may all have been retouched. Only their rooms can tell.
        self._is_all_new = earlier is not None and not self._has_a_picture_of(earlier)
        if earlier and self._is_all_new and not self._has_a_path_of(earlier):
            raise self._another_home()

    def predict(self, on_step: Callable[[], object] = lambda: None) -> Iterator[Outcome]:
        """Each photo's own layout. `on_step` is called `batch.steps` times."""
        for outcome in self.batch.run(on_step):
            name = outcome.name or outcome.photo.name
            if outcome.record and outcome.by_product:
                marks = signature.Signature.from_bytes(outcome.by_product)
                self._photos.append(Seen(name, outcome.record, marks))
            elif outcome.status == "failed":
                self._photos.append(LeftOut(name, outcome.code or "", outcome.message or ""))
            yield outcome

    def join(self, progress: Callable[[int, int], None] | None = None) -> Home:
        earlier = self._earlier()
        outlines = {seen.name: seen.layout.room for seen in self._photos if isinstance(seen, Seen)}
        if earlier and self._is_all_new and not is_retouched(earlier, outlines):
            raise self._another_home()
        unwanted = [
            photo
            for photo in (earlier.left_out if earlier else ())
            if photo.code == LEFT_OUT_BY_HAND
        ]
        pairs = PairStore(self.batch.out / NOTES_FOLDER / "home.pairs", afresh=self.options.force)
        home = join_seen(
            [_unless_unwanted(photo, unwanted) for photo in self._photos],
            self.options.heights,
            threads=self._cores,
            progress=progress,
            cache=pairs,
            earlier=earlier,
        )
        pairs.finish()
        return replace(home, files_seen=earlier.files_seen) if earlier else home

    def save(self, home: Home) -> Updated:
        """The home file, the formats that were asked for, and those that earlier runs made."""
        formats = ["json", *self.options.output_formats]
        options = self.options.export_options
        return update_outputs(
            home, self.path.with_suffix(""), formats, options, force=self.options.force
        )

    def _earlier(self) -> Home | None:
        """One that can't be read, perhaps for a typo, stops the run and is left alone."""
        return Home.load(self.path) if is_file(self.path) and not self.options.force else None

    def _has_a_picture_of(self, earlier: Home) -> bool:
        known = [photo.photo for photo in earlier.photos]
        found = (identify(photo.path) for photo in self.batch.found.photos)
        matches = (one.matches(old.sha256, old.picture_sha256) for one in found for old in known)
        return not known or not self.batch.found.photos or any(matches)

    def _has_a_path_of(self, earlier: Home) -> bool:
        known = {Path(photo.photo.path).resolve() for photo in earlier.photos if photo.photo.path}
        return any(photo.path.resolve() in known for photo in self.batch.found.photos)

    def _another_home(self) -> ExportError:
        message = (
            "is a home made from other photos, so it is kept; "
            "choose another folder with -o, or pass --force to replace it"
        )
        return ExportError("would_overwrite", message, self.path)
