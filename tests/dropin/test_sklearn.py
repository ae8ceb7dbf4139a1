import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from regionkit.dropin import sklearn as ours

peer = pytest.importorskip("sklearn.metrics")

LABEL_SETS = [[0, 1], [1], [0], [-1, 1], [0, 2], [0, 1, 2, 3], [-5, 0, 255, 10**12], [False, True]]
LABEL_SETS += [[0.0, 1.0, 4.0], ["ant", "bird", "cat"]]


def outcome(function, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return function(*arguments, **options), {warning.category for warning in caught}
        except ValueError:
            return None, "refused"


def assert_same(name, *arguments, **options):
    (got, our_warnings), (expected, their_warnings) = (
        outcome(getattr(module, name), *arguments, **options) for module in (ours, peer)
    )
    assert our_warnings == their_warnings
    assert type(got) is type(expected)
    if expected is not None:
        np.testing.assert_allclose(got, expected, rtol=1e-12, strict=True)


@st.composite
def problems(draw, columns=()):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    values = [0, 1] if columns else draw(st.sampled_from(LABEL_SETS))
    size = draw(st.sampled_from([1, 3, 200]))
    known = range(*columns) if columns else [*values, values[-1] * 2 + values[-1]]
    weights = [None, rng.random(size), rng.integers(1, 4, size)]
    return rng.choice(values, (2, size, *columns)), {
        "labels": draw(st.none() | st.lists(st.sampled_from(known), min_size=1, unique=True)),
        "sample_weight": weights[draw(st.integers(0, 2))],
    }


@settings(max_examples=150)
@given(problems(), st.sampled_from([None, "true", "pred", "all"]))
def test_confusion_matrix(problem, normalize):
    assert_same("confusion_matrix", *problem[0], normalize=normalize, **problem[1])


@settings(max_examples=300)
@given(
    problem=problems() | problems(columns=(3,)),
    average=st.sampled_from(ours.AVERAGES),
    pos_label=st.sampled_from([1, 0, 2]),
    zero_division=st.sampled_from(["warn", 0, 1.0]),
)
def test_jaccard_score(problem, average, pos_label, zero_division):
    options = {"average": average, "pos_label": pos_label, "zero_division": zero_division}
    assert_same("jaccard_score", *problem[0], **options, **problem[1])


def test_lists_columns_and_text_objects():
    pandas = pytest.importorskip("pandas")
    assert_same("confusion_matrix", [2, 0, 2], np.array([[0], [0], [2]], np.uint8))
    text = pandas.Series(["cat", "ant", "cat"])
    assert_same("jaccard_score", text, ["cat", "cat", "cat"], pos_label="cat")


@pytest.mark.parametrize("name", ["confusion_matrix", "jaccard_score"])
@pytest.mark.parametrize(
    ("true", "pred", "options"),
    [
        ([0, 1], [0], {}),
        ([], [], {}),
        ([0.5, 1], [0, 1], {}),
        ([np.nan, 1], [0, 1], {}),
        (["a"], [0], {}),
        ([[0, 2], [1, 3]], [[0, 2], [1, 3]], {}),
        ([0, 1], [0, 1], {"sample_weight": [1]}),
        ([0, 1], [0, 1], {"sample_weight": [1, np.inf]}),
    ],
)
def test_bad_input(name, true, pred, options):
    with pytest.raises(ValueError, match=r"y_true|sample_weight"):
        getattr(ours, name)(true, pred, **options)


def test_real_masks(real_data):
    paths = sorted((real_data / "semantic/camvid11/testannot").iterdir())[:2]
    true, pred = (np.asarray(Image.open(path)).ravel() for path in paths)
    assert_same("confusion_matrix", true, pred, labels=range(11))
    assert_same("jaccard_score", true, pred, average="macro")


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
@pytest.mark.parametrize("kind", [list, pd.Series, pd.Categorical, lambda x: np.array(x, object)])
def test_a_missing_text_label_is_refused(kind, missing):
    with pytest.raises(ValueError, match="y_true mixes text with numbers or missing values"):
        ours.jaccard_score(kind(["a", missing, "b"]), ["a", "b", "b"], average="macro")


@pytest.mark.parametrize("kind", [np.array, pd.Series])
def test_weights_may_be_objects(kind):
    weights = kind([1, 2.5, 3], dtype=object)
    matrix = ours.confusion_matrix([0, 1, 1], [0, 1, 0], sample_weight=weights)
    assert matrix.tolist() == [[1, 0], [3, 2.5]]
