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
    """Propose regions, as the `selectivesearch` package does.

    Parameters
    ----------
    im_orig
        An RGB image.
    scale, sigma, min_size
        The `k`, `sigma` and `min_size` of the starting segmentation.

    Returns
    -------
    image : ndarray
        The image as floats, with its labels as a last channel.
    regions : list of dict
        Best first. Each has its `size`, its `labels`, and a `rect` of x, y, last x - x and last
        y - y.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.dropin.selectivesearch import selective_search
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> labelled, regions = selective_search(image, sigma=0)
    >>> sorted(region["rect"] for region in regions)
    [(0, 0, 79, 59), (20, 10, 29, 29)]
    """
    image = as_array(im_orig, "im_orig")
    k = real_number(scale, "scale")
    strategy = proposals.Strategy(
        "rgb", k, "CSFB", histogram_space="hsv", sigma=sigma, min_size=min_size
    )
    found = proposals.selective_search(image, [strategy], min_side=1, tiles=False, trees=True)
    (tree,) = found.trees
    assert found.sources is not None

    sizes = np.bincount(tree.labels.ravel())
    regions = []
    for (x1, y1, x2, y2), (_, *nodes) in zip(
        found.boxes[: len(tree.boxes)].tolist(), found.sources.tolist(), strict=False
    ):
        labels = tree.leaves(*nodes)
        rect = x1, y1, x2 - x1 - 1, y2 - y1 - 1
        size = int(sizes[labels].sum())
        regions.append({"rect": rect, "size": size, "labels": labels.astype(float).tolist()})
    return np.dstack([image, tree.labels]).astype(float, copy=False), regions
