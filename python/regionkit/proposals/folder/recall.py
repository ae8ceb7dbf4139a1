"""Scoring a proposal file or store against annotation files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from regionkit._base.boxes import as_boxes
from regionkit._base.checks import listing, one_of
from regionkit._run.runner import Progress
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.proposals.folder.matching import PairBy, match_images
from regionkit.proposals.folder.photos import Selection, explain_mismatch, size_mismatch
from regionkit.proposals.formats import PhotoProposals, read_proposals
from regionkit.proposals.formats.annotations import Annotation, read_annotations, read_truth
from regionkit.proposals.recall import BUDGETS, ImageBoxes, score_images
from regionkit.proposals.recall_result import RecallResult

_ADVICE = "--skip-unmatched (skip_unmatched=True) scores only the other images"
_NO_PAIRS = "It has {}. If those are ids, or names less their zeros, give --pair-by (pair_by=)"


def evaluate_proposals(
    pred: PathLike,
    truth: PathLike,
    *,
    budgets: Iterable[int] = BUDGETS,
    iou: float = 0.5,
    image_list: PathLike | None = None,
    skip_unmatched: bool = False,
    pair_by: PairBy | None = None,
    photos: PathLike | None = None,
    ignore_exif: bool = False,
    progress: Progress | None = None,
) -> RecallResult:
    """Score a proposal file or store against annotation files.

    Parameters
    ----------
    pred
        A store, or a .npz, .pkl, .mat, .json or .csv file.
    truth
        A folder of VOC XML or YOLO files, or COCO JSON.
    budgets
        The numbers of proposals an image at which to score.
    iou
        An object counts as found when its best overlap is at least this.
    image_list
        A text file of names, or COCO annotations. Only these images are scored.
    skip_unmatched
        Leave out images that have objects but no proposals, or whose annotated size is not
        their photo's. Otherwise they are refused.
    pair_by
        Whether the file calls images by "name" or by "id", where it could be either.
    photos, ignore_exif
        As in `read_annotations`. YOLO truth needs `photos` only if `pred` holds no sizes.
    progress
        Is called with the number of images done, and their total.

    Returns
    -------
    RecallResult
        Recall, ABO, MABO and AR, over all proposals and at each budget.

    Examples
    --------
    >>> import regionkit as rk
    >>> run = rk.propose_regions("photos", "five.npz", mode="single", max_boxes=5)
    >>> rk.evaluate_proposals("five.npz", "annotations.json").mean_boxes
    5.0
    """
    one_of(pair_by, "pair_by", (None, "name", "id"))
    proposals = read_proposals(pred)
    if photos is None and all(first.size for first in islice(proposals.values(), 1)):
        annotations, is_in_shares = read_truth(truth)
    else:
        annotations, is_in_shares = read_annotations(truth, photos, ignore_exif), False
    chosen = sorted(Selection(annotations, image_list).names)
    ids = {name: annotation.id for name, annotation in annotations.items()}
    with blaming(pred):
        keys = match_images(chosen, ids, proposals, pair_by)
    skipped = [name for name in chosen if name not in keys and annotations[name].labels]
    if skipped and not (skip_unmatched and keys):
        advice = _ADVICE if keys else _NO_PAIRS.format(listing(proposals, 3) or "no images")
        raise FileError(
            f"{pred}: no proposals for {len(skipped):,} of the images: {listing(skipped)}. {advice}"
        )

    def paired_images() -> Iterator[ImageBoxes]:
        for done, name in enumerate(sorted(keys), 1):
            photo, annotation = proposals[keys[name]], annotations[name]
            if is_in_shares and photo.size:
                annotation = annotation.scaled(photo.size)
            if not (mismatch := _size_mismatch(photo, annotation)):
                yield ImageBoxes(
                    name, as_boxes(photo.boxes, name), annotation.boxes, annotation.labels
                )
            elif skip_unmatched:
                skipped.append(name)
            else:
                raise FileError(f"{truth}: {name} {mismatch}. {_ADVICE}")
            if progress:
                progress(done, len(keys))

    return replace(score_images(paired_images(), budgets, iou), skipped=sorted(skipped))


def _size_mismatch(photo: PhotoProposals, annotation: Annotation) -> str | None:
    """Explain why the proposals and the objects are not in the same pixels, if they are not."""
    if photo.size:
        return size_mismatch(annotation.size, photo.size)
    if annotation.size is None:
        return None
    width, height = annotation.size
    right, bottom = photo.boxes[:, 2:].max(axis=0, initial=0).tolist()
    if right <= width + 1 and bottom <= height + 1:
        return None
    found = f"its proposals reach x = {right:g} and y = {bottom:g}"
    return explain_mismatch(annotation.size, found, right <= height and bottom <= width)
