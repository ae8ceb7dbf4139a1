"""One pair of masks, ways to save it, and the scores of the folders `p` and `t`."""

import numpy as np
from PIL import Image

import regionkit as rk
from regionkit.datasets.synthetic import make_scene

SCENE = make_scene(48, 64)
TRUTH = SCENE.foreground > 0
PRED = np.roll(TRUTH, 3, 1)
MIOU = rk.mean_iou(PRED, TRUTH, 2)
COLOURS = np.random.default_rng(0).integers(256, size=(256, 3), dtype=np.uint8)


def white(mask):
    return np.uint8(255) * mask


def save(path, pixels, **options):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    image.save(path, **options)


def indexed(labels, colours=COLOURS):
    image = Image.fromarray(np.uint8(labels))
    image.putpalette(np.uint8(colours).tobytes())
    return image


def thrice(labels):
    return np.dstack([labels] * 3)


def semantic(classes=2, **options):
    return rk.evaluate_semantic("p", "t", classes, workers=1, **options)


def foreground(**options):
    return rk.evaluate_foreground("p", "t", metrics="mae", workers=1, **options)[0]
