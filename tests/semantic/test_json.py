import json
import pickle

import numpy as np

import regionkit as rk


def test_few_classes_give_the_whole_matrix():
    meter = rk.SemanticMeter(num_classes=3)
    meter.update([0, 2, 2], [0, 1, 1])
    assert meter.result().to_dict()["confusion"] == [[1, 0, 0], [0, 0, 2], [0, 0, 0]]


def test_many_classes_give_only_the_cells_in_use():
    meter = rk.SemanticMeter(num_classes=2001)
    meter.update([0, 2000, 2000], [0, 7, 7])
    result = (meter + pickle.loads(pickle.dumps(meter))).result()
    assert (result.confusion.shape, result.confusion[7, 2000]) == ((2001, 2001), 4)
    assert result.to_dict()["confusion"] == {"truth": [0, 7], "pred": [0, 2000], "pixels": [2, 4]}


def test_json_for_the_most_classes_is_small():
    meter = rk.SemanticMeter(num_classes=10_000)
    meter.update(np.arange(10_000), np.arange(10_000))
    assert len(json.dumps(meter.result().to_dict(), allow_nan=False)) < 10**6
