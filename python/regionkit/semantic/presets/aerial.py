"""Aerial and satellite images."""

from dataclasses import replace

from regionkit.semantic.presets.preset import ANY_NAME, Preset, ids

LOVEDA = Preset(
    "background, building, road, water, barren, forest, agriculture",
    ids(range(1, 8), [0, 255]),
    ["LoveDA/Val/*/masks_png", "ann_dir/val"],
    colours="ffffff ff0000 ffff00 0000ff 9f81b7 00ff00 ffc380",
    other_colours={0x000000: None},
    unused_ids=frozenset({255}),
)

# The ISPRS benchmark scores truth whose boundaries are eroded: those are black.
_ISPRS = Preset(
    "impervious surfaces, building, low vegetation, tree, car, clutter",
    ids(range(1, 7), [0, 255]),  # as mmseg converts the colours
    [],
    colours="ffffff 0000ff 00ffff 00ff00 ffff00 ff0000",
    other_colours={0x000000: None, 0xFCFF00: 4},  # most cars in Potsdam's tile 6_7 are a shade off
    is_in_colour=True,
)
_POTSDAM_TEST = "2_13 2_14 3_13 3_14 4_13 4_14 4_15 5_13 5_14 5_15 6_13 6_14 6_15 7_13"
POTSDAM_6 = replace(
    _ISPRS,
    subfolders=["Potsdam/5_Labels_all_noBoundary", "ann_dir/val"],
    truth_files=[
        ("label", r"(top_potsdam_\d+_\d+)_label_noBoundary"),
        ("label", r"(top_potsdam_\d+_\d+)_label"),
        ("label", ANY_NAME),
        ("train", ANY_NAME),
    ],
    truth_example="top_potsdam_2_13_label_noBoundary.tif",
    test_images=[f"top_potsdam_{tile}" for tile in _POTSDAM_TEST.split()],
)
_VAIHINGEN_TEST = 2, 4, 6, 8, 10, 12, 14, 16, 20, 22, 24, 27, 29, 31, 33, 35, 38
VAIHINGEN_6 = replace(
    _ISPRS,
    subfolders=[
        "Vaihingen/ISPRS_semantic_labeling_Vaihingen_ground_truth_eroded_COMPLETE",
        "ann_dir/val",
    ],
    truth_files=[
        ("label", r"(top_mosaic_09cm_area\d+)_noBoundary"),
        ("label", ANY_NAME),
        ("train", ANY_NAME),
    ],
    truth_example="top_mosaic_09cm_area2_noBoundary.tif",
    test_images=[f"top_mosaic_09cm_area{area}" for area in _VAIHINGEN_TEST],
)
POTSDAM_5 = replace(POTSDAM_6, excluded=["clutter"])
VAIHINGEN_5 = replace(VAIHINGEN_6, excluded=["clutter"])
