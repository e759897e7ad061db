"""360° photos to measured floor plans and 3D models."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from panoplan.errors import (
    DatasetError,
    ExportError,
    FitError,
    LayoutError,
    LengthError,
    ModelError,
    PanoplanError,
    PhotoError,
    SettingsError,
)

if TYPE_CHECKING:
    from panoplan.drawing.sheet_settings import SheetSettings
    from panoplan.inference.batch import predict_batch
    from panoplan.inference.predictor import Predictor, predict
    from panoplan.joining.joiner import join
    from panoplan.layout.home import Home
    from panoplan.layout.layout import Layout

# ONNX Runtime reports its use over the network unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "DatasetError",
    "ExportError",
    "FitError",
    "Home",
    "Layout",
    "LayoutError",
    "LengthError",
    "ModelError",
    "PanoplanError",
    "PhotoError",
    "Predictor",
    "SettingsError",
    "SheetSettings",
    "join",
    "predict",
    "predict_batch",
]

# Loaded on first use, so that `panoplan --help` pays for no numerical library.
_DEFINED_IN = {
    "Home": "panoplan.layout.home",
    "Layout": "panoplan.layout.layout",
    "Predictor": "panoplan.inference.predictor",
    "SheetSettings": "panoplan.drawing.sheet_settings",
    "join": "panoplan.joining.joiner",
    "predict": "panoplan.inference.predictor",
    "predict_batch": "panoplan.inference.batch",
}


def __getattr__(name: str) -> Any:
    if name not in _DEFINED_IN:
        raise AttributeError(f"module 'panoplan' has no attribute {name!r}")
    return getattr(import_module(_DEFINED_IN[name]), name)
