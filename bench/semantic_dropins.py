"""The semantic drop-ins beside their peers. Three peers are a few lines of NumPy or torch each."""

from functools import partial

import numpy as np

from bench.harness import Case, Rival, installed
from bench.semantic import CLASSES, DATA, bincount, converted, masks, noise, over
from regionkit.dropin import evaluate, miou_calculation, mmseg, sklearn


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


def bench_torchmetrics():
    if not (peers := installed("torchmetrics.classification")):
        return
    import torch

    from regionkit.dropin import torchmetrics

    def case(work, data, pairs, method):
        def epoch(module):
            metric = module.MulticlassJaccardIndex(CLASSES, ignore_index=255)

            def run():
                metric.reset()
                for pred, truth in pairs:
                    getattr(metric, method)(pred, truth)
                return metric.compute()

            return run

        rival = Rival("torchmetrics", epoch(peers), torch.allclose)
        title = f"`dropin.torchmetrics`, `{method}`, {work}"
        return Case(title, data, epoch(torchmetrics), [rival], items=len(pairs))

    torch.set_num_threads(1)
    for size, data, pairs in inputs(np.int64):
        tensors = converted(pairs, torch.from_numpy)
        yield case(size, data, tensors * (10 if size == "64x64" else 1), "update")
    yield case("64x64", DATA, converted(masks(64, 64), torch.LongTensor) * 10, "forward")
    pred, truth = (torch.from_numpy(mask).long()[None] for mask in masks(512, 512)[0])
    logits = torch.rand(1, CLASSES, 512, 512).scatter_(1, pred[None], 2)
    yield case("32x512x512 logits", DATA, [(logits, truth)], "update")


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
