"""What a model needs from the predictor. It is stored in the ONNX file's metadata."""

import json
from dataclasses import asdict, dataclass

from panoplan.errors import ModelError

METADATA_KEY = "panoplan"
MODEL_FILE = "model.onnx"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class ModelSpec:
    name: str
    width: int
    height: int
    fitter: str = "viterbi"
    align: bool = True
    """Whether the panorama is first turned to face a wall."""
    parameters: int = 0
    budget: str = ""
    """What the training cost, for tables."""
    taps: tuple[int, ...] = ()
    """For a head on the shared backbone, the blocks that it reads. Otherwise it reads pixels."""
    tiles: int = 1
    """How many parts the backbone sees the view in."""
    with_base: bool = False
    """Whether the head also reads those blocks of the base backbone, after the small one's."""
    mirrored_pass: bool = False
    stretched_pass: bool = False
    format_version: int = FORMAT_VERSION

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str, source: object = None) -> "ModelSpec":
        try:
            fields = json.loads(text)
            if fields["format_version"] <= FORMAT_VERSION:
                return cls(**{**fields, "taps": tuple(fields["taps"])})
        except (ValueError, TypeError, KeyError) as error:
            raise ModelError("bad_model", "panoplan did not export this model", source) from error
        raise ModelError("newer_model", "this model needs a newer panoplan", source)
