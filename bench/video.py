"""DAVIS's J and F, from files."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import regionkit as rk
from bench.harness import Case, Rival, installed, real_data
from regionkit.datasets.synthetic import make_scene

DAVIS = real_data("video/davis")
COLOURS = [0, 0, 0, *np.random.default_rng(0).integers(0, 256, 3 * 255).tolist()]


def write_video(root, height, width, frames):
    """A scene's classes stand in for objects, and slide to the right."""
    scene = make_scene(height, width, seed=0)
    for side, labels in ("truth", scene.labels), ("pred", scene.predicted_labels):
        (root / side / "slide").mkdir(parents=True)
        for frame in range(frames):
            image = Image.fromarray(np.roll(np.where(labels == 255, 0, labels), 3 * frame, 1))
            image.putpalette(COLOURS)
            image.save(root / side / "slide" / f"{frame:05}.png")


def vos_benchmark(module, pred, truth):
    scores = []
    for video in sorted(truth.iterdir()):
        evaluator = module.Evaluator()
        for path in sorted(video.iterdir())[1:-1]:
            true_mask = np.asarray(Image.open(path))
            true_ids = true_mask // 255 if true_mask.max() == 255 else true_mask
            evaluator.feed_frame(np.asarray(Image.open(pred / video.name / path.name)), true_ids)
        j, f = evaluator.conclude()
        scores += [(j[id_] + f[id_]) / 200 for id_ in j]
    return np.mean(scores)


def case(work, data, pred, truth):
    def ours():
        return rk.evaluate_video(pred, truth, workers=1).jf_mean

    module, peers = installed("vos_benchmark.evaluator"), []
    if module:
        theirs = partial(vos_benchmark, module, pred, truth)
        peers = [Rival("Pillow + vos-benchmark", theirs, lambda a, b: abs(a - b) < 1e-9)]
    frames = sum(len([*video.iterdir()]) - 2 for video in truth.iterdir())
    return Case(f"`evaluate_video`, {work}, per frame", data, ours, peers, items=frames)


def bench_j_and_f():
    if DAVIS:
        yield case("one object, 854x480", "DAVIS", DAVIS / "osvos", DAVIS / "truth")
    for width, height, frames in (854, 480, 30), (64, 64, 60):
        with tempfile.TemporaryDirectory() as folder:
            write_video(root := Path(folder), height, width, frames)
            work = f"several objects, {width}x{height}"
            yield case(work, "generated", root / "pred", root / "truth")
