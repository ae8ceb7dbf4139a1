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
from regionkit.datasets.synthetic import make_scene
from regionkit.io.grey_maps import read_grey_map
from regionkit.reference import semantic as reference

SCENE = make_scene(48, 64)
TRUTH = SCENE.foreground > 0
PRED = np.roll(TRUTH, 3, 1)
MIOU = rk.mean_iou(PRED, TRUTH, 2)
COLOURS = np.random.default_rng(0).integers(256, size=(256, 3), dtype=np.uint8)


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for side in "pt":
        Path(side).mkdir()


def white(mask):
    return np.uint8(255) * mask


def save(path, pixels, **options):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    image.save(path, **options)


def indexed(labels, colours=COLOURS):
    image = Image.fromarray(np.uint8(labels))
    image.putpalette(np.uint8(colours).tobytes())
    return image


def thrice(labels):
    return np.dstack([labels] * 3)


def semantic(classes=2, **options):
    return rk.evaluate_semantic("p", "t", classes, workers=1, **options)


def foreground(**options):
    return rk.evaluate_foreground("p", "t", metrics="mae", workers=1, **options)[0]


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


@pytest.mark.parametrize("threshold", [0.5, 127])
@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("truth", [white(TRUTH), np.uint8(TRUTH), TRUTH])
def test_jpeg_masks_need_a_threshold(command, threshold, mode, truth):
    save("p/a.jpg", Image.fromarray(white(PRED)).convert(mode), quality=90)
    save("t/a.png", truth)
    line = "semantic", "--pred", "p", "--truth", "t", "--num-classes", 2
    assert "--threshold" in command.error(*line)
    result = command.json(*line, "--threshold", threshold, "--boundary")
    assert (result["miou"], result["thresholded"] > 0) == (MIOU, True)


def test_probabilities_against_truth_with_void():
    np.save("p/a.npy", SCENE.saliency / 255)
    truth = np.uint8(TRUTH)
    truth[:5] = 255
    save("t/a.png", truth)
    with pytest.raises(ValueError, match="--threshold"):
        semantic()
    assert semantic(threshold=0.3).miou == rk.mean_iou(SCENE.saliency / 255 > 0.3, truth, 2)
    with pytest.raises(ValueError, match="two classes"):
        semantic(3, threshold=0.3)


def test_a_file_of_0_and_1_among_soft_ones():
    for name, pred in ("a", SCENE.saliency), ("b", np.uint8(PRED)):
        save(f"p/{name}.png", pred)
        save(f"t/{name}.png", TRUTH)
    with pytest.raises(ValueError, match=r"b\.png .* --pred-map 1:1; .* --pred-map 1:0,255:1"):
        semantic(threshold=0.5)
    for label_map, read_as in ({1: 1}, PRED), ({1: 0, 255: 1}, PRED & False):
        expected = rk.mean_iou([SCENE.saliency > 127, read_as], [TRUTH, TRUTH], 2)
        assert semantic(threshold=0.5, pred_map=label_map).miou == expected


@pytest.mark.parametrize("pred", [np.uint16(255) * PRED, np.uint16(60000) * PRED, 1.3 * PRED - 0.1])
def test_a_threshold_on_other_scales(pred):
    np.save("p/a.npy", pred)
    save("t/a.png", TRUTH)
    assert semantic(threshold=0.5).miou == MIOU


def test_predictions_that_are_all_nearly_black():
    save("p/a.png", np.uint8(5) * PRED)
    save("t/a.png", TRUTH)
    with pytest.raises(ValueError, match="nearly black: give another --threshold"):
        semantic(threshold=0.5)
    assert semantic(threshold=2).miou == MIOU


def test_white_of_16_bits_is_not_only_offered_as_void():
    save("p/a.png", PRED)
    save("t/a.png", np.uint16(65535) * TRUTH)
    with pytest.raises(ValueError, match=r"--truth-map 65535:1.*--ignore-index 65535"):
        semantic()
    assert semantic(truth_map={65535: 1}).miou == MIOU


@pytest.mark.parametrize("no_data", [np.nan, np.finfo(np.float32).min])
def test_missing_data_in_a_float_raster(no_data):
    truth = np.float32(TRUTH)
    truth[:20] = no_data
    tifffile.imwrite("t/a.tif", truth)
    save("p/a.png", PRED)
    with pytest.raises(ValueError, match="--ignore-index 255"):
        semantic()
    assert semantic(ignore_index=255).miou == rk.mean_iou(PRED[20:], TRUTH[20:], 2)


