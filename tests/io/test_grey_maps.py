import numpy as np
import pytest
from PIL import Image

from regionkit.datasets.synthetic import make_scene
from regionkit.io.files import FileError
from regionkit.io.grey_maps import read_grey_map

SCENE = make_scene(30, 40)
GREY, MASK = SCENE.saliency, SCENE.foreground > 0


@pytest.fixture
def saved(tmp_path):
    def save_and_read(image, name="map.png", **options):
        picture = image if isinstance(image, Image.Image) else Image.fromarray(image)
        picture.save(tmp_path / name, **options)
        return read_grey_map(tmp_path / name)

    return save_and_read


def indexed(indices, colours):
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(np.uint8(colours).tobytes())
    return image


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
@pytest.mark.parametrize("name", ["map.png", "map.tif"])
def test_grey_in_any_mode(saved, mode, name):
    assert np.array_equal(saved(Image.fromarray(GREY).convert(mode), name), GREY)


@pytest.mark.parametrize("name", ["map.png", "map.bmp"])
def test_one_bit_is_bool(saved, name):
    found = saved(MASK, name)
    assert found.dtype == bool
    assert np.array_equal(found, MASK)


def test_sixteen_bits_are_kept(saved):
    assert np.array_equal(saved(GREY * np.uint16(200)), GREY * np.uint16(200))


def test_a_palette_gives_its_colours_and_not_its_indices(saved):
    assert np.array_equal(saved(indexed(MASK, [[255] * 3, [0] * 3])), 255 * ~MASK)
    assert np.array_equal(saved(indexed(MASK, [[0] * 3, [128, 0, 0]])), MASK)


def test_a_tinted_jpeg_is_grey(saved):
    tinted = np.dstack([GREY, GREY, GREY // 16 * 15])
    assert np.abs(saved(tinted, "map.jpg", quality=98) - GREY.astype(int)).max() < 8


def test_pictures_that_are_not_maps_are_refused(saved):
    with pytest.raises(FileError, match=r"map\.png: is in several colours"):
        saved(SCENE.photo)
    with pytest.raises(FileError, match="several colours"):
        saved(np.eye(3, dtype=np.uint8)[GREY % 3])


def test_arrays(tmp_path):
    np.save(tmp_path / "one.npy", GREY[None] / 255)
    np.save(tmp_path / "two.npy", [GREY, GREY])
    assert np.array_equal(read_grey_map(tmp_path / "one.npy"), GREY / 255)
    with pytest.raises(FileError, match=r"two\.npy: must hold one"):
        read_grey_map(tmp_path / "two.npy")


def test_two_and_four_bits_span_the_whole_range(real_data):
    for name in "basn0g02.png", "basn0g04.png":
        with Image.open(real_data / "pngsuite" / name) as image:
            assert np.array_equal(read_grey_map(image.filename), image)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_grey_jpeg_gives_the_levels_of_a_full_decoding(tmp_path, mode, kind):
    levels = np.random.default_rng(0).integers(256, size=(37, 50), dtype=np.uint8)
    Image.fromarray(levels).convert(mode).save(path := tmp_path / "map.jpg", kind)
    with Image.open(path) as image:
        assert np.array_equal(read_grey_map(path), np.asarray(image.getchannel(0)))


def test_a_jpeg_with_a_little_colour_is_refused(tmp_path):
    pixels = np.full((64, 64, 3), 90, np.uint8)
    pixels[8:10, 8:10] = 255, 0, 0
    Image.fromarray(pixels).save(tmp_path / "map.jpg", quality=95)
    with pytest.raises(ValueError, match="several colours"):
        read_grey_map(tmp_path / "map.jpg")
