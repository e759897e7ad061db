"""iBARLE's ablation on frozen DINOv2 features: a proxy, since the paper trains its backbone."""

from pathlib import Path

from workspace import Workspace

from panoplan.datasets.reading import open_dataset
from panoplan.inference.backbone import PATCH, Backbone
from panoplan.inference.model_spec import MODEL_FILE
from panoplan.inference.predictor import Predictor
from panoplan.inference.sessions import open_session
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import write_layout
from panoplan.system.cpus import available_cpus
from panoplan.training.shipped.features import View
from panoplan.walls.boundaries import raw_room
from panoplan.walls.evidence import Evidence

ADDITIONS = ("avg", "csmix", "gradient_loss")
VARIANTS = {"base": (), **{name: (name,) for name in ADDITIONS}, "all": ADDITIONS}
SEEDS = (0, 1, 2)
CUBOID_SHARE = 0.8


def predict_together(folders: dict[Path, Path], rooms: Path, threads: int) -> None:
    """Each run's unfitted rooms into its folder, from one pass of the backbone that they share.

    As in the paper's data, each panorama is level and faces a wall.
    """
    spec = Predictor(next(iter(folders)), threads=1).spec
    backbone = Backbone(spec.taps, threads)
    heads = {folder: open_session(run / MODEL_FILE, 1) for run, folder in folders.items()}
    for sample in open_dataset(rooms).samples:
        view = View(sample, -sample.room.direction, mirrored=False)
        features = backbone.features(view.image(spec.height // PATCH, spec.width // PATCH))
        for folder, head in heads.items():
            ceiling, floor = head.run(["ceiling", "floor"], {"features": features[None]})
            room = raw_room(Evidence(ceiling[0], floor[0])).turned(-view.yaw)
            write_layout(Layout(room, frame=sample.layout.frame), folder / f"{sample.name}.json")


def main() -> None:
    parser = Workspace.options(__doc__)
    parser.add_argument("--cache", type=Path, help="features that another run has already made")
    parser.add_argument("--steps", type=int, default=700, help="for each of the 15 runs")
    given = parser.parse_args()
    space = Workspace.of(given)
    shared = [f"cuboid_share={CUBOID_SHARE}", f"cache={given.cache or space.work / 'features'}"]
    runs = {}
    for seed in SEEDS:
        for variant, additions in VARIANTS.items():
            switches = [f"{name}={str(name in additions).lower()}" for name in ADDITIONS]
            flags = [word for setting in shared + switches for word in ("--set", setting)]
            flags += ["--preset", "ibarle-proxy", "--seed", seed, "--steps", given.steps]
            runs[space.train(f"ablation-{variant}-{seed}", *flags)] = variant

    rooms = space.test_set()
    folders = {run: space.work / "predictions" / run.name for run in runs}
    if due := {run: folders[run] for run in runs if not space.report(run.name).exists()}:
        predict_together(due, rooms, space.threads or available_cpus())
    rows = [
        f"{variant}={space.evaluate(run.name, rooms, '--predictions', folders[run])}"
        for run, variant in runs.items()
    ]
    space.compare("ablation", *rows, "--metric", "iou_2d,iou_3d,rmse,delta_1")
    for division in ("room_type", "corners", "pose"):
        space.compare(f"ablation-{division}", *rows, "--by", division, "--metric", "iou_3d")


if __name__ == "__main__":
    main()