def test_logits_beside_a_baseline_of_labels(command):
    np.save("p/a.npy", np.eye(2)[np.uint8(PRED)])
    save("t/a.png", TRUTH)
    line = "semantic", "--pred", "p", "--truth", "t", "--num-classes", 2, "--class-axis", -1
    assert command.json(*line, "--baseline", "t")["difference"]["estimate"] == MIOU - 1


def test_truth_value_in_palettes_and_bits():
    save("p/a.png", white(TRUTH))
    save("t/a.png", indexed(np.where(TRUTH, 15, white(PRED))))
    with pytest.raises(ValueError, match="--truth-value"):
        foreground()
    assert foreground(truth_value=15).mae == 0
    with pytest.raises(ValueError, match="no truth holds"):
        foreground(truth_value=1)
    save("t/a.png", ~TRUTH)
    assert (foreground(truth_value=0).mae, foreground(truth_value=255).mae) == (0, 1)


def test_a_threshold_that_misses_all_the_truth():
    save("p/a.png", PRED)
    save("t/a.png", np.uint8(60) * TRUTH)
    with pytest.raises(ValueError, match="another --threshold"):
        semantic(threshold=0.5)
    assert semantic(threshold=30).miou == MIOU


@pytest.mark.parametrize("sides", ["p", "t", "pt"])
@pytest.mark.parametrize(("axis", "kind"), [(0, "separate"), (-1, "contig"), (0, None)])
def test_one_hot_files_need_class_axis(sides, axis, kind):
    for side, labels in ("p", SCENE.predicted_labels % 5), ("t", SCENE.labels % 5):
        hot = np.moveaxis(np.eye(5, dtype=np.uint8)[labels], -1, axis)
        if side not in sides:
            save(f"{side}/a.png", labels)
        elif kind:
            tifffile.imwrite(f"{side}/a.tif", hot, photometric="minisblack", planarconfig=kind)
        else:
            np.save(f"{side}/a.npy", hot)
    with pytest.raises(ValueError, match="--class-axis"):
        semantic(5)
    expected = rk.mean_iou(SCENE.predicted_labels % 5, SCENE.labels % 5, 5)
    assert semantic(5, class_axis=axis).miou == expected


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".tif"])
def test_a_renumbered_palette_against_black_and_white(suffix):
    save(f"p/a{suffix}", indexed(~TRUTH, [[255] * 3, [0] * 3]))
    save("t/a.png", white(TRUTH))
    with pytest.raises(ValueError, match="--colors"):
        semantic()
    Path("colours.txt").write_text("0 0 0 background\n255 255 255 object")
    assert semantic(colors="colours.txt").miou == 1


@pytest.mark.parametrize("option", ["--colors", "--names"])
def test_the_ignored_class_of_cvat_is_void(command, option):
    Path("labelmap.txt").write_text("background:0,0,0::\ncat:128,0,0::\nignored:224,224,192::")
    colours, truth = [[0, 0, 0], [128, 0, 0], [224, 224, 192]], np.uint8(TRUTH)
    truth[:9] = 2
    save("p/a.png", indexed(TRUTH, colours))
    save("t/a.png", indexed(truth, colours))
    assert (
        command.json("semantic", "--pred", "p", "--truth", "t", option, "labelmap.txt")["miou"] == 1
    )


def test_the_command_takes_a_negative_void(command):
    for side in "pt":
        np.save(f"{side}/a.npy", np.where(TRUTH, 1, -100))
    line = "semantic", "--pred", "p", "--truth", "t", "--num-classes", 3
    assert "--ignore-index -100" in command.error(*line)
    assert command.json(*line, "--ignore-index", -100)["miou"] == 1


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


@pytest.mark.parametrize(("value", "mask"), [(1, TRUTH), (255, ~TRUTH & PRED)])
def test_truth_of_0_1_and_255(command, value, mask):
    save("t/a.png", np.uint8(np.where(TRUTH, 1, white(PRED))))
    save("p/a.png", white(mask))
    line = "foreground", "--pred", "p", "--truth", "t"
    assert "--truth-value 1 or 255" in command.error(*line)
    assert command.json(*line, "--truth-value", value)["results"][0]["mae"] == 0
