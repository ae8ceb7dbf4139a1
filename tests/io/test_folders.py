import pytest

from regionkit.io.files import FileError
from regionkit.io.folders import Folder


def make(root, *files):
    for file in files:
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).touch()
    return Folder(root, (".png", ".tif"))


def test_finds_files_as_people_keep_them(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    clutter = "._a.png", ".cache/x.png", "__MACOSX/a.png", "Thumbs.db"
    folder = make(tmp_path, "a.PNG", "a.b.png", "Zürich 1/东京.tif", *clutter)
    assert list(folder) == ["Zürich 1/东京", "a", "a.b"]
    assert [folder[name] for name in folder][1] == str(tmp_path / "a.PNG")


def test_missing_names_are_listed(tmp_path):
    with pytest.raises(FileError, match=r"no prediction for 2 of the images: a, c$"):
        make(tmp_path, "b.png").require(["a", "b", "c"], "prediction")


def test_a_folder_that_is_named_another_way_shows_its_names(tmp_path):
    with pytest.raises(FileError, match=r"a, b\. .* such as a_sal\.png, b_sal\.png$"):
        make(tmp_path, "a_sal.png", "b_sal.png").require(["a", "b"], "prediction")


def test_twins_are_listed(tmp_path):
    with pytest.raises(FileError, match=r"a\.png and a\.tif"):
        make(tmp_path, "a.tif", "a.png")


@pytest.mark.parametrize(("name", "message"), [(".", "no matching"), ("absent", "absent: ")])
def test_an_empty_or_missing_folder_is_an_error(tmp_path, name, message):
    with pytest.raises(FileError, match=message):
        make(tmp_path / name)
