import struct
from itertools import product

import numpy as np
import pytest
from PIL import Image

from regionkit.io.files import FileError
from regionkit.io.grey_maps import read_grey_map
from regionkit.io.images import read_photo
from regionkit.io.masks import read_mask


@pytest.mark.parametrize(("old", "new"), [(b"(2, 3)", b"(9, 9)"), (b"), }", b"((((")])
def test_a_damaged_array_is_named(tmp_path, old, new):
    np.save(path := tmp_path / "a.npy", np.zeros((2, 3), np.uint8))
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(FileError, match=r"a\.npy: is damaged"):
        read_mask(path)


def test_a_file_that_is_too_large_for_the_memory_is_named(tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    Image.new("L", (2, 3)).save(tmp_path / "a.bmp")
    monkeypatch.setattr(Image.core, "new", fail)
    monkeypatch.setattr(Image.core, "map_buffer", fail)
    with pytest.raises(FileError, match=r"a\.bmp: needs more memory"):
        read_mask(tmp_path / "a.bmp")


@pytest.mark.parametrize("read", [read_mask, read_grey_map, read_photo])
@pytest.mark.parametrize("mode", ["P", "RGB"])
@pytest.mark.filterwarnings("ignore")
def test_damage_to_a_tiffs_tags_is_never_taken_for_a_bug(tmp_path, read, mode):
    Image.new(mode, (4, 3), 1).save(path := tmp_path / "a.tif")
    whole, refused = path.read_bytes(), 0
    for at, value in product(range(8, 130), (0, 2)):
        path.write_bytes(whole[:at] + bytes([value]) + whole[at + 1 :])
        try:
            read(path)
        except FileError:
            refused += 1
    assert refused > 10


@pytest.mark.parametrize("greys", [(0, 255), (0, 1, 2), tuple(range(16))])
def test_a_bmp_of_four_bits_with_a_grey_palette(tmp_path, greys):
    palette = b"".join(bytes([grey, grey, grey, 0]) for grey in greys)
    rows = bytes([0x01, 0x10, 0, 0, 0x10, 0x01, 0, 0])
    start = 54 + len(palette)
    header = struct.pack("<IHHI", start + len(rows), 0, 0, start)
    info = struct.pack("<IiiHHIIiiII", 40, 4, 2, 1, 4, 0, len(rows), 0, 0, len(greys), 0)
    (tmp_path / "a.bmp").write_bytes(b"BM" + header + info + palette + rows)
    mask = read_mask(tmp_path / "a.bmp")
    assert mask.pixels.tolist() == [[1, 0, 0, 1], [0, 1, 1, 0]]
    assert mask.palette.tolist() == [[grey] * 3 for grey in greys]
