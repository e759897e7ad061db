"""Measure what becomes of cropped, turned and otherwise spoiled copies of level panoramas.

Usage: python scripts/measure_spoiled_photos.py FOLDER... [--model NAME] [--count 100] [--only WORD]

Each folder gives an equal share of the photos. A copy's area is compared with its original's.
"""

import argparse
import io
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image
from spoiled_photos import KINDS

from panoplan import Predictor
from panoplan.errors import PhotoError
from panoplan.panorama.loading import load_photo

UNTOUCHED, SAVED_AGAIN = "untouched", "saved again and turned"
SILENT = "OFF WITH NO WARNING"
ABOUT_THE_PHOTO = {
    *("coverage_corrected", "uncertain_coverage", "dark_photo"),
    *("turned_upright", "uncertain_up", "pose_tags_ignored"),
}


def untouched(predictor: Predictor, path: Path) -> list[str]:
    try:
        warnings = predictor.analyse(path).warnings
    except PhotoError as error:
        return [f"refused as {error.code}"]
    return [warning.code for warning in warnings if warning.code in ABOUT_THE_PHOTO]


def saved_again(predictor: Predictor, path: Path, rng: np.random.Generator) -> list[str]:
    pixels, file = np.asarray(Image.open(path).convert("RGB")), io.BytesIO()
    turned = np.roll(pixels, rng.integers(pixels.shape[1]), axis=1)
    Image.fromarray(turned).save(file, "JPEG", quality=85)
    first, second = (predictor.predict(source, 1.5) for source in (path, file))
    changes = {
        "area moves over 5%": abs(second.area / first.area - 1) > 0.05,
        "wall count changes": len(second.walls) != len(first.walls),
    }
    return [name for name, happened in changes.items() if happened]


def spoiled(predictor: Predictor, pixels: np.ndarray, kind: str, area: float) -> list[str]:
    copy = KINDS[kind](pixels)
    try:
        layout = predictor.predict(copy.jpeg(), 1.5, coverage=copy.coverage)
    except PhotoError as error:
        return [f"refused as {error.code}"]
    codes = {warning.code for warning in layout.warnings}
    if abs(layout.area / area - 1) <= 0.2:
        return ["within 20%"]
    if codes & ABOUT_THE_PHOTO:
        return ["off, and the cause is named"]
    return ["off, with another warning" if codes else SILENT]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--only", default="", help="a word in the names of the kinds to measure")
    given = parser.parse_args()
    predictor, rng = Predictor(given.model, threads=1), np.random.default_rng(7)
    found = [sorted(folder.rglob("*.jpg")) for folder in given.folders]
    share = given.count // len(found)
    sample = [paths[index] for paths in found for index in rng.permutation(len(paths))[:share]]
    areas: dict[Path, float] = {}

    def outcomes(kind: str, path: Path) -> list[str]:
        if kind == UNTOUCHED:
            return untouched(predictor, path)
        if kind == SAVED_AGAIN:
            return saved_again(predictor, path, rng)
        if path not in areas:
            areas[path] = predictor.predict(path, 1.5).area
        return spoiled(predictor, load_photo(path, check=False).pixels, kind, areas[path])

    every_photo = [path for paths in found for path in paths]
    for kind in (UNTOUCHED, *KINDS, SAVED_AGAIN):
        if given.only in kind:
            photos = every_photo if kind == UNTOUCHED else sample
            found_in = [(outcome, path) for path in photos for outcome in outcomes(kind, path)]
            counts = Counter(outcome for outcome, _ in found_in)
            print(f"{kind}, of {len(photos)}: {dict(counts.most_common())}", flush=True)
            for outcome, path in found_in:
                if outcome == SILENT or kind == UNTOUCHED:
                    print(f"  {outcome}: {path}", flush=True)


if __name__ == "__main__":
    main()
