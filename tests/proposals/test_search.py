import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import regionkit as rk
from regionkit._core import simd
from regionkit.datasets.synthetic import make_scene
from regionkit.io.images import read_photo
from regionkit.proposals.formats.annotations import read_annotations
from regionkit.proposals.modes import MODES
from regionkit.proposals.ranking import Ranking, built_in

SCENE = make_scene(120, 160)
PHOTO = SCENE.photo


def sides(boxes):
    return boxes[:, 2:] - boxes[:, :2]


def assert_well_formed(found, height, width):
    assert (found.boxes.dtype, found.scores.dtype) == (np.int32, np.float32)
    assert len(np.unique(found.boxes, axis=0)) == len(found.scores) > 0
    assert found.boxes.min() >= 0
    assert (found.boxes[:, 2:] <= (width, height)).all()
    assert sides(found.boxes).min() > 0
    assert (np.diff(np.r_[1, found.scores, 0]) < 0).all()


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_finds_the_objects(mode):
    found = rk.selective_search(PHOTO, mode, min_side=5)
    assert_well_formed(found, 120, 160)
    assert rk.proposal_recall([found], [SCENE.boxes]).abo > 0.8


@pytest.mark.parametrize("mode", MODES)
def test_every_cpu_gives_the_same_proposals(mode, simd_target):
    found = rk.selective_search(PHOTO, mode)
    simd.set_active_target(simd.Target.baseline)
    assert found == rk.selective_search(PHOTO, mode)


def test_threads_give_the_same_proposals():
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(rk.selective_search, [PHOTO] * 4)) == [rk.selective_search(PHOTO)] * 4


def test_the_fitted_ranking_beats_the_random_one():
    scenes = [make_scene(180, 240, seed) for seed in range(4)]

    def recall(ranking):
        found = [rk.selective_search(scene.photo, ranking=ranking, min_side=10) for scene in scenes]
        return rk.proposal_recall(found, [scene.boxes for scene in scenes], budgets=[30]).at[30].ar

    assert recall("fitted") > recall("random") + 0.1


def test_quality_starts_with_the_boxes_of_fast_and_then_adds_its_own():
    fast, quality = (rk.selective_search(PHOTO, mode) for mode in ("fast", "quality"))
    assert np.array_equal(fast.boxes, quality.boxes[: len(fast)])
    assert len(quality) > 2 * len(fast)


@pytest.mark.parametrize("scale", [-200, 0, 200])
def test_any_weights_give_well_formed_proposals(scale):
    assert_well_formed(
        rk.selective_search(PHOTO, ranking=Ranking(built_in().weights * scale)), 120, 160
    )


def test_only_the_random_ranking_depends_on_the_seed():
    assert rk.selective_search(PHOTO, seed=1) == rk.selective_search(PHOTO, seed=2)
    first, again, other = (
        rk.selective_search(PHOTO, "paper-fast", seed=s).boxes.tolist() for s in (1, 1, 2)
    )
    assert first == again != other
    assert sorted(first) == sorted(other)


@pytest.mark.parametrize("mode", ["fast", "quality", "paper-fast"])
@pytest.mark.parametrize("count", [1, 7, 130, 1500, 10**30])
def test_max_boxes_keeps_the_best(mode, count):
    every, best = rk.selective_search(PHOTO, mode), rk.selective_search(PHOTO, mode, count)
    assert best == rk.Proposals(every.boxes[:count], every.scores[:count])


@pytest.mark.parametrize("mode", ["fast", "paper-fast"])
def test_limits_hold_in_the_original_pixels(mode):
    found = rk.selective_search(PHOTO, mode, min_side=25, max_aspect=1.5, working_size=90)
    short, long = np.sort(sides(found.boxes)).T
    assert 25 <= short.min() < 35
    assert 1.3 < (long / short).max() <= 1.5
    assert rk.selective_search(PHOTO, mode, min_side=10**30).boxes.shape == (0, 4)


def test_a_large_photo_is_searched_at_the_working_size():
    large = PHOTO[:, :120].repeat(10, 0).repeat(10, 1)
    found = rk.selective_search(large, "paper-fast", min_side=200, working_size=120)
    assert np.array_equal(found.boxes, 10 * rk.selective_search(PHOTO[:, :120], "paper-fast").boxes)


def test_grey_and_alpha():
    grey, alpha = PHOTO[..., 1], PHOTO[::-1, :, 0]
    assert rk.selective_search(np.dstack([PHOTO, alpha])) == rk.selective_search(PHOTO)
    for form in grey, grey[..., None], np.dstack([grey, alpha]):
        found = rk.selective_search(form, working_size=100)
        assert found == rk.selective_search(np.dstack([grey] * 3), working_size=100)
    with pytest.raises(ValueError, match="channels last"):
        rk.selective_search(PHOTO.transpose(2, 0, 1))


@pytest.mark.parametrize("mode", ["single", "fast", "paper-fast"])
@pytest.mark.parametrize(("height", "width"), [(1, 1), (2, 3), (1, 70_000), (5000, 1), (150, 150)])
def test_flat_and_noisy_images_of_any_shape(mode, height, width):
    flat = rk.selective_search(np.full((height, width, 3), 90, np.uint8), mode)
    assert flat.boxes.tolist() == [[0, 0, width, height]]
    noise = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    assert_well_formed(rk.selective_search(noise, mode), height, width)


def test_results_and_strategies_travel():
    found = rk.selective_search(PHOTO, [rk.Strategy("Lab", 50, "c + 2b")], 5, trees=True)
    assert pickle.loads(pickle.dumps(found)) == found
    assert json.loads(json.dumps(found.to_dict()))["boxes"] == found.boxes.tolist()
    assert repr(found) == "Proposals(boxes=<int32 (5, 4)>, scores=<float32 (5,)>)"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("mode", "slow"),
        ("mode", []),
        ("mode", ["fast"]),
        ("mode", None),
        ("max_boxes", 0),
        ("max_boxes", 1.5),
        ("min_side", -1),
        ("max_aspect", 0.5),
        ("max_aspect", np.nan),
        ("working_size", 0),
        ("ranking", "best"),
        ("seed", -1),
        ("seed", 2**32),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"^{name} must"):
        rk.selective_search(PHOTO, **{name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("color_space", "cmyk"),
        ("histogram_space", 3),
        ("k", np.inf),
        ("texture", "gabor"),
        ("shrink", 0.5),
        ("min_size", -1),
        *(("similarities", text) for text in ("", "CX", "CC", "2", "C-S", "C+", None)),
    ],
)
def test_a_bad_strategy_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        rk.Strategy(**{name: value})


def voc(real_data, names):
    truth = sorted(read_annotations(real_data / "photos/voc/Annotations").items())[names]
    photos = [read_photo(real_data / f"photos/voc/JPEGImages/{name}.jpg") for name, _ in truth]
    return photos, [annotation.boxes for _, annotation in truth]


def test_quality_on_photos_that_the_score_was_not_fitted_on(real_data):
    photos, truth = voc(real_data, slice(1, None, 2))
    result = rk.proposal_recall(map(rk.selective_search, photos), truth)
    assert result.abo > 0.853
    assert result.at[100].ar > 0.51
    assert result.at[1000].ar > 0.648


@pytest.mark.parametrize(("mode", "published"), [("paper-fast", 2134), ("paper-quality", 10097)])
def test_box_counts_are_near_the_papers(real_data, mode, published):
    photos, _ = voc(real_data, slice(None, None, 10))
    counts = [len(rk.selective_search(photo, mode)) for photo in photos]
    assert np.mean(counts) == pytest.approx(published, rel=0.2)
