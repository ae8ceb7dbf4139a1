"""The drop-ins for the `selectivesearch` and `selective_search` packages."""

import random

import numpy as np
import pytest

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.dropin import selective_search, selectivesearch
from regionkit.io.images import read_photo

SCENE = make_scene(90, 120)
PHOTO = SCENE.photo
# The packages' own use of scikit-image draws warnings.
pytestmark = pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")


def abo(boxes):
    return rk.proposal_recall([boxes], [SCENE.boxes]).abo


def assert_like_selectivesearch(image, **keywords):
    peer = pytest.importorskip("selectivesearch")
    (labelled, regions), (peer_labelled, peer_regions) = (
        m.selective_search(image, **keywords) for m in (selectivesearch, peer)
    )
    assert labelled.dtype == peer_labelled.dtype
    assert np.array_equal(labelled, peer_labelled)
    assert 0 < len(regions) <= 2 * labelled[..., 3].max() + 1
    for region in regions[:20] + peer_regions[-5:]:
        y, x = np.isin(labelled[..., 3], region["labels"]).nonzero()
        assert region == {
            "rect": (x.min(), y.min(), np.ptp(x), np.ptp(y)),
            "size": len(x),
            "labels": region["labels"],
        }
    return regions, peer_regions


@pytest.mark.parametrize("keywords", [{}, {"scale": 50}, {"sigma": 0.5, "min_size": 30}])
def test_selectivesearch_keeps_the_format(keywords):
    assert_like_selectivesearch(PHOTO, **keywords)


def test_selectivesearch_on_floats():
    assert_like_selectivesearch(PHOTO / 255, scale=50)


def test_selectivesearch_documented_example():
    astronaut = pytest.importorskip("skimage.data").astronaut()[::3, ::3]
    assert_like_selectivesearch(astronaut, scale=500, sigma=0.9, min_size=10)


def test_selectivesearch_on_a_real_photo(real_data):
    assert_like_selectivesearch(read_photo(real_data / "photos/matlab/000004.jpg"), scale=500)


@pytest.fixture
def package(monkeypatch):
    """The `selective_search` package, mended for SciPy 1.17 and kept in this process."""
    peer = pytest.importorskip("selective_search")
    find_objects = peer.structure.find_objects
    monkeypatch.setattr(peer.structure, "find_objects", lambda mask: find_objects(mask.view("u1")))
    with pytest.importorskip("joblib").parallel_config("sequential"):
        yield peer


@pytest.mark.parametrize("mode", ["single", {"colors": ["HSV", "I"], "ks": [50], "sims": ["CTSF"]}])
@pytest.mark.parametrize("random_sort", [False, True])
def test_selective_search_keeps_the_format(package, mode, random_sort):
    ours, theirs = (
        m.selective_search(PHOTO, mode=mode, random_sort=random_sort)
        for m in (selective_search, package)
    )
    for boxes in ours, theirs:
        assert {(type(boxes), type(box), *map(type, box)) for box in boxes} == {
            (list, tuple, int, int, int, int)
        }
        assert (0, 0, 120, 90) in boxes
    assert rk.proposal_recall([ours], [package.box_filter(theirs)]).recall > 0.8


def test_selective_search_on_a_real_photo(package, real_data):
    photo = read_photo(real_data / "photos/matlab/000004.jpg")[::3, ::3]
    ours, theirs = (m.selective_search(photo) for m in (selective_search, package))
    assert rk.proposal_recall([ours], [package.box_filter(theirs)]).recall > 0.8


@pytest.mark.parametrize("mode", ["single", "fast", "quality"])
def test_selective_search_runs_our_modes(mode):
    assert np.array_equal(
        selective_search.selective_search(PHOTO, mode), rk.selective_search(PHOTO, mode).boxes
    )


def test_random_sort_follows_the_random_module():
    def shuffled(seed):
        random.seed(seed)
        return selective_search.selective_search(PHOTO, "fast", random_sort=True)

    assert shuffled(1) == shuffled(1) != shuffled(2)


@pytest.mark.parametrize(
    "mode", ["slow", {"ks": [50]}, {"colors": ["XYZ"], "ks": [50], "sims": ["C"]}]
)
def test_a_bad_mode_is_refused(mode):
    with pytest.raises(ValueError, match="must"):
        selective_search.selective_search(PHOTO, mode)


@pytest.mark.parametrize(
    "keywords",
    [{}, {"min_size": 30}, {"max_ratio": 1.5}, {"topN": 5}, {"topN": 0}, {"topN": 10**6}],
)
def test_box_filter(package, keywords):
    boxes = selective_search.selective_search(PHOTO, "fast")
    assert selective_search.box_filter(boxes, **keywords) == package.box_filter(boxes, **keywords)
