import copy
import json
import pickle

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.datasets.synthetic import make_scene

SCENES = [make_scene(40, 70, seed) for seed in range(7)]
PREDS = np.array([scene.saliency for scene in SCENES])
TRUTHS = np.array([scene.foreground for scene in SCENES])
PRED, TRUTH = PREDS[0], TRUTHS[0]


def fed(pred, truth, *metrics, **options):
    meter = rk.ForegroundMeter(metrics or None, **options)
    meter.update(pred, truth)
    return meter


def same(pred, truth, as_pred=PRED, as_truth=TRUTH):
    expected = fed(as_pred, as_truth, "all").result().scores
    return fed(pred, truth, "all").result().scores == pytest.approx(expected, abs=1e-12)


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize("dtype", ["u1", "i2", ">u2", "i8", "f2", "f4", ">f8"])
@pytest.mark.parametrize("level", [1, 255])
def test_truth_of_any_type(dtype, level):
    assert same(PRED, ((TRUTH > 0) * level).astype(dtype))


def test_truth_is_foreground_above_128_on_any_scale():
    soft = np.where(TRUTH, 129, 128).astype(np.uint8)
    for truth in soft, soft / np.float32(255), soft * np.uint16(257), Image.fromarray(TRUTH > 0):
        assert same(PRED, truth)


@pytest.mark.parametrize(
    "pred",
    [
        PRED / 255,
        unaligned(PRED / 255),
        (PRED / 255).astype(">f8"),
        (PRED * np.uint16(257)).astype(">u2"),
        PRED.astype(np.int32) * 257,
        PRED.tolist(),
        np.asfortranarray(PRED),
        PRED.repeat(2, 1)[:, ::2],
        Image.fromarray(PRED),
        np.dstack([PRED] * 3),
        PRED[..., None],
        PRED[None, None],
    ],
)
def test_predictions_of_any_type_and_layout(pred):
    assert same(pred, TRUTH)


@pytest.mark.parametrize("binary", [PRED > 99, np.ones_like(PRED, bool)])
def test_binary_predictions(binary):
    for pred in binary, Image.fromarray(binary), binary.astype(int), binary.astype(np.float16):
        assert same(pred, TRUTH, as_pred=binary * np.uint8(255))


def test_batches_in_any_layout():
    one_by_one = sum(fed(*pair) for pair in zip(PREDS, TRUTHS, strict=True)).result()
    for preds in PREDS, PREDS[:, None], PREDS[..., None], np.stack([PREDS] * 3, 1):
        assert fed(preds, TRUTHS).result() == one_by_one


def test_tensors():
    torch = pytest.importorskip("torch")
    pred = torch.tensor(PREDS[:, None] / 255, requires_grad=True)
    assert same(pred, torch.tensor(TRUTHS > 0), PREDS, TRUTHS)


def spoiled(array, value, at=777):
    array = array.copy()
    array.flat[at] = value
    return array


