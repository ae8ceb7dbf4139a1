import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import regionkit as rk
from regionkit.reference import semantic as reference
from regionkit.semantic.pairs import count_pairs

DTYPES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", ">u2", ">i4", ">i8"]
# Either side of a word, a batch and a block of the core.
SIZES = [1, 2, 63, 64, 65, 129, 2047, 2049, 5000, 32768, 32769, 32840, 70001]


def labels(rng, size, classes, void, dtype, length):
    highest = 1 if dtype == "?" else np.iinfo(dtype).max
    lowest = 0 if dtype == "?" else np.iinfo(dtype).min
    values = [v for v in {*range(classes), void} if v is not None and lowest <= v <= highest]
    count = size // max(length // 2, 1) + 1
    runs = rng.choice(values, count).repeat(rng.integers(1, length + 1, count))
    return np.resize(runs, size).astype(dtype)


@given(
    size=st.sampled_from(SIZES),
    classes=st.sampled_from([2, 3, 8, 9, 21, 40]),
    void=st.sampled_from([255, None, 0, -1, 65535]),
    dtypes=st.tuples(st.sampled_from(DTYPES), st.sampled_from(DTYPES)),
    length=st.sampled_from([1, 6, 16, 300]),
    seed=st.integers(0, 1000),
)
def test_equals_the_reference(simd_target, size, classes, void, dtypes, length, seed):
    rng = np.random.default_rng(seed)
    pred, truth = (labels(rng, size, classes, void, dtype, length) for dtype in dtypes)
    matrix = rk.confusion_matrix(pred, truth, classes, ignore_index=void)
    assert matrix.dtype == np.int64
    assert np.array_equal(matrix, reference.confusion_matrix(pred, truth, classes, void))
    expected = reference.mean_iou(pred, truth, classes, void)
    score = rk.mean_iou(pred, truth, classes, ignore_index=void)
    assert score == pytest.approx(expected, abs=1e-14, nan_ok=True)


@given(
    size=st.sampled_from(SIZES),
    classes=st.sampled_from([2, 31, 32, 300, 5000]),
    dtypes=st.tuples(st.sampled_from(DTYPES[:9]), st.sampled_from(DTYPES[:9])),
    void=st.sampled_from([None, -1]),
    length=st.sampled_from([1, 6, 300]),
    seed=st.integers(0, 1000),
)
def test_pairs_equal_the_reference(simd_target, size, classes, dtypes, void, length, seed):
    rng = np.random.default_rng(seed)
    pred, truth = (labels(rng, size, classes, void, dtype, length) for dtype in dtypes)
    rows = count_pairs(pred, truth).tolist()
    expected = reference.count_pixels(pred, truth, None)
    assert sorted(rows) == sorted([p, t, pixels] for (t, p), pixels in expected.items())


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("size", [5, 64, 65, 1000, 40000])
def test_colours_are_counted_as_one_value(simd_target, channels, size):
    rng = np.random.default_rng(size)
    pixels = np.stack([labels(rng, size, 2, 255, "u1", 9) for _ in range(channels)], 1)
    values = pixels[:, :3].astype(int) @ [1 << 16, 1 << 8, 1]
    colours = pixels.view(f"V{channels}")[:, 0]
    rows = count_pairs(colours, colours[::-1].copy()).tolist()
    assert {(t, p): n for p, t, n in rows} == reference.count_pixels(values, values[::-1], None)


@pytest.mark.parametrize("classes", [4, 150, 254, 255, 256, 300])
def test_noise_and_runs_may_alternate(simd_target, classes):
    rng = np.random.default_rng(classes)
    pred, truth = (
        np.concatenate([labels(rng, 500_000, classes, None, "u2", n) for n in (1, 99, 1, 5, 1)])
        for _ in range(2)
    )
    expected = np.bincount(truth.astype(int) * classes + pred, minlength=classes**2)
    assert np.array_equal(rk.confusion_matrix(pred, truth, classes).ravel(), expected)


