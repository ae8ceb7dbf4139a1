"""`regionkit propose`."""

import sys
from pathlib import Path
from typing import Any

from regionkit._base.errors import InputError
from regionkit._base.tables import Table
from regionkit.cli.output import JsonFlag, show
from regionkit.cli.photos import ChannelAxis, Page, ValueRange
from regionkit.cli.running import ON_THIS_MACHINE, Running
from regionkit.proposals.folder import FailedPhotosError, export_proposals, propose_regions
from regionkit.proposals.folder.export import Format
from regionkit.proposals.formats.store import MANIFEST


def propose(
    images: Path,
    /,
    *,
    out: str,
    format: Format | None = None,
    mode: str | None = None,
    ranking: str | None = None,
    max_boxes: int | None = None,
    min_side: int | None = None,
    max_aspect: float | None = None,
    working_size: int | None = None,
    tiles: bool | None = None,
    seed: int | None = None,
    image_list: Path | None = None,
    value_range: ValueRange = None,
    page: Page = None,
    channel_axis: ChannelAxis = None,
    ignore_exif: bool = False,
    update: bool = False,
    as_json: JsonFlag = False,
    running: Running = ON_THIS_MACHINE,
) -> None:
    """Propose object boxes for photos, by selective search.

    Parameters
    ----------
    images
        A photo, a folder of photos at any depth, or a store to export.
    out
        A .npz, detectron2 .pkl, Fast R-CNN .mat, COCO .json or .csv file; or a folder for a store,
        which running the same command again resumes.
    format
        Write a .pkl as PCL or wetectron reads it, or a folder of DETReg's .npy files.
    mode
        single, fast (the default), quality, paper-single, paper-fast or paper-quality.
    ranking
        A file from `regionkit fit`; fitted, which learned from labelled boxes; or random, which
        uses no labels and is the default of the paper modes.
    max_boxes
        Keep only this many of each photo's best boxes.
    min_side
        Drop boxes with a side shorter than this many pixels.
    max_aspect
        Drop boxes whose long side is more than this many times their short one.
    working_size
        Shrink larger photos to about this many pixels a side, which is faster but loses small
        objects. Boxes stay in the original pixels.
    tiles
        Search photos of more than 800x800 pixels in tiles, at several scales. This is the default.
    seed
        For the random ranking of the paper's modes.
    image_list
        Which photos, in which order and under which ids: a text file with one name on each line,
        or COCO annotations.
    ignore_exif
        Use the pixels as they are stored, and do not turn photos upright by their EXIF tag.
    update
        Drop a store's boxes for photos that have changed or gone, where it would otherwise refuse.
    """
    search = {
        "mode": mode,
        "ranking": ranking,
        "tiles": tiles,
        "min_side": min_side,
        "max_aspect": max_aspect,
        "working_size": working_size,
        "seed": seed,
        "value_range": value_range,
        "page": page,
        "channel_axis": channel_axis,
        "ignore_exif": ignore_exif or None,
    }
    given: dict[str, Any] = {name: value for name, value in search.items() if value is not None}
    try:
        if (images / MANIFEST).is_file():
            if given:
                flags = ", ".join(f"--{name.replace('_', '-')}" for name in given)
                raise InputError(f"{images}: is a store, so its boxes are made: leave out {flags}")
            result = export_proposals(
                images, out, format=format, image_list=image_list, max_boxes=max_boxes
            )
        else:
            given |= {"max_boxes": max_boxes, "image_list": image_list, "update": update}
            with running.start() as how:
                result = propose_regions(images, out, format=format, **given, **how)
    except FailedPhotosError as error:
        show(error.run, as_json)
        print(
            Table("", ["Failed"], [[why] for why in error.run.failures.values()]), file=sys.stderr
        )
        sys.exit(f"regionkit: {len(error.run.failures):,} of the photos failed")
    show(result, as_json)
