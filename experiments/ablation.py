"""iBARLE's ablation at the built-in size, trained on rooms that are mostly boxes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from workspace import Workspace

from panoplan.datasets.folders import photos_by_stem
from panoplan.datasets.reading import open_dataset
from panoplan.inference.model_spec import MODEL_FILE
from panoplan.inference.predictor import Predictor
from panoplan.inference.sessions import open_session
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import write_layout
from panoplan.system.cpus import available_cpus
from panoplan.walls.boundaries import raw_room
from panoplan.walls.evidence import Evidence

ADDITIONS = ("avg", "csmix", "gradient_loss")
VARIANTS = {"base": (), **{name: (name,) for name in ADDITIONS}, "all": ADDITIONS}
SEEDS = (0, 1, 2)
STEPS = 1500
ROOMS = "--count 700 --seed 3 --width 896 --on-table 0.04 --outdoors 0.02"
SHARED = {
    "cuboid_share": 0.8,
    # `accurate`'s later layers have learned from rooms of every shape, which would hide the lack.
    "warm_start": False,
    "convolutions": 1,
    "batch_size": 8,
}


def train(space: Workspace, variant: str, seed: int, steps: int) -> Path:
    switches = {name: name in VARIANTS[variant] for name in ADDITIONS}
    flags: list[object] = ["--preset", "ibarle", "--size", "built-in", "--seed", seed]
    for key, value in (SHARED | switches | {"validate_every": steps // 5}).items():
        flags += ["--set", f"{key}={str(value).lower()}"]
    flags += ["--set", f"cache={space.work / 'features'}", "--steps", steps]
    return space.train(f"ablation-{variant}-{seed}-{steps}", *flags)


def predict_together(
    folders: Mapping[Path, Path], photos: Mapping[str, Path], threads: int
) -> None:
    """Each run's unfitted rooms into its folder, from one pass of the backbone that they share."""
    predictor = Predictor(next(iter(folders)), threads)
    heads = {folder: open_session(run / MODEL_FILE, threads) for run, folder in folders.items()}
    for name, photo in photos.items():
        due = [folder for folder in heads if not (folder / f"{name}.json").exists()]
        if not due:
            continue
        seen = predictor.analyse(photo)
        features = np.concatenate(list(seen.patches.values()), axis=-1)[None]
        for folder in due:
            ceiling, floor = heads[folder].run(["ceiling", "floor"], {"features": features})
            room = raw_room(Evidence(ceiling[0], floor[0])).turned(seen.yaw)
            write_layout(Layout(room, frame=seen.frame), folder / f"{name}.json")


def main() -> None:
    parser = Workspace.options(__doc__)
    parser.add_argument("--steps", type=int, default=STEPS, help="for each of the 15 runs")
    parser.add_argument("--photos", type=Path, nargs="*", default=[], help="more datasets to score")
    parser.add_argument(
        "--homes", type=Path, nargs="*", default=[], help="folders of photos to write layouts for"
    )
    given = parser.parse_args()
    space = Workspace.of(given)
    space = replace(space, train_rooms=space.train_rooms or space.rendered("ablation-rooms", ROOMS))
    runs = {train(space, name, seed, given.steps): name for seed in SEEDS for name in VARIANTS}
    # A shorter and a longer run show whether the others had stopped improving.
    for steps in (given.steps * 2 // 3, given.steps * 4 // 3):
        runs[train(space, "base", 0, steps)] = f"base-{steps}-steps"

    def predict(kind: str, photos: Mapping[str, Path]) -> dict[Path, Path]:
        folders = {run: space.work / "predictions" / kind / run.name for run in runs}
        predict_together(folders, photos, space.threads or available_cpus())
        return folders

    for home in given.homes:
        predict(home.name, photos_by_stem(home))
    sets = {"renders": space.test_set()} | {path.name: path for path in given.photos}
    for kind, rooms in sets.items():
        photos = {each.name: each.image for each in open_dataset(rooms).samples if each.image}
        rows = [
            f"{runs[run]}={space.evaluate(f'{kind}-{run.name}', rooms, '--predictions', folder)}"
            for run, folder in predict(kind, photos).items()
        ]
        space.compare(f"ablation-{kind}", *rows, "--metric", "iou_2d,iou_3d,rmse,delta_1")
        for division in ("room_type", "corners", "pose") if kind == "renders" else ():
            space.compare(f"ablation-{division}", *rows, "--by", division, "--metric", "iou_3d")


if __name__ == "__main__":
    main()
