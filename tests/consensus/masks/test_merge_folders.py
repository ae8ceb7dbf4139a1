"""`merge_masks` and `regionkit masks`."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import regionkit as rk
from regionkit.io.mask_type import Mask
from regionkit.io.mask_writing import write_mask
from regionkit.io.masks import read_mask
from regionkit.reference.masks import majority

PEOPLE = "ann", "bo", "cy"
LABELS = np.random.default_rng(0).integers(0, 3, (3, 9, 11), np.uint8)
BINARY = np.minimum(LABELS, 1)
COLOURS = np.array([[0, 0, 0], [0, 200, 0], [250, 0, 9]], np.uint8)


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(file, mask, **options):
    path = Path("people", file)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".npy":
        return np.save(path, mask)
    image = mask if isinstance(mask, Image.Image) else Image.fromarray(np.asarray(mask))
    return image.save(path, **options)


def save_all(file, masks, **options):
    for person, mask in zip(PEOPLE, masks, strict=False):
        save(f"{person}/{file}", mask, **options)


def with_palette(labels, colours=COLOURS):
    image = Image.fromarray(labels)
    image.putpalette(colours.tobytes())
    return image


def merged(file="a.png", **options):
    rk.merge_masks("people", "out", **options)
    return read_mask(Path("out", file)).pixels


KINDS = {
    "labels": (LABELS, lambda m: m, "png tif bmp gif npy"),
    "white": (BINARY, lambda m: m * np.uint8(255), "png tif bmp gif npy"),
    "one bit": (BINARY, lambda m: m > 0, "png tif bmp npy"),
    "16 bits": (LABELS, lambda m: m * np.uint16(1000), "png tif npy"),
    "palette": (LABELS, with_palette, "png tif bmp gif"),
    "colours": (LABELS, lambda m: COLOURS[m], "png tif bmp"),
    "grey as RGB": (LABELS, lambda m: np.dstack([m] * 3), "png"),
    "clear": (LABELS, lambda m: np.dstack([COLOURS[m], (m > 0) * np.uint8(255)]), "png tif"),
}


@pytest.mark.parametrize(
    ("kind", "suffix"), [(kind, s) for kind, (*_, some) in KINDS.items() for s in some.split()]
)
def test_the_output_is_stored_as_the_inputs_are(kind, suffix):
    masks, stored, _ = KINDS[kind]
    save_all(f"a.{suffix}", map(stored, masks))
    save(f"../expected.{suffix}", stored(majority(masks)))
    rk.merge_masks("people", "out", disagreement="maps")
    ours, expected = read_mask(f"out/a.{suffix}"), read_mask(f"expected.{suffix}")
    np.testing.assert_array_equal(ours.pixels, expected.pixels, strict=True)
    assert ours.bits == expected.bits
    if expected.palette is not None:
        np.testing.assert_array_equal(ours.palette[:3], expected.palette[:3])
    shares = 85 * (masks != majority(masks)).sum(axis=0)
    np.testing.assert_array_equal(read_mask(f"maps/a.{suffix}").pixels, shares)


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_pillow_reads_our_palette_pngs(bits):
    palette = np.arange(4 * 2**bits, dtype=np.uint16).astype(np.uint8).reshape(-1, 4)
    write_mask("a.png", Mask(LABELS[0] % 2, palette, bits))
    with Image.open("a.png") as image:
        np.testing.assert_array_equal(image.convert("RGBA"), palette[LABELS[0] % 2])


def test_a_renumbered_palette_is_refused_until_an_option_settles_it():
    save_all("a.png", map(with_palette, LABELS[:2]))
    save("cy/a.png", with_palette(2 - LABELS[2], COLOURS[::-1]))
    with pytest.raises(ValueError, match="--palette colors"):
        merged()
    np.testing.assert_array_equal(merged(palette="colors"), COLOURS[majority(LABELS)])
    np.testing.assert_array_equal(
        merged(palette="indices"), majority(np.array([*LABELS[:2], 2 - LABELS[2]]))
    )


def test_a_void_colour():
    save_all("a.png", COLOURS[LABELS])
    np.testing.assert_array_equal(merged(ignore_color=COLOURS[2]), COLOURS[majority(LABELS, 2)])
    with pytest.raises(ValueError, match="--ignore-color"):
        merged(ignore_index=2)


def test_all_of_the_files_settle_255():
    save_all("a.png", np.array([[[255, 0]], [[255, 0]], [[0, 0]]], np.uint8))
    assert merged().tolist() == [[255, 0]]
    save_all("b.png", np.array([[[1, 0]]] * 3, np.uint8))
    with pytest.raises(ValueError, match="ann has a mask of only 0 and 255"):
        merged()
    assert merged("b.png", threshold=0).tolist() == [[255, 0]]
    save_all("c.png", np.array([[[1, 255]]] * 3, np.uint8))
    assert merged().tolist() == [[0, 0]]
    assert merged(ignore_index=None).tolist() == [[255, 0]]


def test_the_white_of_one_bit_is_never_void():
    for name in "ab":
        save_all(f"{name}.png", np.array([[[1, 255]]] * 3, np.uint8))
    save("cy/a.png", np.array([[True, True]]))
    assert merged().tolist() == [[1, 1]]


def test_jpeg_needs_a_threshold():
    save_all("a.jpg", BINARY * np.uint8(255), quality=100)
    with pytest.raises(ValueError, match="--threshold"):
        merged()
    np.testing.assert_array_equal(merged(threshold=128), 255 * majority(BINARY))


def test_alpha():
    save_all("a.png", [np.dstack([0 * m, m * np.uint8(255)]) for m in BINARY])
    np.testing.assert_array_equal(merged()[..., 3], 255 * majority(BINARY))
    save("cy/a.png", BINARY[2] * np.uint8(255))
    with pytest.raises(ValueError, match="--alpha"):
        merged()
    np.testing.assert_array_equal(merged(alpha="mask"), 255 * majority(BINARY))


def test_volumes_are_aligned_and_keep_their_geometry():
    nibabel, nrrd = pytest.importorskip("nibabel"), pytest.importorskip("nrrd")
    volumes = np.random.default_rng(0).integers(0, 3, (3, 4, 5, 6), np.uint8)
    affine, flip = np.diag([1.0, 2, 3, 1]), np.diag([-1.0, 1, 1, 1])
    flip[0, 3] = 3
    for person in PEOPLE:
        Path("people", person).mkdir(parents=True)
    nibabel.save(nibabel.Nifti1Image(volumes[0], affine), "people/ann/a.nii.gz")
    nibabel.save(nibabel.Nifti1Image(volumes[1, ::-1], affine @ flip), "people/bo/a.nii")
    header = {"space": "RAS", "space directions": affine[:3, :3]}
    nrrd.write("people/cy/a.nrrd", volumes[2], header)
    rk.merge_masks("people", "out", disagreement="maps")
    np.testing.assert_array_equal(nibabel.load("out/a.nii.gz").dataobj, majority(volumes))
    for folder in "out", "maps":
        np.testing.assert_array_equal(nibabel.load(f"{folder}/a.nii.gz").affine, affine)
    rk.merge_masks({"1": "people/cy", "2": "people/ann", "3": "people/bo"}, "other")
    np.testing.assert_array_equal(nrrd.read("other/a.nrrd")[0], majority(volumes))

    nrrd.write("people/cy/a.nrrd", volumes[2], header | {"space origin": [5, 0, 0]})
    with pytest.raises(ValueError, match=r"a\.nrrd: is shifted against .*a\.nii\.gz"):
        merged("a.nii.gz")
    assert merged("a.nii.gz", ignore_geometry=True).shape == (4, 5, 6)


def test_a_tiff_stack_keeps_its_spacing():
    stated = {"axes": "ZYX", "spacing": 3, "unit": "mm"}
    for person in PEOPLE:
        Path("people", person).mkdir(parents=True)
        tifffile.imwrite(f"people/{person}/a.tif", LABELS, imagej=True, metadata=stated)
    np.testing.assert_array_equal(merged("a.tif"), LABELS)
    assert read_mask("out/a.tif").geometry.spacing == (3, 1, 1)


def test_not_everyone_labels_every_image(command):
    save_all("sub/a.png", LABELS)
    save_all("b.png", LABELS[:2])
    save("cy/c.png", LABELS[2])
    result = command.json("masks", "people", "--out", "out")
    assert (result["images"], result["viewers"]) == (["b", "c", "sub/a"], [2, 1, 3])
    assert result["agreement"][1] is None
    assert result["iou"][2] == pytest.approx(rk.aggregate_masks(LABELS).iou[2])
    np.testing.assert_array_equal(read_mask("out/c.png").pixels, LABELS[2])
    text = command(
        "masks", "people/bo", "people/ann", "people/cy", "--out", "few", "--min-people", 3
    )
    assert "Left out for too few people: 2." in text
    assert not Path("few/b.png").exists()


def test_names_may_differ_by_the_person_or_the_kind_of_file():
    for name in "a1", "b2":
        save(f"ann/{name}_ann.png", LABELS[0])
        save(f"bo/Bo-{name}.png", LABELS[1])
    save("cy/a1_mask.png", LABELS[2])
    result = rk.merge_masks("people", "out")
    assert (result.images, result.viewers.tolist()) == (("a1", "b2"), [3, 2])


def test_two_batches_are_not_taken_for_one():
    for number in 1, 2:
        save(f"ann/north_{number}.png", LABELS[0])
        save(f"bo/south_{number}.png", LABELS[1])
    with pytest.raises(ValueError, match="nobody else has any"):
        merged()
    assert len(rk.merge_masks("people", "out", min_people=1).images) == 4
    assert rk.merge_masks("people", "out", pattern="*_{name}").viewers.tolist() == [2, 2]


@pytest.mark.parametrize("out", ["people", "people/ann", "people/ann/merged", "."])
def test_the_output_may_not_touch_an_input(out):
    save_all("a.png", LABELS)
    with pytest.raises(ValueError, match="needs its own folder"):
        rk.merge_masks("people", out)


def test_only_unchanged_outputs_are_replaced():
    save_all("a.png", LABELS)
    first = rk.merge_masks("people", "people/merged")
    assert rk.merge_masks("people", "people/merged") == first
    save("merged/a.png", LABELS[0])
    save("../out/a.png", LABELS[0])
    for out in "people/merged", "out":
        with pytest.raises(ValueError, match="is not an unchanged mask"):
            rk.merge_masks("people", out)
        np.testing.assert_array_equal(read_mask(f"{out}/a.png").pixels, LABELS[0])


def test_a_failed_run_writes_nothing(command):
    save_all("a.png", LABELS)
    save_all("b.png", [LABELS[0], LABELS[1, 1:]])
    assert f"bo{os.sep}b.png: has 8 x 11" in command.error(
        "masks", "people", "--out", "out", "--workers", 1
    )
    assert not Path("out").exists()


def test_workers_change_nothing():
    class Pickling(ThreadPoolExecutor):
        def submit(self, *call):
            return super().submit(*pickle.loads(pickle.dumps(call)))

    for number in range(6):
        save_all(f"{number}.png", np.roll(LABELS, number))
    alone = rk.merge_masks("people", "out", method="staple", workers=1)
    with Pickling(3) as pool:
        assert rk.merge_masks("people", "out", method="staple", executor=pool) == alone
