"""Colours that mean different things stay apart under colour blindness."""

import numpy as np
import pytest

import regionkit as rk
from regionkit import report
from regionkit.report.canvas import LINE_COLOURS

color = pytest.importorskip("skimage.color")
# On linear RGB, at full severity (Machado, Oliveira and Fernandes, 2009).
VISIONS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def colours_in(picture, panel):
    """Those of one of three panels, below its caption."""
    pixels = np.array_split(np.asarray(picture)[picture.width // 40 :], 3, axis=1)[panel]
    return np.unique(pixels[:, 8:-8].reshape(-1, 3), axis=0)


def pictured():
    classes = np.arange(22).repeat(20)[None].repeat(50, axis=0)
    errors = report.draw_errors(classes // 2, classes, ignore_index=21)
    errors = errors.crop((0, 0, errors.width, 75))  # less its legend
    boxes = [[60 * x, 0, 60 * x + 50, 200] for x in range(8) for _ in range(3)][:-2]
    merged = rk.aggregate_boxes(boxes, annotators=[*"abc" * 8][:-2], min_support=0.5)
    return {
        "lines": LINE_COLOURS,
        "classes": colours_in(errors, 0),
        "errors": colours_in(errors, 2),
        "groups": colours_in(report.draw_consensus(boxes, merged), 1),
    }


@pytest.mark.parametrize("vision", VISIONS)
def test_colours_differ_by_ten_in_ciede2000(vision):
    for name, colours in pictured().items():
        shown = np.array(colours) / 255
        light = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
        seen = (light @ np.transpose(VISIONS[vision])).clip(0, 1)
        lab = color.xyz2lab(seen @ color.colorconv.xyz_from_rgb.T)
        first, second = np.triu_indices(len(lab), 1)
        assert color.deltaE_ciede2000(lab[first], lab[second]).min() > 10, name
