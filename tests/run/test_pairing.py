from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import regionkit as rk
from regionkit._run.affixes import NO_PARTNER, pair_names

NAMES = ["07", "18", "29"]


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(pattern, names=NAMES, is_right=True):
    """Each name has its own mask, so that only the right pairs score 1."""
    for name in names:
        path = Path(pattern.format(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        mask = np.tri(20, 30, sum(map(ord, name)) % 17, bool)
        Image.fromarray(mask if is_right else ~mask).convert("L").point([0] + [1] * 255).save(path)


def semantic(pred="p", truth="t", **options):
    return rk.evaluate_semantic(pred, truth, 2, **options).miou


def voc(pred="p", truth="t", **options):
    return rk.evaluate_semantic(pred, truth, dataset="voc", **options).miou


def foreground(pred="p", truth="t", **options):
    return 1 - rk.evaluate_foreground(pred, truth, metrics="mae", **options)[0].mae


@pytest.fixture(params=[semantic, voc, foreground])
def score(request):
    return request.param


@pytest.mark.parametrize(
    ("pred", "truth"),
    [
        ("{}_sal_fuse.png", "{}.png"),
        ("{}_manual2.png", "{}_manual1.gif"),
        ("{}.png", "ISIC_{}_segmentation.png"),
        ("pred_{}.png", "{}_mask.png"),
        ("unet{}.tif", "label{}.png"),
        ("im{}.vk.png", "im{}.ah.png"),
        ("{}.jpg.png", "{}_L.png"),
        ("run/7/{}.png", "{}.png"),
    ],
)
@pytest.mark.parametrize("has_extra", [False, True])
def test_what_every_name_shares_is_dropped(score, pred, truth, has_extra):
    write(f"p/{pred}", NAMES + ["00"] * (has_extra and not ("manual" in pred or "vk" in pred)))
    write(f"t/{truth}")
    assert (score(pred={"m": "p"}) if score is foreground else score()) == 1


@pytest.mark.parametrize(
    ("pred", "truth"),
    [("a_pred", "a_gt"), ("a_P", "a_L"), ("a_unet", "a_gt"), ("a_sal_fuse", "a"), ("a", "a_1stHO")],
)
def test_a_lone_pair(score, pred, truth):
    write(f"p/{pred}.png", ["a"])
    write(f"t/{truth}.png", ["a"])
    assert score() == 1
    assert rk.evaluate_semantic("p", "t", 2).worst[0].name == "a"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("a", "b"),
        ("a_gt", "b_gt"),
        ("img_1", "img_2"),
        ("10 20 30", "1 2 3"),
        ("101 102", "201 202"),
        ("val_1 val_2", "train_1 train_2 train_3"),
        ("1_test 2_test", "1_training 2_training 3_training"),
        ("val/1 val/2", "train/1 train/2"),
        ("a b", "one/a one/b two/a two/b"),
    ],
)
def test_other_images_are_not_paired(ours, theirs):
    assert pair_names(ours.split(), theirs.split()).found() == 0


@given(
    names=st.lists(
        st.from_regex(r"[ab]{1,2}_?[0-2]{1,2}", fullmatch=True), min_size=3, unique=True
    ),
    ours=st.sampled_from(["{}", "gt-{}", "{}_mask", "{}.labels"]),
    theirs=st.sampled_from(["{}", "{}_unet_v2", "pred_{}"]),
    data=st.data(),
)
def test_the_match_does_not_depend_on_the_order(names, ours, theirs, data):
    shuffled = data.draw(st.permutations(names))
    match = pair_names([*map(ours.format, names)], [*map(theirs.format, shuffled)])
    assert NO_PARTNER not in match.partners
    assert [shuffled[at] for at in match.partners] == names


def test_the_result_says_how_files_were_paired():
    write("p/scene{}_unet.png")
    write("t/scene{}_gt.png")
    result = rk.evaluate_semantic("p", "t", 2, per_image=True)
    assert [image.name for image in result.per_image] == ["scene07", "scene18", "scene29"]
    assert result.paired_by == {"pred": "{name}_unet", "truth": "{name}_gt"}
    assert "{name}_unet with {name}_gt" in str(result)
    assert "{name}_unet with {name}_gt" in str(rk.evaluate_foreground("p", "t"))
    baseline = rk.evaluate_semantic("t", "t", 2, per_image=True)
    assert rk.miou_interval(result, baseline).estimate == 0


@pytest.mark.parametrize(
    ("pred", "truth"),
    [
        ("{}_pred", "{}_gt"),
        ("{}_sal_fuse", "{}"),
        ("{}_manual2", "{}_manual1"),
        ("pred_{}", "gt_{}"),
        ("pred_{}", "mask_{}"),
    ],
)
@pytest.mark.parametrize("names", [NAMES, ["a"]])
def test_both_sides_in_one_folder(score, pred, truth, names):
    write(f"r/{pred}.png", names, is_right=False)
    write(f"r/{truth}.png", names)
    with pytest.raises(ValueError, match="--pred-pattern and --truth-pattern"):
        score("r", "r")
    patterns = {
        "pred_pattern": pred.format("{name}"),
        "truth_pattern": truth.format("{name}") + ".png",
    }
    assert score("r", "r", **patterns) == 0
    assert score("r", "r", pred_pattern=patterns["pred_pattern"]) == 0


@pytest.mark.parametrize(
    ("truth", "pred"),
    [
        ("{}_gt", "{}_pred"),
        ("{}_gt", "{}_unet"),
        ("{}", "{}_pred"),
        ("{}", "{}_output"),
        ("label_{}", "pred_{}"),
    ],
)
def test_a_copy_of_the_truth_among_the_predictions(score, truth, pred):
    write(f"t/{truth}.png")
    write(f"p/{truth}.png")
    write(f"p/{pred}.png", is_right=False)
    with pytest.raises(ValueError, match=r"lies beside it: .* --pred-pattern"):
        score()
    assert score(pred_pattern=pred.format("{name}")) == 0


