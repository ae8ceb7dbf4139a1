import copy
import inspect
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regionkit.datasets.synthetic import make_crowd
from regionkit.dropin import ensemble_boxes as ours
from regionkit.reference import detections as reference

CONF_TYPES = "avg", "max", "box_and_model_avg", "absent_model_aware_avg"
WEIGHTS = [2, 1, 0.5]
CALLS = [
    *(("weighted_boxes_fusion", {"conf_type": kind, "weights": WEIGHTS}) for kind in CONF_TYPES),
    ("weighted_boxes_fusion", {}),
    ("weighted_boxes_fusion", {"allows_overflow": True, "iou_thr": 0.2, "skip_box_thr": 0.3}),
    ("non_maximum_weighted", {}),
    ("non_maximum_weighted", {"weights": WEIGHTS, "iou_thr": 0.3, "skip_box_thr": 0.3}),
    ("nms", {}),
    ("nms", {"weights": WEIGHTS, "iou_thr": 0.2}),
    ("soft_nms", {}),
    ("soft_nms", {"sigma": 0.1, "thresh": 0.1, "weights": WEIGHTS}),
    ("soft_nms", {"method": 1, "iou_thr": 0.3, "thresh": 0.2}),
]
FUNCTIONS = [getattr(ours, name) for name in ours.__all__]
BOX = [0.1, 0.1, 0.5, 0.5]


@pytest.fixture(scope="module")
def peer():
    with warnings.catch_warnings(action="ignore"):
        return pytest.importorskip("ensemble_boxes")


def outputs(seed, objects, classes):
    """Three models' lists. Some boxes cross the image's edge."""
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, 0.9, (objects, 2))
    truth = np.hstack([corners, corners + rng.uniform(0.05, 0.3, corners.shape)])
    boxes, models, target = make_crowd(truth, 3, seed)
    columns = boxes, rng.random(len(boxes)), target % classes
    return [[column[models == model] for model in range(3)] for column in columns]


def assert_same(result, expected):
    for array, other in zip(result, expected, strict=True):
        assert (array.dtype, array.shape) == (other.dtype, other.shape)
        assert_allclose(array, other, atol=1e-5, rtol=0)


@pytest.mark.parametrize(("name", "options"), CALLS)
def test_it_equals_the_package(peer, name, options):
    for seed, objects, classes in (0, 5, 1), (1, 40, 3), (2, 100, 1):
        lists = outputs(seed, objects, classes)
        lists[0][0][:2] = lists[0][0][:2, ::-1]  # swapped corners
        lists[0][1][0, 2] = lists[0][1][0, 0]  # no area
        before = copy.deepcopy(lists)
        result = getattr(ours, name)(*lists, **options)
        np.testing.assert_equal(lists, before)
        with warnings.catch_warnings(action="ignore"):
            assert_same(result, getattr(peer, name)(*lists, **options))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_it_has_the_packages_signature(peer, function):
    def described(signature):
        return [(name, parameter.default) for name, parameter in signature.parameters.items()]

    theirs = inspect.signature(getattr(peer, function.__name__))
    assert described(inspect.signature(function)) == described(theirs)


@pytest.mark.parametrize("objects", [10, 100])
def test_it_equals_the_reference(objects):
    boxes, scores, labels = outputs(3, objects, 1)
    boxes = [own.clip(0, 1) for own in boxes]
    given = list(map(reference.Detection, np.vstack(boxes).tolist(), np.hstack(scores)))

    def check(result, expected, is_sorted=True):
        expected = sorted(expected, key=lambda d: -d.score) if is_sorted else expected
        assert_allclose(np.c_[result[:2]], [[*box, score] for box, score in expected], atol=1e-6)

    lists = boxes, scores, labels
    check(ours.weighted_boxes_fusion(*lists), reference.weighted_boxes_fusion(given, [1] * 3, 0.55))
    check(ours.non_maximum_weighted(*lists), reference.non_maximum_weighted(given, 0.55))
    for method in 1, 2, 3:
        expected = reference.suppress(given, method, 0.5, 0.5, 0 if method == 3 else 0.1)
        check(ours.nms_method(*lists, method, thresh=0.1), expected, is_sorted=False)


def test_it_equals_the_package_on_real_detectors(peer, real_data):
    from bench.fusion import detectors, each_image, same_boxes

    calls = detectors().calls()[::10]
    for name in "weighted_boxes_fusion", "non_maximum_weighted", "nms", "soft_nms":
        assert same_boxes(*(each_image(getattr(module, name), calls) for module in (ours, peer)))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_lists_other_types_and_pixels(function):
    boxes, scores, labels = outputs(4, 10, 2)
    lists = [own.clip(0, 1) for own in boxes], scores, labels
    expected = function(*lists)
    for form in np.ndarray.tolist, list, np.float32, np.asfortranarray, lambda a: a.astype(">f8"):
        result = function(*([form(own) for own in column] for column in lists))
        assert_allclose(np.c_[result], np.c_[expected], atol=1e-6)
    assert_allclose(
        function([own * 640 for own in lists[0]], *lists[1:])[0], expected[0] * 640, 1e-6
    )


@pytest.mark.parametrize("function", FUNCTIONS)
def test_models_that_found_nothing(function):
    assert function([[], [BOX]], [[], [0.5]], [[], [3]])[2].tolist() == [3]
    for lists in ([[], np.zeros((0, 4))], [[], []], [[], []]), ([], [], []):
        assert [array.shape for array in function(*lists)] == [(0, 4), (0,), (0,)]


def test_tensors():
    torch = pytest.importorskip("torch")
    lists = [torch.tensor([BOX], requires_grad=True)], [torch.ones(1)], [torch.tensor([2])]
    assert [array.dtype for array in ours.nms(*lists)] == [np.float32, np.float32, np.int64]


@pytest.mark.parametrize("kind", CONF_TYPES)
def test_scores_of_zero_give_the_plain_mean(kind):
    lists = [[BOX], [[0.1, 0.1, 0.5, 0.6]]], [[0], [0]], [[1], [1]]
    result = ours.weighted_boxes_fusion(*lists, conf_type=kind)
    assert_allclose(np.c_[result], [[0.1, 0.1, 0.5, 0.55, 0, 1]])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"boxes_list": [[BOX[:3]]]}, "rows of four numbers"),
        ({"boxes_list": [BOX]}, "rows of four numbers"),
        ({"boxes_list": [np.ones((4, 1))]}, "rows of four numbers"),
        ({"scores_list": [[0.5, 0.5]]}, "model 0 has 1 boxes, 2 scores"),
        ({"scores_list": [[np.nan]]}, "scores must be finite"),
        ({"scores_list": [[-1]], "skip_box_thr": -2}, "must not be negative"),
        ({"labels_list": [["cat"]]}, "labels must be a list of numbers"),
        ({"labels_list": []}, "one entry for each model"),
        ({"weights": [1, 2]}, "weights must have one entry"),
        ({"weights": [0]}, "all zero"),
        ({"conf_type": "mean"}, "conf_type must be one of"),
    ],
)
def test_bad_input_is_named(changes, message):
    lists = {"boxes_list": [[BOX]], "scores_list": [[0.5]], "labels_list": [[1]]}
    with pytest.raises(ValueError, match=message):
        ours.weighted_boxes_fusion(**lists | changes)
