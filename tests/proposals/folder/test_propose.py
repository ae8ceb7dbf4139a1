import json
import os
import pickle
import shutil

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.io.images import read_photo
from regionkit.proposals.folder import FailedPhotosError, evaluate_proposals
from regionkit.proposals.formats import read_proposals
from regionkit.proposals.formats.annotations import read_annotations

OUTPUTS = ["a.npz", "a.pkl", "a.mat", "a.json", "a.csv", "store"]


@pytest.fixture(autouse=True)
def _in_samples(samples, monkeypatch):
    monkeypatch.chdir(samples)


def propose(out=None, images="photos", **options):
    return rk.propose_regions(images, out, mode="single", **options)


def test_each_photo_gets_what_selective_search_gives():
    result = propose(max_boxes=7)
    assert list(result.proposals) == [f"scene{number}" for number in range(4)]
    assert result.num_boxes == sum(len(photo.boxes) for photo in result.proposals.values())
    for name, photo in result.proposals.items():
        alone = rk.selective_search(read_photo(f"photos/{name}.jpg"), "single", 7)
        np.testing.assert_array_equal(photo.boxes, alone.boxes)
        assert photo.size == (160, 120)


@pytest.mark.parametrize("mode", ["single", "fast", "paper-fast"])
def test_scores_fall_strictly_since_detectron2_sorts_by_them(mode):
    [photo] = rk.propose_regions("photos/scene0.jpg", mode=mode).proposals.values()
    assert (np.diff(photo.scores) < 0).all()


@pytest.mark.parametrize("image_list", [None, "annotations.json"])
@pytest.mark.parametrize("out", OUTPUTS)
def test_recall_is_the_same_from_every_output(out, image_list):
    propose(out, image_list=image_list)
    truth = read_annotations("annotations.json").values()
    expected = rk.proposal_recall(
        propose().proposals.values(), [t.boxes for t in truth], [t.labels for t in truth]
    )
    assert evaluate_proposals(out, "annotations.json").curve == expected.curve


def test_an_image_list_gives_the_photos_their_order_and_ids(samples):
    images = [{"id": 5, "file_name": "scene3.jpg"}, {"id": 1, "file_name": "val/scene1.jpg"}]
    (samples / "val.json").write_text(json.dumps({"images": images}))
    propose("a.pkl", image_list="val.json")
    content = pickle.loads((samples / "a.pkl").read_bytes())
    assert (content["ids"], content["names"]) == ([5, 1], ["scene3", "scene1"])
    assert read_proposals("a.pkl")["scene3"].id == 5
    with pytest.raises(ValueError, match="also an input"):
        propose("val.json", image_list="val.json")
    (samples / "val.txt").write_text("scene0\nscene9\n")
    with pytest.raises(ValueError, match="absent: scene9"):
        propose(image_list="val.txt")


def test_two_photos_never_share_a_coco_id(samples):
    for split in "train", "val":
        (samples / "coco" / split).mkdir(parents=True)
        shutil.copy("photos/scene0.jpg", f"coco/{split}/000000000009.jpg")
    with pytest.raises(ValueError, match="share a COCO image id"):
        propose("a.json", "coco")
    assert propose("a.npz", "coco").num_images == 2


@pytest.mark.parametrize("out", OUTPUTS)
def test_one_bad_photo_does_not_cost_the_rest(samples, out):
    (samples / "photos/scene1.jpg").write_bytes(b"not a photo")
    gone = samples / "photos/gone.jpg"
    gone.symlink_to("nowhere") if os.name == "posix" else gone.touch()
    with pytest.raises(FailedPhotosError, match=r"2 of 5 photos failed: .*scene1\.jpg") as raised:
        propose(out)
    assert list(pickle.loads(pickle.dumps(raised.value)).run.failures) == ["gone", "scene1"]
    assert list(read_proposals(out)) == ["scene0", "scene2", "scene3"]

    with pytest.raises(ValueError, match="no proposals for 1 of the images: scene1"):
        evaluate_proposals(out, "annotations.json")
    part = evaluate_proposals(out, "annotations.json", skip_unmatched=True)
    assert (part.num_images, part.skipped) == (3, ["scene1"])
    assert "Left out 1: scene1" in str(part)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [(MemoryError, "needs more memory"), (ZeroDivisionError, "ZeroDivisionError")],
)
def test_any_fault_in_one_photo_is_that_photos_failure(monkeypatch, fault, reason):
    def read(path, upright):
        if "scene1" in path:
            raise fault
        return read_photo(path, upright)

    monkeypatch.setattr("regionkit.proposals.folder.job.read_photo", read)
    with pytest.raises(FailedPhotosError, match=f"1 of 4 .*scene1.jpg: {reason}"):
        propose()


def test_a_run_in_which_every_photo_fails_keeps_the_earlier_file(samples):
    propose("a.csv")
    (samples / "bad.jpg").write_bytes(b"")
    with pytest.raises(FailedPhotosError):
        propose("a.csv", "bad.jpg")
    assert len(read_proposals("a.csv")) == 4


def test_a_bad_option_is_refused_before_anything_is_written(samples):
    with pytest.raises(ValueError, match=r"^max_boxes"):
        propose("store", max_boxes=-1)
    assert not (samples / "store").exists()


