"""`regionkit video`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from regionkit.cli.output import JsonFlag, check_tables, show
from regionkit.cli.reading import PredPattern, TruthPattern
from regionkit.cli.running import ON_THIS_MACHINE, Running
from regionkit.foreground.video import evaluate_video
from regionkit.foreground.video.masks import Objects
from regionkit.report.video_tables import write_video_table

SEVERAL = Parameter(consume_multiple=True)
TABLE_STARTS = {
    ".csv": rb"\W*video\W+id\W+frames\W",
    ".json": rb'{\s*"jf_mean":',
    ".md": rb"###[^\n]*\s+\| Method \| J\\&F",
    ".tex": rb"% [^\n]*Videos: ",
}


def video(
    *,
    pred: Path,
    truth: Path,
    videos: Annotated[list[str] | None, SEVERAL] = None,
    trim: tuple[int, int] = (1, 1),
    objects: Objects = "auto",
    from_appearance: bool = False,
    pred_pattern: PredPattern = None,
    truth_pattern: TruthPattern = None,
    out: Annotated[tuple[Path, ...], SEVERAL] = (),
    digits: int = 3,
    as_json: JsonFlag = False,
    running: Running = ON_THIS_MACHINE,
) -> None:
    """Score object masks in videos: J, F and J&F.

    Parameters
    ----------
    pred
        A folder of frames for each video, with the truth's ids.
    truth
        The same for the truth, or a dataset that has them in Annotations, as DAVIS does.
    videos
        Score only these: their names, or a .txt file with one on each line.
    trim
        How many frames to leave out at the start and at the end of each video.
    objects
        auto reads ids, with 255 as background, or else 0 and 255 as one object. merged scores all
        ids as one object, and takes a soft map's pixels above mid-grey. With values, every value
        but 0 is an object.
    from_appearance
        Start every object at the first scored frame where it is in either mask, as vos-benchmark
        does. By default, only objects that the truth's first frame lacks start so.
    out
        Files to write: a .csv by object, a .md or .tex of the means, or a .json of everything.
    digits
        Decimals in .md and .tex files.
    """
    check_tables(out, None, digits, TABLE_STARTS)
    with running.start() as how:
        result = evaluate_video(
            pred,
            truth,
            videos=videos,
            trim=trim,
            objects=objects,
            from_appearance=from_appearance,
            pred_pattern=pred_pattern,
            truth_pattern=truth_pattern,
            **how,
        )
    for path in out:
        write_video_table(path, result, digits)
    show(result, as_json)
