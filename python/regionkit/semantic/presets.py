"""The standard datasets: their classes, their ids, and where their files are."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from regionkit.semantic.encoding import COLOUR

DatasetName: TypeAlias = Literal["voc", "cityscapes", "ade20k", "cocostuff"]
# Train ids are the classes 0 to C - 1, as models emit them. Label ids are the dataset's own.
IdKind: TypeAlias = Literal["label", "train"]
ID_KINDS: tuple[IdKind, ...] = ("label", "train")

# Regular expressions for a file's name less its extension. The first group is the image's name.
_ANY_NAME = r"(?!.*_labelTrainIds$)(.+)"
_FRAME = r"([^_]+_\d+_\d+)"


class Preset(NamedTuple):
    """All that is known about a dataset."""

    classes: str  # their names, as the authors give them, in train-id order and parted by commas
    label_ids: Mapping[int, int | None]  # to a train id, or to None for void
    subfolder: str  # of the validation truth; a user may give any level of it, or the one above
    categories: Mapping[str, range] = MappingProxyType({})
    unused_ids: frozenset[int] = frozenset()  # read as void, though its own truth never holds them
    truth_files: Sequence[tuple[IdKind, str]] = (  # the first that fits any file is taken
        ("label", _ANY_NAME),
        ("train", r"(.+)_labelTrainIds"),
        ("train", _ANY_NAME),
    )
    truth_example: str = "<image>.png"  # for messages
    pred_files: str = ""  # if its own toolkit says how to name them
    instance_files: str = ""  # if it has Cityscapes' iIoU; `pred_files` then names any file's image

    @property
    def names(self) -> list[str]:
        """The classes' names."""
        return [name.strip() for name in self.classes.split(",")]


def _ids(classes: Sequence[int], void: Sequence[int]) -> dict[int, int | None]:
    return dict.fromkeys(void) | {value: label for label, value in enumerate(classes)}


def _voc_colour(index: int) -> int:
    """Deal the bits of `index` to red, green and blue in turn, from their top bits down."""
    return COLOUR + sum((index >> bit & 1) << (23 - 8 * (bit % 3) - bit // 3) for bit in range(8))


_CITYSCAPES_IDS = (7, 8, 11, 12, 13, 17, *range(19, 29), 31, 32, 33)
_UNUSED_BY_COCO = frozenset({11, 25, 28, 29, 44, 65, 67, 68, 70, 82, 90})

PRESETS: dict[DatasetName, Preset] = {
    "voc": Preset(
        """background, aeroplane, bicycle, bird, boat, bottle, bus, car, cat, chair, cow,
        diningtable, dog, horse, motorbike, person, pottedplant, sheep, sofa, train, tvmonitor""",
        _ids(range(21), [255]) | _ids([_voc_colour(i) for i in range(21)], [_voc_colour(255)]),
        "VOCdevkit/VOC2012/SegmentationClass",
    ),
    "cityscapes": Preset(
        """road, sidewalk, building, wall, fence, pole, traffic light, traffic sign, vegetation,
        terrain, sky, person, rider, car, truck, bus, train, motorcycle, bicycle""",
        _ids(_CITYSCAPES_IDS, [*range(34), 255]),
        "gtFine/val",
        categories={
            "flat": range(2),
            "construction": range(2, 5),
            "object": range(5, 8),
            "nature": range(8, 10),
            "sky": range(10, 11),
            "human": range(11, 13),
            "vehicle": range(13, 19),
        },
        truth_files=[
            ("label", rf"{_FRAME}_gt\w+_labelIds"),
            ("train", rf"{_FRAME}_gt\w+_labelTrainIds"),
        ],
        truth_example="<city>_<sequence>_<frame>_gtFine_labelIds.png, or _labelTrainIds.png",
        pred_files=rf"(?:.*?_)??{_FRAME}.*",
        instance_files=rf"{_FRAME}_gt\w+_instanceIds",
    ),
    "ade20k": Preset(
        """wall, building, sky, floor, tree, ceiling, road, bed, windowpane, grass, cabinet,
        sidewalk, person, earth, door, table, mountain, plant, curtain, chair, car, water,
        painting, sofa, shelf, house, sea, mirror, rug, field, armchair, seat, fence, desk, rock,
        wardrobe, lamp, bathtub, railing, cushion, base, box, column, signboard, chest of drawers,
        counter, sand, sink, skyscraper, fireplace, refrigerator, grandstand, path, stairs, runway,
        case, pool table, pillow, screen door, stairway, river, bridge, bookcase, blind,
        coffee table, toilet, flower, book, hill, bench, countertop, stove, palm, kitchen island,
        computer, swivel chair, boat, bar, arcade machine, hovel, bus, towel, light, truck, tower,
        chandelier, awning, streetlight, booth, television, airplane, dirt track, apparel, pole,
        land, bannister, escalator, ottoman, bottle, buffet, poster, stage, van, ship, fountain,
        conveyer belt, canopy, washer, plaything, swimming pool, stool, barrel, basket, waterfall,
        tent, bag, minibike, cradle, oven, ball, food, step, tank, trade name, microwave, pot,
        animal, bicycle, lake, dishwasher, screen, blanket, sculpture, hood, sconce, vase,
        traffic light, tray, ashcan, fan, pier, crt screen, plate, monitor, bulletin board, shower,
        radiator, glass, clock, flag""",
        _ids(range(1, 151), [0]),
        "ADEChallengeData2016/annotations/validation",
        unused_ids=frozenset({255}),
    ),
    "cocostuff": Preset(
        """person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light,
        fire hydrant, stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant,
        bear, zebra, giraffe, backpack, umbrella, handbag, tie, suitcase, frisbee, skis, snowboard,
        sports ball, kite, baseball bat, baseball glove, skateboard, surfboard, tennis racket,
        bottle, wine glass, cup, fork, knife, spoon, bowl, banana, apple, sandwich, orange,
        broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed,
        dining table, toilet, tv, laptop, mouse, remote, keyboard, cell phone, microwave, oven,
        toaster, sink, refrigerator, book, clock, vase, scissors, teddy bear, hair drier,
        toothbrush, banner, blanket, branch, bridge, building-other, bush, cabinet, cage,
        cardboard, carpet, ceiling-other, ceiling-tile, cloth, clothes, clouds, counter, cupboard,
        curtain, desk-stuff, dirt, door-stuff, fence, floor-marble, floor-other, floor-stone,
        floor-tile, floor-wood, flower, fog, food-other, fruit, furniture-other, grass, gravel,
        ground-other, hill, house, leaves, light, mat, metal, mirror-stuff, moss, mountain, mud,
        napkin, net, paper, pavement, pillow, plant-other, plastic, platform, playingfield,
        railing, railroad, river, road, rock, roof, rug, salad, sand, sea, shelf, sky-other,
        skyscraper, snow, solid-other, stairs, stone, straw, structural-other, table, tent,
        textile-other, towel, tree, vegetable, wall-brick, wall-concrete, wall-other, wall-panel,
        wall-stone, wall-tile, wall-wood, water-other, waterdrops, window-blind, window-other,
        wood""",
        _ids([i for i in range(182) if i not in _UNUSED_BY_COCO], [*range(182), 255]),
        "annotations/val2017",
        unused_ids=_UNUSED_BY_COCO,
    ),
}
# The datasets whose label ids differ from their train ids.
WITH_OWN_IDS = {
    name
    for name, preset in PRESETS.items()
    if any(preset.label_ids.get(label) != label for label in range(len(preset.names)))
}
