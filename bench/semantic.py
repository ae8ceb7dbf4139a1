"""Counting, on arrays and on folders."""

import shutil
import tempfile
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

import regionkit as rk
from bench.harness import Case, Rival, installed, real_data
from regionkit.datasets.synthetic import make_scene
from regionkit.io.class_tables import read_colour_table
from regionkit.reference import semantic as reference
from regionkit.semantic.boundary import boundary_counts

CLASSES = 32
CAMVID = real_data("semantic/camvid32")
DATA = "camvid32" if CAMVID else "generated"


def colour_lookup(table):
    classes = read_colour_table(table).classes
    lookup = np.zeros(1 << 24, np.uint8)
    lookup[list(classes)] = list(classes.values())
    return lookup


def read_colours(path, lookup):
    rgb = np.asarray(Image.open(path)).astype(np.int32)
    return lookup[rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2]]


def paired_files(root):
    return list(zip(*(sorted((root / side).iterdir()) for side in ("pred", "truth")), strict=True))


@cache
def masks(width=960, height=720):
    """Pairs of uint8 masks, scaled to a size."""
    if (width, height) != (960, 720):

        def scaled(mask):
            return np.array(Image.fromarray(mask).resize((width, height), Image.Resampling.NEAREST))

        return [tuple(map(scaled, pair)) for pair in masks()[::4]]
    if CAMVID:
        lookup = colour_lookup(CAMVID / "label_colors.txt")
        return [tuple(read_colours(path, lookup) for path in pair) for pair in paired_files(CAMVID)]
    scenes = (make_scene(height, width, seed) for seed in range(12))
    return [(scene.predicted_labels, scene.labels) for scene in scenes]


def converted(pairs, convert):
    return [tuple(map(convert, pair)) for pair in pairs]


def noise(classes, shape, dtype=np.uint8):
    return [tuple(np.random.default_rng(0).integers(classes, size=(2, *shape), dtype=dtype))]


def over(pairs, function, *arguments):
    return lambda: [function(pred, truth, *arguments) for pred, truth in pairs]


def bincount(pred, truth, classes):
    cells = classes * truth.ravel().astype(np.int64, copy=False) + pred.ravel()
    return np.bincount(cells, minlength=classes * classes).reshape(classes, classes)


def loop(pred, truth, classes):
    matrix = np.zeros((classes, classes), np.int64)
    pred, truth = pred.ravel(), truth.ravel()
    for i in range(truth.size):
        matrix[truth[i], pred[i]] += 1
    return matrix


@cache
def counters():
    numba = installed("numba")
    return {"np.bincount": bincount} | ({"numba loop": numba.njit(loop)} if numba else {})


def counting(work, data, pairs, classes=CLASSES, with_reference=False):
    def rival(name, function):
        return Rival(name, over(pairs, function, classes), np.array_equal)

    return Case(
        f"`confusion_matrix`, {work}",
        data,
        over(pairs, rk.confusion_matrix, classes),
        [rival(*peer) for peer in counters().items()],
        rival("reference", reference.confusion_matrix) if with_reference else None,
        items=len(pairs),
    )


def bench_masks():
    large = masks(2048, 1024)
    yield counting("960x720 uint8", DATA, masks()[::2], with_reference=True)
    yield counting("2048x1024 uint8", DATA, large)
    yield counting("2048x1024 int64", DATA, converted(large[:3], np.int64))
    yield counting("2048x1024, Fortran order", DATA, converted(large, np.asfortranarray))
    yield counting("every other pixel of 2048x1024", DATA, converted(large, lambda x: x[::2, ::2]))
    yield counting("64x64 uint8", DATA, masks(64, 64), with_reference=True)


