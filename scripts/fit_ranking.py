"""Fits the score that ranks selective search's boxes, and rewrites proposals/coefficients.py.

    python scripts/fit_ranking.py PHOTOS ANNOTATIONS

It fits on every other photo, in name order, and reports on the rest.
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

import regionkit as rk
from regionkit._base.arrays import Array
from regionkit._core import proposals as core
from regionkit.io.files import writing
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES, read_photo
from regionkit.proposals import coefficients
from regionkit.proposals.formats.annotations import read_annotations
from regionkit.proposals.modes import resolve_mode
from regionkit.proposals.pixels import as_photo
from regionkit.proposals.search import DEFAULT_MIN_SIDE, WORKING_SIZE, make_search

SHARPNESS = 4  # how strongly an object's weight goes to its closest candidates
RIDGE = 0.003  # per object, on features of unit variance
MISSES_PER_SAMPLE = 20  # candidates that match no object are many and alike
TILE = np.array([250, 188])

Scene = tuple[Array, Array]  # a photo and its objects


def overlaps(objects: Array, boxes: Array) -> Array:
    """Return the IoU of each object with each box."""
    a, b = objects[:, None], boxes[None]
    shared = (
        (np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(-1)
    )
    return shared / (
        (a[..., 2:] - a[..., :2]).prod(-1) + (b[..., 2:] - b[..., :2]).prod(-1) - shared
    )


def mosaic(scenes: list[Scene]) -> Scene:
    """Tile four photos into one, which has the small and off-centre objects that most sets lack."""
    canvas, objects = Image.new("RGB", tuple(2 * TILE)), []
    for (photo, boxes), corner in zip(
        scenes, TILE * [(0, 0), (0, 1), (1, 0), (1, 1)], strict=False
    ):
        canvas.paste(
            Image.fromarray(photo).resize(tuple(TILE), Image.Resampling.BOX), tuple(corner)
        )
        objects.append(boxes * np.tile(TILE / photo.shape[1::-1], 2) + np.tile(corner, 2))
    return np.asarray(canvas), np.concatenate(objects)


def mirrored(photo: Array, boxes: Array) -> Scene:
    """Swap left and right."""
    width = photo.shape[1]
    return photo[:, ::-1], (width, 0, width, 0) + boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1)


def examples(photo: Array, objects: Array) -> tuple[Array, Array, Array]:
    """Return features of a photo's candidates, their chances of being an object, and weights."""
    search = make_search(
        as_photo(photo), resolve_mode("fast"), DEFAULT_MIN_SIDE["fitted"], None, WORKING_SIZE
    )
    boxes, features = search.candidates()
    # Each object is shared among its candidates, so a large one, which has many, counts no more.
    closeness = (2 * overlaps(objects, boxes) - 1).clip(0) ** SHARPNESS
    chances = (closeness / (closeness.sum(axis=1, keepdims=True) + 0.05)).sum(axis=0).clip(0, 1)
    kept = (chances > 0) | (np.arange(len(boxes)) % MISSES_PER_SAMPLE == 0)
    return features[kept], chances[kept], np.where(chances[kept] > 0, 1, MISSES_PER_SAMPLE)


def logistic_fit(features: Array, chances: Array, weights: Array) -> Array:
    """Return the coefficients of the log2 odds, by Newton's method. The first feature is 1."""
    features = features.astype(float)
    ridge = np.diag(RIDGE * chances.sum() * features.var(axis=0) + 1e-6)
    fitted = np.zeros(features.shape[1])
    fitted[0] = np.log(np.average(chances, weights=weights))
    for _ in range(50):
        predicted = 1 / (1 + np.exp(-features @ fitted))
        curvature = features.T * (weights * predicted * (1 - predicted)) @ features + ridge
        step = np.linalg.solve(
            curvature, features.T @ (weights * (chances - predicted)) - ridge @ fitted
        )
        change = np.abs(features @ step).max()
        if change < 1e-4:
            return fitted / np.log(2)
        fitted += step / max(1, change / 5)
    raise SystemExit("the fit did not converge: give it more photos")


def main() -> None:
    """Fit, write and report."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("annotations", type=Path, help="a folder of VOC XML, or COCO JSON")
    parser.add_argument("--out", type=Path, default=coefficients.__file__)
    options = parser.parse_args()
    paths = dict(Folder(options.photos, PHOTO_SUFFIXES).items())
    truth = {name: found.boxes for name, found in read_annotations(options.annotations).items()}
    names = sorted(paths.keys() & truth.keys())
    fitting, held_out = names[::2], names[1::2]

    parts = []
    for start in range(0, len(fitting), 4):
        scenes = [(read_photo(paths[name]), truth[name]) for name in fitting[start : start + 4]]
        scenes += [mosaic(scenes), *(mirrored(*scene) for scene in scenes)]
        parts += (examples(*scene) for scene in scenes)
    fitted = logistic_fit(*map(np.concatenate, zip(*parts, strict=True)))
    coefficients.COEFFICIENTS.update(zip(core.FEATURES, fitted.round(4).tolist(), strict=True))
    rows = "".join(f'    "{name}": {coefficients.COEFFICIENTS[name]},\n' for name in core.FEATURES)
    title = "The log2 odds that a box is an object, per feature. Written by scripts/fit_ranking.py."
    with writing(options.out) as file:
        file.write(f'"""{title}"""\n\nCOEFFICIENTS = {{\n{rows}}}\n'.encode())

    for title, group in ("Fitted on", fitting), ("Held out", held_out):
        found = (rk.selective_search(read_photo(paths[name])) for name in group)
        print(f"{title}: {rk.proposal_recall(found, (truth[name] for name in group))}\n")


if __name__ == "__main__":
    main()
