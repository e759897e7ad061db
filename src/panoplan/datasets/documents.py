"""Checking the JSON of other people's label files."""

from typing import Annotated, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, Strict, ValidationError

from panoplan.errors import DatasetError
from panoplan.geometry.frame import Array

Number = Annotated[float, Strict(), Field(gt=-1e9, lt=1e9)]
Positive = Annotated[float, Strict(), Field(gt=1e-9, lt=1e9)]
Pair = tuple[Number, Number]


class Document(BaseModel):
    """Keys that a reader has no use for are ignored."""

    model_config = ConfigDict(allow_inf_nan=False)


Model = TypeVar("Model", bound=Document)


def parse(model: type[Model], document: object, source: object = None) -> Model:
    try:
        return model.model_validate(document)
    except ValidationError as cause:
        first = cause.errors(include_input=False)[0]
        place = "/".join(str(step)[:40] for step in first["loc"]) or "the file"
        problem = "should be an object" if first["type"] == "model_type" else first["msg"]
        raise DatasetError("bad_label", f"{place}: {problem}", source) from cause


def without_repeats(points: Array) -> Array:
    """A walk (N, ...) without the steps that go nowhere, which don't change its shape."""
    steps = (points - np.roll(points, 1, axis=0)).reshape(len(points), -1)
    moved = np.abs(steps).max(axis=1) > 1e-6
    if len(points) > 1 and not moved[0]:  # The walk ends on its first point, which stays first.
        moved[0], moved[np.flatnonzero(moved)[-1:]] = True, False
    return points[moved]
