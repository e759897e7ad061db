"""Runs a model on a panorama, and reads its outputs as evidence."""

import hashlib
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np

from panoplan.errors import ModelError
from panoplan.geometry.frame import Array
from panoplan.inference.backbone import Backbone
from panoplan.inference.model_spec import METADATA_KEY, MODEL_FILE, ModelSpec
from panoplan.inference.sessions import open_session
from panoplan.inference.stretched_pass import TRANSFORM, with_stretched
from panoplan.layout.layout import ROOM_TYPES
from panoplan.panorama.resample import rotate_panorama
from panoplan.panorama.view import sample_view, view_latitudes
from panoplan.walls.evidence import (
    FIXTURE_BOX,
    SCENE_KINDS,
    Evidence,
    FixtureEvidence,
    LeafEvidence,
    OpeningEvidence,
    RowDistributions,
)
from panoplan.walls.fitters import FITTERS

Outputs = dict[str, Array]
Patches = dict[int, Array]
"""The small backbone's features (rows, columns, WIDTH) of the view, by the block that gave them."""

_WHOLE_SCENE = ("ratio", "scene", "types")
_MIRRORED_BOX = np.array([-1 if "right" in part else 1 for part in FIXTURE_BOX])[:, None, None]


def read_outputs(outputs: Outputs) -> Evidence:
    """Evidence from one panorama's named outputs, without their batch axis."""
    rows = openings = None
    if "rows" in outputs:
        ceiling, floor = outputs["rows"]
        latitudes = view_latitudes(2 * len(floor))[: len(floor)][::-1]
        rows = RowDistributions(latitudes, ceiling, floor)
    if "opening_kinds" in outputs:
        openings = OpeningEvidence(outputs["opening_kinds"], *outputs["opening_edges"])
    scene = outputs.get("scene")
    evidence = Evidence(
        ceiling=outputs["ceiling"],
        floor=outputs["floor"],
        corner=outputs.get("corner"),
        normal=outputs.get("normal"),
        slanted=outputs.get("slanted"),
        ratio=float(outputs["ratio"]) if "ratio" in outputs else None,
        rows=rows,
        openings=openings,
        scene=None if scene is None else dict(zip(SCENE_KINDS, scene.tolist(), strict=True)),
    )
    return _with_details(evidence, outputs) if "types" in outputs else evidence


def _with_details(evidence: Evidence, outputs: Outputs) -> Evidence:
    return replace(
        evidence,
        leaves=LeafEvidence(outputs["leaf_kinds"], outputs["swings"], outputs["hinge"]),
        fixtures=FixtureEvidence(outputs["fixture_kinds"], outputs["fixture_boxes"]),
        types=dict(zip(ROOM_TYPES, outputs["types"].tolist(), strict=True)),
    )


def second_view(view: Array) -> Array:
    """Mirrored, and half turned so that the seam falls elsewhere."""
    return np.roll(view[:, ::-1], view.shape[1] // 2, axis=1)


def merge_passes(first: Outputs, second: Outputs) -> Outputs:
    """The mean of the outputs for a view and for its `second_view`."""
    merged = {}
    for name, values in second.items():
        if name not in _WHOLE_SCENE:
            axis = 0 if name == "normal" else -1
            values = np.flip(np.roll(values, values.shape[axis] // 2, axis), axis)
        if name == "normal":
            values = values * [1, -1]
        elif name == "hinge":
            values = 1 - values
        elif name == "fixture_boxes":
            values = values * _MIRRORED_BOX
        merged[name] = (first[name] + values) / 2
    return merged


class Network:
    """A loaded model. It is safe to share between threads."""

    def __init__(self, folder: Path, threads: int) -> None:
        path = folder / MODEL_FILE
        self._session = open_session(path, threads)
        metadata = self._session.get_modelmeta().custom_metadata_map
        self.spec = ModelSpec.from_json(metadata.get(METADATA_KEY, ""), path)
        # A fitter can be a file of code, which someone else's model must never get to name.
        if self.spec.fitter not in FITTERS:
            raise ModelError("bad_model", f"it names an unknown fitter, {self.spec.fitter!r}", path)
        self.digest = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
        self._input = self._session.get_inputs()[0].name
        self._outputs = [each.name for each in self._session.get_outputs()]
        if not {"ceiling", "floor"} <= set(self._outputs):
            raise ModelError("bad_model", "the model gives no ceiling and floor lines", path)
        taps, tiles = self.spec.taps, self.spec.tiles
        self._backbone = Backbone(taps, threads, tiles=tiles) if taps else None
        with_base = taps and self.spec.with_base
        self._base = Backbone(taps, threads, tiles=tiles, size="base") if with_base else None

    def _run(self, given: Array) -> Outputs:
        values = self._session.run(None, {self._input: given[None]})
        return {name: value[0] for name, value in zip(self._outputs, values, strict=True)}

    def look(self, pixels: Array, rotation: Array) -> tuple[Evidence, Patches]:
        """What the model sees in the panorama whose direction d shows `pixels` at Rᵀd."""
        size = self.spec.width, self.spec.height
        if self._backbone:
            image = sample_view(pixels, rotation, *size)
        else:
            image = rotate_panorama(pixels, rotation, size)
        views = [image, second_view(image)] if self.spec.mirrored_pass else [image]
        passes = [self._pass(view) for view in views]
        outputs = reduce(merge_passes, (outputs for outputs, _ in passes))
        if self.spec.stretched_pass:
            stretched, _ = self._pass(sample_view(pixels, TRANSFORM @ rotation, *size))
            outputs = with_stretched(outputs, stretched["rows"])
        patches = self._patches([features for _, features in passes]) if self._backbone else {}
        return read_outputs(outputs), patches

    def _pass(self, view: Array) -> tuple[Outputs, Array]:
        """The outputs, and the small backbone's features if the model reads those."""
        given = self._backbone.features(view) if self._backbone else view
        whole = np.dstack([given, self._base.features(view)]) if self._base else given
        return self._run(whole), given

    def _patches(self, passes: list[Array]) -> Patches:
        first, *others = passes
        # `second_view` is its own inverse.
        mean = sum(map(second_view, others), first) / len(passes)
        return dict(zip(self.spec.taps, np.split(mean, len(self.spec.taps), -1), strict=True))
