"""Generated scenes with known answers, for the demo, the tests and the benchmarks."""

import colorsys
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from regionkit._base.arrays import Array

CLASS_NAMES = ("sky", "ground", "ball", "crate", "tent")
SKY, GROUND, BALL, CRATE, TENT = range(len(CLASS_NAMES))


class Scene(NamedTuple):
    """A photo, its truth, and what imperfect models make of it.

    Attributes
    ----------
    photo
        (H, W, 3) uint8.
    labels, predicted_labels
        (H, W) uint8 classes: the truth, and a prediction.
    foreground, saliency
        (H, W) uint8: the truth as 0 or 255, and a soft prediction.
    boxes, classes
        (N, 4) corners and (N,) classes of the objects.

    Examples
    --------
    >>> from regionkit.datasets.synthetic import make_scene
    >>> make_scene().boxes.shape
    (6, 4)
    """

    photo: Array
    labels: Array
    predicted_labels: Array
    foreground: Array
    saliency: Array
    boxes: Array
    classes: Array


def make_scene(height: int = 360, width: int = 480, seed: int = 0) -> Scene:
    """Draw six shaded objects on textured ground under a sky.

    Parameters
    ----------
    height, width
        The size in pixels.
    seed
        Each seed gives another scene.

    Returns
    -------
    Scene
        The photo, its truth and some predictions.

    Examples
    --------
    >>> from regionkit.datasets.synthetic import make_scene
    >>> make_scene(60, 80).photo.shape
    (60, 80, 3)
    """
    rng = np.random.default_rng(seed)
    cells = np.array([(x, y) for y in (0.36, 0.74) for x in (0.18, 0.5, 0.82)])
    centres = cells + rng.uniform(-0.05, 0.05, cells.shape)
    halves = rng.uniform(0.07, 0.13, cells.shape) * (1, 1.3)
    boxes = np.rint(
        np.hstack([centres - halves, centres + halves]) * (width, height, width, height)
    )
    classes = rng.permutation([BALL, CRATE, TENT] * 2)
    horizon = rng.uniform(0.35, 0.5) * height

    region_class = np.array([SKY, GROUND, *classes], np.uint8)
    regions = _draw_regions(height, width, horizon, boxes, classes)
    guessed_boxes = np.sort(
        (boxes + rng.normal(0, 0.008 * width, boxes.shape)).reshape(-1, 2, 2), 1
    )
    guessed = _draw_regions(height, width, horizon * 1.04, guessed_boxes.reshape(-1, 4), classes)

    hues = (rng.random() + np.arange(len(boxes)) / len(boxes)) % 1
    colours = [
        (0.6, 0.75, 0.92),
        (0.38, 0.5, 0.27),
        *(colorsys.hsv_to_rgb(h, 0.7, 0.85) for h in hues),
    ]
    light = 1 + sum(0.04 * _noise(rng, height, width, grain) for grain in (90, 24, 6))
    photo = 255 * np.array(colours, np.float32)[regions] * np.asarray(light)[..., None]
    photo += 3 * rng.standard_normal(photo.shape, np.float32)

    outline = Image.fromarray(_as_bytes(255 * (guessed > GROUND)))
    blurred = np.asarray(outline.filter(ImageFilter.GaussianBlur(0.008 * width)))
    return Scene(
        photo=_as_bytes(photo),
        labels=region_class[regions],
        predicted_labels=region_class[guessed],
        foreground=_as_bytes(255 * (regions > GROUND)),
        saliency=_as_bytes(blurred + 25 * _noise(rng, height, width, 60) - 15),
        boxes=boxes,
        classes=classes,
    )


def make_crowd(boxes: Array, people: int = 7, seed: int = 0) -> tuple[Array, Array, Array]:
    """Simulate people, from careful to sloppy, who box the objects and miss a few.

    Parameters
    ----------
    boxes
        (N, 4) true boxes.
    people
        How many people draw.
    seed
        Each seed gives another crowd.

    Returns
    -------
    tuple
        The drawn boxes, the number of who drew each, and the row of `boxes` that it shows.

    Examples
    --------
    >>> from regionkit.datasets.synthetic import make_crowd, make_scene
    >>> drawn, people, _ = make_crowd(make_scene().boxes, people=3)
    >>> sorted(set(people.tolist()))
    [0, 1, 2]
    """
    rng = np.random.default_rng(seed)
    person, target = np.nonzero(rng.random((people, len(boxes))) > 0.12)
    sizes = np.tile(boxes[target, 2:] - boxes[target, :2], 2)
    sloppiness = np.linspace(0.02, 0.1, people)[person, None]
    return boxes[target] + rng.normal(size=sizes.shape) * sizes * sloppiness, person, target


def _draw_regions(height: int, width: int, horizon: float, boxes: Array, classes: Array) -> Array:
    canvas = Image.new("L", (width, height), SKY)
    draw = ImageDraw.Draw(canvas)
    draw.rectangle((0, horizon, width, height), GROUND)
    for region, (box, kind) in enumerate(zip(boxes, classes, strict=True), GROUND + 1):
        x1, y1 = box[:2]
        x2, y2 = np.maximum(box[2:] - 1, box[:2])  # Pillow's ends are inclusive
        if kind == TENT:
            draw.polygon([(x1, y2), ((x1 + x2) / 2, y1), (x2, y2)], region)
        else:
            (draw.ellipse if kind == BALL else draw.rectangle)((x1, y1, x2, y2), region)
    return np.asarray(canvas)


def _noise(rng: np.random.Generator, height: int, width: int, grain: int) -> Array:
    coarse = rng.standard_normal((height // grain + 2, width // grain + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC))


def _as_bytes(values: Array) -> Array:
    return np.asarray(np.clip(values, 0, 255), np.uint8)
