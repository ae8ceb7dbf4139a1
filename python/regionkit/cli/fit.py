"""`regionkit fit`."""

from pathlib import Path

from regionkit.cli.output import JsonFlag, show
from regionkit.cli.photos import ChannelAxis, Page, ValueRange
from regionkit.cli.running import ON_THIS_MACHINE, Running
from regionkit.proposals.folder import fit_ranking


def fit(
    photos: Path,
    /,
    *,
    truth: Path,
    out: Path,
    holdout: float = 0.25,
    image_list: Path | None = None,
    mode: str = "fast",
    working_size: int | None = None,
    value_range: ValueRange = None,
    page: Page = None,
    channel_axis: ChannelAxis = None,
    ignore_exif: bool = False,
    as_json: JsonFlag = False,
    running: Running = ON_THIS_MACHINE,
) -> None:
    """Fit the ranking of proposals to your own labelled photos. A dozen are often enough.

    Parameters
    ----------
    photos
        A folder of photos at any depth. Those with annotations are used.
    truth
        A folder of VOC XML or YOLO files, or COCO JSON.
    out
        The JSON file to write, for `propose --ranking`.
    holdout
        The share of the photos to leave out of the fit, and to report on.
    image_list
        Use only these images: a text file with one name on each line, or COCO JSON.
    mode
        The mode that you will propose with.
    working_size
        The working size that you will propose with.
    ignore_exif
        Use the pixels as they are stored, and do not turn photos upright by their EXIF tag.
    """
    with running.start() as how:
        result = fit_ranking(
            photos,
            truth,
            out,
            holdout=holdout,
            image_list=image_list,
            mode=mode,
            working_size=working_size,
            value_range=value_range,
            page=page,
            channel_axis=channel_axis,
            ignore_exif=ignore_exif,
            **how,
        )
    show(result, as_json)
