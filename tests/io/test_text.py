import gzip
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regionkit as rk
from regionkit.io.crowd import read_crowd
from regionkit.io.files import FileError
from regionkit.io.text import read_text
from regionkit.proposals.formats.annotations import read_image_list
from regionkit.semantic.formats.class_tables import read_class_names, read_colour_table

WESTERN = ["café", "Müller", "É", "2×2", "–", "€", "œuf", "½", "°C", "road", "0", "\r\n", ";"]  # noqa: RUF001
OTHERS = ["东京", "собака", "😀"]


@settings(max_examples=300)
@given(st.data(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), st.booleans())
def test_any_text_comes_back_as_it_was(tmp_path, data, encoding, has_long_start):
    words = WESTERN if encoding == "cp1252" else WESTERN + OTHERS
    text = "a,1\n" * 5000 * has_long_start + " ".join(data.draw(st.lists(st.sampled_from(words))))
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


COCO = {"images": [{"id": 1, "file_name": "é.jpg"}]}
RESULTS = [{"image_id": "é", "bbox": [0, 0, 1, 1], "score": 1}]
READERS = [
    ("a.txt", "é", read_class_names),
    ("a.json", '["é"]', read_class_names),
    ("a.txt", "0 0 0 é", lambda path: read_colour_table(path).names),
    ("a.txt", "é.jpg", read_image_list),
    ("a.json", json.dumps(COCO, ensure_ascii=False), rk.read_annotations),
    ("a.json", json.dumps(RESULTS, ensure_ascii=False), rk.read_proposals),
    ("a.csv", "image,x1,y1,x2,y2\né,0,0,1,1", rk.read_proposals),
    ("a.csv", "image,x1,y1,x2,y2\né,0,0,1,1", lambda path: read_crowd(path).images.names),
]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("name", "text", "read"), READERS)
def test_every_reader_takes_what_windows_saves(tmp_path, encoding, name, text, read):
    (tmp_path / name).write_text(text, encoding)
    assert list(read(tmp_path / name)) == ["é"]


@pytest.mark.parametrize(("name", "text", "read"), READERS)
def test_what_is_no_text_is_named(tmp_path, name, text, read):
    with zipfile.ZipFile(path := tmp_path / name, "w") as workbook:
        workbook.writestr("xl/workbook.xml", text)
    with pytest.raises(FileError, match=f"{name}: is not text, but a workbook"):
        read(path)
    for content, message in (gzip.compress(b"a"), "an archive"), (bytes(range(9)), "UTF-16"):
        path.write_bytes(content)
        with pytest.raises(FileError, match=message):
            read(path)
