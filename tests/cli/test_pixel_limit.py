import pytest
from PIL import Image


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("segment photos/scene0.jpg --out regions.npy", "regions.npy"),
        ("propose photos --mode single --out boxes.npz", "boxes.npz"),
        ("consensus crowd.csv --out merged.csv --photos photos --report page.html", "page.html"),
    ],
)
def test_commands_read_photos_past_pillows_own_limit(line, written, samples, command, monkeypatch):
    monkeypatch.chdir(samples)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    command(*line.split())
    assert (samples / written).stat().st_size > 0
