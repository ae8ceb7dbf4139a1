"""Foreground scores, from arrays and from files, and the PySODMetrics drop-in."""

import tempfile
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

import regionkit as rk
from bench.harness import Case, Rival, installed, real_data
from regionkit.datasets.synthetic import make_scene
from regionkit.dropin import py_sod_metrics as dropin
from regionkit.io.images import write_image
from regionkit.reference import foreground as reference

USUAL, LARGE, SMALL = (481, 321), (2048, 1536), (64, 48)
FOUR = ("s_measure", "mae", "e", "f")
FIVE = (*FOUR, "weighted_f")
CLASSES = {
    "s_measure": "Smeasure",
    "mae": "MAE",
    "e": "Emeasure",
    "f": "Fmeasure",
    "weighted_f": "WeightedFmeasure",
}
HANDLERS = ("IOU", "DICE", "Fmeasure", "Precision", "Recall", "Specificity", "BER")
SOD = real_data("foreground/SOD")
DATA = "SOD" if SOD else "generated"


@cache
def pairs(size):
    """Different images, so that the CPU cannot learn one's branches. SOD is resized to `size`."""
    count = 2 if size > USUAL else 24
    if not SOD:
        scenes = (make_scene(size[1], size[0], seed) for seed in range(count))
        return [(scene.saliency, scene.foreground) for scene in scenes]

    def read(path, kernel):
        image = Image.open(path).convert("L")
        return np.asarray(image if size == USUAL else image.resize(size, kernel))

    return [
        (
            read(SOD / ("DSS", "Amulet")[i % 2] / path.name, Image.Resampling.BILINEAR),
            read(path, Image.Resampling.NEAREST),
        )
        for i, path in enumerate(sorted((SOD / "gt").iterdir())[:count])
    ]


def meter_scores(metrics, maps):
    meter = rk.ForegroundMeter(metrics)
    for pred, truth in maps:
        meter.update(pred, truth)
    return meter.result().scores


def stepped_scores(module, metrics, maps, **options):
    with warnings.catch_warnings(action="ignore"):
        measures = [getattr(module, CLASSES[metric])() for metric in metrics]
    for pred, truth in maps:
        for measure in measures:
            measure.step(pred, truth, **options)
    found = {key: value for measure in measures for key, value in measure.get_results().items()}
    names = {"sm": "s_measure", "mae": "mae", "wfm": "weighted_f"}
    scores = {name: found[key] for key, name in names.items() if key in found}
    for name in {"e", "f"} & set(metrics):
        adaptive, curve = found[f"{name}m"]["adp"], found[f"{name}m"]["curve"]
        scores |= {f"{name}_adaptive": adaptive, f"{name}_mean": curve.mean()}
        scores[f"{name}_max"] = curve.max()
    return scores


def handler_scores(module, maps):
    measure = module.FmeasureV2(
        {name: getattr(module, f"{name}Handler")(True, True, with_binary=True) for name in HANDLERS}
    )
    for pred, truth in maps:
        measure.step(pred, truth)
    results = measure.get_results()
    return {(name, key): np.mean(results[name][key]) for name in results for key in results[name]}


def same_scores(ours, theirs, tolerance=1e-9):
    return ours.keys() == theirs.keys() and all(abs(ours[k] - theirs[k]) < tolerance for k in ours)


def pysodmetrics(call, agrees=same_scores, name="PySODMetrics"):
    module = installed("py_sod_metrics")
    return [Rival(name, partial(call, module), agrees)] if module else []


def plainly(pred, truth):
    """The reference, on one pair."""
    scores = partial(reference.usual_scores, pred / 255, truth > 128)
    return Rival(
        "reference", scores, lambda _, s: same_scores(meter_scores(FIVE, [(pred, truth)]), s), 1
    )


def case(work, size, ours, theirs, maps, agrees=same_scores, plain=None):
    peers = pysodmetrics(partial(theirs, maps=maps), agrees)
    work = f"{work}, {size[0]}x{size[1]}"
    return Case(work, DATA, partial(ours, maps=maps), peers, plain, len(maps))


