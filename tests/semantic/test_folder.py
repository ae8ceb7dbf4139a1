import pickle
import shutil

import numpy as np
import pytest
from PIL import Image

import regionkit as rk

COLOURS = np.array([(0, 0, 0), (0, 0, 1), (200, 10, 30), (7, 7, 7)], np.uint8)
TABLE = "0 0 0 Void\n0 0 1 sky\n200 10 30 car\n7 7 7 road\n"


def save(path, pixels, palette=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".npy":
        return np.save(path, pixels)
    image = Image.fromarray(pixels)
    if palette is not None:
        image.putpalette(palette.tobytes())
    return image.save(path)


@pytest.fixture
def masks():
    truth = np.random.default_rng(0).integers(4, size=(3, 5, 6), dtype=np.uint8)
    truth = truth.repeat(7, 1).repeat(7, 2)
    return np.roll(truth, 2, 2), truth


@pytest.fixture
def folders(masks, tmp_path):
    for side, images in zip(("pred", "truth"), masks, strict=True):
        for number, image in enumerate(images):
            save(tmp_path / side / f"é {number}.png", image)
    (tmp_path / "colours.txt").write_text(TABLE)
    return tmp_path / "pred", tmp_path / "truth"


def rewrite(folder, images, name, convert, palette=None):
    shutil.rmtree(folder)
    for number, image in enumerate(images):
        save(folder / name.format(number), convert(image), palette)


def with_alpha(pixels):
    return np.dstack([pixels, np.full(pixels.shape[:2], 200, np.uint8)])


@pytest.mark.parametrize(
    ("name", "convert", "palette"),
    [
        ("é {}.PNG", np.uint8, COLOURS[::-1]),
        ("é {}.png", np.uint16, None),
        ("é {}.png", with_alpha, None),
        ("é {}.png", lambda x: np.dstack([x, x, x]), None),
        ("é {}.tif", np.int32, None),
        ("é {}.tif", np.float32, None),
        ("e\u0301 {}.png", np.uint8, None),
        ("é {}.jpg.png", np.uint8, None),
        ("é {}_pred.bmp", np.uint8, None),
        ("é {}.npy", lambda x: np.asfortranarray(x[None], ">i8"), None),
    ],
)
def test_every_kind_of_file_gives_the_stored_labels(folders, masks, name, convert, palette):
    rewrite(folders[0], masks[0], name, convert, palette)
    result = rk.evaluate_semantic(*folders, 4)
    assert np.array_equal(result.confusion, rk.confusion_matrix(*masks, 4))


@pytest.mark.parametrize(
    ("convert", "palette"),
    [
        (COLOURS.__getitem__, None),
        (lambda x: with_alpha(COLOURS[x]), None),
        (lambda x: 3 - x, COLOURS[::-1]),
        (np.uint8, None),
    ],
    ids=["rgb", "rgba", "palette", "row numbers"],
)
def test_colour_masks(folders, masks, tmp_path, convert, palette):
    rewrite(folders[0], masks[0], "{}_P.png", convert, palette)
    rewrite(folders[1], masks[1], "{}_L.png", COLOURS.__getitem__)
    options = {"boundary": True, "per_image": True}
    result = rk.evaluate_semantic(*folders, colors=tmp_path / "colours.txt", **options)
    meter = rk.SemanticMeter(4, ignore_index=0, **options)
    meter.update(*masks)
    for score in "miou", "miou_i", "miou_c", "mean_boundary_iou":
        assert getattr(result, score) == getattr(meter.result(), score)
    worst = result.worst[0]
    expected = np.array(masks)[:, int(worst.name)]
    read_again = pickle.loads(pickle.dumps(result)).read_masks(worst)
    assert np.array_equal(read_again, np.where(expected == 0, 4, expected))


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("colours", [COLOURS, np.uint8([[level] * 3 for level in range(4)])])
def test_a_renumbered_palette_is_refused(folders, masks, side, colours):
    palette = colours if colours is COLOURS else None
    rewrite(folders[1 - side], masks[1 - side], "{}.png", np.uint8, palette)
    rewrite(folders[side], masks[side], "{}.png", lambda x: 3 - x, colours[::-1])
    with pytest.raises(ValueError, match=r"pred.0.png: .* renumbered"):
        rk.evaluate_semantic(*folders, 4)
    undone = {("pred_map", "truth_map")[side]: [3, 2, 1, 0]}
    assert rk.evaluate_semantic(*folders, 4, **undone).miou == rk.mean_iou(*masks, 4)


def test_a_map_on_one_side_is_no_renumbered_palette(folders, masks):
    for folder, images in zip(folders, masks, strict=True):
        rewrite(folder, images, "{}.png", np.uint8, COLOURS)
    result = rk.evaluate_semantic(*folders, 4, pred_map={3: 2})
    assert result.miou == rk.mean_iou(np.minimum(masks[0], 2), masks[1], 4)


def test_a_table_of_greys_reads_grey_files_as_colours(folders, masks, tmp_path):
    rewrite(folders[0], masks[0], "{}.png", lambda x: x > 1)
    rewrite(folders[1], masks[1], "{}.png", lambda x: np.uint8(255 * (x > 1)))
    (tmp_path / "greys.txt").write_text("255 255 255 cell\n0 0 0 background")
    result = rk.evaluate_semantic(*folders, colors=tmp_path / "greys.txt")
    assert np.array_equal(result.confusion, rk.confusion_matrix(masks[0] < 2, masks[1] < 2, 2))


def test_volumes_and_logits(tmp_path, masks):
    save(tmp_path / "truth/a.npy", masks[1])
    save(tmp_path / "pred/a.npy", np.eye(4, dtype=np.float32)[masks[0]])
    result = rk.evaluate_semantic(tmp_path / "pred", tmp_path / "truth", 4, class_axis=-1)
    assert result.miou == rk.mean_iou(*masks, 4)


@pytest.mark.parametrize("boundary", [False, True])
def test_an_invalid_label_or_colour_is_named_with_its_file(folders, masks, tmp_path, boundary):
    save(folders[1] / "é 1.png", masks[1][1] + 1)
    with pytest.raises(ValueError, match=r"truth.é 1.png: the truth holds 4,"):
        rk.evaluate_semantic(*folders, 4, boundary=boundary)
    save(folders[0] / "é 0.png", np.full((35, 42, 3), (1, 2, 3), np.uint8))
    with pytest.raises(ValueError, match=r"pred.é 0.png: .* the colour \(1, 2, 3\)"):
        rk.evaluate_semantic(*folders, colors=tmp_path / "colours.txt", boundary=boundary)


def test_colours_and_fractions_are_not_labels(folders, masks):
    rewrite(folders[0], masks[0], "é {}.png", COLOURS.__getitem__)
    with pytest.raises(ValueError, match=r"é 0.png: .* give --colors"):
        rk.evaluate_semantic(*folders, 4)
    rewrite(folders[0], masks[0], "é {}.npy", lambda x: x / 4)
    with pytest.raises(ValueError, match=r"é 0.npy: .* whole numbers.* --class-axis"):
        rk.evaluate_semantic(*folders, 4)


def test_pairing_is_strict(folders, masks):
    pred, truth = folders
    save(pred / "extra.png", masks[0][0])
    result = rk.evaluate_semantic(pred, truth, 4)
    assert (result.images, result.predictions_without_truth) == (3, 1)
    assert "Predictions with no truth" in str(result)
    save(pred / "é 2.tif", masks[0][0])
    with pytest.raises(ValueError, match=r"é 2.png and é 2.tif"):
        rk.evaluate_semantic(pred, truth, 4)
    for name in "é 2.tif", "é 2.png", "é 1.png":
        (pred / name).unlink()
    with pytest.raises(ValueError, match=r"no prediction for .*é 1, é 2.*--split"):
        rk.evaluate_semantic(pred, truth, 4)


def test_resizing_happens_only_on_request_and_as_pillow_does_it(folders, masks):
    small = masks[0][:, :23, :31]
    rewrite(folders[0], small, "é {}.png", np.uint8)
    with pytest.raises(ValueError, match=r"é 0.png has shape \(23, 31\), not \(35, 42\).*é 2.png"):
        rk.evaluate_semantic(*folders, 4)
    resized = [Image.fromarray(x).resize((42, 35), Image.Resampling.NEAREST) for x in small]
    result = rk.evaluate_semantic(*folders, 4, resize=True)
    assert np.array_equal(result.confusion, rk.confusion_matrix(resized, list(masks[1]), 4))


def test_split_lists(folders, masks, tmp_path):
    (tmp_path / "val.txt").write_text("images/é 2.jpg\r\n\r\né 0 \r\n", encoding="utf-8-sig")
    result = rk.evaluate_semantic(*folders, 4, split=tmp_path / "val.txt")
    assert result.miou == rk.mean_iou(masks[0][::2], masks[1][::2], 4)
    assert result.predictions_without_truth == 0
    (tmp_path / "val.csv").write_text('"Image ID"\n"é 0"\n"é 2"\n', encoding="utf-8")
    assert rk.evaluate_semantic(*folders, 4, split=tmp_path / "val.csv") == result
    for split, message in ([], "no images"), (["é 0"] * 2, "more than once"), (["x"], "no truth"):
        with pytest.raises(ValueError, match=message):
            rk.evaluate_semantic(*folders, 4, split=split)


def test_workers_change_nothing_and_images_are_kept_only_on_request(folders, masks):
    for folder, images in zip(folders, masks, strict=True):
        rewrite(folder, [np.roll(images[i % 3], i)[:9] for i in range(150)], "{}.png", np.uint8)
    calls = []
    result = rk.evaluate_semantic(*folders, 4, workers=3, progress=lambda *x: calls.append(x))
    assert result == rk.evaluate_semantic(*folders, 4, workers=1)
    assert calls[-1] == (150, 150)
    assert result.per_image is None
    each = rk.evaluate_semantic(*folders, 4, per_image=True).per_image
    assert list(result.worst) == sorted(each, key=lambda image: image.miou)[:8]


def test_camvid_gives_the_reference_values(real_data):
    root = real_data / "semantic/camvid32"
    result = rk.evaluate_semantic(root / "pred", root / "truth", colors=root / "label_colors.txt")
    scores = [result.pixel_accuracy, *result.miou_by_rule.values(), result.miou_i, result.miou_c]
    expected = [
        *(0.9530799200458844, 0.6399643434939677, 0.6690536318346028, 0.47481225485036316),
        *(0.7142235323595715, 0.6660817865062696),
    ]
    assert scores == pytest.approx(expected, rel=0, abs=1e-12)


def test_voc_gives_the_reference_value(real_data):
    pred, truth = real_data / "semantic/voc/predictions_320", real_data / "semantic/voc"
    split = [path.stem for path in pred.iterdir()]
    result = rk.evaluate_semantic(pred, truth, dataset="voc", split=split, resize=True)
    assert result.miou == pytest.approx(0.759766019825269, rel=0, abs=1e-12)
