"""HCE, MSIoU, size-invariant scores, the context measure and BiRefNet's BIoU."""

import json
import pickle
from functools import cache

import numpy as np
import pytest

import regionkit as rk
from regionkit._core import simd
from regionkit.foreground.scorer import Scorer
from regionkit.io.grey_maps import read_grey_map
from regionkit.reference import foreground_shapes as reference
from regionkit.reference import hce
from regionkit.reference.foreground import stretched
from tests.foreground.maps import PAIRS, blobs

METRICS = ["hce", "msiou", "si_f", "si_mae", "context", "birefnet_biou"]
THRESHOLDS = [0, 1, 64, 65, 200, 255]


def scored(pred, truth, metrics=METRICS):
    meter = rk.ForegroundMeter(metrics)
    meter.update(pred, truth)
    return meter.result()


@cache
def by_definition(number):
    pred, truth = PAIRS[number]
    soft = stretched(pred / 255)
    adaptive = (soft >= min(2 * soft.mean(), 1)) & (soft > 0)
    levels = (soft * 255).astype(int)
    return reference.size_invariant_f(soft, truth) | {
        "hce": hce.correction_effort(pred > 128, truth),
        "si_mae": reference.size_invariant_mae(soft, truth),
        "context": reference.context_measure(soft, truth),
        "msiou_half": reference.multiscale_iou(pred > 127, truth),
        "msiou_adaptive": reference.multiscale_iou(adaptive, truth),
        "msiou_curve": [reference.multiscale_iou(levels >= t, truth) for t in THRESHOLDS],
        "birefnet_biou_curve": reference.birefnet_biou(soft, truth)[THRESHOLDS],
    }


@pytest.mark.parametrize("number", range(len(PAIRS)))
def test_scores_follow_their_definitions(number, simd_target):
    pred, truth = PAIRS[number]
    for given in pred, pred / 255:
        result = scored(given, truth)
        for name, expected in by_definition(number).items():
            found = getattr(result, name)
            found = found[THRESHOLDS] if name.endswith("curve") else found
            assert found == pytest.approx(expected, abs=1e-6 if name == "context" else 1e-12), name


def test_maps_of_many_tiles(simd_target):
    pred, truth = blobs((130, 230), 0, 40, 8), blobs((130, 230), 1, 90) > 128
    result = scored(pred, truth, ["hce", "context"])
    assert result.hce == hce.correction_effort(pred > 128, truth) > 10
    assert result.context == pytest.approx(reference.context_measure(pred / 255, truth), abs=1e-6)


def test_every_cpu_gives_the_same_bits(simd_target):
    pair = blobs((150, 200), 0), blobs((150, 200), 1, 30) > 128
    found = scored(*pair)
    simd.set_active_target(simd.Target.baseline)
    assert scored(*pair) == found


@pytest.mark.parametrize("side", [90, 400])
def test_msiou_rounds_its_counts_as_published_but_does_not_overflow(side):
    truth = blobs((side, side), 0, 1) > 128
    found = scored(truth, truth, "msiou_half").msiou_half
    assert found == pytest.approx(reference.multiscale_iou(truth, truth), abs=1e-12)
    assert 0 < abs(found - 1) < 1e-3


def test_a_small_object_counts_as_much_as_a_large_one():
    truth = np.zeros((400, 400), bool)
    truth.reshape(20, 20, 20, 20)[:10, :8, :, :8] = True  # more objects than are counted at once
    pred = np.zeros_like(truth)
    pred[220:] = truth[220:] = True
    assert scored(pred, truth, "si_f").si_f_half == pytest.approx(1 / 201)


def test_methods_that_share_a_truth_score_as_they_do_alone(samples):
    root = samples / "foreground"
    both = rk.evaluate_foreground(
        [root / "sharp", root / "blurry"], root / "truth", metrics=METRICS
    )
    assert both[1] == rk.evaluate_foreground(root / "blurry", root / "truth", metrics=METRICS)[0]


@pytest.mark.parametrize("metrics", ["msiou", "msiou_half", "msiou_max", "dis5k", "all"])
def test_a_scorer_pickles_with_the_same_measures(metrics):
    scorer = Scorer(metrics, True, False, "n-1")
    assert pickle.loads(pickle.dumps(scorer)).protocol == scorer.protocol


def test_the_usual_five_compute_none_of_these():
    assert not {measure.name for measure in Scorer(None, True, False, "n").computed} & {*METRICS}


def test_published_scores(real_data):
    root = real_data / "foreground"
    for name, known in json.loads((root / "more_scores.json").read_text()).items():
        result = scored(*(read_grey_map(root / f"SOD/{side}/{name}.png") for side in ("DSS", "gt")))
        si_f = known["si_f"]["f"]
        expected = {
            "msiou_half": known["msiou_binary"]["binary"],
            "si_f_half": si_f["binary"],
            "si_f_adaptive": si_f["adaptive"],
            "si_f_mean": np.mean(si_f["dynamic"]),
            "si_f_max": np.max(si_f["dynamic"], -1).mean(),
            "si_mae": known["si_mae"]["si_mae"],
            "birefnet_biou_max": known["birefnet_biou"]["max"],
            "birefnet_biou_mean": known["birefnet_biou"]["mean"],
        }
        if name == "76053":  # one frame is black, which the peer takes for all foreground
            assert result.si_f_adaptive < expected.pop("si_f_adaptive")
        if curve := known.get("msiou_curve"):
            expected |= {"msiou_adaptive": curve["adaptive"], "msiou_curve": curve["dynamic"][:256]}
        for score, value in expected.items():
            assert getattr(result, score) == pytest.approx(value, abs=1e-12), (name, score)
        assert result.context == pytest.approx(known["context"]["cm"], abs=1e-6)
        assert result.hce == sum(known["hce_DIS_original"])
