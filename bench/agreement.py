"""Krippendorff's alpha of a crowd's boxes, beside KaLOS."""

import contextlib
import functools
import io

import numpy as np

import regionkit as rk
from bench.consensus import generate, load, split
from bench.harness import Case, Rival, installed, real_data
from regionkit.io.crowd import read_crowd
from regionkit.reference import agreement as reference
from regionkit.reference.voting import Annotation


def crowds():
    """Yield each set's name and its boxes, images, people, labels and viewings, as numbers."""
    for crowd in load("pedestrians"), load("braylan"):
        labels = np.zeros_like(crowd.images)
        yield crowd.name, crowd.boxes, crowd.images, crowd.people, labels, crowd.seen
    if folder := real_data("crowd/lvis200"):
        crowd = read_crowd(folder / "crowd.csv", seen=folder / "seen.csv")
        seen = np.c_[np.asarray(crowd.seen_images, int), crowd.seen_annotators.codes]
        columns = np.asarray(crowd.images, int), crowd.annotators.codes, crowd.labels.codes
        yield "lvis200", crowd.boxes, *columns, seen
    crowd = generate(1, 100, people=5, side=1200)
    yield crowd.name, crowd.boxes, crowd.images, crowd.people, crowd.images, crowd.seen


def by_image(boxes, images, people, labels, seen):
    """Return each image's viewers and annotations."""
    viewings = split(seen[:, 0])
    scenes = {image: (seen[rows, 1].tolist(), []) for image, rows in viewings.items()}
    for box, *ids in zip(*(c.tolist() for c in (boxes, images, people, labels)), strict=True):
        if box[0] < box[2] and box[1] < box[3]:
            scenes[ids[0]][1].append(Annotation(*box, *ids))
    return scenes


def kalos(scenes):
    """KaLOS's greedy alpha alone, with its input made ready beforehand."""
    data = {}
    for image, (viewers, annotations) in scenes.items():
        drawn = {person: [] for person in viewers}
        for at, a in enumerate(annotations):
            bbox = [a.x1, a.y1, a.x2 - a.x1, a.y2 - a.y1]
            entry = {"id": at, "rater_id": a.person, "category_id": a.label, "bbox": bbox}
            drawn[a.person].append(entry)
        data[image] = {"rater_list": viewers, "annotations_by_rater": drawn}
    people = sorted({person for viewers, _ in scenes.values() for person in viewers})
    method = "greedy", "bbox_iou_similarity", "category_lenient", 0.5

    def alphas():
        calculate = installed("kalos.iaa.core").calculate_iaa
        with contextlib.redirect_stderr(io.StringIO()):  # its progress bar
            return calculate(data, {}, *method, False, False, False, people)[:2]

    return alphas


def plain_alphas(scenes):
    units = [reference.units(drawn, viewers, 0.5) for viewers, drawn in scenes.values()]
    together = reference.alpha(unit for image in units for unit in image)
    return np.mean([*map(reference.alpha, units)]), together


def same_alphas(ours, theirs):
    return np.allclose([ours.mean_alpha, ours.alpha], theirs, rtol=0, atol=0.005)


def bench_alpha():
    for name, *columns in crowds():
        scenes, count = by_image(*columns), len(columns[0])
        yield Case(
            f"`box_agreement`, per box of {count:,}" + " on one image" * (len(scenes) == 1),
            name,
            functools.partial(rk.box_agreement, *columns),
            [Rival("KaLOS", kalos(scenes), same_alphas)] if installed("kalos.iaa.core") else [],
            Rival("reference", functools.partial(plain_alphas, scenes), same_alphas),
            count,
        )
