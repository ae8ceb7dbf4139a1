"""Folders as 3D Slicer, nnU-Net and the medical challenges leave them, scored and merged."""

from pathlib import Path

import numpy as np
import pytest
import tifffile

import regionkit as rk
from regionkit.io.segments import Segment, read_segments, with_segments
from regionkit.io.volumes import aligned, read_volume

nibabel, nrrd = pytest.importorskip("nibabel"), pytest.importorskip("nrrd")

ORGANS = np.zeros((8, 9, 6), np.uint8)
ORGANS[1:6, 1:6, 1:4] = 1
ORGANS[2:4, 2:4, 2:3] = 2
SWAPPED = np.array([0, 2, 1], np.uint8)[ORGANS]
AFFINE = np.diag([0.8, 0.9, 3, 1])


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new(file):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    return file


def save(file, labels=ORGANS, affine=AFFINE):
    nibabel.Nifti1Image(labels, affine).to_filename(new(file))


def save_segments(folder, labels, *names, case="a"):
    path = Path(new(f"{folder}/{case}.seg.nrrd"))
    nrrd.write(str(path), labels, {"space": "RAS", "space directions": AFFINE[:3, :3]})
    segments = {label: Segment(name, "1 0 0") for label, name in enumerate(names, 1)}
    path.write_bytes(with_segments(path.read_bytes(), segments))


def dice(pred="pred", **options):
    return rk.evaluate_semantic(pred, "truth", 3, surface=True, **options).mean_case_dice


@pytest.mark.parametrize("method", ["majority", "staple"])
@pytest.mark.parametrize(("organ", "lesion"), [("liver", "tumour"), ("肝", "腫瘍")])
def test_segments_are_merged_by_name(method, organ, lesion):
    for case, first, second in ("a", "ann", "bo"), ("b", "bo", "ann"):
        save_segments(first, ORGANS, organ, lesion, case=case)
        save_segments(second, SWAPPED, lesion.upper(), organ, case=case)
    assert rk.merge_masks(["ann", "bo"], "out", method=method).iou.tolist() == [1, 1]
    for file in "out/a.seg.nrrd", "out/b.seg.nrrd":
        np.testing.assert_array_equal(nrrd.read(file)[0], ORGANS)
        assert read_segments(file) == {1: (organ, "1 0 0"), 2: (lesion, "1 0 0")}


