"""A photo keeps its depth and its bands, and a stack is never taken for one."""

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from regionkit.io.files import FileError
from regionkit.io.images import read_photo

BANDS = np.random.default_rng(0).integers(1024, size=(24, 32, 6), dtype=np.uint16)
GREY, RGB = BANDS[..., 0].copy(), BANDS[..., :3].copy()
PAGES = np.moveaxis(BANDS, -1, 0)
ENCODERS = {
    "png": imagecodecs.png_encode,
    "jp2": lambda pixels: imagecodecs.jpeg2k_encode(pixels, level=0),
    "avif": lambda pixels: imagecodecs.avif_encode(pixels, level=100, bitspersample=10),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "photo"


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize("kind", ["png", "avif"])
@pytest.mark.parametrize(("channels", "expected"), [(1, GREY), (2, GREY), (3, RGB), (4, RGB)])
def test_deep_files_keep_every_bit_and_lose_alpha(path, kind, channels, expected):
    path.write_bytes(ENCODERS[kind](BANDS[..., :channels].squeeze().copy()))
    assert_same(read_photo(path), expected)


@pytest.mark.parametrize("kind", ENCODERS)
def test_a_truncated_deep_file_is_named(path, kind):
    data = ENCODERS[kind](RGB)
    path.write_bytes(data[: len(data) // 2])
    with pytest.raises(FileError, match="photo: "):
        read_photo(path)


@pytest.mark.parametrize(
    "pixels", [RGB, BANDS, BANDS[..., :4].astype("u1"), GREY.astype("i2") - 500]
)
def test_jpeg_2000_bands_and_signs(path, pixels):
    # Newer encoders mark a fourth band as alpha in a .jp2, but a bare codestream has no such mark.
    kind = "j2k" if pixels.shape[2:] == (4,) else "jp2"
    path.write_bytes(imagecodecs.jpeg2k_encode(pixels, level=0, codecformat=kind))
    assert_same(read_photo(path), pixels)


def test_jpeg_2000_marks_its_alpha(path):
    Image.fromarray(BANDS[..., :4].astype("u1")).save(path, "jpeg2000")
    assert_same(read_photo(path), RGB.astype("u1"))


@pytest.mark.parametrize("white", [1023, 65535])
@pytest.mark.parametrize(("magic", "pixels"), [(2, GREY), (3, RGB), (5, GREY), (6, RGB)])
def test_deep_ppm(path, magic, pixels, white):
    text = " ".join(map(str, pixels.ravel())).encode()
    rows = text if magic < 4 else pixels.astype(">u2").tobytes()
    path.write_bytes(b"P%d\n# note\n32 24\n%d\n%b" % (magic, white, rows))
    assert_same(read_photo(path), pixels)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(FileError, match="is cut short"):
        read_photo(path)


def test_a_deep_png_is_turned_upright(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (32, 24)).save(path, "png", exif=exif)
    tagged, deep = path.read_bytes(), ENCODERS["png"](RGB)
    chunk = tagged[tagged.index(b"eXIf") - 4 : tagged.index(b"IDAT") - 4]
    path.write_bytes(deep[:33] + chunk + deep[33:])
    assert_same(read_photo(path), np.rot90(RGB, -1))
    assert_same(read_photo(path, upright=False), RGB)


@pytest.mark.parametrize("dtype", ["i2", "u4", "i4", "f2", "f4", "f8"])
def test_tiff_rasters_keep_their_type(path, dtype):
    pixels = (GREY.astype(int) * 50 - 20000).astype(dtype)
    tifffile.imwrite(path, pixels)
    assert_same(read_photo(path), pixels)


@pytest.mark.parametrize("planar", ["contig", "separate"])
@pytest.mark.parametrize(
    ("photometric", "extra", "kept"),
    [
        ("minisblack", [0], [0, 1]),
        ("minisblack", [2], 0),
        ("minisblack", [0] * 5, [0, 1, 2, 3, 4, 5]),
        ("rgb", [], [0, 1, 2]),
        ("rgb", [0], [0, 1, 2, 3]),
        ("rgb", [2], [0, 1, 2]),
        ("rgb", [2, 0], [0, 1, 2, 4]),
    ],
)
def test_only_bands_marked_as_alpha_are_dropped(path, planar, photometric, extra, kept):
    count = len(extra) + (3 if photometric == "rgb" else 1)
    pixels = BANDS[..., :count].copy()
    pixels[..., [band for band, kind in enumerate(extra, -len(extra)) if kind]] = 65535
    pixels = pixels if planar == "contig" else np.moveaxis(pixels, -1, 0)
    tifffile.imwrite(path, pixels, photometric=photometric, planarconfig=planar, extrasamples=extra)
    assert_same(read_photo(path), BANDS[..., kept])


@pytest.mark.parametrize(("dtype", "opaque"), [("u1", 255), ("u2", 65535), ("f4", 1)])
def test_a_band_marked_as_alpha_is_kept_unless_it_is_transparency(path, dtype, opaque):
    pixels = (BANDS[..., :4] / 1023 * opaque).astype(dtype)
    tifffile.imwrite(path, pixels, photometric="rgb")
    assert_same(read_photo(path), pixels)
    soft_edge = np.clip(np.arange(32) / 4 - 3, 0, 1)
    for alpha in 0, 0.5, 1, soft_edge, soft_edge > 0, (soft_edge > 0) / 2:
        pixels[..., 3] = alpha * opaque
        tifffile.imwrite(path, pixels, photometric="rgb")
        assert_same(read_photo(path), pixels[..., :3])


def test_a_fourth_band_is_kept_beside_much_missing_data(path):
    pixels = BANDS[..., :4].copy()
    pixels[:20] = 0
    tifffile.imwrite(path, pixels)
    assert_same(read_photo(path), pixels)


def test_deep_cmyk(path):
    inks = np.dstack([65535 - RGB, np.zeros_like(GREY)])
    tifffile.imwrite(path, inks, photometric="separated")
    assert_same(read_photo(path), RGB)


@pytest.mark.parametrize("flavour", ["imagej", "ome"])
def test_pages_that_are_marked_as_channels_are_bands(path, flavour):
    tifffile.imwrite(path, PAGES, metadata={"axes": "CYX"}, **{flavour: True})
    assert_same(read_photo(path), BANDS)
    tifffile.imwrite(path, np.stack([PAGES, PAGES + 1]), metadata={"axes": "ZCYX"}, **{flavour: 1})
    assert_same(read_photo(path, page=1), BANDS + 1)


@pytest.mark.parametrize(("pixels", "axis"), [(PAGES, 0), (BANDS, -1)])
def test_other_pages_are_bands_only_on_request(path, pixels, axis):
    tifffile.imwrite(path, pixels)
    with pytest.raises(FileError, match=r"is a stack.*--page.*--channel-axis"):
        read_photo(path)
    assert_same(read_photo(path, channel_axis=axis), BANDS)
    assert_same(read_photo(path, page=2), pixels[2])


@pytest.mark.parametrize("pixels", [GREY[None], GREY[..., None]])
def test_a_spare_axis_is_no_stack(path, pixels):
    tifffile.imwrite(path, pixels)
    assert_same(read_photo(path), GREY)


def test_pages_of_several_sizes(path):
    for pixels in RGB, GREY[:9]:
        tifffile.imwrite(path, pixels, append=True)
    with pytest.raises(FileError, match="is a stack of 2"):
        read_photo(path)
    assert_same(read_photo(path, page=1), GREY[:9])


@pytest.mark.parametrize("kind", ["gif", "png", "webp", "avif", "tiff"])
def test_an_animation_needs_a_page(path, kind):
    first, second = (Image.new("RGB", (32, 24), colour) for colour in ("red", "blue"))
    first.save(path, kind, save_all=True, append_images=[second])
    with pytest.raises(FileError, match=r"is a stack of 2.*--page"):
        read_photo(path)
    with pytest.raises(FileError, match="page must be from 0 to 1"):
        read_photo(path, page=2)
    assert [read_photo(path, page=page)[9, 9].argmax() for page in (0, 1)] == [0, 2]


@pytest.mark.parametrize("encode", [imagecodecs.apng_encode, ENCODERS["avif"]])
def test_a_frame_of_a_deep_animation(path, encode):
    path.write_bytes(encode(np.stack([RGB, RGB[::-1]])))
    assert_same(read_photo(path, page=1), RGB[::-1])


def test_a_jpeg_with_a_preview_is_one_photo(path):
    photo = Image.new("RGB", (32, 24))
    photo.save(path, "mpo", save_all=True, append_images=[photo.resize((8, 6))])
    assert read_photo(path).shape == (24, 32, 3)


@pytest.mark.parametrize("pages", [1, 3])
def test_lzw_damage_that_would_crash_the_decoder(tmp_path, pages):
    path = tmp_path / "a.tif"
    tifffile.imwrite(
        path, np.ones((pages, 20, 30), "u1"), compression="lzw", photometric="minisblack"
    )
    assert read_photo(path, page=0).all()
    with tifffile.TiffFile(path) as file:
        start = file.pages[-1].dataoffsets[0]
    with path.open("r+b") as file:
        file.seek(start)
        codes = "".join(f"{code:09b}" for code in (256, 2, 256, 323))
        file.write(int(codes + "0000", 2).to_bytes(5))
    with pytest.raises(FileError, match="is damaged: its LZW data"):
        read_photo(path, page=0)
