"""Graph segmentation and selective search: speed, scaling and the quality of the boxes."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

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
from bench.harness import Case, Rival, installed, real_data
from regionkit._base.tables import Table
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
    """Nanoseconds per pixel in `single` mode at full size, and this process's peak megabytes."""
    search, seconds = (
        on_each(partial(rk.selective_search, mode="single", working_size=None), images),
        [],
    )
    for _ in range(3):
        start = time.process_time()
        search()
        seconds.append(time.process_time() - start)
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
    return round(1e9 * min(seconds) / sum(image[..., 0].size for image in images)), peak


def bench_scaling():
    tiles = np.resize(photos(10, (500, 375)), (8, 8, 375, 500, 3))
    noise = np.random.default_rng(0).integers(0, 256, (1500, 2000, 3), np.uint8)
    inputs = {
        "Photos of about 500x375": photos(10),
        "A photo enlarged to 4000x3000": photos(1, (4000, 3000)),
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
    title = f"Selective search in `single` mode at full size ({source()})"
    yield Table(title, ["Input", "ns per pixel", "Peak MB"], rows)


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
