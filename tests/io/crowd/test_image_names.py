"""One image under several names, or at several sizes."""

import pytest

from regionkit.io.crowd import read_crowd
from regionkit.io.files import FileError

UPLOADS = "/data/upload/1/0f6142fb-a.jpg", "/data/upload/7/12345678-a.jpg"


@pytest.fixture
def table(tmp_path):
    def table(name, *rows, header="image,annotator,x1,y1,x2,y2"):
        (tmp_path / name).write_text("\n".join([header, *rows]))
        return tmp_path / name

    return table


def two_files(table, names):
    return [table(f"{at}.csv", f"{name},p{at},0,0,9,9") for at, name in enumerate(names)]


@pytest.mark.parametrize(
    "names",
    [
        UPLOADS,
        (UPLOADS[0], "a.jpg"),
        ("/data/local-files/?d=a.jpg", "a.jpg"),
        (f"a_jpg.rf.{'0a' * 16}.jpg", f"a_jpg.rf.{'1b' * 16}.jpg"),
        ("a.jpg?Expires=1", "a.jpg?Expires=2"),
    ],
)
def test_a_photo_uploaded_for_each_file_is_one_image(table, names):
    result = read_crowd(*two_files(table, names)).aggregate()
    assert (result.images.tolist(), result.votes.tolist()) == (["a.jpg"], [2])


@pytest.mark.parametrize(
    "names",
    [
        ("a", "a.JPG"),
        ("a.dcm", "a.dcm.png"),
        ("a", "a.nii.gz"),
        ("a.jpg", "a_x7YhT2k.jpg"),
        ("a b.jpg", "0f6142fb-a_b.jpg"),
        ("0f6142fb-a.jpg", "a"),
        ("x/a.jpg", "a.jpg"),
        UPLOADS,
    ],
)
def test_names_that_may_be_one_image(table, names):
    path = table("crowd.csv", f"{names[0]},p,0,0,9,9", f"{names[1]},q,0,0,9,9")
    with pytest.raises(FileError, match=r"the images .* --lookalikes merge"):
        read_crowd(path)
    assert read_crowd(path, lookalikes="merge").aggregate().votes.tolist() == [2]
    assert read_crowd(path, lookalikes="keep").aggregate().votes.tolist() == [1, 1]


def test_each_person_has_the_photos_in_their_own_folder(table):
    paths = two_files(table, ["C:\\ann\\a.jpg", "/home/bob/a.jpg"])
    with pytest.raises(FileError, match="--lookalikes merge"):
        read_crowd(*paths)
    assert read_crowd(*paths, lookalikes="merge").aggregate().votes.tolist() == [2]


@pytest.mark.parametrize(
    "names",
    [
        ("x/a.jpg", "y/a.jpg"),
        ("20240101-a.jpg", "20240102-a.jpg"),
        ("a.1", "a.2"),
        ("a_T1w0000.png", "a_T1w0001.png"),
        ("a.png?id=1", "a.png?id=2"),
        ("a_Left001.jpg", "a_Left002.jpg"),
    ],
)
def test_names_of_different_images(table, names):
    path = table("crowd.csv", f"{names[0]},p,0,0,9,9", f"{names[1]},q,0,0,9,9")
    assert read_crowd(path).aggregate().votes.tolist() == [1, 1]


def test_gold_finds_images_under_other_names(table):
    crowd = read_crowd(table("crowd.csv", f"{UPLOADS[0]},p,0,0,9,9", "b,p,0,0,9,9", "c,p,0,0,9,9"))
    gold = read_crowd(table("gold.csv", *(f"{name},g,0,0,9,9" for name in ("a", "x/b.png", "c"))))
    assert crowd.aggregate(gold).gold.images == 3


def test_one_image_at_two_sizes(table):
    header = "image,x1,y1,x2,y2,image_width,image_height"
    small = table("p.csv", "a,1,2,10,20,64,48", "b,1,2,3,4,8,8", header=header)
    large = table("q.csv", "a,2,4,20,40,128,96", header=header)
    with pytest.raises(FileError, match=r"image a is 64x48 for some boxes, and 128x96 .*--rescale"):
        read_crowd(large, small)
    crowd = read_crowd(large, small, rescale=True)
    assert crowd.aggregate().boxes.tolist() == [[2, 4, 20, 40], [1, 2, 3, 4]]
    assert crowd.image_details["a"] == {"width": 128, "height": 96}
