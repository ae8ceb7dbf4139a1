import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit import report
from regionkit.report.canvas import BLUE, GREY, LINE_COLOURS, ORANGE, VERMILION, YELLOW


def count(picture, colour, panel=0, panels=1):
    pixels = np.array_split(np.asarray(picture), panels, axis=1)[panel]
    return int((pixels == colour).all(axis=-1).sum())


@pytest.mark.parametrize("shape", [(6, 8), (6, 8, 1), (6, 8, 3), (6, 8, 4)])
@pytest.mark.parametrize("dtype", ["u1", ">u2", "f4", "?"])
def test_segment_boundaries_are_drawn_on_a_copy(shape, dtype):
    image = np.zeros(shape, dtype)
    picture = report.draw_segments(image, np.tile(np.arange(8) // 4, (6, 1)))
    assert np.argwhere((np.asarray(picture) == YELLOW).all(axis=-1))[:, 1].tolist() == [3] * 6
    assert not image.any()


@pytest.mark.parametrize("mode", ["P", "CMYK", "YCbCr"])
def test_a_pillow_image_is_drawn_in_its_colours(mode):
    image = Image.new("RGB", (8, 6), VERMILION).convert(mode)
    assert report.draw_proposals(image, []).tobytes() == image.convert("RGB").tobytes()


@pytest.mark.parametrize(("where", "value"), [(0, 1e9), (0, np.inf), (..., -9999), (..., np.nan)])
def test_outliers_and_no_data_do_not_fade_a_picture(where, value):
    heights = np.tile(np.linspace(500, 700, 52), (40, 1))
    heights[0, where] = value
    shown = np.asarray(report.draw_proposals(heights, []), int)[1, :, 0]
    assert np.abs(shown - np.arange(52) * 5).max() <= 5


def test_a_speck_is_drawn():
    image = np.zeros((40, 40), np.uint16)
    image[3, 3] = 900
    assert count(report.draw_proposals(image, []), (255, 255, 255)) == 1


def test_a_map_below_zero_is_drawn_as_background():
    truth = np.zeros((100, 400))
    assert count(report.draw_foreground_errors(truth - 3, truth), ORANGE, 2, 3) == 0


def test_only_the_best_proposals_are_drawn_with_exclusive_ends():
    boxes = [[10, 20, 30, 40], [0, 0, 50, 50]]
    picture = report.draw_proposals(np.zeros((60, 60)), boxes, count=1)
    rows, columns = np.nonzero((np.asarray(picture) == LINE_COLOURS[0]).all(axis=-1))
    assert [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1] == boxes[0]
    assert count(picture, LINE_COLOURS[1]) == 0


def test_wrong_pixels_are_marked_and_ignored_ones_are_not():
    truth, pred = np.zeros((2, 100, 400), np.uint8)
    truth[50:] = 255
    pred[10:20, 30:50] = pred[60:70, 30:50] = 7
    assert count(report.draw_errors(pred, truth), VERMILION, 2, 3) == 200


def test_missed_and_extra_foreground_differ():
    truth, pred = np.zeros((100, 400), bool), np.zeros((100, 400))
    truth[:10, 10:40], pred[:10, 20:60] = True, 1
    picture = report.draw_foreground_errors(pred, truth)
    assert (count(picture, BLUE, 2, 3), count(picture, ORANGE, 2, 3)) == (100, 200)


def test_a_dropped_group_is_grey_and_has_no_consensus_box():
    boxes = [[0, 0, 50, 50]] * 5 + [[100, 0, 150, 50]]
    result = rk.aggregate_boxes(boxes, annotators=[*"abcde", "a"], min_support=0.5)
    picture = report.draw_consensus(boxes, result).crop((0, 40, 1460, 200))
    assert [count(picture, GREY, panel, 3) > 0 for panel in range(3)] == [False, True, False]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: report.draw_segments(np.zeros((2, 2)), np.zeros((3, 3))), "labels has shape"),
        (lambda: report.draw_proposals(np.zeros((2, 2)), [[0, 0, 1]]), "boxes"),
        (lambda: report.draw_proposals(np.zeros((3, 40, 50)), []), "channels must come last"),
        (lambda: report.draw_errors([1], [1]), "shape"),
        (lambda: report.draw_foreground_errors([[np.inf]], [[1]]), "finite"),
        (lambda: report.draw_consensus([[0, 0, 1, 1]], rk.aggregate_boxes([[0, 0, 1, 1]]), 9), "9"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()


@pytest.mark.parametrize("label", [3, 140])
def test_a_class_keeps_its_colour_whatever_else_is_there(label):
    def colour_beside(other):
        labels = np.array([label, other]).repeat(200)[None].repeat(100, 0)
        return report.draw_errors(labels, labels).getpixel((50, 80))

    assert colour_beside(0) == colour_beside(149)


def test_a_palette_a_photo_and_a_legend():
    labels = np.array([0, 1, 255]).repeat(150)[None].repeat(100, 0)
    photo, palette = np.full((9, 9, 3), 77, np.uint8), [(0, 0, 0), (128, 64, 128)]
    picture = report.draw_errors(labels, labels, palette=palette, photo=photo)
    shown = [picture.getpixel((x, 80)) for x in (200, 520, 670, 820)]
    assert shown == [(77, 77, 77), *palette, (255, 255, 255)]
    named = report.draw_errors(labels, labels, palette=palette, photo=photo, class_names="ab")
    changed_rows = (np.asarray(named) != np.asarray(picture)).any((1, 2)).nonzero()[0]
    assert changed_rows.min() > 130
    with pytest.raises(ValueError, match="no colour for class 1"):
        report.draw_errors(labels, labels, palette=palette[:1])
