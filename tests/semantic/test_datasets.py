"""Each dataset as it is downloaded: a tiny tree in its real layout, scored by plain NumPy too."""

import struct
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pytest
import tifffile
from PIL import Image

import regionkit as rk
from regionkit.semantic.folder.layout import Images
from regionkit.semantic.presets import PRESETS

CITYSCAPES = [7, 8, 11, 12, 13, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 31, 32, 33]
SYNTHIA = [3, 4, 2, 21, 5, 7, 15, 9, 6, 16, 1, 10, 17, 8, 18, 19, 20, 12, 11]
CONTEXT = """2 9 18 19 22 23 25 31 33 34 44 45 46 59 65 68 72 80 85 98 104 105 113 115 144 158 159
    162 187 189 207 220 232 258 259 260 284 295 296 308 324 326 347 349 354 355 360 366 368 397 415
    416 420 424 427 440 445 454 458"""
CONTEXT = [int(number) for number in CONTEXT.split()]
ISPRS = [(255, 255, 255), (0, 0, 255), (0, 255, 255), (0, 255, 0), (255, 255, 0), (255, 0, 0)]
POTSDAM = "2_13 2_14 3_13 3_14 4_13 4_14 4_15 5_13 5_14 5_15 6_13 6_14 6_15 7_13"
VAIHINGEN = [2, 4, 6, 8, 10, 12, 14, 16, 20, 22, 24, 27, 29, 31, 33, 35, 38]
VOID = -1


def png(path, pixels):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path)


def palette_png(path, pixels, colours=None):
    image = Image.fromarray(np.asarray(pixels, np.uint8))
    image.putpalette(np.ravel(colours or np.random.default_rng(0).integers(0, 256, 768)).tolist())
    image.save(path)


def deep_png(path, pixels):
    """Write classes in red and instances in green, at 16 bits, which Pillow cannot."""
    bands = np.dstack([pixels, 300 + np.roll(pixels, 3), 0 * pixels]).astype(">u2")
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", *pixels.shape[::-1], 16, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in bands)),
        b"IEND",
    ]
    body = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(body))


def mat(path, pixels, name="LabelMap", dtype=np.uint16, compressed=True):
    savemat = pytest.importorskip("scipy.io").savemat
    savemat(path, {"other": [1], name: np.asarray(pixels, dtype)}, do_compression=compressed)


def tiff(path, pixels):
    tifffile.imwrite(path, np.asarray(pixels, np.uint8))


