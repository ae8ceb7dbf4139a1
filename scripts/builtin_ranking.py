"""Fits the built-in ranking again, as a change to its features or to the modes requires.

    REGIONKIT_DATA=... python -m scripts.builtin_ranking

It uses every other VOC photo; the benchmarks report on the rest. To fit a ranking to your own
images, use `regionkit fit`.
"""

from collections.abc import Iterator

import numpy as np

from bench._photos import scenes
from bench._scenes import mosaic, page, resized, scattered, transposed
from bench.harness import real_data
from regionkit._base.arrays import Array
from regionkit._core import proposals as core
from regionkit.io.files import writing
from regionkit.proposals.fit import Schedule, examples_of, mirrored, trained
from regionkit.proposals.modes import resolve_mode
from regionkit.proposals.ranking import BUILT_IN, ROWS, Ranking
from regionkit.proposals.search import make_search

Scene = tuple[Array, Array]  # an image and its objects

SCHEDULE = Schedule(steps=30_000, rate=0.004, pull=0.6)
MOSAICS = [(2, 320), (3, 200), (4, 160), (2, 500), (6, 120), (4, 300), (7, 170)]  # across, width


def training_scenes(photos: list[Scene]) -> Iterator[tuple[Scene, float]]:
    """Yield scenes of every kind, made from some annotated photos, and how much each counts."""
    rng, pictures = np.random.default_rng(0), [photo for photo, _ in photos]
    for at, scene in enumerate(photos):
        factor = 2.5 if at % 20 == 0 else rng.uniform(0.6, 1.4)
        size = (round(side * factor) for side in scene[0].shape[1::-1])
        yield from ((form, 1) for form in (scene, mirrored(*scene), resized(scene, *size)))
    for across, width in MOSAICS * 3:
        turns = rng.choice([lambda *scene: scene, mirrored, mirrored, transposed], across**2)
        chosen = zip(turns, rng.permutation(len(photos)), strict=False)
        yield mosaic([turn(*photos[at]) for turn, at in chosen], across, width), 4
    yield from ((scattered(pictures, seed), 1.3) for seed in range(1000, 1050))
    yield from ((page(pictures, seed), 1.3) for seed in range(1000, 1012))


def main() -> None:
    """Fit and write."""
    if not real_data("photos/voc"):
        raise SystemExit("REGIONKIT_DATA must name a folder that holds photos/voc")
    training = list(training_scenes(scenes()[::2]))
    blank = np.zeros((len(ROWS), core.UNITS), np.float32)
    blank[0, 0], blank[-1, 0] = 4, -3.5  # one unit gives every candidate the same low odds
    noise = np.random.default_rng(0).uniform(-0.25, 0.25, blank.shape).astype(np.float32)
    noise[:, 0] = 0
    start = ranking = Ranking(blank + noise)
    for chosen in training[::7], training:  # a rough first fit picks the examples for the second
        examples = []
        for (photo, objects), weight in chosen:
            search = make_search(np.ascontiguousarray(photo), resolve_mode("fast"))
            examples.append(examples_of(search, objects, ranking, 1))
            examples[-1][:, -1] *= weight
        ranking = trained(start, Ranking(blank), examples, SCHEDULE)
    with writing(BUILT_IN) as file:
        file.write(ranking.to_json())


if __name__ == "__main__":
    main()