@pytest.mark.parametrize("out", ["a.npz", "a.csv"])
def test_a_turned_photo_is_never_scored_against_unturned_objects(out):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(read_photo("photos/scene2.jpg")).save("photos/scene2.jpg", exif=exif)
    assert propose().proposals["scene2"].size == (120, 160)
    propose(out)
    with pytest.raises(ValueError, match=r"scene2 is annotated at 160x120.*--ignore-exif"):
        evaluate_proposals(out, "annotations.json")
    assert evaluate_proposals(out, "annotations.json", skip_unmatched=True).skipped == ["scene2"]
    propose(out, ignore_exif=True)
    assert evaluate_proposals(out, "annotations.json").num_images == 4


def test_a_resized_photo_is_never_scored_against_its_old_objects():
    Image.fromarray(read_photo("photos/scene2.jpg")[::2, ::2]).save("photos/scene2.jpg")
    propose("store")
    with pytest.raises(ValueError, match="annotated at 160x120, but its photo is 80x60"):
        evaluate_proposals("store", "annotations.json")


@pytest.mark.parametrize("key", ["{file_name}", "val/{file_name}", "{id}"])
def test_another_tools_table_pairs_by_file_name_or_by_id(samples, key):
    coco = json.loads((samples / "annotations.json").read_text())
    keys = {image["id"]: key.format(**image) for image in coco["images"]}
    rows = ["{},{},{},{},{}".format(keys[a["image_id"]], *a["bbox"]) for a in coco["annotations"]]
    (samples / "theirs.csv").write_text("\n".join(["image,x,y,w,h", *rows]))
    assert evaluate_proposals("theirs.csv", "annotations.json").abo == pytest.approx(1)


def test_an_export_cannot_replace_its_stores_manifest():
    propose("store", max_boxes=1)
    with pytest.raises(ValueError, match="is also an input"):
        rk.export_proposals("store", "store/store.json")
    assert len(read_proposals("store")) == 4


@pytest.mark.parametrize("out", OUTPUTS)
def test_a_list_of_no_photos_is_refused_and_replaces_nothing(samples, out):
    propose(out, max_boxes=1)
    (samples / "none.json").write_text('{"images": []}')
    with pytest.raises(ValueError, match=r"none\.json: lists no images"):
        propose(out, max_boxes=1, image_list="none.json")
    assert len(read_proposals(out)) == 4


def test_strategies_may_come_from_a_generator():
    once = rk.propose_regions("photos", mode=(rk.Strategy(k=k) for k in (50, 200)))
    assert once == rk.propose_regions("photos", mode=[rk.Strategy(k=50), rk.Strategy(k=200)])


def test_two_keys_for_one_image_are_refused(samples):
    rows = ["scene0.jpg,0,0,9,9", "scene0.png,0,0,9,9"]
    (samples / "theirs.csv").write_text("\n".join(["image,x,y,w,h", *rows]))
    with pytest.raises(ValueError, match=r"theirs\.csv: cannot tell"):
        evaluate_proposals("theirs.csv", "annotations.json", skip_unmatched=True)


@pytest.mark.parametrize(("ids", "expected"), [([0], 0), ([5, 3], 5), ([0, 1], 1), (["a"], "a")])
@pytest.mark.parametrize("is_listed", [True, False])
def test_coco_results_take_a_category_that_the_truth_has(samples, ids, expected, is_listed):
    coco = json.loads((samples / "annotations.json").read_text())
    coco["categories"] = [{"id": key, "name": str(key)} for key in ids if is_listed]
    for at, item in enumerate(coco["annotations"]):
        item["category_id"] = ids[at % len(ids)]
    (samples / "truth.json").write_text(json.dumps(coco))
    propose("store", max_boxes=2)
    rk.export_proposals("store", "a.json", image_list="truth.json")
    exported = (samples / "a.json").read_text()
    propose("a.json", image_list="truth.json", max_boxes=2)
    assert (samples / "a.json").read_text() == exported
    assert {box["category_id"] for box in json.loads(exported)} == {expected}


OTHER_KINDS = {
    "truth.json": lambda path: shutil.copy("annotations.json", path),
    "tasks.json": lambda path: path.write_text('[\n{"id":1,"data":{}}\n]'),
    "truth.csv": lambda path: path.write_text("image,x1,y1,x2,y2\na,0,0,1,1\n"),
    "found.csv": lambda path: path.write_text("image,x1,y1,x2,y2,score,label\n"),
    "model.pkl": lambda path: path.write_bytes(pickle.dumps({"ids": [1], "weights": [2]})),
    "data.npz": lambda path: np.savez(path, names=["a"], features=[1]),
    "notes.npz": lambda path: path.write_text("no archive"),
    "data.mat": lambda path: path.write_bytes(b"MATLAB 5.0 MAT-file".ljust(128)),
}


@pytest.mark.parametrize("name", OTHER_KINDS)
def test_a_file_of_another_kind_is_never_replaced(samples, name):
    OTHER_KINDS[name](path := samples / name)
    before = path.read_bytes()
    propose("store", max_boxes=1)
    with pytest.raises(ValueError, match=f"{name}: exists, and is not a proposal file"):
        propose(name, progress=pytest.fail)
    with pytest.raises(ValueError, match="choose another name"):
        rk.export_proposals("store", name)
    assert path.read_bytes() == before


@pytest.mark.parametrize("out", OUTPUTS[:-1])
def test_an_empty_file_or_an_earlier_output_is_replaced(samples, out):
    (samples / "photos/scene0.jpg").rename(
        samples / "photos" / ('a, "b".jpg' if os.name == "posix" else "a, b.jpg")
    )
    (samples / out).touch()
    for options in {"min_side": 1000}, {"max_boxes": 1}, {"max_boxes": 2}:
        propose(out, **options)
    assert [len(photo.boxes) for photo in read_proposals(out).values()] == [2] * 4
