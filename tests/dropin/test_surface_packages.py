"""The drop-ins for MedPy and MONAI against those packages."""

import inspect

import numpy as np
import pytest

from regionkit.dropin import medpy, monai

peer_warnings = pytest.mark.filterwarnings("ignore")


def masks(shape, seed=0):
    rng = np.random.default_rng(seed)
    pred, truth = rng.random((2, *shape)) < rng.choice([0.05, 0.9], (2, *[1] * len(shape)))
    pred.flat[0] = truth.flat[-1] = True
    return pred, truth


@peer_warnings
@pytest.mark.parametrize(
    ("ours", "name"), [(medpy, "medpy.metric.binary"), (monai, "monai.metrics")]
)
def test_signatures(ours, name):
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    peer = pytest.importorskip(name)
    for function in ours.__all__:
        assert parameters(getattr(ours, function)) == parameters(getattr(peer, function))


@peer_warnings
@pytest.mark.parametrize("shape", [(70,), (20, 70), (1, 9, 9), (8, 9, 10)])
@pytest.mark.parametrize("connectivity", [0, 1, 2, 3])
def test_medpy(shape, connectivity):
    peer = pytest.importorskip("medpy.metric.binary")
    for seed, spacing in enumerate([None, 0.7, (2.5, 0.6, 1.1)[: len(shape)]] * 2):
        pred, truth = masks(shape, seed)
        for name in medpy.__all__:
            arguments = pred * 0.5, truth * 7, *([] if name in "dc jc" else [spacing, connectivity])
            expected = getattr(peer, name)(*arguments)
            assert getattr(medpy, name)(*arguments) == pytest.approx(expected, rel=1e-11)


def test_medpy_on_empty_and_unfit_masks():
    empty, full = np.zeros((4, 4)), np.ones((4, 4))
    assert [f(empty, x) for f in (medpy.dc, medpy.jc) for x in (empty, full)] == [1, 0, 1, 0]
    for pair, which in ((empty, full), "first"), ((full, empty), "second"):
        with pytest.raises(RuntimeError, match=which):
            medpy.hd95(*pair)
    with pytest.raises(ValueError, match="shape"):
        medpy.dc(full, full[0])
    with pytest.raises(ValueError, match="three axes"):
        medpy.hd(*np.ones((2, 2, 2, 2, 2)))


@peer_warnings
@pytest.mark.parametrize("sides", [(12, 70), (6, 7, 8)])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("compute_hausdorff_distance", {}),
        ("compute_hausdorff_distance", {"percentile": 95, "ignore_index": 2}),
        ("compute_hausdorff_distance", {"percentile": 0, "include_background": True}),
        ("compute_hausdorff_distance", {"percentile": 40, "directed": True}),
        ("compute_average_surface_distance", {}),
        ("compute_average_surface_distance", {"symmetric": True, "ignore_index": 1}),
        ("compute_surface_dice", {"class_thresholds": [0.8, 2, 0]}),
        ("compute_surface_dice", {"class_thresholds": [1, 2, 1], "ignore_index": 2}),
        ("compute_surface_dice", {"class_thresholds": [1, 2, 1], "ignore_index": 255}),
        ("compute_surface_dice", {"class_thresholds": [1, 2, 1], "use_subvoxels": True}),
    ],
)
def test_monai(name, options, sides):
    peer, torch = pytest.importorskip("monai.metrics"), pytest.importorskip("torch")
    pred, truth = np.random.default_rng(0).random((2, 2, 4, *sides)) < 0.2
    pred[1, 1:3] = truth[1, 2:] = False  # each kind of empty class
    tensors = torch.tensor(pred).float(), torch.tensor(truth).float()
    sizes = [0.8, 1.3, 2.0][: len(sides)]
    for spacing in [
        sizes,
        [sizes, sizes[::-1]],
        *([] if "use_subvoxels" in options else [None, 2]),
    ]:
        ours, theirs = (
            getattr(m, name)(*tensors, spacing=spacing, **options) for m in (monai, peer)
        )
        torch.testing.assert_close(ours, theirs, equal_nan=True)


def test_monai_on_arrays_and_empty_classes():
    pred, truth = np.zeros((2, 1, 3, 4, 4))
    pred[0, 1] = 1
    with pytest.warns(UserWarning, match="has no voxel of class"):
        scores = monai.compute_hausdorff_distance(pred, truth)
    np.testing.assert_array_equal(scores, np.float32([[np.inf, np.nan]]), strict=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: monai.compute_hausdorff_distance(x, x, distance_metric="taxicab"), "euclidean"),
        (lambda x: monai.compute_hausdorff_distance(x, x, spacing=[[1, 1]] * 2), "1 cases"),
        (lambda x: monai.compute_hausdorff_distance(x[0, 0], x[0, 0]), "batch, classes"),
        (lambda x: monai.compute_average_surface_distance(x, x, per_component=True), "supported"),
        (lambda x: monai.compute_surface_dice(x, x, [1, 1]), "class_thresholds has 2"),
    ],
)
def test_monai_refuses(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.ones((1, 2, 4, 4)))
