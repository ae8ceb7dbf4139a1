"""The semantic drop-ins beside their peers. Three peers are a few lines of NumPy or torch each."""

from functools import partial

import numpy as np

from bench.harness import Case, Rival, installed
from bench.semantic import CLASSES, DATA, bincount, converted, masks, noise, over
from regionkit.dropin import evaluate, miou_calculation, mmseg, sklearn

INDEX = {"num_classes": CLASSES, "input_format": "index"}
WITH_VOID = {"num_classes": CLASSES, "ignore_index": 255}


def inputs(dtype):
    yield "64x64", DATA, converted(masks(64, 64), dtype)
    yield "960x720", DATA, converted(masks()[:2], dtype)
    yield "512x512", "noise", noise(21, (512, 512), dtype)


def close(ours, theirs):
    return np.allclose(np.array(ours), np.array(theirs), rtol=1e-6, equal_nan=True)


def versus(work, data, pairs, ours, peer_name, peer):
    def agrees(first, second):
        return all(map(close, first, second))

    rival = Rival(peer_name, over(pairs, peer), agrees)
    return Case(work, data, over(pairs, ours), [rival], items=len(pairs))


def bench_sklearn():
    if not (metrics := installed("sklearn.metrics")):
        return
    for name, options in ("confusion_matrix", {}), ("jaccard_score", {"average": "macro"}):
        ours, peer = (partial(getattr(module, name), **options) for module in (sklearn, metrics))
        for size, data, pairs in inputs(np.int64):
            work = f"`dropin.sklearn.{name}`, {size}"
            yield versus(work, data, converted(pairs, np.ravel), ours, "scikit-learn", peer)


def torchmetrics_case(name, options, work, data, pairs, method="update"):
    """An epoch of one metric, on the tensors' device. Fetching its score waits for that device."""
    import torch
    from torchmetrics import classification, segmentation

    from regionkit.dropin import torchmetrics

    def epoch(module):
        metric = getattr(module, name)(**options).to(pairs[0][0].device)

        def run():
            metric.reset()
            for pred, truth in pairs:
                getattr(metric, method)(pred, truth)
            return metric.compute().cpu()

        return run

    torch.set_num_threads(1)
    peer = epoch(segmentation if "input_format" in options else classification)
    title = f"`dropin.torchmetrics`, `{name}.{method}`, {work}"
    rival = Rival("torchmetrics", peer, torch.allclose)
    return Case(title, data, epoch(torchmetrics), [rival], items=len(pairs))


def torchmetrics_cases(pred, truth, size, repeats):
    """Each metric on each form of one batch of labels."""
    import torch

    def case(name, options, form, *batch, method="update"):
        return torchmetrics_case(name, options, f"{size} {form}", DATA, [batch] * repeats, method)

    hot = [torch.nn.functional.one_hot(side, CLASSES).movedim(-1, 1) for side in (pred, truth)]
    logits = torch.rand_like(hot[0], dtype=torch.float32).add_(hot[0]).contiguous()
    yield case("MeanIoU", INDEX, "labels", pred, truth)
    yield case("MeanIoU", INDEX, "labels", pred, truth, method="forward")
    yield case("DiceScore", INDEX, "labels", pred, truth)
    yield case("MeanIoU", INDEX | {"input_format": "one-hot"}, "one-hot", *hot)
    yield case("MeanIoU", INDEX | {"input_format": "mixed"}, "one-hot and labels", hot[0], truth)
    yield case("MeanIoU", INDEX | {"input_format": "mixed"}, "logits and labels", logits, truth)
    yield case("MulticlassJaccardIndex", WITH_VOID, "labels", pred, truth)
    yield case("MulticlassJaccardIndex", WITH_VOID, "labels", pred, truth, method="forward")
    yield case("MulticlassJaccardIndex", WITH_VOID, "logits", logits, truth)
    unchecked = {"num_classes": CLASSES, "validate_args": False}
    yield case("MulticlassConfusionMatrix", unchecked, "unchecked labels", pred, truth)
    scores = pred % 2 * 2 - 1.5 + torch.rand_like(pred, dtype=torch.float32)
    yield case("BinaryJaccardIndex", {}, "logits", scores, truth % 2)


