"""The `selectivesearch` package."""

from typing import Any

import numpy as np

from regionkit import proposals
from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.checks import real_number

__all__ = ["selective_search"]


def selective_search(
    im_orig: ArrayLike, scale: float = 1.0, sigma: float = 0.8, min_size: int = 50
) -> tuple[Array, list[dict[str, Any]]]:
    """Return the image with its labels as a last channel, and its regions, best first.

    A region has its `size`, its `labels`, and a `rect` of x, y, last x - x and last y - y.
    """
    image = as_array(im_orig, "im_orig")
    strategy = proposals.Strategy(
        "rgb",
        real_number(scale, "scale"),
        "CSFB",
        histogram_space="hsv",
        sigma=sigma,
        min_size=min_size,
    )
    found = proposals.selective_search(image, [strategy], min_side=1, working_size=None, trees=True)
    (tree,) = found.trees
    assert found.sources is not None

    sizes = np.bincount(tree.labels.ravel())
    regions = []
    for (x1, y1, x2, y2), (_, *nodes) in zip(
        found.boxes[: len(tree.boxes)].tolist(), found.sources.tolist(), strict=False
    ):
        labels = tree.leaves(*nodes)
        rect = x1, y1, x2 - x1 - 1, y2 - y1 - 1
        regions.append(
            {
                "rect": rect,
                "size": int(sizes[labels].sum()),
                "labels": labels.astype(float).tolist(),
            }
        )
    return np.dstack([image, tree.labels]).astype(float, copy=False), regions
