import copy
import json
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regionkit as rk
from regionkit.reference import semantic as reference

# Class 2 is only predicted, class 3 is on neither side, and one prediction is void.
TRUTH = [0, 0, 0, 0, 1, 1, 255]
PRED = [0, 0, 0, 2, 1, 255, 1]
STORED = [-100, -1, 0, 2, 5, 255, 300, 70_000]


def scored(pred=PRED, truth=TRUTH, num_classes=4, **options):
    meter = rk.SemanticMeter(num_classes, **options)
    meter.update(pred, truth)
    return meter.result()


@pytest.fixture
def batch():
    rng = np.random.default_rng(0)
    truth = rng.choice([*range(6), 255], (12, 4, 5)).repeat(6, 1).repeat(6, 2)
    return np.roll(truth, 1, 2), truth


@pytest.mark.parametrize("options", [{}, {"per_image": True}])
def test_scores_worked_out_by_hand(options):
    result = scored(**options)
    np.testing.assert_equal(result.iou, [3 / 4, 1 / 2, 0, np.nan])
    np.testing.assert_equal(result.dice, [6 / 7, 2 / 3, 0, np.nan])
    np.testing.assert_equal(result.precision, [1, 1, 0, np.nan])
    np.testing.assert_equal(result.recall, [3 / 4, 1 / 2, np.nan, np.nan])
    assert result.void_predictions.tolist() == [0, 1, 0, 0]
    assert result.miou == 1.25 / 3
    assert result.mean_accuracy == 1.25 / 2
    assert result.pixel_accuracy == result.frequency_weighted_iou == 4 / 6
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["iou"][3] is None
    assert repr(result).startswith("SemanticResult(miou=0.41667")
    assert "0.41667" in str(result)


@pytest.mark.parametrize(("rule", "classes"), [("skip", 3), ("truth-only", 2), ("zero", 4)])
def test_rules_for_absent_classes(rule, classes):
    assert scored(absent=rule).miou == scored().miou_by_rule[rule] == 1.25 / classes


@pytest.mark.parametrize("options", [{}, {"per_image": True}, {"absent": "zero"}])
def test_an_ignored_class_does_not_drag_the_mean_down(options):
    result = scored([0, 1, 1, 0], [0, 0, 1, 1], 2, ignore_index=0, **options)
    assert result.miou == result.mean_precision / 2 == 0.5
    assert np.isnan(result.iou[0])


def test_an_excluded_class_still_counts_against_the_others():
    result = scored([1, 1], [0, 1], class_names=["back", "front"], num_classes=2, exclude=["back"])
    assert result.iou.tolist() == [0, 0.5]
    assert result.miou == 0.5


def test_a_map_is_one_simultaneous_look_up_for_one_side():
    truth = np.array([1, 2, 2, 7, 3])
    result = scored([2, 1, 1, 0, 0], truth, truth_map={1: 2, 2: 1, 7: None, 3: 255})
    assert result.confusion.diagonal().tolist() == [0, 2, 1, 0]
    assert result.miou == 1
    assert truth.tolist() == [1, 2, 2, 7, 3]
    assert scored([0, 1, 2], [1, 2, 3], pred_map=[1, 2, 3]).miou == 1


@pytest.mark.parametrize("options", [{}, {"per_image": True, "boundary": True}])
def test_batch_size_merging_and_pickling_change_nothing(batch, options):
    meters = [rk.SemanticMeter(6, **options) for _ in range(3)]
    for number, images in enumerate(zip(*batch, strict=True)):
        meters[number // 5].update(*images)
    whole = scored(*batch, 6, **options)
    assert sum(pickle.loads(pickle.dumps(meters))).result() == whole
    assert (meters[0] + (meters[1] + meters[2])).result() == whole
    assert meters[0].result() == scored(batch[0][:5], batch[1][:5], 6, **options)
    assert whole.miou == pytest.approx(reference.mean_iou(*batch, 6), abs=1e-15)


def test_only_like_meters_merge():
    with pytest.raises(ValueError, match="cannot merge meters that differ in"):
        rk.SemanticMeter(3) + rk.SemanticMeter(3, truth_map={1: 2})


def test_threads_may_share_a_meter():
    meter, masks = rk.SemanticMeter(300), np.arange(300)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: meter.update(masks, masks), range(200)))
    assert meter.result().true_pixels.tolist() == [200] * 300


@pytest.mark.parametrize(
    "view", [lambda m: m, copy.deepcopy, lambda m: m + m], ids=["itself", "copy", "sum"]
)
def test_other_threads_never_see_part_of_a_batch(view):
    masks = np.broadcast_to(np.random.default_rng(0).integers(1000, size=100_003), (50, 100_003))
    meter = rk.SemanticMeter(1000)
    meter.update(masks, masks)
    with ThreadPoolExecutor(1) as pool:
        for _ in range(10):
            updating = pool.submit(meter.update, masks, masks)
            assert view(meter).result().confusion.sum() % masks.size == 0
            updating.result()