def label_batch(side, images=1):
    import torch

    pair = masks(side, side)[0]
    return [torch.from_numpy(mask % CLASSES).long().repeat(images, 1, 1) for mask in pair]


def bench_torchmetrics():
    if not installed("torchmetrics"):
        return
    import torch

    yield from torchmetrics_cases(*label_batch(512), "512x512", 1)
    for size, data, pairs in inputs(np.int64):
        tensors = converted(pairs, torch.from_numpy) * (10 if size == "64x64" else 1)
        yield torchmetrics_case("MulticlassJaccardIndex", WITH_VOID, size, data, tensors)
    yield torchmetrics_case("MeanIoU", INDEX, "64x64", DATA, [label_batch(64)] * 10)
    speckled = converted(noise(CLASSES, (512, 512), np.int64)[:1], torch.from_numpy)
    yield torchmetrics_case("MeanIoU", INDEX, "512x512", "noise", speckled)


def bench_torchmetrics_cuda():
    if not (installed("torchmetrics") and installed("torch").cuda.is_available()):
        return
    for side, images in (64, 2), (513, 8):
        pred, truth = (labels.cuda() for labels in label_batch(side, images))
        yield from torchmetrics_cases(pred, truth, f"CUDA, {images}x{side}x{side}", 20)


def bench_mmseg():
    if not (torch := installed("torch")):
        return

    def histograms(pred, truth):
        valid = truth != 255
        pred, truth = pred[valid], truth[valid]
        both, predicted, true = (
            torch.histc(x.float(), CLASSES, 0, CLASSES - 1)
            for x in (pred[pred == truth], pred, truth)
        )
        return both, predicted + true - both, predicted, true

    def as_arrays(areas):
        return lambda pred, truth: [area.numpy() for area in areas(pred, truth)]

    ours = as_arrays(partial(mmseg.intersect_and_union, num_classes=CLASSES, ignore_index=255))
    for size, data, pairs in inputs(np.int64):
        tensors = converted(pairs, torch.from_numpy)
        work = f"`dropin.mmseg`, {size}"
        yield versus(work, data, tensors, ours, "its torch.histc method", as_arrays(histograms))


def bench_evaluate():
    def histograms(pred, truth):
        valid = truth != 255
        pred, truth = pred[valid], truth[valid]
        both, predicted, true = (
            np.histogram(x, CLASSES, (0, CLASSES - 1))[0]
            for x in (pred[pred == truth], pred, truth)
        )
        with np.errstate(invalid="ignore"):
            return np.nanmean(both / (predicted + true - both)), np.nanmean(both / true)

    def ours(pred, truth):
        scores = evaluate.load("mean_iou").compute([pred], [truth], CLASSES, 255)
        return scores["mean_iou"], scores["mean_accuracy"]

    for size, data, pairs in inputs(np.uint8):
        work = f"`dropin.evaluate`, {size}"
        yield versus(work, data, pairs, ours, "its np.histogram method", histograms)


def bench_miou_calculation():
    def three_bincounts(pred, truth):
        both = bincount(pred, truth, 21).diagonal()
        predicted, true = (np.bincount(mask.ravel(), minlength=21) for mask in (pred, truth))
        with np.errstate(invalid="ignore"):
            return np.nanmean(both / (predicted + true - both))

    def ours(pred, truth):
        matrix = miou_calculation.ConfusionMatrix(pred, truth)
        matrix.construct()
        return matrix.computeMiou()

    for width, height in (64, 64), (224, 224), (2048, 1024):
        pairs = converted(masks(width, height)[:3], lambda mask: np.int64(mask % 21))
        work = f"`dropin.miou_calculation`, {width}x{height}"
        yield versus(work, DATA, pairs, ours, "its np.bincount method", three_bincounts)
