"""The drop-in's other metrics, and every metric through the code for devices."""

import itertools

import pytest

torch = pytest.importorskip("torch")
torchmetrics = pytest.importorskip("torchmetrics")

from regionkit._core import semantic as core  # noqa: E402
from regionkit.dropin import torchmetrics as ours  # noqa: E402
from regionkit.dropin.torchmetrics import _bases, _device, classification, segmentation  # noqa: E402

CLASSES = 5
IMAGES = {"MeanIoU": {}, "DiceScore": {"average": "weighted"}}


@pytest.fixture(params=["host", "device"])
def where(request, monkeypatch):
    """The code for devices is plain torch, so it runs on the CPU too."""
    if request.param == "device":
        for module in _bases, classification, segmentation:
            monkeypatch.setattr(module, "counter_for", lambda *_: _device)
    torch.manual_seed(0)
    return request.param


def peer(name):
    return getattr(
        torchmetrics.segmentation if name in IMAGES else torchmetrics.classification, name
    )


def assert_same(name, batches, *arguments, **options):
    metrics = [kind(*arguments, **options) for kind in (getattr(ours, name), peer(name))]
    for batch in batches:
        torch.testing.assert_close(*(metric(*batch) for metric in metrics), equal_nan=True)
        for metric in metrics:
            metric.update(*batch)
    torch.testing.assert_close(*(metric.compute() for metric in metrics), equal_nan=True)


def labels(shape=(2, 17, 23)):
    return torch.randint(CLASSES - 1, shape)  # the last class is absent


def one_hot():
    return torch.nn.functional.one_hot(labels(), CLASSES).movedim(-1, 1)


def overlapping():
    return torch.rand(2, CLASSES, 17, 23) > 0.3


def logits():
    return torch.randn(2, CLASSES, 17, 23)


def with_void(target, void):
    return target if void is None else target.masked_fill(torch.rand(target.shape) < 0.2, void)


FORMS = [
    ("index", labels, labels),
    *(("one-hot", *pair) for pair in itertools.product([one_hot, overlapping, logits], repeat=2)),
    *(("mixed", labels, hot) for hot in (one_hot, overlapping, logits)),
    *(("mixed", hot, labels) for hot in (one_hot, overlapping, logits)),
]


@pytest.mark.parametrize(("form", "pred", "truth"), FORMS)
@pytest.mark.parametrize("background", [True, False])
def test_scores_of_images_equal_the_peers(where, form, pred, truth, background):
    batches = [(pred(), truth()) for _ in range(2)]
    options = {"input_format": form, "include_background": background}
    for count, per_class in (CLASSES, False), (CLASSES if form == "index" else None, True):
        assert_same("MeanIoU", batches, count, per_class=per_class, **options)
    for average, level in ("weighted", "samplewise"), (None, "global"):
        assert_same(
            "DiceScore", batches, CLASSES, average=average, aggregation_level=level, **options
        )


@pytest.mark.parametrize("shape", [(7,), (3, 7), (2, 3, 4, 5), (1, 64, 64), (0, 3, 3)])
def test_any_number_of_axes(where, shape):
    batches = [(labels(shape), labels(shape))]
    assert_same("MeanIoU", batches, CLASSES, per_class=True, input_format="index")
    assert_same("MulticlassConfusionMatrix", batches, CLASSES)


@pytest.mark.parametrize("void", [None, 0, 255, -1, CLASSES])
@pytest.mark.parametrize("pred", [labels, logits])
@pytest.mark.parametrize("validate", [True, False])
def test_matrices_equal_the_peers(where, void, pred, validate):
    batches = [(pred(), with_void(labels(), void)) for _ in range(2)]
    options = {"ignore_index": void, "validate_args": validate}
    assert_same("MulticlassConfusionMatrix", batches, CLASSES, **options)
    assert_same("MulticlassConfusionMatrix", batches, CLASSES, normalize="all", **options)
    assert_same("JaccardIndex", batches, "multiclass", num_classes=CLASSES, **options)


@pytest.mark.parametrize("void", [None, 0, 255])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("validate", [True, False])
def test_binary_iou_equals_the_peers(where, void, dtype, validate):
    target = with_void(labels() % 2, void)
    scores = torch.rand(target.shape, dtype=dtype)
    odd_where_void = scores if void is None else scores.masked_fill(target == void, 9)
    batches = [(pred, target) for pred in (labels() % 2, scores, 4 * scores - 2, odd_where_void)]
    assert_same("BinaryJaccardIndex", batches, 0.3, void, validate)
    assert_same("JaccardIndex", batches, "binary", 0.3, ignore_index=void)


def test_the_wrapper_makes_our_classes():
    assert type(ours.JaccardIndex("binary")) is ours.BinaryJaccardIndex
    assert type(ours.JaccardIndex("multiclass", num_classes=3)) is ours.MulticlassJaccardIndex
    assert type(ours.JaccardIndex("multilabel", num_labels=3)) is peer("MultilabelJaccardIndex")


