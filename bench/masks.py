"""Merging masks, beside SimpleITK and NumPy."""

import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

import regionkit as rk
from bench.harness import Case, Rival, installed, real_data
from bench.surfaces import blob
from regionkit.io.masks import read_mask
from regionkit.reference import masks as reference

OUTLINES = real_data("crowd/outlines/01")
KIDNEYS = real_data("volumes/kidney_raters/case_00021") if installed("nibabel") else None


def drawn(people, shape, size=0.25):
    rng = np.random.default_rng(0)
    centres = rng.normal(0.5, size / 20, (people, len(shape)))
    masks = [blob(shape, centre, [size] * len(shape), rng.random()) for centre in centres]
    return np.array(masks, np.uint8)


@cache
def outlines():
    if not OUTLINES:
        return drawn(40, (240, 320))
    paths = sorted(OUTLINES.glob("w*.png"))[:40]
    return np.array([read_mask(path).pixels > 0 for path in paths], np.uint8)


@cache
def volumes():
    if not KIDNEYS:
        return drawn(3, (16, 128, 128)) + drawn(3, (16, 128, 128), 0.15)
    return np.array([read_mask(path).pixels.T for path in sorted(KIDNEYS.glob("rater*"))])


def inputs():
    crowd, organs = "outlines" if OUTLINES else "generated", "kidneys" if KIDNEYS else "generated"
    small = drawn(5, (128, 128))
    noise = np.random.default_rng(0).random(small.shape) < 0.2
    for kind, data, masks in (
        ("binary", crowd, outlines()[:5]),
        ("binary", crowd, outlines()),
        ("binary", organs, (volumes() == 2).view(np.uint8)),
        ("several classes", organs, volumes()),
        ("binary", "generated", drawn(5, (64, 64))),
        ("20% noise", "generated", small ^ noise),
    ):
        yield f"{len(masks)} people, {kind}, {'x'.join(map(str, masks.shape[:0:-1]))}", data, masks


def same_mask(ours, theirs):
    return np.array_equal(ours.mask, theirs)


def numpy_vote(masks, labels):
    """The quickest form: sums of bytes. It gives only the mask, with no scores and no map."""
    if len(labels) == 2:
        return masks.sum(axis=0, dtype=np.uint8) > len(masks) // 2
    merged, most = np.zeros((2, *masks.shape[1:]), np.uint8)
    for label in labels:
        votes = (masks == label).view(np.uint8).sum(axis=0, dtype=np.uint8)
        np.copyto(merged, label, where=votes > most)
        np.maximum(most, votes, out=most)
    return merged


def usual_numpy_vote(masks):
    return masks.sum(axis=0) > len(masks) / 2


def bench_majority():
    for work, data, masks in inputs():
        labels = range(masks.max() + 1)
        peers = [Rival("NumPy, bytes, mask only", partial(numpy_vote, masks, labels), same_mask)]
        if len(labels) == 2:
            peers.append(Rival("NumPy's plain sum", partial(usual_numpy_vote, masks), same_mask))
        yield Case(f"Majority vote, {work}", data, partial(rk.aggregate_masks, masks), peers)


def bench_staple():
    if sitk := installed("SimpleITK"):
        sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)

    def same_probability(ours, image):
        return np.allclose(ours.probability(), sitk.GetArrayFromImage(image), rtol=0, atol=1e-6)

    def same_labels(ours, image):
        return same_mask(ours, sitk.GetArrayFromImage(image))

    def same_rates(ours, theirs):
        return np.allclose(ours.confusion, theirs[1])

    for work, data, masks in inputs():
        peers = []
        if sitk:
            is_binary = masks.max() == 1
            call = sitk.STAPLE if is_binary else sitk.MultiLabelSTAPLE
            images = [sitk.GetImageFromArray(mask) for mask in masks]
            agrees = same_probability if is_binary else same_labels
            peers = [Rival("SimpleITK", partial(call, images), agrees)]
        is_small = masks.size < 50_000
        plain = Rival("NumPy", partial(reference.staple, masks), same_rates) if is_small else None
        ours = partial(rk.aggregate_masks, masks, "staple")
        yield Case(f"STAPLE, {work}", data, ours, peers, plain)


def bench_folders():
    masks, count = outlines()[:5] * np.uint8(255), 20
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, f"person{person}") for person in range(len(masks))]
        files = [f"{number}.png" for number in range(count)]
        for folder, mask in zip(folders, masks, strict=True):
            folder.mkdir()
            for file in files:
                Image.fromarray(mask).save(folder / file)

        def by_hand():
            for file in files:
                stack = np.array([np.asarray(Image.open(folder / file)) > 0 for folder in folders])
                merged = numpy_vote(stack, range(2)) * np.uint8(255)
                Image.fromarray(merged).save(Path(name, file))
            return merged

        def agrees(_, theirs):
            return np.array_equal(read_mask(Path(name, "out", files[-1])).pixels, theirs)

        ours = partial(rk.merge_masks, folders, Path(name, "out"), workers=1)
        peers = [Rival("Pillow and NumPy, mask only", by_hand, agrees)]
        data = "outlines" if OUTLINES else "generated"
        yield Case("`merge_masks`, 5 people's PNG files", data, ours, peers, items=count)
