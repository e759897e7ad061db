"""The two papers' tables, each a choice of rooms, alignment, fitting, groups and metrics."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from panoplan.datasets.reading import open_dataset, recognise
from panoplan.datasets.sample import Dataset
from panoplan.errors import SettingsError


@dataclass(frozen=True)
class Protocol:
    title: str
    formats: tuple[str, ...]
    split: str | None
    metrics: tuple[str, ...]
    published_scores: tuple[float, ...]
    """Of the paper's own method, as `metrics`: the group average, if the table has one."""
    fitters: tuple[str, ...]
    level: bool
    """Whether the photo is first aligned by its vanishing points."""
    layout: str | None = None
    subset: str | None = None
    division: str | None = None
    depth_width: int = 1024
    published_rooms: int | None = None
    published_groups: dict[str, int] = field(default_factory=dict)
    """Rooms by corner count."""
    caveat: str = ""

    def open(self, path: Path, seed: int = 0, label_width: int | None = None) -> Dataset:
        if (kind := recognise(path.resolve())) not in self.formats:
            message = f"this protocol needs a {self.formats[0]} dataset, and this one is {kind}"
            raise SettingsError("wrong_dataset", message, path)
        return open_dataset(
            path,
            self.split,
            layout=self.layout,
            subset=self.subset,
            seed=seed,
            label_width=label_width,
        )


_DEPTH = ("iou_2d", "iou_3d", "rmse", "delta_1")
_STRUCTURE = ("junction", "wireframe", "plane", "iou_2d", "iou_3d")

_ZIND = Protocol(
    "iBARLE Table 4: ZInD",
    ("zind",),
    "test",
    _DEPTH,
    (85.04, 83.00, 0.1949, 0.9375),
    fitters=("raw",),
    level=False,
    layout="raw",
    subset="inside",
    depth_width=256,
    caveat="The paper states neither a filter nor a count of test rooms.",
)
_ATLANTA = Protocol(
    "Ricoh Table 1: AtlantaLayout",
    ("label_cor",),
    "val+test",
    _STRUCTURE,
    (0.42, 0.22, 0.82, 69.93, 63.53),
    fitters=("adaptive",),
    level=True,
    caveat="The paper gives no count, and its authors corrected some of the labels.",
)

PROTOCOLS = {
    "ibarle-table1": replace(
        _ZIND,
        title="iBARLE Table 1: ZInD by corner count",
        division="corners",
        published_scores=(82.74, 80.47, 0.21, 0.93),
    ),
    "ibarle-table2": replace(
        _ZIND,
        title="iBARLE Table 2: ZInD by room type",
        division="room_type",
        published_scores=(83.68, 81.55, 0.20, 0.94),
    ),
    "ibarle-table3": replace(
        _ZIND,
        title="iBARLE Table 3: ZInD by camera pose",
        division="pose",
        published_scores=(85.18, 83.15, 0.19, 0.94),
    ),
    "ibarle-table4": _ZIND,
    "ibarle-table5": replace(
        _ZIND,
        title="iBARLE Table 5: ZInD-simple",
        subset="simple",
        published_scores=(92.22, 90.42, 0.107, 0.962),
        published_rooms=3170,
        published_groups={"4": 1725, "5": 143, "6": 817, "7": 52, "8": 261, "9": 20, "10+": 152},
        caveat="The filter and the counts are LGT-Net's.",
    ),
    "ricoh-table1-atlanta": _ATLANTA,
    "ricoh-table1-real": replace(
        _ATLANTA,
        title="Ricoh Table 1: RealWorldNonManhattan",
        formats=("label_cor", "panoplan"),
        split=None,
        published_scores=(0.41, 0.25, 0.75, 85.18, 80.97),
        published_rooms=52,
        caveat="These are the authors' own photos, and the paper does not say where to get them.",
    ),
    "ricoh-table2": Protocol(
        "Ricoh Table 2: a balanced subset of Structured3D",
        ("structured3d",),
        "test",
        _DEPTH,
        (92.69, 91.42, 0.08, 0.98),
        fitters=("adaptive",),
        level=True,
        layout="full",
        subset="balanced",
        division="manhattan",
        published_rooms=75,
        caveat="The paper lists no rooms, so these are drawn from the seed.",
    ),
    "ricoh-table3": Protocol(
        "Ricoh Table 3: PanoContext and Stanford 2D-3D",
        ("label_cor",),
        "test",
        ("corner_error", "pixel_error", "iou_3d"),
        (0.67, 2.21, 82.75),
        fitters=("adaptive", "cuboid"),
        level=True,
        published_rooms=166,
        caveat="Only a box has a corner error, so the cuboid fitter is scored too.",
    ),
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        message = f"there is no protocol {name!r}; choose from {', '.join(PROTOCOLS)}"
        raise SettingsError("no_such_protocol", message)
    return PROTOCOLS[name]
