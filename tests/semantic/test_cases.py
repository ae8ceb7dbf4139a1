"""Each case's Dice and surface distances, in the meter and the folder run."""

import math
import pickle
import statistics
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.semantic.bootstrap import case_intervals

SPACING = (0.5, 1.0, 3.0)
SCORES = {"dice": "mean_case_dice", "hd95": "mean_hd95", "assd": "mean_assd", "nsd": "mean_nsd"}


def make_case(seed, pred_classes=(1, 2, 3), true_classes=(1, 2, 3), shape=(24, 20, 12)):
    rng, sides = np.random.default_rng(seed), np.zeros((2, *shape), np.uint8)
    for side, classes in zip(sides, (pred_classes, true_classes), strict=True):
        for label in classes:
            y, z = rng.integers(1, 5, 2)
            side[6 * label - 5 : 6 * label, y : y + 9, z : z + 6] = label
    return tuple(sides)


# The second case misses class 3, the third invents 2 and lacks 3, and the last is empty.
CASES = [make_case(0), make_case(1, (1, 2)), make_case(2, (1, 2), (1,)), make_case(3, (), ())]


def scored(cases=CASES, count=4, **options):
    meter = rk.SemanticMeter(count, **{"surface": True, "spacing": SPACING} | options)
    for case in cases:
        meter.update(*case)
    return meter.result()


def save(path, labels, affine=None):
    nibabel = pytest.importorskip("nibabel")
    Path(path).parent.mkdir(exist_ok=True)
    nibabel.Nifti1Image(labels, np.diag([*SPACING, 1]) if affine is None else affine).to_filename(
        path
    )


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def folders():
    for at, (pred, truth) in enumerate(CASES):
        save(f"pred/{at}.nii.gz", pred)
        save(f"truth/{at}.nii.gz", truth)
    return "pred", "truth"


@pytest.mark.parametrize("exclude", [(), (1,)])
@pytest.mark.parametrize("absent", ["skip", "truth-only", "zero"])
def test_means_are_over_classes_and_then_cases(absent, exclude):
    result = scored(absent=absent, exclude=exclude, convention="medpy", tolerance=2)
    for score, field in SCORES.items():
        table = []
        for pred, truth in CASES:
            found = getattr(rk.surface_distances(pred, truth, 4, SPACING, "medpy", 2), score)
            row = {c: found[c] for c in (1, 2, 3) if c in truth or c in pred}
            if absent == "truth-only":
                row = {c: value for c, value in row.items() if c in truth}
            if absent == "zero" and score in ("dice", "nsd"):
                row = {1: 0, 2: 0, 3: 0} | row
            table.append(row)
        kept = ([value for c, value in row.items() if c not in exclude] for row in table)
        assert getattr(result, field) == pytest.approx(np.mean([np.mean(x) for x in kept if x]))
        for label in 1, 2, 3:
            column = [float(row[label]) for row in table if label in row]
            expected = statistics.mean(column), statistics.stdev(column), statistics.median(column)
            ours = [values[label] for values in result.cases.statistics[score].values()]
            assert ours == pytest.approx(expected)


def test_missed_and_invented_classes_are_counted_and_penalised():
    result = scored()
    cases, diagonal = result.cases, math.hypot(12, 20, 36)
    assert np.argwhere(cases.missed).tolist() == [[1, 3]]
    assert np.argwhere(cases.extra).tolist() == [[2, 2]]
    assert [cases.hd95[1, 3], cases.assd[2, 2]] == pytest.approx([diagonal] * 2)
    assert result.counts()["Classes missed in a case"] == 1
    assert (result.convention, "monai convention" in str(result)) == ("monai", True)


def test_background_regions_and_percentile():
    assert np.isnan(scored().case_dice[0])
    assert scored(include_background=True).case_dice[0] > 0.5
    assert scored().mean_hd_percentile is None
    assert scored(percentile=100).mean_hd_percentile == scored().mean_hd
    joined = scored([(pred > 0, truth > 0) for pred, truth in CASES], 2)
    scalars = scored(regions={"all": [1, 2, 3], "one": 1}).to_scalars("val/", per_class=True)
    assert scalars["val/hd95/all"] == joined.mean_hd95
    assert {"val/mean_case_dice", "val/nsd/one", "val/iou/3"} <= scalars.keys()


