import warnings

import numpy as np
import pytest
from PIL import Image

import regionkit as rk

CITYSCAPES = [7, 8, 11, 12, 13, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 31, 32, 33]
COCO = [i for i in range(182) if i not in (11, 25, 28, 29, 44, 65, 67, 68, 70, 82, 90)]
# Label ids in train-id order, the void value, and a truth file's path.
DATASETS = {
    "cityscapes": (CITYSCAPES, 3, "gtFine/val/ulm/{}_gtFine_labelIds.png"),
    "ade20k": (range(1, 151), 0, "ADEChallengeData2016/annotations/validation/{}.png"),
    "cocostuff": (COCO, 255, "annotations/val2017/{}.png"),
}
NAMES = [f"ulm_00000{number}_000019" for number in range(4)]


def save(path, pixels, dtype=np.uint8):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(pixels, dtype)).save(path)


def blocks(rng, values):
    return rng.choice(values, (len(NAMES), 6, 8)).repeat(8, 1).repeat(8, 2)


class Written:
    """A dataset whose classes stop short of the last, so that their range gives nothing away."""

    def __init__(self, root, dataset):
        self.root, self.dataset = root, dataset
        ids, void, path = DATASETS[dataset]
        self.ids, self.classes = np.array(ids), len(ids)
        truth = blocks(np.random.default_rng(0), range(6 if dataset == "cityscapes" else 40))
        self.pred = np.roll(truth, 1, 2)
        stored = self.ids[truth]
        stored[:, :5], truth[:, :5] = void, 255
        self.miou = rk.mean_iou(self.pred, truth, self.classes)
        for name, image in zip(NAMES, stored, strict=True):
            save(root / "truth" / path.format(name), image)

    def evaluate(self, pred, **options):
        for name, image in zip(NAMES, pred, strict=True):
            save(self.root / f"pred/deep/{name}.png", image)
        folders = self.root / "pred", self.root / "truth"
        return rk.evaluate_semantic(*folders, dataset=self.dataset, **options)


@pytest.fixture(params=DATASETS)
def written(request, tmp_path):
    return Written(tmp_path, request.param)


def test_either_kind_of_ids_is_recognised(written):
    for ids, pred in ("train", written.pred), ("label", written.ids[written.pred]):
        result = written.evaluate(pred)
        assert (result.miou, result.pred_ids) == (written.miou, ids)
        assert len(result.class_names) == written.classes
        assert written.evaluate(pred, pred_ids=ids) == result


def test_predictions_that_fit_neither_way_are_not_guessed_at(written):
    pred = np.full_like(written.pred, 13)
    with pytest.raises(ValueError, match="--pred-ids label or --pred-ids train"):
        written.evaluate(pred)
    assert written.evaluate(pred, pred_ids="train").pred_ids == "train"


def test_ids_are_recognised_by_range_when_only_one_reading_is_valid(written):
    assert written.evaluate(np.full_like(written.pred, written.ids[-1])).pred_ids == "label"


def test_a_mix_up_is_refused(written):
    with pytest.raises(ValueError, match="looks like train ids"):
        written.evaluate(written.pred, pred_ids="label")
    with pytest.raises(ValueError, match=f"{NAMES[3]}.png: looks like train ids"):
        written.evaluate([*written.ids[written.pred[:3]], written.pred[3]])


def test_one_invalid_pixel_does_not_turn_train_ids_into_label_ids(written):
    written.pred[0, 0, 0] = written.classes
    with pytest.raises(ValueError, match=f"holds {written.classes}, but the classes"):
        written.evaluate(written.pred)


def one_image(root, dataset, pred, truth, **options):
    save(root / "truth" / DATASETS[dataset][2].format(NAMES[0]), [truth])
    save(root / f"pred/{NAMES[0]}.png", [pred])
    return rk.evaluate_semantic(root / "pred", root / "truth", dataset=dataset, **options)


@pytest.mark.parametrize(
    ("dataset", "pred", "truth", "ids"),
    [
        ("cityscapes", [7, 8, 7], [7, 8, 0], "label"),
        ("cityscapes", [0, 1, 0], [7, 8, 0], "train"),
        ("ade20k", [0, 1], [1, 2], "train"),
        ("cocostuff", [0, 1, 2], [0, 1, 2], "label"),
    ],
)
def test_ids_are_recognised_among_few_classes(tmp_path, dataset, pred, truth, ids):
    result = one_image(tmp_path, dataset, pred, truth)
    assert (result.miou, result.pred_ids) == (1, ids)


def test_one_class_that_fits_settles_nothing(tmp_path):
    for truth in [1, 1], [1, 5]:
        with pytest.raises(ValueError, match="--pred-ids"):
            one_image(tmp_path, "ade20k", [1, 1], truth)


@pytest.mark.parametrize("dataset", ["ade20k", "cocostuff"])
def test_train_id_truth_is_not_taken_for_label_ids(tmp_path, dataset):
    truth = [*range(40), 255]
    with pytest.raises(ValueError, match="--truth-ids train"):
        one_image(tmp_path, dataset, truth, truth)
    result = one_image(tmp_path, dataset, truth, truth, truth_ids="train")
    assert result.true_pixels[:41].tolist() == [1] * 40 + [0]
    assert one_image(tmp_path, dataset, truth, truth, truth_ids="label").miou == 1


