import os

import pytest

from regionkit.io.files import FileError, check_output, writing


def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("earlier")

    def fill_the_disk():
        with writing(path) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    with pytest.raises(FileError, match=r"out\.csv: No space left"):
        fill_the_disk()
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.csv", "earlier")]


@pytest.mark.posix
def test_a_rewritten_file_stays_as_private_as_it_was(tmp_path):
    path = tmp_path / "out.csv"
    path.touch(0o600)
    with writing(path) as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.posix
def test_only_a_regular_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FileError, match="not a regular file"), writing(tmp_path / "pipe"):
        pass


def test_an_output_may_not_be_an_input(tmp_path):
    (tmp_path / "crowd.csv").touch()
    (tmp_path / "link.csv").hardlink_to(tmp_path / "crowd.csv")
    with pytest.raises(FileError, match="also an input"):
        check_output(tmp_path / "link.csv", None, tmp_path / "crowd.csv")
