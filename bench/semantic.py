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
from regionkit.reference import semantic as reference
from regionkit.semantic.boundary import boundary_counts
from regionkit.semantic.formats.class_tables import read_colour_table

CLASSES = 32
CAMVID = real_data("semantic/camvid32")
DATA = "camvid32" if CAMVID else "generated"
SCALED = f"{DATA}, rescaled"  # enlarged masks have longer runs than real ones of that size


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
    cells = (classes * truth.astype(np.int64, copy=False) + pred).ravel("K")
    return np.bincount(cells, minlength=classes * classes).reshape(classes, classes)


def loop(pred, truth, classes):
    matrix = np.zeros((classes, classes), np.int64)
    for y in range(truth.shape[0]):
        for x in range(truth.shape[1]):
            matrix[truth[y, x], pred[y, x]] += 1
    return matrix


@cache
def counters():
    numba = installed("numba")
    compiled = numba and numba.njit(loop)

    def in_memory_order(pred, truth, classes):
        is_fortran = truth.flags.f_contiguous and pred.flags.f_contiguous
        return compiled(pred.T, truth.T, classes) if is_fortran else compiled(pred, truth, classes)

    return {"np.bincount": bincount} | ({"numba loop": in_memory_order} if numba else {})


def plainly(pair, classes=CLASSES):
    """The reference, on one pair."""
    count = partial(reference.confusion_matrix, *pair, classes, None)
    return Rival(
        "reference",
        count,
        lambda _, matrix: (matrix == rk.confusion_matrix(*pair, classes)).all(),
        1,
    )


def with_hotcoco(pred, truth, classes):
    evaluation = installed("hotcoco.semantic").SemanticEval(classes, ignore_index=None)
    evaluation.update(truth, pred)
    return evaluation.confusion()[:classes, :classes]


def counting(work, data, pairs, classes=CLASSES):
    peers = counters() | ({"hotcoco": with_hotcoco} if installed("hotcoco") else {})
    return Case(
        f"`confusion_matrix`, {work}",
        data,
        over(pairs, rk.confusion_matrix, classes),
        [Rival(name, over(pairs, f, classes), np.array_equal) for name, f in peers.items()],
        plainly(pairs[0], classes),
        items=len(pairs),
    )


def bench_masks():
    large = masks(2048, 1024)
    yield counting("960x720 uint8", DATA, masks()[::2])
    yield counting("2048x1024 uint8", SCALED, large)
    yield counting("2048x1024 int64", SCALED, converted(large[:3], np.int64))
    yield counting("512x512 int64", SCALED, converted(masks(512, 512), np.int64))
    yield counting("64x64 uint8", SCALED, masks(64, 64))


def bench_layouts():
    large = masks(2048, 1024)
    yield counting("2048x1024, Fortran order", SCALED, converted(large, np.asfortranarray))
    mixed = [(pred, np.asfortranarray(truth)) for pred, truth in large]
    yield counting("2048x1024, only the truth in Fortran order", SCALED, mixed)
    yield counting(
        "every other pixel of 2048x1024", SCALED, converted(large, lambda x: x[::2, ::2])
    )
    crops = converted(masks(512, 512), lambda x: np.int64(x)[9:-9, 9:-9])
    yield counting("a crop of 512x512 int64", SCALED, crops)