def write(writer, path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    writer(path, pixels, **options)


class Download(NamedTuple):
    stored: Sequence  # for each class, and last for void
    writer: Callable
    truth: str
    pred: str
    names: Sequence[str]
    beside: Sequence[str] = ()  # other files of the download, which must not be scored
    left_out: Sequence[int] = ()


GTA5 = Download(
    [*CITYSCAPES, 34],
    palette_png,
    "labels/{}.png",
    "{}.png",
    ["00001", "00002"],
    ["images/00001.png"],
)
SYNTHIA_16 = Download(
    [*SYNTHIA, 22],
    deep_png,
    "RAND_CITYSCAPES/GT/LABELS/{}.png",
    "{}.png",
    ["0000000", "0000001"],
    ["RAND_CITYSCAPES/GT/COLOR/0000000.png", "RAND_CITYSCAPES/RGB/0000000.png"],
    [9, 14, 16],
)
CONTEXT_59 = Download(
    [*CONTEXT, 431], mat, "trainval/{}.mat", "{}.png", ["2008_000002", "2010_000003"]
)
POTSDAM_6 = Download(
    [*ISPRS, (0, 0, 0)],
    tiff,
    "Potsdam/5_Labels_all_noBoundary/top_potsdam_{}_label_noBoundary.tif",
    "top_potsdam_{}_RGB.png",
    POTSDAM.split(),
    [
        "Potsdam/5_Labels_all_noBoundary/top_potsdam_2_10_label_noBoundary.tif",
        "Potsdam/5_Labels_all/top_potsdam_2_13_label.tif",
        "Potsdam/2_Ortho_RGB/top_potsdam_2_13_RGB.tif",
    ],
)
ERODED = "ISPRS_semantic_labeling_Vaihingen_ground_truth_eroded_COMPLETE/top_mosaic_09cm_area"
VAIHINGEN_6 = POTSDAM_6._replace(
    truth=ERODED + "{}_noBoundary.tif",
    pred="area{}.png",
    names=VAIHINGEN,
    beside=[ERODED + "1_noBoundary.tif", "top/top_mosaic_09cm_area2.tif"],
)
DOWNLOADS = {
    "acdc": Download(
        [*CITYSCAPES, 0],
        png,
        "gt/{}_gt_labelIds.png",
        "{}_rgb_anon.png",
        ["fog/val/GOPR0476/GOPR0476_frame_000761", "night/val/GP010376/GP010376_frame_000123"],
        [
            "gt/fog/train/GOPR0475/GOPR0475_frame_000041_gt_labelIds.png",
            "gt/fog/val/GOPR0476/GOPR0476_frame_000761_gt_labelTrainIds.png",
            "gt/fog/val/GOPR0476/GOPR0476_frame_000761_gt_invIds.png",
            "../pred/fog/val_ref/GOPR0476/GOPR0476_frame_000761_rgb_ref_anon.png",
        ],
    ),
    "bdd100k": Download(
        [*range(19), 255],
        png,
        "bdd100k/labels/sem_seg/masks/val/{}.png",
        "{}.png",
        ["7d06fefd-f7be05a6", "7d128593-0ccfea4c"],
        ["bdd100k/labels/sem_seg/colormaps/val/7d06fefd-f7be05a6.png"],
    ),
    "bdd100k of 2018": Download(
        [*range(19), 255],
        png,
        "bdd100k/seg/labels/val/{}_train_id.png",
        "{}.png",
        ["7d06fefd-f7be05a6", "7d128593-0ccfea4c"],
        ["bdd100k/seg/color_labels/val/7d06fefd-f7be05a6_train_color.png"],
    ),
    "gta5": GTA5,
    "synthia16": SYNTHIA_16,
    "synthia13": SYNTHIA_16._replace(left_out=[3, 4, 5, 9, 14, 16]),
    "pascalcontext59": CONTEXT_59,
    "pascalcontext59 converted": CONTEXT_59._replace(
        stored=[*range(1, 60), 0], writer=png, truth="VOC2010/SegmentationClassContext/{}.png"
    ),
    "pascalcontext60": CONTEXT_59._replace(stored=[431, *CONTEXT, None]),
    "mapillary": Download(
        range(66),
        palette_png,
        "validation/v1.2/labels/{}.png",
        "{}.png",
        ["--BJs76vloEaiH-wppzWNA", "_1Gn_xkw7sa_i9GU4mkxxQ"],
        ["validation/v2.0/labels/--BJs76vloEaiH-wppzWNA.png", "training/v1.2/labels/a.png"],
    ),
    "loveda": Download(
        [*range(1, 8), 0],
        png,
        "Val/{}.png",
        "{}.png",
        ["Rural/masks_png/2522", "Urban/masks_png/3514"],
        ["Val/Rural/images_png/2522.png", "Train/Rural/masks_png/0.png"],
    ),
    "potsdam6": POTSDAM_6,
    "potsdam5": POTSDAM_6._replace(left_out=[5]),
    "vaihingen6": VAIHINGEN_6,
    "vaihingen5": VAIHINGEN_6._replace(left_out=[5]),
    "nyuv2": Download([*range(1, 41), 0], png, "{}.png", "{}.png", ["0001", "0002"]),
}


class Tree:
    def __init__(self, root, name):
        self.root, self.dataset, self.download = root, name.split()[0], DOWNLOADS[name]
        stored, writer, path, _, names, beside, left_out = self.download
        count, rng = len(stored) - 1, np.random.default_rng(0)
        classes = np.stack([rng.permutation(np.arange(72) % count) for _ in names])
        self.truth = classes.reshape(-1, 8, 9).repeat(4, 1).repeat(6, 2)
        self.pred = np.roll(self.truth, 1, 2)
        if stored[VOID] is not None:
            self.truth[:, :2] = VOID
        for image, truth in zip(names, self.truth, strict=True):
            values = np.array([value or 0 for value in stored])[truth]
            write(writer, root / "truth" / path.format(image), values)
        for file in beside:
            write(png, root / "truth" / file, [[200]])
        pred, truth = self.pred[self.truth != VOID], self.truth[self.truth != VOID]
        self.iou = [
            ((pred == c) & (truth == c)).sum() / ((pred == c) | (truth == c)).sum()
            for c in range(count)
        ]
        self.miou = np.delete(self.iou, list(left_out)).mean()

    def arguments(self, pred, writer=png, below=""):
        for image, pixels in zip(self.download.names, pred, strict=True):
            write(writer, self.root / "pred" / self.download.pred.format(image), pixels)
        folders = "--pred", self.root / "pred", "--truth", self.root / "truth" / below
        return "semantic", *folders, "--dataset", self.dataset


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_scores_through_the_command_and_the_meter(tmp_path, command, name):
    tree = Tree(tmp_path, name)
    result = command.json(*tree.arguments(tree.pred))
    assert result["images"] == len(tree.pred)
    assert result["iou"] == pytest.approx(tree.iou)
    assert result["miou"] == pytest.approx(tree.miou)
    meter = rk.SemanticMeter(dataset=tree.dataset)
    meter.update(tree.pred, np.where(tree.truth == VOID, 255, tree.truth))
    assert meter.result().miou == pytest.approx(tree.miou)


@pytest.mark.parametrize("name", ["acdc", "gta5", "synthia13", "mapillary", "loveda", "nyuv2"])
def test_label_ids_as_predictions_and_in_the_meter(tmp_path, command, name):
    tree = Tree(tmp_path, name)
    stored = np.array(tree.download.stored)
    assert command.json(*tree.arguments(stored[tree.pred]))["miou"] == pytest.approx(tree.miou)
    meter = rk.SemanticMeter(dataset=name, truth_ids="label")
    meter.update(tree.pred, stored[tree.truth])
    assert meter.result().miou == pytest.approx(tree.miou)


@pytest.mark.parametrize(
    "name", ["acdc", "bdd100k", "synthia16", "mapillary", "loveda", "potsdam5"]
)
def test_predictions_in_the_datasets_colours(tmp_path, command, name):
    tree = Tree(tmp_path, name)
    colours = np.array(PRESETS[name].palette)[tree.pred]
    assert command.json(*tree.arguments(colours))["miou"] == pytest.approx(tree.miou)


@pytest.mark.parametrize("name", ["bdd100k", "gta5", "mapillary", "potsdam6"])
def test_train_ids_saved_as_rgb_or_with_the_palette_are_not_colours(tmp_path, command, name):
    tree = Tree(tmp_path, name)
    result = command.json(*tree.arguments(np.stack([tree.pred] * 3, -1)))
    assert result["miou"] == pytest.approx(tree.miou)
    arguments = tree.arguments(tree.pred, lambda *both: palette_png(*both, PRESETS[name].palette))
    assert command.json(*arguments) == result


@pytest.mark.parametrize("name", ["bdd100k", "loveda"])
def test_a_renumbered_palette_is_refused(tmp_path, command, name):
    tree, backwards = Tree(tmp_path, name), PRESETS[name].palette[::-1]
    indices = len(backwards) - 1 - tree.pred
    arguments = tree.arguments(indices, lambda *both: palette_png(*both, backwards))
    assert "a palette was renumbered" in command.error(*arguments)


def one_image(root, dataset, pred, truth, **options):
    write(png, root / "pred/1.png", [pred])
    write(png, root / "truth/1.png", [truth])
    return rk.evaluate_semantic(root / "pred", root / "truth", dataset=dataset, **options)


@pytest.mark.parametrize(
    ("dataset", "pred", "truth"),
    [
        ("loveda", [(255, 255, 255)], [1]),
        ("mapillary", [(33, 33, 33), (40, 40, 40)], [40, 39]),
        ("bdd100k", [(0, 0, 0)], [0]),
        ("ade20k", [(120, 120, 120), (6, 230, 230)], [1, 3]),
        ("potsdam6", [(255, 255, 0), (0, 0, 255)], [(252, 255, 0), (0, 0, 255)]),
    ],
)
def test_grey_and_odd_colours(tmp_path, dataset, pred, truth):
    assert one_image(tmp_path, dataset, pred, truth).miou == 1


def test_a_colour_of_two_classes_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"\(140, 140, 140\).*exactly one"):
        one_image(tmp_path, "ade20k", [(140, 140, 140), (6, 230, 230)], [7, 3], pred_ids="label")


