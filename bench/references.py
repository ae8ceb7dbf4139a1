"""Cores beside their plain references, on input that is small enough for those."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import regionkit as rk
from bench.foreground import meter_scores
from bench.fusion import generated, same_boxes
from bench.harness import Case, Rival
from bench.masks import drawn, same_mask
from bench.video import write_video
from regionkit.datasets.synthetic import make_scene
from regionkit.reference import detections, foreground_shapes, hce, masks, semantic, surfaces, video
from regionkit.reference.foreground import stretched


def case(work, ours, plain, agrees, items=1):
    return Case(work, "generated", ours, reference=Rival("reference", plain, agrees), items=items)


def same_scores(ours, plain):
    return all(abs(ours[name] - score) < 1e-6 for name, score in plain.items())


def bench_resized_logits():
    classes, truth = 19, make_scene(512, 512).labels
    lead = 4 * (np.arange(classes)[:, None, None] == make_scene(128, 128).predicted_labels)
    logits = np.random.default_rng(0).normal(lead, 0.5).astype(np.float32)

    def plain():
        best = semantic.bilinear(logits, truth.shape).argmax(axis=0)
        return semantic.confusion_matrix(best, truth, classes)

    work = f"`confusion_matrix`, logits of {classes}x128x128 resized to 512x512"
    ours = partial(rk.confusion_matrix, logits, truth, classes, class_axis=0, resize=True)
    yield case(work, ours, plain, np.array_equal)


def bench_surfaces():
    def agrees(ours, plain):
        return same_scores({name: getattr(ours, name)[-1] for name in plain}, plain)

    (pred, truth), spacing = drawn(2, (32, 64, 64)), (3.0, 0.875, 0.875)
    for convention in "monai", "medpy", "deepmind":
        ours = partial(rk.surface_distances, pred, truth, 2, spacing, convention, 2.0)
        plain = partial(surfaces.surface_scores, pred, truth, spacing, convention, 2.0)
        yield case(f"`surface_distances`, {convention}, one organ, 64x64x32", ours, plain, agrees)


def bench_foreground_shapes():
    scene = make_scene(240, 320)
    pred, truth = scene.saliency, scene.foreground > 128
    soft = stretched(pred / 255)
    references = {
        "hce": lambda: {"hce": hce.correction_effort(pred > 128, truth)},
        "msiou_half": lambda: {"msiou_half": foreground_shapes.multiscale_iou(pred > 127, truth)},
        "si_f": lambda: foreground_shapes.size_invariant_f(soft, truth),
        "si_mae": lambda: {"si_mae": foreground_shapes.size_invariant_mae(soft, truth)},
        "context": lambda: {"context": foreground_shapes.context_measure(soft, truth)},
        "birefnet_biou": lambda: {
            "birefnet_biou_mean": foreground_shapes.birefnet_biou(soft, truth).mean()
        },
    }
    for metric, plain in references.items():
        ours = partial(meter_scores, metric, [(pred, truth)])
        yield case(f"`ForegroundMeter({metric!r})`, 320x240", ours, plain, same_scores)


def bench_j_and_f():
    def plain(*folders):
        preds, truths = (
            [np.asarray(Image.open(path)) for path in sorted(folder.glob("*/*.png"))[1:-1]]
            for folder in folders
        )
        ids, pairs = range(1, truths[0].max() + 1), zip(preds, truths, strict=True)
        return np.mean([video.j_and_f(p == id_, t == id_) for p, t in pairs for id_ in ids])

    with tempfile.TemporaryDirectory() as name:
        write_video(Path(name), 240, 427, frames=6)
        folders = Path(name, "pred"), Path(name, "truth")
        yield case(
            "`evaluate_video`, 4 objects, 427x240, per frame",
            lambda: rk.evaluate_video(*folders, workers=1).jf_mean,
            partial(plain, *folders),
            np.isclose,
            items=4,  # the first and the last frame are not scored
        )


def bench_weighted_boxes_fusion():
    def agrees(ours, plain):
        return same_boxes([(ours.boxes, ours.confidence)], [[*zip(*plain, strict=True)]])

    data = generated(1, 50, models=3, classes=1)
    found = [*map(detections.Detection, data.boxes.tolist(), data.scores.tolist())]
    ours = partial(rk.aggregate_boxes, *data[1:5], scores=data.scores)
    plain = partial(detections.weighted_boxes_fusion, found, (1, 1, 1), 0.55)
    yield case(f"`aggregate_boxes` with scores, {len(found)} boxes", ours, plain, agrees)


def bench_majority():
    votes = drawn(5, (240, 320))
    ours, plain = partial(rk.aggregate_masks, votes), partial(masks.majority, votes)
    yield case("Majority vote, 5 people, binary, 320x240", ours, plain, same_mask)
