"""Each export is loaded in the way that its consumer's source does."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.datasets.synthetic import make_scene

NUMBERS = {"2008_000002": 2008000002, "000012": 12, "000005": 5}


@pytest.fixture(autouse=True)
def boxes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    for seed, name in enumerate(NUMBERS):
        Image.fromarray(make_scene(48, 64, seed).photo).save(f"photos/{name}.png")
    Path("trainval.txt").write_text("\n".join(NUMBERS))
    store = rk.propose_regions("photos", "store", mode="single", ignore_exif=True).proposals
    return {name: photo.boxes for name, photo in store.items()}


@pytest.mark.parametrize("source", [["store"], ["photos", "--mode", "single"]])
def test_wetectron_finds_each_line_of_trainval_as_an_integer(command, boxes, source):
    command(
        "propose",
        *source,
        "--out",
        "a.pkl",
        "--format",
        "wetectron",
        "--image-list",
        "trainval.txt",
    )
    content = pickle.loads(Path("a.pkl").read_bytes())
    for name in NUMBERS:
        found = content["boxes"][content["ids"].index(int(name))]
        assert np.array_equal(found, boxes[name] - (0, 0, 1, 1))
        assert np.array_equal(rk.read_proposals("a.pkl")[name].boxes, boxes[name])


def test_pcl_sorts_ids_boxes_and_scores_into_its_datasets_order(boxes):
    rk.export_proposals("store", "a.pkl", format="pcl", image_list="trainval.txt")
    content = pickle.loads(Path("a.pkl").read_bytes())
    for at, name in zip(np.argsort(content["ids"]), sorted(NUMBERS), strict=True):
        assert content["ids"][at] == NUMBERS[name]
        assert len(content["scores"][at]) == len(content["boxes"][at]) == len(boxes[name])


def test_oicr_reads_the_mat_file_in_the_lists_order(boxes):
    scipy_io = pytest.importorskip("scipy.io")
    rk.export_proposals("store", "a.mat", image_list="trainval.txt")
    for name, cell in zip(NUMBERS, scipy_io.loadmat("a.mat")["boxes"].ravel(), strict=True):
        assert np.array_equal(cell[:, [1, 0, 3, 2]] - 1, boxes[name] - (0, 0, 1, 1))


def test_detreg_finds_a_file_by_the_photos_name_up_to_its_first_dot(boxes):
    Path("photos/n01").mkdir()
    Path("photos/000005.png").rename("photos/n01/cat.v2.png")
    for _ in range(2):
        run = rk.propose_regions("photos", "cache", format="detreg", mode="single", max_boxes=30)
    assert run.settings["ignore_exif"]
    assert (found := np.load("cache/cat.npy")).dtype == np.float32
    assert np.array_equal(found, boxes["000005"][:30])


@pytest.mark.parametrize(("format_", "out"), [("detreg", "cache/"), ("wetectron", "a.pkl")])
def test_a_store_of_upright_photos_is_refused_for_tools_that_never_turn_them(format_, out):
    rk.propose_regions("photos", "upright", mode="single")
    with pytest.raises(ValueError, match="--ignore-exif"):
        rk.export_proposals("upright", out, format=format_)
    assert not Path(out).exists()


def test_what_a_consumer_would_misread_is_refused():
    for out, format_, message in (
        ("photos", "detreg", "did not write"),
        ("store", "detreg", "did not write"),
        ("a.npz", "detreg", "is a folder"),
        ("a.npz", "pcl", r"\.pkl"),
        ("a.pkl", "other", "format must be"),
    ):
        with pytest.raises(ValueError, match=message):
            rk.export_proposals("store", out, format=format_)
    Path("photos/000005.b.png").write_bytes(Path("photos/000005.png").read_bytes())
    with pytest.raises(ValueError, match="cannot tell these apart"):
        rk.propose_regions("photos", "cache", format="detreg")
    with pytest.raises(ValueError, match=r"000005\.b has none"):
        rk.propose_regions("photos", "a.pkl", format="pcl")
