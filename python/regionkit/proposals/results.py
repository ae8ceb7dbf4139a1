"""What selective search returns."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from regionkit._checks import whole_number
from regionkit._results import Result
from regionkit.proposals.strategy import Strategy


@dataclass(frozen=True, repr=False, eq=False)
class MergeTree(Result):
    """One strategy's regions. Nodes 0..n-1 are the starting regions, and merge i makes n + i."""

    strategy: Strategy
    labels: NDArray[np.int32]  # the starting regions, at the size that the strategy worked at
    children: NDArray[np.int32]  # (n - 1, 2): the nodes that each merge joined
    boxes: NDArray[np.int32]  # (2n - 1, 4): each node's box in the image

    def leaves(self, node: int) -> list[int]:
        """Return the starting regions that make up a node."""
        count = len(self.children) + 1
        leaves, pending = [], [whole_number(node, "node", 0, len(self.boxes) - 1)]
        while pending:
            if (node := pending.pop()) < count:
                leaves.append(node)
            else:
                pending += self.children[node - count].tolist()
        return sorted(leaves)

    def mask(self, *nodes: int) -> NDArray[np.bool_]:
        """Return which of the image's pixels belong to any of the nodes."""
        chosen = np.zeros(len(self.children) + 1, bool)
        for node in nodes:
            chosen[self.leaves(node)] = True
        mask = chosen[self.labels]
        width, height = self.boxes[-1, 2:].tolist()
        for axis, pixels in (1, width), (0, height):
            cells = mask.shape[axis]
            mask = mask.repeat(np.diff(np.arange(cells + 1) * pixels // cells), axis)
        return mask


@dataclass(frozen=True, repr=False, eq=False)
class Proposals(Result):
    """Boxes that may hold an object, best first. The last two fields need `trees=True`."""

    boxes: NDArray[np.int32]  # (N, 4): x1, y1, x2, y2 with exclusive ends
    scores: NDArray[np.float32]  # (N,): strictly falling, within 0..1
    trees: tuple[MergeTree, ...] = field(default=(), repr=False)  # one for each strategy
    # (N, 3): each box's tree, and the two nodes whose union it bounds, which may be the same
    sources: NDArray[np.int32] | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.boxes)

    def mask(self, index: int) -> NDArray[np.bool_]:
        """Return the pixels of the region that `boxes[index]` bounds."""
        if self.sources is None:
            raise ValueError("masks need selective_search(..., trees=True)")
        tree, *nodes = self.sources[whole_number(index, "index", -len(self), len(self) - 1)]
        return self.trees[int(tree)].mask(*nodes)
