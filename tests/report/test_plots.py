import io
import sys

import numpy as np
import pytest

import regionkit as rk
from regionkit import report

pytest.importorskip("matplotlib")


@pytest.fixture
def scores():
    meter = rk.SemanticMeter(class_names=["$\\oops$", "absent", "road"])
    meter.update([[0, 2, 2, 2, 2]], [[0, 0, 0, 0, 2]])
    return meter.result()


def test_confusion_rows_are_the_true_classes_that_occur(scores):
    figure = report.plot_confusion(scores)
    np.testing.assert_allclose(figure.axes[0].images[0].get_array() ** 2, [[0.25, 0.75], [0, 1]])
    figure.savefig(io.BytesIO())  # would raise if the name were read as mathematics


def test_bars_are_the_classes_iou(scores):
    assert [bar.get_width() for bar in report.plot_class_iou(scores).axes[0].patches] == [0.25] * 2


def test_each_method_has_its_curves_and_its_name(samples):
    methods = {"_a": samples / "foreground/sharp", "b": samples / "foreground/blurry"}
    results = rk.evaluate_foreground(methods, samples / "foreground/truth")
    figure = report.plot_foreground_curves(results)
    assert [text.get_text().strip() for text in figure.legends[0].texts] == ["_a", "b"]
    assert [line.get_ydata().max() for line in figure.axes[2].lines] == [r.e_max for r in results]


def test_recall_is_plotted_against_the_number_of_boxes():
    result = rk.proposal_recall([[[50, 50, 60, 60], [0, 0, 9, 9]]], [[[0, 0, 9, 9]]])
    assert report.plot_recall({"a": result}).axes[0].lines[0].get_xydata().tolist() == [
        [1, 0],
        [2, 1],
    ]


def test_a_missing_extra_is_named(scores, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(ImportError, match="'plot' extra"):
        report.plot_confusion(scores)


def test_recall_results_may_be_keyed_by_numbers():
    result = rk.proposal_recall([[[0, 0, 9, 9]]], [[[0, 0, 9, 9]]])
    [legend] = report.plot_recall({100: result, 200: result}).legends
    assert [text.get_text().strip() for text in legend.texts] == ["100", "200"]
