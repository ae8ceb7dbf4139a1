import pytest

XML = """<annotation><object><name>cat</name>
<bndbox><xmin>1</xmin><ymin>1</ymin><xmax>10</xmax><ymax>10</ymax></bndbox></object></annotation>"""


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "truth").mkdir()
    (tmp_path / "truth/007.xml").write_text(XML)
    rows = ["image,x1,y1,x2,y2,score", "val/007,0,0,10,10,0.1", "val/007,0,0,10,6,0.9"]
    (tmp_path / "a.csv").write_text("\n".join(rows))


def test_scores_at_the_budgets_asked_for(command):
    result = command.json("recall", "a.csv", "--truth", "truth", "--budgets", 1, 2, "--iou", 0.7)
    scores = {budget: (at["recall"], at["abo"]) for budget, at in result["at"].items()}
    assert scores == {"1": (0, 0.6), "2": (1, 1)}
    assert "1 objects in 1 images" in command("recall", "a.csv", "--truth", "truth")


def test_part_of_a_dataset_is_scored_only_on_request(command, tmp_path):
    (tmp_path / "truth/008.xml").write_text(XML)
    (tmp_path / "val.txt").write_text("007\n")
    line = "recall", "a.csv", "--truth", "truth"
    assert "no proposals for 1 of the images: 008" in command.error(*line)
    assert command.json(*line, "--skip-unmatched")["skipped"] == ["008"]
    assert command.json(*line, "--image-list", "val.txt")["skipped"] == []
