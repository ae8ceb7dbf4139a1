"""PASCAL VOC, and PASCAL Context, which labels the whole of VOC 2010's images."""

from dataclasses import replace

from regionkit.semantic.presets.preset import Preset, ids


def _voc_colour(index: int) -> int:
    """Deal the bits of `index` to red, green and blue in turn, from their top bits down."""
    return sum((index >> bit & 1) << (23 - 8 * (bit % 3) - bit // 3) for bit in range(8))


VOC = Preset(
    """background, aeroplane, bicycle, bird, boat, bottle, bus, car, cat, chair, cow, diningtable,
    dog, horse, motorbike, person, pottedplant, sheep, sofa, train, tvmonitor""",
    ids(range(21), [255]),
    ["VOCdevkit/VOC2012/SegmentationClass"],
    colours=" ".join(f"{_voc_colour(label):06x}" for label in range(21)),
    other_colours={_voc_colour(255): None},
)

# Context's 59 commonest classes, with their numbers among all 459. They are in the order of the
# dataset's 59_labels.txt; most code sorts them, and so do the train ids here.
_CONTEXT = """aeroplane 2, bicycle 23, bird 25, boat 31, bottle 34, bus 45, car 59, cat 65,
    chair 72, cow 98, table 397, dog 113, horse 207, motorbike 258, person 284, pottedplant 308,
    sheep 347, sofa 368, train 416, tvmonitor 427, bag 9, bed 18, bench 22, book 33, building 44,
    cabinet 46, ceiling 68, cloth 80, computer 85, cup 104, door 115, fence 144, floor 158,
    flower 159, food 162, grass 187, ground 189, keyboard 220, light 232, mountain 259, mouse 260,
    curtain 105, platform 296, sign 355, plate 295, road 324, rock 326, shelves 349, sidewalk 354,
    sky 360, snow 366, bedclothes 19, track 415, tree 420, truck 424, wall 440, water 445,
    window 454, wood 458"""
_NUMBERS = {name: int(number) for name, number in map(str.split, _CONTEXT.split(","))}
_NAMES = sorted(_NUMBERS)
_LISTED = [_NAMES.index(name) for name in _NUMBERS]

CONTEXT_59 = Preset(
    ", ".join(_NAMES),
    ids(range(1, 60), [0, 255]),
    ["VOCdevkit/VOC2010/trainval", "VOCdevkit/VOC2010/SegmentationClassContext"],
    unused_ids=frozenset({255}),
    other_orders={"the order of 59_labels.txt": _LISTED},
    truth_example="<image>.mat or <image>.png",
    mat_ids=[_NUMBERS[name] for name in _NAMES],
)
CONTEXT_60 = replace(
    CONTEXT_59,
    classes=f"background, {CONTEXT_59.classes}",
    label_ids=ids(range(60), [255]),
    unused_ids=frozenset(),
    other_orders={"the order of 59_labels.txt": [0, *(label + 1 for label in _LISTED)]},
)
