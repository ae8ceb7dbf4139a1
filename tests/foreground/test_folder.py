import json
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.io.files import FileError
from regionkit.io.grey_maps import read_grey_map
from regionkit.io.images import write_image


@pytest.fixture
def root(samples):
    return samples / "foreground"


@pytest.fixture
def tree(root):
    for dataset in "A", "B":
        shutil.copytree(root / "truth", root / "gt" / dataset)
        for method in "sharp", "blurry":
            shutil.copytree(root / method, root / "pred" / method / dataset)
    (root / "gt/B/scene3.png").unlink()
    return root


def sharp(root, **options):
    return rk.evaluate_foreground(root / "sharp", root / "truth", **options)[0]


def cells(comparison):
    return [(result.method, result.dataset) for result in comparison]


def test_a_folder_scores_as_a_meter_does(root):
    meter = rk.ForegroundMeter("all", per_image=True)
    for i in range(4):
        meter.update(*(read_grey_map(root / f"{side}/scene{i}.png") for side in ("sharp", "truth")))
    result, expected = sharp(root, metrics="all", per_image=True), meter.result()
    assert result.scores == expected.scores
    assert result.per_image["mae"].tolist() == expected.per_image["mae"].tolist()
    assert result.names == ["scene0", "scene1", "scene2", "scene3"]


@pytest.mark.parametrize(
    ("metric", "score"), [("s", "s_measure"), ("mae", "mae"), ("f", "f_adaptive")]
)
def test_the_worst_images_come_first(root, metric, score):
    result = sharp(root, metrics=metric, per_image=True)
    expected = sorted(result.per_image[score], reverse=metric == "mae")
    assert [image[score] for image in result.worst] == expected
    assert result.worst[0]["pred"] == str(root / "sharp" / f"{result.worst[0]['name']}.png")


def test_workers_and_processes_give_the_same_bits(root):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert sharp(root, workers=1) == sharp(root, workers=3) == sharp(root, executor=pool)


def test_trees(tree):
    seen = []
    found = rk.evaluate_foreground(tree / "pred", tree / "gt", progress=lambda *at: seen.append(at))
    assert cells(found) == [("blurry", "A"), ("sharp", "A"), ("blurry", "B"), ("sharp", "B")]
    assert found["sharp", "A"].scores == sharp(tree).scores
    assert (found["sharp", "B"].images, found["sharp", "B"].unpaired) == (3, 1)
    assert "predictions without a truth: 1" in str(found)
    assert seen[-1] == (7, 7)


@pytest.mark.parametrize(
    ("photos", "truths"),
    [("A-Image", "A-Mask"), ("images", "ground_truth_mask"), ("Imgs", "GT_Object")],
)
def test_datasets_as_they_are_downloaded(tree, photos, truths):
    expected = rk.evaluate_foreground(tree / "pred", tree / "gt")["sharp", "A"].scores
    shutil.rmtree(tree / "gt/A")
    for source, name in ("blurry", photos), ("blurry", "GT_Edge"), ("truth", truths):
        shutil.copytree(tree / source, tree / "gt/A" / name)
    assert rk.evaluate_foreground(tree / "pred", tree / "gt")["sharp", "A"].scores == expected


def test_a_dataset_with_a_name_like_a_truths_does_not_hide_the_others(tree):
    for home in "gt", "pred/sharp":
        (tree / home / "B").rename(tree / home / "face-masks")
    found = rk.evaluate_foreground(tree / "pred/sharp", tree / "gt")
    assert cells(found) == [("sharp", "A"), ("sharp", "face-masks")]


