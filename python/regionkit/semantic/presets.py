"""The standard datasets: their classes, and the ids under which their files store them."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from regionkit.semantic import class_names
from regionkit.semantic.encoding import COLOUR

Dataset: TypeAlias = Literal["voc", "cityscapes", "ade20k", "cocostuff"]
# Train ids are the classes 0 to C - 1, as models emit them. Label ids are the dataset's own.
Ids: TypeAlias = Literal["label", "train"]
IDS: tuple[Ids, ...] = ("label", "train")


class Preset(NamedTuple):
    """A dataset's classes, in train-id order."""

    names: Sequence[str]
    label_ids: Mapping[int, int | None]  # to a train id, or to None for void
    categories: Mapping[str, range] = MappingProxyType({})
    unused_ids: frozenset[int] = frozenset()  # read as void, though its own truth never holds them


def _ids(classes: Sequence[int], void: Sequence[int]) -> dict[int, int | None]:
    return dict.fromkeys(void) | {value: label for label, value in enumerate(classes)}


def _voc_colour(index: int) -> int:
    """Deal the bits of `index` to red, green and blue in turn, from their top bits down."""
    return COLOUR + sum((index >> bit & 1) << (23 - 8 * (bit % 3) - bit // 3) for bit in range(8))


_CITYSCAPES_IDS = (7, 8, 11, 12, 13, 17, *range(19, 29), 31, 32, 33)
_UNUSED_BY_COCO = frozenset({11, 25, 28, 29, 44, 65, 67, 68, 70, 82, 90})

PRESETS: dict[Dataset, Preset] = {
    "voc": Preset(
        class_names.VOC,
        _ids(range(21), [255]) | _ids([_voc_colour(i) for i in range(21)], [_voc_colour(255)]),
    ),
    "cityscapes": Preset(
        class_names.CITYSCAPES,
        _ids(_CITYSCAPES_IDS, [*range(34), 255]),
        {
            "flat": range(2),
            "construction": range(2, 5),
            "object": range(5, 8),
            "nature": range(8, 10),
            "sky": range(10, 11),
            "human": range(11, 13),
            "vehicle": range(13, 19),
        },
    ),
    "ade20k": Preset(class_names.ADE20K, _ids(range(1, 151), [0]), unused_ids=frozenset({255})),
    "cocostuff": Preset(
        class_names.COCOSTUFF,
        _ids([i for i in range(182) if i not in _UNUSED_BY_COCO], [*range(182), 255]),
        unused_ids=_UNUSED_BY_COCO,
    ),
}
# The datasets whose label ids differ from their train ids.
AMBIGUOUS = ("cityscapes", "ade20k", "cocostuff")
