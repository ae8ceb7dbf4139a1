"""Detectors' scored boxes: the drop-in and the whole-table call, beside ensemble-boxes."""

import functools
import warnings
from typing import NamedTuple

import numpy as np

import regionkit as rk
from bench.consensus import generate, split
from bench.harness import Case, Rival, installed, real_data
from regionkit.dropin import ensemble_boxes
from regionkit.io.crowd import read_crowd


class Detections(NamedTuple):
    """Boxes are inside 0..1, and have an area. No two scores are equal."""

    name: str
    boxes: np.ndarray
    images: np.ndarray
    models: np.ndarray
    labels: np.ndarray
    scores: np.ndarray

    def calls(self, form=np.asarray):
        """Return the three lists that a call takes, for each image."""
        columns, count = (self.boxes, self.scores, self.labels), self.models.max() + 1
        return [
            [[form(c[rows[self.models[rows] == m]]) for m in range(count)] for c in columns]
            for rows in split(self.images).values()
        ]


def generated(images, objects, models, classes, side=800):
    crowd = generate(images, objects, models, side)
    rng = np.random.default_rng(0)
    labels = (crowd.boxes[:, 0] * classes / side).astype(int) % classes
    boxes, scores = (crowd.boxes + 100) / (side + 400), rng.random(len(labels))
    return Detections("generated", boxes, crowd.images, crowd.people, labels, scores)


@functools.cache
def detectors():
    if (file := real_data("crowd/detectors/detections.csv")) is None:
        return generated(300, 6, models=3, classes=1)
    crowd = read_crowd(file)
    boxes = (crowd.boxes / (640, 512, 640, 512)).clip(0, 1)
    # The two break ties differently, so a nudge parts equal scores.
    scores = crowd.scores * (1 - 1e-11 * np.random.default_rng(0).permutation(len(boxes)))
    rows = (scores > 0) & (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
    columns = boxes, np.asarray(crowd.images, int), crowd.annotators.codes, 0 * rows, scores
    return Detections("detectors", *(column[rows] for column in columns))


def each_image(function, calls):
    with warnings.catch_warnings(action="ignore"):
        return [function(*lists) for lists in calls]


def same_boxes(ours, theirs):
    """Compare each image's boxes and scores. Scores that round alike may come in either order."""

    def rows(result):
        return np.c_[result[0], result[1]].astype(float)

    return all(
        len(a) == len(b) and (np.abs(a[:, None] - b) < 1e-5).all(axis=2).any(axis=1).all()
        for a, b in zip(map(rows, ours), map(rows, theirs), strict=True)
    )


def peers(name, calls, agrees=same_boxes):
    if not (peer := installed("ensemble_boxes")):
        return []
    each_image(getattr(peer, name), generated(2, 6, 3, 1).calls())  # numba compiles on first use
    return [Rival("ensemble-boxes", lambda: each_image(getattr(peer, name), calls), agrees)]


def bench_dropin():
    def case(name, data, form=np.asarray, given="arrays"):
        calls = data.calls(form)
        work = f"`{name}` drop-in, per image of {len(data.boxes) // len(calls):,} boxes as {given}"
        ours = functools.partial(each_image, getattr(ensemble_boxes, name), calls)
        return Case(work, data.name, ours, peers(name, calls), items=len(calls))

    yield case("weighted_boxes_fusion", detectors())
    yield case("weighted_boxes_fusion", detectors(), np.ndarray.tolist, "lists")
    yield case("weighted_boxes_fusion", generated(20, 100, models=5, classes=20))
    yield case("weighted_boxes_fusion", generated(1, 1000, models=3, classes=1, side=3000))
    for name in "non_maximum_weighted", "nms", "soft_nms":
        yield case(name, detectors())
        yield case(name, generated(1, 300, models=3, classes=1, side=1600))


def bench_table():
    def same_table(ours, theirs):
        parts = split(ours.images).values()
        return same_boxes([(ours.boxes[rows], ours.confidence[rows]) for rows in parts], theirs)

    for data in detectors(), generated(50, 100, models=5, classes=20):
        yield Case(
            f"`aggregate_boxes` with scores, per box of {len(data.boxes):,}",
            data.name,
            functools.partial(rk.aggregate_boxes, *data[1:5], scores=data.scores),
            peers("weighted_boxes_fusion", data.calls(), same_table),
            items=len(data.boxes),
        )
