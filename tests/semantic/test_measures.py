"""The list of measures, and all that reads it."""

import dataclasses
import re
from typing import get_args

import numpy as np
import pytest

import regionkit as rk
from regionkit.semantic.measures import MEASURES, OPTIONAL
from regionkit.semantic.presets import PRESETS, DatasetName

FIELDS = {field.name for field in dataclasses.fields(rk.SemanticResult)}


def test_every_score_is_a_field_with_a_label_of_its_own():
    scores = [score for measure in MEASURES for score in measure.scores]
    assert {score.field for score in scores} <= FIELDS
    assert len({(score.per, score.label) for score in scores}) == len(scores)


def test_help_describes_every_field():
    headings = re.findall(r"(?m)^ {0,4}(\w+(?:, \w+)*)(?: : .*)?$", rk.SemanticResult.__doc__)
    assert set(", ".join(headings).split(", ")) >= FIELDS


@pytest.mark.parametrize("name", OPTIONAL)
def test_an_optional_measure_is_the_same_everywhere(name, samples, command):
    folders, scores = (samples / "semantic/pred", samples / "semantic/truth"), OPTIONAL[name].scores
    result = rk.evaluate_semantic(*folders, 5, per_image=True, **{name: True})
    meters = [rk.SemanticMeter(5, ignore_index=5, **{name: True}) for _ in result.per_image]
    for meter, image in zip(meters, result.per_image, strict=True):
        meter.update(*result.read_masks(image))
    line = "semantic", "--pred", folders[0], "--truth", folders[1], "--num-classes", 5
    flag = f"--{name.replace('_', '-')}"
    for score in scores:
        np.testing.assert_equal(
            getattr(sum(meters).result(), score.field), getattr(result, score.field)
        )
        assert command.json(*line, flag)[score.field] == result.to_dict()[score.field]
        assert command.json(*line)[score.field] is None
        assert score.label in str(result) or getattr(result, score.field) is None
    assert f"Add {OPTIONAL[name].summary}." in " ".join(
        command("semantic", "--help").replace("│", "").split()
    )
    with pytest.raises(ValueError, match=f"differ in {name}"):
        meters[0] + rk.SemanticMeter(5, ignore_index=5)


@pytest.mark.parametrize("keyword", ["boundry", "n_classes"])
def test_an_unknown_keyword_is_named(keyword):
    with pytest.raises(TypeError, match=keyword):
        rk.SemanticMeter(**{keyword: True})
    with pytest.raises(TypeError, match=keyword):
        rk.evaluate_semantic("pred", "truth", **{keyword: True})


def test_every_preset_can_be_named_and_has_an_id_for_each_class():
    assert get_args(DatasetName) == tuple(PRESETS)
    for preset in PRESETS.values():
        assert set(preset.label_ids.values()) - {None} == set(range(len(preset.names)))
