"""Graph segmentation and selective search: speed, scaling and the quality of the boxes."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import regionkit as rk
from bench._photos import (
    covers,
    mostly_equal,
    on_each,
    opencv,
    photos,
    preset_boxes,
    scenes,
    size_name,
    source,
)
from bench._scenes import mosaic, page, scattered
from bench.harness import Case, Rival, installed, real_data
from regionkit._base.tables import Table
from regionkit.datasets.samples import write_samples
from regionkit.reference import proposals as reference_search
from regionkit.reference import segmentation as reference

SMALL = (128, 128)


def bench_felzenszwalb():
    skimage = installed("skimage.segmentation")
    peers = {
        8: ("scikit-image", skimage and partial(skimage.felzenszwalb, scale=100, min_size=50)),
        4: ("OpenCV", opencv() and opencv().createGraphSegmentation(0.8, 100, 50).processImage),
    }
    for neighbours, convention in (8, "skimage"), (4, "opencv"):
        settings = {"connectivity": neighbours, "convention": convention}
        name, peer = peers[neighbours]
        for size, count in (None, 10), (SMALL, 5):
            images = photos(count, size)
            plain = on_each(partial(reference.felzenszwalb, **settings), images[:1])
            yield Case(
                f"`felzenszwalb`, {neighbours} neighbours, {size_name(size)}",
                source(),
                on_each(partial(rk.felzenszwalb, **settings), images),
                [Rival(name, on_each(peer, images), mostly_equal)] if peer else [],
                Rival("reference", plain, lambda ours, first: mostly_equal(ours[:1], first), 1),
                count,
            )


def bench_selective_search():
    for mode, size, count in (
        ("single", None, 5),
        ("fast", None, 5),
        ("quality", None, 2),
        ("fast", SMALL, 10),
    ):
        images = photos(count, size)
        peer = on_each(partial(preset_boxes, opencv(), mode=mode), images)
        yield Case(
            f"`selective_search`, {mode}, {size_name(size)}",
            source(),
            on_each(partial(rk.selective_search, mode=mode), images),
            [Rival(f"OpenCV {mode}", peer, covers)] if opencv() else [],
            items=count,
        )
    images = photos(1)
    yield Case(
        f"`selective_search`, paper-single, {size_name(None)}",
        source(),
        on_each(lambda image: rk.selective_search(image, "paper-single").boxes, images),
        reference=Rival(
            "reference", on_each(reference_search.selective_search, images), mostly_equal
        ),
    )


def cost(images):
    """Nanoseconds per pixel in the default mode, and this process's peak megabytes."""
    start = time.process_time()
    on_each(rk.selective_search, images)()
    seconds = time.process_time() - start
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
    return round(1e9 * seconds / sum(image[..., 0].size for image in images)), peak


def bench_scaling():
    tiles = np.resize(photos(10, (500, 375)), (8, 8, 375, 500, 3))
    noise = np.random.default_rng(0).integers(0, 256, (1500, 2000, 3), np.uint8)
    inputs = {
        "Photos of about 500x375": photos(10),
        "A photo enlarged to 4000x3000": photos(1, (4000, 3000)),
        "4 photos tiled to 1000x750": [
            tiles[0, :4].reshape(2, 2, 375, 500, 3).swapaxes(1, 2).reshape(750, 1000, 3)
        ],
        "64 photos tiled to 4000x3000": [tiles.swapaxes(1, 2).reshape(3000, 4000, 3)],
        "Noise, 500x375": [noise[:375, :500]],
        "Noise, 2000x1500": [noise],
        "Flat, 500x375": [0 * noise[:375, :500]],
        "Flat, 2000x1500": [0 * noise],
        "One row of 100,000": [tiles.reshape(1, -1, 3)[:, :100_000]],
        "One row of 1,000,000": [tiles.reshape(1, -1, 3)[:, :1_000_000]],
    }
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [[name, *pool.submit(cost, images).result()] for name, images in inputs.items()]
    title = f"Selective search by size of image ({source()})"
    yield Table(title, ["Input", "ns per pixel", "Peak MB"], rows)


