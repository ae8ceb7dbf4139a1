import pytest

import regionkit as rk
from regionkit.datasets.synthetic import CLASS_NAMES


@pytest.fixture
def semantic(samples, monkeypatch):
    monkeypatch.chdir(samples / "semantic")
    return "semantic", "--pred", "pred", "--truth", "truth"


def test_json_is_the_result_of_the_function(command, semantic):
    expected = rk.evaluate_semantic("pred", "truth", 5, boundary=True, absent="zero").to_dict()
    options = "--num-classes", 5, "--boundary", "--absent", "zero", "--workers", 2
    assert command.json(*semantic, *options) == expected


def test_the_tables_name_classes_and_images(command, semantic, samples):
    (samples / "names.txt").write_text("\n".join(CLASS_NAMES))
    text = command(
        *semantic, "--names", samples / "names.txt", "--exclude", "sky", 1, "--per-image"
    )
    assert "Left out: sky, ground." in text
    assert text.count("scene3") == 2


def test_maps_and_void(command, semantic):
    maps = "--truth-map", "3:2,4:void", "--pred-map", "3:2,4:2"
    expected = rk.evaluate_semantic(
        "pred", "truth", 3, truth_map={3: 2, 4: None}, pred_map={3: 2, 4: 2}
    )
    assert command.json(*semantic, "--num-classes", 3, *maps)["miou"] == expected.miou
    assert command.json(*semantic, "--num-classes", 4, "--ignore-index", 4)["ignore_index"] == 4
    assert command.json(*semantic, "--num-classes", 5, "--no-void")["ignore_index"] is None


def test_intervals(command, semantic):
    options = "--num-classes", 5, "--bootstrap", 50, "--baseline", "truth"
    result = command.json(*semantic, *options)
    assert result["interval"]["low"] < result["miou"] < result["interval"]["high"]
    assert result["difference"]["estimate"] == result["miou"] - 1
    assert result["per_image"] is None
    assert command.json(*semantic, *options) == result
    assert command.json(*semantic, *options, "--seed", 1)["interval"]["seed"] == 1
    assert "Difference, 95% interval to" in command(*semantic, *options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "give --dataset, --num-classes"),
        (("--num-classes", 4), "scene0.png: the truth holds 4"),
        (("--num-classes", 5, "--bootstrap", 0), "--bootstrap must be"),
        (("--num-classes", 5, "--no-void", "--ignore-index", 0), "not both"),
        (("--colors", "missing.txt"), "missing.txt: No such file"),
        (("--dataset", "cityscapes"), "has no masks named like <city>"),
    ],
)
def test_errors(command, semantic, options, message):
    assert message in command.error(*semantic, *options)
