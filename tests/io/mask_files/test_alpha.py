"""Masks in an alpha channel, and the other forms of a binary mask."""

import numpy as np
import pytest
import tifffile

import regionkit as rk
from regionkit.io.grey_maps import read_grey_map
from tests.io.mask_files.helpers import (
    MIOU,
    PRED,
    SCENE,
    TRUTH,
    foreground,
    indexed,
    save,
    semantic,
    white,
)

BINARY_FILES = {
    "bool tiff": lambda stem, x: tifffile.imwrite(f"{stem}.tif", x),
    "fax tiff": lambda stem, x: save(f"{stem}.tif", x, compression="group4"),
    "float tiff": lambda stem, x: tifffile.imwrite(f"{stem}.tif", x.astype(">f8"), byteorder=">"),
    "two-colour bmp": lambda stem, x: save(f"{stem}.bmp", indexed(x, [[0] * 3, [255] * 3])),
    "1-bit bmp": lambda stem, x: save(f"{stem}.bmp", x),
    "grey gif": lambda stem, x: save(f"{stem}.gif", white(x)),
    "white-first gif": lambda stem, x: save(f"{stem}.gif", indexed(~x, [[255] * 3, [0] * 3])),
    "colour gif": lambda stem, x: save(f"{stem}.gif", indexed(x, [[0] * 3, [128, 0, 0]])),
    "alpha on black": lambda stem, x: save(f"{stem}.png", np.dstack([0 * SCENE.photo, white(x)])),
    "alpha on white": lambda stem, x: save(f"{stem}.png", np.dstack([white(x | True), white(x)])),
    "white on clear": lambda stem, x: save(f"{stem}.png", np.dstack([white(x)] * 4)),
    "cut-out": lambda stem, x: save(f"{stem}.png", np.dstack([SCENE.photo, white(x)])),
    "grey cut-out": lambda stem, x: save(f"{stem}.png", np.dstack([SCENE.photo[..., 1], white(x)])),
    "bmp cut-out": lambda stem, x: save(f"{stem}.bmp", np.dstack([SCENE.photo, white(x)])),
    "tiff cut-out": lambda stem, x: save(f"{stem}.tif", np.dstack([SCENE.photo, white(x)])),
    "alpha left at 0": lambda stem, x: save(f"{stem}.png", np.dstack([white(x), 0 * white(x)])),
    "clear corner": lambda stem, x: save(
        f"{stem}.png", np.dstack([white(x), white(np.arange(x.size).reshape(x.shape) > 0)])
    ),
}


@pytest.mark.parametrize("write", BINARY_FILES.values(), ids=BINARY_FILES)
def test_binary_masks_for_both_commands(write):
    write("p/a", PRED)
    save("t/a.png", white(TRUTH))
    assert semantic().miou == MIOU
    assert foreground().mae == pytest.approx(np.mean(PRED != TRUTH))


def test_a_cut_out_with_a_palette_or_soft_edges():
    soft = np.dstack([SCENE.photo, SCENE.saliency])
    save("p/a.png", soft)
    save("t/a.png", indexed(TRUTH, [[9, 99, 9], [200, 9, 9]]), transparency=0)
    assert np.array_equal(read_grey_map("p/a.png"), SCENE.saliency)
    assert np.array_equal(read_grey_map("t/a.png"), white(TRUTH))
    assert foreground().read_from_alpha == 2
    with pytest.raises(ValueError, match="--threshold"):
        semantic()
    assert semantic(threshold=0.5).miou == rk.mean_iou(SCENE.saliency > 127, TRUTH, 2)


def test_several_classes_in_alpha():
    save("p/a.png", np.dstack([0 * SCENE.photo, SCENE.predicted_labels]))
    save("t/a.png", np.dstack([SCENE.labels, white(TRUTH)]))
    result = semantic(5)
    assert result.miou == rk.mean_iou(SCENE.predicted_labels, SCENE.labels, 5)
    assert result.read_from_alpha == 1


@pytest.mark.parametrize(
    "score", [lambda **o: semantic(**o).miou, lambda **o: 1 - foreground(**o).mae]
)
def test_colours_and_alpha_that_disagree(score):
    save("p/a.png", np.dstack([white(TRUTH), white(PRED)]))
    for rule, truth in ("mask", PRED), ("ignore", TRUTH):
        save("t/a.png", white(truth))
        with pytest.raises(ValueError, match="--alpha mask or --alpha ignore"):
            score()
        assert score(alpha=rule) == 1


@pytest.mark.parametrize(
    "score", [lambda **o: semantic(**o).miou, lambda **o: 1 - foreground(**o).mae]
)
def test_an_opaque_file_among_masks_in_alpha(score):
    for name, mask in ("a", TRUTH), ("b", TRUTH | True), ("c", TRUTH & False):
        save(f"p/{name}.png", np.dstack([0 * SCENE.photo, white(mask)]))
        save(f"t/{name}.png", white(mask))
    with pytest.raises(ValueError, match=r"a\.png .* alpha, but .*b\.png .* --alpha mask"):
        score()
    assert score(alpha="mask") == 1


def test_a_tile_of_one_class_that_is_partly_clear():
    save("p/a.png", np.dstack([TRUTH * np.uint8(0) + 2, white(TRUTH)]))
    save("t/a.png", TRUTH * np.uint8(0) + 2)
    with pytest.raises(ValueError, match="--alpha ignore"):
        semantic(3)
    assert semantic(3, alpha="ignore").miou == 1
