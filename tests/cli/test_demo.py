from PIL import Image


def test_the_demo_ends_by_naming_its_pictures_and_can_run_again(tmp_path, command):
    printed = command("demo", "--out", tmp_path)
    result = command.json("demo", "--out", tmp_path)
    assert printed.splitlines()[-5:] == result["pictures"]
    assert all(finding in printed for finding in result["findings"].values())
    assert "into 6;" in result["findings"]["Crowd consensus"]
    for path in result["pictures"]:
        with Image.open(path) as picture:
            assert len(picture.getcolors(10**6)) > 5


def test_the_demo_leaves_other_files_alone(tmp_path, command):
    (tmp_path / "crowd.csv").write_text("a year of work")
    assert "would replace crowd.csv" in command.error("demo", "--out", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a year of work"]