def test_other_ways_to_name_methods(tree):
    def found(pred, truth, **options):
        return cells(rk.evaluate_foreground(pred, tree / truth, metrics="mae", **options))

    both = [("blurry", "A"), ("sharp", "A")]
    assert found(tree / "pred", "gt/A") == found(tree / "pred", "gt", datasets="A") == both
    assert found([tree / "pred/blurry/A", tree / "pred/sharp/A"], "gt/A") == both
    assert found({"ours": tree / "sharp"}, "gt/A") == [("ours", "A")]
    (tree / "pred/sharp/A").rename(tree / "pred/sharp/a")
    assert found(str(tree / "pred/sharp"), "gt") == [("sharp", "A"), ("sharp", "B")]
    shutil.copytree(tree / "sharp", tree / "old/sharp")
    names = [method for method, _ in found([tree / "sharp", tree / "old/sharp"], "truth")]
    assert names == ["foreground/sharp", "old/sharp"]
    with pytest.raises(ValueError, match="twice"):
        found([tree / "sharp"] * 2, "truth")


def test_a_truth_among_the_methods_is_not_one_of_them(root):
    found = rk.evaluate_foreground(root, root / "truth")
    assert cells(found) == [("blurry", "foreground"), ("sharp", "foreground")]


def test_datasets_that_keep_truths_beside_photos(tree):
    shutil.copytree(tree / "truth", tree / "sets/A/GT")
    shutil.copytree(tree / "../photos", tree / "sets/A/Imgs")
    found = rk.evaluate_foreground(tree / "pred", tree / "sets")
    assert found["sharp", "A"].scores == sharp(tree).scores


def test_one_dataset_that_keeps_truths_beside_other_folders(root):
    found = rk.evaluate_foreground(root / "sharp", root)
    assert found["sharp", "foreground"].scores == sharp(root).scores
    with pytest.raises(KeyError, match="among"):
        found["sharp"]


def test_names_may_end_in_the_kind_of_file(root):
    expected = sharp(root).scores
    for path in list((root / "truth").iterdir()):
        path.rename(path.with_stem(f"{path.stem}_mask"))
    assert sharp(root).scores == expected


def test_resizing_leaves_a_dark_map_dark(root):
    scores = []
    for shape in (120, 160), (60, 80):
        write_image(root / "sharp/scene0.png", np.ones(shape, np.uint8))
        scores.append(sharp(root).scores)
    assert scores[0] == scores[1]


def test_a_missing_dataset_is_an_error_unless_gaps_are_allowed(tree):
    shutil.rmtree(tree / "pred/sharp/B")
    with pytest.raises(FileError, match="sharp: has no folder for the dataset B"):
        rk.evaluate_foreground(tree / "pred", tree / "gt")
    found = rk.evaluate_foreground(tree / "pred", tree / "gt", allow_gaps=True)
    assert cells(found) == [("blurry", "A"), ("sharp", "A"), ("blurry", "B")]
    with pytest.raises(FileError, match="no predictions of sharp"):
        rk.evaluate_foreground(tree / "sharp", tree / "gt", allow_gaps=True)


def test_a_missing_prediction_is_named(root):
    (root / "sharp/scene2.png").unlink()
    with pytest.raises(FileError, match=r"sharp: no prediction .* scene2"):
        sharp(root)


@pytest.mark.parametrize("side", ["sharp", "truth"])
def test_a_damaged_file_is_named(root, side):
    path = root / side / "scene2.png"
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(FileError, match=f"{side}.scene2.png"):
        sharp(root, workers=2)


@pytest.mark.parametrize("shape", [(120, 160), (500, 500)])
def test_bad_values_are_named_even_if_resizing_would_hide_them(root, shape):
    (root / "sharp/scene1.png").unlink()
    np.save(root / "sharp/scene1.npy", np.pad([[1.5]], [(0, side - 1) for side in shape]))
    with pytest.raises(FileError, match=r"scene1\.npy: pred must be from 0 to 1"):
        sharp(root)