def test_a_segment_that_the_first_person_lacks_gets_a_free_label():
    save_segments("ann", ORGANS // 2, "tumour")
    for person in "bo", "cy":
        save_segments(person, ORGANS, "liver", "tumour")
    rk.merge_masks(["ann", "bo", "cy"], "out")
    np.testing.assert_array_equal(read_volume("out/a.seg.nrrd").labels, SWAPPED)
    assert read_segments("out/a.seg.nrrd")[2].name == "liver"


@pytest.mark.parametrize(
    ("names", "message"),
    [(("liver", "tumor"), "nobody has both"), (("tumour", "Segment_2"), "does not name all")],
)
def test_unclear_names_are_refused(names, message):
    save_segments("ann", ORGANS, "liver", "tumour")
    save_segments("bo", ORGANS, *names)
    with pytest.raises(ValueError, match=message):
        rk.merge_masks(["ann", "bo"], "out")
    assert rk.merge_masks(["ann", "bo"], "out", ignore_names=True).iou.tolist() == [1, 1]


def test_segments_are_scored_by_name():
    save_segments("truth", ORGANS, "liver", "tumour")
    save_segments("pred", SWAPPED, "tumour", "liver")
    save_segments("unnamed", ORGANS, "Segment_2", "Segment_1")
    save_segments("other", SWAPPED, "cyst", "liver")
    assert dice() == dice("unnamed") == 1
    volumes = map(read_volume, ["pred/a.seg.nrrd", "truth/a.seg.nrrd"])
    np.testing.assert_array_equal(aligned(*volumes), ORGANS)
    with pytest.raises(ValueError, match="has no 'cyst'"):
        dice("other")
    save_segments("truth", SWAPPED, "tumour", "liver", case="b")
    with pytest.raises(ValueError, match="'tumour' as label 1"):
        dice("truth")


def test_layers_are_refused():
    layers = {"Segment0_Layer": "0", "Segment1_Layer": "1", "kinds": ["list", *["domain"] * 3]}
    nrrd.write(new("truth/a.seg.nrrd"), np.array([ORGANS > 0, ORGANS > 1], np.uint8), layers)
    with pytest.raises(ValueError, match="several layers"):
        rk.evaluate_semantic("truth", "truth", 5)


def test_a_folder_for_each_case():
    for case, labels in ("case_1", ORGANS), ("case_2", SWAPPED):
        for person in 1, 2, 3:
            save(f"kits/{case}/rater{person}.nii.gz", labels * (person < 3))
        save(f"kits/{case}/imaging.nii.gz")
    with pytest.raises(ValueError, match="--folders images"):
        rk.merge_masks("kits", "out")
    result = rk.merge_masks("kits", "out", folders="images", pattern="rater{name}")
    assert (result.people, result.iou.tolist()) == (("1", "2", "3"), [1, 1, 0])
    np.testing.assert_array_equal(read_volume("out/case_2.nii.gz").labels, SWAPPED)
    assert rk.merge_masks("kits", "other", folders="people").people == ("case_1", "case_2")
    with pytest.raises(ValueError, match="plain name"):
        rk.merge_masks({"../a": "kits/case_1", "b": "kits/case_2"}, "out", folders="images")


@pytest.mark.parametrize("file", ["0{}/ann.nii", "Patient {}/ann.nii", "liver{}/observer_1.nii"])
def test_folders_that_may_be_cases_are_not_taken_for_people(file):
    for case in 1, 2:
        save(f"all/{file.format(case)}")
    with pytest.raises(ValueError, match="--folders images"):
        rk.merge_masks("all", "out")


def test_nnunets_scans_are_passed_over():
    for folder in "pred", "truth":
        for case in "a", "b_0000":  # the second is a case, as there is no `b`
            save(f"{folder}/{case}.nii.gz")
        for channel in range(2):
            save(f"{folder}/a_000{channel}.nii.gz", ORGANS / 7)
    assert dice() == 1
    assert rk.merge_masks(["pred", "truth"], "out").images == ("a", "b_0000")


def test_overriding_one_header_leaves_no_other_file_flipped():
    for file in "truth/a.nii", "truth/b.nii":
        save(file)
    save("pred/a.nii", affine=np.eye(4))
    nibabel.load("truth/b.nii").slicer[::-1].to_filename("pred/b.nii")
    assert dice(ignore_geometry=True) == 1


def test_an_array_that_fits_in_both_orders_is_refused():
    save("truth/a.nii", ORGANS[:6])
    np.save(new("pred/a.npy"), ORGANS[:6])
    with pytest.raises(ValueError, match="both orders fit"):
        dice()
    assert dice(ignore_geometry=True) == 1


def test_float_labels_may_have_rounding_errors():
    save("truth/a.nii")
    save("pred/a.nii", np.nextafter(ORGANS, 0, dtype=np.float32))
    assert dice() == 1
    save("pred/a.nii", ORGANS * 0.999)
    with pytest.raises(ValueError, match="whole numbers"):
        dice()


def test_a_microscopes_outlines_are_not_all_within_a_millimetre():
    stated = {"axes": "ZYX", "unit": "um"}
    for file, labels in ("truth/a.tif", ORGANS), ("pred/a.tif", np.roll(ORGANS, 2, 0)):
        tifffile.imwrite(new(file), labels, imagej=True, metadata=stated)
    with pytest.raises(ValueError, match="give --tolerance"):
        dice()
    result = rk.evaluate_semantic("pred", "truth", 3, surface=True, tolerance=0.0015)
    in_voxels = rk.surface_distances(np.roll(ORGANS, 2, 0), ORGANS, 3, tolerance=1.5)
    assert result.mean_nsd == pytest.approx(np.nanmean(in_voxels.nsd))
