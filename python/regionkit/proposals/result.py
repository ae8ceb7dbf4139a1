"""What selective search returns."""

from dataclasses import dataclass, field
from functools import cached_property
from operator import add

import numpy as np
from numpy.typing import NDArray

from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit._base.results import Result
from regionkit.proposals.strategy import Strategy


@dataclass(frozen=True, repr=False, eq=False)
class MergeTree(Result):
    """One strategy's hierarchy of regions, in a whole image or in one tile of a large one.

    Nodes 0 to n - 1 are the starting regions, and merge i makes node n + i.

    Attributes
    ----------
    strategy
        The strategy that built it.
    labels
        The starting regions, as an image of the size that the strategy worked at.
    children
        (n - 1, 2): the nodes that each merge joined.
    boxes
        (2n - 1, 4): each node's box in the original image. The last is the tile that it covers.
    image_shape
        The original image's height and width.

    Examples
    --------
    >>> import numpy as np
    >>> import regionkit as rk
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> found = rk.selective_search(image, [rk.Strategy(sigma=0)], trees=True)
    >>> tree = found.trees[0]
    >>> tree.children.tolist(), tree.boxes[1].tolist()
    ([[0, 1]], [20, 10, 50, 40])
    >>> tree.leaves(2).tolist(), int(tree.mask(1).sum())
    ([0, 1], 900)
    """

    strategy: Strategy
    labels: NDArray[np.int32]
    children: NDArray[np.int32]
    boxes: NDArray[np.int32]
    image_shape: tuple[int, int]

    def leaves(self, *nodes: int) -> NDArray[np.intp]:
        """Return the starting regions that make up some nodes.

        Parameters
        ----------
        *nodes
            Node numbers.

        Returns
        -------
        ndarray
            The regions' labels, in rising order.
        """
        places, starts, ends = self._spans
        chosen = np.zeros(len(places), bool)
        for node in nodes:
            node = whole_number(node, "node", 0, len(self.boxes) - 1)
            chosen[starts[node] : ends[node]] = True
        return chosen[places].nonzero()[0]

    def mask(self, *nodes: int) -> NDArray[np.bool_]:
        """Return which of the image's pixels belong to any of some nodes.

        Parameters
        ----------
        *nodes
            Node numbers.

        Returns
        -------
        ndarray
            (H, W) bool, at the size of the original image.
        """
        chosen = np.zeros(len(self.children) + 1, bool)
        chosen[self.leaves(*nodes)] = True
        mask = chosen[self.labels]
        x1, y1, x2, y2 = self.boxes[-1].tolist()
        for axis, pixels in (1, x2 - x1), (0, y2 - y1):
            cells = mask.shape[axis]
            mask = mask.repeat(np.diff(np.arange(cells + 1) * pixels // cells), axis)
        whole = np.zeros(self.image_shape, bool)
        whole[y1:y2, x1:x2] = mask
        return whole

    @cached_property
    def _spans(self) -> tuple[NDArray[np.intp], list[int], list[int]]:
        """Each leaf's place in depth-first order, and the span of places under each node."""
        leaves, children = len(self.children) + 1, self.children.tolist()
        counts, starts = [1] * leaves, [0] * len(self.boxes)
        for first, second in children:
            counts.append(counts[first] + counts[second])
        for node, (first, second) in reversed(list(enumerate(children, leaves))):
            starts[first], starts[second] = starts[node], starts[node] + counts[first]
        return np.array(starts[:leaves]), starts, list(map(add, starts, counts))


@dataclass(frozen=True, repr=False, eq=False)
class Proposals(Result):
    """Boxes that may hold an object, best first, as `selective_search` returns them.

    Attributes
    ----------
    boxes
        (N, 4) int32: x1, y1, x2, y2 with exclusive ends.
    scores
        (N,) float32, strictly falling within 0..1.
    trees
        A `MergeTree` for each strategy, tile after tile. It is empty without `trees=True`.
    sources
        (N, 3): each box's tree, and the two nodes whose union it bounds, which may be the same.
        It is None without `trees=True`.
    value_range
        The image's values that were taken for black and white.

    Examples
    --------
    >>> import numpy as np
    >>> import regionkit as rk
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> found = rk.selective_search(image, [rk.Strategy(sigma=0)], trees=True)
    >>> len(found), found.value_range
    (2, (0, 255))
    >>> found.mask(0).shape
    (60, 80)
    """

    boxes: NDArray[np.int32]
    scores: NDArray[np.float32]
    trees: tuple[MergeTree, ...] = field(default=(), repr=False)
    sources: NDArray[np.int32] | None = field(default=None, repr=False)
    value_range: tuple[float, float] = field(default=(0, 255), repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.boxes)

    def mask(self, index: int) -> NDArray[np.bool_]:
        """Return the pixels of the region that a box bounds. This needs `trees=True`.

        Parameters
        ----------
        index
            The box's row in `boxes`.

        Returns
        -------
        ndarray
            (H, W) bool.
        """
        if self.sources is None:
            raise InputError("masks need selective_search(..., trees=True)")
        tree, *nodes = self.sources[whole_number(index, "index", -len(self), len(self) - 1)]
        return self.trees[int(tree)].mask(*nodes)
