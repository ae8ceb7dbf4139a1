"""Selective search (Uijlings et al., 2013)."""

from dataclasses import dataclass

import numpy as np

from regionkit._arrays import Array, ArrayLike
from regionkit._checks import one_of, real_number, whole_number
from regionkit._core import proposals as core
from regionkit._results import Result
from regionkit.proposals.pixels import as_photo
from regionkit.proposals.segmentation import pixel_graph

SINGLE = (["hsv"], [100], ["CTSF"])
FAST = (["hsv", "lab"], [50, 100], ["CTSF", "TSF"])
QUALITY = (
    ["hsv", "lab", "rgi", "hue", "intensity"],
    [50, 100, 150, 300],
    ["CTSF", "TSF", "F", "S"],
)
MODES = {"single": SINGLE, "fast": FAST, "quality": QUALITY}
MODES |= {f"paper-{name}": recipe for name, recipe in MODES.items()}


@dataclass(frozen=True, repr=False, eq=False)
class Proposals(Result):
    """Boxes that may hold an object, best first."""

    boxes: Array
    scores: Array


def selective_search(
    image: ArrayLike,
    mode: str = "fast",
    max_boxes: int | None = None,
    *,
    min_side: int | None = None,
    max_aspect: float | None = None,
    working_size: int | None = 800,
    seed: int = 0,
) -> Proposals:
    """Propose boxes that may hold an object, by merging the regions of several segmentations."""
    spaces, ks, similarities = MODES[one_of(mode, "mode", MODES)]
    photo = as_photo(image)
    height, width = photo.shape[:2]
    if working_size is not None:
        ratio = min(1, whole_number(working_size, "working_size", 1) / (height * width) ** 0.5)
        photo = core.shrink(photo, max(1, int(height * ratio)), max(1, int(width * ratio)))
    if photo.shape[2] == 1:
        photo = photo.repeat(3, 2)
    rng, found, ranks = np.random.default_rng(whole_number(seed, "seed")), [], []
    for space in spaces:
        picture = core.convert(photo, core.ColorSpace[space])
        graph, texture = pixel_graph(picture, 0.8, 8), core.gaussian_derivatives(picture)
        for k in ks:
            regions = graph.segment(k, k, strict=True)
            colors, textures = (
                core.Histograms(regions, picture, 25),
                core.Histograms(regions, texture, 10),
            )
            touching = core.RegionGraph(regions, np.zeros(photo.shape[:2], np.uint8))
            for letters in similarities:
                weights = [float(letter in letters) for letter in "CTSFB"]
                found.append(touching.merge(weights, colors, textures).regions()[:, :4])
                ranks.append(rng.random(len(found[-1])) * np.arange(len(found[-1]), 0, -1))
    boxes = np.concatenate(found)[np.argsort(np.concatenate(ranks), kind="stable")]
    boxes = boxes[np.sort(np.unique(boxes, axis=0, return_index=True)[1])]
    boxes = boxes * ((width, height) * 2) // (photo.shape[1::-1] * 2)
    short, long = np.sort(boxes[:, 2:] - boxes[:, :2]).T
    keep = short >= (
        min(20, height, width) if min_side is None else whole_number(min_side, "min_side")
    )
    if max_aspect is not None:
        keep &= long <= short * real_number(max_aspect, "max_aspect", 1)
    boxes = boxes[keep][: None if max_boxes is None else whole_number(max_boxes, "max_boxes", 1)]
    return Proposals(boxes.astype(np.int32), 1 / np.arange(1, len(boxes) + 1, dtype=np.float32))
