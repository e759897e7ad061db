"""The papers' settings, and each preset's values."""

from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from panoplan.inference.backbone import PATCH
from panoplan.training.rooms import RoomSettings
from panoplan.walls.fitters import FITTERS

PIXELS_PER_TOKEN = 4
PATCH_ROWS, PATCH_COLUMNS = 22, 48
TOKENS_PER_PATCH = 2
_VIEW_WIDTH = PATCH_COLUMNS * PATCH


class PaperSettings(RoomSettings):
    """The defaults are the papers' full size. Each part is a built-in name or `file.py:name`."""

    width: int = Field(1024, ge=64, multiple_of=64)
    """Of the input, which is half as high."""
    backbone: str = "resnet50"
    backbone_weights: str | None = "timm/resnet50.a1_in1k"
    """A Hugging Face repository or a safetensors file, with torchvision's names for a ResNet."""
    freeze_backbone: bool = False
    token_width: int = Field(1024, gt=0, multiple_of=8)
    sequence: str = "swg"
    dropout: float = Field(0.5, ge=0, lt=1)
    """In and after the LSTM."""
    blocks: str = Field("WGSGSG", pattern="^[WGS]+$")
    """The transformer's blocks: windowed, global and shifted."""
    attention_heads: int = Field(8, gt=0)
    window: int = Field(16, gt=1)
    position_bias: Literal["after_softmax", "before_softmax"] = "after_softmax"
    head: str = "ibarle"
    depths_per_token: int = Field(1, gt=0)
    """Columns that `ibarle`'s and `lgtnet`'s heads give for each token."""
    turned_normals: bool = False
    """`ricoh`'s head gives each normal as its column sees it, then turns it to nx and ny."""
    loss: str = "ibarle"
    depth_weight: float = Field(0.9, ge=0)
    height_weight: float = Field(0.1, ge=0)
    normal_weight: float = Field(0.1, ge=0)
    gradient_weight: float = Field(0.1, ge=0)
    gradient_loss: bool = True
    avg: bool = False
    avg_weight: float = Field(0.1, ge=0)
    avg_latent: int = Field(32, gt=0)
    avg_kl_weight: float = Field(0.05, ge=0)
    csmix: bool = False
    csmix_weight: float = Field(0.01, ge=0)
    csmix_width: tuple[float, float] = (0.0, 1.0)
    """The least and most of the turn that two rooms swap."""
    augmentations: tuple[str, ...] = ("stretch", "mirror", "roll", "gamma")
    fitter: str = "adaptive"
    """What `predict` and `evaluate` use with this model unless told otherwise."""
    align: bool = True
    """Turn each panorama to face a wall, by its vanishing points."""

    @property
    def tokens(self) -> int:
        return self.width // PIXELS_PER_TOKEN

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if not 0 <= self.csmix_width[0] <= self.csmix_width[1] <= 1:
            raise ValueError("csmix_width must be [least, most], as shares of a turn from 0 to 1")
        if self.sequence == "swg" and self.token_width % self.attention_heads:
            raise ValueError("token_width must be a multiple of attention_heads")
        if self.sequence == "swg" and self.tokens % self.window:
            raise ValueError(f"window must divide the {self.tokens} tokens")
        if self.fitter not in FITTERS:
            raise ValueError(
                f"a model's own fitter is one of {', '.join(FITTERS)}; give any other to "
                "evaluate with --fitter"
            )
        return self


class BuiltInSettings(PaperSettings):
    """A frozen DINOv2 stands in for the ResNet, so the keys about pixels are fixed."""

    free_on_resume: ClassVar[frozenset[str]] = PaperSettings.free_on_resume | {
        "cache",
        "mirrored_pass",
    }

    width: int = Field(_VIEW_WIDTH, ge=_VIEW_WIDTH, le=_VIEW_WIDTH)
    backbone: Literal["dinov2"] = "dinov2"
    backbone_weights: None = None
    freeze_backbone: Literal[True] = True
    augmentations: tuple[()] = ()
    convolutions: int = Field(3, ge=0, le=3)
    """Trained 3×3 layers between the frozen stem and the height compression."""
    warm_start: bool = True
    """Whether they and the rows' softmax start from `accurate`'s weights."""
    patch_dropout: float = Field(0.05, ge=0, lt=1)
    """The share of the stem's channels that is hidden in training."""
    views: int = Field(1, gt=0, le=8)
    """Turned and mirrored views of each room."""
    mirrored_pass: bool = False
    """Whether predicting averages a second, mirrored pass."""
    cuboid_share: float = Field(0.0, ge=0, lt=1)
    """Other rooms are left out of training until boxes make up at least this share."""
    cache: str | None = None
    """Where features are kept, so that runs can share them; by default in the run's folder."""

    @property
    def tokens(self) -> int:
        return PATCH_COLUMNS * TOKENS_PER_PATCH


_LSTM = {"sequence": "lstm", "batch_size": 8}
_SWG = {"sequence": "swg", "batch_size": 6, "learning_rate": 1e-4, "epochs": 1000}
PAPER_SIZE: dict[str, dict[str, Any]] = {
    "ibarle": _SWG | {"avg": True, "csmix": True},
    "lgtnet": _SWG,
    "ricoh": _LSTM | {"learning_rate": 4e-4, "epochs": 400},
    "horizonnet": _LSTM
    | {"learning_rate": 1e-4, "schedule": "poly", "epochs": 300, "fitter": "manhattan"},
    "led2net": _LSTM | {"learning_rate": 3e-4, "batch_size": 6, "epochs": 200},
}

SMALL_SIZE: dict[str, Any] = {
    "width": 256,
    "backbone": "resnet18_early",
    "backbone_weights": "timm/resnet18.a1_in1k",
    "freeze_backbone": True,
    "token_width": 96,
    "dropout": 0.0,
    "blocks": "WG",
    "attention_heads": 4,
    "window": 8,
    "rooms": 3000,
    "steps": 2000,
    "batch_size": 8,
    "optimiser": "muon",
    "learning_rate": 4e-3,
    "weight_decay": 0.05,
    "schedule": "one_cycle",
    "clip_norm": 1.0,
    "validate_every": 500,
    "checkpoint_seconds": 60,
}

BUILT_IN_SIZE: dict[str, Any] = {
    "dropout": 0.0,
    "blocks": "WGSG",
    "attention_heads": 4,
    "window": 8,
    "depths_per_token": 3,
    "turned_normals": True,
    "rooms": 2800,
    "homes": 800,
    "batch_size": 16,
    "optimiser": "muon",
    "learning_rate": 5e-3,
    "weight_decay": 0.05,
    "schedule": "one_cycle",
    "clip_norm": 1.0,
    "checkpoint_seconds": 60,
}
BUILT_IN_BY_SEQUENCE: dict[str, dict[str, Any]] = {
    "swg": {"token_width": 96, "epochs": 6},
    "lstm": {"token_width": 128, "epochs": 14, "mirrored_pass": True},
}
