"""Reading, aligning and writing volumes."""

import gzip
from itertools import permutations, product

import numpy as np
import pytest
import tifffile

import regionkit as rk
from regionkit.io.files import FileError
from regionkit.io.volumes import aligned, read_volume, write_volume

nibabel, nrrd = pytest.importorskip("nibabel"), pytest.importorskip("nrrd")

LABELS = np.random.default_rng(0).integers(0, 8, (5, 6, 7), np.uint8)
SPACING = (0.5, 0.75, 3.0)
AFFINE = np.array([[0.5, 0, 0, 10], [0, 0.75, 0, -20], [0, 0, 3, 30], [0, 0, 0, 1]])


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def nifti(path="a.nii.gz", values=LABELS, affine=AFFINE, kind=nibabel.Nifti1Image, **options):
    nibabel.save(kind(values, affine, **options), path)
    return path


def patched(**fields):
    """A NIfTI file with fields that nibabel would mend when saving."""
    data = nibabel.Nifti1Image(LABELS, AFFINE).to_bytes()
    header = nibabel.Nifti1Header(data[:348])
    for name, value in fields.items():
        header[name] = value
    return written(gzip.compress(header.binaryblock + data[348:]))


def written(data, path="a.nii.gz"):
    with open(path, "wb") as file:
        file.write(data)
    return path


def lps_nrrd(path="a.nrrd", values=LABELS, affine=AFFINE, **fields):
    lps = np.diag([-1, -1, 1, 1]) @ affine
    grid = {"space": "left-posterior-superior", "space origin": lps[:3, 3]}
    nrrd.write(path, values, grid | {"space directions": lps[:3, :3].T} | fields)
    return path


def assert_read(path, labels=LABELS, spacing=SPACING):
    volume = read_volume(path)
    assert np.array_equal(volume.labels, labels)
    assert volume.labels.dtype.kind in "iu"
    assert volume.labels.dtype.isnative
    assert volume.spacing == (spacing and pytest.approx(spacing))
    return volume


@pytest.mark.parametrize("path", ["a.nii", "a.nii.gz"])
@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("dtype", ["u1", "<i2", ">i2", ">f4", "f8"])
def test_nifti_of_any_type(path, kind, dtype):
    header = kind.header_class(endianness=">" if ">" in dtype else "<")
    header.set_data_dtype(dtype)
    header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"a note"))
    volume = assert_read(nifti(path, LABELS.astype(dtype), kind=kind, header=header))
    assert volume.labels.flags.f_contiguous
    write_volume(f"b{path}", LABELS + 1, volume)
    assert np.array_equal(nibabel.load(f"b{path}").get_fdata(), LABELS + 1)


@pytest.mark.parametrize("dtype", ["u1", "i2"])
def test_labels_that_the_writer_scaled(dtype):
    path = nifti(values=LABELS.astype(float), dtype=dtype)
    assert not np.array_equal(nibabel.load(path).get_fdata(), LABELS)
    assert_read(path)


def test_scaling_and_units():
    assert_read(patched(scl_slope=100, scl_inter=-1), LABELS.astype(int) * 100 - 1)
    assert_read(patched(scl_slope=0, scl_inter=5, vox_offset=0))
    assert_read(patched(xyzt_units=1 + 8), spacing=np.multiply(SPACING, 1000).tolist())
    assert_read(patched(pixdim=0))
    assert_read(patched(pixdim=0, sform_code=0), spacing=None)
    with pytest.raises(FileError, match=r"two spacings.*--spacing"):
        _ = read_volume(patched(pixdim=1)).spacing


def test_spare_axes_are_dropped():
    assert_read(nifti(values=LABELS[..., None, None]))
    assert_read(nifti(values=LABELS[..., :1]), LABELS[..., 0], SPACING[:2])
    assert_read(lps_nrrd(values=LABELS[:1]), LABELS[0], SPACING[1:])


def test_gzip_of_several_members():
    data = nibabel.Nifti1Image(LABELS, AFFINE).to_bytes()
    assert_read(written(gzip.compress(data[:100]) + gzip.compress(data[100:] + b"spare")))


