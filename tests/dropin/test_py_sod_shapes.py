"""The PySODMetrics classes that look at shapes."""

import json
import warnings

import numpy as np
import pytest

from regionkit.dropin import py_sod_metrics as ours
from regionkit.io.grey_maps import read_grey_map
from tests.dropin.test_py_sod_metrics import assert_agrees, assert_same, stepped
from tests.foreground.maps import PAIRS, blobs

BYTES = [(pred, truth * np.uint8(255)) for pred, truth in PAIRS]
# The peer's size-invariant classes fail on a full truth, and where frames cover the map.
FRAMED = [tuple(np.pad(side, 1, "constant") for side in pair) for pair in BYTES[4:14]]


@pytest.fixture
def peer(monkeypatch):
    monkeypatch.setattr(np, "trapz", np.trapezoid, raising=False)  # gone from new NumPy
    with warnings.catch_warnings(action="ignore"):
        yield pytest.importorskip("py_sod_metrics")


@pytest.mark.parametrize(("relax", "epsilon"), [(5, 2.0), (0, 0.0), (1, 3.5)])
def test_hce(peer, relax, epsilon):
    if tuple(map(int, pytest.importorskip("cv2").__version__.split(".")[:2])) < (4, 13):
        pytest.skip("older OpenCV simplifies polygons in another way")
    large = [(blobs((90, 140), s, s), blobs((90, 140), 50 + s, 2 * s)) for s in (1, 2, 4, 9, 30)]
    assert_agrees(
        peer, "HumanCorrectionEffortMeasure", BYTES + large, 0, relax=relax, epsilon=epsilon
    )


@pytest.mark.parametrize("num_levels", [10, 4, 13])
def test_msiou(peer, num_levels):
    pairs = [(pred // 64 * 64, gt) for pred, gt in BYTES[::2]]
    pairs.append((BYTES[0][0].repeat(90, 0).repeat(90, 1), blobs((90, 90), 0, 1)))
    options = {"with_dynamic": True, "with_adaptive": True, "with_binary": True}
    assert_agrees(peer, "MSIoU", pairs, num_levels=num_levels, **options)


@pytest.mark.parametrize("options", [{}, {"alpha": 1.5, "beta2": 0.3}, {"alpha": 14}])
def test_context_measure(peer, options):
    off_the_diagonal = BYTES[:15] + BYTES[16:]
    assert_agrees(peer, "ContextMeasure", off_the_diagonal, 1e-6, **options)


def test_size_invariant_mae(peer):
    assert_agrees(peer, "SizeInvarianceMAE", FRAMED)


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("sample_based", [True, False])
def test_size_invariant_handlers(peer, sample_based, normalize):
    pairs = FRAMED if normalize else [((pred / 255) ** 3, gt > 0) for pred, gt in FRAMED]

    def results(module):
        handlers = {
            name: getattr(module, name)(True, True, with_binary=True, sample_based=sample_based)
            for name in ("FmeasureHandler", "BERHandler")
        }
        name = "SizeInvarianceFmeasureV2"
        found = stepped(module, name, pairs, normalize, metric_handlers=handlers).get_results()
        return {k: v | {"dynamic": np.vstack(v["dynamic"])} for k, v in found.items()}

    assert_same(results(ours), results(peer))


def test_input_that_breaks_the_peer():
    full, diagonal = np.full((9, 9), 255, np.uint8), 255 * np.eye(9, dtype=np.uint8)
    assert stepped(ours, "SizeInvarianceMAE", [(full, full), (diagonal, full)]).maes == [0, 8 / 9]
    assert 0 < stepped(ours, "ContextMeasure", [(full, diagonal)]).scores[0] < 1


def test_published_scores(real_data):
    root = real_data / "foreground"
    for name, known in json.loads((root / "more_scores.json").read_text()).items():
        pair = [read_grey_map(root / f"SOD/{side}/{name}.png") for side in ("DSS", "gt")]
        handler = ours.FmeasureHandler(True, True, with_binary=True)
        measures = {
            "hce": ours.HumanCorrectionEffortMeasure(),
            "msiou_binary": ours.MSIoU(False, False, with_binary=True),
            "msiou_curve": ours.MSIoU(True, True, with_binary=True),
            "si_f": ours.SizeInvarianceFmeasureV2({"f": handler}),
            "si_mae": ours.SizeInvarianceMAE(),
            "context": ours.ContextMeasure(),
        }
        for key in measures.keys() & known:
            measures[key].step(*pair)
            found, expected = (r.get("f", r) for r in (measures[key].get_results(), known[key]))
            for score, value in expected.items():
                assert np.allclose(found[score], value, rtol=0, atol=1e-6), (name, key, score)
