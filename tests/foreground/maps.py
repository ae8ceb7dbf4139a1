"""Maps of many kinds and sizes, for the measures that look at shapes."""

import numpy as np
from PIL import Image

# Around the 64 pixels of a word, the 8 rows of a tile, and the reach of the filters.
SHAPES = (1, 1), (1, 70), (9, 1), (2, 3), (17, 63), (24, 64), (33, 65), (40, 130)


def blobs(shape, seed, size=6, sharpness=3):
    """A soft map of bytes. Blobs of size 1 are noise."""
    coarse = np.random.default_rng(seed).random([side // size + 2 for side in shape], np.float32)
    smooth = Image.fromarray(coarse).resize(shape[::-1], Image.Resampling.BICUBIC)
    return (255 * np.clip((np.asarray(smooth) - 0.5) * sharpness + 0.5, 0, 1)).astype(np.uint8)


def varied_pairs():
    """Predictions as bytes, with truths as bools."""
    for seed, shape in enumerate(SHAPES):
        yield blobs(shape, seed), blobs(shape, seed + 100, 14) > 128
    soft, truth = blobs(shape := (30, 70), 0, 20), blobs(shape, 1, 20) > 128
    black, white = np.zeros(shape, np.uint8), np.full(shape, 255, np.uint8)
    yield from ((pred, truth) for pred in (black, white, soft // 3 + 40, blobs(shape, 2, 1)))
    yield from ((soft, flat > 0) for flat in (black, white))
    yield soft, blobs(shape, 3, 1) > 110
    yield soft, np.eye(*shape, dtype=bool)
    yield soft, np.pad(np.ones((1, 20), bool), [(4, 25), (50, 0)])
    yield soft, np.pad([[True]], [(0, 29), (3, 66)])


PAIRS = list(varied_pairs())
