"""From a photo to a layout: level it, run the model, fit the walls, fix the scale."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from panoplan.errors import FitError, LayoutWarning
from panoplan.geometry.frame import Array, PhotoFrame, wrap_angle, yaw_rotation
from panoplan.geometry.room import Room
from panoplan.geometry.units import Length
from panoplan.inference.confidence import assess
from panoplan.inference.models import BUILT_IN, model_folder
from panoplan.inference.network import Network, Patches
from panoplan.inference.upright import PROBE_TAPS, UprightProbe, choose_upright
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.rescaling import rescale
from panoplan.layout.room_names import name_from_file
from panoplan.layout.room_types import is_room, likeliest_type
from panoplan.layout.scale_check import with_scale_checked
from panoplan.layout.scale_estimate import estimate_camera_height
from panoplan.panorama.identity import picture_digest
from panoplan.panorama.levelling import Levelling, facing_yaw
from panoplan.panorama.levelling import level as find_level
from panoplan.panorama.loading import Photo, PhotoSource, load_photo
from panoplan.system.cpus import cores_to_use
from panoplan.walls.evidence import Evidence
from panoplan.walls.fitters import Fitter, resolve_fitter
from panoplan.walls.fixtures import with_fixtures
from panoplan.walls.openings import with_openings

FALLBACK = LayoutWarning("fallback_fit", "No straight walls fitted, so the outline is only traced.")


@dataclass(frozen=True, eq=False)
class Analysis:
    """What the model saw, before any walls are fitted."""

    evidence: Evidence
    """In the model's own frame, which faces a wall."""
    yaw: float
    """Turns that frame back to the photo's."""
    photo: Photo
    frame: PhotoFrame
    warnings: tuple[LayoutWarning, ...] = ()
    patches: Patches = field(default_factory=dict, repr=False)
    """In the evidence's frame. Empty for a model that does not use the shared backbone."""


class Predictor:
    """Keeps a model loaded. It is safe to share between threads.

    `model` is a built-in name or a training run's folder. `threads` is how many cores one photo
    may use; by default, all that the process is allowed.
    """

    def __init__(self, model: str | Path | None = None, threads: int | None = None) -> None:
        cores = cores_to_use(threads)
        self._network = Network(model_folder(model), cores)
        self.spec = self._network.spec
        self._upright = UprightProbe() if set(PROBE_TAPS) <= set(self.spec.taps) else None
        self.model_id = f"{self.spec.name}@{self._network.digest}"

    def analyse(
        self, source: PhotoSource | Photo, *, coverage: str | None = None, level: bool = True
    ) -> Analysis:
        """Run the model. Without `level`, the photo is taken as level and facing a wall."""
        photo = source if isinstance(source, Photo) else load_photo(source, coverage=coverage)
        if not level:
            return self._look(photo, Levelling(np.eye(3), None))
        pose = find_level(photo)
        if self._upright is None:
            return self._look(photo, pose)
        probe = self._upright
        looks: dict[bytes, Analysis] = {}

        def odds_of(pose: Levelling) -> Array:
            seen = looks[pose.rotation.tobytes()] = self._look(photo, pose)
            return probe.odds(seen.patches)

        pose = choose_upright(photo, pose, odds_of)
        return replace(looks[pose.rotation.tobytes()], warnings=(*photo.warnings, *pose.warnings))

    def _look(self, photo: Photo, pose: Levelling) -> Analysis:
        yaw = facing_yaw(photo.pixels, pose) if self.spec.align else 0.0
        evidence, patches = self._network.look(photo.pixels, yaw_rotation(-yaw) @ pose.rotation)
        if pose.yaw is not None:
            evidence = replace(evidence, direction=float(wrap_angle(pose.yaw - yaw, np.pi / 2)))
        frame = replace(photo.frame, levelling=pose.rotation)
        return Analysis(evidence, yaw, photo, frame, (*photo.warnings, *pose.warnings), patches)

    def _fit(self, evidence: Evidence, fitter: str | Fitter | None) -> Room:
        return resolve_fitter(fitter or self.spec.fitter)(evidence)

    def fit(self, analysis: Analysis, fitter: str | Fitter | None = None) -> Room:
        """The walls alone, in the photo's level frame, at the assumed camera height."""
        return self._fit(analysis.evidence, fitter).turned(analysis.yaw)

    def predict(
        self,
        source: PhotoSource | Photo | Analysis,
        camera_height: Length | None = None,
        room_height: Length | None = None,
        *,
        coverage: str | None = None,
        fitter: str | Fitter | None = None,
    ) -> Layout:
        """The room in a photo, or in what `analyse` saw of one.

        The arguments and errors are those of `panoplan.predict`. `fitter` is a fitter or its
        name, in place of the model's own.
        """
        seen = source if isinstance(source, Analysis) else self.analyse(source, coverage=coverage)
        photo, warnings = seen.photo, list(seen.warnings)
        try:
            room = self._fit(seen.evidence, fitter)
        except FitError:
            room = self._trace(seen)
            warnings.append(FALLBACK)
        room, confidence, doubts = assess(with_openings(room, seen.evidence), seen.evidence)
        height, scale = estimate_camera_height([room])
        room = room.at_camera_height(height)
        layout = Layout(
            room=room.turned(seen.yaw),
            scale=scale,
            frame=seen.frame,
            photo=PhotoReference(photo.path, photo.sha256, picture_digest(photo.original)),
            name=name_from_file(photo.path),
            model=self.model_id,
            confidence=confidence,
            warnings=(*warnings, *doubts),
        )
        if is_room(layout):
            furnished = with_fixtures(room, seen.evidence).turned(seen.yaw)
            layout = replace(layout, room=furnished, type=likeliest_type(seen.evidence.types))
        if camera_height is not None or room_height is not None:
            layout = rescale(layout, camera_height=camera_height, room_height=room_height)
            layout = with_scale_checked(layout)
        return replace(layout, loaded_photo=seen.photo)

    def _trace(self, analysis: Analysis) -> Room:
        try:
            return self._fit(analysis.evidence, "polygon")
        except FitError as error:
            raise FitError(error.code, error.message, analysis.photo.path) from error


@lru_cache(maxsize=2)
def _built_in(model: str | None) -> Predictor:
    return Predictor(model)


def predict(
    source: PhotoSource,
    camera_height: Length | None = None,
    room_height: Length | None = None,
    *,
    model: str | Path | None = None,
    coverage: str | None = None,
) -> Layout:
    """The room in a 360° photo, in metres. With no height given, its scale is estimated.

    Args:
        source: A path, bytes, a stream, a PIL image or an RGB array.
        camera_height: From the floor to the lens: metres, or text such as `"4 ft 9 in"`.
        room_height: From the floor to the ceiling, likewise.
        model: `"accurate"` (the default), `"fast"`, `"large"`, `"ibarle"`, `"ricoh"` or a
            training run's folder.
        coverage: What an untagged photo that is not 2:1 covers, as `"360x120"` or `"70,-50"`.

    Raises:
        PhotoError: The photo is unreadable, or no usable panorama.
        LengthError: A height is ambiguous or absurd.
        FitError: No room fits what the model saw.
        ModelError: The model is missing, damaged or from a later release, or its download failed.
    """
    # A training run may change on disk, so only built-in models stay loaded.
    built_in = model is None or (isinstance(model, str) and model in BUILT_IN)
    predictor = _built_in(model) if built_in else Predictor(model)
    return predictor.predict(source, camera_height, room_height, coverage=coverage)