def test_cityscapes_with_only_train_id_truth(tmp_path):
    truth = blocks(np.random.default_rng(0), [*range(19), 255])[0]
    save(tmp_path / f"truth/ulm/{NAMES[0]}_gtFine_labelTrainIds.png", truth)
    save(tmp_path / f"pred/{NAMES[0]}_leftImg8bit.png", truth)
    result = rk.evaluate_semantic(tmp_path / "pred", tmp_path / "truth", dataset="cityscapes")
    assert (result.miou, result.iiou) == (1, None)


def test_voc_reads_its_own_colours(tmp_path):
    save(tmp_path / "VOC2012/SegmentationClass/a.png", [[0, 1, 7, 15, 20, 255]])
    save(tmp_path / "VOC2012/SegmentationObject/a.png", [[0, 1, 2, 3, 4, 255]])
    colours = [(0, 0, 0), (128, 0, 0), (128,) * 3, (192, 128, 128), (0, 64, 128), (224, 224, 192)]
    save(tmp_path / "pred/a.png", [colours])
    assert rk.evaluate_semantic(tmp_path / "pred", tmp_path / "VOC2012", dataset="voc").miou == 1


@pytest.fixture
def frames(tmp_path):
    """Cityscapes frames with every label id, crowds, and instances of many sizes."""
    rng = np.random.default_rng(1)
    truth = blocks(rng, range(34))
    pred = np.where(blocks(rng, 4) == 0, blocks(rng, range(34)), np.roll(truth, 2, 2))
    number = np.roll(blocks(rng, 4), 3, 1)
    instances = np.where((truth >= 24) & (number < 3), 1000 * truth + number, truth)
    for name, *images in zip(NAMES, pred, truth, instances, strict=True):
        stem = f"{tmp_path}/gtFine/val/ulm/{name}_gtFine"
        save(tmp_path / f"pred/{name}_leftImg8bit.png", images[0])
        save(tmp_path / f"{stem}_labelIds.png", images[1])
        save(tmp_path / f"{stem}_instanceIds.png", images[2], np.uint16)
        save(tmp_path / f"{stem}_color.png", np.zeros((48, 64, 3)))
    return tmp_path


def test_cityscapes_equals_the_official_scripts(frames, command, monkeypatch):
    with warnings.catch_warnings(action="ignore"):
        official = pytest.importorskip(
            "cityscapesscripts.evaluation.evalPixelLevelSemanticLabeling"
        )
    if not hasattr(np, "in1d"):
        pytest.skip("cityscapesScripts needs NumPy below 2.4")
    ours = command.json(
        "semantic", "--pred", frames / "pred", "--truth", frames, "--dataset", "cityscapes"
    )
    monkeypatch.setattr(official.args, "exportFile", str(frames / "official.json"))
    files = (sorted(map(str, frames.rglob(name))) for name in ("*8bit.png", "*labelIds.png"))
    with warnings.catch_warnings(action="ignore"):
        theirs = official.evaluateImgLists(*files, official.args)

    for key, their_key in {
        "miou": "averageScoreClasses",
        "iiou": "averageScoreInstClasses",
        "category_miou": "averageScoreCategories",
        "category_iiou": "averageScoreInstCategories",
    }.items():
        assert ours[key] == pytest.approx(theirs[their_key], rel=0, abs=1e-12)
    for key, names, their_key in [
        ("iou", "class_names", "classScores"),
        ("iiou_by_class", "class_names", "classInstScores"),
        ("category_iou", "category_names", "categoryScores"),
        ("iiou_by_category", "category_names", "categoryInstScores"),
    ]:
        expected = [theirs[their_key][name] for name in ours[names]]
        np.testing.assert_allclose(np.array(ours[key], float), expected, rtol=0, atol=1e-12)


def test_instance_files_are_all_or_nothing(frames):
    path = next(frames.rglob(f"{NAMES[1]}*instanceIds.png"))
    for pixels, message in (np.full((48, 64), 40000), "holds 40000"), ([[0]], "has shape"):
        save(path, pixels, np.uint16)
        with pytest.raises(ValueError, match=f"instanceIds.png: {message}"):
            rk.evaluate_semantic(frames / "pred", frames, dataset="cityscapes")
    path.unlink()
    with pytest.raises(ValueError, match=f"no instance file .*{NAMES[1]}"):
        rk.evaluate_semantic(frames / "pred", frames, dataset="cityscapes")
    result = rk.evaluate_semantic(frames / "pred", frames, dataset="cityscapes", instances=False)
    assert result.iiou is None


@pytest.mark.parametrize("dataset", ["ade20k", "cocostuff"])
def test_real_truth_as_train_id_predictions(real_data, tmp_path, dataset):
    ids, _, _ = DATASETS[dataset]
    train_id = np.zeros(256, np.uint8)
    train_id[list(ids)] = range(len(ids))
    for path in (real_data / "semantic" / dataset).rglob("val*/*.png"):
        save(tmp_path / path.name, train_id[np.asarray(Image.open(path))])
    result = rk.evaluate_semantic(tmp_path, real_data / "semantic" / dataset, dataset=dataset)
    assert (result.miou, result.pred_ids) == (1, "train")
