import csv
import json
import re

import pytest

import regionkit as rk
from regionkit.foreground.measures import MEASURES

BOTH = ("foreground", "--pred", "sharp", "blurry", "--truth", "truth")


@pytest.fixture(autouse=True)
def root(samples, monkeypatch):
    monkeypatch.chdir(samples / "foreground")
    return samples / "foreground"


def test_json_and_table(command):
    expected = rk.evaluate_foreground(["sharp", "blurry"], "truth")
    assert command.json(*BOTH) == expected.to_dict()
    assert list(expected.to_dict()) == ["results"]
    table = command(*BOTH)
    assert "max E" in table
    assert f"{expected[1].e_max:.5f}" in table


def test_options_reach_the_protocol(command):
    options = "--metrics iou mae --skip-empty --no-stretch --e-divisor n --datasets foreground"
    protocol = command.json(*BOTH, *options.split())["results"][0]["protocol"]
    assert protocol["metrics"] == ["mae", "iou"]
    assert (protocol["stretch"], protocol["skip_empty"], protocol["e_divisor"]) == (
        False,
        True,
        "n",
    )


def test_files(command, root):
    options = "--out t.csv t.json t.md t.tex --columns mae e_max --digits 4 --per-image each.csv"
    printed = command.json(*BOTH, *options.split())
    sharp = printed["results"][0]

    def rows(name):
        return list(csv.DictReader((root / name).read_text().splitlines()))

    assert json.loads((root / "t.json").read_text()) == printed
    assert float(rows("t.csv")[0]["e_max"]) == sharp["e_max"]
    assert [float(row["mae"]) for row in rows("each.csv")[:4]] == sharp["per_image"]["mae"]
    assert (rows("each.csv")[5]["method"], rows("each.csv")[5]["image"]) == ("blurry", "scene1")
    mae, e_max = f"{sharp['mae']:.4f}", f"{sharp['e_max']:.4f}"
    assert f"| sharp | **{mae}** | " in (root / "t.md").read_text()
    assert rf"sharp & \textbf{{{mae}}} & " in (root / "t.tex").read_text()
    assert e_max in (root / "t.tex").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out t.xlsx", "must end in .csv"),
        ("--per-image t.md", "must end in .csv"),
        ("--out t.csv --per-image t.csv", "both"),
        ("--columns iou", "--columns must be one of"),
        ("--digits 0", "--digits"),
        ("--metrics auc", "metrics must be one of"),
        ("--out t.csv", "nowhere"),
    ],
)
def test_mistakes_are_reported_before_any_work(command, root, options, message):
    line = f"foreground --pred nowhere --truth truth {options}"
    assert message in command.error(*line.split())
    assert not list(root.glob("t.*"))


def test_help_lists_every_measure(command):
    words = re.findall(r"\w+", command("foreground", "--help"))
    assert {measure.name for measure in MEASURES} <= set(words)


def test_a_column_is_computed_and_the_terminal_shows_only_the_columns(command, root):
    lines = command(*BOTH, "--columns", "dis5k", "iou_max", "--out", "t.tex").splitlines()
    labels = ["Method", "max F", "weighted F", "MAE", "S", "mean E", "HCE", "max IoU"]
    assert (lines[0], re.split(r"  +", lines[1])) == ("foreground", labels)
    latex = (root / "t.tex").read_text()
    assert r"Method & $F_\beta^{\mathrm{max}}$ $\uparrow$ & $F_\beta^w$ $\uparrow$" in latex
    assert r"$\mathrm{HCE}_\gamma$ $\downarrow$ & max IoU $\uparrow$" in latex
    assert re.search(r"\\textbf{\d+} &", latex)


@pytest.mark.parametrize("width", [40, 80])
def test_the_table_fits_the_terminal_and_loses_nothing(command, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = command(*BOTH, "--metrics", "all")
    assert width - 15 < max(map(len, text.splitlines())) <= width
    rows = [line.split()[1:] for line in text.splitlines() if line.startswith("sharp")]
    scores = rk.evaluate_foreground("sharp", "truth", metrics="all")[0].scores
    assert [cell for row in rows for cell in row] == [f"{value:.5f}" for value in scores.values()]


def test_intervals(command):
    options = "--columns", "mae", "--intervals"
    assert "does the best method really lead?" in command(*BOTH, *options)
    assert command.json(*BOTH, *options)["results"][0]["leads"]["mae"]["runner_up"] == "blurry"
