import math
import pickle
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from regionkit.foreground.exact_means import ExactMeans

LARGEST = sys.float_info.max
scores = st.floats(0, 1) | st.floats(-1e4, 1e4) | st.floats(-1e306, 1e306)


def added(values):
    means = ExactMeans({"one": (), "curve": (5,)})
    for value in values:
        means.add({"one": value, "curve": np.array([1, value, 0, -value, value])})
    return means


@given(st.lists(scores, min_size=1, max_size=40), st.integers(0, 40), st.randoms())
@example([25.0], 0, None)
@example([1e300, 1.0, 5e-324, -1e300, -1.0], 2, None)
@example([1.0, 2.0**-53, 2.0**-200], 1, None)  # the last term breaks a tie
@example([LARGEST, LARGEST, -LARGEST], 2, None)
def test_any_scores_in_any_order_and_split(values, at, random):
    expected = float(sum(map(Fraction, values))) / len(values)
    if random:
        assert expected == math.fsum(values) / len(values)
        random.shuffle(values)
    merged = added(values[:at])
    merged.merge(pickle.loads(pickle.dumps(added(values[at:]))))
    for means in added(values), merged:
        found = means.means(len(values))
        assert found["one"] == expected
        assert found["curve"].tolist() == [1, expected, 0, -expected, expected]


def test_many_scores():
    rng = np.random.default_rng(0)
    values = (rng.normal(size=5000) * 10.0 ** rng.integers(-30, 6, 5000)).tolist()
    assert added(values).means(5000)["one"] == math.fsum(values) / 5000


def test_nan_is_left_out():
    means = added([math.nan, 25.0])
    means.merge(added([50.0, math.nan]))
    assert means.means(4)["curve"].tolist() == [1, 37.5, 0, -37.5, 37.5]
    assert math.isnan(added([math.nan]).means(1)["one"])


def test_values_must_fill_the_sums():
    with pytest.raises(ValueError, match="sums must be"):
        added([]).add({"one": 1.0, "curve": np.zeros(6)})
