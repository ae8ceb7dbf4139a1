"""No column of a table is ignored if it could change the consensus."""

import json

import pytest

from regionkit.io.crowd import read_crowd, write_table
from regionkit.io.files import FileError


@pytest.fixture(params=[".csv", ".parquet"])
def read(request, tmp_path):
    def read(*lines, **columns):
        (path := tmp_path / "crowd.csv").write_text("\n".join(lines))
        if request.param == ".parquet":
            table = pytest.importorskip("pyarrow.csv").read_csv(path)
            table = table.append_column("extras", [[[1]] * len(table)])
            pytest.importorskip("pyarrow.parquet").write_table(
                table, path := tmp_path / "a.parquet"
            )
        return read_crowd(path, columns=columns)

    return read


@pytest.mark.parametrize(
    "others", ["x_end,y_end", "xRight,yBottom", "bw,bh", "brx,bry", "xe,ye", "dx,dy"]
)
def test_coordinates_that_are_left_over(read, others):
    lines = f"image,width,height,x,y,{others}", "a,640,480,10,10,30,40"
    with pytest.raises(FileError, match=f"has the columns {others.replace(',', ', ')} beside"):
        read(*lines)
    x2, y2 = others.split(",")
    crowd = read(*lines, x1="x", y1="y", x2=x2, y2=y2)
    assert crowd.boxes.tolist() == [[10, 10, 30, 40]]
    assert crowd.image_details == {"a": {"width": 640, "height": 480}}


@pytest.mark.parametrize(
    ("header", "row", "size"),
    [
        ("x,y,x2,y2,width,height", "1,2,11,22,640,480", 640),
        ("x,y,box_w,box_h,width,height", "1,2,10,20,640,480", 640),
        ("x,y,width,height,img_w,img_h", "1,2,10,20,640,480", 640),
        ("x1,y1,x2,y2,width,height", "1,2,11,22,10,20", None),
        ("x1,y1,x2,y2,is_left_lung", "1,2,11,22,1", None),
        ("x1,y1,x2,y2,x_center,y_center", "1,2,11,22,6,12", None),
    ],
)
def test_coco_output_keeps_the_images_sizes(read, tmp_path, header, row, size):
    crowd = read(f"image,{header}", f"a,{row}")
    write_table(tmp_path / "out.json", crowd.aggregate(), crowd)
    written = json.loads((tmp_path / "out.json").read_text())
    assert written["annotations"][0]["bbox"] == [1, 2, 10, 20]
    assert written["images"][0].get("width") == size


def test_an_image_without_boxes_keeps_its_size(read):
    crowd = read("image,x1,y1,x2,y2,width,height", "a,1,2,3,4,64,48", "b,,,,,32,24")
    assert crowd.image_details["b"] == {"width": 32, "height": 24}


def test_fractions_become_pixels_in_coco(read, tmp_path):
    crowd = read("image,cx,cy,w,h,img_w,img_h", "a,.5,.5,.25,.5,640,480")
    write_table(path := tmp_path / "out.json", crowd.aggregate(), crowd)
    assert json.loads(path.read_text())["annotations"][0]["bbox"] == [240, 120, 160, 240]


@pytest.mark.parametrize("name", ["angle_deg", "bboxRotation", "rot"])
def test_angles(read, name):
    lines = f"image,cx,cy,w,h,{name}", "a,9,9,8,2,0"
    assert read(*lines).boxes.tolist() == [[5, 8, 13, 10]]
    with pytest.raises(FileError, match="rows are rotated"):
        read(*lines, "a,9,9,8,2,90")


@pytest.mark.parametrize("image", "ab")
def test_a_width_that_cannot_be_the_images(read, image):
    lines = "image,x,y,w,h,width,height", "a,0,0,640,480,10,10", f"{image},5,5,640,480,20,20"
    with pytest.raises(FileError, match="--columns width=width height=height"):
        read(*lines)
    assert read(*lines, width="width", height="height").boxes[1].tolist() == [5, 5, 25, 25]


