"""The standard datasets: their classes, their ids and colours, and where their files are."""

from typing import Literal, TypeAlias

from regionkit.semantic.presets import aerial, pascal, scenes, streets
from regionkit.semantic.presets.preset import ID_KINDS, IdKind, Preset

__all__ = ["ID_KINDS", "PRESETS", "WITH_OWN_IDS", "DatasetName", "IdKind", "Preset"]

DatasetName: TypeAlias = Literal[
    "voc",
    "pascalcontext59",
    "pascalcontext60",
    "ade20k",
    "cocostuff",
    "nyuv2",
    "cityscapes",
    "acdc",
    "bdd100k",
    "gta5",
    "synthia16",
    "synthia13",
    "mapillary",
    "loveda",
    "potsdam6",
    "potsdam5",
    "vaihingen6",
    "vaihingen5",
]
PRESETS: dict[DatasetName, Preset] = {
    "voc": pascal.VOC,
    "pascalcontext59": pascal.CONTEXT_59,
    "pascalcontext60": pascal.CONTEXT_60,
    "ade20k": scenes.ADE20K,
    "cocostuff": scenes.COCO_STUFF,
    "nyuv2": scenes.NYU_V2,
    "cityscapes": streets.CITYSCAPES,
    "acdc": streets.ACDC,
    "bdd100k": streets.BDD100K,
    "gta5": streets.GTA5,
    "synthia16": streets.SYNTHIA_16,
    "synthia13": streets.SYNTHIA_13,
    "mapillary": streets.MAPILLARY,
    "loveda": aerial.LOVEDA,
    "potsdam6": aerial.POTSDAM_6,
    "potsdam5": aerial.POTSDAM_5,
    "vaihingen6": aerial.VAIHINGEN_6,
    "vaihingen5": aerial.VAIHINGEN_5,
}
# The datasets whose label ids differ from their train ids.
WITH_OWN_IDS = {
    name
    for name, preset in PRESETS.items()
    if any(preset.label_ids.get(label) != label for label in range(len(preset.names)))
}
