import numpy as np
import pytest

import regionkit as rk
from regionkit.io.images import read_photo

SQUARES = [[x, y, x + 14, y + 14] for x in range(7, 1380, 33) for y in range(9, 680, 67)]
LARGE = [[300, 700, 1100, 780], [480, 795, 510, 815]]


@pytest.fixture(scope="module")
def image():
    """Squares that lie across every cut between tiles, and a bar that no tile holds."""
    pixels = np.full((830, 1400, 3), 60, np.uint8)
    for number, (x1, y1, x2, y2) in enumerate([*SQUARES, *LARGE]):
        pixels[y1:y2, x1:x2] = 230, 120 + number % 100, 40
    return pixels


@pytest.fixture(scope="module")
def found(image):
    return rk.selective_search(image, "single", trees=True)


def test_objects_of_every_size_are_found_once(found):
    assert rk.proposal_recall([found], [SQUARES + LARGE], iou=0.6).recall == 1
    assert len(np.unique(found.boxes, axis=0)) == len(found)
    assert (np.diff(found.scores) < 0).all()


def test_a_tiles_mask_lies_where_its_box_does(found):
    assert len(found.trees) == 3 * 2 + 1
    for tree in range(len(found.trees)):
        index = np.flatnonzero(found.sources[:, 0] == tree)[0]
        mask = found.mask(index)
        rows, columns = mask.nonzero()
        assert mask.shape == (830, 1400)
        box = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
        assert box == tuple(found.boxes[index])


def test_max_boxes_keeps_the_best_of_all_tiles(image, found):
    assert np.array_equal(rk.selective_search(image, "single", 50).boxes, found.boxes[:50])


@pytest.mark.parametrize(
    "options", [{"tiles": False}, {"working_size": 640}, {"ranking": "random"}]
)
def test_a_search_without_tiles_has_one_tree(image, options):
    (tree,) = rk.selective_search(image, "single", trees=True, **options).trees
    assert tree.boxes[-1].tolist() == [0, 0, 1400, 830]


@pytest.mark.parametrize("shape", [(1, 700_000), (230_000, 3)])
def test_a_thin_image_is_tiled_too(shape):
    stripes = (np.arange(np.prod(shape)) // 900 % 2 * 255).astype(np.uint8).reshape(shape)
    boxes = rk.selective_search(stripes, "single").boxes
    assert [0, 0, *shape[::-1]] in boxes.tolist()
    assert len(np.unique(boxes, axis=0)) == len(boxes)


def test_quality_continues_where_fast_stops_in_a_tiled_image(image):
    fast, quality = (rk.selective_search(image[:480], mode) for mode in ("fast", "quality"))
    assert np.array_equal(quality.boxes[: len(fast)], fast.boxes)
    assert len(np.unique(quality.boxes, axis=0)) == len(quality) > len(fast)
    assert (np.diff(quality.scores) < 0).all()


def test_the_number_of_boxes_grows_with_the_image():
    noise = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
    large = noise.repeat(8, 0).repeat(8, 1)
    assert len(rk.selective_search(large[:500, :500], "single")) == 1000
    assert len(rk.selective_search(large, "single")) > 4000


def test_recall_on_an_aerial_image_is_above_opencvs(real_data):
    (truth,) = rk.read_annotations(real_data / "photos/aerial/instances.json").values()
    boxes = rk.selective_search(read_photo(real_data / "photos/aerial/images/P0706.png"))
    result = rk.proposal_recall([boxes], [truth.boxes], budgets=[1000, 4000])
    assert result.at[1000].recall > 0.22
    assert result.at[4000].recall > 0.65
    assert result.recall > 0.93
