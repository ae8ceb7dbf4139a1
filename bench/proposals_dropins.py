"""The segmentation and selective search drop-ins beside the libraries that they replace."""

import warnings
from functools import partial
from unittest import mock

import numpy as np

from bench._photos import (
    covers,
    mostly_equal,
    on_each,
    opencv,
    photos,
    preset_boxes,
    size_name,
    source,
)
from bench.harness import Case, Rival, installed
from regionkit.dropin import selective_search, selectivesearch, skimage, ximgproc

SMALL = (128, 128)


def cases(work, call, ours, peer_name, peer, agrees, inputs):
    """Times `call(module, image)` with our module and with the peer's."""
    for size, count in inputs:
        images = photos(count, size)
        rival = Rival(peer_name, on_each(partial(call, peer), images), agrees)
        yield Case(
            f"{work}, {size_name(size)}",
            source(),
            on_each(partial(call, ours), images),
            [rival] if peer else [],
            items=count,
        )


def bench_segmenters():
    inputs = (SMALL, 10), (None, 5)
    yield from cases(
        "`dropin.skimage.felzenszwalb`",
        lambda module, image: module.felzenszwalb(image, 100, 0.8, 50),
        skimage,
        "scikit-image",
        installed("skimage.segmentation"),
        mostly_equal,
        inputs,
    )
    yield from cases(
        "`dropin.ximgproc`, graph segmentation",
        lambda module, image: module.createGraphSegmentation().processImage(image),
        ximgproc,
        "OpenCV",
        opencv(),
        mostly_equal,
        inputs,
    )


def run_selectivesearch(module, image):
    with warnings.catch_warnings(action="ignore"):
        return module.selective_search(image, scale=100)[0]


def run_selective_search(module, image):
    if module is selective_search:
        return module.selective_search(image)
    # The package fails on SciPy 1.17 as it stands, and would start a process per core.
    find_objects = module.structure.find_objects
    with (
        mock.patch.object(
            module.structure, "find_objects", lambda mask: find_objects(mask.view(np.uint8))
        ),
        installed("joblib").parallel_config("sequential"),
        warnings.catch_warnings(action="ignore"),
    ):
        return module.selective_search(image)


def bench_searches():
    inputs = (SMALL, 5), (None, 1)
    yield from cases(
        "`dropin.ximgproc`, fast search",
        partial(preset_boxes, mode="fast"),
        ximgproc,
        "OpenCV",
        opencv(),
        covers,
        inputs,
    )
    for ours, call, agrees in (
        (selectivesearch, run_selectivesearch, mostly_equal),
        (selective_search, run_selective_search, covers),
    ):
        name = ours.__name__.rpartition(".")[2]
        yield from cases(f"`dropin.{name}`", call, ours, name, installed(name), agrees, inputs)