def test_palettes():
    assert PRESETS["voc"].palette[15] == (192, 128, 128)
    assert PRESETS["cityscapes"].palette[13] == (0, 0, 142)
    assert PRESETS["vaihingen5"].palette == ISPRS
    assert PRESETS["cocostuff"].palette is None
    for preset in PRESETS.values():
        assert len(preset.palette or preset.names) == len(preset.names)


@pytest.mark.parametrize(
    ("name", "below", "images"),
    [
        ("acdc", "gt", 2),
        ("acdc", "gt/fog", 1),
        ("acdc", "gt/night/val", 1),
        ("loveda", "Val", 2),
        ("loveda", "Val/Urban", 1),
        ("mapillary", "validation/v1.2", 2),
        ("synthia16", "RAND_CITYSCAPES/GT", 2),
    ],
)
def test_any_level_of_the_download_may_be_given(tmp_path, command, name, below, images):
    tree = Tree(tmp_path, name)
    assert command.json(*tree.arguments(tree.pred, below=below))["images"] == images


def test_a_split_replaces_the_test_tiles(tmp_path, command):
    tree = Tree(tmp_path, "potsdam6")
    (tmp_path / "split.txt").write_text("top_potsdam_2_13\ntop_potsdam_7_13\n")
    arguments = *tree.arguments(tree.pred), "--split", tmp_path / "split.txt"
    assert command.json(*arguments)["images"] == 2


