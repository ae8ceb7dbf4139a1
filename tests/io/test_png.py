import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from regionkit.io.png import SIGNATURE, decode_png, read_plain_pngs

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
KINDS = [(kind, bits) for kind in (GREY, PALETTE) for bits in (1, 2, 4, 8)] + [
    (GREY, 16),
    *((kind, bits) for kind in (RGB, GREY_ALPHA, RGBA) for bits in (8, 16)),
]
PASS_OF_PIXEL = np.array(
    [
        list(map(int, row))
        for row in [
            "16462646",
            "7" * 8,
            "56565656",
            "7" * 8,
            "36463646",
            "7" * 8,
            "56565656",
            "7" * 8,
        ]
    ]
)


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def assemble(width, height, bits, kind, scanlines, interlace=0):
    stream = zlib.compress(scanlines)
    return b"".join(
        [
            SIGNATURE,
            chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, kind, 0, 0, interlace)),
            chunk(b"PLTE", bytes(range(256)) * 3) if kind == PALETTE else b"",
            chunk(b"IDAT", stream[:5]),
            chunk(b"IDAT", stream[5:]),
            chunk(b"IEND", b""),
        ]
    )


def filter_rows(samples, bits, rng):
    """An encoder from the specification, with a random filter on each row."""
    height, _, channels = samples.shape
    all_bits = np.unpackbits(samples.astype(">u2")[..., None].view(np.uint8), axis=-1)
    rows = np.packbits(all_bits[..., 16 - bits :].reshape(height, -1), axis=1).astype(int)
    step = max(1, channels * bits // 8)
    padded = np.pad(rows, ((1, 0), (step, 0)))
    near = np.array([padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]])
    left, above, corner = near
    paeth = np.choose(abs(left + above - corner - near).argmin(axis=0), near)
    filters = rng.integers(5, size=(height, 1))
    predicted = np.choose(filters, [0 * rows, left, above, (left + above) // 2, paeth])
    return np.hstack([filters, rows - predicted]).astype(np.uint8).tobytes()


@st.composite
def files(draw):
    """Patches of a few values, with speckle: flat stretches of every length and alignment."""
    kind, bits = draw(st.sampled_from(KINDS))
    height, width = draw(st.integers(1, 20)), draw(st.sampled_from([1, 2, 7, 21, 64, 65, 203]))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    samples = np.zeros((height, width, CHANNELS[kind]), int)
    values = rng.integers(2**bits, size=3)
    for y, x in zip(rng.integers(height, size=9), rng.integers(width, size=9), strict=True):
        patch = samples[y : y + rng.integers(9), x : x + rng.integers(120)]
        patch[...] = rng.choice(values, CHANNELS[kind])
    speckle = rng.random(samples.shape) < draw(st.sampled_from([0, 0.01, 1]))
    samples[speckle] = rng.integers(2**bits, size=speckle.sum())

    interlace = draw(st.booleans())
    parts = [samples]
    if interlace:
        number = np.tile(PASS_OF_PIXEL, (height, width))[:height, :width]
        chosen = (number == n for n in range(1, 8))
        parts = [samples[np.ix_(c.any(axis=1), c.any(axis=0))] for c in chosen if c.any()]
    scanlines = b"".join(filter_rows(part, bits, rng) for part in parts)
    return samples, (width, height, bits, kind, scanlines, interlace)


def assert_equals_pillow(data):
    pixels, palette, bits, *_ = decode_png(data)
    image = Image.open(io.BytesIO(data))
    if image.mode == "P":
        assert palette[:, :3].ravel().tolist() == image.getpalette()
    elif image.mode == "L":
        pixels = pixels * (255 // (2**bits - 1))  # Pillow stretches 2 and 4 bits
    elif bits == 16 and pixels.ndim == 3:
        pixels = pixels >> 8  # and keeps only the high byte of 16-bit colour
        pixels = pixels[..., [0, 0, 0, 1]] if pixels.shape[2] == 2 else pixels
    np.testing.assert_array_equal(pixels, np.asarray(image))


@settings(max_examples=150)
@given(files())
def test_decodes_what_was_encoded(simd_target, file):
    samples, parts = file
    data = assemble(*parts)
    np.testing.assert_array_equal(decode_png(data).pixels.reshape(samples.shape), samples)
    assert_equals_pillow(data)


@settings(max_examples=60)
@given(st.integers(1, 40), st.sampled_from([1, 3, 64, 65, 700, 9000]), st.data())
def test_two_files_are_counted_as_they_are_decoded(simd_target, tmp_path, height, width, data):
    rng, sides = np.random.default_rng(data.draw(st.integers(0, 99))), []
    paths = [tmp_path / "pred.png", tmp_path / "truth.png"]
    for path in paths:
        bits = data.draw(st.sampled_from([1, 4, 8, 8, 16]))
        patches = rng.integers(2**bits, size=(height // 3 + 1, width // 9 + 1, 1))
        sides.append(patches.repeat(3, 0).repeat(9, 1)[:height, :width])
        file = assemble(width, height, bits, GREY, filter_rows(sides[-1], bits, rng))
        np.testing.assert_array_equal(decode_png(file).pixels, sides[-1][..., 0])
        path.write_bytes(file)
    pngs = read_plain_pngs(paths)
    values, pixels = np.unique(sides[0] << 16 | sides[1], return_counts=True)
    expected = np.column_stack([values >> 16, values & 0xFFFF, pixels])
    assert sorted(pngs[0].count_pairs(pngs[1]).tolist()) == expected.tolist()


@pytest.mark.parametrize("bits", [1, 8])
@pytest.mark.parametrize("levels", [4, 256])  # with few levels, Paeth has many ties
def test_busy_rows_of_any_length(simd_target, bits, levels):
    rng = np.random.default_rng(0)
    for width in (*range(30, 66), 300, 9000):
        samples = rng.integers(min(levels, 2**bits), size=(50, width, 1))
        file = assemble(width, 50, bits, GREY, filter_rows(samples, bits, rng))
        np.testing.assert_array_equal(decode_png(file).pixels, samples[..., 0])


def test_an_unknown_filter_among_busy_rows_is_refused(simd_target):
    scanlines = np.full((16, 65), 4, np.uint8)
    scanlines[7, 0] = 5
    with pytest.raises(ValueError, match="unknown filter"):
        decode_png(assemble(64, 16, 8, GREY, scanlines.tobytes()))


def test_equals_pillow_on_pngsuite(simd_target, real_data):
    paths = sorted((real_data / "pngsuite").glob("*.png"))
    assert len(paths) == 161
    for path in paths:
        assert_equals_pillow(path.read_bytes())


def test_every_truncation_and_flipped_byte_is_refused():
    data = assemble(3, 2, 8, GREY, bytes([1, 5, 0, 0, 4, 0, 1, 0]))
    assert decode_png(data).pixels.tolist() == [[5, 5, 5], [5, 6, 6]]
    for at in range(len(SIGNATURE), len(data)):
        with pytest.raises(ValueError, match="cut short"):
            decode_png(data[:at])
        with pytest.raises(ValueError, match=r"damaged|cut short"):
            decode_png(data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :])


@settings(max_examples=300)
@given(files(), st.data())
def test_fuzzed_files_with_valid_checksums_are_refused_or_equal_pillow(file, data):
    parts = list(file[1])
    field = data.draw(st.integers(0, 5))
    if field == 4:
        start = data.draw(st.integers(0, len(parts[4])))
        junk = data.draw(st.binary(max_size=40))
        parts[4] = parts[4][:start] + junk + parts[4][start + len(junk) :]
    else:
        parts[field] = data.draw(st.integers(0, 2**32 - 1 if field < 2 else 17))
    fuzzed = assemble(*parts)
    try:
        decode_png(fuzzed)
    except ValueError:
        return
    assert_equals_pillow(fuzzed)


@pytest.mark.parametrize("surplus", [1, 4, 100_000])
def test_rows_past_the_end_are_passed_over(surplus):
    data = assemble(2, 2, 8, GREY, bytes([0, 1, 2, 2, 2, 2]) + bytes(surplus))
    assert decode_png(data).pixels.tolist() == [[1, 2], [3, 4]]


def test_a_wrong_checksum_inside_the_stream_is_refused(monkeypatch):
    stream = zlib.compress(bytes(6))
    monkeypatch.setattr(zlib, "compress", lambda _: stream[:-1] + bytes([stream[-1] ^ 1]))
    with pytest.raises(ValueError, match="cannot be inflated"):
        decode_png(assemble(2, 2, 8, GREY, b""))


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ((100_000, 100_000, 8, GREY, b"\0\0"), "the limit is 500,000,000"),
        ((22_000, 22_000, 16, RGBA, b"\0\0"), "fewer pixels"),
        ((22_000, 22_000, 16, RGBA, b"\0\0", 1), "fewer pixels"),
        ((2, 2, 8, GREY, bytes(5)), "fewer pixels"),
        ((1, 1, 8, GREY, b"\5\0"), "unknown filter"),
        ((1, 1, 4, RGB, bytes(3)), "header"),
        ((0, 1, 8, GREY, bytes(1)), "header"),
    ],
)
def test_damage_is_named(parts, message):
    with pytest.raises(ValueError, match=message):
        decode_png(assemble(*parts))
