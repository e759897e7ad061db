"""Exports the mean weights of runs that were tuned from one head, or one run with other passes."""

import argparse
from pathlib import Path

from panoplan.training.checkpoints import put_weights, read_tensors
from panoplan.training.run_folder import RunFolder
from panoplan.training.settings import parse_assignments
from panoplan.training.shipped.recipe import ShippedNetwork, ShippedRecipe
from panoplan.training.shipped.settings import ShippedSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    given = parser.parse_args()
    runs = [RunFolder(path) for path in given.runs]
    heads = [read_tensors(run.best) for run in runs]
    mean = {name: sum(head[name].double() for head in heads) / len(heads) for name in heads[0]}
    settings = ShippedSettings(**runs[0].read()["settings"] | parse_assignments(given.set))
    network = ShippedNetwork(settings).eval()
    put_weights(network, mean, runs[0].best)
    steps = sum(run.read()["result"]["steps"] for run in runs)
    budget = f"{steps:,} steps in all, from {settings.init}"
    ShippedRecipe(settings).export(network, given.output, budget)


if __name__ == "__main__":
    main()
