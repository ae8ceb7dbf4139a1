import json
from pathlib import Path

import numpy as np
import pytest

import regionkit as rk
from regionkit.io.names import match_names
from regionkit.proposals.formats import PhotoProposals
from regionkit.proposals.formats.files import write_proposals

PADDED = ["0001", "0002", "0003"]
COCO_STYLE = [f"{number:012}" for number in (1, 2, 3)]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def score(names, ids, keys, out="a.csv", column="image", **options):
    """Give each image a box of its own, under its key: the right pairing scores 1."""
    images = [{"id": key, "file_name": f"{name}.jpg"} for name, key in zip(names, ids, strict=True)]
    objects = [
        {"image_id": key, "category_id": 1, "bbox": [10 * at, 0, 5, 5]}
        for at, key in enumerate(ids)
    ]
    Path("truth.json").write_text(json.dumps({"images": images, "annotations": objects}))
    photos = [
        PhotoProposals(key, np.array([[10 * at, 0, 10 * at + 5, 5]]), np.ones(1), (99, 9), key)
        for at, key in enumerate(keys)
    ]
    write_proposals(out, photos)
    if column != "image":
        Path(out).write_text(Path(out).read_text().replace("image", column))
    try:
        return rk.evaluate_proposals(out, "truth.json", **options).abo
    finally:
        Path(out).unlink()


@pytest.mark.parametrize(
    ("names", "ids", "keys", "out"),
    [
        (PADDED, [3, 1, 2], PADDED, "a.csv"),
        (PADDED, [3, 1, 2], [3, 1, 2], "a.json"),
        (PADDED, [1, 2, 3], "123", "a.csv"),
        (PADDED, [7, 8, 9], "123", "a.csv"),
        (PADDED, [7, 8, 9], "789", "a.csv"),
        ("123", [1, 2, 3], "123", "a.csv"),
        ("123", [3, 1, 2], "123", "a.pkl"),
        ("123", [3, 1, 2], [3, 1, 2], "a.json"),
        ("123", [3, 1, 2], ["1.jpg", "2.jpg", "3.jpg"], "a.csv"),
        (COCO_STYLE, [2, 3, 4], [2, 3, 4], "a.json"),
        (COCO_STYLE, [7, 8, 9], [1, 2, 3], "a.json"),
        ([f"COCO_val2014_{name}" for name in COCO_STYLE], [3, 1, 2], COCO_STYLE, "a.npz"),
        (["a/01", "b/01", "c/01"], [1, 2, 3], [1, 2, 3], "a.json"),
    ],
)
def test_one_sensible_reading_is_taken(names, ids, keys, out):
    assert score(names, ids, keys, out) == 1


@pytest.mark.parametrize(
    ("names", "ids", "keys", "meant", "options"),
    [
        (PADDED, [3, 1, 2], "123", "name", {}),
        (PADDED, [3, 1, 2], "312", "id", {}),
        (PADDED, [2, 3, 4], "123", "name", {"skip_unmatched": True}),
        (["v/01", "v/02", "v/03"], [3, 1, 2], "123", "name", {}),
        ("012", [1, 2, 3], "123", "id", {"skip_unmatched": True}),
        ("123", [3, 1, 2], "312", "id", {"column": "image_id"}),
        ("123", [3, 1, 2], "123", "name", {}),
        ("12", [2, 1], "21", "id", {}),
        ("123", "312", "312", "id", {"out": "a.json"}),
        (COCO_STYLE, [3, 1, 2], [1, 2, 3], "name", {"out": "a.json"}),
    ],
)
def test_two_readings_are_refused_until_one_is_chosen(names, ids, keys, meant, options):
    with pytest.raises(ValueError, match="--pair-by name or --pair-by id"):
        score(names, ids, keys, **options)
    assert score(names, ids, keys, pair_by=meant, **options) == 1


@pytest.mark.parametrize(("keys", "out"), [("123", "a.npz"), ("123", "a.pkl"), (PADDED, "a.csv")])
def test_a_photos_name_is_not_taken_for_an_id(keys, out):
    with pytest.raises(ValueError, match="no proposals for 3"):
        score("abc", [1, 2, 3], keys, out)


@pytest.mark.parametrize(("names", "ids"), [(["a", "b"], ["c", "a"]), (["a", "x/a"], [1, 2])])
def test_an_image_that_is_not_listed_keeps_its_proposals(names, ids):
    Path("list.txt").write_text(names[1])
    with pytest.raises(ValueError, match="no proposals for 1"):
        score(names, ids, "a", "a.npz", image_list="list.txt")
    with pytest.raises(ValueError, match="no proposals for 1"):
        score(names, ids, "a", image_list="list.txt", pair_by="name")
    with pytest.raises(ValueError, match="no proposals for 1" if 1 in ids else "--pair-by name or"):
        score(names, ids, "a", image_list="list.txt")


def test_frames_of_many_videos_match_without_comparing_every_pair():
    names = [f"video{number}/00000" for number in range(50_000)]
    longer = [f"JPEGImages/{name}" for name in names]
    assert match_names(names, set(longer)) == dict(zip(names, longer, strict=True))
    assert match_names(longer, set(names)) == dict(zip(longer, names, strict=True))
