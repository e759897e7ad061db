"""`panoplan train --preset verifier`: from a seed to the file that joining loads."""

import io
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from panoplan.errors import PhotoError
from panoplan.joining.links import Links
from panoplan.joining.patches import PatchBasis, full_patches
from panoplan.joining.verifier import VERIFIER_FILE, Judge, Verifier
from panoplan.system.cpus import cores_to_use
from panoplan.system.files import write_atomic
from panoplan.training.run_folder import RunFolder
from panoplan.training.verifier.examples import FIT_SENSES, PAIR_SENSES, fit_choices, pair_choices
from panoplan.training.verifier.judges import Choice, fit_judge
from panoplan.training.verifier.settings import VerifierSettings
from panoplan.training.verifier.shoots import Shoot, Studio

PAIR_UNITS, PAIR_DECAY = 16, 40.0
FIT_UNITS, FIT_DECAY = 8, 30.0
_BASIS_PHOTOS_PER_HOME = 2


def rebuild(
    settings: VerifierSettings, folder: Path, progress: Callable[[str, int, int], None]
) -> Path:
    """Render homes, score their pairs and fit the judges. Returns the verifier's file."""
    run = RunFolder(folder)
    with run.claimed(settings):
        studio = Studio(settings, run.homes, cores_to_use(settings.threads))
        basis = _basis(studio, settings.homes, run.homes / "work" / "basis.npz", progress)
        shoots = []
        for index in range(settings.homes):
            progress("Scoring pairs", index, settings.homes)
            shoots.append(studio.shoot(index, basis))
        progress("Scoring pairs", settings.homes, settings.homes)
        write_atomic(folder / VERIFIER_FILE, fit_verifier(shoots, basis, settings.seed).to_bytes())
    return folder / VERIFIER_FILE


def fit_verifier(shoots: list[Shoot], basis: PatchBasis, seed: int) -> Verifier:
    poses = [choice for shoot in shoots for choice in pair_choices(shoot)]
    pairs = fit_judge(poses, PAIR_SENSES, PAIR_UNITS, PAIR_DECAY, seed)
    fits: list[Choice] = []
    for shoot, stranger in zip(shoots, [*shoots[1:], shoots[0]], strict=True):
        fits += fit_choices(shoot, _links(shoot, pairs), stranger)
    return Verifier(basis, pairs, fit_judge(fits, FIT_SENSES, FIT_UNITS, FIT_DECAY, seed))


def _links(shoot: Shoot, judge: Judge) -> Links:
    return Links.joined(
        [Links.of(shoot.photos, *ends, pair, judge) for ends, pair in shoot.pairs.items()]
    )


def _basis(
    studio: Studio, homes: int, path: Path, progress: Callable[[str, int, int], None]
) -> PatchBasis:
    if not path.exists():
        grids = []
        for index in range(homes):
            photos = [photo for _, photo in studio.render(index)]
            for photo in photos[1 :: max(1, len(photos) // _BASIS_PHOTOS_PER_HOME)][
                :_BASIS_PHOTOS_PER_HOME
            ]:
                with suppress(PhotoError):
                    grids.append(full_patches(studio.predictor.analyse(photo)))
            progress("Rendering homes", index + 1, homes)
        stream = io.BytesIO()
        np.savez(stream, **vars(PatchBasis.fit(np.array(grids))))
        write_atomic(path, stream.getvalue())
    with np.load(path) as stored:
        return PatchBasis(**stored)
