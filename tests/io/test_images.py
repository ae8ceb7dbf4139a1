import numpy as np
import pytest
from PIL import Image

from regionkit.io.files import FileError
from regionkit.io.images import read_photo, write_image
from regionkit.io.masks import read_mask

LABELS = np.array([[0, 1, 2], [3, 1, 0]], np.uint8)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".bmp"])
def test_palette_masks_give_indices_and_one_bit_masks_ones(tmp_path, suffix):
    image = Image.fromarray(LABELS)
    image.putpalette([0, 0, 0, 200, 0, 0, 0, 200, 0, 0, 0, 200])
    image.save(tmp_path / f"palette{suffix}")
    mask = read_mask(tmp_path / f"palette{suffix}")
    assert mask.pixels.tolist() == LABELS.tolist()
    assert mask.palette[2].tolist() == [0, 200, 0]

    Image.fromarray(LABELS == 1).save(tmp_path / f"bits{suffix}")
    assert read_mask(tmp_path / f"bits{suffix}").pixels.tolist() == [[0, 1, 0], [0, 1, 0]]


@pytest.mark.parametrize("suffix", [".png", ".tif", ".npy"])
def test_wide_values_are_not_clipped(tmp_path, suffix):
    values, path = LABELS.astype(np.uint16) * 9001, tmp_path / f"wide{suffix}"
    np.save(path, values) if suffix == ".npy" else write_image(path, values)
    assert read_mask(path).pixels.tolist() == values.tolist()


@pytest.mark.parametrize("suffix", [".png", ".tif", ".bmp", ".jpg", ".npy"])
@pytest.mark.parametrize("kept", [0, 0.1, 0.6])
@pytest.mark.parametrize("read", [read_mask, read_photo])
def test_a_truncated_file_is_named(tmp_path, suffix, kept, read):
    noise = np.random.default_rng(0).integers(256, size=(64, 64), dtype=np.uint8)
    path = tmp_path / f"cut{suffix}"
    np.save(path, noise) if suffix == ".npy" else write_image(path, noise)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(FileError, match=f"cut{suffix}: "):
        read(path)


def test_a_stack_is_a_volume_and_no_photo(tmp_path):
    first, second = Image.fromarray(LABELS), Image.fromarray(LABELS + 1)
    first.save(tmp_path / "stack.tif", save_all=True, append_images=[second])
    assert np.array_equal(read_mask(tmp_path / "stack.tif").pixels, [LABELS, LABELS + 1])
    with pytest.raises(FileError, match="is a stack"):
        read_photo(tmp_path / "stack.tif")


def test_photos_are_read_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    Image.fromarray(LABELS).save(tmp_path / "turned.png", exif=exif)
    assert read_photo(tmp_path / "turned.png").tolist() == np.rot90(LABELS, -1).tolist()


@pytest.mark.parametrize("mode", ["RGBA", "CMYK", "P"])
def test_colour_photos_become_rgb(tmp_path, mode):
    Image.new("RGB", (3, 2), (255, 0, 51)).convert(mode).save(tmp_path / "photo.tif")
    assert read_photo(tmp_path / "photo.tif").tolist() == [[[255, 0, 51]] * 3] * 2


@pytest.mark.parametrize("read", [lambda path: read_mask(path).pixels, read_photo])
@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        *((suffix, {}) for suffix in (".png", ".bmp", ".ppm", ".tif")),
        (".tif", {"compression": "tiff_lzw"}),
    ],
)
def test_pillows_limit_is_neither_met_nor_changed(tmp_path, monkeypatch, suffix, options, read):
    Image.new("RGB", (30, 20), (128, 128, 128)).save(path := tmp_path / f"a{suffix}", **options)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert np.array_equal(read(path), np.full((20, 30, 3), 128))
    assert Image.MAX_IMAGE_PIXELS == 100


@pytest.mark.parametrize("mode", ["1", "P", "I;16", "RGB"])
@pytest.mark.parametrize("compression", [None, "tiff_lzw"])
@pytest.mark.parametrize("orientation", [1, 6])
def test_a_tiff_photo_looks_as_pillow_shows_it(tmp_path, mode, compression, orientation):
    picture = Image.fromarray(LABELS * 80).convert(mode)
    picture.save(path := tmp_path / "a.tif", compression=compression, tiffinfo={274: orientation})
    shown = np.asarray(picture.convert({"1": "L", "P": "RGB"}.get(mode, mode)))
    assert np.array_equal(read_photo(path), np.rot90(shown, -(orientation == 6)))
    assert np.array_equal(read_photo(path, upright=False), shown)
    assert np.array_equal(read_mask(path).pixels, picture)