def test_every_way_to_give_volumes_agrees():
    expected = scored()
    preds, truths = map(list, zip(*CASES, strict=True))
    batch = np.array(preds), np.array(truths)
    for given in (preds, truths), batch, [side[:, None] for side in batch]:
        assert scored([given]) == expected
    assert scored([map(np.asfortranarray, case) for case in CASES]) == expected
    meter = rk.SemanticMeter(4, surface=True, spacing=7)
    meter.update(preds, truths, spacing=[SPACING] * 4)
    assert meter.result() == expected
    meters = [rk.SemanticMeter(4, surface=True) for _ in CASES]
    for meter, case in zip(meters, CASES, strict=True):
        meter.update(*case, spacing=SPACING)
    assert sum(pickle.loads(pickle.dumps(meters))).result() == expected


def test_a_list_of_volumes_is_not_taken_for_slices():
    given = [list(side) for side in zip(*CASES, strict=True)]
    assert len(scored([given], spacing=None).cases.names) == 4
    assert scored([given], surface=False, spacing=None, per_image=True).images == 4
    with pytest.raises(ValueError, match="each of the 3 axes"):
        scored([given], spacing=(1, 1))


def test_a_bare_array_of_three_axes_needs_its_reading():
    for spacing in None, 2.0:
        with pytest.raises(ValueError, match="could be volumes or a batch"):
            scored(spacing=spacing)
    assert len(scored(spacing=None, image_axes=3).cases.names) == 4
    assert len(scored(CASES[:1], spacing=(1, 1)).cases.names) == 24
    with pytest.raises(ValueError, match="image_axes is 2"):
        scored(image_axes=2)
    one_slice = [side[:, 6:7] for side in CASES[0]]
    assert scored([one_slice], spacing=None) == scored([map(np.squeeze, one_slice)], spacing=None)


@pytest.mark.parametrize(
    "option",
    [{"spacing": 1}, {"tolerance": 0}, {"convention": "monai"}, {"include_background": True}],
)
def test_an_option_needs_its_measure(option):
    with pytest.raises(ValueError, match="no effect without --surface"):
        rk.SemanticMeter(4, **option)
    with pytest.raises(ValueError, match="no effect without --surface"):
        rk.evaluate_semantic("pred", "truth", 4, **option)


def test_what_a_meter_refuses():
    with pytest.raises(ValueError, match="no effect without --surface"):
        rk.SemanticMeter(4).update(*CASES[0], spacing=SPACING)
    meter = rk.SemanticMeter(4, surface=True, image_axes=3)
    with pytest.raises(ValueError, match=r"differ in tolerance$"):
        meter + rk.SemanticMeter(4, surface=True, image_axes=3, tolerance=2)
    with pytest.raises(ValueError, match="2 rows, but there are 1"):
        meter.update(*CASES[0], spacing=[SPACING] * 2)
    meter.update(*CASES[0], spacing=SPACING)
    meter.update(*CASES[1])
    with pytest.raises(ValueError, match="case 1: has no spacing"):
        meter.result()


def test_black_and_white_masks_and_maps():
    plain = scored([(pred > 0, truth > 0) for pred, truth in CASES], 2).cases
    assert scored([(255 * (p > 0), 255 * (t > 0)) for p, t in CASES], 2).cases == plain
    joined = dict.fromkeys([1, 2, 3], 1)
    assert scored(count=2, pred_map=joined, truth_map=joined).cases == plain


def test_colour_masks():
    colours = np.array([[0, 0, 0], [9, 0, 0], [0, 9, 0], [0, 0, 9]], np.uint8)
    Path("colours.txt").write_text("0 0 0 z\n9 0 0 a\n0 9 0 b\n0 0 9 c\n")
    slices = [side[:, :, 5] for side in CASES[0]]
    for side, labels in zip(("pred", "truth"), slices, strict=True):
        Path(side).mkdir()
        Image.fromarray(colours[labels]).save(f"{side}/0.png")
    result = rk.evaluate_semantic("pred", "truth", colors="colours.txt", surface=True)
    assert result.mean_assd == scored([slices], spacing=None).mean_assd > 0
    assert "in pixels" in str(result)