@pytest.mark.parametrize(
    ("pred", "truth"),
    [("unet_{}", "expert_{}"), ("preds/{}", "masks/{}"), ("{}/unet", "{}/expert")],
)
def test_both_sides_under_one_folder_by_any_names(pred, truth):
    write(f"r/{pred}.png", is_right=False)
    write(f"r/{truth}.png")
    with pytest.raises(ValueError, match="lies beside it"):
        semantic("r", "r")
    patterns = {"pred_pattern": pred.format("{name}"), "truth_pattern": truth.format("{name}")}
    assert semantic("r", "r", **patterns) == 0


def test_folders_that_only_one_side_has():
    assert pair_names(["a/1", "b/1"], ["run/b/1", "run/a/1"]).partners == [1, 0]
    write("t/train/{}.png", is_right=False)
    write("t/val/{}.png")
    write("p/{}.png")
    assert semantic(split=[f"val/{name}" for name in NAMES]) == 1


@pytest.mark.parametrize("start", ["{}/", "{}_"])
def test_jpeg_masks_of_other_images_are_no_photos(start):
    for side in "pt":
        write(f"{side}/{start.format('bonn')}{{}}.png")
        write(f"{side}/{start.format('ulm')}{{}}.jpg")
    with pytest.raises(ValueError, match="is a JPEG"):
        semantic()


def test_pictures_beside_the_predictions_do_no_harm(score):
    write("t/{}.png")
    write("p/{}.png")
    write("p/{}_overlay.png", is_right=False)
    assert score() == score("t", "t") == 1


def test_a_truth_folder_inside_the_predictions_is_no_prediction():
    write("p/gt/{}.png")
    write("p/{}_out.png", is_right=False)
    assert semantic("p", "p/gt") == 0


def test_patterns_settle_the_rest(command):
    write("t/{}.png")
    write("dss/{}_sal_fuse.png")
    write("dss/{}_sal_1.png", is_right=False)
    write("amulet/{}.png")
    line = "foreground", "--pred", "dss", "amulet", "--truth", "t"
    assert "--pred-pattern" in command.error(*line)
    assert "fits none" in command.error(*line, "--pred-pattern", "{name}_sal_fuse.png")
    assert "must have {name}" in command.error(*line, "--pred-pattern", "*.png")
    results = command.json(*line, "--pred-pattern", "{name}_*_fuse.png", "{name}")["results"]
    assert [result["mae"] for result in results] == [0, 0]


def test_a_pattern_may_have_folders():
    write("r/{}/seg.png")
    write("r/{}/out.png", is_right=False)
    assert semantic("r", "r", pred_pattern="{name}/out.png", truth_pattern="{name}/seg") == 0


def test_a_pattern_chooses_between_two_files_for_an_image(score):
    write("t/{}.png")
    write("p/{}.tif")
    write("p/{}.png", is_right=False)
    with pytest.raises(ValueError, match=r"more than one file .* --pred-pattern"):
        score()
    assert score(pred_pattern="{name}.tif") == 1


def test_a_standard_dataset_under_other_names():
    write("t/{}_seg.png")
    write("p/{}.png")
    options = {"dataset": "cityscapes", "pred_ids": "train"}
    with pytest.raises(ValueError, match="--truth-pattern"):
        rk.evaluate_semantic("p", "t", **options)
    result = rk.evaluate_semantic(
        "p", "t", truth_pattern="{name}_seg", truth_ids="train", **options
    )
    assert result.miou == 1


@pytest.mark.parametrize("photo", ["{}.jpg", "{}_sat.jpg", "photos/{}.jpg"])
def test_photos_beside_semantic_masks_are_left_out(photo):
    write("t/{}_mask.png")
    write(f"t/{photo}")
    write("p/{}.png")
    assert semantic() == 1


def test_a_jpeg_among_other_truths_is_not_dropped():
    write("t/{}.png")
    write("t/{}.jpg", ["30"])
    write("p/{}.png", [*NAMES, "30"])
    with pytest.raises(ValueError, match=r"30\.jpg: is a JPEG"):
        semantic()


def test_a_split_follows_the_same_rule():
    cities = [f"{city}_{name}" for city in ("bonn", "ulm") for name in NAMES]
    write("t/{}_gt.png", cities)
    write("p/{}_unet.png", cities[3:])
    with pytest.raises(ValueError, match="--split"):
        semantic()
    assert semantic(split=[f"photos/{name}_left.jpg" for name in cities[3:5]]) == 1
    with pytest.raises(ValueError, match="no prediction for 3 of the images: bonn_07"):
        semantic(split=cities[:3])


@pytest.mark.parametrize("mask", ["mask", "Masks", "DRIVE-mask"])
def test_a_mask_folder_beside_other_maps_is_not_taken_unasked(command, mask):
    write("t/images/{}.png", is_right=False)
    write(f"t/{mask}/{{}}.png", is_right=False)
    write("p/{}.png")
    assert foreground() == 0
    write("t/manual/{}.png")
    line = "foreground", "--pred", "p", "--truth", "t"
    assert "--truth-folder" in command.error(*line)
    assert "has a folder other" in command.error(*line, "--truth-folder", "other")
    assert command.json(*line, "--truth-folder", "manual")["results"][0]["mae"] == 0
    Path("t/manual").rename("t/GT")
    assert foreground() == 1
