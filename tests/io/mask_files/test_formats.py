"""Masks as programs store them, read to the same labels."""

import shutil
from functools import partial
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

import regionkit as rk
from regionkit.io.grey_maps import read_grey_map
from regionkit.reference import semantic as reference
from tests.io.mask_files.helpers import (
    COLOURS,
    PRED,
    SCENE,
    TRUTH,
    foreground,
    indexed,
    save,
    semantic,
    thrice,
    white,
)


def with_overview(path, labels, **options):
    with tifffile.TiffWriter(path, bigtiff=options.pop("bigtiff")) as file:
        file.write(labels, metadata=None, compression=options["compression"])
        file.write(labels[::2, ::2], subfiletype=1, metadata=None)


NUMBERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]

TIFF_LAYOUTS = [
    tifffile.imwrite,
    partial(tifffile.imwrite, tile=(16, 16)),
    partial(tifffile.imwrite, rowsperstrip=3, photometric="miniswhite"),
    partial(tifffile.imwrite, extratags=[(274, "H", 1, 6, True)]),
    with_overview,
    lambda path, x, **more: tifffile.imwrite(path, x[None, None], **more),
    lambda path, x, **more: tifffile.imwrite(path, thrice(x), photometric="rgb", **more),
    lambda path, x, **more: tifffile.imwrite(
        path, np.stack([x] * 5), photometric="minisblack", planarconfig="separate", **more
    ),
]

PICTURES = {
    ".png .bmp .gif .tif": [np.uint8, lambda x: thrice(np.uint8(x))],
    ".png .bmp .tif": [indexed, lambda x: indexed(x, COLOURS[: x.max() + 1])],
    ".png .tif": [
        np.uint16,
        *(lambda x, m=m: Image.fromarray(x).convert(m) for m in ("LA", "RGBA")),
    ],
}


def write_somehow(data, stem, labels):
    """Write labels in a format, sample type and layout that Hypothesis picks."""
    pick = lambda *choices: data.draw(st.sampled_from(choices))  # noqa: E731
    match pick("tiff", "tiff", "picture", "picture", "npy", "wide png"):
        case "tiff":
            options = {
                "byteorder": pick("<", ">"),
                "bigtiff": pick(False, True),
                "compression": pick(None, "lzw", "zlib", "zstd", "lzma", "packbits"),
            }
            pick(*TIFF_LAYOUTS)(f"{stem}.tif", labels.astype(pick(*NUMBERS)), **options)
        case "picture":
            suffixes = pick(*PICTURES)
            save(stem + pick(*suffixes.split()), pick(*PICTURES[suffixes])(labels))
        case "npy":
            array = labels.astype(pick("<", ">") + pick(*NUMBERS), pick("C", "F"))
            np.save(stem, pick(array, array[None], array[..., None]))
        case "wide png":
            Path(f"{stem}.png").write_bytes(imagecodecs.png_encode(thrice(np.uint16(labels))))


@settings(max_examples=300)
@given(st.data(), st.sampled_from([2, 3, 21]), st.integers(0, 1000))
def test_every_format_gives_the_same_counts_through_every_interface(data, classes, seed):
    rng = np.random.default_rng(seed)
    masks = rng.integers(classes, size=(2, 2, 6, 7), dtype=np.uint8).repeat(3, 2).repeat(5, 3)
    masks[0, :, ::2] = masks[1, :, ::2]
    for side, images in zip("pt", masks, strict=True):
        shutil.rmtree(side)
        Path(side).mkdir()
        for number, image in enumerate(images):
            write_somehow(data, f"{side}/{number}", image)
    arrays = [
        x.astype(data.draw(st.sampled_from(NUMBERS)), data.draw(st.sampled_from("CF")))
        for x in masks
    ]
    meter = rk.SemanticMeter(classes, per_image=data.draw(st.booleans()))
    meter.update(*arrays)

    expected = reference.confusion_matrix(*masks, classes)
    assert np.array_equal(rk.confusion_matrix(*arrays, classes), expected)
    assert np.array_equal(meter.result().confusion, expected)
    assert np.array_equal(semantic(classes).confusion, expected)


@pytest.mark.parametrize("suffix", [".png", ".gif"])
def test_an_animation_is_refused(suffix):
    save(f"t/a{suffix}", white(TRUTH), save_all=True, append_images=[Image.fromarray(white(PRED))])
    save("p/a.png", white(PRED))
    with pytest.raises(ValueError, match="is an animation"):
        semantic()


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"ome": True}])
@pytest.mark.parametrize("truncate", [False, True])
def test_every_page_of_a_stack_is_scored(options, truncate):
    pred, truth = np.uint8([TRUTH] * 4 + [PRED]), np.uint8([TRUTH] * 5)
    tifffile.imwrite("p/a.tif", pred, truncate=truncate and "ome" not in options, **options)
    np.save("t/a.npy", truth)
    assert semantic().miou == rk.mean_iou(pred, truth, 2)


def test_tiffs_that_are_no_mask():
    save("p/a.png", white(PRED))
    with tifffile.TiffWriter("t/a.tif") as file:
        file.write(white(TRUTH))
        file.write(white(TRUTH)[:9])
    with pytest.raises(ValueError, match="pages of several sizes"):
        semantic()
    save("t/a.tif", Image.fromarray(white(TRUTH)).convert("CMYK"))
    with pytest.raises(ValueError, match="CMYK"):
        semantic()
    tifffile.imwrite("t/a.tif", shape=(30_000, 30_000), dtype=np.uint8)
    with pytest.raises(ValueError, match="the limit is"):
        semantic()


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_maps_are_turned_as_their_exif_tag_says(suffix, orientation):
    tags = Image.Exif()
    tags[274] = orientation
    save(path := f"t/a{suffix}", SCENE.saliency, exif=tags)
    stored = Image.fromarray(read_grey_map(path, ignore_exif=True))
    assert stored.size == (64, 48)
    stored.getexif()[274] = orientation
    assert np.array_equal(read_grey_map(path), ImageOps.exif_transpose(stored))


def test_a_transposed_prediction_is_not_squashed(command):
    tags = Image.Exif()
    tags[274] = 6
    save("t/a.png", white(TRUTH), exif=tags)
    line = "foreground", "--pred", "p", "--truth", "t"
    for scale in 2, 1:
        save("p/a.png", white(TRUTH).repeat(scale, 0).repeat(scale, 1))
        message = command.error(*line)
        assert "--ignore-exif" in message
        assert "--force-resize" in message
    assert command.json(*line, "--ignore-exif")["results"][0]["mae"] == 0
    assert command.json(*line, "--force-resize")["results"][0]["resized"] == 1
    save("p/a.png", white(TRUTH)[:, :48])
    assert foreground().resized == 1
