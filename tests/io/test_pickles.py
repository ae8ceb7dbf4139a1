import io
import os
import pickle

import numpy as np
import pytest

from regionkit.io import pickles

GRID = np.arange(6, dtype=">f4").reshape(2, 3)
CONTENT = {"a": [GRID, GRID.T, GRID[:0], np.int64(5), "é", None], "b": np.array(["x", "yz"])}


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def load(value, protocol=4):
    return pickles.load(io.BytesIO(pickle.dumps(value, protocol)))


@pytest.mark.parametrize("protocol", range(6))
def test_numpys_own_pickles_are_read(protocol):
    np.testing.assert_equal(load(CONTENT, protocol), CONTENT)


def test_what_is_written_names_nothing_private_to_one_numpy():
    pickles.dump({"a": [GRID.T, GRID[:0]]}, file := io.BytesIO())
    assert b"core" not in file.getvalue()
    for content in pickle.loads(file.getvalue()), pickles.load(io.BytesIO(file.getvalue())):
        np.testing.assert_equal(content, {"a": [GRID.T, GRID[:0]]})


def test_no_code_is_run(tmp_path):
    with pytest.raises(ValueError, match=r"asks to run .*mkdir"):
        load({"ids": Call(os.mkdir, str(tmp_path / "made"))})
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("array", [np.array([None]), Call(np.ndarray, (1,), "|O", b"\0" * 8)])
def test_arrays_of_objects_are_refused(array):
    with pytest.raises(ValueError, match="not numbers or text"):
        load(array)


def test_shared_parts_are_not_multiplied():
    nest = []
    for _ in range(10):
        nest = [nest, nest]
    first, second = load(nest)
    assert first is second