def test_the_folder_run_equals_the_meter(folders):
    result = rk.evaluate_semantic(*folders, 4, surface=True)
    assert result.cases == scored().cases
    assert rk.evaluate_semantic(*folders, 4, surface=True, spacing=(1, 2, 6)).mean_hd == (
        pytest.approx(2 * result.mean_hd)
    )
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert rk.evaluate_semantic(*folders, 4, surface=True, executor=pool) == result


@pytest.mark.parametrize("surface", [False, True])
def test_predictions_are_aligned_by_their_headers(folders, surface):
    nibabel = pytest.importorskip("nibabel")
    expected = rk.evaluate_semantic(*folders, 4, surface=surface)
    turns = [[[0, -1], [1, 1], [2, 1]], [[2, 1], [0, -1], [1, 1]], [[0, 1], [1, -1], [2, -1]]]
    for at, turn in enumerate(turns):
        image = nibabel.Nifti1Image(CASES[at][0], np.diag([*SPACING, 1]))
        image.as_reoriented(np.array(turn)).to_filename(f"pred/{at}.nii.gz")
    assert rk.evaluate_semantic(*folders, 4, surface=surface) == expected


def test_another_grid_is_refused_unless_it_is_ignored(folders):
    expected = rk.evaluate_semantic(*folders, 4, surface=True)
    save("pred/1.nii.gz", CASES[1][0], np.eye(4))
    with pytest.raises(ValueError, match=r"1\.nii\.gz: has a spacing .* --ignore-geometry"):
        rk.evaluate_semantic(*folders, 4)
    assert rk.evaluate_semantic(*folders, 4, surface=True, ignore_geometry=True) == expected


def test_a_tiff_stack_against_nifti():
    tifffile = pytest.importorskip("tifffile")
    Path("pred").mkdir()
    for shape in (24, 20, 12), (24, 20, 24):
        pred, truth = make_case(0, shape=shape)
        save("truth/0.nii", truth)
        tifffile.imwrite("pred/0.tif", pred.T)
        with pytest.raises(ValueError, match="--ignore-geometry"):
            rk.evaluate_semantic("pred", "truth", 4)
        if shape[0] != shape[2]:
            result = rk.evaluate_semantic("pred", "truth", 4, ignore_geometry=True)
            assert result.miou == rk.mean_iou(pred, truth, 4)


def test_a_thin_volume_is_not_taken_for_channels():
    truth = np.zeros((30, 30, 3), np.uint8)
    truth[5:9, 5:9, 1] = 1
    save("truth/0.nii", truth)
    assert rk.evaluate_semantic("truth", "truth", 2, surface=True).mean_case_dice == 1


def test_volumes_are_not_copied():
    pred, truth = make_case(0, shape=(200, 200, 100))
    save("pred/0.nii", pred)
    save("truth/0.nii", truth)
    rk.evaluate_semantic("pred", "truth", 4, surface=True)  # loads the modules
    tracemalloc.start()
    rk.evaluate_semantic("pred", "truth", 4, surface=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * truth.nbytes


def test_intervals_are_paired_and_against_the_best_case_dice():
    ours = scored(per_image=True)
    perfect = scored([(truth, truth) for _, truth in CASES], per_image=True)
    found = rk.compare_semantic({"ours": ours, "perfect": perfect}).cases_against_best
    assert found[1] is None
    dice, hd95 = found[0]["mean_case_dice"], found[0]["mean_hd95"]
    assert dice.low < dice.estimate == pytest.approx(ours.mean_case_dice - 1)
    assert dice.high < 0 < hd95.low
    means = ours.cases.case_means("hd95")[:3]
    assert (hd95.low, hd95.high) == pytest.approx((means.min(), means.max()))
    assert {(x.low, x.high) for x in case_intervals(ours, ours).values()} == {(0, 0)}
    with pytest.raises(ValueError, match="same spacing and options"):
        case_intervals(ours, scored(per_image=True, convention="medpy"))
