"""Photos, and the peers' ways of searching them, for the proposal benchmarks."""

from functools import cache

import numpy as np
from PIL import Image

import regionkit as rk
from bench.harness import installed, real_data
from regionkit.datasets.synthetic import make_scene
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES, read_photo
from regionkit.proposals.formats.annotations import read_annotations

FILES = {
    "voc": ("JPEGImages", "Annotations"),
    "coco": ("images", "instances_val2017.json"),
    "cells": ("JPEGImages", "Annotations"),
    "aerial": ("images", "instances.json"),
}
PRESETS = {
    "single": "SingleStrategy",
    "fast": "SelectiveSearchFast",
    "quality": "SelectiveSearchQuality",
}


def source(name="voc"):
    return f"photos/{name}" if real_data("photos") else "generated"


@cache
def scenes(name="voc"):
    """RGB photos with their objects, in name order."""
    if (folder := real_data(f"photos/{name}")) is None:
        return [
            (scene.photo, scene.boxes)
            for scene in (make_scene(375, 500, seed) for seed in range(10))
        ]
    images, annotations = (folder / part for part in FILES[name])
    files = Folder(images, PHOTO_SUFFIXES)
    return [
        (np.asarray(Image.fromarray(read_photo(files[stem])).convert("RGB")), truth.boxes)
        for stem, truth in sorted(read_annotations(annotations).items())
    ]


def photos(count, size=None):
    """Evenly spaced photos, at their own size or resized to a width and height."""
    chosen = [photo for photo, _ in scenes()[:: len(scenes()) // count][:count]]
    return [np.asarray(Image.fromarray(photo).resize(size)) if size else photo for photo in chosen]


def size_name(size):
    return "{}x{}".format(*size) if size else "about 500x375"


def on_each(function, images):
    return lambda: [function(image) for image in images]


@cache
def opencv():
    cv2 = installed("cv2")
    if not hasattr(cv2, "ximgproc"):
        return None
    cv2.setNumThreads(1)
    return cv2.ximgproc.segmentation


def preset_boxes(module, photo, mode):
    """Runs OpenCV's search, or our drop-in for it, and returns corners."""
    search = module.createSelectiveSearchSegmentation()
    search.setBaseImage(np.ascontiguousarray(photo[..., ::-1]))
    getattr(search, f"switchTo{PRESETS[mode]}")()
    rects = search.process()
    return np.c_[rects[:, :2], rects[:, :2] + rects[:, 2:]]


def mostly_equal(ours, theirs):
    """A peer's sort is not stable, so a tie may move a few pixels in the odd photo."""
    return np.mean(list(map(np.array_equal, ours, theirs))) >= 0.8


def covers(ours, theirs):
    """Searches differ by design: ours must find most of the peer's boxes that are not slivers."""
    theirs = [np.reshape(boxes, (-1, 4)) for boxes in theirs]
    sizeable = [boxes[(boxes[:, 2:] - boxes[:, :2]).min(axis=1) >= 30] for boxes in theirs]
    return rk.proposal_recall(ours, sizeable).recall > 0.7