def bench_noise():
    pred, truth = masks(2048, 1024)[0]
    wrong, chance = noise(CLASSES, pred.shape)[0]
    speckled = np.where(chance < CLASSES // 5, wrong, pred)
    yield counting("2048x1024, a fifth of the pixels speckled", DATA, [(speckled, truth)])
    for classes in 21, 150:
        yield counting(
            f"{classes} classes, 2048x1024", "noise", noise(classes, (1024, 2048)), classes
        )
    yield counting("21 classes, 512x512 int64", "noise", noise(21, (512, 512), np.int64), 21)
    yield counting("847 classes, 2048x1024", "noise", noise(847, (1024, 2048), np.int16), 847)
    yield counting("21 classes, 64x64", "noise", noise(21, (64, 64)), 21)


def bench_meter():
    pairs = masks(512, 512) * 8
    swap = np.arange(CLASSES)[::-1]

    def meter(**options):
        scores = rk.SemanticMeter(CLASSES, **options)
        for pred, truth in pairs:
            scores.update(pred, truth)
        return scores.result().confusion

    def summed(count, rows):
        return sum(count(pred, truth, CLASSES) for pred, truth in pairs)[rows]

    for work, options, rows in [
        ("", {}, slice(None)),
        (", with a label map", {"truth_map": swap.tolist()}, swap),
        (", per image", {"per_image": True}, slice(None)),
    ]:
        peers = [Rival(n, partial(summed, f, rows), np.array_equal) for n, f in counters().items()]
        ours = partial(meter, **options)
        yield Case(f"`SemanticMeter`, 512x512{work}", DATA, ours, peers, items=len(pairs))


def bench_logits():
    truth = masks(512, 512)[0][1]
    logits = np.random.default_rng(0).random((CLASSES, 512, 512), np.float32)
    np.put_along_axis(logits, masks(512, 512)[0][0][None], 2, 0)

    def case(shape, scores, axis):
        def with_numpy():
            return bincount(scores.argmax(axis), truth, CLASSES)

        ours = partial(rk.confusion_matrix, scores, truth, CLASSES, class_axis=axis)
        peers = [Rival("NumPy", with_numpy, np.array_equal)]
        return Case(f"`confusion_matrix`, {shape} logits", DATA, ours, peers)

    yield case("32x512x512", logits, 0)
    yield case("512x512x32", np.moveaxis(logits, 0, -1).copy(), -1)


def bench_boundary():
    pairs, cv2 = masks()[:1], installed("cv2")

    def eroding(pred, truth, classes):
        def band(mask):
            square = np.ones((49, 49), np.uint8)
            return mask > cv2.erode(mask.view(np.uint8), square, borderValue=0)

        counts = np.zeros((2, classes), np.int64)
        for label in np.flatnonzero(np.bincount(np.append(pred, truth))):
            a, b = band(pred == label), band(truth == label)
            counts[:, label] = np.count_nonzero(a & b), np.count_nonzero(a | b)
        return counts

    yield Case(
        "Boundary IoU, 960x720",
        DATA,
        over(pairs, boundary_counts, CLASSES),
        [Rival("cv2.erode", over(pairs, eroding, CLASSES), np.array_equal)] if cv2 else [],
        Rival("reference", over(pairs, reference.boundary_counts, CLASSES), np.array_equal),
    )


def write_folder(root, pairs, copies=1):
    for side, name in enumerate(("pred", "truth")):
        (root / name).mkdir(parents=True)
        for number, pair in enumerate(pairs):
            Image.fromarray(pair[side]).save(first := root / name / f"{number}-0.png")
            for copy in range(1, copies):
                shutil.copy(first, root / name / f"{number}-{copy}.png")
    return root


def folder_case(work, root, readers, **options):
    files = paired_files(root)

    def summed(read):
        return sum(bincount(read(pred), read(truth), CLASSES) for pred, truth in files)

    def agrees(result, matrix):
        counted = np.arange(CLASSES) != result.ignore_index
        return np.array_equal(result.confusion[counted], matrix[counted])

    return Case(
        f"`evaluate_semantic`, {work}",
        DATA,
        lambda: rk.evaluate_semantic(root / "pred", root / "truth", workers=1, **options),
        [Rival(f"{name} + np.bincount", partial(summed, f), agrees) for name, f in readers.items()],
        items=len(files),
    )


def bench_folders():
    readers = {"Pillow": lambda path: np.asarray(Image.open(path))}
    if cv2 := installed("cv2"):
        readers["cv2.imread"] = lambda path: cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    with tempfile.TemporaryDirectory() as scratch:
        for width, height, copies in (2048, 1024, 4), (480, 360, 20):
            root = write_folder(Path(scratch, str(width)), masks(width, height), copies)
            yield folder_case(f"{width}x{height} grey PNGs", root, readers, num_classes=CLASSES)

        if not (root := CAMVID):
            colours = np.random.default_rng(0).integers(256, size=(CLASSES, 3), dtype=np.uint8)
            root = write_folder(Path(scratch, "rgb"), converted(masks(), colours.__getitem__))
            np.savetxt(root / "label_colors.txt", colours, "%d")
        table = root / "label_colors.txt"
        reader = {"Pillow + look-up": partial(read_colours, lookup=colour_lookup(table))}
        yield folder_case("960x720 RGB PNGs", root, reader, colors=table)


def bench_cityscapes():
    official = installed("cityscapesscripts.evaluation.evalPixelLevelSemanticLabeling")
    if not (official and hasattr(np, "in1d")):
        return
    label_ids = np.random.default_rng(0).permutation(np.arange(2, 34, dtype=np.uint8))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "pred").mkdir()
        (root / "truth").mkdir()
        for number, (pred, truth) in enumerate(converted(masks(2048, 1024), label_ids.take)):
            instances = np.where(
                truth >= 24, truth * np.uint16(1000) + np.arange(2048) // 700, truth
            )
            for name, pixels in {
                "pred/{}.png": pred,
                "truth/{}_gtFine_labelIds.png": truth,
                "truth/{}_gtFine_instanceIds.png": instances.astype(np.uint16),
            }.items():
                Image.fromarray(pixels).save(root / name.format(f"ulm_00000{number}_000019"))
        files = [sorted(map(str, root.glob(name))) for name in ("pred/*", "truth/*labelIds.png")]
        official.args.quiet, official.args.exportFile = True, str(root / "official.json")

        def theirs():
            with warnings.catch_warnings(action="ignore"):
                return official.evaluateImgLists(*files, official.args)["averageScoreInstClasses"]

        folders = root / "pred", root / "truth"
        yield Case(
            "`evaluate_semantic`, Cityscapes with iIoU",
            DATA,
            lambda: rk.evaluate_semantic(*folders, dataset="cityscapes", workers=1).iiou,
            [Rival("cityscapesScripts", theirs, np.isclose)],
            items=len(files[0]),
        )
