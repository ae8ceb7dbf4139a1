"""Surface distances against their reference and their peers."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk
from regionkit._base.errors import RefusalError
from regionkit.io.volumes import aligned, read_volume
from regionkit.reference.surfaces import border_voxels, surface_scores
from regionkit.semantic.protocol import make_protocol
from regionkit.semantic.surfaces.scorer import SurfaceScorer

CONVENTIONS = ["monai", "medpy", "deepmind"]
each_convention = pytest.mark.parametrize("convention", CONVENTIONS)
peer_warnings = pytest.mark.filterwarnings("ignore")


def scene(rng, shape, classes=3, specks=0.01):
    """A few boxes of each class, and specks."""
    labels = np.zeros(shape, np.uint8)
    for label in [*range(1, classes)] * 2:
        ends = [np.sort(rng.integers(0, side, 2)) for side in shape]
        labels[*(slice(low, high + 1) for low, high in ends)] = label
    noise = rng.random(shape) < specks
    labels[noise] = rng.integers(0, classes, noise.sum())
    return labels


def cases(count, shapes=((9, 11, 13), (24, 31), (3, 5, 130), (1, 7, 64), (70, 3))):
    rng = np.random.default_rng(0)
    for at in range(count):
        shape = shapes[at % len(shapes)]
        pred, truth = (scene(rng, shape, specks=rng.choice([0.005, 0.4])) for _ in range(2))
        pred.flat[:2] = truth.flat[-2:] = 1, 2
        yield pred, truth, rng.uniform(0.3, 3, len(shape)).tolist()


def assert_like_reference(result, at, pred, truth, **options):
    expected = surface_scores(pred, truth, result.spacing, result.convention, **options)
    found = {name: getattr(result, name)[at] for name in expected}
    assert found == pytest.approx(expected, rel=1e-11)


@each_convention
def test_it_equals_the_reference(convention, simd_target):
    for (pred, truth, spacing), percentile in zip(cases(10), [0, 30, 50, 95, 100] * 2, strict=True):
        result = rk.surface_distances(pred, truth, 3, spacing, convention, 2, percentile=percentile)
        for c in 1, 2:
            assert_like_reference(
                result, c, pred == c, truth == c, tolerance=2, percentile=percentile
            )
        assert np.array_equal(
            result.hd95,
            rk.surface_distances(pred, truth, 3, spacing, convention).hd_percentile,
            True,
        )


@given(
    st.lists(st.integers(1, 9), min_size=2, max_size=3),
    st.sampled_from(CONVENTIONS),
    st.sampled_from([1e-3, 1, 1e3]),
    st.integers(0, 999),
)
def test_any_small_shape_equals_the_reference(shape, convention, stretch, seed):
    rng = np.random.default_rng(seed)
    pred, truth = rng.random((2, *shape)) < rng.random()
    pred.flat[0] = truth.flat[-1] = True
    spacing = rng.permutation([stretch, 1, 1][: len(shape)])
    assert_like_reference(rk.surface_distances(pred, truth, 2, spacing, convention), 1, pred, truth)


@pytest.mark.parametrize("percentile", [0, 60, 95])
def test_noise_that_is_searched_in_batches(percentile):
    """So many points that regions, queries and targets are each taken a part at a time."""
    tree = pytest.importorskip("scipy.spatial").KDTree
    rng = np.random.default_rng(0)
    pred, truth = np.zeros((2, 700, 700), np.uint8)
    pred[:, :340] = rng.integers(0, 40, (700, 340)) * (rng.random((700, 340)) < 0.6)
    truth[:, 360:] = rng.integers(0, 40, (700, 340)) * (rng.random((700, 340)) < 0.6)
    regions = {str(low): range(low, 40) for low in range(1, 40, 3)}
    result = rk.surface_distances(pred, truth, 40, regions=regions, percentile=percentile)
    for at, low in (0, 1), (-1, 37):
        # To keep the tree quick: a point's nearest is in the first columns of the other side.
        a, b = (border_voxels(side >= low, None)[0] for side in (pred, truth))
        both = tree(b[b[:, 1] < 420]).query(a)[0], tree(a[a[:, 1] > 280]).query(b)[0]
        assert result.assd[at] == pytest.approx(np.concatenate(both).mean(), 1e-11)
        expected = max(np.percentile(side, percentile) for side in both)
        assert result.hd_percentile[at] == pytest.approx(expected, 1e-11)


@peer_warnings
def test_it_equals_deepmind():
    peer = pytest.importorskip("surface_distance")
    for pred, truth, spacing in cases(20):
        ours = rk.surface_distances(pred, truth, 3, spacing, "deepmind", 1.5)
        found = peer.compute_surface_distances(truth == 1, pred == 1, spacing)
        expected = [
            *(peer.compute_robust_hausdorff(found, percentile) for percentile in (100, 95)),
            *peer.compute_average_surface_distance(found),
            peer.compute_surface_dice_at_tolerance(found, 1.5),
        ]
        scores = ours.hd, ours.hd95, ours.truth_to_pred, ours.pred_to_truth, ours.nsd
        assert [score[1] for score in scores] == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize(
    ("folder", "sides", "classes"),
    [("abdomen", ("DiceCE", "truth"), 9), ("head_neck", ("radiographer", "oncologist"), 22)],
)
def test_real_volumes_equal_the_peers(real_data, folder, sides, classes):
    pytest.importorskip("nibabel")
    root = real_data / "volumes" / folder
    for name, case in json.loads((root / "reference.json").read_text()).items():
        pred, truth = (read_volume(root / side / name) for side in sides)
        for convention in CONVENTIONS:
            ours = rk.surface_distances(
                aligned(pred, truth), truth.labels, classes, truth.spacing, convention, 2
            )
            scores = ours.to_dict()
            scores |= {"nsd2": ours.nsd, "asd_default": ours.pred_to_truth}
            scores["asd"] = np.column_stack([ours.truth_to_pred, ours.pred_to_truth])
            for label, peers in case["labels"].items():
                assert ours.dice[int(label)] == pytest.approx(peers["dice"], 1e-12)
                for key, value in peers.get(convention, {}).items():
                    error = 1e-5 if convention == "monai" else 1e-10
                    assert scores[key][int(label)] == pytest.approx(value, error)


PRED, TRUTH, SPACING = next(cases(1, [(7, 30, 70)]))
USUAL = rk.surface_distances(PRED, TRUTH, 3, SPACING)


@pytest.mark.parametrize("dtype", ["i1", "u2", ">i2", "i4", "u8", "i8", "f4", "f8"])
def test_any_type_gives_the_same(dtype, simd_target):
    assert rk.surface_distances(PRED.astype(dtype), TRUTH, 3, SPACING) == USUAL
    assert rk.surface_distances(PRED, TRUTH.astype(dtype), 3, SPACING) == USUAL


@pytest.mark.parametrize(
    "stored",
    [
        np.asfortranarray,
        lambda x: np.asfortranarray(x, float),
        lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
        lambda x: x[..., ::-1].copy()[..., ::-1],
        lambda x: np.pad(x, 2, constant_values=9)[2:-2, 2:-2, 2:-2],
        lambda x: x.transpose(1, 2, 0).copy().transpose(2, 0, 1),
        lambda x: x[None, None],
    ],
)
def test_any_memory_order_gives_the_same(stored):
    for pred, truth in (stored(PRED), stored(TRUTH)), (stored(PRED), TRUTH), (PRED, stored(TRUTH)):
        result = rk.surface_distances(pred, truth, 3, SPACING)
        for name in "hd", "hd95", "assd", "nsd", "dice":
            np.testing.assert_allclose(getattr(result, name), getattr(USUAL, name), 1e-12)


def test_tensors_and_bools_of_any_byte():
    mask = (PRED * 100).view(bool)
    assert rk.surface_distances(mask, TRUTH > 0, 2) == rk.surface_distances(PRED > 0, TRUTH > 0, 2)
    torch = pytest.importorskip("torch")
    assert rk.surface_distances(*map(torch.tensor, (PRED, TRUTH)), 3, np.array(SPACING)) == USUAL


def test_one_slice_is_a_picture_unless_it_has_a_depth():
    pred, truth = PRED[3], TRUTH[3]
    assert rk.surface_distances(pred[None], truth[None], 3) == rk.surface_distances(pred, truth, 3)
    thin = rk.surface_distances(pred[None], truth[None], 3, (1, 1, 1))
    assert_like_reference(thin, 1, pred[None] == 1, truth[None] == 1)


def test_missed_extra_absent_and_background():
    pred, truth = np.zeros((2, 3, 8), int)
    truth[0, 0], pred[1, 1] = 1, 2
    result = rk.surface_distances(pred, truth, 4, (1, 0.5))
    for distances in result.hd, result.hd95, result.assd:
        np.testing.assert_equal(distances, [np.nan, 5, 5, np.nan])
    np.testing.assert_equal([result.dice, result.nsd], [[np.nan, 0, 0, np.nan]] * 2)
    assert (result.missed.tolist(), result.extra.tolist()) == ([0, 1, 0, 0], [0, 0, 1, 0])
    assert "1 (missed)" in str(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["hd"] == [None, 5, 5, None]
    assert pickle.loads(pickle.dumps(result)) == result
    whole = rk.surface_distances(pred, truth, 4, include_background=True)
    assert_like_reference(whole, 0, pred == 0, truth == 0)


def test_regions_may_overlap():
    regions = {"whole": [1, 2], "core": 2, "rest": {0, 1}}
    tolerance = {"whole": 1, "core": 2, "rest": 3}
    pred, truth = PRED[:, :9], TRUTH[:, :9]
    result = rk.surface_distances(pred, truth, 3, SPACING, "deepmind", tolerance, regions=regions)
    assert result.names == tuple(regions)
    for at, classes in enumerate([[1, 2], [2], [0, 1]]):
        masks = np.isin(pred, classes), np.isin(truth, classes)
        assert_like_reference(result, at, *masks, tolerance=at + 1)


@pytest.mark.parametrize("tolerance", [[0, 1, 4], (1, 4), {1: 1, "2": 4}, np.array([np.nan, 1, 4])])
def test_a_tolerance_for_each_class(tolerance):
    nsd = rk.surface_distances(PRED, TRUTH, 3, SPACING, tolerance=tolerance).nsd
    assert nsd[1] == USUAL.nsd[1]
    assert (
        nsd[2] == rk.surface_distances(PRED, TRUTH, 3, SPACING, tolerance=4).nsd[2] > USUAL.nsd[2]
    )


def test_monai_compares_with_the_tolerance_in_float32():
    stored = float(np.float32(0.8))
    nsd = [rk.surface_distances([[1, 0]], [[0, 1]], 2, stored, c, 0.8).nsd[1] for c in CONVENTIONS]
    assert nsd[:2] == [1, 0]


@pytest.mark.parametrize("void", [255, -100, 2])
def test_void_truth_belongs_to_no_class_on_either_side(void):
    truth, pred = TRUTH.astype(np.int16), PRED.astype(np.int16)
    truth[:, 10:14], pred[2] = void, void
    result = rk.surface_distances(pred, truth, 3, SPACING, ignore_index=void)
    assert_like_reference(result, 1, (pred == 1) & (truth != void), truth == 1)
    assert np.isnan(result.hd[2]) == (void == 2)


def test_each_side_may_have_its_own_stored_values():
    protocol = make_protocol(3, "auto").with_ids("pred", None, {600: 1, -7: 2, 5: 2})
    stored = np.array([0, 600, -7], np.int16)[PRED]
    stored[::2][stored[::2] == -7] = 5
    scorer = pickle.loads(pickle.dumps(SurfaceScorer(protocol)))
    assert scorer(stored, TRUTH, SPACING) == USUAL
    with pytest.raises(ValueError, match="truth holds -7, 5, 600"):
        scorer(stored, stored)


ONE_HOT = np.eye(3, dtype=int)[np.arange(1600).reshape(40, 40) % 3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pred": PRED + 5}, "pred holds 5, 6, 7"),
        ({"truth": TRUTH.astype(np.uint64) - np.uint64(1)}, "truth holds 18446744073709551615"),
        ({"pred": PRED / 2}, "whole numbers"),
        ({"pred": PRED[1:]}, "shape"),
        ({"pred": (PRED > 0) * 255, "truth": TRUTH > 0, "num_classes": 2}, "255 is class 1"),
        ({"pred": np.stack([PRED] * 2), "truth": np.stack([TRUTH] * 2)}, "one case at a time"),
        ({"pred": list(PRED)}, "is a list"),
        ({"pred": ONE_HOT, "truth": ONE_HOT}, "axis of classes"),
        ({"spacing": (1, 1)}, "each of the 3 axes"),
        ({"spacing": (1, 0, 1)}, "spacing must be from"),
        ({"spacing": np.nan}, "spacing must be from"),
        ({"spacing": (1e-6, 1, 1e6)}, "differs more than"),
        ({"convention": "itk"}, "convention must be one of"),
        ({"tolerance": -1}, "tolerance must be finite"),
        ({"tolerance": [1] * 4}, "each of the 2 classes"),
        ({"tolerance": {1: 1}}, "no value for 2"),
        ({"tolerance": {"liver": 1}}, "no class or region"),
        ({"percentile": 101}, "percentile"),
        ({"regions": {"a": [3]}}, "region 'a'"),
        ({"regions": {"a": []}}, "has no classes"),
        ({"regions": {}}, "is empty"),
        ({"regions": [1, 2]}, "must map names"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(RefusalError, match=message):
        rk.surface_distances(**{"pred": PRED, "truth": TRUTH, "num_classes": 3} | change)