def unaligned(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


VIEWS = {
    "fortran": np.asfortranarray,
    "transposed": lambda x: x.transpose(1, 2, 0),
    "reversed": lambda x: x[:, ::-1, ::-1],
    "every other": lambda x: x[..., ::2],
    "every third": lambda x: x[0, :, 1::3],
    "every fourth": lambda x: x[0, 0, ::4],
    "every fifth": lambda x: x[..., ::5],
    "broadcast": lambda x: np.broadcast_to(x[:, :1], x.shape),
    "broadcast along rows": lambda x: np.broadcast_to(x[..., :1], x.shape),
    "overlapping": lambda x: np.lib.stride_tricks.sliding_window_view(x, 3, -1),
    "corners": lambda x: x[..., :400].reshape(3, 7, 25, 4, 4)[..., :2, :2],
    "unaligned": unaligned,
    "no axes": lambda x: x[0, 0, 0],
    "nested lists": lambda x: x[0].tolist(),
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("dtype", [np.uint8, np.int32, bool])
def test_any_layout(simd_target, view, dtype):
    masks = np.random.default_rng(0).integers(5, size=(2, 3, 7, 401)).astype(dtype)
    masks.flags.writeable = False
    pred, truth = map(view, masks)
    expected = reference.confusion_matrix(pred, truth, 5)
    assert np.array_equal(rk.confusion_matrix(pred, truth, 5), expected)
    assert np.array_equal(rk.confusion_matrix(pred, np.array(truth, order="C"), 5), expected)


def laid_out(data, array):
    """The same values, stored with their axes in any order and any steps along them."""
    order = data.draw(st.permutations(range(array.ndim)))
    steps = [data.draw(st.sampled_from([1, 1, 1, -1, 2])) for _ in order]
    margin = data.draw(st.integers(0, 1))
    room = np.full([array.shape[a] * abs(steps[a]) + margin for a in order], 99, array.dtype)
    view = room.transpose(np.argsort(order))[tuple(slice(None, None, step) for step in steps)]
    view = view[tuple(map(slice, array.shape))]
    view[...] = array
    return view


@given(
    data=st.data(),
    shape=st.sampled_from([(70001,), (3, 5000), (230, 419), (17, 1, 40), (9, 3, 33, 50)]),
    dtypes=st.tuples(st.sampled_from(DTYPES), st.sampled_from(DTYPES)),
    length=st.sampled_from([1, 50]),
)
def test_each_side_may_have_its_own_layout(simd_target, data, shape, dtypes, length):
    rng = np.random.default_rng(0)
    pred, truth = (labels(rng, math.prod(shape), 5, None, dtype, length) for dtype in dtypes)
    expected = np.bincount(truth.astype(int) * 5 + pred.astype(int), minlength=25)
    views = (laid_out(data, side.reshape(shape)) for side in (pred, truth))
    assert np.array_equal(rk.confusion_matrix(*views, 5).ravel(), expected)


@given(data=st.data(), axis=st.integers(-3, 2))
def test_logits_in_any_layout(data, axis):
    scores = np.random.default_rng(0).random((4, 19, 6), np.float32)
    classes, best = scores.shape[axis], scores.argmax(axis, keepdims=data.draw(st.booleans()))
    assert rk.mean_iou(laid_out(data, scores), best, classes, class_axis=axis) == 1


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("classes", [2, 40])
def test_every_half_float_is_ordered_rightly(simd_target, axis, classes):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = np.sort(halves[~np.isnan(halves)])
    rising = np.lib.stride_tricks.sliding_window_view(halves, classes)
    rows = np.concatenate([rising, rising[:, ::-1], np.float16([[-0.0] + [0.0] * (classes - 1)])])
    scores = rows if axis else rows.T.copy()
    assert rk.mean_iou(scores, rows.argmax(1), classes, class_axis=axis) == 1


def test_a_true_byte_of_pillow_is_class_1():
    image = Image.new("1", (100, 3), 1)
    assert rk.confusion_matrix(image, np.asarray(image), 2).tolist() == [[0, 0], [0, 300]]


def test_each_image_of_a_list_may_have_its_own_type(simd_target):
    rng = np.random.default_rng(0)
    pred, truth = ([labels(rng, 3001, 3, 255, d, 1) for d in DTYPES[a : a + 8]] for a in (0, 1))
    expected = sum(reference.confusion_matrix(*pair, 3) for pair in zip(pred, truth, strict=True))
    assert np.array_equal(rk.confusion_matrix(pred, truth, 3), expected)


def test_lists_of_images_of_different_sizes():
    pred, truth = [np.zeros((2, 2), int), [[1, 1, 1]]], [np.eye(2, dtype=bool), [[1, 1, 0]]]
    assert rk.confusion_matrix(pred, truth, 2).tolist() == [[2, 1], [2, 2]]
    with pytest.raises(ValueError, match="pred has 1 images but truth has 2"):
        rk.confusion_matrix(pred[:1], truth, 2)


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", "f8", "i2", "u1"])
def test_logits(simd_target, axis, dtype):
    scores = np.random.default_rng(0).integers(-3, 3, (5, 5, 2100, 5)).astype(dtype)  # with ties
    if scores.dtype.kind == "f":
        scores[scores == -3] = -np.inf
    best = scores.argmax(axis)
    assert rk.confusion_matrix(scores, best, 5, class_axis=axis).trace() == best.size


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("at", [(0, 0), (2, 2)])
def test_nan_logits_are_refused(simd_target, axis, at):
    scores = np.zeros((3, 3), np.float32)
    scores[at] = np.nan
    with pytest.raises(ValueError, match="pred holds NaN"):
        rk.mean_iou(scores, [0, 1, 2], 3, class_axis=axis)


def test_tensors():
    torch = pytest.importorskip("torch")
    logits = torch.rand(2, 4, 5, 6, generator=torch.Generator().manual_seed(0), requires_grad=True)
    assert rk.mean_iou(logits, logits.argmax(1), 4, class_axis=1) == 1

    class OnDevice(torch.Tensor):
        is_cpu = False

    assert rk.mean_iou(logits.as_subclass(OnDevice), logits.argmax(1), 4, class_axis=1) == 1


def test_bytes_do_not_wrap_with_many_classes():
    masks = np.full(10, 200, np.uint8)
    assert rk.confusion_matrix(masks, masks, 201)[200, 200] == 10


def test_counts_stay_exact_past_what_32_bits_hold():
    masks = np.broadcast_to(np.zeros(2**24 + 1, np.uint8), (257, 2**24 + 1))
    assert rk.confusion_matrix(masks, masks, 2)[0, 0] == 257 * (2**24 + 1)


def test_255_is_void_unless_it_is_a_class():
    masks = np.array([1, 255], np.uint8)
    assert rk.confusion_matrix(masks, masks, 255).sum() == 1
    assert rk.confusion_matrix(masks, masks, 256).sum() == 2


def test_a_void_prediction_is_a_miss():
    assert rk.mean_iou([1, 255], [1, 1], 2) == 0.5
    assert math.isnan(rk.mean_iou([0], [255], 3))


@pytest.mark.parametrize(
    ("value", "dtype"),
    [(3, "u1"), (-1, "i1"), (256, "i2"), (65536, "i4"), (2**32 + 255, "i8"), (-(2**63), "i8")],
)
@pytest.mark.parametrize("length", [1, 500])
def test_a_value_outside_the_classes_is_named(simd_target, value, dtype, length):
    good = labels(np.random.default_rng(0), 50_000, 3, None, dtype, length)
    bad = good.copy()
    bad[-7] = value
    with pytest.raises(ValueError, match=f"pred holds {value}, but the classes are 0 to 2"):
        rk.confusion_matrix(bad, good, 3)
    with pytest.raises(ValueError, match=f"truth holds {value},"):
        rk.mean_iou(good, bad, 3)


@pytest.mark.parametrize("dtype", ["u1", "u8"])
def test_the_largest_unsigned_value_is_not_minus_one(dtype):
    masks = np.array([np.iinfo(dtype).max], dtype)
    with pytest.raises(ValueError, match=f"holds {masks[0]}"):
        rk.confusion_matrix(masks, masks, 3, ignore_index=-1)
    with pytest.raises(ValueError, match=f"holds {masks[0]}"):
        rk.SemanticMeter(3, ignore_index=-1, per_image=True).update(masks, masks)


@pytest.mark.parametrize(
    ("pred", "truth", "options", "error", "message"),
    [
        (np.zeros((2, 3), int), np.zeros((3, 2), int), {}, ValueError, "pred has shape"),
        (np.zeros(0, int), np.zeros(0, int), {}, ValueError, "empty"),
        (np.array([np.nan]), np.array([0]), {}, ValueError, "pred must hold whole.*class_axis"),
        ([], [], {}, ValueError, "empty"),
        (np.zeros((3, 2)), np.zeros(2, int), {}, ValueError, "for logits .* give class_axis"),
        (np.zeros(1, "V3"), np.zeros(1, "V3"), {}, TypeError, "pred must hold real numbers"),
        (["a"], ["b"], {}, TypeError, "pred must hold real numbers"),
        ([np.zeros(1, int)], 0, {}, ValueError, "list of images"),
        ([0], [0], {"num_classes": 0}, ValueError, "num_classes must be from 1 to 10000"),
        ([0], [0], {"num_classes": 10**9}, ValueError, "num_classes must be from 1 to 10000"),
        ([0], [0], {"ignore_index": 1.5}, TypeError, "ignore_index"),
        ([[0.1, 0.9]], [0], {"class_axis": 1}, ValueError, "2 scores along axis 1"),
        (0.5, 0, {"class_axis": 0}, ValueError, "pred is one number"),
        ([[0.1, 0.9]], [0], {"class_axis": 2}, ValueError, "class_axis"),
        (np.zeros((3, 0)), np.zeros(0, int), {"class_axis": 0}, ValueError, "empty"),
    ],
)
def test_bad_input(pred, truth, options, error, message):
    with pytest.raises(error, match=message):
        rk.confusion_matrix(pred, truth, **{"num_classes": 3, **options})


@pytest.mark.parametrize("classes", [2, 3, 7, 8, 15, 16, 17, 21, 32, 150])
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_channel_last_logits_pick_the_first_of_equals(simd_target, classes, dtype):
    rng = np.random.default_rng(classes)
    logits = rng.integers(-2 * classes, 0, (3, 200, classes)).astype(dtype)
    logits[0, :2], logits[0, 1, -1] = -np.inf, np.inf
    labels = logits.argmax(-1)
    assert rk.mean_iou(logits, labels, classes, class_axis=-1) == 1
    assert rk.mean_iou(np.moveaxis(logits, -1, 1), labels, classes, class_axis=1) == 1
    for place in 0, classes - 1:
        spoilt = logits.copy()
        spoilt[2, 199, place] = np.nan
        with pytest.raises(ValueError, match="NaN"):
            rk.mean_iou(spoilt, labels, classes, class_axis=-1)


@pytest.mark.parametrize("classes", [2, 21, 60])
@pytest.mark.parametrize("share", [0.05, 0.2, 0.6, 0.9])
def test_speckled_masks_are_counted_exactly(simd_target, classes, share):
    rng = np.random.default_rng(0)
    truth = np.repeat(rng.integers(classes, size=150), 1001)
    pred = np.where(rng.random(truth.size) < share, rng.integers(classes, size=truth.size), truth)
    expected = np.bincount(truth * classes + pred, minlength=classes**2).reshape(classes, classes)
    np.testing.assert_array_equal(rk.confusion_matrix(pred, truth, classes), expected)
