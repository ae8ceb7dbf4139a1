"""A validation loop's step: from small logits to counts, on the CPU and on a GPU."""

from functools import partial

import numpy as np

import regionkit as rk
from bench.harness import Case, Rival, installed
from bench.semantic import SCALED, masks


def batch(classes, small, size, images=1, is_noise=False):
    """Logits that lead by a blurred margin where a real prediction has each class, and truth."""
    torch = installed("torch")
    scores = torch.randn(images, classes, *small, generator=torch.Generator().manual_seed(0))
    pred = torch.from_numpy(masks(*small[::-1])[1][0] % classes).long()
    if not is_noise:
        hot = torch.nn.functional.one_hot(pred, classes).permute(2, 0, 1).float().contiguous()
        scores = 0.7 * scores + 10 * torch.nn.functional.avg_pool2d(hot, 3, 1, 1)
    truth = torch.from_numpy(masks(*size[::-1])[1][1] % classes).long()
    return scores, truth.repeat(images, 1, 1)


def upsampled(scores, truth):
    if scores.shape[2:] == truth.shape[1:]:
        return scores
    return installed("torch").nn.functional.interpolate(scores, truth.shape[1:], mode="bilinear")


def nearly_equal(ours, theirs):
    return np.abs(ours - theirs.cpu().numpy()).sum() <= 1e-5 * ours.sum()


def bench_resize():
    if not (torch := installed("torch")):
        return

    def theirs(scores, truth):
        count = scores.shape[1]
        cells = count * truth + upsampled(scores, truth).max(1).indices
        return torch.bincount(cells.ravel(), minlength=count**2).view(count, count)

    for classes, small, size in (150, (128, 128), (512, 512)), (19, (256, 512), (1024, 2048)):
        for data in SCALED, "noise":
            scores, truth = batch(classes, small, size, is_noise=data == "noise")
            last = scores.contiguous(memory_format=torch.channels_last)
            yield Case(
                f"`resize=True`, {classes}x{small[0]}x{small[1]} logits to {size[1]}x{size[0]}",
                data,
                partial(rk.confusion_matrix, scores, truth, classes, class_axis=1, resize=True),
                [Rival("torch, channels last", partial(theirs, last, truth), nearly_equal)],
            )


def bench_cuda():
    torch, torchmetrics = installed("torch"), installed("torchmetrics")
    if not (torchmetrics and torch.cuda.is_available()):
        return
    steps = 20

    def ours(pred, truth, classes):
        meter = rk.SemanticMeter(classes)
        options = {"class_axis": 1, "resize": True} if pred.ndim == 4 else {}
        for _ in range(steps):
            meter.update(pred, truth, **options)
        return meter.result().confusion

    def theirs(pred, truth, classes, checks):
        metric = torchmetrics.ConfusionMatrix(
            "multiclass", num_classes=classes, ignore_index=255, validate_args=checks
        ).cuda()
        for _ in range(steps):
            metric.update(upsampled(pred, truth) if pred.ndim == 4 else pred, truth)
        return metric.compute().cpu()

    for images, classes, size in (2, 21, (64, 64)), (8, 150, (512, 512)), (4, 19, (1024, 2048)):
        small, truth = (
            x.cuda() for x in batch(classes, (size[0] // 4, size[1] // 4), size, images)
        )
        large = upsampled(small, truth)
        for kind, pred in {
            "small logits": small,
            "logits": large,
            "labels": large.argmax(1),
        }.items():
            arguments = pred, truth, classes
            yield Case(
                f"`SemanticMeter`, CUDA, {images}x{size[1]}x{size[0]}, {classes} classes, {kind}",
                SCALED,
                partial(ours, *arguments),
                [
                    Rival(name, partial(theirs, *arguments, checks), nearly_equal)
                    for name, checks in (("TorchMetrics", True), ("without its checks", False))
                ],
                items=steps,
            )
