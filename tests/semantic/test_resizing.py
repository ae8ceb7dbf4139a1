from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import regionkit as rk
from regionkit.reference.semantic import bilinear
from regionkit.semantic import devices
from regionkit.semantic.resizing import nearest, upsampled_best_class

SIDES = st.sampled_from([1, 2, 3, 5, 16, 17, 40])


def logits(rng, classes, height, width, noise=0.5):
    """Blocks in which one class leads, under noise."""
    blocks = rng.integers(classes, size=(height // 6 + 1, width // 6 + 1))
    leader = blocks.repeat(6, 0).repeat(6, 1)[:height, :width]
    lead = 4 * (np.arange(classes)[:, None, None] == leader)
    return (lead + noise * rng.standard_normal(lead.shape)).astype(np.float32)


@settings(max_examples=120)
@given(
    st.sampled_from([2, 3, 19, 300]),
    st.tuples(SIDES, SIDES),
    st.tuples(st.integers(1, 70), st.integers(1, 70)),
    st.sampled_from([0.1, 1, 30]),
    st.booleans(),
    st.sampled_from(["planes", "interleaved", "flipped"]),
)
def test_each_pixel_gets_its_best_class(simd_target, classes, small, size, noise, corners, layout):
    scores = logits(np.random.default_rng(0), classes, *small, noise)
    if layout != "planes":
        scores = scores.T.copy().T if layout == "interleaved" else scores[:, ::-1, ::-1]
    labels = upsampled_best_class(scores, 0, size, corners)
    large = bilinear(scores, size, corners)
    chosen = np.take_along_axis(large, labels[None].astype(int), 0)[0]
    np.testing.assert_allclose(chosen, large.max(0), atol=3e-5 * np.abs(scores).max(), rtol=0)


def test_a_class_that_is_best_at_no_corner_can_win_between_them():
    scores = np.array([[[9, 0]], [[0, 9]], [[6, 6]]], np.float32)
    assert upsampled_best_class(scores, 0, (1, 5), True).tolist() == [[0, 0, 2, 1, 1]]


def test_the_first_of_equal_classes_wins_and_masked_ones_never_do():
    scores = np.array([[[-np.inf] * 2], [[4, 0]], [[0, 4]], [[0, 4]]], np.float32)
    assert upsampled_best_class(scores, 0, (1, 5), True).tolist() == [[1, 1, 1, 2, 2]]


class TestWithTorch:
    @pytest.fixture(params=["cpu", "as if on a device", "cuda"])
    def place(self, request):
        torch = pytest.importorskip("torch")
        if request.param == "cuda" and not torch.cuda.is_available():
            pytest.skip("there is no GPU")

        class OnDevice(torch.Tensor):
            is_cpu = False

        if request.param == "as if on a device":
            return lambda array: torch.as_tensor(array).as_subclass(OnDevice)
        return lambda array: torch.as_tensor(array, device=request.param)

    @pytest.mark.parametrize("corners", [False, True])
    @pytest.mark.parametrize("room", [2**29, 4 * 90 * 131 * 3])
    def test_it_equals_interpolate_and_argmax(self, place, corners, room, monkeypatch):
        import torch

        monkeypatch.setattr(devices, "UPSAMPLED_BYTES", room)
        rng = np.random.default_rng(1)
        batch = torch.tensor(np.stack([logits(rng, 7, 23, 33) for _ in range(3)]))
        for scores in batch, batch.bfloat16(), batch.to(memory_format=torch.channels_last):
            large = torch.nn.functional.interpolate(
                scores.float(), (90, 131), mode="bilinear", align_corners=corners
            )
            options = {"class_axis": 1, "resize": True, "align_corners": corners}
            matrix = rk.confusion_matrix(place(scores), place(large.argmax(1)), 7, **options)
            assert matrix.trace() >= matrix.sum() - 1 == 3 * 90 * 131 - 1

    def test_one_channel(self, place):
        scores = logits(np.random.default_rng(2), 3, 12, 18)[:, None] - 2
        truth = place(bilinear(scores, (40, 50)) > 0)
        assert rk.mean_iou(place(scores), truth, 2, threshold=0, resize=True) == 1
        assert rk.mean_iou(place(scores).sigmoid(), place(scores > 0), 2, threshold=0.5) == 1

    @pytest.mark.parametrize("void", [255, -100, 65535, 2**40])
    def test_narrowing_changes_no_label(self, place, void):
        labels = place([0, 1, 1, void])
        assert rk.confusion_matrix(labels, labels, 2, ignore_index=void).tolist() == [
            [1, 0],
            [0, 2],
        ]
        with pytest.raises(ValueError, match="holds 257"):
            rk.mean_iou(place([0, 257]), place([0, 1]), 2)
        with pytest.raises(ValueError, match="whole numbers"):
            rk.mean_iou(place([0, 1]), place([0, 1.5]), 2)

    @pytest.mark.parametrize("options", [{}, {"resize": True}])
    def test_nan_is_refused(self, place, options):
        scores = np.zeros((1, 3, 4, 4), np.float32)
        scores[0, 1, 2, 2] = np.nan
        truth = np.zeros((1, 8, 8) if options else (1, 4, 4), int)
        with pytest.raises(ValueError, match="NaN"):
            rk.mean_iou(place(scores), truth, 3, class_axis=1, **options)


def test_truth_may_be_one_hot_or_a_list_or_have_a_spare_axis():
    rng = np.random.default_rng(3)
    batch = np.stack([logits(rng, 4, 9, 12) for _ in range(2)])
    truth = bilinear(batch, (30, 41)).argmax(1)
    one_hot = np.moveaxis(np.eye(4, dtype=bool)[truth], -1, 1)
    for form in truth, truth[:, None], truth[..., None], one_hot:
        assert rk.mean_iou(batch, form, 4, class_axis=1, resize=True) == 1
    assert rk.mean_iou(np.moveaxis(batch, 1, -1), truth, 4, class_axis=-1, resize=True) == 1
    meter = rk.SemanticMeter(4, per_image=True)
    other = bilinear(batch[1], (25, 19)).argmax(0)
    meter.update(batch, [truth[0], other], class_axis=0, resize=True)
    assert (meter.result().miou, meter.result().images) == (1, 2)


@given(st.integers(1, 700), st.integers(1, 2100))
def test_labels_are_resized_as_pillow_does(size, new_size):
    row = np.arange(size, dtype=np.int32)[None]
    theirs = Image.fromarray(row).resize((new_size, 1), Image.Resampling.NEAREST)
    np.testing.assert_array_equal(nearest(row, (1, new_size)), theirs)


def test_probabilities_are_not_taken_for_logits():
    truth = np.array([0, 0, 1, 1])
    with pytest.raises(ValueError, match="looks like probabilities"):
        rk.mean_iou([0.01, 0.2, 0.7, 0.99], truth, 2, threshold=0)
    assert rk.mean_iou([0, 0, 0.2, 0.99], truth, 2, threshold=1e-9) == 1
    assert rk.mean_iou([0.0, 0.0, 1.0, 1.0], truth, 2, threshold=0) == 1
    assert rk.mean_iou([0.11, 0.12, 0.1, 0.13], truth, 2, threshold=0) == 0.25  # untrained


@pytest.mark.parametrize("class_axis", [None, -1])
def test_one_channel_may_come_last(class_axis):
    scores = logits(np.random.default_rng(2), 3, 12, 18) - 2
    truth = bilinear(scores, (40, 50)) > 0
    options = {"class_axis": class_axis, "threshold": 0, "resize": True}
    assert rk.mean_iou(scores[..., None], truth[..., None], 2, **options) == 1


def test_small_labels():
    labels = np.array([[[0, 1], [2, 1]]] * 2)
    assert rk.mean_iou(labels, labels.repeat(3, 1).repeat(2, 2), 3, resize=True) == 1


@pytest.mark.parametrize(
    ("pred", "truth", "options", "message"),
    [
        ((1, 2, 4, 4), (1, 8, 8), {"class_axis": 1}, "give resize=True"),
        ((3, 2, 4, 4), (4, 8, 8), {"class_axis": 1, "resize": True}, "only their last two axes"),
        ((3, 4, 4), (6, 8, 8), {"resize": True}, "only their last two axes"),
        ((2, 0, 4), (8, 8), {"class_axis": 0, "resize": True}, "only their last two axes"),
        ((4, 4), (4, 4), {"align_corners": True}, "goes with resize"),
        ((1, 1, 4, 4), (1, 4, 4), {"class_axis": 1}, "give threshold"),
        ((1, 2, 4, 4), (1, 4, 4), {"class_axis": 1, "threshold": 0}, "for one channel"),
        ((4, 4), (4, 4), {"threshold": 0.5}, "threshold of 0"),
        ((4, 4), (4, 4), {"threshold": 127}, "from 0 to 1"),
    ],
)
def test_refusals(pred, truth, options, message):
    with pytest.raises(ValueError, match=message):
        rk.mean_iou(np.full(pred, -3.0), np.zeros(truth, int), 2, **options)


@pytest.mark.parametrize("corners", [[], ["--align-corners"]])
@pytest.mark.parametrize("channels", [1, 4])
def test_a_folder_of_small_logits(command, tmp_path, monkeypatch, corners, channels):
    monkeypatch.chdir(tmp_path)
    Path("p").mkdir(), Path("t").mkdir()
    scores = logits(np.random.default_rng(4), 4, 12, 15)[:channels] - 1
    large = bilinear(scores, (50, 61), bool(corners))
    np.save("p/a.npy", scores)
    Image.fromarray(np.uint8(large.argmax(0) if channels > 1 else large[0] > 0)).save("t/a.png")
    options = ["--num-classes", 4] if channels > 1 else ["--num-classes", 2, "--threshold", 0]
    line = ["semantic", "--pred", "p", "--truth", "t", "--class-axis", "0", "--resize"]
    result = command.json(*line, *options, *corners)
    assert (result["miou"], result["resized"]) == (1, 1)
