"""Labels as people have them: one-hot, as floats, with spare axes, or numbered another way."""

import numpy as np
import pytest
from PIL import Image

import regionkit as rk


def labels(classes, shape=(2, 6, 8)):
    truth = np.random.default_rng(0).integers(classes, size=shape).repeat(4, -1).repeat(4, -2)
    return np.roll(truth, 1, -1), truth


def one_hot(masks, classes, axis, dtype=int):
    return np.moveaxis(np.eye(classes, dtype=dtype)[masks], -1, axis)


def by_meter(pred, truth, classes, class_axis=None, **options):
    meter = rk.SemanticMeter(classes, per_image=True, **options)
    meter.update(pred, truth, class_axis=class_axis)
    return meter.result().miou


@pytest.fixture(params=[rk.mean_iou, by_meter])
def miou(request):
    return request.param


@pytest.mark.parametrize("classes", [2, 3, 21])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
@pytest.mark.parametrize(
    ("shape", "axis"), [((2, 6, 8), 1), ((2, 6, 8), 3), ((6, 8), 0), ((6, 8), 2)]
)
def test_one_hot_needs_class_axis(miou, classes, dtype, shape, axis):
    pred, truth = labels(classes, shape)
    hot_pred, hot_truth = (one_hot(masks, classes, axis, dtype) for masks in (pred, truth))
    for pair in (hot_pred, hot_truth), (pred, hot_truth), (hot_pred, truth):
        with pytest.raises(ValueError, match="class_axis"):
            miou(*pair, classes)
        assert miou(*pair, classes, class_axis=axis) == rk.mean_iou(pred, truth, classes)
    with pytest.raises(ValueError, match=f"class_axis={axis}"):
        miou([hot_pred], [hot_truth], classes)


def test_labels_with_a_spare_axis_against_a_one_hot_truth(miou):
    pred, truth = labels(3)
    assert miou(pred[:, None], one_hot(truth, 3, 1), 3, class_axis=1) == miou(pred, truth, 3)


@pytest.mark.parametrize("axis", [1, -1])
@pytest.mark.parametrize(("classes", "first"), [(4, 1), (7, 1), (2, 0), (9, 0)])
def test_one_hot_with_another_number_of_channels(miou, axis, classes, first):
    channels = classes if first else 4
    hot = np.moveaxis(np.eye(channels, dtype=np.uint8)[labels(channels)[0]][..., first:], -1, axis)
    with pytest.raises(ValueError, match=f"a channel for each of the {classes} classes"):
        miou(hot, hot, classes)


def test_grey_in_three_channels_is_not_split_into_rows():
    pred, truth = labels(3, (6, 8))
    thrice = np.dstack([pred] * 3), np.dstack([truth] * 3)
    assert rk.mean_iou(*thrice, 3) == rk.mean_iou(pred, truth, 3)
    with pytest.raises(ValueError, match="image_axes=3"):
        by_meter(*thrice, 3)
    assert by_meter(*thrice, 3, image_axes=3) == rk.mean_iou(pred, truth, 3)


def test_channels_that_overlap_are_no_labels(miou):
    overlapping = np.random.default_rng(0).random((2, 3, 20, 20)) > 0.5
    with pytest.raises(ValueError, match="one-hot"):
        miou(overlapping, overlapping, 3)
    with pytest.raises(ValueError, match="must be one-hot"):
        miou(overlapping, overlapping, 3, class_axis=1)


def test_a_one_hot_pixel_of_no_class_is_void_only_on_request(miou):
    pred, truth = labels(3)
    hot = one_hot(truth, 3, 1)
    hot[:, :, 0], truth[:, 0] = 0, 255
    with pytest.raises(ValueError, match="ignore_index=255"):
        miou(pred, hot, 3, class_axis=1)
    assert miou(pred, hot, 3, class_axis=1, ignore_index=255) == miou(pred, truth, 3)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_batch_as_long_as_the_classes_is_not_one_hot(miou, classes):
    empty_and_full = np.zeros((classes, 20, 20), int)
    empty_and_full[0] = 1
    for batch in labels(2, (classes, 6, 8))[0], empty_and_full, np.eye(classes, dtype=int):
        assert miou(batch, batch, classes) == 1


def test_what_only_looks_one_hot_can_be_flattened():
    mask = labels(2, (6, 8))[0]
    batch = np.stack([mask, 1 - mask])
    with pytest.raises(ValueError, match="flatten"):
        rk.mean_iou(batch, batch, 2)
    assert rk.mean_iou(batch.ravel(), batch.ravel(), 2) == 1


def test_an_alpha_channel_is_not_scored_as_foreground(miou):
    pred, truth = labels(2, (6, 8))
    rgba = [np.dstack([x, x, x, x * 0 + 1]) for x in (pred, truth)]
    with pytest.raises(ValueError, match="channels"):
        miou(*rgba, 2)
    assert miou(*(np.moveaxis(x, -1, 0) for x in rgba), 2) > miou(pred, truth, 2)
    pictures = [Image.fromarray(np.uint8(x)).convert("RGBA") for x in (pred, truth)]
    assert miou(*pictures, 2) == miou(*(x[..., 0] for x in rgba), 2) == miou(pred, truth, 2)


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8"])
def test_whole_floats_are_labels(miou, dtype):
    pred, truth = labels(5)
    assert miou(pred.astype(dtype), truth.astype(dtype), 5) == miou(pred, truth, 5)
    with pytest.raises(ValueError, match=r"truth must hold whole numbers, not 0\.5"):
        miou(pred, (truth * 0 + 0.5).astype(dtype), 5)


def test_a_float_past_16_bits_does_not_wrap(miou):
    with pytest.raises(ValueError, match="holds 65537"):
        miou([1.0, 65537.0], [1, 1], 3)


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_a_spare_axis_on_either_side(miou, axis):
    pred, truth = labels(5)
    expected = miou(pred, truth, 5)
    assert miou(np.expand_dims(pred, axis), truth, 5) == expected
    assert miou(pred, np.expand_dims(truth, axis), 5) == expected


@pytest.mark.parametrize("void", [-100, -1, 65535, 11])
def test_a_usual_void_value_names_ignore_index(miou, void):
    pred, truth = labels(5)
    expected = miou(pred[:, 1:], truth[:, 1:], 5)
    truth[:, 0] = void
    with pytest.raises(ValueError, match=f"give ignore_index={void} "):
        miou(pred, truth, 5)
    assert miou(pred, truth, 5, ignore_index=void) == expected


@pytest.mark.parametrize(("shift", "word"), [(1, "below"), (-1, "above")])
def test_a_shift_by_one_is_pointed_out(shift, word):
    pred, truth = (masks + 1 for masks in labels(5))
    with pytest.warns(UserWarning, match=f"one {word} the truth") as caught:
        assert rk.mean_iou(pred - shift, truth, 7) < 0.1
    assert caught[0].filename == __file__
    meter = rk.SemanticMeter(7)
    meter.update(pred - shift, truth)
    with pytest.warns(UserWarning, match=f"add {shift} to pred, or give pred_map"):
        result = meter.result()
    assert result.label_shift == shift
    assert "shift by one" in str(result)
    cure = {label - shift: label for label in range(1, 6)}
    assert by_meter(pred - shift, truth, 7, pred_map=cure) == rk.mean_iou(pred, truth, 7)
