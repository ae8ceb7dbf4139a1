"""Street scenes. All but Mapillary Vistas are scored on Cityscapes' 19 classes."""

from dataclasses import replace

from regionkit.semantic.presets.preset import IdKind, Preset, ids

_CITYSCAPES_IDS = (7, 8, 11, 12, 13, 17, *range(19, 29), 31, 32, 33)
_VOID_COLOURS = "000000 6f4a00 510051 faaaa0 e6968c b4a5b4 966464 96785a 00005a 00006e"
_SYNTHIAS_16 = [label for label in range(19) if label not in (9, 14, 16)]
_SYNTHIAS_13 = [label for label in _SYNTHIAS_16 if label not in (3, 4, 5)]

_STREETS = Preset(
    """road, sidewalk, building, wall, fence, pole, traffic light, traffic sign, vegetation,
    terrain, sky, person, rider, car, truck, bus, train, motorcycle, bicycle""",
    ids(_CITYSCAPES_IDS, [*range(34), 255]),
    [],
    colours="""804080 f423e8 464646 66669c be9999 999999 faaa1e dcdc00 6b8e23 98fb98 4682b4 dc143c
    ff0000 00008e 000046 003c64 005064 0000e6 770b20""",
    other_colours=dict.fromkeys(int(colour, 16) for colour in _VOID_COLOURS.split()),
    other_orders={"SYNTHIA's 16 classes": _SYNTHIAS_16, "SYNTHIA's 13 classes": _SYNTHIAS_13},
)

_FRAME = r"([^_]+_\d+_\d+)"
CITYSCAPES = replace(
    _STREETS,
    subfolders=["gtFine/val"],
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
)

# Each frame has a twin in good weather, with "_ref" in its name.
_ACDC_FRAME = r"([^_]+_frame_\d+)(?!\d)"
ACDC = replace(
    _STREETS,
    subfolders=["gt_trainval/gt/*/val"],
    truth_files=[
        ("label", rf"{_ACDC_FRAME}_gt_labelIds"),
        ("train", rf"{_ACDC_FRAME}_gt_labelTrainIds"),
    ],
    truth_example="<sequence>_frame_<frame>_gt_labelIds.png, or _labelTrainIds.png",
    pred_files=rf"(?:.*?_)??{_ACDC_FRAME}(?!_rgb_ref).*",
)

BDD100K = replace(
    _STREETS,
    label_ids=ids(range(19), [255]),
    subfolders=[
        "bdd100k/labels/sem_seg/masks/val",
        "bdd100k/seg/labels/val",
        "bdd100k_seg_maps/labels/val",
    ],
    truth_files=[("label", r"(.+)_train_id"), ("label", r"(.+)"), ("train", r"(.+)")],
)

_NUMBERED: list[tuple[IdKind, str]] = [
    ("label", r"(\d+)"),
    ("train", r"(\d+)_labelTrainIds"),
    ("train", r"(\d+)"),
]
GTA5 = replace(
    _STREETS,
    label_ids=ids(_CITYSCAPES_IDS, [*range(35), 255]),
    subfolders=["labels"],
    other_colours={**_STREETS.other_colours, 0x141414: None},
    unused_ids=frozenset({255}),
    truth_files=_NUMBERED,
    truth_example="00001.png",
    advice="For Cityscapes' truth, give --dataset cityscapes",
)

# SYNTHIA-RAND-CITYSCAPES. Its truth is 16-bit: the class is in red, and the instance in green.
_SYNTHIA_IDS = 3, 4, 2, 21, 5, 7, 15, 9, 6, 16, 1, 10, 17, 8, 18, 19, 20, 12, 11
SYNTHIA_16 = replace(
    _STREETS,
    label_ids=ids(_SYNTHIA_IDS, [*range(23), 255]),
    subfolders=["RAND_CITYSCAPES/GT/LABELS"],
    excluded=["terrain", "truck", "train"],
    unused_ids=frozenset({255}),
    truth_files=_NUMBERED,
    truth_example="0000000.png",
    advice="For Cityscapes' truth, give --dataset cityscapes --exclude terrain truck train, and "
    "for 13 classes also wall fence pole",
    label_band=0,
)
SYNTHIA_13 = replace(SYNTHIA_16, excluded=[*SYNTHIA_16.excluded, "wall", "fence", "pole"])

# Version 1.2's classes. The download of version 2.0 has these labels too.
MAPILLARY = Preset(
    """Bird, Ground Animal, Curb, Fence, Guard Rail, Barrier, Wall, Bike Lane, Crosswalk - Plain,
    Curb Cut, Parking, Pedestrian Area, Rail Track, Road, Service Lane, Sidewalk, Bridge, Building,
    Tunnel, Person, Bicyclist, Motorcyclist, Other Rider, Lane Marking - Crosswalk,
    Lane Marking - General, Mountain, Sand, Sky, Snow, Terrain, Vegetation, Water, Banner, Bench,
    Bike Rack, Billboard, Catch Basin, CCTV Camera, Fire Hydrant, Junction Box, Mailbox, Manhole,
    Phone Booth, Pothole, Street Light, Pole, Traffic Sign Frame, Utility Pole, Traffic Light,
    Traffic Sign (Back), Traffic Sign (Front), Trash Can, Bicycle, Boat, Bus, Car, Caravan,
    Motorcycle, On Rails, Other Vehicle, Trailer, Truck, Wheeled Slow, Car Mount, Ego Vehicle""",
    ids(range(65), [65, 255]),
    ["validation/v1.2/labels", "validation/labels"],
    colours="""a52a2a 00c000 c4c4c4 be9999 b4a5b4 5a7896 66669c 8040ff 8c8cc8 aaaaaa faaaa0 606060
    e6968c 804080 6e6e6e f423e8 966464 464646 96785a dc143c ff0000 ff0064 ff00c8 c88080 ffffff
    40aa40 e6a032 4682b4 beffff 98fb98 6b8e23 00aa1e ffff80 fa001e 648cb4 dcdcdc dc8080 de2828
    64aa1e 282828 212121 6480a0 8e0000 466496 d2aa64 999999 808080 000050 faaa1e c0c0c0 dcdc00
    8c8c14 770b20 9600ff 003c64 00008e 00005a 0000e6 005064 804040 00006e 000046 0000c0 202020
    780a0a""",
    other_colours={0x000000: None},
)
