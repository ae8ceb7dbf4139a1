"""`segment` and `propose` read scientific images as the functions read their arrays."""

import numpy as np
import pytest
import tifffile

import regionkit as rk
from regionkit.datasets.synthetic import make_scene

PHOTO = make_scene(48, 64).photo
HEIGHTS = PHOTO[..., 1].astype(np.int16) * 9 - 400
BANDS = np.dstack([PHOTO, PHOTO[::-1]]).astype(np.uint16) * 16
PAGES = np.moveaxis(BANDS, -1, 0)
WITH_INFRARED = BANDS[..., :4]


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("stored", "tags", "flags", "array", "options"),
    [
        (HEIGHTS, {}, "", HEIGHTS, {}),
        (HEIGHTS / 7, {}, "", HEIGHTS / 7, {}),
        (HEIGHTS, {}, "--value-range -100 900", HEIGHTS, {"value_range": (-100, 900)}),
        (HEIGHTS, {"extratags": [(274, "H", 1, 6)]}, "", np.rot90(HEIGHTS, -1), {}),
        (HEIGHTS, {"extratags": [(274, "H", 1, 6)]}, "--ignore-exif", HEIGHTS, {}),
        (WITH_INFRARED, {}, "", WITH_INFRARED, {}),
        (WITH_INFRARED, {"photometric": "rgb", "extrasamples": [0]}, "", WITH_INFRARED, {}),
        (PAGES, {"photometric": "minisblack", "planarconfig": "separate"}, "", BANDS, {}),
        (PAGES, {}, "--page 4", PAGES[4], {}),
        (PAGES, {}, "--channel-axis 0", BANDS, {}),
        (BANDS, {}, "--channel-axis -1", BANDS, {}),
    ],
)
def test_a_file_gives_the_result_of_its_array(command, stored, tags, flags, array, options):
    tifffile.imwrite("a.tif", stored, **tags)
    command("segment", "a.tif", "--out", "a.png", *flags.split())
    summary = command.json("segment", "a.tif", "--out", "a.npy", *flags.split())
    assert np.array_equal(np.load("a.npy"), rk.felzenszwalb(array, **options))

    command("propose", "a.tif", "--out", "store", "--mode", "single", *flags.split())
    found = rk.selective_search(array, "single", has_alpha=False, **options)
    assert np.array_equal(rk.read_proposals("store")["a"].boxes, found.boxes)
    assert summary["value_range"] == list(found.value_range)


def test_no_data_names_the_file_and_an_option_that_works(command):
    tifffile.imwrite("a.tif", np.where(HEIGHTS > 500, HEIGHTS, np.nan))
    for line in "segment a.tif --out b.png", "propose a.tif --out b.npz":
        message = command.error(*line.split())
        assert "a.tif: image has NaN" in message
        assert "--value-range" in message
        command(*line.split(), "--value-range", 0, 2000)


def test_a_range_is_a_setting_of_a_store_only_if_it_is_stated(command):
    tifffile.imwrite("a.tif", PHOTO)
    line = "propose", "a.tif", "--out", "store", "--mode", "single"
    # Any further key would stop earlier stores from resuming.
    keys = "mode max_boxes min_side max_aspect working_size tiles ranking seed trees ignore_exif"
    assert list(command.json(*line)["settings"]) == [*keys.split(), "regionkit"]
    assert "value_range is None there" in command.error(*line, "--value-range", 0, 99)


@pytest.mark.parametrize("flags", ["--value-range 9 0", "--page -1", "--page 0 --channel-axis 0"])
def test_a_bad_option_is_one_error(command, flags):
    tifffile.imwrite("a.tif", PHOTO)
    assert "failed" not in command.error("propose", "a.tif", "--out", "a.npz", *flags.split())
