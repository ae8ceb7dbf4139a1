"""Turns the core's columns into the parts of a result."""

from typing import Any

import numpy as np

from regionkit._arrays import Array
from regionkit.consensus.ids import MISSING, Ids
from regionkit.consensus.results import Annotators, Review


def select_groups(
    found: dict[str, Array], chosen: Array, images: Array, labels: Array
) -> dict[str, Any]:
    """Return the fields of `Groups` for the `chosen` ones; `images` and `labels` are names."""
    rows = np.flatnonzero(chosen)
    renumbered = np.full(len(chosen) + 1, MISSING)
    renumbered[rows] = np.arange(len(rows))
    numbers = "boxes", "support", "votes", "agreement", "confidence", "label_share"
    return {
        **{name: found[name].take(rows, axis=0) for name in numbers},
        "images": images.take(found["images"].take(rows)),
        "labels": Ids(found["labels"].take(rows), labels).values(),
        "group": renumbered.take(found["group"]),
    }


def rank_annotators(found: dict[str, Array], names: Array) -> Annotators:
    """Rank people by how many objects they get right, and how closely."""
    matched, missed, extra = found["matched"], found["missed"], found["extra"]
    compared = found["evidence"] > 0
    variance, bias = found["variance"].astype(np.float64), found["bias"]
    # An edge that is off by e of the size costs about e of IoU, and mean |e| is 0.8 of its RMS.
    closeness = 1 / (1 + 0.8 * np.sqrt(variance[:, None] + bias * bias).sum(axis=1))
    with np.errstate(invalid="ignore"):
        score = 2.0 * matched / (2.0 * matched + missed + extra) * closeness
    score[~compared & (matched > 0)] = np.nan  # nobody checked them
    columns = [
        names,
        score,
        np.where(compared, 1 / np.sqrt(variance), np.nan),
        *np.where(compared, bias.T, np.nan),
        *(found[name] for name in ("seen", "matched", "missed", "extra")),
    ]
    order = np.argsort(-score, kind="stable")
    return Annotators(*(column[order] for column in columns))


def review_images(found: dict[str, Array], names: Array) -> Review:
    """Rank images by how much of what one viewer drew another viewer did not."""
    images, votes, kept = found["images"], found["votes"], found["kept"]
    viewers = found["viewers"]
    if len(viewers) == 0:  # nobody is named, so the largest group stands for the viewers
        viewers = np.zeros(len(names), np.int32)
        np.maximum.at(viewers, images, votes)
    others = viewers.take(images) - 1.0
    unshared = votes * (others - (votes - 1) * np.fmax(found["agreement"], 0))
    pairs = np.maximum(viewers * (viewers - 1.0), 1)
    dispute = np.bincount(images, unshared, len(names)) / pairs
    counts = (np.bincount(images[which], minlength=len(names)) for which in (kept, ~kept))
    order = np.argsort(-dispute, kind="stable")
    return Review(*(column.take(order) for column in (names, dispute, viewers, *counts)))