def test_void_predictions_are_misses(where):
    batch = torch.tensor([1, 255, 7], dtype=torch.uint8), torch.tensor([1.0, 1.0, 255.0])
    assert ours.BinaryJaccardIndex(ignore_index=255)(*batch) == 0.5
    assert ours.MulticlassJaccardIndex(3, ignore_index=255)(*batch) == 0.5
    assert ours.MulticlassConfusionMatrix(2, ignore_index=255)(*batch).tolist() == [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    ("pred", "truth", "message"),
    [
        ([2], [0], "pred holds 2"),
        ([3], [0], "pred holds 3"),
        ([0], [-1], "truth holds -1"),
        ([255], [2], "truth holds 2"),
        ([0], [0.5], "whole numbers"),
        ([0, 1], [0], "shape"),
    ],
)
def test_bad_labels_are_refused_and_not_added(where, pred, truth, message):
    for metric in (
        ours.MulticlassJaccardIndex(2, ignore_index=255),
        ours.BinaryJaccardIndex(0.5, 255),
    ):
        with pytest.raises(ValueError, match=message):
            metric.update(torch.tensor(pred), torch.tensor(truth))
        assert not metric.confmat.any()


def test_a_spare_axis_is_allowed(where):
    target = labels() % 2
    assert ours.MulticlassJaccardIndex(CLASSES)(target, target[:, None]) == 1
    assert ours.BinaryJaccardIndex()(target[:, None] - 0.5, target) == 1


def test_nan_is_refused(where):
    with pytest.raises(ValueError, match="NaN"):
        ours.MulticlassJaccardIndex(2)(torch.tensor([[0, torch.nan]]), torch.tensor([0]))
    with pytest.raises(ValueError, match=r"NaN|nan"):
        ours.BinaryJaccardIndex()(torch.tensor([0.3, torch.nan]), torch.tensor([0, 1]))


@pytest.mark.parametrize("name", IMAGES)
def test_images_that_do_not_fit_their_format_are_refused(where, name):
    for form, pred, truth in [
        ("index", labels() + 2, labels()),
        ("index", labels(), labels() - 1),
        ("index", labels().float(), labels()),
        ("index", one_hot(), labels()),
        ("mixed", labels(), labels()),
        ("mixed", one_hot(), labels() + 2),
        ("mixed", one_hot()[:, 1:], labels()),
        ("one-hot", logits()[:, :1], one_hot()[:, :1]),
    ]:
        with pytest.raises((ValueError, RuntimeError)):
            getattr(ours, name)(CLASSES, input_format=form).update(pred, truth)


def test_labels_are_not_taken_for_one_hot():
    with pytest.raises(ValueError, match='input_format="index"'):
        ours.MeanIoU(CLASSES).update(labels(), labels())


def test_only_the_checks_wait_for_a_device():
    """A meta tensor has no values, so anything that needs one on the host fails."""
    index, hot, scores = (make().to("meta") for make in (labels, one_hot, logits))
    unchecked = {"ignore_index": 255, "validate_args": False}
    for metric, batch in [
        (ours.MeanIoU(CLASSES, input_format="index"), (index, index)),
        (ours.MeanIoU(CLASSES), (scores, hot)),
        (ours.DiceScore(CLASSES), (hot, hot)),
        (ours.MulticlassJaccardIndex(CLASSES, **unchecked), (scores, index)),
        (ours.BinaryJaccardIndex(**unchecked), (scores[:, 0], index)),
    ]:
        metric.to("meta").update(*batch)
        assert metric.update_count == 1


def test_a_device_sums_its_cells_as_the_core_does():
    cells = _device.confusion(
        with_void(labels(), 255), with_void(labels(), 255), CLASSES, 255, True
    )
    assert _device.class_areas(cells).tolist() == core.areas(cells.numpy())[[0, 1, 3]].tolist()


def test_they_work_together_in_a_collection(where):
    def collection(kind):
        index = {"num_classes": CLASSES, "input_format": "index"}
        return torchmetrics.MetricCollection(
            [
                kind("MeanIoU")(**index),
                kind("DiceScore")(**index),
                kind("JaccardIndex")("multiclass", num_classes=CLASSES),
                kind("MulticlassConfusionMatrix")(CLASSES),
            ]
        )

    both = collection(vars(ours).get), collection(peer)
    for batch in [(labels(), labels()) for _ in range(3)]:
        for metrics in both:
            metrics.update(*batch)
        torch.testing.assert_close(*(metrics(*batch) for metrics in both))
    torch.testing.assert_close(*(metrics.compute() for metrics in both))
    assert both[0].compute_groups == both[1].compute_groups
