import json

import numpy as np
import pytest

from regionkit.io.crowd import read_crowd
from regionkit.io.files import FileError


def region(kind="rectanglelabels", key="r", **value):
    value = {"x": 10, "y": 20, "width": 30, "height": 40, kind: ["cat"], **value}
    return {"id": key, "type": kind, "original_width": 200, "original_height": 100, "value": value}


def task(*annotations):
    return {"id": 1, "data": {"note": "hi", "img": "/a.jpg"}, "annotations": list(annotations)}


def test_label_studio(read_json):
    crowd = read_json(
        [
            task(
                {"completed_by": 1, "result": [region(), {"type": "choices", "value": {}}]},
                {
                    "completed_by": {"id": 2},
                    "result": [region("rectangle", rectangle=None), region("labels")],
                },
                {"completed_by": 3, "result": [region("polygonlabels")]},
                {"completed_by": 4, "result": []},
                {"completed_by": 5, "result": [region()], "was_cancelled": True},
            )
        ]
    )
    result = crowd.aggregate()
    assert (result.boxes.tolist(), result.images.tolist()) == ([[20, 20, 80, 60]], ["/a.jpg"])
    assert (result.support.tolist(), result.left_out) == ([0.5], 1)
    assert np.asarray(crowd.labels).tolist() == ["cat", "cat", None]


def test_label_studio_turns_boxes_about_their_corner_in_pixels(read_json):
    crowd = read_json(task({"completed_by": 1, "result": [region(rotation=90)]}))
    assert crowd.boxes.tolist() == [[-20, 20, 20, 80]]


def test_a_later_submission_replaces_an_earlier_one(read_json):
    later = {"completed_by": 1, "updated_at": "2024-02", "result": [region(x=50)]}
    earlier = {"completed_by": 1, "updated_at": "2024-01", "result": [region()]}
    result = read_json([task(later, earlier)]).aggregate()
    assert (result.boxes.tolist(), result.left_out) == ([[100, 20, 160, 60]], 1)


def test_people_with_a_label_studio_each_do_not_share_a_vote(tmp_path):
    paths = [tmp_path / "ann.json", tmp_path / "bob.json"]
    for path in paths:
        path.write_text(json.dumps([task({"completed_by": 1, "result": [region()]})]))
    with pytest.raises(FileError, match=r"bob\.json: has annotator 1's work on /a\.jpg, and so"):
        read_crowd(*paths)
    result = read_crowd(*paths, columns={"annotator": ""}).aggregate()
    assert (result.votes.tolist(), sorted(result.annotators.annotator)) == ([2], ["ann", "bob"])


def test_one_export_keeps_the_labels_that_its_tool_told_apart(read_json):
    regions = [region(key=name, rectanglelabels=[name]) for name in ("A", "a")]
    crowd = read_json(task({"completed_by": 1, "result": regions}))
    assert crowd.labels.values().tolist() == ["A", "a"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([task({"completed_by": 1, "result": [region(x="left")]})], "task 1: .*'left'"),
        (
            [task({"result": [region() | {"original_width": None}]})],
            "task 1: has no original_width",
        ),
        ([{"image": "a.jpg", "label": []}], "task 1: .*JSON-MIN"),
        (7, "task 1: does not hold"),
    ],
)
def test_bad_tasks(read_json, content, message):
    with pytest.raises(FileError, match=rf"export\.json: {message}"):
        read_json(content)


def drawn(number, data, *regions):
    """A task on which each region is another person's."""
    work = [{"completed_by": at, "result": [one]} for at, one in enumerate(regions)]
    return {"id": number, "data": data, "annotations": work}


@pytest.mark.parametrize(
    ("data", "to_name"),
    [
        ({"example": "guide.png", "photo": "{}.jpg"}, "image"),
        ({"image": "guide.png", "photo": "{}.jpg"}, "image"),
        ({"mask": "m{}.png", "scan": "{}.jpg"}, "scan"),
    ],
)
def test_the_image_among_a_tasks_data(read_json, data, to_name):
    box = region() | {"to_name": to_name}
    tasks = [drawn(n, {key: text.format(n) for key, text in data.items()}, box) for n in (1, 2)]
    assert read_json(tasks).images.values().tolist() == ["1.jpg", "2.jpg"]


