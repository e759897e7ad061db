"""Finds a model's folder from its name or path."""

from pathlib import Path

from panoplan.errors import ModelError
from panoplan.inference.model_spec import MODEL_FILE

WEIGHTS = Path(__file__).parents[1] / "weights"
BUILT_IN = ("accurate", "fast", "large", "ibarle", "ricoh")
DEFAULT_MODEL = "accurate"


def model_folder(model: str | Path | None) -> Path:
    """A built-in name wins over a folder of that name, which `./fast` reaches."""
    model = DEFAULT_MODEL if model is None else model
    folder = WEIGHTS / model if model in BUILT_IN else Path(model)
    if (folder / MODEL_FILE).is_file():
        return folder
    raise ModelError(
        "no_such_model",
        f"this is neither a built-in model ({', '.join(BUILT_IN)}) nor a finished training run",
        model,
    )