@pytest.mark.parametrize("options", [{}, {"per_image": True, "boundary": True}])
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_goes_its_own_way(batch, options, duplicate):
    meter = rk.SemanticMeter(6, **options)
    meter.update(*batch)
    other = duplicate(meter)
    other.update(*batch)
    assert other.result() == (meter + meter).result()
    assert meter.result() == scored(*batch, 6, **options)


@pytest.mark.parametrize("options", [{}, {"truth_map": {9: 0}}, {"boundary": True}])
def test_memory_does_not_grow_with_the_batches(batch, options):
    meter = rk.SemanticMeter(6, **options)
    sizes = set()
    for _ in range(3):
        meter.update(*batch)
        sizes.add(len(pickle.dumps(meter)))
    assert len(sizes) == 1


@pytest.mark.parametrize("options", [{}, {"per_image": True, "boundary": True}])
def test_a_refused_batch_adds_nothing(batch, options):
    meter = rk.SemanticMeter(6, **options)
    meter.update(*batch)
    before = meter.result()
    with pytest.raises(ValueError, match="pred holds 6"):
        meter.update([batch[0][0], np.full((24, 30), 6)], list(batch[1][:2]))
    assert meter.result() == before
    meter.reset()
    with pytest.raises(ValueError, match="empty"):
        meter.result()