@pytest.mark.parametrize("address", ["https://x/{}.jpg?sig=1", "https://x/{}"])
def test_an_address_beside_an_example(read_json, address):
    tasks = [drawn(n, {"url": address.format(n), "guide": "a.png"}, region()) for n in (1, 2)]
    assert read_json(tasks).images.names.tolist() == [address.format(1), address.format(2)]


def test_a_renamed_tag_shows_the_same_photo(read_json):
    tasks = [drawn(1, {"image": "a.jpg"}, *(region() | {"to_name": n} for n in ("image", "img")))]
    assert read_json(tasks).aggregate().votes.tolist() == [2]


def test_two_tasks_on_one_image_both_count(read_json):
    tasks = [drawn(x, {"image": "a.jpg"}, region(x=x), region(x=x)) for x in (10, 60)]
    assert read_json(tasks).aggregate().votes.tolist() == [2, 2]


def test_two_keys_that_could_be_the_image(read_json):
    tasks = [drawn(n, {"mask": f"m{n}.png", "scan": f"{n}.jpg"}, region()) for n in (1, 2)]
    with pytest.raises(FileError, match="which of mask, scan is the image"):
        read_json(tasks)
    assert read_json(tasks, columns={"image": "scan"}).images.names.tolist() == ["1.jpg", "2.jpg"]


@pytest.mark.parametrize(
    ("data", "field", "targets", "names"),
    [
        ({"left": "l.jpg", "right": "r.jpg"}, "to_name", ["left", "right"], ["l.jpg", "r.jpg"]),
        (
            {"pages": [{"url": "1.jpg"}, {"url": "2.jpg"}]},
            "to_name",
            ["p_0", "p_1"],
            ["1.jpg+2.jpg#p_0", "1.jpg+2.jpg#p_1"],
        ),
        ({"pages": ["1.jpg", "2.jpg"]}, "item_index", [0, 1], ["1.jpg", "2.jpg"]),
    ],
)
def test_several_images_in_one_task(read_json, data, field, targets, names):
    result = read_json([drawn(5, data, *(region() | {field: t} for t in targets))]).aggregate()
    assert (result.images.tolist(), result.support.tolist()) == (names, [0.5, 0.5])


@pytest.mark.parametrize(
    "results",
    [
        [region(rectanglelabels=["scar", "fluid"])],
        [
            region("rectangle"),
            region("labels", labels=["scar"]),
            region("labels", labels=["fluid"]),
        ],
        [region("rectangle"), region("choices", choices=["scar", "fluid"])],
        [region(rectanglelabels=["scar", "fluid"]), region("choices", choices=["blurred"])],
    ],
)
def test_each_label_of_a_region_is_a_finding(read_json, results):
    work = [{"completed_by": person, "result": results} for person in (1, 2)]
    result = read_json([task(*work)]).aggregate()
    assert (sorted(result.labels), result.votes.tolist()) == (["fluid", "scar"], [2, 2])


def test_sizes_that_disagree(read_json):
    def at(width, height):
        other = region() | {"original_width": width, "original_height": height}
        return [drawn(1, {"image": "a.jpg"}, other, region())]

    with pytest.raises(FileError, match="--rescale"):
        read_json(at(100, 80))
    # Label Studio writes 1 for an image that has not loaded yet.
    for crowd in read_json(at(100, 80), rescale=True), read_json(at(1, 1)):
        np.testing.assert_allclose(crowd.boxes, [[20, 20, 80, 60]] * 2)


def test_one_photo_uploaded_twice_to_one_project(read_json):
    tasks = [drawn(n, {"image": f"/data/upload/1/0000000{n}-a.jpg"}, region()) for n in (1, 2)]
    with pytest.raises(FileError, match="--lookalikes"):
        read_json(tasks)
    assert list(read_json(tasks, lookalikes="merge").image_details) == ["a.jpg"]