def bench_noise():
    pred, truth = masks(2048, 1024)[0]
    wrong, chance = noise(CLASSES, pred.shape)[0]
    speckled = np.where(chance < CLASSES // 5, wrong, pred)
    yield counting("2048x1024, a fifth of the pixels speckled", SCALED, [(speckled, truth)])
    for classes in 2, 21, 60, 150:
        yield counting(
            f"{classes} classes, 2048x1024", "noise", noise(classes, (1024, 2048)), classes
        )
    yield counting("21 classes, 512x512 int64", "noise", noise(21, (512, 512), np.int64), 21)
    yield counting("847 classes, 2048x1024", "noise", noise(847, (1024, 2048), np.int16), 847)
    yield counting("21 classes, 64x64", "noise", noise(21, (64, 64)), 21)


def mean_iou(matrix):
    union = matrix.sum(0) + matrix.sum(1) - matrix.diagonal()
    return (matrix.diagonal()[union > 0] / union[union > 0]).mean()


def bench_mean_iou():
    def scored(count):
        return lambda pred, truth, classes: mean_iou(count(pred, truth, classes))

    for side in 64, 512:
        pairs = masks(side, side)
        peers = [
            Rival(n, over(pairs, scored(f), CLASSES), np.allclose) for n, f in counters().items()
        ]
        plain = Rival("reference", over(pairs, reference.mean_iou, CLASSES), np.allclose)
        ours = over(pairs, rk.mean_iou, CLASSES)
        yield Case(f"`mean_iou`, {side}x{side}", SCALED, ours, peers, plain, len(pairs))


def meter_case(work, side, classes=CLASSES, truth_map=None, per_image=False):
    pairs = masks(side, side) * 30

    def ours():
        meter = rk.SemanticMeter(classes, truth_map=truth_map, per_image=per_image)
        for pred, truth in pairs:
            meter.update(pred, truth)
        return meter.result().confusion

    def summed(count):
        total, scores = np.zeros((classes, classes), np.int64), []
        for pred, truth in pairs:
            total += (matrix := count(pred, truth, classes))
            if per_image:
                scores.append(mean_iou(matrix))
        return total if truth_map is None else total[np.argsort(truth_map)]

    peers = [Rival(name, partial(summed, f), np.array_equal) for name, f in counters().items()]
    plain = None if truth_map or per_image else plainly(pairs[0], classes)
    return Case(f"`SemanticMeter`, {side}x{side}{work}", SCALED, ours, peers, plain, len(pairs))


def bench_meter():
    for side in 512, 64:
        yield meter_case("", side)
        yield meter_case(", 150 classes", side, 150)
        yield meter_case(", with a label map", side, truth_map=list(range(CLASSES))[::-1])
        yield meter_case(", per image", side, per_image=True)


def bench_logits():
    def case(classes, side, axis, dtype=np.float32):
        pred, truth = masks(side, side)[0]
        scores = np.random.default_rng(0).random((classes, side, side), np.float32)
        np.put_along_axis(scores, pred[None], 2, 0)
        scores = np.moveaxis(scores, 0, axis).astype(dtype, order="C")
        best = {"NumPy": partial(scores.argmax, axis)}
        if torch := installed("torch"):
            best["torch.max"] = lambda: torch.from_numpy(scores).max(axis).indices.numpy()
        count = list(counters().values())[-1]
        peers = [
            Rival(name, lambda find=find: count(find(), truth, classes), np.array_equal)
            for name, find in best.items()
        ]
        ours = partial(rk.confusion_matrix, scores, truth, classes, class_axis=axis)
        shape = "x".join(map(str, scores.shape))
        return Case(f"`confusion_matrix`, {shape} {scores.dtype} logits", SCALED, ours, peers)

    yield case(CLASSES, 512, 0)
    yield case(CLASSES, 512, 0, np.float16)
    yield case(CLASSES, 512, -1)
    yield case(150, 256, -1)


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


def compiled_peers(root, files):
    """The Rust packages, each by its own way from grey PNG files to a confusion matrix."""

    def with_vernier():
        pred, truth = (dict(enumerate(side)) for side in zip(*files, strict=True))
        summary = vernier.Evaluator().evaluate_from_pngs(truth, pred, n_classes=CLASSES)
        return summary.confusion_matrix.counts()

    def with_hotcoco():
        evaluation = hotcoco.SemanticEval(CLASSES)
        evaluation.update_folders(root / "truth", root / "pred")
        return evaluation.confusion()[:CLASSES, :CLASSES]

    vernier, hotcoco = installed("vernier.semantic"), installed("hotcoco.semantic")
    peers = ("vernier", vernier, with_vernier), ("hotcoco", hotcoco, with_hotcoco)
    return {name: call for name, module, call in peers if module}


def folder_case(work, data, root, readers, **options):
    files = paired_files(root)

    def summed(read):
        return sum(bincount(read(pred), read(truth), CLASSES) for pred, truth in files)

    def agrees(result, matrix):
        counted = np.arange(CLASSES) != result.ignore_index
        return np.array_equal(result.confusion[counted], matrix[counted])

    peers = [
        Rival(f"{name} + np.bincount", partial(summed, f), agrees) for name, f in readers.items()
    ]
    if "colors" not in options:
        peers += [Rival(name, f, agrees) for name, f in compiled_peers(root, files).items()]
    return Case(
        f"`evaluate_semantic`, {work}",
        data,
        lambda: rk.evaluate_semantic(root / "pred", root / "truth", workers=1, **options),
        peers,
        items=len(files),
    )


def bench_folders():
    readers = {"Pillow": lambda path: np.asarray(Image.open(path))}
    if cv2 := installed("cv2"):
        readers["cv2.imread"] = lambda path: cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    with tempfile.TemporaryDirectory() as scratch:
        for width, height, copies in (2048, 1024, 4), (480, 360, 60):
            root = write_folder(Path(scratch, str(width)), masks(width, height), copies)
            yield folder_case(
                f"{width}x{height} grey PNGs", SCALED, root, readers, num_classes=CLASSES
            )
        if frames := real_data(
            "semantic/camvid11"
        ):  # each frame stands in for the next's prediction
            root, files = Path(scratch, "frames"), sorted(frames.rglob("*.png"))
            for side, own in ("pred", files[:-1]), ("truth", files[1:]):
                (root / side).mkdir(parents=True)
                for number, file in enumerate(own * 2):
                    shutil.copy(file, root / side / f"{number}.png")
            yield folder_case("480x360 grey PNGs", "camvid11", root, readers, num_classes=CLASSES)

        if not (root := CAMVID):
            colours = np.random.default_rng(0).integers(256, size=(CLASSES, 3), dtype=np.uint8)
            root = write_folder(Path(scratch, "rgb"), converted(masks(), colours.__getitem__))
            np.savetxt(root / "label_colors.txt", colours, "%d")
        table = root / "label_colors.txt"
        reader = {"Pillow + look-up": partial(read_colours, lookup=colour_lookup(table))}
        yield folder_case("960x720 RGB PNGs", DATA, root, reader, colors=table)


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
            SCALED,
            lambda: rk.evaluate_semantic(*folders, dataset="cityscapes", workers=1).iiou,
            [Rival("cityscapesScripts", theirs, np.isclose)],
            items=len(files[0]),
        )