@pytest.mark.parametrize("name", ["score", "Conf"])
def test_scores(read, name):
    lines = f"image,x1,y1,x2,y2,{name},model", "a,0,0,9,9,1.0,small"
    assert read(*lines).scores is None
    crowd = read(*lines, "a,0,0,9,9,0.5,large", "b,,,,,,large")
    assert (crowd.scores.tolist(), crowd.annotators.values().tolist()) == (
        [1, 0.5],
        ["small", "large"],
    )
    assert crowd.aggregate().confidence.tolist() == [0.75]
    assert read(*lines, "a,0,0,9,9,0.2,large", score="", annotator="model").scores is None


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("detection_probability", "0.2", "may have scores in detection_probability"),
        ("score", "80", "row .: its score is 80, above 1"),
    ],
)
def test_doubtful_scores_must_be_named(read, name, value, message):
    lines = f"image,x1,y1,x2,y2,{name}", f"a,0,0,9,9,{value}"
    with pytest.raises(FileError, match=f"{message}.*--columns score={name}"):
        read(*lines)
    assert read(*lines, score=name).scores.tolist() == [float(value)]


@pytest.mark.parametrize("value", ["high", "", "-1"])
def test_what_is_no_score_can_be_left_out(read, value):
    lines = "image,x1,y1,x2,y2,confidence", "a,0,0,9,9,0.5", f"a,0,0,9,9,{value}"
    with pytest.raises(FileError, match="--columns score= gives every box one vote"):
        read(*lines)
    assert read(*lines, score="").scores is None


def test_people_who_say_how_sure_they_are_did_not_see_every_image(read):
    lines = "image,annotator,x1,y1,x2,y2,score", *(f"{n // 2},p{n},0,0,9,9,0.5" for n in range(6))
    with pytest.raises(FileError, match=r"more than 2 of its 6 annotators.*--seen"):
        read(*lines)
    assert read(*lines, score="score").aggregate().support.tolist() == [1 / 3] * 3


@pytest.mark.parametrize(
    ("known", "role", "name", "values"),
    [
        ("annotator", "label", "Tierart", ["cat", "dog"]),
        ("annotator", "label", "name", ["cat", "cat"]),
        ("annotator", "label", "class_index", ["0", "1"]),
        ("annotator", "label", "lesion_type", ["3", "4"]),
        ("label", "annotator", "created_by", ["ann", "bob"]),
        ("label", "annotator", "user_uuid", ["a-1", "b-2"]),
        ("label", "annotator", "Arzt", ["ann", "bob"]),
        ("label", "annotator", "radiologist_no", ["1", "2"]),
    ],
)
def test_columns_that_look_like_labels_or_people(read, known, role, name, values):
    lines = f"image,{known},x1,y1,x2,y2,{name}", *(f"a,k,0,0,9,9,{value}" for value in values)
    with pytest.raises(FileError, match=f"is one of its columns {name} the {role}"):
        read(*lines)
    assert getattr(read(*lines, **{role: name}), role + "s").values().tolist() == values
    assert getattr(read(*lines, **{role: ""}), role + "s").values().tolist() == [None, None]


@pytest.mark.parametrize(
    "name", ["batch_size", "screen_width", "is_right", "image_quality", "z_index", "camera_angle"]
)
def test_numbers_that_are_not_about_the_box(read, name):
    assert len(read(f"image,x,y,w,h,{name}", "a,0,0,9,9,1", "a,0,0,9,9,2").boxes) == 2


def test_bookkeeping_needs_no_answer(read):
    rows = (
        f"r{i},{i // 3},0,0,9,9,{i / 7},2020-01-0{i % 3 + 1},v1,{i // 3}.web" for i in range(90)
    )
    assert len(read("key,image,x1,y1,x2,y2,seconds,created_at,batch,origin", *rows).boxes) == 90


@pytest.mark.parametrize(
    "names",
    [
        "filename,Frame No",
        "image,slice",
        "image,z",
        "image,folder",
        "image,patient_id",
        "subject_id,dicom_id",
        "task,scan",
        "image,SOPInstanceUID",
        "video,frame",
    ],
)
def test_frames_of_one_file_are_not_mixed_up(read, names):
    image, frame = names.split(",")
    lines = f"{names},x1,y1,x2,y2", "a,1,0,0,9,9", "a,2,0,0,9,9", "b,1,0,0,9,9"
    for named in {}, {"image": image}:
        with pytest.raises(FileError, match=r"changes within one image.*frame="):
            read(*lines, **named)
    assert read(*lines, image=image, frame=frame).images.values().tolist() == ["a#1", "a#2", "b#1"]
    assert read(*lines, image=image, frame="").images.values().tolist() == ["a", "a", "b"]


def test_a_table_without_a_box_is_an_error(read):
    with pytest.raises(FileError, match="holds no box, only 1 other shapes or boxes without area"):
        read("image,x1,y1,x2,y2", "a,5,5,5,5")