def bench_kinds():
    """One run of each search on each kind of image: OpenCV takes many seconds for a large one."""
    held_out = scenes()[1::2]
    pictures = [photo for photo, _ in held_out]
    kinds = {"Scattered shapes": [scattered(pictures, seed) for seed in range(8, 10)]}
    if real_data("photos"):
        kinds = {
            "Everyday photos (VOC)": held_out[::7],
            "Cluttered photos (COCO)": scenes("coco")[::7],
            "Aerial view (DOTA)": scenes("aerial"),
            "Blood smears (BCCD)": scenes("cells")[::2],
            "Mosaics of photos": [mosaic(held_out, 5, 250), mosaic(held_out[25:], 8, 125)],
            **kinds,
            "Generated pages": [page(pictures, seed) for seed in range(3)],
        }
    methods = {mode: partial(rk.selective_search, mode=mode) for mode in ("fast", "quality")}
    if opencv():
        methods["OpenCV fast"] = partial(preset_boxes, opencv(), mode="fast")
    rows = []
    for (kind, group), (method, search) in product(kinds.items(), methods.items()):
        images, truth = zip(*group, strict=True)
        start = time.process_time()
        found = list(map(search, images))
        seconds = (time.process_time() - start) / len(images)
        r = rk.proposal_recall(found, truth, budgets=[100, 1000, 4000])
        recalls = [scores.recall for scores in (*r.at.values(), r)]
        rows.append([kind, len(images), method, seconds, round(r.mean_boxes), *recalls, r.abo])
    columns = [
        "Kind",
        "Images",
        "Method",
        "Seconds",
        "Boxes",
        "100",
        "1,000",
        "4,000",
        "All",
        "ABO",
    ]
    note = "Recall at IoU 0.5 with so many boxes an image. Seconds are for one image on one core."
    yield Table("Proposals by kind of image", columns, rows, note, digits=3)


def bench_fit():
    with TemporaryDirectory() as scratch:
        if cells := real_data("photos/cells"):
            inputs = cells / "JPEGImages", cells / "Annotations"
        else:
            write_samples(Path(scratch), height=120, width=160)
            inputs = Path(scratch, "photos"), Path(scratch, "annotations.json")
        start = time.process_time()
        fit = rk.fit_ranking(*inputs, Path(scratch, "ranking.json"), holdout=0.6, workers=1)
        seconds = time.process_time() - start
    row = [
        fit.num_fitted,
        len(fit.held_out),
        seconds,
        fit.before.at[100].recall,
        fit.after.at[100].recall,
    ]
    columns = ["Fitted on", "Held out", "Seconds", "Recall at 100 before", "After"]
    yield Table(f"Fitting a ranking, with its report ({source('cells')})", columns, [row], digits=3)


def bench_quality():
    # The ranking was fitted on the even-numbered VOC photos.
    groups = {f"{source()}, held out": scenes()[1::2]}
    if real_data("photos"):
        groups[source("coco")] = scenes("coco")
    ours = {
        mode: partial(rk.selective_search, mode=mode)
        for mode in ("single", "fast", "quality", "paper-fast")
    }
    on_a_sample = {
        "fast": ours["fast"],
        "paper-quality": partial(rk.selective_search, mode="paper-quality"),
    }
    if opencv():
        on_a_sample["OpenCV fast"] = partial(preset_boxes, opencv(), mode="fast")
    rows = []
    for name, group in groups.items():
        for chosen, methods in (group, ours), (group[::7], on_a_sample):
            images, truth = zip(*chosen, strict=True)
            for method, search in methods.items():
                r = rk.proposal_recall(map(search, images), truth)
                rows.append(
                    [
                        name,
                        len(images),
                        method,
                        round(r.mean_boxes),
                        r.abo,
                        r.at[100].ar,
                        r.at[1000].ar,
                    ]
                )
    columns = ["Set", "Photos", "Method", "Boxes", "ABO", "AR@100", "AR@1000"]
    note = (
        "The slow methods run on every seventh photo; compare them with `fast` on the same photos."
    )
    yield Table("Quality of proposals", columns, rows, note, digits=3)
