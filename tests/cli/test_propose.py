import json

import pytest

from regionkit.cli.app import main
from regionkit.proposals.formats import read_proposals


@pytest.fixture(autouse=True)
def _in_samples(samples, monkeypatch):
    monkeypatch.chdir(samples)


def test_options_reach_the_search(command):
    options = {"max_boxes": 2, "min_side": 9, "max_aspect": 3, "working_size": 90, "seed": 4}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    result = command.json("propose", "photos", "--out", "a.npz", "--mode", "single", *flags)
    assert result["settings"].items() >= options.items()
    assert (result["out"], result["num_images"], result["num_boxes"]) == ("a.npz", 4, 8)


def test_a_store_is_resumed_and_exported(command):
    line = "propose", "photos", "--out", "run.1/", "--mode", "single"
    assert [command.json(*line)["num_reused"] for _ in range(2)] == [0, 4]
    assert command.json("propose", "run.1", "--out", "a.csv", "--max-boxes", 1)["num_boxes"] == 4
    assert "leave out --mode" in command.error("propose", "run.1", "--out", "a.csv", "--mode=fast")


def test_every_failure_is_listed_and_the_status_is_not_zero(samples, capsys):
    for number in range(12):
        (samples / f"photos/bad{number}.jpg").write_bytes(b"")
    with pytest.raises(SystemExit, match="12 of the photos failed"):
        main(["propose", "photos", "--out", "a.npz", "--mode", "single", "--json"])
    out, err = capsys.readouterr()
    assert len(json.loads(out)["failures"]) == err.count("is not an image") == 12
    assert len(read_proposals("a.npz")) == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("photos --out a.txt", "must end in .npz"),
        ("photos --out a.npz --mode quick", "mode must be one of"),
        ("nowhere --out a.npz", "regionkit: nowhere: "),
        ("photos --out annotations.json --image-list annotations.json", "also an input"),
    ],
)
def test_bad_arguments_get_one_message(command, line, message):
    assert message in command.error("propose", *line.split())
