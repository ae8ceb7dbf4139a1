import json
import os
import re
import shutil
import subprocess
from html import unescape

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.report import write_report
from regionkit.report.page import picture_block, render_page

pytest.importorskip("matplotlib")

MARKUP = "<img src=x onerror=alert(1)>&amp;$x_$东京"
# Opens a report in a frame, and writes down what the browser made of it.
INSPECTOR = """<meta charset=utf-8><pre></pre><iframe src=report.html onload="
  const page = this.contentDocument, images = [...page.images];
  document.querySelector('pre').textContent = JSON.stringify({
    cells: [...page.querySelectorAll('td, figcaption')].map(cell => cell.textContent),
    headings: [...page.querySelectorAll('h2')].map(heading => heading.textContent),
    drawn: images.map(image => image.naturalWidth > 0 && image.src.startsWith('data:')),
    fetched: this.contentWindow.performance.getEntriesByType('resource').length,
  })"></iframe>"""


def in_browser(folder):
    browser = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    (folder / "inspect.html").write_text(INSPECTOR)
    flags = "--headless --no-sandbox --disable-gpu --allow-file-access-from-files --dump-dom"
    offline = "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"
    dom = subprocess.check_output(
        [browser, *flags.split(), *offline, f"--user-data-dir={folder}/profile", "inspect.html"],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name != "LD_PRELOAD"},
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        timeout=120,
    )
    return json.loads(unescape(re.search("<pre>(.*)</pre>", dom)[1]))


def semantic(samples):
    (samples / "names.txt").write_text(f"sky\nground\n{MARKUP}\ncrate\ntent", "utf-8")
    return "--pred", "semantic/pred", "--truth", "semantic/truth", "--names", "names.txt"


def foreground(samples):
    (samples / "foreground/sharp").rename(samples / MARKUP)
    return "--pred", MARKUP, "foreground/blurry", "--truth", "foreground/truth"


def recall(samples):
    truth = samples / "annotations.json"
    truth.write_text(truth.read_text().replace("ball", MARKUP), "utf-8")
    rk.propose_regions(samples / "photos", samples / "boxes.npz", mode="single")
    return "boxes.npz", "--truth", truth, "--photos", "photos"


def consensus(samples):
    crowd = samples / "crowd.csv"
    crowd.write_text(crowd.read_text().replace("person1", MARKUP), "utf-8")
    return crowd, "--out", "merged.csv", "--photos", "photos"


@pytest.mark.parametrize(
    ("arguments", "images"),
    [(semantic, 4 + 2), (foreground, 4 + 1), (recall, 4 + 1), (consensus, 4 + 2)],
)
@pytest.mark.posix
def test_a_browser_shows_the_scores_and_names_stay_text(
    arguments, images, samples, command, monkeypatch
):
    monkeypatch.chdir(samples)
    printed = command(arguments.__name__, *arguments(samples), "--report", "report.html")
    page = in_browser(samples)
    assert page["headings"] == ["Scores", "Protocol", "Plots", "Images to look at"]
    assert MARKUP in page["cells"]
    assert set(re.findall(r" (\d\.\d{3,})\b", printed)) <= set(page["cells"])
    assert (page["drawn"], page["fetched"]) == ([True] * images, 0)


def test_a_page_stays_small_whatever_it_is_given():
    noise = np.random.default_rng(0).integers(256, size=(420, 1200, 3), dtype=np.uint8)
    block = picture_block(Image.fromarray(noise), "x" * 10**6)
    page = render_page("Noise", {"First": [block] * 99, "Last": ["<p>kept</p>"]})
    assert len(page) < 5_000_000
    assert b"left out" in page
    assert b"<p>kept</p>" in page


def test_results_from_arrays_have_reports_too(tmp_path):
    semantic, foreground = rk.SemanticMeter(2), rk.ForegroundMeter(metrics=["mae"])
    for meter in semantic, foreground:
        meter.update(np.eye(3, dtype=bool), np.ones((3, 3), bool))
    nothing = rk.aggregate_boxes([[0, 0, 0, 0]])
    for result, text in (
        (semantic.result(), "0.33333"),
        (foreground.result(), "0.66667"),
        (nothing, "left out"),
    ):
        write_report(tmp_path / "report.html", result)
        assert text in (tmp_path / "report.html").read_text("utf-8")


def test_ignore_exif_draws_on_the_stored_pixels(samples, command, monkeypatch):
    def page(*flags):
        command("recall", *arguments, "--report", "report.html", *flags)
        return re.findall('jpeg;base64,[^"]*', (samples / "report.html").read_text("utf-8"))

    monkeypatch.chdir(samples)
    arguments = recall(samples)
    untagged = page()
    for path in (samples / "photos").iterdir():
        with Image.open(path) as photo:
            photo.save(path.with_suffix(".tif"), tiffinfo={274: 6})
        path.unlink()
    assert page("--ignore-exif") == untagged != page()


def test_a_stack_is_no_backdrop(tmp_path):
    boxes = [[0, 0, 5, 5], [0, 0, 5, 5], [9, 9, 20, 20]]
    result = rk.aggregate_boxes(boxes, images=[*"aaa"], annotators=[*"xyz"])
    pages = [Image.new("L", (30, 30), level) for level in (0, 99)]
    pages[0].save(tmp_path / "a.tif", save_all=True, append_images=pages[1:])
    with pytest.warns(UserWarning, match="is a stack"):
        write_report(tmp_path / "stack.html", result, boxes=boxes, photos=tmp_path)
    write_report(tmp_path / "blank.html", result, boxes=boxes)
    assert (tmp_path / "stack.html").read_bytes() == (tmp_path / "blank.html").read_bytes()


def test_a_bad_report_name_is_refused_before_the_run(command):
    line = "semantic", "--pred", "absent", "--truth", "absent", "--num-classes", 2
    assert "must end in .html" in command.error(*line, "--report", "scores.csv")


def test_semantic_models_are_named_and_shown_beside_their_photos(samples, monkeypatch):
    monkeypatch.chdir(samples)
    for photo in list((samples / "photos").iterdir()):
        photo.rename(photo.with_stem(f"{photo.stem}_leftImg8bit"))
    models = {"first": "semantic/pred", MARKUP: "semantic/baseline"}
    comparison = rk.evaluate_semantic(models, "semantic/truth", 5)
    write_report("bare.html", comparison)
    write_report("full.html", comparison, photos="photos", command="regionkit semantic --pred <a>")
    bare, full = ((samples / f"{name}.html").read_text("utf-8") for name in ("bare", "full"))
    assert f"first, {MARKUP}" in unescape(full)
    assert "regionkit semantic --pred &lt;a&gt;" in full
    assert MARKUP not in full
    assert re.findall('jpeg;base64,[^"]*', bare)[0] not in full