@pytest.mark.parametrize(
    ("pred", "truth", "message"),
    [
        (PRED / 25 - 5, TRUTH, "pred must be from 0 to 1.*sigmoid"),
        (PRED.astype(np.float32), TRUTH, "pred must be from 0 to 1"),
        (spoiled(PRED / 255, np.inf), TRUTH, "pred must be from 0 to 1"),
        (spoiled(PRED / 255, np.nan), TRUTH, "pred holds NaN"),
        (spoiled(PRED / np.float32(255), np.nan, -1), TRUTH, "pred holds NaN"),
        (spoiled(PRED.astype(int), -1), TRUTH, "pred must be from 0"),
        (spoiled(PRED.astype(int), 2**40), TRUTH, "pred must be from 0"),
        (PRED, spoiled(TRUTH / 255, np.nan), "truth must be from 0"),
        (PRED, TRUTH.astype(np.int8), "truth must be from 0"),
        (PRED, TRUTH // 50, "truth has values up to 5, but none above"),
        (SCENES[0].photo, TRUTH, "pred has three channels that differ"),
        (np.dstack([PRED] * 4), np.dstack([TRUTH] * 4), "pred must be .* C of 1 or 3"),
        (PRED, TRUTH.T, "pred has shape"),
        (PREDS[:0], TRUTHS[:0], "empty"),
        (*np.ones((2, 1, 1_000_001), bool), "1,000,000 along a side"),
        (0.5, 1, r"pred must be \(H, W\)"),
    ],
)
def test_bad_input(simd_target, pred, truth, message):
    with pytest.raises(ValueError, match=message):
        fed(pred, truth)


@pytest.mark.parametrize(
    "options", [{"metrics": ["auc"]}, {"metrics": []}, {"e_divisor": 1}, {"stretch": "no"}]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        rk.ForegroundMeter(**options)


def test_a_failed_batch_adds_nothing():
    meter = rk.ForegroundMeter()
    with pytest.raises(ValueError, match="NaN"):
        meter.update(spoiled(PREDS / 255, np.nan, -1), TRUTHS)
    with pytest.raises(ValueError, match="no image has been scored"):
        meter.result()


def test_any_split_gives_the_same_bits():
    whole = fed(PREDS, TRUTHS, "all", per_image=True).result()
    for at in range(1, len(PREDS)):
        first = fed(PREDS[:at], TRUTHS[:at], "all", per_image=True)
        rest = pickle.loads(pickle.dumps(fed(PREDS[at:], TRUTHS[at:], "all", per_image=True)))
        assert (first + rest).result() == whole
        assert (rest + first).result().scores == whole.scores
        assert first.result().images == at


def test_meters_with_other_options_do_not_merge():
    with pytest.raises(ValueError, match="differ in metrics, per_image"):
        fed(PRED, TRUTH) + fed(PRED, TRUTH, "mae", per_image=True)


def test_state_does_not_grow_with_the_images():
    assert len(pickle.dumps(fed(PRED, TRUTH))) == len(pickle.dumps(fed(PREDS, TRUTHS)))


def test_max_and_mean_come_from_the_mean_curve():
    result = fed(PREDS, TRUTHS, "usual", "f_of_means", per_image=True).result()
    curves = [fed(*pair).result().e_curve for pair in zip(PREDS, TRUTHS, strict=True)]
    assert result.e_max == pytest.approx(np.mean(curves, 0).max())
    assert result.per_image["e_max"].tolist() == np.max(curves, 1).tolist()
    precision, recall = result.precision_curve, result.recall_curve
    assert result.f_of_means_curve == pytest.approx(1.3 / (0.3 / recall + 1 / precision))


def test_empty_truths_are_counted_and_can_be_skipped():
    pred, truth = [PRED, PRED], [TRUTH, 0 * TRUTH]
    kept, skipped = fed(pred, truth).result(), fed(pred, truth, skip_empty=True).result()
    assert (kept.images, kept.empty_truths, skipped.images, skipped.empty_truths) == (2, 1, 1, 1)
    assert skipped.scores == fed(PRED, TRUTH).result().scores
    assert "empty truths skipped: 1" in str(skipped)
    with pytest.raises(ValueError, match="truths are empty"):
        fed(PRED, 0 * TRUTH, skip_empty=True).result()


def test_options_change_the_protocol():
    result = fed(PRED // 2, TRUTH, "mae", "e", stretch=False, e_divisor="n").result()
    assert result.mae == pytest.approx(np.abs(PRED // 2 / 255 - TRUTH / 255).mean())
    assert result.e_curve[50] == rk.e_measure(PRED // 2 >= 50, TRUTH, e_divisor="n")
    assert (result.protocol["stretch"], result.protocol["e_divisor"]) == (False, "n")


def test_a_result_names_every_variant():
    result = fed(PRED, TRUTH, "e", "iou").result()
    labels = [row[0] for row in result.tables()[0].rows]
    assert labels[:4] == ["adaptive E", "mean E", "max E", "IoU at 0.5"]
    assert f"e_max={result.e_max:.5f}" in repr(result)
    assert json.loads(json.dumps(result.to_dict()))["e_max"] == result.e_max
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(AttributeError, match="no 'mae'; its metrics gave e_adaptive"):
        _ = result.mae


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "P"])
def test_a_pillow_image_gives_its_greys_and_not_its_indices(mode):
    picture = Image.fromarray(PRED).convert(mode)
    if mode == "P":
        picture = picture.remap_palette(list(range(255, -1, -1)))
    assert same(picture, TRUTH)
    assert same([picture], TRUTH[None])


def test_lists_of_maps_of_different_sizes():
    meter = fed([PRED, PRED[:30]], [TRUTH, TRUTH[:30]], "MAE")
    apart = fed(PRED, TRUTH, "mae") + fed(PRED[:30], TRUTH[:30], "mae")
    assert meter.result() == apart.result()
    assert same(list(PRED), list(TRUTH))  # rows of one map
    with pytest.raises(ValueError, match="2 maps but truth has 1"):
        fed([PRED, PRED], [TRUTH])


def test_a_copy_goes_its_own_way():
    truth, meter = np.tri(5, dtype=bool), rk.ForegroundMeter(per_image=True)
    meter.update(truth.T, truth)
    twin = copy.copy(meter)
    twin.update(truth.T, truth)
    assert meter.result().images == 1
    assert twin.result() == (meter + meter).result()