def bench_e_measure():
    for size in USUAL, LARGE, SMALL:
        maps = [(pred > 128, truth > 128) for pred, truth in pairs(size)[:2]]

        def each(function, maps=maps):
            return [function(*pair) for pair in maps]

        def binary_e(module, maps=maps):
            measure, scores = module.Emeasure(), []
            for pred, truth in maps:
                measure.gt_fg_numel, measure.gt_size = np.count_nonzero(truth), truth.size
                scores.append(measure.cal_em_with_threshold(pred, truth, True))
            return scores

        agrees = partial(np.allclose, rtol=0, atol=1e-12)
        yield Case(
            f"`e_measure`, {size[0]}x{size[1]}",
            DATA,
            partial(each, rk.e_measure),
            pysodmetrics(binary_e, agrees, "PySODMetrics' counting step"),
            Rival("NumPy", partial(each, reference.e_measure), agrees),
            items=len(maps),
        )


def bench_meter():
    for work, metrics in ("E, S, F and MAE", FOUR), ("the usual five", FIVE):
        for size in USUAL, LARGE, SMALL:
            ours, theirs = partial(meter_scores, metrics), partial(stepped_scores, metrics=metrics)
            plain = plainly(*pairs(size)[0]) if metrics == FIVE and size != LARGE else None
            yield case(f"`ForegroundMeter`, {work}", size, ours, theirs, pairs(size), plain=plain)


def bench_meter_on_other_input():
    ours, theirs = partial(meter_scores, FIVE), partial(stepped_scores, metrics=FIVE)
    floats = [(pred / np.float32(pred.max()), truth > 128) for pred, truth in pairs(USUAL)]
    in_float32 = partial(theirs, normalize=False)
    close = partial(same_scores, tolerance=1e-5)  # the peer sums in float32
    yield case("`ForegroundMeter`, float32", USUAL, ours, in_float32, floats, close)

    rng = np.random.default_rng(0)
    noise = [(rng.integers(0, 256, t.shape, np.uint8), t) for _, t in pairs(USUAL)[:8]]
    yield case("`ForegroundMeter`, noise as prediction", USUAL, ours, theirs, noise)


def bench_files():
    with tempfile.TemporaryDirectory() as folder:
        root, methods = Path(folder), ("DSS", "Amulet")
        if SOD:
            for path in (
                p for name in ("gt", *methods) for p in sorted((SOD / name).iterdir())[:50]
            ):
                (root / path.parent.name).mkdir(exist_ok=True)
                (root / path.parent.name / path.name).symlink_to(path.resolve())
        else:
            for i, (pred, truth) in enumerate(pairs(USUAL)):
                for name, pixels in zip(("gt", *methods), (truth, pred, pred // 2), strict=True):
                    write_image(root / name / f"{i}.png", pixels)
        names = sorted(path.name for path in (root / "gt").iterdir())

        def ours():
            found = rk.evaluate_foreground([root / m for m in methods], root / "gt", workers=1)
            return [result.scores for result in found]

        def theirs(module):
            def read(*parts):
                return installed("cv2").imread(str(root.joinpath(*parts)), 0)

            return [
                stepped_scores(module, FIVE, ((read(m, name), read("gt", name)) for name in names))
                for m in methods
            ]

        peers = pysodmetrics(
            theirs, lambda a, b: all(map(same_scores, a, b)), "OpenCV + PySODMetrics"
        )
        yield Case(
            "`evaluate_foreground`, two methods, per truth", DATA, ours, peers, items=len(names)
        )


def bench_dropin():
    for size in USUAL, LARGE, SMALL:
        step = partial(stepped_scores, metrics=FIVE)
        work = "`dropin.py_sod_metrics`, five classes"
        plain = plainly(*pairs(size)[0]) if size != LARGE else None
        yield case(work, size, partial(step, dropin), step, pairs(size), plain=plain)
        work = "`dropin.py_sod_metrics.FmeasureV2`, seven handlers"
        yield case(work, size, partial(handler_scores, dropin), handler_scores, pairs(size))
    for metric, name in CLASSES.items():
        step = partial(stepped_scores, metrics=[metric])
        work = f"`dropin.py_sod_metrics.{name}`"
        yield case(work, SMALL, partial(step, dropin), step, pairs(SMALL))
