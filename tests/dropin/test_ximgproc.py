import numpy as np
import pytest

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.dropin import ximgproc
from regionkit.io.images import read_photo

peer = pytest.importorskip("cv2.ximgproc").segmentation
SCENE = make_scene(120, 160)
BGR = SCENE.photo[..., ::-1].copy()
PRESETS = {
    "SingleStrategy": "single",
    "SelectiveSearchFast": "fast",
    "SelectiveSearchQuality": "quality",
}


def same_labels(image, *arguments, **keywords):
    ours, theirs = (
        m.createGraphSegmentation(*arguments, **keywords).processImage(image)
        for m in (ximgproc, peer)
    )
    assert theirs.max() > 1
    return ours.dtype == theirs.dtype and np.array_equal(ours, theirs)


def searched(module, image, preset, **keywords):
    search = module.createSelectiveSearchSegmentation()
    search.setBaseImage(image)
    getattr(search, f"switchTo{preset}")(**keywords)
    return search.process()


def recall(rects, objects):
    return rk.proposal_recall([np.c_[rects[:, :2], rects[:, :2] + rects[:, 2:]]], [objects])


@pytest.mark.parametrize(
    "keywords",
    [{}, {"sigma": 0.8, "k": 100, "min_size": 20}, {"sigma": 1.7}, {"k": 50.5}, {"min_size": 0}],
)
def test_segmenter_settings(keywords):
    assert same_labels(BGR, **keywords)


IMAGES = {
    "grey": BGR[..., 0],
    "four channels": BGR[..., [0, 1, 2, 0]],
    "uint16": BGR * np.uint16(3),
    "int16": BGR - np.int16(100),
    "int32": BGR.astype(np.int32),
    "float32": BGR / np.float32(2),
    "float64": BGR * 1.5,
}


@pytest.mark.parametrize("kind", IMAGES)
def test_segmenter_takes_raw_values(kind):
    assert same_labels(IMAGES[kind], 0.8, 200, 30)


def test_setters_getters_and_dst():
    results = []
    for module in ximgproc.segmentation, peer:
        segmenter, dst = module.createGraphSegmentation(), np.zeros((120, 160), np.int32)
        settings = [segmenter.getSigma(), segmenter.getK(), segmenter.getMinSize()]
        segmenter.setSigma(-1)
        settings.append(segmenter.getSigma())
        segmenter.setSigma(1), segmenter.setK(80), segmenter.setMinSize(7)
        assert segmenter.processImage(BGR, dst) is dst
        results.append((settings, segmenter.getK(), segmenter.getMinSize(), dst.tolist()))
    assert results[0] == results[1]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_runs_our_mode_in_the_peers_format(preset):
    ours, theirs = (searched(module, BGR, preset) for module in (ximgproc, peer))
    assert (ours.dtype, ours.shape[1:]) == (theirs.dtype, theirs.shape[1:])
    ours[:, 2:] += ours[:, :2]
    assert np.array_equal(ours, rk.selective_search(SCENE.photo, PRESETS[preset]).boxes)


@pytest.mark.parametrize(
    ("preset", "name"),
    [
        (preset, name)
        for preset in PRESETS
        for name in (["k", "sigma"] if "Single" in preset else ["base_k", "inc_k", "sigma"])
    ],
)
def test_no_argument_of_a_preset_is_ignored(preset, name):
    values = (0.5, 1.5) if name == "sigma" else (30, 400)
    first, second = (searched(ximgproc, BGR, preset, **{name: value}) for value in values)
    assert not np.array_equal(first, second)
    assert (
        recall(first, SCENE.boxes).abo
        > recall(searched(peer, BGR, preset, **{name: values[0]}), SCENE.boxes).abo - 0.05
    )


def test_a_new_image_needs_no_new_preset():
    search, image = ximgproc.createSelectiveSearchSegmentation(), BGR[::-1].copy()
    with pytest.raises(ValueError, match="call setBaseImage"):
        search.process()
    search.setBaseImage(BGR)
    search.switchToSelectiveSearchFast()
    search.setBaseImage(image)
    image[:] = 0
    assert np.array_equal(search.process(), searched(ximgproc, BGR[::-1], "SelectiveSearchFast"))


def test_unsupported_names_say_so():
    with pytest.raises(AttributeError, match="does not support addStrategy"):
        ximgproc.createSelectiveSearchSegmentation().addStrategy(None)
    with pytest.raises(
        AttributeError, match="does not support createSelectiveSearchSegmentationStrategyFill"
    ):
        ximgproc.segmentation.createSelectiveSearchSegmentationStrategyFill()


def test_real_photos(real_data):
    paths = sorted(real_data.glob("photos/voc/JPEGImages/*"))[::10]
    assert np.mean([same_labels(read_photo(path), 0.8, 100, 50) for path in paths]) >= 0.9