def test_odd_images_are_counted_and_no_file_is_touched(root):
    usual = sharp(root)
    write_image(root / "sharp/scene0.png", read_grey_map(root / "sharp/scene0.png").repeat(2, 1))
    assert (sharp(root).scores, sharp(root).resized) == (usual.scores, 1)

    write_image(root / "truth/scene1.png", Image.new("1", (160, 120)))
    before = {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}
    result = sharp(root, skip_empty=True, per_image=True)
    assert (result.images, result.empty_truths) == (3, 1)
    assert result.names == ["scene0", "scene2", "scene3"]
    assert before == {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize("key", ["SOD/DSS", "SOD/Amulet", "COD10K-3/SINet"])
def test_published_scores(real_data, key):
    def near(value):
        return pytest.approx(value, abs=1e-9)

    root = real_data / "foreground"
    peer, matlab = (
        json.loads((root / f"{name}_scores.json").read_text())[key]
        for name in ("pysodmetrics", "matlab")
    )
    pred, metrics = root / key, ["usual", "f_of_means"]
    result = rk.evaluate_foreground(pred, pred.with_name("gt"), metrics=metrics, per_image=True)[0]
    names = {"s_measure": "sm", "weighted_f": "wfm", "mae": "mae"}
    for metric in "ef":
        for ours, theirs in ("adaptive", "adp"), ("mean", "mean"), ("max", "max"):
            names[f"{metric}_{ours}"] = theirs + metric.upper()
        assert result.curves[metric][::-1] == near(peer[f"{metric}m_curve"])
    order = [result.names.index(name.removesuffix(".png")) for name in peer["names"]]
    for ours, theirs in names.items():
        assert result.scores[ours] == near(peer["summary"][theirs])
        if not ours.endswith("max"):
            assert result.per_image[ours][order] == near(peer[theirs])
    assert result.s_measure == near(matlab.get("S_measure", matlab.get("Sm")))
    assert result.mae == near(matlab.get("MAE", matlab.get("mae")))
    if key.startswith("SOD"):  # the other set's MATLAB output has no more than the means
        order = [result.names.index(name.removesuffix(".png")) for name in matlab["names"]]
        assert result.per_image["s_measure"][order] == near(matlab["S_measure_image"])
        assert result.per_image["mae"][order] == near(matlab["MAE_image"])
        assert result.f_of_means_max == near(matlab["MaxFmeasure"])


def test_mse_equals_birefnets(real_data):
    root = real_data / "foreground"
    result = rk.evaluate_foreground(
        root / "SOD/DSS", root / "SOD/gt", metrics="mse", per_image=True
    )[0]
    found = dict(zip(result.names, result.per_image["mse"], strict=True))
    for name, scores in json.loads((root / "more_scores.json").read_text()).items():
        assert found[name] == pytest.approx(scores["birefnet_mse"], abs=1e-12)


@pytest.mark.parametrize("truth", ["data/Kvasir", "data/Kvasir/masks"])
@pytest.mark.parametrize("pred", ["res", "res/ours", "res/ours/Kvasir"])
def test_a_method_s_other_datasets_are_not_taken_for_methods(root, pred, truth):
    shutil.copytree(root / "truth", root / "data/Kvasir/masks")
    for source, dataset in ("sharp", "Kvasir"), ("blurry", "ETIS"):  # whose files share names
        shutil.copytree(root / source, root / "res/ours" / dataset)
    (result,) = rk.evaluate_foreground(root / pred, root / truth)
    assert (result.method, result.dataset) == ("ours", "Kvasir")
    assert result.scores == rk.evaluate_foreground(root / "sharp", root / "truth")[0].scores


def test_a_pattern_may_name_the_folder_that_would_be_found_anyway(root):
    patterns = {"pred_pattern": "sharp/{name}.png", "truth_pattern": "truth/{name}.png"}
    expected = rk.evaluate_foreground(root / "sharp", root / "truth")[0].scores
    assert [one.scores for one in rk.evaluate_foreground(root, root, **patterns)] == [expected]
    for dataset in "A", "B":
        shutil.copytree(root / "truth", root / "data" / dataset / "truth")
        shutil.copytree(root / "sharp", root / "ours" / dataset / "sharp")
    both = rk.evaluate_foreground(root / "ours", root / "data", **patterns)
    assert [one.scores for one in both] == [expected, expected]
