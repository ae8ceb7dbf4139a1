"""Merge trees and masks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.reference import proposals as reference

PHOTO = make_scene(90, 120).photo
SPACES = st.sampled_from(["rgb", "hsv", "lab", "rgi", "opponent", "hue", "intensity"])
STRATEGIES = st.builds(
    reference.Strategy,
    SPACES,
    st.sampled_from([2, 5, 20]),
    st.sampled_from(["CTSF", "TSF", "C", "T", "S", "F"]),
    st.none() | SPACES,
    st.sampled_from(["gaussian", "lbp"]),
)


def patchwork(height, width, seed):
    rng = np.random.default_rng(seed)
    patches = rng.integers(0, 216, (height // 3 + 1, width // 3 + 1, 3), np.uint8)
    return patches.repeat(3, 0).repeat(3, 1)[:height, :width] + rng.integers(
        0, 40, (height, width, 3), np.uint8
    )


def ours(strategy):
    return rk.Strategy(**strategy._asdict())


def tree_of(image, strategy):
    return rk.selective_search(image, [strategy], 1, working_size=None, trees=True).trees[0]


def box_of(mask):
    y, x = mask.nonzero()
    return [x.min(), y.min(), x.max() + 1, y.max() + 1]


PATCHWORKS = st.builds(patchwork, st.integers(1, 24), st.integers(1, 30), st.integers(0, 99))


@given(image=PATCHWORKS, strategy=STRATEGIES)
def test_a_tree_equals_the_reference(simd_target, image, strategy):
    assert np.array_equal(
        tree_of(image, ours(strategy)).boxes, reference.hierarchy(image, strategy)
    )


@given(
    image=PATCHWORKS,
    strategies=st.lists(STRATEGIES, min_size=1, max_size=3),
    seed=st.integers(0, 2**32 - 1),
)
def test_the_random_ranking_equals_the_reference(image, strategies, seed):
    found = rk.selective_search(
        image, map(ours, strategies), min_side=3, ranking="random", seed=seed
    )
    assert np.array_equal(found.boxes, reference.selective_search(image, strategies, 3, seed))


def test_paper_single_equals_the_reference():
    assert np.array_equal(
        rk.selective_search(PHOTO, "paper-single").boxes, reference.selective_search(PHOTO)
    )


@pytest.mark.parametrize("mode", ["fast", "paper-fast"])
def test_sharing_work_changes_no_tree(mode):
    for tree in rk.selective_search(PHOTO, mode, trees=True).trees:
        assert tree == tree_of(PHOTO, tree.strategy)


def test_a_strategy_starts_from_felzenszwalb():
    strategy = rk.Strategy("rgb", 40, histogram_space="hsv", sigma=0.5, min_size=9, connectivity=4)
    assert np.array_equal(tree_of(PHOTO, strategy).labels, rk.felzenszwalb(PHOTO, 40, 0.5, 9, 4))


def test_shrinking_averages_whole_pixels():
    means = (PHOTO.reshape(45, 2, 60, 2, 3).mean(axis=(1, 3)) + 0.5).astype(np.uint8)
    halved = tree_of(PHOTO, rk.Strategy("rgb", 10, shrink=2))
    assert np.array_equal(halved.boxes, 2 * tree_of(means, rk.Strategy("rgb", 10)).boxes)


@pytest.mark.parametrize(
    ("greys", "first_merge"), [([0, 30, 250], [0, 1]), ([0, 220, 250], [1, 2])]
)
def test_the_weakest_boundary_goes_first(greys, first_merge):
    stripes = np.tile(np.repeat(np.uint8(greys), 30), (30, 1))
    assert (
        tree_of(stripes, rk.Strategy("rgb", 10, "B", sigma=0)).children[0].tolist() == first_merge
    )


def test_weights_decide_between_similarities():
    # The first two stripes are smaller, and the last two share a colour bin.
    stripes = np.tile(np.repeat(np.uint8([0, 200, 203]), [10, 10, 80]), (30, 1))
    merges = [
        tree_of(stripes, rk.Strategy("rgb", 10, s, sigma=0)).children[0].tolist()
        for s in ("C+S", "0.5C + S")
    ]
    assert merges == [[1, 2], [0, 1]]


@pytest.mark.parametrize("mode", ["single", "fast", "paper-fast"])
@pytest.mark.parametrize("working_size", [None, 71])
def test_each_box_bounds_its_mask(mode, working_size):
    found = rk.selective_search(PHOTO, mode, 80, working_size=working_size, trees=True)
    assert np.array_equal(
        found.boxes, rk.selective_search(PHOTO, mode, 80, working_size=working_size).boxes
    )
    assert found.mask(-1).shape == (90, 120)
    assert [box_of(found.mask(i)) for i in range(len(found))] == found.boxes.tolist()


def test_a_merge_is_the_union_of_its_children():
    tree = tree_of(PHOTO, rk.Strategy(k=30, shrink=1.7))
    for node, (first, second) in enumerate(tree.children, len(tree.children) + 1):
        assert np.array_equal(tree.mask(node), tree.mask(first) ^ tree.mask(second))
        assert box_of(tree.mask(node)) == tree.boxes[node].tolist()
    assert tree.mask(len(tree.boxes) - 1).all()


@pytest.mark.parametrize("similarities", ["C", "S", "F", "CSFB"])
def test_a_region_with_thousands_of_neighbours_merges_them_all(similarities):
    dots = np.zeros((400, 400), np.uint8)
    dots[1::4, 1::4] = 255
    dots[:, 200:] ^= 100
    tree = tree_of(dots, rk.Strategy("intensity", 1, similarities, sigma=0))
    assert len(tree.children) == tree.labels.max() == 10_001
    assert np.array_equal(np.sort(tree.children, axis=None), np.arange(len(tree.boxes) - 1))


def test_masks_say_what_they_need():
    with pytest.raises(ValueError, match="trees=True"):
        rk.selective_search(PHOTO).mask(0)
    found = rk.selective_search(PHOTO, max_boxes=3, trees=True)
    with pytest.raises(ValueError, match="index must be from -3 to 2"):
        found.mask(3)
    with pytest.raises(ValueError, match="node must be"):
        found.trees[0].mask(-1)
