"""Paired intervals for the best method's lead."""

import numpy as np
import pytest

import regionkit as rk
from regionkit._base.bootstrap import RESAMPLES
from regionkit.io.images import write_image
from tests.foreground.maps import blobs

TRUTHS = [(blobs((12, 16), seed, 8) > 128) * np.uint8(255) for seed in range(8)]


def noisy(share, seed):
    return [
        (truth * (1 - share) + share * blobs(truth.shape, seed + at, 2)).astype(np.uint8)
        for at, truth in enumerate(TRUTHS)
    ]


METHODS = {"good": noisy(0.55, 10), "twin": noisy(0.55, 20), "poor": noisy(0.9, 30)}


@pytest.fixture
def evaluate(tmp_path):
    for name, maps in {"gt": TRUTHS, **METHODS}.items():
        for at, pixels in enumerate(maps):
            write_image(tmp_path / name / f"video{at // 2}/{at}.png", pixels)

    def run(*methods, average="images", **options):
        folders = [tmp_path / method for method in methods]
        return rk.evaluate_foreground(folders, tmp_path / "gt", average=average, **options)

    return run


@pytest.mark.parametrize(("average", "size"), [("images", 1), ("videos", 2)])
def test_a_lead_is_that_of_scoring_each_resample_afresh(evaluate, average, size):
    scores = {"mae": -1, "f_max": 1, "f_of_means_max": 1}
    found = evaluate("poor", "good", metrics=list(scores), intervals=list(scores), average=average)
    meters = {}
    for name in "good", "poor":
        meters[name] = [rk.ForegroundMeter(list(scores)) for _ in range(8 // size)]
        for at, pair in enumerate(zip(METHODS[name], TRUTHS, strict=True)):
            meters[name][at // size].update(*pair)
    results = {name: [meter.result() for meter in some] for name, some in meters.items()}

    def resampled(name, drawn):
        mae, f, p, r = (
            np.array([getattr(one, key) for one in results[name]])[drawn].mean(1)
            for key in ("mae", "f_curve", "precision_curve", "recall_curve")
        )
        return np.array([mae, f.max(1), (1.3 * p * r / (0.3 * p + r)).max(1)])

    rng = np.random.default_rng(0)
    drawn = np.array([rng.integers(8 // size, size=8 // size) for _ in range(RESAMPLES)])
    gaps = resampled("good", drawn) - resampled("poor", drawn)
    for (score, sign), gap in zip(scores.items(), gaps, strict=True):
        lead = found[1].leads[score]
        assert (lead.low, lead.high) == pytest.approx(np.quantile(sign * gap, [0.025, 0.975]))
        assert lead.estimate == sign * (found[1].scores[score] - found[0].scores[score])
        assert (lead.runner_up, lead.low > 0) == ("poor", True)
    assert found[0].leads == {}


def test_the_best_is_compared_with_the_next(evaluate):
    found = evaluate("good", "twin", "poor", metrics="s", intervals=True)
    ((_, best, runner_up, _, low, high, is_real),) = found.tables()[-1].rows
    assert ({best, runner_up}, low < 0 < high, is_real) == ({"good", "twin"}, True, "no")


def test_what_cannot_be_compared(evaluate):
    with pytest.raises(ValueError, match="needs two"):
        evaluate("good", intervals=True)
    with pytest.raises(ValueError, match="intervals must be one of"):
        evaluate("good", "poor", intervals="hce")


def test_one_video_gives_no_interval(samples):
    methods = [samples / "foreground/sharp", samples / "foreground/blurry"]
    truth = samples / "foreground/truth"
    found = rk.evaluate_foreground(methods, truth, average="videos", intervals="mae")
    assert np.isnan([found[0].leads["mae"].low, found[0].leads["mae"].high]).all()
    assert found.tables()[-1].rows[0][-1] == "no"
