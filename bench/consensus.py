"""Crowd consensus: time beside weighted boxes fusion, accuracy against experts, and scale."""

import functools
import itertools
import tempfile
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np

import regionkit as rk
from bench.harness import Case, Rival, installed, real_data
from regionkit._base.tables import Table
from regionkit.consensus.gold import fit_gold
from regionkit.datasets.synthetic import make_crowd
from regionkit.io.crowd import read_crowd, write_table
from regionkit.reference import consensus as reference
from regionkit.reference.crowd import Annotation, aggregate_crowd

MILLION = 1_000_000


class Crowd(NamedTuple):
    """Images and people are numbered from 0. `judged` lists the images that have truth."""

    name: str
    boxes: np.ndarray
    images: np.ndarray
    people: np.ndarray
    seen: np.ndarray
    truth: np.ndarray
    truth_images: np.ndarray
    judged: np.ndarray

    def aggregate(self, **options):
        return rk.aggregate_boxes(self.boxes, self.images, self.people, seen=self.seen, **options)


@functools.cache
def load(name):
    folder = real_data(f"crowd/{name}")
    if folder is None:
        return generate(*{"pedestrians": (1400, 1), "braylan": (100, 6)}[name])
    crowd = read_crowd(folder / "crowd.csv", seen=folder / "seen.csv")
    truth = read_crowd(folder / "truth.csv")
    images, seen_images, truth_images = (
        np.asarray(column, int) for column in (crowd.images, crowd.seen_images, truth.images)
    )
    names = crowd.seen_annotators.names
    people = np.searchsorted(names, crowd.annotators.names)[crowd.annotators.codes]
    judged = np.unique(seen_images)
    if name == "pedestrians":
        listed = np.loadtxt(folder / "images.csv", int, delimiter=",", skiprows=1)
        judged = listed[listed[:, 3] == 1, 0]
    seen = np.c_[seen_images, crowd.seen_annotators.codes]
    return Crowd(name, crowd.boxes, images, people, seen, truth.boxes, truth_images, judged)


