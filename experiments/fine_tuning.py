"""What fine-tuning a built-in model on 100 labelled photos adds on the others."""

import random
from dataclasses import replace
from pathlib import Path

from workspace import Workspace

from panoplan.datasets.reading import open_dataset
from panoplan.inference.models import BUILT_IN
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.layout_file import write_layout

TAUGHT = 100


def main() -> None:
    parser = Workspace.options(__doc__)
    parser.add_argument("--photos", type=Path, nargs="+", required=True, help="labelled datasets")
    parser.add_argument("--model", default="fast", choices=BUILT_IN)
    given = parser.parse_args()
    space = Workspace.of(given)
    taught, others = space.work / "taught", space.work / "others"
    samples = [sample for path in given.photos for sample in open_dataset(path).samples]
    random.Random(0).shuffle(samples)
    for number, sample in enumerate(samples):
        photo = PhotoReference(sample.image.absolute())
        record = Layout(sample.room, frame=sample.layout.frame, photo=photo)
        write_layout(record, (taught if number < TAUGHT else others) / f"{number}.json")
    tuned = replace(space, train_rooms=taught).train(f"{given.model}-tuned", "--init", given.model)
    before = space.evaluate(f"{given.model}-untuned", others, "--model", given.model)
    after = space.evaluate(f"{given.model}-tuned", others, "--model", tuned)
    space.compare(f"fine-tuning-{given.model}", f"shipped={before}", f"fine-tuned={after}")


if __name__ == "__main__":
    main()
