import io
import json
import sys
from dataclasses import dataclass

import numpy as np

from regionkit._base.results import Result
from regionkit._base.tables import Table


@dataclass(frozen=True, repr=False, eq=False)
class Scores(Result):
    mean: float
    each: np.ndarray

    def tables(self):
        return [Table("Scores", ["class", "IoU"], [["<b>\x1b", 0.5], ["sky", float("nan")]])]


SCORES = Scores(np.float64(0.5), np.array([0.5, np.nan]))


def test_to_dict_is_strict_json():
    assert json.dumps(SCORES.to_dict(), allow_nan=False) == '{"mean": 0.5, "each": [0.5, null]}'


def test_equal_values_make_equal_results():
    assert Scores(0.5, np.array([0.5, np.nan])) == SCORES != Scores(0.5, np.array([0.5, 0]))


def test_repr_is_brief():
    assert repr(SCORES) == "Scores(mean=0.50000, each=<float64 (2,)>)"


def test_names_stay_text_in_a_terminal_and_a_notebook():
    assert str(SCORES).splitlines() == [
        "Scores",
        "class        IoU",
        "-------  -------",
        "<b>\\x1b  0.50000",
        "sky            -",
    ]
    assert "&lt;b&gt;" in SCORES._repr_html_()
    assert "<b>" not in SCORES._repr_html_()


def test_a_table_prints_where_output_is_not_utf_8(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    print(Table("", ["Dice ↑"], [["é"]]), flush=True)
    assert written.getvalue().split() == [b"Dice", b"?", b"------", b"\xe9"]