def generate(images, objects, people=7, side=800):
    rng = np.random.default_rng(0)
    corners = rng.uniform(0, side, (images * objects, 2))
    truth = np.hstack([corners, corners + rng.uniform(40, 160, corners.shape)])
    boxes, who, target = make_crowd(truth, people)
    order = np.argsort(target // objects, kind="stable")
    seen = np.indices((images, people)).reshape(2, -1).T
    columns = boxes[order].round(2), target[order] // objects, who[order], seen
    return Crowd("generated", *columns, truth, np.arange(len(truth)) // objects, np.arange(images))


def tiled(crowd, rows):
    """Shifted copies of a crowd, each on new images; every tenth brings new people."""
    copy = np.arange(round(rows / len(crowd.boxes)))[:, None]
    images, people = crowd.seen.max(axis=0) + 1
    steps = np.stack([copy * images, copy // 10 * people], axis=2)
    return crowd._replace(
        name=f"{crowd.name}, tiled",
        boxes=(crowd.boxes + copy[..., None]).reshape(-1, 4).round(2),
        images=(crowd.images + steps[..., 0]).ravel(),
        people=(crowd.people + steps[..., 1]).ravel(),
        seen=(crowd.seen + steps).reshape(-1, 2),
    )


def with_three_people(crowd, seed):
    seen = np.random.default_rng(seed).permutation(crowd.seen)
    seen = seen[np.argsort(seen[:, 0], kind="stable")]
    seen = seen[np.arange(len(seen)) - np.searchsorted(seen[:, 0], seen[:, 0]) < 3]
    span = crowd.seen[:, 1].max() + 1
    rows = np.isin(crowd.images * span + crowd.people, seen @ (span, 1))
    return crowd._replace(
        boxes=crowd.boxes[rows], images=crowd.images[rows], people=crowd.people[rows], seen=seen
    )


def split(keys):
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=True))


def weighted_boxes_fusion(crowd):
    """A call of ensemble-boxes on each image, with its input made ready beforehand."""
    low, span = crowd.boxes.min(), np.ptp(crowd.boxes)
    viewings, inputs = split(crowd.seen[:, 0]), {}
    for image, rows in split(crowd.images).items():
        drawn = (rows[crowd.people[rows] == who] for who in crowd.seen[viewings[image], 1])
        boxes = [((crowd.boxes[mine] - low) / span).tolist() for mine in drawn]
        inputs[image] = boxes, [[1] * len(b) for b in boxes], [[0] * len(b) for b in boxes]

    def fuse(overlap=0.4):
        fusion = installed("ensemble_boxes").weighted_boxes_fusion
        with warnings.catch_warnings(action="ignore"):  # about boxes without area
            fused = [fusion(*lists, iou_thr=overlap)[:2] for lists in inputs.values()]
        boxes, support = map(np.concatenate, zip(*fused, strict=True))
        return boxes * span + low, np.repeat(list(inputs), [len(s) for _, s in fused]), support

    return fuse


def mean_f1(crowd, boxes, images, judged):
    # A box without area annotations an image as judged, even if it has no objects.
    rows = np.isin(crowd.truth_images, judged)
    truth = np.vstack([crowd.truth[rows], np.zeros((len(judged), 4))])
    codes = np.unique(np.r_[images, crowd.truth_images[rows], judged], return_inverse=True)[1]
    ours, theirs = np.split(codes.astype(np.int32), [len(images)])
    return fit_gold(boxes, ours, truth, theirs).f1_before


def peers(crowd):
    def finds_the_same_objects(ours, theirs):
        boxes, images, support = theirs
        sure, kept = support >= 0.5, ours.support >= 0.5
        codes = ours.images[kept].astype(np.int32), images[sure].astype(np.int32)
        return fit_gold(ours.boxes[kept], codes[0], boxes[sure], codes[1]).f1_at_50 > 0.8

    if not installed("ensemble_boxes"):
        return []
    return [Rival("ensemble-boxes", weighted_boxes_fusion(crowd), finds_the_same_objects)]


def bench_corner_clustering():
    for crowd in map(load, ("pedestrians", "braylan")):
        scenes = [crowd.boxes[rows].tolist() for rows in split(crowd.images).values()]

        def same_boxes(ours, theirs):
            # Decimal coordinates can tie, and a mean's last bit then decides a merge.
            theirs = set(map(tuple, itertools.chain(*theirs)))
            return len(theirs & set(map(tuple, ours.boxes.tolist()))) > 0.995 * len(theirs)

        yield Case(
            f"`aggregate_boxes`, corner clustering, per box of {len(crowd.boxes):,}",
            crowd.name,
            functools.partial(rk.aggregate_boxes, crowd.boxes, crowd.images),
            peers(crowd),
            Rival("reference", lambda s=scenes: [*map(reference.aggregate_boxes, s)], same_boxes),
            len(crowd.boxes),
        )


def learning_reference(crowd):
    corners = np.sort(crowd.boxes.reshape(-1, 2, 2), axis=1).reshape(-1, 4)
    rows = zip(corners.tolist(), crowd.images.tolist(), crowd.people.tolist(), strict=True)
    annotations = [
        Annotation(*box, *ids) for box, *ids in rows if box[0] < box[2] and box[1] < box[3]
    ]

    def same_boxes(ours, theirs):
        # Whole-pixel coordinates can tie, and the two break ties differently.
        kept = [group for group in theirs if group["kept"]]
        boxes = np.array([group["box"] for group in kept])
        images = np.array([group["annotations"][0].image for group in kept], np.int32)
        return fit_gold(ours.boxes, ours.images.astype(np.int32), boxes, images).f1_before > 0.99

    return Rival("reference", lambda: aggregate_crowd(annotations, crowd.seen.tolist()), same_boxes)


def bench_learning():
    def case(crowd, where="", rivals=(), slow=None):
        work = f"`aggregate_boxes` with learning, per box of {len(crowd.boxes):,}{where}"
        return Case(work, crowd.name, crowd.aggregate, rivals, slow, len(crowd.boxes))

    small, crowded = generate(1, 6), generate(1, 500, people=10, side=3000)
    yield case(small, " on one image", peers(small), learning_reference(small))
    for crowd in map(load, ("braylan", "pedestrians")):
        yield case(crowd, "", peers(crowd), learning_reference(crowd))
    yield case(crowded, " on one image", peers(crowded))
    # ensemble-boxes merges piled objects, so its result is no match to time against.
    yield case(generate(1, 500, people=10, side=600), " on one image, piled ten deep")
    million = tiled(load("pedestrians"), MILLION)
    yield case(million, "", peers(million))


def bench_file_to_file():
    crowd = tiled(load("pedestrians"), MILLION)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "crowd.csv")
        with source.open("w") as file:
            file.write("image,annotator,x1,y1,x2,y2,label\n")
            rows = zip(crowd.images.tolist(), crowd.people.tolist(), crowd.boxes, strict=True)
            line = "{}.jpg,w{},{},{},{},{},pedestrian\n"
            file.writelines(line.format(image, who, *box.tolist()) for image, who, box in rows)

        def stages():
            start = time.process_time()
            table = read_crowd(source)
            read = time.process_time()
            result = table.aggregate()
            merged = time.process_time()
            write_table(Path(folder, "merged.csv"), result)
            return read - start, merged - read, time.process_time() - merged

        read, merge, write = np.median([stages() for _ in range(3)], axis=0).tolist()
    yield Table(
        f"Consensus from CSV to CSV, {len(crowd.boxes):,} rows ({crowd.name}), in CPU seconds",
        ["Reading", "Aggregating", "Writing", "Reading and writing / aggregating"],
        [[read, merge, write, (read + write) / merge]],
        digits=2,
    )


def scores(crowd, halves):
    """Mean F1 on each set of images, of the tuned peer, of plain corners and of the default."""
    plain = crowd.aggregate(grouping="corners", fusion="median", min_support=0.4)
    candidates = [[(result.boxes, result.images)] for result in (plain, crowd.aggregate())]
    settings = []
    if installed("ensemble_boxes"):
        rows = np.isin(crowd.images, crowd.judged)
        part = crowd._replace(
            boxes=crowd.boxes[rows], images=crowd.images[rows], people=crowd.people[rows]
        )
        for boxes, images, support in map(weighted_boxes_fusion(part), (0.2, 0.3, 0.4, 0.5, 0.6)):
            settings += [
                (boxes[support > s], images[support > s]) for s in (0.25, 0.35, 0.45, 0.55)
            ]
    return [
        [
            max((mean_f1(crowd, *option, judged) for option in options), default=np.nan)
            for options in (settings, *candidates)
        ]
        for judged in halves
    ]


def bench_accuracy():
    rows = []
    for crowd in map(load, ("pedestrians", "braylan")):
        halves = [
            crowd.judged[crowd.judged % 2 == parity] for parity in np.unique(crowd.judged % 2)
        ]
        three = np.mean([scores(with_three_people(crowd, seed), halves) for seed in range(3)], 0)
        for people, table in ("all", scores(crowd, halves)), ("three", three.tolist()):
            for ids, figures in zip(("even", "odd"), table, strict=False):
                rows.append([crowd.name, people, ids, *figures])
    yield Table(
        "Consensus accuracy: mean F1 over IoU 0.5, 0.55 ... 0.95",
        ["Data", "People an image", "Image ids", "ensemble-boxes", "Corner clustering", "Default"],
        rows,
        "ensemble-boxes has the best of 20 overlap and support thresholds for each row. Corner "
        "clustering keeps 40% support. Rows with three people average three random draws.",
        digits=3,
    )
