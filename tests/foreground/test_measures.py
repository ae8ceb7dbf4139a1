"""A measure says everything about itself, and the rest of the package reads that."""

import numpy as np
import pytest

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.foreground import scorer
from regionkit.foreground.measures import LABELS, MEASURES
from regionkit.foreground.measures.measure import Measure
from regionkit.report.foreground_tables import write_table


def test_names_and_labels_are_distinct():
    assert len({measure.name for measure in MEASURES}) == len(MEASURES)
    assert len(set(LABELS.values())) == sum(len(measure.labels()) for measure in MEASURES)


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.name)
def test_each_measure_reaches_the_folder_run_and_the_tables(samples, measure):
    root = samples / "foreground"
    found = rk.evaluate_foreground(
        [root / "truth", root / "blurry"], root / "truth", metrics=list(measure.labels())
    )
    assert list(found[0].scores) == list(measure.labels())
    write_table(root / "table.md", found)
    header, _, perfect, _ = (root / "table.md").read_text("utf-8").splitlines()[2:6]
    arrow = " ↓ | " if measure.lower_is_better else " ↑ | "
    assert header == f"| Method | {arrow.join(measure.labels().values())}{arrow}".rstrip()
    assert perfect.split(" | ")[1].startswith("**")


def test_a_measure_may_count_pixels(monkeypatch):
    def wrong_pixels(pair):
        return np.count_nonzero((pair.pixels > pair.full_scale / 2) != pair.truth.mask())

    monkeypatch.setattr(scorer, "MEASURES", [Measure("wrong", "wrong pixels", wrong_pixels)])
    monkeypatch.setitem(scorer._METRICS, "wrong", ["wrong"])
    scenes = [make_scene(90, 120, seed) for seed in range(3)]
    meter = rk.ForegroundMeter("wrong")
    for scene in scenes:
        meter.update(255 - scene.saliency, scene.foreground)
    counts = [np.sum((scene.saliency < 128) != (scene.foreground > 0)) for scene in scenes]
    assert meter.result().wrong == np.mean(counts) > 1000
