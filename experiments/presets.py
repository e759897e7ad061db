"""The five presets at their small size and the built-in models, side by side."""

from pathlib import Path

from workspace import Workspace

from panoplan.evaluation.report import Report
from panoplan.inference.models import BUILT_IN
from panoplan.inference.predictor import Predictor

PRESETS = ("horizonnet", "led2net", "lgtnet", "ricoh", "ibarle")


def main() -> None:
    parser = Workspace.options(__doc__)
    parser.add_argument(
        "--photos", type=Path, nargs="*", default=[], help="more datasets to score on"
    )
    parser.add_argument("--built-in", nargs="*", default=BUILT_IN, choices=BUILT_IN)
    given = parser.parse_args()
    space = Workspace.of(given)
    models: dict[str, str | Path] = {f"{name}-small": space.small_preset(name) for name in PRESETS}
    models |= {name: name for name in given.built_in}
    sets = {"renders": space.test_set()} | {path.name: path for path in given.photos}
    for kind, rooms in sets.items():
        reports = {}
        for name, model in models.items():
            # Named after the weights, so that new ones are scored afresh.
            weights = Predictor(model, threads=1).model_id
            reports[name] = space.evaluate(f"{kind}-{weights}", rooms, "--model", model)
        space.compare(f"presets-{kind}", *(f"{name}={path}" for name, path in reports.items()))
        print("3D IoU before wall fitting:")
        for name, path in reports.items():
            unfitted = Report.model_validate_json(path.read_bytes()).fitters["raw"]
            print(f"  {name}: {unfitted.iou_3d:.1f}")


if __name__ == "__main__":
    main()