@pytest.mark.parametrize("encoding", ["raw", "gzip", "bzip2", "ascii"])
@pytest.mark.parametrize("dtype", ["u1", ">i2", "f4"])
def test_nrrd(encoding, dtype):
    assert_read(lps_nrrd(values=LABELS.astype(dtype), encoding=encoding))


def test_nrrd_spacings_and_units():
    nrrd.write("a.nrrd", LABELS, {"spacings": [5, 7.5, 30], "units": ["microns"] * 3})
    assert_read("a.nrrd", spacing=(0.005, 0.0075, 0.03))
    nrrd.write("a.nrrd", LABELS)
    assert_read("a.nrrd", spacing=None)
    assert_read(lps_nrrd(**{"space units": ["cm"] * 3}), spacing=(5, 7.5, 30))
    with pytest.raises(FileError, match="unknown unit"):
        _ = read_volume(lps_nrrd(**{"space units": ["ell"] * 3})).spacing


def test_tiff_stacks():
    stated = {"axes": "ZYX", "spacing": 2, "unit": "um"}
    tifffile.imwrite("a.tif", LABELS, imagej=True, resolution=(4, 2), metadata=stated)
    assert_read("a.tif", spacing=(0.002, 0.0005, 0.00025))
    stated = {"axes": "ZYX", "PhysicalSizeZ": 2, "PhysicalSizeY": 3, "PhysicalSizeX": 4}
    tifffile.imwrite("a.tif", LABELS, ome=True, metadata=stated | {"PhysicalSizeZUnit": "nm"})
    assert_read("a.tif", spacing=(2e-6, 0.003, 0.004))
    tifffile.imwrite("a.tif", LABELS, resolution=(300, 300))
    assert_read("a.tif", spacing=None)


def cut(path, end=-20):
    with open(path, "rb") as file:
        return written(file.read()[:end], path)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nifti(values=LABELS / 2), "fractions"),
        (lambda: patched(scl_slope=0.5, scl_inter=0), "fractions"),
        (lambda: nifti(values=np.full((2, 2, 2), np.nan)), "NaN"),
        (lambda: nifti(values=np.stack([LABELS] * 2, -1)), "one label for each voxel"),
        (lambda: nifti(values=LABELS.astype("c8")), "complex"),
        (lambda: patched(dim=[3, 30000, 30000, 30000, 1, 1, 1, 1]), "the limit is"),
        (lambda: patched(dim=[3, 1000, 1000, 1000, 1, 1, 1, 1]), "cut short"),
        (lambda: patched(dim=[3, 5, 6, 8, 1, 1, 1, 1]), "cut short"),
        (lambda: patched(dim=[3, 5, 0, 8, 1, 1, 1, 1]), "no picture or volume"),
        (lambda: patched(magic=b"ni1"), "without its voxels"),
        (lambda: cut(nifti("a.nii")), "cut short"),
        (lambda: cut(nifti("a.nii"), 100), "cut short"),
        (lambda: cut(nifti()), "ended before"),
        (lambda: cut(lps_nrrd()), "ended before"),
        (lambda: written(gzip.compress(b"some text")), "no NIfTI"),
        (lambda: lps_nrrd("a.nhdr"), "another file"),
    ],
)
def test_bad_files_are_refused(make, message):
    with pytest.raises(FileError, match=rf"^a\..*{message}"):
        read_volume(make())


def turned(order, flips):
    """The same voxels in the same places, stored in another way."""
    image = nibabel.Nifti1Image(LABELS, AFFINE).as_reoriented(np.column_stack([order, flips]))
    return {"values": np.asarray(image.dataobj), "affine": image.affine}


@pytest.mark.parametrize("save", [nifti, lps_nrrd])
def test_flipped_and_permuted_axes_are_aligned(save):
    truth = read_volume(nifti("truth.nii"))
    for order, flips in product(permutations(range(3)), product([1, -1], repeat=3)):
        pred = read_volume(save(**turned(order, flips)))
        assert np.array_equal(aligned(pred, truth), LABELS)
        assert np.array_equal(aligned(truth, pred), pred.labels)


