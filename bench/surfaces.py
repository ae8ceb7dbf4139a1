"""Surface distances and volume files, beside MONAI, MedPy, DeepMind's package and a k-d tree."""

import tempfile
import time
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np

import regionkit as rk
from bench.harness import Case, Rival, installed, real_data
from regionkit._base.tables import Table
from regionkit.dropin import medpy, monai
from regionkit.io.volumes import read_volume

ABDOMEN = real_data("volumes/abdomen")
DATA = "abdomen" if ABDOMEN else "generated"
CLASSES, TOLERANCE = 9, 2.0
ORGANS = range(1, CLASSES)


def blob(shape, centre, radii, phase):
    """An ellipsoid with a wavy surface; `centre` and `radii` are shares of the shape."""
    grid = np.ogrid[tuple(slice(0, 1, 1j * side) for side in shape)]
    gaps = [(x - c) / r for x, c, r in zip(grid, centre, radii, strict=True)]
    return sum(gap**2 + 0.1 * np.sin(5 * gap + phase) for gap in gaps) < 1


@cache
def volumes():
    """A prediction, its truth and their spacing, in NIfTI's order of axes."""
    if ABDOMEN:
        pred, truth = (read_volume(ABDOMEN / side / "48.nii.gz") for side in ("DiceCE", "truth"))
        return pred.labels, truth.labels, truth.spacing
    shape, rng = (128, 128, 32), np.random.default_rng(0)
    pred, truth = np.zeros(shape, np.uint8, "F"), np.zeros(shape, np.uint8, "F")
    for organ in ORGANS:
        centre, radii = rng.uniform(0.2, 0.8, 3), rng.uniform(0.06, 0.15, 3)
        pred[blob(shape, centre + 0.01, radii, 1)] = truth[blob(shape, centre, radii, 0)] = organ
    return pred, truth, (0.875, 0.875, 3.0)


def pictures(width, height):
    shape = height, width
    pred, truth = (blob(shape, (0.5, 0.5 + at / 100), (0.3, 0.25), at) for at in (1, 0))
    return pred.astype(np.uint8), truth.astype(np.uint8), (1.0, 1.0)


def with_specks(pred, count):
    noisy, rng = pred.copy("K"), np.random.default_rng(0)
    noisy[*(rng.integers(0, side, count) for side in pred.shape)] = rng.choice(ORGANS, count)
    return noisy


def with_ragged_edges(pred):
    """Each voxel takes the label of a random neighbour."""
    inside, rng = np.nonzero(pred), np.random.default_rng(0)
    moved = [
        np.clip(x + rng.integers(-1, 2, len(x)), 0, n - 1)
        for x, n in zip(inside, pred.shape, strict=True)
    ]
    ragged = pred.copy("K")
    ragged[*inside], ragged[*moved] = pred[*moved], pred[*inside]
    return ragged


def our_hd95(pred, truth, spacing, convention="monai"):
    return rk.surface_distances(pred, truth, CLASSES, spacing, convention, TOLERANCE).hd95


def in_c_order(pred, truth, spacing):
    """The peers are quicker so."""
    return (pred.T, truth.T, spacing[::-1]) if truth.flags.fnc else (pred, truth, spacing)


def one_hot(labels, classes):
    return installed("torch").from_numpy(np.stack([labels == c for c in classes])[None])


def monai_hd95(pred, truth, spacing, classes=ORGANS):
    """Only HD95: MONAI would find the surfaces again for each further measure."""
    pred, truth, spacing = in_c_order(pred, truth, spacing)
    masks = one_hot(pred, classes), one_hot(truth, classes)
    compute = installed("monai.metrics").compute_hausdorff_distance
    with warnings.catch_warnings(action="ignore"):
        return compute(*masks, True, percentile=95, spacing=spacing)[0].numpy()


def deepmind_hd95(pred, truth, spacing):
    peer = installed("surface_distance")
    pred, truth, spacing = in_c_order(pred, truth, spacing)
    with warnings.catch_warnings(action="ignore"):
        found = (peer.compute_surface_distances(truth == c, pred == c, spacing) for c in ORGANS)
        return [peer.compute_robust_hausdorff(distances, 95) for distances in found]


def tree_hd95(pred, truth, spacing, convention="monai"):
    ndimage, tree = installed("scipy.ndimage"), installed("scipy.spatial").KDTree
    pred, truth, spacing = in_c_order(pred, truth, spacing)

    def surface(labels, organ, box):
        mask = labels[box] == organ
        points = np.argwhere(mask & ~ndimage.binary_erosion(mask))
        return (points + [side.start for side in box]) * spacing

    scores = []
    boxes = zip(ndimage.find_objects(pred), ndimage.find_objects(truth), strict=True)
    for organ, (pred_box, true_box) in enumerate(boxes, 1):
        a, b = surface(pred, organ, pred_box), surface(truth, organ, true_box)
        both = tree(b).query(a)[0], tree(a).query(b)[0]
        parts = [np.concatenate(both)] if convention == "medpy" else both
        scores.append(max(np.percentile(part, 95) for part in parts))
    return scores


