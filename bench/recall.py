"""Scoring proposals, beside the usual NumPy IoU matrix."""

import numpy as np

import regionkit as rk
from bench.harness import Case, Rival


def random_boxes(rng, count):
    corners = rng.integers(0, 400, (count, 2))
    return np.hstack([corners, corners + rng.integers(20, 300, (count, 2))]).astype(np.int32)


def numpy_abo(pred, truth, budgets=(10, 100, 1000, None)):
    best = []
    for ranked, objects in zip(pred, truth, strict=True):
        a, b = objects.T[:, :, None].astype(float), ranked.T[:, None].astype(float)
        shared = (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(0).prod(0)
        iou = shared / ((a[2:] - a[:2]).prod(0) + (b[2:] - b[:2]).prod(0) - shared)
        best.append([iou[:, :budget].max(1) for budget in budgets])
    return np.hstack(best).mean(1)


def agrees(ours, theirs):
    return np.allclose([*(at.abo for at in ours.at.values()), ours.abo], theirs)


def bench_recall():
    rng, images = np.random.default_rng(0), 500
    for boxes, objects in (100, 2), (2000, 3), (2000, 7), (10_000, 30):
        pred = [random_boxes(rng, boxes) for _ in range(images)]
        truth = [random_boxes(rng, objects) for _ in range(images)]
        yield Case(
            f"`proposal_recall`, {boxes:,} boxes and {objects} objects",
            "generated",
            lambda pred=pred, truth=truth: rk.proposal_recall(pred, truth),
            [Rival("NumPy", lambda pred=pred, truth=truth: numpy_abo(pred, truth), agrees)],
            items=images,
        )