def test_converted_isprs_truth_must_be_explained(tmp_path):
    labels = [0, 1, 2, 3, 4, 5, 6]
    with pytest.raises(ValueError, match="--truth-ids label; if they are 0 to 5"):
        one_image(tmp_path, "potsdam6", labels, labels)
    assert one_image(tmp_path, "potsdam6", labels, labels, truth_ids="label").void_pixels == 1


@pytest.mark.parametrize(
    ("dataset", "truth"),
    [("loveda", range(7)), ("gta5", [7, 8, 11, 12, 255]), ("nyuv2", [1, 2, 3, 255])],
)
def test_train_id_truth_is_not_taken_for_label_ids(tmp_path, dataset, truth):
    with pytest.raises(ValueError, match="looks like train ids"):
        one_image(tmp_path, dataset, [*truth], [*truth])


LISTED = """0 5 6 7 9 11 13 14 16 19 49 22 30 33 36 39 42 48 51 54 1 2 4 8 10 12 15 17 18 20 23 24
    25 26 27 28 29 31 32 34 35 21 38 45 37 40 41 43 44 46 47 3 50 52 53 55 56 57 58"""


@pytest.mark.parametrize(
    ("name", "order", "first"),
    [
        ("synthia16", [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 15, 17, 18], 0),
        ("acdc", [0, 1, 2, 6, 7, 8, 10, 11, 12, 13, 15, 17, 18], 0),
        ("pascalcontext59", [*map(int, LISTED.split())], 0),
        ("pascalcontext59", [*map(int, LISTED.split())], 1),
    ],
)
def test_classes_in_another_order_are_refused_with_their_map(tmp_path, command, name, order, first):
    tree = Tree(tmp_path, name)
    pred = np.where(np.isin(tree.pred, order), tree.pred, 0)
    expected = command.json(*tree.arguments(pred))["miou"]
    arguments = tree.arguments(first + np.vectorize(order.index)(pred))
    message = command.error(*arguments, "--pred-ids", "label" if first else "train")
    label_map = "".join(message.split("--pred-map")[1].split(")")[0].split())
    assert command.json(*arguments, "--pred-map", label_map)["miou"] == expected


@pytest.mark.parametrize(
    ("dataset", "file", "below", "message"),
    [
        ("nyuv2", "nyu_depth_v2_labeled.mat", "", "labels40.mat"),
        ("nyuv2", "nyu_depth_v2_labeled.mat", "nyu_depth_v2_labeled.mat", "labels40.mat"),
        ("synthia16", "ulm_000000_000019_gtFine_labelIds.png", "", "--exclude terrain truck train"),
    ],
)
def test_truth_that_cannot_be_scored_says_what_to_do(tmp_path, dataset, file, below, message):
    (tmp_path / file).touch()
    with pytest.raises(ValueError, match=message):
        rk.evaluate_semantic(tmp_path, tmp_path / below, dataset=dataset)


def test_label_maps_of_any_type_and_bad_ones(tmp_path):
    def evaluate(pixels, **options):
        write(mat, tmp_path / "trainval/a.mat", pixels, **options)
        return rk.evaluate_semantic(tmp_path / "pred", tmp_path, dataset="pascalcontext60")

    write(png, tmp_path / "pred/a.png", [[1, 2], [0, 1]])
    for dtype in np.uint8, np.int32, np.float64:
        assert evaluate([[2, 9], [1, 2]], dtype=dtype, compressed=False).miou == 1
    with pytest.raises(ValueError, match=r"a\.mat: has no matrix called LabelMap"):
        evaluate([[2]], name="labels")
    with pytest.raises(ValueError, match=r"a\.mat: holds numbers beyond"):
        evaluate([[460]])
    whole = (path := tmp_path / "trainval/a.mat").read_bytes()
    for length in range(120, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"a\.mat: "):
            rk.evaluate_semantic(tmp_path / "pred", tmp_path, dataset="pascalcontext60")


def test_one_truth_pairs_with_several_prediction_folders(tmp_path):
    for file in "t/1", "t/2", "a/1", "a/2", "b/1_pred", "b/2_pred":
        write(png, tmp_path / f"{file}.png", [[0]])
    images = Images([tmp_path / "a", tmp_path / "b"], tmp_path / "t", None, None, None, None, None)
    for number, (first, second) in enumerate(images, 1):
        assert first.truth == second.truth == str(tmp_path / f"t/{number}.png")
        assert first.pred == str(tmp_path / f"a/{number}.png")
        assert second.pred == str(tmp_path / f"b/{number}_pred.png")
    assert [files[0].name for files in images] == ["1", "2"]
