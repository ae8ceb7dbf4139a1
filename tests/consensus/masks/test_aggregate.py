"""`aggregate_masks` against its plain references and SimpleITK."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk
from regionkit.io.masks import read_mask
from regionkit.reference import masks as reference

each_method = pytest.mark.parametrize("method", ["majority", "staple"])


def crowd(people, shape, labels=(0, 1), noise=0.2, run=1, seed=0):
    """Copies of one truth, each with some runs of pixels relabelled at random."""
    rng, size = np.random.default_rng(seed), np.prod(shape)

    def stretched(values):
        return values.repeat(run, axis=-1)[..., :size]

    truth = stretched(rng.choice(labels, size))
    masks = np.where(
        stretched(rng.random((people, size))) < noise,
        stretched(rng.choice(labels, (people, size))),
        truth,
    )
    return masks.reshape(people, *shape).astype(np.uint8)


def check_maps_and_iou(result, masks, void):
    against = ((masks != result.mask) & (masks != void)).sum(axis=0)
    np.testing.assert_array_equal(result.disagreement, against)
    scores = np.array(
        [[reference.scores(m, result.mask, k, void) for k in result.labels] for m in masks]
    ).reshape(len(masks), -1, 3)
    np.testing.assert_allclose(result.class_iou, scores[..., 0])
    return scores


@given(
    people=st.sampled_from([1, 2, 3, 4, 7, 13]),
    size=st.sampled_from([1, 63, 64, 65, 700, 4096, 8300]),
    labels=st.sampled_from([(0,), (9,), (0, 1), (0, 9), (0, 1, 2, 9), (3, 254, 9, 0)]),
    run=st.sampled_from([1, 5, 300]),
    void=st.sampled_from([None, 9]),
)
def test_the_vote_equals_its_reference(simd_target, people, size, labels, run, void):
    masks = crowd(people, (size,), labels, 0.4, run)
    result = rk.aggregate_masks(masks, ignore_index=void)
    if (masks == void).all():
        assert (result.mask == void).all()
        return
    np.testing.assert_array_equal(result.mask, reference.majority(masks, void))
    scores = check_maps_and_iou(result, masks, void)
    np.testing.assert_allclose(result.class_sensitivity, scores[..., 1])
    np.testing.assert_allclose(result.class_specificity, scores[..., 2], atol=1e-12)
    votes = np.array([(masks == label).sum(axis=0) for label in result.labels])
    assert result.tied == (((votes == votes.max(axis=0)) & (votes > 0)).sum(axis=0) > 1).sum()


@pytest.mark.parametrize("people", [1, 2, 3, 8, 19])
@pytest.mark.parametrize("labels", [(0, 1), (0, 1, 9), (0, 2, 5, 9), range(12)])
@pytest.mark.parametrize("void", [None, 9])
def test_staple_equals_its_reference(simd_target, people, labels, void):
    masks = crowd(people, (9, 31), labels, run=3)
    result = rk.aggregate_masks(masks, "staple", ignore_index=void)
    posterior, confusion = reference.staple(masks, void)
    ours = np.stack([result.probability(label) for label in result.labels], axis=-1)
    np.testing.assert_allclose(ours, posterior, atol=1e-9)
    np.testing.assert_allclose(result.confusion, confusion, atol=1e-9)
    is_judged = (masks != void).any(axis=0)
    np.testing.assert_array_equal(result.mask != void, is_judged)
    is_best = posterior >= posterior.max(axis=-1, keepdims=True) * (1 - 1e-9)
    assert (result.mask == result.labels[is_best.argmax(axis=-1)])[is_judged].all()
    check_maps_and_iou(result, masks, void)


@each_method
def test_a_large_crowd(simd_target, method):
    masks = crowd(3000, (150,), (0, 1, 2), noise=0.5)
    result = rk.aggregate_masks(masks, method)
    np.testing.assert_array_equal(result.mask, reference.majority(masks))
    assert result.disagreement.max() == (masks != result.mask).sum(axis=0).max() > 255


@each_method
@pytest.mark.parametrize("people", [2, 4])
def test_the_order_of_the_people_changes_nothing(method, people):
    masks = crowd(people, (500,), (0, 1, 2), noise=0.5)
    one, other = (rk.aggregate_masks(order, method) for order in (masks, masks[::-1]))
    np.testing.assert_array_equal(one.mask, other.mask)
    np.testing.assert_allclose(one.iou, other.iou[::-1])


@each_method
def test_the_lowest_label_wins_a_tie(method):
    result = rk.aggregate_masks([[0, 1, 2, 1, 2], [0, 1, 2, 2, 1]], method)
    assert (result.mask.tolist(), result.tied) == ([0, 1, 2, 1, 1], 2)


FORMS = {
    "bool": lambda m: m > 0,
    "white": lambda m: m * np.uint8(255),
    "float": lambda m: m.astype(np.float32),
    "half": lambda m: m.astype(np.float16) * np.float16(256),
    "double": lambda m: m * 255.0,
    "short": lambda m: m.astype(np.int16) * np.int16(256),
    "signed": lambda m: m.astype(np.int8),
    "wide": lambda m: m.astype(np.int64) * 70_000,
    "negative": lambda m: m.astype(np.int8) * np.int8(100) - np.int8(1),
    "swapped": lambda m: m.astype(">u2"),
    "fortran": np.asfortranarray,
    "strided": lambda m: m.repeat(2, axis=-1)[..., ::2],
}


@each_method
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_the_mask_has_the_form_of_the_input(simd_target, method, form):
    masks = crowd(5, (6, 7, 101))
    plain, result = rk.aggregate_masks(masks, method), rk.aggregate_masks(form(masks), method)
    np.testing.assert_array_equal(result.mask, form(plain.mask))
    assert result.mask.dtype == form(masks).dtype.newbyteorder("=")
    np.testing.assert_array_equal(result.disagreement, plain.disagreement)
    if method == "staple":
        np.testing.assert_allclose(result.probability(result.labels[1]), plain.probability())


@each_method
def test_any_true_byte_is_true(simd_target, method):
    masks = crowd(3, (200,))
    odd = [
        (mask * np.uint8(true)).view(bool) for mask, true in zip(masks, (1, 128, 255), strict=True)
    ]
    assert rk.aggregate_masks(odd, method) == rk.aggregate_masks(masks > 0, method)
    assert rk.aggregate_masks([*odd[1:], masks[0]], method).labels.tolist() == [0, 1]


def test_what_255_means():
    assert rk.aggregate_masks([[0, 255], [0, 255], [0, 0]]).mask.tolist() == [0, 255]
    void = [[1, 255, 255], [1, 255, 255], [1, 0, 255]]
    assert rk.aggregate_masks(void).mask.tolist() == [1, 0, 255]
    assert rk.aggregate_masks(void, ignore_index=None).mask.tolist() == [1, 255, 255]
    assert rk.aggregate_masks([[-1, 0], [300, -1]], ignore_index=-1).mask.tolist() == [300, 0]


@pytest.mark.parametrize(
    ("masks", "message"),
    [
        ([[0, 1], [0, 255]], r"masks\[1\] has a mask of only 0 and 255"),
        ([[0, 128, 255], [0, 128, 255]], "shades of grey"),
        ([[0, 0.5], [0, 1]], "fractions"),
        ([[0, np.nan], [0, 1]], "NaN"),
        ([np.arange(300)] * 2, "more than 256 labels"),
        ([[0, 1], [0]], r"masks\[1\] has shape"),
        ([], "1 to 65,535 people"),
        (np.zeros((2, 0)), "with pixels"),
        (np.zeros(3), "people, ..."),
        ("folder", "merge_masks"),
        (np.eye(3)[crowd(3, (20, 20), (0, 1, 2))], "one-hot along axis 2"),
        (np.eye(2, dtype=bool)[crowd(3, (20, 20))].swapaxes(1, 3), "one-hot along axis 0"),
        (np.array([[0, 0, 0], [128, 0, 0]])[crowd(3, (20, 20))], "colours"),
    ],
)
def test_bad_masks_are_refused(masks, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rk.aggregate_masks(masks)


@each_method
def test_the_result_shows_the_best_and_the_worst(method):
    masks = dict(zip("abcdefghijklmn", crowd(14, (300,), noise=0.05), strict=True))
    masks["g"] = 1 - masks["g"]
    result = rk.aggregate_masks(masks, method)
    (table,) = result.tables()
    assert (len(table.rows), table.rows[-1][0]) == (10, "g")
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["people"][0] == "a"
    assert pickle.loads(pickle.dumps(result)) == result


@each_method
def test_blank_masks_have_no_scores(method):
    result = rk.aggregate_masks(np.zeros((3, 5), bool), method)
    assert not result.mask.any()
    assert np.isnan(result.iou).all()
    unseen = rk.aggregate_masks([[9, 9], [9, 9]], method, ignore_index=9)
    assert (unseen.mask.tolist(), unseen.labels.size) == ([9, 9], 0)


def check_against_simpleitk(masks):
    sitk = pytest.importorskip("SimpleITK")
    images, result = [*map(sitk.GetImageFromArray, masks)], rk.aggregate_masks(masks, "staple")
    if (count := len(result.labels)) == 2:
        peer = sitk.STAPLEImageFilter()
        probability = sitk.GetArrayFromImage(peer.Execute(images))
        np.testing.assert_allclose(result.probability(), probability, atol=1e-6, rtol=0)
        np.testing.assert_allclose(result.sensitivity, peer.GetSensitivity(), atol=1e-6, rtol=0)
        np.testing.assert_allclose(result.specificity, peer.GetSpecificity(), atol=1e-6, rtol=0)
        return
    peer = sitk.MultiLabelSTAPLEImageFilter()
    np.testing.assert_array_equal(result.mask, sitk.GetArrayFromImage(peer.Execute(images)))
    for person, ours in enumerate(result.confusion):
        theirs = np.reshape(peer.GetConfusionMatrix(person), (-1, count))[:count]
        np.testing.assert_allclose(ours, theirs.T, atol=1e-6, rtol=0)


@pytest.mark.parametrize("labels", [(0, 1), (0, 1, 2, 3)])
def test_staple_equals_simpleitk(labels):
    check_against_simpleitk(crowd(5, (40, 50), labels, noise=0.3))


@pytest.mark.parametrize("people", [5, 40])
def test_staple_equals_simpleitk_on_outlines(real_data, people):
    paths = sorted(real_data.glob("crowd/outlines/01/w*.png"))[:people]
    check_against_simpleitk(
        np.array([read_mask(path).pixels[::3, ::3] > 0 for path in paths], np.uint8)
    )


def test_staple_equals_simpleitk_on_kidneys(real_data):
    pytest.importorskip("nibabel")
    paths = sorted(real_data.glob("volumes/kidney_raters/case_00021/rater*"))
    masks = np.array([read_mask(path).pixels.T for path in paths])
    around_tumour = [slice(at.min(), at.max() + 1, 2) for at in np.nonzero(masks[0] == 2)]
    masks = masks[:, *around_tumour].copy()  # SimpleITK is slow
    check_against_simpleitk(masks)
    check_against_simpleitk((masks == 2).view(np.uint8))