def test_an_oblique_qform_meets_an_sform():
    turn = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.3, 0.1, 3))
    stored = turned((1, 0, 2), (-1, 1, 1))
    image = nibabel.Nifti1Image(stored["values"], None)
    image.set_qform(turn @ stored["affine"], 1)
    image.to_filename("pred.nii")
    truth = read_volume(nifti(affine=turn @ AFFINE))
    assert np.array_equal(aligned(read_volume("pred.nii"), truth), LABELS)


@pytest.mark.parametrize(
    ("affine", "message"),
    [
        (np.eye(4), "spacing of 1 x 1 x 1 mm"),
        (AFFINE + np.eye(4, k=3) / 4, "shifted .* 0.5 voxels"),
        (AFFINE @ np.diag([-1, 1, 1, 1]), "shifted"),
        (AFFINE[:, [1, 0, 2, 3]], "other directions"),
        (nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.2)) @ AFFINE, "rotated"),
    ],
)
def test_any_other_mismatch_needs_the_override(affine, message):
    pred, truth = read_volume(nifti("pred.nii", affine=affine)), read_volume(nifti())
    with pytest.raises(FileError, match=f"^pred.nii.*{message}.*--ignore-geometry"):
        aligned(pred, truth)
    assert np.array_equal(aligned(pred, truth, ignore_geometry=True), LABELS)


def test_shapes_that_differ():
    truth = read_volume(nifti())
    with pytest.raises(FileError, match="resample"):
        aligned(read_volume(nifti("b.nii", LABELS[1:])), truth)
    tifffile.imwrite("a.tif", LABELS.T)
    with pytest.raises(FileError, match="reverse its axes"):
        aligned(read_volume("a.tif"), truth)
    assert np.array_equal(aligned(read_volume("a.tif"), truth, ignore_geometry=True), LABELS)


def imagej(values):
    stated = {"axes": "ZYX"[-values.ndim :], "spacing": 2, "unit": "um"}
    tifffile.imwrite("a.tif", values, imagej=True, resolution=(4, 2), metadata=stated)
    return "a.tif"


@pytest.mark.parametrize("save", [nifti, lps_nrrd, imagej])
@pytest.mark.parametrize("stored", [LABELS, LABELS[:1]])
def test_writing_keeps_the_geometry(save, stored, tmp_path):
    like = read_volume(save(values=stored))
    path = tmp_path / f"b{like.path}"
    for values in like.labels > 3, like.labels.astype(np.int64) * -100:
        write_volume(path, values, like)
        first = path.read_bytes()
        assert np.array_equal(aligned(assert_read(path, values, like.spacing), like), values)
        write_volume(path, values, like)
        assert path.read_bytes() == first
    with pytest.raises(ValueError, match="has shape"):
        write_volume(path, LABELS[:2], like)
    with pytest.raises(FileError, match="must end in"):
        write_volume("b.png", like.labels, like)
    assert path.read_bytes() == first


def test_itk_agrees_on_where_the_voxels_lie():
    itk = pytest.importorskip("SimpleITK")
    truth = read_volume(nifti())
    itk.WriteImage(itk.DICOMOrient(itk.ReadImage(truth.path), "PIL"), "b.nrrd", True)
    pred = read_volume("b.nrrd")
    assert np.array_equal(aligned(pred, truth), LABELS)
    write_volume("c.nrrd", pred.labels, pred)
    assert itk.ReadImage("c.nrrd").IsSameImageGeometryAs(itk.ReadImage("b.nrrd"))


@pytest.mark.parametrize("pattern", [None, "{name}_seg", "{name}_seg.nii.gz", "{name}_seg.*"])
def test_a_double_ending_is_no_part_of_a_name(pattern, tmp_path):
    for side in "pred", "truth":
        (tmp_path / side).mkdir()
    for name in "1.5", "2":
        nifti(f"pred/{name}_seg.NII.GZ")
        lps_nrrd(f"truth/{name}.nrrd")
    result = rk.evaluate_semantic("pred", "truth", 8, pred_pattern=pattern, per_image=True)
    assert (result.miou, [image.name for image in result.per_image]) == (1, ["1.5", "2"])