@pytest.mark.parametrize("options", [{}, {"truth_map": {9: 0}}])
@pytest.mark.parametrize("length", [1, 50])
def test_an_invalid_label_far_into_an_array_adds_nothing(options, length):
    masks = np.random.default_rng(0).integers(6, size=100_000 // length).repeat(length)
    meter = rk.SemanticMeter(6, **options)
    meter.update(masks, masks[::-1])
    before = meter.result()
    with pytest.raises(ValueError, match="truth holds 7"):
        meter.update(masks, np.append(masks[1:], 7))
    with pytest.raises(ValueError, match="pred holds 7"):
        meter.update([masks, masks[::2], np.append(masks[1:], 7)], [masks, masks[1::2], masks])
    assert meter.result() == before


@given(
    maps=st.tuples(*[st.dictionaries(st.sampled_from(STORED), st.none() | st.integers(0, 3))] * 2),
    void=st.sampled_from([255, None, 0, 2, 5, -100]),
    length=st.sampled_from([1, 20]),
)
def test_maps_equal_a_look_up_beforehand(simd_target, maps, void, length):
    rng, stored, mapped = np.random.default_rng(0), [], []
    for label_map in maps:
        classes = {**({} if void is None else {void: None}), 0: 0, 1: 1, 2: 2, 3: 3, **label_map}
        values = rng.choice(list(classes), 3000 // length).repeat(length)
        stored.append(values)
        mapped.append([classes[value] for value in values.tolist()])
    expected = np.zeros((4, 5), int)
    for pred, truth in zip(*mapped, strict=True):
        if truth not in (None, void):
            expected[truth, 4 if pred is None else pred] += 1
    result = scored(*stored, ignore_index=void, pred_map=maps[0], truth_map=maps[1])
    assert (
        np.column_stack([result.confusion, result.void_predictions]).tolist() == expected.tolist()
    )


def test_many_updates_equal_one_batch():
    pred, truth = np.random.default_rng(0).integers(5, size=(2, 150, 4, 4))
    meter = rk.SemanticMeter(5, per_image=True)
    for pair in zip(pred, truth, strict=True):
        meter.update(*pair)
    assert meter.result() == scored(pred, truth, 5, per_image=True)


def test_a_number_without_a_name_stays_out_of_the_means():
    result = scored([0, 2], [0, 2], None, class_names=["sky", None, "car"], absent="zero")
    assert (result.miou, result.class_names[1]) == (1, "unused 1")


def test_thousands_of_classes():
    result = scored([2999, 255, 5], [2999, 255, 6], 3000)
    assert result.miou == 0.5


@pytest.mark.parametrize("per_image", [False, True])
def test_a_long_list_takes_no_row_of_classes_for_each_image(per_image):
    meter = rk.SemanticMeter(1000, per_image=per_image)
    images = list(np.arange(4000).reshape(-1, 1, 2) % 1000)
    tracemalloc.start()
    meter.update(images, images)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(images) * 1000 * 8 / 2
    assert meter.result().true_pixels.tolist() == [4] * 1000


def test_scores_of_each_image():
    truth = np.array([[[0, 0, 1, 1]], [[0, 0, 0, 0]], [[255] * 4]])
    result = scored(np.array([[[0, 0, 0, 1]], [[0, 2, 2, 2]], [[0] * 4]]), truth, per_image=True)
    np.testing.assert_allclose([image.miou for image in result.per_image], [7 / 12, 1 / 4, np.nan])
    assert result.miou_i == pytest.approx((7 / 12 + 1 / 4) / 2)
    assert result.miou_c == pytest.approx(((2 / 3 + 1 / 4) / 2 + 1 / 2) / 2)
    assert [image.name for image in result.worst] == ["1", "0"]
    assert scored(truth, truth, per_image=True, image_axes=3).images == 1


def test_boundaries_are_found_after_mapping(batch):
    result = scored(*batch, 6, boundary=True, truth_map={1: 0}, pred_map={1: 0})
    mapped = (np.where(masks == 1, 0, masks) for masks in batch)
    both, either = sum(reference.boundary_counts(*pair, 6) for pair in zip(*mapped, strict=True))
    assert (
        result.boundary_iou[either > 0].tolist() == (both[either > 0] / either[either > 0]).tolist()
    )


def test_a_preset_takes_train_ids_unless_it_is_told_otherwise():
    train, label = np.array([0, 1, 2, 3, 255]), np.array([7, 8, 11, 12, 0])
    options = {"num_classes": None, "dataset": "cityscapes"}
    result = scored(train, train, **options)
    assert result.class_names[:2] == ("road", "sidewalk")
    assert result.category_miou == 1
    assert scored(train, label, truth_ids="label", **options) == result
    assert scored(label, label, truth_ids="label", pred_ids="label", **options) == result
    with pytest.raises(ValueError, match="truth_ids='label'"):
        scored(train, label, **options)
    with pytest.raises(ValueError, match="pred_ids='label'"):
        scored(label, train, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give num_classes"),
        ({"dataset": "kitti"}, "dataset must be one of"),
        ({"dataset": "voc", "num_classes": 20}, "21 classes are named"),
        ({"class_names": "abc"}, "list of names"),
        ({"num_classes": 3, "exclude": [3]}, "exclude"),
        ({"num_classes": 3, "exclude": ["sky"]}, "exclude has 'sky'"),
        ({"num_classes": 3, "absent": "nan"}, "absent must be one of"),
        ({"num_classes": 3, "pred_map": {1: 3}}, "pred_map turns 1 into 3"),
        ({"num_classes": 3, "truth_map": {"1": 0}}, "a key of truth_map"),
        ({"num_classes": 3, "pred_ids": "label"}, "needs a dataset"),
        ({"dataset": "voc", "pred_ids": "label", "pred_map": {}}, "not both"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rk.SemanticMeter(**options)


def test_the_interval_is_that_of_rescoring_resampled_images(batch):
    pred, truth = batch
    worse = np.roll(pred, 1, 1)
    result, baseline = (scored(masks, truth, 7, per_image=True) for masks in (pred, worse))
    rng = np.random.default_rng(3)
    draws = [rng.integers(12, size=12) for _ in range(50)]
    ours, theirs = (
        np.array([rk.mean_iou(x[i], truth[i], 7) for i in draws]) for x in (pred, worse)
    )

    interval = rk.miou_interval(result, resamples=50, seed=3)
    assert [interval.low, interval.high] == pytest.approx(np.quantile(ours, [0.025, 0.975]))
    paired = rk.miou_interval(result, baseline, confidence=0.8, resamples=50, seed=3)
    assert [paired.low, paired.high] == pytest.approx(np.quantile(ours - theirs, [0.1, 0.9]))
    assert paired.estimate == result.miou - baseline.miou


def test_an_interval_needs_the_same_images(batch):
    pred, truth = batch
    result = scored(pred, truth, 6, per_image=True)
    with pytest.raises(ValueError, match="per_image=True"):
        rk.miou_interval(scored(pred, truth, 6))
    with pytest.raises(ValueError, match="same truth"):
        rk.miou_interval(result, scored(pred[::-1], truth[::-1], 6, per_image=True))
    with pytest.raises(ValueError, match="all void"):
        rk.miou_interval(scored([0], [255], per_image=True))


def test_class_names_by_number():
    meter = rk.SemanticMeter(class_names={1: "car", 0: "road"}, exclude=np.int64(1))
    meter.update([0, 1], [0, 255])
    assert (meter.result().class_names, meter.result().excluded) == (("road", "car"), (1,))
    assert repr(meter) == "<SemanticMeter of 2 classes and 1 pixels>"
    with pytest.raises(ValueError, match="keys of class_names must be 0 to 1"):
        rk.SemanticMeter(class_names={1: "car", 2: "road"})


@pytest.mark.parametrize("shape", [(9, 8), (2, 9, 8)])
def test_a_last_axis_of_one_is_a_channel(shape):
    masks = np.random.default_rng(0).integers(3, size=(2, *shape))
    plain, with_channel = (rk.SemanticMeter(3, per_image=True, boundary=True) for _ in range(2))
    plain.update(*masks)
    with_channel.update(*masks[..., None])
    assert with_channel.result() == plain.result()