def agrees(ours, theirs):
    return np.allclose(ours[1 : len(theirs) + 1], theirs, rtol=1e-5)


def rivals(*candidates):
    """Those of (name, module, call, agrees) whose module is installed."""
    return [Rival(name, *rest) for name, module, *rest in candidates if installed(module)]


def bench_volumes():
    case = volumes()
    size = "x".join(map(str, case[0].shape))
    tree = partial(tree_hd95, *case)
    peers = {
        "monai": rivals(
            ("MONAI", "monai", partial(monai_hd95, *case), agrees),
            ("SciPy's k-d tree", "scipy", tree, agrees),
        ),
        # MedPy itself takes minutes; see the drop-ins.
        "medpy": rivals(("SciPy's k-d tree", "scipy", partial(tree, "medpy"), agrees)),
        "deepmind": rivals(
            ("surface-distance", "surface_distance", partial(deepmind_hd95, *case), agrees)
        ),
    }
    for convention, others in peers.items():
        work = f"`surface_distances`, `{convention}`, 8 organs, {size}"
        yield Case(work, DATA, partial(our_hd95, *case, convention), others)


def bench_pictures():
    for width, height in (64, 64), (481, 321), (2048, 1024):
        pred, truth, _ = case = pictures(width, height)
        peers = rivals(("MONAI", "monai", partial(monai_hd95, *case, [1]), agrees))
        ours = partial(lambda *masks: rk.surface_distances(*masks, 2).hd95, pred, truth)
        yield Case(f"`surface_distances`, one mask, {width}x{height}", "generated", ours, peers)


def bench_files():
    if not (nibabel := installed("nibabel")):
        return
    *arrays, spacing = volumes()

    def ours(paths):
        folders = (path.parent for path in paths)
        result = rk.evaluate_semantic(*folders, CLASSES, split=["48"], surface=True, workers=1)
        str(result)
        return result.hd95

    def load(path):
        return np.asarray(nibabel.load(path).dataobj)

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(ABDOMEN or folder, side, "48.nii.gz") for side in ("DiceCE", "truth")]
        for path, labels in [] if ABDOMEN else zip(paths, arrays, strict=True):
            path.parent.mkdir()
            nibabel.save(nibabel.Nifti1Image(labels, np.diag([*spacing, 1])), path)
        peer = Rival("nibabel", partial(load, paths[1]), np.array_equal)
        yield Case("`read_volume`, `.nii.gz`", DATA, lambda: read_volume(paths[1]).labels, [peer])
        peers = rivals(
            ("nibabel and MONAI", "monai", lambda: monai_hd95(*map(load, paths), spacing), agrees)
        )
        yield Case(
            "`evaluate_semantic`, two `.nii.gz` to the table", DATA, partial(ours, paths), peers
        )


def bench_drop_ins():
    pred, truth, _ = picture = pictures(481, 321)
    if peer := installed("medpy.metric.binary"):
        middle = tuple(slice(side // 4, -side // 4) for side in volumes()[0].shape)
        organ = [(labels[middle] == 6).copy() for labels in volumes()[:2]]
        for size, data, masks in (
            ("481x321", "generated", (pred, truth)),
            ("one organ", DATA, organ),
        ):
            rival = Rival("MedPy", partial(peer.hd95, *masks), np.isclose)
            yield Case(f"`dropin.medpy.hd95`, {size}", data, partial(medpy.hd95, *masks), [rival])
    if peer := installed("monai.metrics"):
        for size, data, (*labels, spacing), classes in (
            ("481x321", "generated", picture, [1]),
            ("8 organs", DATA, in_c_order(*volumes()), ORGANS),
        ):
            arguments = *(one_hot(side, classes) for side in labels), True
            ours, theirs = (
                partial(
                    module.compute_hausdorff_distance, *arguments, percentile=95, spacing=spacing
                )
                for module in (monai, peer)
            )
            rival = Rival("MONAI", theirs, partial(np.allclose, rtol=1e-5))
            yield Case(f"`dropin.monai`, HD95, {size}", data, ours, [rival])


def bench_noise():
    pred, truth, spacing = volumes()

    def seconds(noisy, convention):
        start = time.process_time()
        our_hd95(noisy, truth, spacing, convention)
        return time.process_time() - start

    kinds = {
        "Clean": pred,
        "200 specks": with_specks(pred, 200),
        "Ragged edges": with_ragged_edges(pred),
        "0.1% of all voxels random": with_specks(pred, pred.size // 1000),
        "1% of all voxels random": with_specks(pred, pred.size // 100),
    }
    conventions = "monai", "deepmind"
    times = np.array(
        [[min(seconds(x, c) for _ in range(3)) for c in conventions] for x in kinds.values()]
    )
    rows = [
        [kind, *ratios] for kind, ratios in zip(kinds, (times / times[0]).tolist(), strict=True)
    ]
    title = f"Surface distances of noisy predictions ({DATA})"
    yield Table(title, ["Prediction", *conventions], rows, "Time over that of the clean one.", 1)
