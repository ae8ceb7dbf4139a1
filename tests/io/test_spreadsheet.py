import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regionkit.io.spreadsheet import as_text, from_text


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx", "\r=1", "-"])
def test_formulas_are_guarded(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["", "-3", "+1.5", "-1e-3", "007", "cat", "a=b", "'tis"])
def test_numbers_and_words_stay_as_written(cell):
    assert as_text(cell) == from_text(cell) == cell


@settings(max_examples=300)
@given(st.text("'=-+@ \t1.a", max_size=5))
def test_every_cell_comes_back(cell):
    assert from_text(as_text(cell)) == cell
