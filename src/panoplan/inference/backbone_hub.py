"""Fetches DINOv2 from Hugging Face, and builds a backbone's files from it.

Run as a module, it rebuilds the small backbone that the package holds.
"""

from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants, hf_hub_download
from safetensors.numpy import load_file

from panoplan.errors import ModelError
from panoplan.inference.backbone import STAGES, BackboneSize
from panoplan.inference.backbone_graphs import stage_graph
from panoplan.inference.models import WEIGHTS
from panoplan.system.files import file_digest, write_atomic

GRAPHS_VERSION = 1
"""Rises whenever the graphs change, so that older ones in the cache are not taken."""


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    sha256: str
    has_outliers: bool


CHECKPOINTS: dict[BackboneSize, Checkpoint] = {
    "small": Checkpoint(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        has_outliers=False,
    ),
    "base": Checkpoint(
        "facebook/dinov2-base",
        "f9e44c814b77203eaa57a6bdbbd535f21ede1415",
        "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841",
        has_outliers=True,
    ),
}


def _download(checkpoint: Checkpoint) -> str:
    try:
        # The model is public, so the user's token has no reason to travel.
        path = hf_hub_download(
            checkpoint.repository, "model.safetensors", revision=checkpoint.revision, token=False
        )
    except Exception as cause:  # The client's errors and its transport's share no base class.
        message = (
            "this backbone is downloaded from Hugging Face on first use, and that failed "
            f"({type(cause).__name__}); go online once, or use the model accurate, which works "
            "offline"
        )
        raise ModelError("download_failed", message, checkpoint.repository) from cause
    if file_digest(path) != checkpoint.sha256:
        message = "this download has the wrong checksum; delete it, and try again"
        raise ModelError("bad_download", message, Path(path).resolve())
    return path


def build_backbone(size: BackboneSize, folder: Path) -> None:
    """Download the checkpoint, and write the backbone's files into `folder`."""
    checkpoint = CHECKPOINTS[size]
    weights = load_file(_download(checkpoint))
    first = 0
    for filename, taps in STAGES.items():
        graph = stage_graph(weights, first, taps, checkpoint.has_outliers)
        write_atomic(folder / filename.format(size=size), graph)
        first = taps[-1]


def fetched_backbone(size: BackboneSize) -> Path:
    """The backbone's folder in Hugging Face's cache. Only the first call needs the network."""
    version = f"{CHECKPOINTS[size].revision[:12]}-{GRAPHS_VERSION}"
    folder = Path(constants.HF_ASSETS_CACHE, "panoplan", f"dinov2-{size}", version)
    try:
        if not _is_built(size, folder):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "building.lock"):
                if not _is_built(size, folder):  # Another process may have held the lock.
                    build_backbone(size, folder)
    except OSError as cause:
        message = (
            f"the backbone can't be kept here: {cause.strerror}; set HF_HOME to another folder"
        )
        raise ModelError("download_failed", message, cause.filename) from cause
    return folder


def _is_built(size: BackboneSize, folder: Path) -> bool:
    return all((folder / filename.format(size=size)).is_file() for filename in STAGES)


if __name__ == "__main__":
    build_backbone("small", WEIGHTS)
