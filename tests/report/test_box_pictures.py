import numpy as np
from PIL import ImageDraw

import regionkit as rk
from regionkit import report
from regionkit.report.canvas import LINE_COLOURS
from regionkit.report.legends import person_colours

BOXES = np.array([[20, 20, 60, 60], [22, 22, 62, 62], [24, 24, 64, 64]])
PEOPLE = ["ann", "bob", "cy"]


def test_each_person_has_a_colour_of_their_own():
    result = rk.aggregate_boxes(BOXES, annotators=PEOPLE)
    as_drawn = report.draw_consensus(BOXES, result).crop((0, 0, 480, 480))
    assert set(LINE_COLOURS[:3]) <= {colour for _, colour in as_drawn.getcolors()}


def test_people_agreed_labels_and_outvoted_labels_are_named(monkeypatch):
    written = []
    monkeypatch.setattr(
        ImageDraw.ImageDraw, "text", lambda _, at, text, *a, **k: written.append(text)
    )
    report.draw_consensus(BOXES, rk.aggregate_boxes(BOXES, None, PEOPLE, ["cat", "dog", "cat"]))
    assert (written[:2], written[-3:]) == (["dog", "cat"], PEOPLE)


def test_fractions_are_drawn_where_their_pixels_are():
    def picture(boxes):
        result = rk.aggregate_boxes(boxes, annotators=PEOPLE, fusion="median")
        return report.draw_consensus(boxes, result, photo=np.zeros((128, 256), np.uint8))

    assert picture(BOXES / (256, 128, 256, 128)) == picture(BOXES)


def test_a_large_crowd_gets_distinct_colours_and_a_short_legend(monkeypatch):
    written = []
    monkeypatch.setattr(
        ImageDraw.ImageDraw, "text", lambda _, at, text, *a, **k: written.append(text)
    )
    boxes = BOXES[0] + np.arange(40)[:, None]
    result = rk.aggregate_boxes(boxes, None, range(40), range(40), min_support=0)
    report.draw_consensus(boxes, result)
    assert written[-1] == "and 10 more"
    assert len(set(person_colours(result.drawn_by, np.arange(40))[1])) == 40
