import inspect
import warnings

import numpy as np
import pytest
from PIL import Image

from regionkit.datasets.synthetic import make_scene
from regionkit.dropin import py_sod_metrics as ours

FIVE = ["MAE", "Smeasure", "Emeasure", "Fmeasure", "WeightedFmeasure"]
HANDLERS = [name for name in ours.__all__ if name.endswith("Handler") and name != "KappaHandler"]
SCENES = [make_scene(45, 67, seed) for seed in range(3)]
PRED, GT = SCENES[0].saliency, SCENES[0].foreground
PAIRS = [
    *((scene.saliency, scene.foreground) for scene in SCENES),
    (PRED // 3 + 40, SCENES[1].saliency),
    (0 * PRED, GT),
    (0 * PRED + 77, GT),
    (PRED, 0 * GT),
    (PRED, 0 * GT + 100),
    (PRED, 0 * GT + 255),
]


@pytest.fixture(scope="module")
def peer():
    return pytest.importorskip("py_sod_metrics")


def stepped(module, name, pairs, normalize=True, **options):
    with warnings.catch_warnings(action="ignore"):  # the peer's Fmeasure is deprecated
        measure = getattr(module, name)(**options)
    for pred, gt in pairs:
        measure.step(pred=pred, gt=gt, normalize=normalize)
    return measure


def assert_same(found, expected, tolerance=1e-11):
    if isinstance(expected, dict):
        assert list(found) == list(expected)
        for key in expected:
            assert_same(found[key], expected[key], tolerance)
    else:
        assert type(found) is type(expected)
        assert np.shape(found) == np.shape(expected)
        assert expected is None or np.allclose(found, expected, rtol=0, atol=tolerance)


def assert_agrees(peer, name, pairs, tolerance=1e-11, **options):
    found, expected = (stepped(module, name, pairs, **options) for module in (ours, peer))
    assert_same(found.get_results(), expected.get_results(), tolerance)
    for attribute, value in vars(expected).items():
        if isinstance(value, list):
            assert_same(getattr(found, attribute), value, tolerance)


@pytest.mark.parametrize("name", ours.__all__)
def test_signatures(peer, name):
    def parameters(module, method):
        found = inspect.signature(getattr(getattr(module, name), method)).parameters
        return [(p.name, p.kind, p.default) for p in found.values()]

    for method in "__init__", "__call__" if name.endswith("Handler") else "step":
        assert parameters(ours, method) == parameters(peer, method)


@pytest.mark.parametrize("name", FIVE)
@pytest.mark.parametrize(
    "convert",
    [
        lambda pred, gt: (pred, gt),
        lambda pred, gt: (pred.astype(int), gt.astype(float)),
        lambda pred, gt: (pred / 255, gt.astype(np.int32)),
        lambda pred, gt: (pred * np.uint16(1 + 99 * bool(np.ptp(pred))), gt),
        lambda pred, gt: (pred / 9 - 5 * bool(np.ptp(pred)), gt),
        lambda pred, gt: (pred.T > 100, gt.T),
    ],
)
def test_the_five_measures(peer, name, convert):
    assert_agrees(peer, name, [convert(*pair) for pair in PAIRS])


@pytest.mark.parametrize("name", FIVE)
@pytest.mark.parametrize(("dtype", "tolerance"), [("f8", 1e-11), ("f4", 1e-6)])
def test_without_normalizing(peer, name, dtype, tolerance):
    pairs = [((pred / 255).astype(dtype), gt > 128) for pred, gt in PAIRS]
    assert_agrees(peer, name, pairs, tolerance, normalize=False)


def test_weights(peer):
    assert_agrees(peer, "Smeasure", PAIRS, alpha=0.8)
    assert_agrees(peer, "Fmeasure", PAIRS, beta=2)
    assert_agrees(peer, "WeightedFmeasure", PAIRS, beta=0.3)


@pytest.mark.parametrize("name", FIVE)
def test_real_maps(peer, real_data, name):
    root = real_data / "foreground/SOD"
    pairs = [
        [np.asarray(Image.open(root / side / path.name).convert("L")) for side in ("Amulet", "gt")]
        for path in sorted((root / "gt").iterdir())[::20]
    ]
    assert_agrees(peer, name, pairs)


@pytest.mark.parametrize(
    "options",
    [
        {"with_dynamic": True, "with_adaptive": True, "with_binary": True},
        {"with_dynamic": False, "with_adaptive": True},
        {"with_dynamic": True, "with_adaptive": False, "with_binary": True, "sample_based": False},
    ],
)
def test_handlers(peer, options):
    def run(module):
        class MissRate(module.RecallHandler):
            def __call__(self, tp, fp, tn, fn):
                return self.divide(fn, tp + fn)

        handlers = {name: getattr(module, name)(**options) for name in HANDLERS}
        measure = module.FmeasureV2(metric_handlers=handlers)
        measure.add_handler("f1", module.FmeasureHandler(**options, beta=1))
        measure.add_handler("own", MissRate(**options))
        for pair in PAIRS:
            measure.step(*pair)
        lists = {
            name: {k: v for k, v in vars(h).items() if "results" in k}
            for name, h in handlers.items()
        }
        return {"results": measure.get_results(), "lists": lists}

    assert_same(run(ours), run(peer))


@pytest.mark.parametrize("name", FIVE)
def test_input_that_the_peer_misreads(name):
    expected = stepped(ours, name, [(PRED, GT)]).get_results()
    for pair in (PRED, GT > 0), (PRED, GT // 255), (PRED, GT / 255), (np.dstack([PRED] * 3), GT):
        assert_same(stepped(ours, name, [pair]).get_results(), expected, 0)
    with pytest.raises(ValueError, match="no image"):
        stepped(ours, name, []).get_results()


def test_a_centroid_on_the_edge_gives_a_score():
    edge = np.uint8([[0, 0], [0, 255]])
    assert stepped(ours, "Smeasure", [(edge, edge)]).sms == [pytest.approx(1)]


def test_kappa_is_cohens():
    assert ours.KappaHandler(True, True)(40, 10, 930, 20) == pytest.approx(0.7115, abs=1e-4)


@pytest.mark.parametrize(
    ("pair", "normalize", "error"),
    [
        ((PRED, GT > 0), False, TypeError),
        ((PRED / 255, GT), False, TypeError),
        ((PRED / 200, GT > 0), False, ValueError),
        ((PRED * np.nan, GT), True, ValueError),
        ((PRED + np.inf, GT), True, ValueError),
        ((PRED, GT * np.nan), True, ValueError),
        ((PRED, GT.T), True, ValueError),
        (([PRED, PRED], [GT, GT]), True, ValueError),
    ],
)
def test_bad_input(pair, normalize, error):
    with pytest.raises(error):
        stepped(ours, "MAE", [pair], normalize)


def test_a_measure_that_is_not_offered_says_which_are():
    with pytest.raises(AttributeError, match="no 'CamouflageContextMeasure'; it offers MAE"):
        _ = ours.CamouflageContextMeasure
